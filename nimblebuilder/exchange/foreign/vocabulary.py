"""What other tools' characters have in common, in the words of our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words


class Vocabulary(Struct, frozen=True):
    """The contents of `resources/words/characters.json`."""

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
    any_gear: list[str]  # words in a magic item's name that stand for its base
    bundles: dict[str, int]
    speeds: list[str]
    senses: list[str]
    armor: list[str]
    progressions: dict[str, str]
    progressions_by_edition: dict[str, dict[str, str]]


@cache
def vocabulary() -> Vocabulary:
    return load_words("characters", Vocabulary)


def ability_named(word: str) -> str:
    """The id for "Wisdom" or "WIS", or nothing."""
    word = word.strip().lower()
    return next((short for short, name in vocabulary().abilities.items() if word in (short, name)), "")
