"""How D&D Beyond's ids and modifiers read in our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words
from nimblebuilder.files import Json


class BeyondWords(Struct, frozen=True):
    """Its ids count from 1, so a list's first word has the id 1."""

    skills: dict[int, str]
    conditions: list[str]
    alignments: list[str]
    takes: dict[int, str]
    periods: dict[str, str]
    damage_types: list[str]
    armor: list[str]
    feat_tags: dict[str, list[str]]
    first_newer_source: int
    modifiers: dict[str, Json]


@cache
def beyond_words() -> BeyondWords:
    return load_words("beyond", BeyondWords)
