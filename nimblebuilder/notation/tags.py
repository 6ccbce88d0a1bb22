"""Tag filters: ["spell", "wizard-spell|cleric-spell", "!cantrip"] needs every term to hold."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Filter:
    wanted: tuple[frozenset[str], ...]
    unwanted: frozenset[str]

    def matches(self, tags: Set[str]) -> bool:
        for alternatives in self.wanted:
            if alternatives.isdisjoint(tags):
                return False
        return self.unwanted.isdisjoint(tags)


@lru_cache(maxsize=20_000)
def tag_filter(*terms: str) -> Filter:
    def split(term: str) -> frozenset[str]:
        return frozenset(tag.strip() for tag in term.lstrip("!").split("|"))

    unwanted = frozenset(tag for term in terms if term.startswith("!") for tag in split(term))
    return Filter(tuple(split(term) for term in terms if not term.startswith("!")), unwanted)
