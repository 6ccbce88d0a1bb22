"""Tag filters: ["spell", "wizard-spell|cleric-spell", "!cantrip"] needs every term to hold."""

from __future__ import annotations

from collections.abc import Set
from functools import lru_cache


class Filter:
    __slots__ = ("terms", "unwanted", "wanted")

    def __init__(self, *terms: str) -> None:
        self.terms = terms
        self.wanted = tuple(_alternatives(term) for term in terms if not term.startswith("!"))
        self.unwanted = frozenset(tag for term in terms if term.startswith("!") for tag in _alternatives(term))

    def matches(self, tags: Set[str]) -> bool:
        for alternatives in self.wanted:
            if alternatives.isdisjoint(tags):
                return False
        return self.unwanted.isdisjoint(tags)


def _alternatives(term: str) -> frozenset[str]:
    return frozenset(tag.strip() for tag in term.lstrip("!").split("|"))


@lru_cache(maxsize=20_000)
def tag_filter(*terms: str) -> Filter:
    return Filter(*terms)
