"""Ability scores, the way in which they are set, and a new character's other rolls."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.model.variant import AbilityRoll
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import FirstRoll


def place_score(character: Character, ability: str, value: int | None) -> Build:
    """Where there is a fixed set to place, taking a number that is in use swaps the two."""
    scores, pool = dict(character.build.scores), character.ability_pool
    old = scores.pop(ability, None)
    holders = [name for name, score in scores.items() if score == value]
    if pool and value is not None and holders and len(holders) >= pool.count(value):
        scores.pop(holders[0])
        if old is not None:
            scores[holders[0]] = old
    if value is not None:
        scores[ability] = value
    return character.build.with_scores(scores, character.ability_method.id)


def set_method(character: Character, method_id: str, rng: random.Random) -> Build:
    """Change how scores are set, keeping the order of the abilities from best to worst. Rolling rolls afresh."""
    build, method = character.build, character.variant.abilities.method(method_id)
    scores, ids, pool = build.scores, [ability.id for ability in character.abilities], method.values
    if method.roll:
        totals = [_throw(method.roll, rng) for _ in ids]
        if method.roll.in_order:
            return build.with_scores(dict(zip(ids, totals, strict=True)), method_id)
        pool = tuple(sorted(totals, reverse=True))
        build = replace(build, abilities=replace(build.abilities, rolls=pool))
    if pool:
        best_first = sorted(scores, key=lambda name: -build.scores[name])
        scores = dict(zip(best_first, sorted(pool, reverse=True), strict=False))
    elif method.costs:
        lowest, highest = method.limits
        scores = {name: max(lowest, min(highest, scores.get(name, lowest))) for name in ids}
    else:
        scores = {name: scores.get(name, character.variant.abilities.unset) for name in ids}
    return build.with_scores(scores, method_id)


def _throw(roll: AbilityRoll, rng: random.Random) -> int:
    return sum(sorted(rng.randint(1, roll.sides) for _ in range(roll.dice))[-roll.kept :])


def roll_first(build: Build, rolls: Iterable[FirstRoll], rng: random.Random) -> Build:
    for roll in rolls:
        faces = (rng.randint(1, sides) for count, sides in roll.dice.groups for _ in range(count))
        build = build.with_rolled(roll.stat, sum(faces) + roll.dice.flat)
    return build
