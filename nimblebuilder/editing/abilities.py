"""Ability scores, and the way in which they are set."""

from __future__ import annotations

import random

from nimblebuilder.builds.build import Build
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.legality import ability_method, ability_pool


def place_score(character: Character, ability: str, value: int | None) -> Build:
    """Where there is a fixed set to place, taking a number that is in use swaps the two."""
    method, scores = ability_method(character.state), dict(character.build.scores)
    pool = ability_pool(character.state)
    old = scores.pop(ability, None)
    holders = [name for name, score in scores.items() if score == value]
    if pool and value is not None and holders and len(holders) >= pool.count(value):
        scores.pop(holders[0])
        if old is not None:
            scores[holders[0]] = old
    if value is not None:
        scores[ability] = value
    return character.build.put("abilities", "method", method["id"]).put("abilities", "values", scores)


def set_method(character: Character, method_id: str, rng: random.Random) -> Build:
    """Change how scores are set, keeping the order of the abilities from best to worst. Rolling rolls afresh."""
    method = next(m for m in character.variant.get("abilities")["methods"] if m["id"] == method_id)
    build = character.build.put("abilities", "method", method_id)
    scores, ids = dict(build.scores), [ability.id for ability in character.state.abilities]
    pool = method.get("values")
    if roll := method.get("roll"):
        throws = [sorted(rng.randint(1, roll["sides"]) for _ in range(roll["dice"])) for _ in ids]
        pool = sorted((sum(throw[-roll["keep"] :]) for throw in throws), reverse=True)
        build = build.put("abilities", "rolls", pool)
    if pool:
        scores = dict(zip(sorted(scores, key=lambda name: -scores[name]), sorted(pool, reverse=True), strict=False))
    elif "costs" in method:
        allowed = sorted(map(int, method["costs"]))
        scores = {name: max(allowed[0], min(allowed[-1], scores.get(name, allowed[0]))) for name in ids}
    else:
        scores = {name: scores.get(name, character.variant.get("abilities").get("unset", 0)) for name in ids}
    return build.put("abilities", "values", scores)
