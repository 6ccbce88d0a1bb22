"""Typed features, feats and spells. A line may be a name, a name and a reminder, a list, or just a note."""

from __future__ import annotations

import re

from nimblebuilder.entries.names import bare, without_book
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter
from nimblebuilder.exchange.reconcile.headings import is_heading
from nimblebuilder.exchange.reconcile.typed.spelling import Speller, parts_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag

_KINDS = (Kind.TALENT, Kind.OPTION)
_AFTER_THE_NAME = re.compile(r" ?[:(=]|\. | ?[-–—] | [-–—]")
_TICK_BOXES = re.compile(r"[♢◇◆○●□☐■]+|\[ ?\]")
_LONGEST_NAME = 5  # words
_SHORT_TEXT = 100  # a longer one is prose, and no list of options


def spell_out(foreign: ForeignCharacter, speller: Speller) -> None:
    lines = _Lines(foreign, speller)
    for line in foreign.jottings.features:
        lines.read(line, is_feat=False)
    for line in foreign.jottings.feats:
        lines.read(line, is_feat=True)
    if lines.notes:
        foreign.notes["Features"] = "\n".join(lines.notes)
        foreign.remarks.append("Lines among the features that name none are in the notes, under Details.")
    for spell in foreign.spells:
        if not (spell.text or speller.exactly(bare(spell.name), Kind.SPELL)):
            head = _AFTER_THE_NAME.split(spell.name)[0]
            if found := speller.nearly(head, Kind.SPELL) or speller.at_the_start(spell.name, Kind.SPELL):
                spell.name = without_book(found.name)


class _Lines:
    """Makes features of the lines that name one. `notes` are the rest."""

    def __init__(self, foreign: ForeignCharacter, speller: Speller) -> None:
        self._foreign, self._speller = foreign, speller
        self._open: Foreign | None = None  # one whose text the next line may go on with
        self.notes: list[str] = []

    def read(self, line: str, is_feat: bool) -> None:
        line = _TICK_BOXES.sub("", line).strip()
        parts = parts_of(line)
        if len(parts) > 1 and all(self._speller.exactly(bare(part), *_KINDS) or is_heading(part) for part in parts):
            for part in parts:
                self.read(part, is_feat)
            return
        head = _AFTER_THE_NAME.split(line)[0]
        head, rest = head.strip(" ."), line[len(head) :].strip(" .:=-–—")
        is_short = 0 < len(head.split()) <= _LONGEST_NAME
        if head.endswith(" Spells") or (not rest and self._speller.exactly(head, Kind.CLASS, Kind.ANCESTRY)):
            self._open = None  # it only heads a list
        elif known := self._known(head, line):
            self._add_known(known, rest, is_feat or "feat" in rest.lower()[:8])
        elif is_short and self._is_an_option(rest):
            self._add(f"{head}: {_option_in(rest)}", rest)
        elif is_short and is_heading(head):
            self._add(head, rest)
        elif is_short and head[:1].isupper() and (rest or is_feat):
            self._open = self._add(head, rest, is_feat)
        elif self._open and (line[:1].islower() or len(line.split()) > 2 * _LONGEST_NAME):
            self._open.text = f"{self._open.text}\n{line}".strip()
        elif line and not (line.endswith(":") and is_short):
            self.notes.append(line)
            self._open = None

    def _known(self, head: str, line: str) -> Entry | None:
        """A name of one word counts only if it stands apart, as any sentence may start with "Lucky"."""
        speller = self._speller
        if is_heading(head):
            return None
        found = speller.exactly(head, *_KINDS) or speller.among(head, Tag.FEAT)
        opening = None if found else speller.at_the_start(line, Kind.TALENT)
        return found or (opening if opening and len(bare(opening.name).split()) > 1 else None)

    def _is_an_option(self, rest: str) -> bool:
        return len(rest) <= _SHORT_TEXT and self._speller.exactly(_option_in(rest), *_KINDS) is not None

    def _add_known(self, entry: Entry, rest: str, is_feat: bool) -> None:
        name = bare(entry.name)
        namesakes = self._speller.all_named(name, Kind.TALENT)
        is_feat = is_feat or all(Tag.FEAT in other.tags for other in namesakes or [entry])
        option = _option_in(rest)
        if is_feat and option and self._speller.exactly(f"{name} ({option})", Kind.TALENT):
            name = f"{name} ({option})"
        self._add(name, rest, is_feat)
        if not is_feat and len(rest) <= _SHORT_TEXT:
            for part in filter(self._is_an_option, parts_of(rest.strip("()"))):
                self._add(f"{name}: {_option_in(part)}", "")

    def _add(self, name: str, text: str, is_feat: bool = False) -> Foreign:
        feature = Foreign(name=name, text=text, tags=[Tag.FEAT.value] if is_feat else [])
        self._foreign.features.append(feature)
        self._open = None
        return feature


def _option_in(rest: str) -> str:
    """The name that some words open with, such as "Archery" in "(Archery): +2 to hit"."""
    return _AFTER_THE_NAME.split(rest.lstrip("( "))[0].partition(")")[0].strip(" .")
