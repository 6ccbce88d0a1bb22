"""How D&D Beyond's ids and modifiers read in our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words
from nimblebuilder.files import Json

TOOL = "D&D Beyond"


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
    training: dict[str, dict[int, str]]  # armor, weapons, tools and languages that a player can add
    training_groups: dict[str, dict[int, str]]  # by the id of the sort of group
    defenses: dict[int, str]
    settings_of_things: list[int]  # the types of what is set on an item, a spell, an action or a creature
    no_limit: str  # a pattern for restrictions that restrict nothing
    bookkeeping: str  # and for the modifiers that change nothing of a character's
    modifiers: dict[str, Json]


@cache
def beyond_words() -> BeyondWords:
    return load_words("beyond", BeyondWords)
