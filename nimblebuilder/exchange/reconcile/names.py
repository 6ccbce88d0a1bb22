"""Tell which printing of an entry another tool means."""

from __future__ import annotations

import re

from nimblebuilder.entries.names import NameMatcher
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import Foreign
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind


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
