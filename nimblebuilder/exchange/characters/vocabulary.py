"""How the words of other tools' character files read in our packs. They are in `resources/character-words.json`."""

from __future__ import annotations

from functools import cache

import msgspec
from msgspec import Struct

from nimblebuilder.files import Json, bundled


class Foundry(Struct, frozen=True):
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
    armor_formulas: dict[str, str]


class Beyond(Struct, frozen=True):
    """Its ids count from 1, so a list's first word has the id 1."""

    skills: dict[int, str]
    conditions: list[str]
    alignments: list[str]
    takes: dict[int, str]
    periods: dict[str, str]
    damage_types: list[str]
    armor: list[str]
    speeds: list[str]
    senses: list[str]
    feat_tags: dict[str, list[str]]
    first_newer_source: int
    modifiers: dict[str, Json]


class Vocabulary(Struct, frozen=True):
    game: str
    older_edition: str
    usual_hit_die: int
    subrace: str  # its tag
    plain_variant: str  # the one whose numbers other tools state
    abilities: dict[str, str]
    skills: list[str]
    hit_point_ability: str
    improvement: str
    instead_of_kit: list[str]
    unpacked: str
    same_everywhere: list[str]  # features that mean the same whoever has them
    shared_options: list[str]  # the tags of lists that feats and several classes pick from
    headings: str  # a pattern for what tools list as a feature, but that only heads numbers and picks
    stock_actions: list[str]
    filler: list[str]  # words that an option's name may have or lack
    namesakes: str  # a pattern for those whose names the SRDs leave off their spells and items
    any_gear: list[str]  # words in a magic item's name that stand for its base
    bundles: dict[str, int]
    names: dict[str, str]
    progressions: dict[str, str]
    progressions_by_edition: dict[str, dict[str, str]]
    foundry: Foundry
    beyond: Beyond


@cache
def vocabulary() -> Vocabulary:
    return msgspec.json.decode((bundled("resources") / "character-words.json").read_bytes(), type=Vocabulary)


def ability_named(word: str) -> str:
    """The id for "Wisdom" or "WIS", or nothing."""
    word = word.strip().lower()
    return next((short for short, name in vocabulary().abilities.items() if word in (short, name)), "")
