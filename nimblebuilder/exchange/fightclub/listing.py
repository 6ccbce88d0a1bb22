"""One thing that a compendium lists."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.words import fight_club_words
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.model.entry import Book


@dataclass(frozen=True, eq=False)
class Listing:
    """A spell, a race or the like, or one of its traits or features. `usual_book` is for one that names none."""

    node: Element
    file: str
    usual_book: Book

    @cached_property
    def name(self) -> str:
        return re.sub(r" ?(?:\[\d{4}\]|\*+$)", "", " ".join(text_at(self.node, "name").split())[:200])

    @cached_property
    def text(self) -> str:
        return things.text_of(self.node)

    @cached_property
    def book(self) -> Book:
        """A race or a background names it in one of its traits."""
        name = next(filter(None, map(things.book_of, (self.node, *self.node.findall("trait")))), "")
        is_playtest = bool(re.search(fight_club_words().playtest, f"{name} {self.name}"))
        return Book(name=name, playtest=is_playtest) if name else self.usual_book

    @property
    def is_newer(self) -> bool:
        return bool(re.search(r"\[2024\]", text_at(self.node, "name")))

    @property
    def is_optional(self) -> bool:
        return things.is_on(self.node.get("optional", ""))

    def parts(self, path: str) -> list[Listing]:
        """Its traits or features that have a name."""
        found = (Listing(node, self.file, self.book) for node in self.node.findall(path))
        return [part for part in found if part.name]
