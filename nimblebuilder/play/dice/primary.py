"""Exact odds of an attack that rolls a Primary Die."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb

from msgspec import Struct

from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.play.dice.weights import (
    NO_REROLLS,
    DamageDie,
    Rerolls,
    Weights,
    higher_of,
    merged,
    scaled,
    with_groups,
)

MAX_FACES = 600  # dice times sides
MAX_STACKS = 10
MAX_PENALTY = 200


class Odds(Struct, frozen=True):
    """The exact chances of one attack. `mean` is the damage against each target, counting a miss as 0."""

    miss: Fraction
    crit: Fraction
    mean: dict[str, Fraction]


def primary_odds(
    dice: Dice,
    stacks: int,
    armors: Mapping[str, Callable[[int, int], int]],
    crits: bool = True,
    on_crit: Dice | None = None,
    rerolls: Rerolls = NO_REROLLS,
) -> Odds:
    """Positive stacks are advantage. An armor maps (dice total, bonus) to damage; a crit ignores armor.

    The Primary Die settles a miss or a crit before any die is rolled again for its damage.
    """
    if not dice.groups:
        raise DiceError(f'"{dice}" has no dice to roll')
    check_size(dice)
    if dice.flat < -MAX_PENALTY:
        raise DiceError(f'"{dice}" subtracts more than the limit of {MAX_PENALTY}')
    if abs(stacks) > MAX_STACKS:
        raise DiceError(f"{abs(stacks)} stacks are more than the limit of {MAX_STACKS}")
    (count, sides), *added = dice.groups
    die = DamageDie(sides, rerolls)
    missed, hit, crit = _kept_dice(count, die, stacks)
    outcomes = sides ** (count + abs(stacks)) * die.ways_per_face**count
    if rerolls.ones:
        hit = merged(scaled(hit, sides), die.added_to(missed, 2, sides - 1))
        crit = merged(scaled(crit, sides), die.added_to(missed, sides, sides))
        outcomes *= sides
    if not crits:
        hit, crit = merged(hit, crit), [0]
    if rerolls.twice:
        again = die.rolled(count, [1])
        hit, crit = higher_of(hit, again), higher_of(crit, again)
        outcomes *= sum(again)
    hit, crit = with_groups(hit, added), with_groups(crit, added)
    for more, faces in added:
        outcomes *= faces**more
    chance = Fraction(sum(crit), outcomes)
    crit_mean = Fraction(0)
    if chance:
        extra = on_crit or Dice()
        for more, faces in extra.groups:
            crit = DamageDie(faces, rerolls).rolled(more, crit)
        crit_mean = chance * _exploded(crit, sides, dice.flat + extra.flat)
    mean = {
        name: crit_mean
        + Fraction(sum(n * max(0, armor(total, dice.flat)) for total, n in enumerate(hit) if n), outcomes)
        for name, armor in armors.items()
    }
    return Odds(1 - chance - Fraction(sum(hit), outcomes), chance, mean)


def totals(dice: Dice) -> dict[int, Fraction]:
    """The chance of each total."""
    check_size(dice)
    weights = with_groups([1], dice.groups)
    ways = sum(weights)
    return {total + dice.flat: Fraction(n, ways) for total, n in enumerate(weights) if n}


def check_size(dice: Dice) -> None:
    if sum(count * sides for count, sides in dice.groups) > MAX_FACES:
        raise DiceError(f'"{dice}" can roll more than {MAX_FACES}, the limit for exact odds')


@lru_cache(maxsize=256)
def _kept_dice(count: int, die: DamageDie, stacks: int) -> tuple[Weights, Weights, Weights]:
    """The ways to keep each total with a miss, a plain hit and a crit. Those of a miss leave the Primary Die out.

    Split the rolls by `edge`, the kept face nearest to the dropped ones. `inner` kept dice lie beyond the edge, and
    `tied` dice show it and are dropped. Ties drop the leftmost, so the Primary Die shows the edge only when the first
    `tied + 1` of the dice that are at or beyond the edge all show it. Otherwise it is one of the inner dice.
    """
    sides, spare, pool = die.sides, abs(stacks), count + abs(stacks)
    missed, hit, crit = ([0] * ((count + 1) * sides + 1) for _ in range(3))

    def add(target: Weights, weights: Weights, ways: int) -> None:
        for total, n in enumerate(weights):
            if n:
                target[total] += n * ways

    def record(others: Weights, low: int, high: int, ways: int) -> None:
        """Add the rolls whose Primary Die shows anything from low to high."""
        if low == 1:
            add(missed, others, ways)
        if max(low, 2) <= min(high, sides - 1):
            add(hit, die.added_to(others, max(low, 2), min(high, sides - 1)), ways)
        if high == sides:
            add(crit, die.added_to(others, sides, sides), ways)

    for edge in range(1, sides + 1):
        low, high = (edge + 1, sides) if stacks > 0 else (1, edge - 1)
        outside = sides - 1 - (high - low + 1)
        fewer, sums = [1], [1]
        for inner in range(count if low <= high else 1):
            orders: Counter[bool] = Counter()
            for tied in range(spare + 1):
                ways = comb(pool, spare - tied) * outside ** (spare - tied)
                on_edge = comb(count - 1, inner)
                orders[True] += ways * on_edge
                orders[False] += ways * (comb(count + tied, inner) - on_edge)
            record(die.all_showing(edge, count - inner - 1, sums), edge, edge, orders[True])
            if orders[False]:
                record(die.all_showing(edge, count - inner, fewer), low, high, orders[False])
            fewer, sums = sums, die.added_to(sums, low, high)
    return missed, hit, crit


def _exploded(rolled: Weights, sides: int, flat: int) -> Fraction:
    """The mean of a crit. The rerolls never end, but only finitely many results fall below 0 and need raising."""
    ways = sum(rolled)
    mean = Fraction(sum(total * n for total, n in enumerate(rolled)), ways) + flat
    mean += Fraction(sides * (sides + 1), 2 * (sides - 1))
    for total, n in enumerate(rolled[: max(0, -flat)]):
        short = -flat - total
        if n:
            for added in range(1, short):
                if added % sides:
                    mean += Fraction(n * (short - added), ways * sides ** (added // sides + 1))
    return mean
