"""What other tools' characters have in common, in the words of our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.names import gist, words_in
from nimblebuilder.entries.rules import ModifyDraft, Quantity
from nimblebuilder.entries.words import load_words, words
from nimblebuilder.model.words import Family, Stat
from nimblebuilder.notation.text import fold


class RoleWords(Struct, frozen=True):
    """How a `WeaponRole` reads. A pack's choice of such a weapon has the first of the `tags`.

    Where no pack asks, the weapon is given the tags, and may use the `ability`.
    """

    tags: list[str]
    ability: str = ""


class Vocabulary(Struct, frozen=True):
    """The contents of `resources/words/characters.json`."""

    game: str
    older_edition: str
    usual_hit_die: int
    subrace: str  # its tag
    plain_variant: str  # the one whose numbers other tools state
    abilities: dict[str, str]
    skills: dict[str, str]  # with the ability of each
    hit_point_ability: str
    improvement: str
    instead_of_kit: list[str]
    unpacked: str
    same_everywhere: list[str]  # features that mean the same whoever has them
    shared_options: list[str]  # the tags of lists that feats and several classes pick from
    untrained_bonus: str  # the stat that is added to checks without proficiency
    part_names: str  # a pattern for what is only a way to use a feature. Its group is the feature's name.
    headings: str  # a pattern for what tools list as a feature, but that only heads numbers and picks
    stock_actions: list[str]
    filler: list[str]  # words that an option's name may have or lack
    any_gear: list[str]  # words in a magic item's name that stand for its base
    bundles: dict[str, int]
    speeds: list[str]
    senses: list[str]
    armor: list[str]
    subclass_words: list[str]  # that a typed name of one may have or lack
    training_groups: dict[str, list[str]]  # by the gist of what people type
    weapon_abilities: list[str]
    weapon_roles: dict[str, RoleWords]
    ammunition: str  # a pattern for its names
    all_day_spells: list[str]  # whose effects a sheet often counts
    progressions: dict[str, str]
    progressions_by_edition: dict[str, dict[str, str]]


@cache
def vocabulary() -> Vocabulary:
    return load_words("characters", Vocabulary)


def ability_named(word: str) -> str:
    """The id for "Wisdom" or "WIS", or nothing."""
    word = word.strip().lower()
    return next((short for short, name in vocabulary().abilities.items() if word in (short, name)), "")


def defense_named(family: Family, word: str) -> str:
    """The id of our entry for resisting a type of damage, or for an immunity to a condition. Else nothing."""
    word = fold(word)
    if word in words().damage_types:
        return family.of(word)
    return family.of(words().immunities[word]) if family == Family.IMMUNE and word in words().immunities else ""


def check_bonus(ability: str, amount: Quantity) -> list[ModifyDraft]:
    """A bonus to every check with one ability, its skills included."""
    skills = [Family.SKILL.of(skill) for skill, usual in vocabulary().skills.items() if usual == ability]
    stats = [Family.CHECK.of(ability), *skills, *([Stat.INITIATIVE.value] if ability == "dex" else [])]
    return [ModifyDraft(stat, add=amount) for stat in stats]


def subclass_words_in(name: str) -> set[str]:
    """The words that tell one subclass from another: "moon" for the Circle of the Moon."""
    return words_in(name) - {*map(gist, vocabulary().subclass_words)}
