"""Exact odds of an attack that rolls a Primary Die."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb

from msgspec import Struct

from nimblebuilder.notation.dice import Dice, DiceError

MAX_FACES = 600  # dice times sides
MAX_STACKS = 10
MAX_PENALTY = 200

Weights = list[int]  # how many ways there are to roll each total


class Odds(Struct, frozen=True):
    """`mean` is the damage against each target, counting a miss as 0."""

    miss: Fraction
    crit: Fraction
    mean: dict[str, Fraction]


def primary_odds(
    dice: Dice,
    stacks: int,
    armors: Mapping[str, Callable[[int, int], int]],
    crits: bool = True,
    on_crit: Dice | None = None,
) -> Odds:
    """Positive stacks are advantage. An armor maps (dice total, bonus) to damage; a crit ignores armor."""
    if not dice.groups:
        raise DiceError(f'"{dice}" has no dice to roll')
    if sum(count * sides for count, sides in dice.groups) > MAX_FACES:
        raise DiceError(f'"{dice}" can roll more than {MAX_FACES}, the limit for exact odds')
    if dice.flat < -MAX_PENALTY:
        raise DiceError(f'"{dice}" subtracts more than the limit of {MAX_PENALTY}')
    if abs(stacks) > MAX_STACKS:
        raise DiceError(f"{abs(stacks)} stacks are more than the limit of {MAX_STACKS}")
    (count, sides), *added = dice.groups
    hit, crit = _kept_dice(count, sides, stacks)
    if not crits:
        hit, crit = _merged(hit, crit), [0]
    outcomes = sides ** (count + abs(stacks))
    hit, crit = _plus(hit, added), _plus(crit, added)
    for more, faces in added:
        outcomes *= faces**more
    chance = Fraction(sum(crit), outcomes)
    crit_mean = Fraction(0)
    if chance:
        extra = on_crit or Dice()
        rolled = _plus(crit, list(extra.groups))
        crit_mean = chance * _exploded(rolled, sides, dice.flat + extra.flat)
    mean = {
        name: crit_mean
        + Fraction(sum(n * max(0, armor(total, dice.flat)) for total, n in enumerate(hit) if n), outcomes)
        for name, armor in armors.items()
    }
    return Odds(1 - chance - Fraction(sum(hit), outcomes), chance, mean)


def totals(dice: Dice) -> dict[int, Fraction]:
    """The chance of each total."""
    if dice.highest - dice.flat > MAX_FACES:
        raise DiceError(f'"{dice}" can roll more than {MAX_FACES}, the limit for exact odds')
    weights = _plus([1], list(dice.groups))
    ways = sum(weights)
    return {total + dice.flat: Fraction(n, ways) for total, n in enumerate(weights) if n}


@lru_cache(maxsize=256)
def _kept_dice(count: int, sides: int, stacks: int) -> tuple[Weights, Weights]:
    """The ways to keep each total with a plain hit, and with a crit.

    Split the rolls by `edge`, the kept face nearest to the dropped ones. `inner` kept dice lie beyond the edge, and
    `tied` dice show it and are dropped. Ties drop the leftmost, so the Primary Die shows the edge only when the first
    `tied + 1` of the dice that are at or beyond the edge all show it. Otherwise it is one of the inner dice.
    """
    spare, pool = abs(stacks), count + abs(stacks)
    hit, crit = [0] * (count * sides + 1), [0] * (count * sides + 1)

    def record(rest: Weights, low: int, high: int, ways: int, base: int) -> None:
        """Add the rolls whose Primary Die shows anything from low to high."""
        for target, first, last in ((hit, max(low, 2), min(high, sides - 1)), (crit, max(low, sides), high)):
            for total, n in enumerate(_with_die(rest, first, last) if ways and first <= last else ()):
                if n:
                    target[base + total] += n * ways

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
            record(sums, edge, edge, orders[True], (count - inner - 1) * edge)
            record(fewer, low, high, orders[False], (count - inner) * edge)
            fewer, sums = sums, _with_die(sums, low, high)
    return hit, crit


def _with_die(weights: Weights, low: int, high: int) -> Weights:
    """Add one die whose faces run from low to high."""
    running = [0, *accumulate(weights)]
    size = len(weights)
    return [
        running[max(0, min(size, total - low + 1))] - running[max(0, min(size, total - high))]
        for total in range(size + high)
    ]


def _plus(weights: Weights, groups: list[tuple[int, int]]) -> Weights:
    for count, sides in groups:
        for _ in range(count):
            weights = _with_die(weights, 1, sides)
    return weights


def _merged(first: Weights, second: Weights) -> Weights:
    return [a + b for a, b in zip(first, second, strict=True)]


def _exploded(rolled: Weights, sides: int, flat: int) -> Fraction:
    """The mean of a crit. The rerolls never end, but only finitely many results fall below 0 and need raising."""
    ways = sum(rolled)
    mean = Fraction(sum(total * n for total, n in enumerate(rolled)), ways) + flat
    mean += Fraction(sides * (sides + 1), 2 * (sides - 1))
    for total, n in enumerate(rolled[: max(0, -flat)]):
        short = -flat - total
        for added in range(1, short) if n else ():
            if added % sides:
                mean += Fraction(n * (short - added), ways * sides ** (added // sides + 1))
    return mean
