"""A pack as a table reads it: chapters of articles."""

from __future__ import annotations

from dataclasses import dataclass, field

from nimblebuilder.rulebook.articles import Article


@dataclass
class Section:
    """An entry, and the `parts` that belong to it, such as a class's features."""

    article: Article
    parts: list[Article] = field(default_factory=list)


@dataclass
class Booklet:
    """`chapters` are by their titles. `about` stands under the title, and `credit` at the end."""

    title: str
    about: list[str]
    accent: str
    chapters: dict[str, list[Section]]
    credit: str
