"""Find the entry that a person meant by a name that is misspelt, cut short, or followed by a remark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from nimblebuilder.entries.names import NameMatcher, bare, without_book, without_namesake
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.notation.text import squashed

_CLOSE = 0.86  # about one wrong letter in seven
_SHORTEST = 5  # letters, for a slip to be told from another word
_LONGEST_NAME = 7  # words


class Speller:
    """`guesses` holds each name that was not simply found, with what it was taken for, for the report."""

    def __init__(self, names: NameMatcher) -> None:
        self.catalog, self._names = names.catalog, names
        self.guesses: dict[str, str] = {}
        self._by_letters: dict[tuple[str, ...], dict[str, Entry]] = {}

    def exactly(self, name: str, *kinds: Kind) -> Entry | None:
        return next(iter(self.all_named(name, *kinds)), None)

    def all_named(self, name: str, *kinds: Kind) -> list[Entry]:
        return self._names.find([name, without_namesake(name)], *kinds) if squashed(name) else []

    def nearly(self, name: str, *kinds: Kind) -> Entry | None:
        """As it is spelt, or with a slip or two."""
        return self.exactly(name, *kinds) or self.among(name, "|".join(kinds))

    def among(self, name: str, *terms: str) -> Entry | None:
        """The one whose name is closest, of those that match a filter."""
        letters = squashed(name)[:60]
        if len(letters) < _SHORTEST:
            return None
        if terms not in self._by_letters:
            entries = self.catalog.select(tag_filter(*terms))
            self._by_letters[terms] = _by_letters(sorted(entries, key=self.catalog.precedence))
        known = self._by_letters[terms]
        if letters in known:
            return known[letters]
        alike = [each for each in known if each[:1] == letters[0] and abs(len(each) - len(letters)) < 4]
        jumbled = [each for each in alike if sorted(each) == sorted(letters) and each[-1] == letters[-1]]
        close = get_close_matches(letters, alike, 1, _CLOSE) or jumbled
        return self.guess(name, known[close[0]]) if close else None

    def at_the_start(self, text: str, *kinds: Kind) -> Entry | None:
        """The longest name that the text opens with."""
        words = re.split(r"[\s(]+", text.strip())[:_LONGEST_NAME]
        found = (self.exactly(" ".join(words[:count]), *kinds) for count in range(len(words), 0, -1))
        return next(filter(None, found), None)

    def shortened(self, name: str, entries: Sequence[Entry]) -> Entry | None:
        """The first whose letters these are, with some left out, as in "hndaxe" and "Rog"."""
        letters = squashed(name)
        found = next((entry for entry in entries if len(letters) > 2 and _is_short_for(letters, entry.name)), None)
        return self.guess(name, found) if found else None

    def guess(self, typed: str, entry: Entry) -> Entry:
        self.guesses[typed.strip()[:60]] = without_book(entry.name)
        return entry


def _is_short_for(letters: str, name: str) -> bool:
    rest = iter(squashed(name))
    return squashed(name).startswith(letters[0]) and all(letter in rest for letter in letters)


def _by_letters(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Of two with one name, the later is kept."""
    return {squashed(name): e for e in entries for name in (bare(e.name), without_book(e.name), e.title, *e.aliases)}


def parts_of(line: str) -> list[str]:
    """A line's parts, by the commas and the like that are not inside brackets."""
    return [part for found in re.findall(r"(?:\([^()]*\)|[^,;]|,(?=\d{3}))+", line) if (part := found.strip(" ."))]
