"""How hard an encounter is by its experience, and encounters that are as hard as is wanted."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from nimblebuilder.gm.bestiary import Monster
from nimblebuilder.rules import Character

_MOST_FOR_EACH_HERO = 2
_LEAST_SHARE = 0.8  # of the budget, that a suggestion spends
_TRIES = 400


class Difficulty(StrEnum):
    """The lowest budget that holds an encounter's experience."""

    LOW = "low"
    MODERATE = "moderate"
    HIGH = "high"
    BEYOND = "beyond"


Budget = dict[Difficulty, int]


def budget_for(party: Sequence[Character]) -> Budget:
    """Empty in a game that has none."""
    table = party[0].variant.play.budgets if party else ()
    rows = [table[min(max(1, hero.level), len(table)) - 1] for hero in party] if table else []
    return dict(zip(Difficulty, map(sum, zip(*rows, strict=True)), strict=False))


def difficulty_of(xp: int, budget: Budget) -> Difficulty:
    return next((difficulty for difficulty, most in budget.items() if xp <= most), Difficulty.BEYOND)


def suggest(
    monsters: Sequence[Monster], party: Sequence[Character], wanted: Difficulty, rng: random.Random
) -> list[Monster]:
    """One foe, a band of one kind, or a leader with followers of its type. Empty if nothing fits.

    None has a challenge far above the party's level, as such a foe can kill a hero in one blow.
    """
    budget = budget_for(party)
    most, level = budget.get(wanted, 0), max((hero.level for hero in party), default=1)
    least = max([int(most * _LEAST_SHARE), *(each + 1 for each in budget.values() if each < most)])
    highest = level + 2 * (wanted == Difficulty.HIGH) + level // 4
    fighters = [each for each in monsters if each.block.actions and 0 < each.block.challenge <= highest]
    fitting = [each for each in fighters if 0 < each.xp <= most]
    crowd = _MOST_FOR_EACH_HERO * len(party)
    for _ in range(_TRIES if fitting else 0):
        leader = rng.choice(fitting)
        kin = [each for each in fitting if each.block.type == leader.block.type and each.xp < leader.xp]
        follower = rng.choice(kin) if kin and rng.random() < 0.6 else leader
        foes = [leader, *[follower] * ((most - leader.xp) // follower.xp)]
        if len(foes) <= crowd and sum(each.xp for each in foes) >= least:
            return foes
    return []


def in_words(foes: Sequence[Monster]) -> str:
    counts = Counter(foe.name for foe in foes)
    return ", ".join(f"{name} ×{count}" if count > 1 else name for name, count in counts.items())
