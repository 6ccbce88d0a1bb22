"""The panel of story: picks such as a patron, and what the player has written."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from nimblebuilder.builds.build import Details
from nimblebuilder.model.variant import Panel
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.sheet.content.blocks import Block, More, Row, RowPriority, Subject, Words, cell, strong
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import NAME_AND_TEXT, entry_row

STORY_LENGTH = 600  # characters, once trimmed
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
    snapshot, block.columns = contents.snapshot, NAME_AND_TEXT
    heading = " ".join(text for _, text in snapshot.header)
    for told in snapshot.story(panel.only):
        name = f"{told.label}: {told.entry.name}" if told.label else told.entry.name
        priority = RowPriority.PASSIVE if told.is_asked_for else RowPriority.STORY
        row = entry_row(name, told.summary, told.entry.key, Subject.STORY, priority)
        if not told.is_asked_for and told.entry.name in heading:
            row = replace(row, short=None)  # its name alone would say nothing new
        block.rows.append(row)
    block.rows += [_written_row(*detail) for detail in details_of(snapshot.details)]


def _written_row(key: str, label: str, words: str) -> Row:
    """The player's own lines stay lines, and are trimmed from the end."""
    name, lines = cell(strong(label)), [*filter(None, map(str.strip, words.splitlines()))]

    def make(parts: list[str], *after: More) -> Row:
        text = (Words(part, starts_line=index > 0) for index, part in enumerate(parts))
        return Row((name, (*text, *after)), label, key, Subject.STORY, RowPriority.STORY)

    kept = _first_sentences(lines)
    return replace(make(lines), trimmed=make(kept, More(key)) if kept else None, short=Row(((*name, More(key)),)))


def _first_sentences(lines: list[str]) -> list[str]:
    """The lines up to `STORY_LENGTH`, or none if all of them fit."""
    kept, room = [], STORY_LENGTH
    for line in lines:
        parts = sentences(line)
        count = sum(length <= room for length in accumulate(len(part) + 1 for part in parts))
        if count:
            kept.append(" ".join(parts[:count]))
        if count < len(parts):
            return kept
        room -= max(len(line), STORY_LENGTH // 15)  # a short line takes as much height as a full one
    return []


def details_of(details: Details) -> list[WrittenDetail]:
    """Each part that the player has written something in."""
    parts = (WrittenDetail(key, label, getattr(details, key)) for key, label in _DETAIL_LABELS.items())
    return [part for part in parts if part.words.strip()]
