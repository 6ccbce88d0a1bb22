"""Checks: the game's dice, what the results mean, and their exact odds."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.dice import Dice, parse_dice
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.play.primary import totals
from nimblebuilder.rules import Character


@dataclass(frozen=True)
class Band:
    """A range of check totals with one result. `low` or `high` is None at the open ends."""

    label: str
    text: str
    low: int | None
    high: int | None

    def holds(self, total: int) -> bool:
        return (self.low is None or total >= self.low) and (self.high is None or total <= self.high)

    @property
    def span(self) -> str:
        if self.low is None:
            return f"{self.high} or less"
        return f"{self.low}+" if self.high is None else f"{self.low}–{self.high}"


def bands(character: Character) -> list[Band]:
    """A game that rolls under has none: its checks pass or fail."""
    rows = [
        row for row in character.variant.checks.bands if character.meets(row.when) and not character.variant.dice.under
    ]
    lows = [None if row.start is None else character.work_out(row.start) for row in rows]
    highs = [None if low is None else low - 1 for low in [*lows[1:], None]]
    return [Band(row.label, row.text, low, high) for row, low, high in zip(rows, lows, highs, strict=False)]


def check_extras(character: Character) -> list[tuple[str, int]]:
    """What may be added to a check when it is relevant, such as a background."""
    return [(extra.label, extra.add) for extra in character.variant.checks.extras if character.meets(extra.when)]


def check_dice(character: Character) -> Dice:
    return parse_dice(character.variant.dice.check)


def ability_number(character: Character, ability: Entry) -> str:
    """The stat that a check of the ability goes by: the modifier, unless the game has only the score."""
    modifier = stat_name(ability.id)
    return modifier if modifier in character.numbers else character.variant.ability_stat(ability)


def _chances(character: Character, stacks: int) -> dict[int, Fraction]:
    """With advantage or disadvantage the dice are rolled twice, and the better or the worse total stands."""
    once = totals(check_dice(character))
    if not stacks:
        return once
    keeps_low = (stacks > 0) == character.variant.dice.under
    twice, passed_over = {}, Fraction(0)
    for total in sorted(once, reverse=keeps_low):
        twice[total] = once[total] * (once[total] + 2 * passed_over)
        passed_over += once[total]
    return twice


def band_odds(character: Character, bonus: int, stacks: int = 0) -> dict[Band, Fraction]:
    rolls = _chances(character, stacks).items()
    return {band: sum((p for total, p in rolls if band.holds(total + bonus)), Fraction(0)) for band in bands(character)}


def chance_under(character: Character, number: int, stacks: int = 0) -> Fraction:
    return sum((chance for total, chance in _chances(character, stacks).items() if total <= number), Fraction(0))
