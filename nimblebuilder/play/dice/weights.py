"""Counting the ways in which dice can fall, with any feature that rolls some of them again."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate, zip_longest

from msgspec import Struct

from nimblebuilder.model.words import UseStat
from nimblebuilder.rules.uses import Use

Weights = list[int]  # how many ways there are to roll each total, from 0 up


class Rerolls(Struct, frozen=True):
    """What a character's features do to an attack's own dice.

    A damage die that shows `up_to` or less is rolled once more, and none counts for less than `at_least`. With `twice`,
    all of them are rolled a second time and the higher total stands. With `ones`, a 1 on the die that decides the
    attack is rolled once more.
    """

    up_to: int = 0
    at_least: int = 0
    twice: bool = False
    ones: bool = False

    @staticmethod
    def of(use: Use) -> Rerolls:
        return Rerolls(
            up_to=use.find(UseStat.REROLL_UP_TO) or 0,
            at_least=use.find(UseStat.DIE_AT_LEAST) or 0,
            twice=bool(use.find(UseStat.ROLLS_TWICE)),
            ones=bool(use.find(UseStat.REROLLS_ONES)),
        )


NO_REROLLS = Rerolls()


class DamageDie(Struct, frozen=True):
    """One of an attack's own dice, whose low faces may count for more than they show."""

    sides: int
    rerolls: Rerolls = NO_REROLLS

    @property
    def ways_per_face(self) -> int:
        """A face that is rolled again splits into `sides` ways, so every other face must count as many."""
        return self.sides if self.rerolls.up_to else 1

    def is_plain(self, face: int) -> bool:
        return face > self.rerolls.up_to and face >= self.rerolls.at_least

    def added_to(self, weights: Weights, low: int, high: int) -> Weights:
        """The totals with this die added, when it first shows anything from `low` to `high`."""
        changed = [face for face in range(low, high + 1) if not self.is_plain(face)]
        totals = scaled(with_die(weights, low + len(changed), high), self.ways_per_face)
        for face in changed:
            results = range(1, self.sides + 1) if face <= self.rerolls.up_to else [face] * self.ways_per_face
            for result in results:
                totals = merged(totals, shifted(weights, min(self.sides, max(result, self.rerolls.at_least))))
        return totals

    def all_showing(self, face: int, count: int, weights: Weights) -> Weights:
        """The totals with `count` of these dice added, when each first shows `face`."""
        if self.is_plain(face):
            return shifted(scaled(weights, self.ways_per_face**count), count * face)
        for _ in range(count):
            weights = self.added_to(weights, face, face)
        return weights

    def rolled(self, count: int, weights: Weights) -> Weights:
        """The totals with `count` of these dice added, whatever they show."""
        for _ in range(count):
            weights = self.added_to(weights, 1, self.sides)
        return weights


def with_die(weights: Weights, low: int, high: int) -> Weights:
    """Add one die whose faces run from low to high."""
    running = [0, *accumulate(weights)]
    size = len(weights)
    return [
        running[max(0, min(size, total - low + 1))] - running[max(0, min(size, total - high))]
        for total in range(size + high)
    ]


def with_groups(weights: Weights, groups: Iterable[tuple[int, int]]) -> Weights:
    """Add plain dice, given as (count, sides)."""
    for count, sides in groups:
        for _ in range(count):
            weights = with_die(weights, 1, sides)
    return weights


def merged(first: Weights, second: Weights) -> Weights:
    return [a + b for a, b in zip_longest(first, second, fillvalue=0)]


def scaled(weights: Weights, times: int) -> Weights:
    return weights if times == 1 else [ways * times for ways in weights]


def shifted(weights: Weights, amount: int) -> Weights:
    return [0] * amount + weights


def higher_of(first: Weights, second: Weights) -> Weights:
    """The totals when two rolls are made and the higher one stands."""
    higher, first_below, second_below = [], 0, 0
    for a, b in zip_longest(first, second, fillvalue=0):
        higher.append(a * b + a * second_below + b * first_below)
        first_below += a
        second_below += b
    return higher
