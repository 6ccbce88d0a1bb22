"""Levels, their classes and their hit points."""

from __future__ import annotations

import random

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.choices import without_stale_answers
from nimblebuilder.files import InputError
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.facts import hit_die, rolls_hit_points


def add_level(character: Character, klass: Entry) -> Build:
    if len(character.build.levels) >= character.max_level:
        raise InputError(f"These rules stop at level {character.max_level}.")
    return character.build.put("levels", [*character.build.levels, {"class": klass.key}])


def remove_level(character: Character, index: int) -> Build:
    levels = character.build.levels
    return without_stale_answers(character, character.build.put("levels", levels[:index] + levels[index + 1 :]))


def set_level(character: Character, level: int) -> Build:
    """Go on in the latest class, or take off the latest levels."""
    levels = character.build.levels
    more = [{"class": levels[-1]["class"]} for _ in range(level - len(levels))]
    return without_stale_answers(character, character.build.put("levels", [*levels[:level], *more]))


def set_class(character: Character, klass: Entry, indexes: list[int]) -> Build:
    """Give these levels to another class."""
    levels = [{**row, "class": klass.key} if n in indexes else row for n, row in enumerate(character.build.levels)]
    return without_stale_answers(character, character.build.put("levels", levels or [{"class": klass.key}]))


def set_roll(build: Build, index: int, roll: int | None) -> Build:
    row = {key: value for key, value in {**build.levels[index], "hp": roll}.items() if value is not None}
    return build.put("levels", [row if n == index else other for n, other in enumerate(build.levels)])


def roll_hit_points(character: Character, rng: random.Random) -> Build:
    """Roll for every level that still waits for it."""
    build, state = character.build, character.state
    for level in state.levels[1:] if rolls_hit_points(state) else ():
        if level.klass and level.roll is None:
            build = set_roll(build, level.number - 1, rng.randint(1, max(1, hit_die(state, character.stats, level))))
    return build
