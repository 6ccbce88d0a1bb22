"""How Foundry's keys read in our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words


class FoundryWords(Struct, frozen=True):
    """The contents of `resources/words/foundry.json`."""

    skills: dict[str, str]
    languages: dict[str, str]
    training: dict[str, str]
    feature_tags: dict[str, list[str]]
    schools: dict[str, str]
    takes: dict[str, str]
    periods: dict[str, str]
    properties: dict[str, str]
    effects: dict[str, str]
    use_effects: dict[str, tuple[str, list[str]]]  # a stat, and the attacks or spells that it is changed for
    defenses: dict[str, str]  # the words that start a line about each trait
    sizes: dict[str, str]  # the entry that makes a character so
    armor_training: list[str]
    weapon_training: list[str]
    tools: dict[str, str]  # and the ability of each
    spellings: dict[str, str]  # of keys that are read in small letters
    usual_languages: list[str]
    conditions: list[str]
    damage_types: list[str]
    physical: list[str]  # the types of damage that a resistance may let magic or silver past
    passives: list[str]
    flags: dict[str, str]  # the feature that each special trait is for
    read_elsewhere: str  # a pattern for the keys of effects that are no rule, and are taken from the actor's sheet
    armor_formulas: dict[str, str]


@cache
def foundry_words() -> FoundryWords:
    return load_words("foundry", FoundryWords)
