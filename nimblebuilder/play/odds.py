"""Exact odds for a character's attacks and checks, under whichever rules are on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial

from nimblebuilder.files import Json
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.primary import Odds, primary_odds
from nimblebuilder.rules import Character
from nimblebuilder.rules.stats import Scope
from nimblebuilder.rules.uses import Use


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
        return (
            f"{self.high} or less"
            if self.low is None
            else f"{self.low}+"
            if self.high is None
            else f"{self.low}–{self.high}"
        )


def targets(character: Character) -> list[Json]:
    sources = (*reversed(character.state.modules), character.variant)
    return next((entry.get("targets") for entry in sources if entry.get("targets")), [])


def armors(character: Character) -> dict[str, Callable[[int, int], int]]:
    def damage(formula: str, dice: int, bonus: int) -> int:
        return character.stats.number(formula, Scope(character.state.root, local={"dice": dice, "bonus": bonus}))

    return {target["id"]: cache(partial(damage, target.get("damage", "dice + bonus"))) for target in targets(character)}


def primary_dice(use: Use) -> Dice:
    """An attack that deals no damage still rolls a die, to see whether it misses."""
    return use.damage if use.damage and use.damage.groups else Dice(((1, max(2, use.find("flat_die") or 4)),))


def crit_extra(use: Use) -> Dice:
    dice, count = use.damage, use.find("crit_dice") or 0
    return Dice(
        ((min(count, 20), dice.groups[0][1]),) if dice and dice.groups and count > 0 else (),
        use.find("crit_damage") or 0,
    )


def attack_odds(character: Character, use: Use, stacks: int = 0) -> Odds:
    """For one swing, beam or ray. Where a d20 is rolled, `miss` is against the middle target."""
    if use.rolls_primary_die:
        odds = primary_odds(primary_dice(use), stacks, armors(character), bool(use.find("crits")), crit_extra(use))
        return odds if use.damage else Odds(odds.miss, Fraction(0), dict.fromkeys(odds.mean, Fraction(0)))
    dice = use.damage or Dice()
    doubled = dice + Dice(dice.groups) + crit_extra(use)
    misses, crit, mean = [], Fraction(0), {}
    for target in targets(character):
        chances = dict.fromkeys(("miss", "hit", "crit"), Fraction(0))
        for face, chance in d20(stacks).items():
            chances[d20_outcome(character, use, face, target.get("ac", 10))] += chance
        misses.append(chances["miss"])
        crit = chances["crit"]
        mean[target["id"]] = chances["hit"] * _mean(dice) + crit * _mean(doubled)
    return Odds(misses[len(misses) // 2] if misses else Fraction(0), crit, mean)


def d20_outcome(character: Character, use: Use, face: int, ac: int) -> str:
    """In a game with critical hits, a 1 also always misses."""
    if crit_from := use.find("crit_range"):
        if face >= crit_from:
            return "crit"
        if face == 1:
            return "miss"
    return "hit" if face + (use.to_hit or 0) >= ac + character.stats.get("hit_margin") else "miss"


@cache
def _mean(dice: Dice) -> Fraction:
    """Damage is never below 0."""
    if dice.flat >= -sum(count for count, _ in dice.groups):
        return sum((Fraction(count * (sides + 1), 2) for count, sides in dice.groups), Fraction(dice.flat))
    if not dice.groups:
        return Fraction(0)
    (count, sides), *rest = dice.groups
    others = ((count - 1, sides), *rest) if count > 1 else tuple(rest)
    return sum((_mean(Dice(others, dice.flat + face)) for face in range(1, sides + 1)), Fraction(0)) / sides


def d20(stacks: int) -> dict[int, Fraction]:
    """Advantage and disadvantage on a d20 do not pile up: two dice at most."""
    if not stacks:
        return dict.fromkeys(range(1, 21), Fraction(1, 20))
    return {face: Fraction(2 * (face if stacks > 0 else 21 - face) - 1, 400) for face in range(1, 21)}


def bands(character: Character) -> list[Band]:
    stats, scope = character.stats, Scope(character.state.root)
    rows = [
        row for row in character.variant.get("checks", {}).get("bands", ()) if stats.holds(row.get("when", ""), scope)
    ]
    lows = [stats.number(row["from"], scope) if "from" in row else None for row in rows]
    highs = [None if low is None else low - 1 for low in [*lows[1:], None]]
    return [
        Band(row["label"], row.get("text", ""), low, high) for row, low, high in zip(rows, lows, highs, strict=False)
    ]


def check_extras(character: Character) -> list[tuple[str, int]]:
    """What may be added to a check when it is relevant, such as a background."""
    rows = character.variant.get("checks", {}).get("extras", ())
    return [
        (row["label"], row["add"])
        for row in rows
        if character.stats.holds(row.get("when", ""), Scope(character.state.root))
    ]


def band_odds(character: Character, bonus: int, stacks: int = 0) -> dict[Band, Fraction]:
    faces = d20(stacks).items()
    return {band: sum((p for face, p in faces if band.holds(face + bonus)), Fraction(0)) for band in bands(character)}
