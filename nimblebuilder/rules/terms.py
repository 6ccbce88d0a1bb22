"""Find the conditions, terms and spells that a text names, so that each can lead to its rule."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag

_WORD = re.compile(r"\w[\w'’/-]*")
MAX_WORDS = 6


class Glossary:
    """A condition or a term is known in any letter case, and in the plural. A spell needs its capitals."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_name: dict[str, Entry] = {}
        self._first_words: set[str] = set()
        for entry in (entry for entry in entries if Tag.UNLINKED not in entry.tags):
            names = [entry.name] if entry.kind == Kind.SPELL else [n.lower() for n in (entry.name, *entry.aliases)]
            for name in names:
                self._by_name.setdefault(name, entry)
                self._first_words.update(word.lower() for word in _WORD.findall(name)[:1])

    def split(self, text: str, seen: set[Entry]) -> Iterator[tuple[str, Entry | None]]:
        """The text in pieces, each with the entry that it names. An entry is named once, and is then among `seen`."""
        words, done = list(_WORD.finditer(text)), 0
        for place, first in enumerate(words):
            if first.start() < done or self._first_words.isdisjoint(_singular_too(first[0].lower())):
                continue
            for last in reversed(words[place : place + MAX_WORDS]):
                if entry := self._named(text, first.start(), last.end()):
                    yield text[done : first.start()], None
                    yield text[first.start() : last.end()], None if entry in seen else entry
                    seen.add(entry)
                    done = last.end()
                    break
        yield text[done:], None

    def _named(self, text: str, start: int, end: int) -> Entry | None:
        name = text[start:end]
        if (spell := self._by_name.get(name)) and spell.kind == Kind.SPELL:
            opens_sentence = not start or text[max(0, start - 2)] in ".:!?" or text[start - 1] == "\n"
            in_a_title = text[end + 1 : end + 2].isupper() and text[end] == " "
            if " " in name or not (opens_sentence or in_a_title or text[end : end + 1] == ":"):
                return spell
        found = (self._by_name.get(spelling) for spelling in _singular_too(name.lower()))
        return next((entry for entry in found if entry and entry.kind != Kind.SPELL), None)


def _singular_too(name: str) -> tuple[str, str]:
    return name, name.removesuffix("s")
