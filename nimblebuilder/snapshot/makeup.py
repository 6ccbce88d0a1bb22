"""What a character is made of, for a tool that works its numbers out again."""

from __future__ import annotations

import re

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Regained
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import CORE_KINDS, Family, Kind, Mode, Stat, Tag
from nimblebuilder.notation.dice import Dice
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Held
from nimblebuilder.snapshot.uses import UseFacts, use_facts


class ClassFacts(Struct, frozen=True):
    """`rolls` are for hit points at each of its levels, and None is the average. `progression` is an id."""

    entry: Entry
    subclass: Entry | None
    hit_die: int
    rolls: tuple[int | None, ...]
    casting_ability: str
    progression: str


class Makeup(Struct, frozen=True):
    """`givers` has the class, subclass or origin that each feature or spell comes of. `armor` is each item's own AC."""

    classes: tuple[ClassFacts, ...]
    ancestry: Entry | None
    background: Entry | None
    givers: dict[Entry, Entry]
    armor: dict[Entry, int]
    options: dict[Entry, Entry]  # each that was picked for a feature, and that feature
    mastered: tuple[Entry, ...]
    of_the_game: frozenset[Entry]  # which the variant gives unasked
    unprepared: tuple[UseFacts, ...]
    healing: dict[str, Dice]  # that a use gives the character themselves, by its key
    held: frozenset[str]  # the id of all that they have


def makeup(character: Character) -> Makeup:
    picked = [held for held in character.holdings if held.choice]
    return Makeup(
        tuple(_class_facts(character, klass) for klass in character.class_levels),
        next(reversed(character.held(Kind.ANCESTRY)), None),
        next(iter(character.held(Kind.BACKGROUND)), None),
        {held.entry: held.origin for held in reversed(character.holdings)},
        {item.entry: _armor_class(character, item.entry) for item in character.items if item.entry.gear.slot},
        {held.entry: held.parent.entry for held in picked if held.parent and _is_for_a_feature(character, held)},
        tuple(held.entry for held in picked if held.entry.gear.weapon and held.mode == Mode.MENTION),
        frozenset(held.entry for held in character.holdings if _is_of_the_game(held)),
        tuple(use_facts(character, use) for use in character.unprepared),
        {
            use.key: each.amount
            for use in character.actions
            for each in use.regains()
            if each.amount and each.rule.what == Regained.HP
        },
        frozenset(held.entry.id for held in character.holdings),
    )


def _is_for_a_feature(character: Character, held: Held) -> bool:
    """An increase shows in the scores already."""
    raises = any(Family.SCORE.member(rule.stat) for rule in character.catalog.rules_of(held.entry, Modify))
    return held.entry.kind == Kind.OPTION and bool(held.parent and held.parent.entry.kind == Kind.TALENT) and not raises


def _is_of_the_game(held: Held) -> bool:
    above = [link.entry for link in held.lineage][1:]
    return not held.choice and (Tag.ALWAYS_ON in held.entry.tags or bool(above and above[0].kind in CORE_KINDS))


def _class_facts(character: Character, klass: Entry) -> ClassFacts:
    levels = [level for level in character.levels if level.klass is klass]
    paths = (held.entry for held in character.holdings if held.entry.kind == Kind.SUBCLASS and held.klass is klass)
    casting = next(
        (each for each in character.castings.values() if each.held.klass is klass and each.progression), None
    )
    return ClassFacts(
        klass,
        next(paths, None),
        character.hit_die(levels[0]),
        tuple(level.roll for level in levels),
        casting.ability if casting else "",
        casting.progression.id if casting and casting.progression else "",
    )


def _armor_class(character: Character, item: Entry) -> int:
    """The number that its first rule for AC starts with."""
    rules = (rule for rule in character.catalog.rules_of(item.base or item, Modify) if rule.stat == Stat.AC)
    found = next((re.match(r"\d{1,2}", str(rule.base or rule.add)) for rule in rules), None)
    return int(found[0]) if found else 0
