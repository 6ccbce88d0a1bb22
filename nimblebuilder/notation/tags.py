"""Tag filters: ["spell", "wizard-spell|cleric-spell", "!cantrip"] needs every term to hold."""

from __future__ import annotations

from collections.abc import Set
from functools import lru_cache


class Filter:
    """A test of a set of tags."""

    __slots__ = ("terms", "unwanted", "wanted")

    def __init__(self, *terms: str) -> None:
        self.terms = terms
        self.wanted = tuple(frozenset(tags_in(term)) for term in terms if not term.startswith("!"))
        self.unwanted = frozenset(tag for term in terms if term.startswith("!") for tag in tags_in(term))

    def matches(self, tags: Set[str]) -> bool:
        for alternatives in self.wanted:
            if alternatives.isdisjoint(tags):
                return False
        return self.unwanted.isdisjoint(tags)


def tags_in(term: str) -> list[str]:
    """The tags that one term names, in its own order."""
    return [tag.strip() for tag in term.lstrip("!").split("|")]


@lru_cache(maxsize=20_000)
def tag_filter(*terms: str) -> Filter:
    return Filter(*terms)


NOTHING = Filter("")  # no entry has the empty tag
