"""Levels, their classes and their hit points."""

from __future__ import annotations

import random
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import LevelTaken
from nimblebuilder.editing.choices import without_stale_answers
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.rules import Character


def add_level(character: Character, klass: Entry) -> Build:
    if len(character.build.levels) >= character.max_level:
        raise InputError(f"These rules stop at level {character.max_level}.")
    return character.build.with_levels(klass.key)


def remove_level(character: Character, index: int) -> Build:
    levels = character.build.levels
    return without_stale_answers(character, replace(character.build, levels=levels[:index] + levels[index + 1 :]))


def set_level(character: Character, level: int) -> Build:
    """Go on in the latest class, or take off the latest levels."""
    levels = character.build.levels
    more = [levels[-1].klass for _ in range(level - len(levels))]
    return without_stale_answers(character, replace(character.build, levels=levels[:level]).with_levels(*more))


def set_class(character: Character, klass: Entry, indexes: list[int]) -> Build:
    """Give these levels to another class."""
    levels = tuple(
        replace(row, klass=klass.key) if n in indexes else row for n, row in enumerate(character.build.levels)
    )
    return without_stale_answers(character, replace(character.build, levels=levels or (LevelTaken(klass.key),)))


def set_roll(build: Build, index: int, roll: int | None) -> Build:
    return replace(
        build, levels=tuple(replace(row, hp=roll) if n == index else row for n, row in enumerate(build.levels))
    )


def roll_hit_points(character: Character, rng: random.Random) -> Build:
    """Roll for every level that still waits for it."""
    build = character.build
    if character.rolls_hit_points:
        for level in character.levels[1:]:
            if level.klass and level.roll is None:
                build = set_roll(build, level.number - 1, rng.randint(1, max(1, character.hit_die(level))))
    return build
