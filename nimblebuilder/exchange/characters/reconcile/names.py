"""Find entries by the names that other tools give them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nimblebuilder.exchange.characters.foreign import Foreign
from nimblebuilder.exchange.characters.vocabulary import vocabulary
from nimblebuilder.exchange.content.known import gist
from nimblebuilder.exchange.content.words import words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import squashed
from nimblebuilder.packs.catalog import Catalog

_BOOK_CODE = re.compile(r" \((?:[A-Z][A-Za-z]{0,2}[A-Z]+\d*|20\d\d|Legacy)\)$")


def bare(name: str) -> str:
    return re.sub(r" ?\([^()]*\)$", "", name)


def without_book(name: str) -> str:
    return _BOOK_CODE.sub("", name)


def without_namesake(name: str) -> str:
    return re.sub(rf"(?i)^(?:{vocabulary().namesakes})['’]?s ", "", name)


def words_in(name: str) -> set[str]:
    return set(gist(name).split())


@lru_cache(maxsize=5000)
def keys_of(entry: Entry) -> frozenset[str]:
    """The gist of each name that it answers to."""
    return frozenset(gist(name) for name in (entry.name, without_book(entry.name), entry.title, *entry.aliases) if name)


@cache
def _renamed() -> dict[str, str]:
    return {gist(theirs): ours for theirs, ours in (words().names | vocabulary().names).items()}


def in_our_words(name: str) -> str:
    return _renamed().get(gist(name), name)


class Names:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._found: dict[str, list[Entry]] = {}

    def with_words(self, wanted: Iterable[str]) -> list[Entry]:
        """A short list that holds every entry with all these words in a name. Ours come first, then the newest."""
        longest, catalog = max(sorted(wanted), key=len, default=""), self._catalog
        if longest not in self._found:
            found = (entry for entry in catalog.with_letters(longest) if Tag.TABLE_OPTION not in entry.tags)
            self._found[longest] = sorted(found, key=catalog.precedence, reverse=True)
        return self._found[longest]

    def find(self, spellings: Iterable[str], *kinds: Kind) -> list[Entry]:
        """By the first spelling first, and then by the first kind."""
        found: list[Entry] = []
        for name in dict.fromkeys(each for spelling in spellings for each in (spelling, in_our_words(spelling))):
            letters = squashed(name)
            alike = [
                entry
                for entry in self.with_words(words_in(name))
                if entry.kind in kinds
                and (gist(name) in keys_of(entry) or letters in (squashed(entry.name), squashed(entry.id)))
            ]
            found += sorted(alike, key=lambda entry: kinds.index(entry.kind))
        return list(dict.fromkeys(found))

    def by_id(self, thing: Foreign, *kinds: Kind) -> list[Entry]:
        entry = self._catalog.get(thing.pack_id) if thing.pack_id else None
        return [entry] if entry and entry.kind in kinds else []

    def edition_of(self, entry: Entry) -> str:
        if built_in := self._catalog.packs[entry.pack].edition:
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
