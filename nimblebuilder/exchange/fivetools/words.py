"""How 5etools' fields and codes read in our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words
from nimblebuilder.files import Json


class FiveToolsWords(Struct, frozen=True):
    """The contents of `resources/words/fivetools.json`."""

    core: list[str]
    newer: str
    schools: dict[str, str]
    damage_types: dict[str, str]
    properties: dict[str, str]
    armor: dict[str, str]
    progressions: dict[str, str]
    feature_tags: dict[str, str]
    any: dict[str, str]
    training: dict[str, tuple[str, str]]
    defenses: dict[str, str]
    states: dict[str, str]
    durations: dict[str, str]
    item_tags: dict[str, list[str]]
    gear: dict[str, list[str]]
    bonuses: dict[str, tuple[str, list[str]]]
    opens: dict[str, str]
    lineage: Json
    folded: list[str]
    not_traits: list[str]
    books: dict[str, str]
    left_out: dict[str, str]


@cache
def fivetools_words() -> FiveToolsWords:
    return load_words("fivetools", FiveToolsWords)
