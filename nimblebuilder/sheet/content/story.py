"""The panel of story: picks such as a patron, and what the player has written."""

from __future__ import annotations

from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from nimblebuilder.builds.build import Details
from nimblebuilder.model.variant import Panel
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.sheet.content.blocks import Block, Cell, More, Row, RowPriority, Subject, Words, cell, quiet, strong
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import entry_row
from nimblebuilder.snapshot import Snapshot

STORY_LENGTHS = (160, 600, 1500, 4000)  # in characters: the steps by which a story grows as room allows
HEADING_LENGTH = 32  # a detail this short goes in the heading
MOST_IN_THE_HEADING = 3
_DETAIL_LABELS = {
    "alignment": "Alignment",
    "looks": "Looks",
    "personality": "Personality",
    "ideals": "Ideals",
    "bonds": "Bonds",
    "flaws": "Flaws",
    "notes": "Notes",
}


class WrittenDetail(NamedTuple):
    """One part of `Details`. `key` is the name of its field, by which the player pins or hides it."""

    key: str
    label: str
    words: str


def story(contents: Contents, block: Block, panel: Panel) -> None:
    snapshot = contents.snapshot
    heading = " ".join(text for _, text in snapshot.header)
    for told in snapshot.story(panel.only):
        name = f"{told.label}: {told.entry.name}" if told.label else told.entry.name
        priority = RowPriority.PASSIVE if told.is_asked_for else RowPriority.STORY
        row = entry_row(name, told.gist, told.summary, told.entry.key, Subject.STORY, priority)
        if not told.is_asked_for and told.entry.name in heading:
            row = replace(row, short=None, folded=not told.gist.text)  # its name alone would say nothing new
        block.rows.append(row)
    short = heading_details(snapshot)
    block.rows += [_written_row(*detail) for detail in details_of(snapshot.details) if detail not in short]


def heading_details(snapshot: Snapshot) -> list[WrittenDetail]:
    """The few words of story that go under the name."""
    if snapshot.is_blank:
        return []
    parts = (part for part in details_of(snapshot.details) if part.key not in (*snapshot.settings.hidden, "notes"))
    return [part for part in parts if len(part.words.strip()) <= HEADING_LENGTH][:MOST_IN_THE_HEADING]


def in_the_heading(detail: WrittenDetail) -> str:
    words = " ".join(detail.words.split())
    return words if detail.key == "alignment" or ":" in words else f"{detail.label}: {words}"


def _written_row(key: str, label: str, words: str) -> Row:
    """The player's own lines stay lines, unless they are very short, and are trimmed from the end."""
    name, lines = cell(strong(label)), [*filter(None, map(str.strip, words.splitlines()))]

    def make(parts: list[str]) -> Row:
        text: Cell = (Words(parts[0]),)
        for before, part in pairwise(parts):
            runs_on = max(len(before), len(part)) <= HEADING_LENGTH
            text += (quiet("·"), Words(part)) if runs_on else (Words(part, starts_line=True),)
        is_cut = parts != lines
        more = (More(key),) if is_cut else ()
        return Row((name, text + more), label, key, Subject.STORY, RowPriority.STORY, is_excerpt=is_cut)

    forms: list[list[str]] = []
    for parts in (*(_first_sentences(lines, length) for length in STORY_LENGTHS), lines):
        if parts and parts not in forms:
            forms.append(parts)
    return replace(make(forms[0]), longer=tuple(map(make, forms[1:])))


def _first_sentences(lines: list[str], room: int) -> list[str]:
    """The lines up to so many characters, or none if all of them fit."""
    kept = []
    for line in lines:
        parts = sentences(line)
        count = sum(length <= room for length in accumulate(len(part) + 1 for part in parts))
        if count:
            kept.append(" ".join(parts[:count]))
        if count < len(parts):
            return kept
        room -= len(line) + 3
    return []


def details_of(details: Details) -> list[WrittenDetail]:
    """Each part that the player has written something in."""
    parts = (WrittenDetail(key, label, getattr(details, key)) for key, label in _DETAIL_LABELS.items())
    return [part for part in parts if part.words.strip()]
