"""Find entries by the names that books and other tools give them, which are seldom quite ours."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nimblebuilder.entries.words import words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold, squashed
from nimblebuilder.packs.loading.catalog import Catalog

_BOOK_CODE = re.compile(r" \((?:[A-Z][A-Za-z]{0,2}[A-Z]+\d*|20\d\d|Legacy)\)$")


@lru_cache(maxsize=50_000)
def gist(name: str) -> str:
    """A name as it is compared: the same for "Crossbow, Light" and "Light Crossbows"."""
    return " ".join(sorted(word.removesuffix("s") for word in fold(name).split("-") if word not in ("of", "the")))


def bare(name: str) -> str:
    """Without a last part in brackets: "Rope" for "Rope (50 feet)"."""
    return re.sub(r" ?\([^()]*\)$", "", name)


def without_book(name: str) -> str:
    """Without the code of a book or an edition, such as "(XGtE)" or "(Legacy)"."""
    return _BOOK_CODE.sub("", name)


def without_namesake(name: str) -> str:
    """Without the wizard's name that the SRDs leave off some spells and items."""
    return re.sub(rf"(?i)^(?:{words().namesakes})['’]?s ", "", name)


def words_in(name: str) -> set[str]:
    return set(gist(name).split())


@lru_cache(maxsize=5000)
def keys_of(entry: Entry) -> frozenset[str]:
    """The gist of each name that it answers to."""
    return frozenset(gist(name) for name in (entry.name, without_book(entry.name), entry.title, *entry.aliases) if name)


@cache
def _renamed() -> dict[str, str]:
    return {gist(theirs): ours for theirs, ours in words().names.items()}


def in_our_words(name: str) -> str:
    """What our packs call it, if that is something else."""
    return _renamed().get(gist(name), name)


def _letters(name: str) -> str:
    return squashed(name).removesuffix("s")


@lru_cache(maxsize=5000)
def _letters_of(entry: Entry) -> frozenset[str]:
    return frozenset(map(_letters, (entry.name, *entry.aliases)))


class NameMatcher:
    """Two names match if they have the same words in any order, or the same letters. Plurals make no difference."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._with_word: dict[str, list[Entry]] = {}
        self._named: dict[str, list[Entry]] = {}

    def with_words(self, wanted: Iterable[str]) -> list[Entry]:
        """A short list that holds every entry with all these words in a name. Ours come first, then the newest."""
        longest, catalog = max(sorted(wanted), key=len, default=""), self.catalog
        if longest not in self._with_word:
            found = (entry for entry in catalog.with_letters(longest) if Tag.TABLE_OPTION not in entry.tags)
            self._with_word[longest] = sorted(found, key=catalog.precedence, reverse=True)
        return self._with_word[longest]

    def named(self, name: str) -> list[Entry]:
        """The entries of any kind that match this very spelling."""
        if name not in self._named:
            key, letters, as_id = gist(name), _letters(name), squashed(name)
            self._named[name] = [
                entry
                for entry in self.with_words(words_in(name))
                if key in keys_of(entry) or letters in _letters_of(entry) or as_id == squashed(entry.id)
            ]
        return self._named[name]

    def find(self, spellings: Iterable[str], *kinds: Kind) -> list[Entry]:
        """All that match, by the first spelling first, and then by the first kind."""
        found: list[Entry] = []
        for name in dict.fromkeys(each for spelling in spellings for each in (spelling, in_our_words(spelling))):
            found += [entry for kind in kinds for entry in self.named(name) if entry.kind == kind]
        return list(dict.fromkeys(found))
