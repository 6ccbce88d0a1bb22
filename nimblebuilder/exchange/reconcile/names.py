"""Tell which printing of an entry another tool means."""

from __future__ import annotations

import re

from nimblebuilder.entries.names import NameMatcher, bare, without_book
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import Foreign
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind

_COMPARED = 3000  # characters of each text


class ForeignNames(NameMatcher):
    """A `NameMatcher` that also knows a foreign thing's id and edition. The matching of names is in `entries.names`."""

    def by_id(self, thing: Foreign, *kinds: Kind) -> list[Entry]:
        entry = self.catalog.get(thing.pack_id) if thing.pack_id else None
        return [entry] if entry and entry.kind in kinds else []

    def edition_of(self, entry: Entry) -> str:
        if built_in := self.catalog.packs[entry.pack].edition:
            return built_in
        if not entry.book:
            return ""
        return words().newer_edition if re.search(words().newer_books, entry.book) else vocabulary().older_edition

    def is_other_printing(self, thing: Foreign, entry: Entry) -> bool:
        """Both editions' handbooks have a Dwarf and an Alert, and they are not the same."""
        is_core = not entry.book or re.search(words().core_books, entry.book, re.I)
        return bool(is_core and self.editions_differ(thing, entry))

    def editions_differ(self, thing: Foreign, entry: Entry) -> bool:
        return bool(thing.edition) and self.edition_of(entry) not in ("", thing.edition)


def spellings_of_origin(thing: Foreign) -> list[str]:
    """The likeliest first. "Elf (Wood)" is a wood elf before it is an elf, and "Dark Elf (Drow)" is either name."""
    name = thing.name
    inside = re.fullmatch(r"(.+?) ?\(([^()]+)\)", name)
    parts = re.split(r", | ?/ ?", bare(name))
    pairs = [f"{parts[0]} {part}" for part in parts[1:]] if ", " in name else []
    first = [name, without_book(name), bare(name), *thing.other_names]
    return [*first, *([inside[2]] if inside else []), *pairs, *parts]


def text_likeness(thing: Foreign, entry: Entry) -> float:
    """The share of their words that the two texts have in common."""
    theirs, ours = (
        set(re.findall(r"\w+", text[:_COMPARED].lower())) for text in (thing.text, entry.description or entry.summary)
    )
    return len(theirs & ours) / len(theirs | ours) if theirs and ours else 0
