"""Roll an attack or a check, and keep every die so that the player can see what happened."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from nimblebuilder.model.words import UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.checks import bands, check_dice
from nimblebuilder.play.odds import crit_extra, primary_dice
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

Roller = Callable[[int], int]  # from a die's sides to the face that it shows


@dataclass(frozen=True)
class Die:
    """`role` is primary, dropped, explosion or plain."""

    sides: int
    face: int
    role: str = "plain"


@dataclass(frozen=True)
class Roll:
    label: str
    dice: tuple[Die, ...]
    bonus: int = 0
    outcome: str = ""

    @property
    def total(self) -> int:
        return 0 if self.outcome == "miss" else sum(die.face for die in self.dice if die.role != "dropped") + self.bonus


def _plain(dice: Dice, roller: Roller) -> list[Die]:
    return [Die(sides, roller(sides)) for count, sides in dice.groups for _ in range(count)]


def _with_stacks(count: int, sides: int, stacks: int, roller: Roller) -> list[Die]:
    """Of equal dice the earliest is dropped. The first that remains is the Primary Die."""
    faces = [roller(sides) for _ in range(count + abs(stacks))]
    dropped = sorted(range(len(faces)), key=lambda n: faces[n] if stacks > 0 else -faces[n])[: abs(stacks)]
    first = next(n for n in range(len(faces)) if n not in dropped)
    return [
        Die(sides, face, "dropped" if n in dropped else "primary" if n == first else "plain")
        for n, face in enumerate(faces)
    ]


def roll_primary(dice: Dice, stacks: int, roller: Roller, crits: bool = True, on_crit: Dice | None = None) -> Roll:
    (count, sides), *added = dice.groups
    rolled = _with_stacks(count, sides, stacks, roller) + _plain(Dice(tuple(added)), roller)
    face = next(die.face for die in rolled if die.role == "primary")
    if face == 1 or face < sides or not crits:
        return Roll("Damage", tuple(rolled), dice.flat, "miss" if face == 1 else "hit")
    while face == sides:
        face = roller(sides)
        rolled.append(Die(sides, face, "explosion"))
    extra = on_crit or Dice()
    return Roll("Damage", (*rolled, *_plain(extra, roller)), dice.flat + extra.flat, "crit")


def roll_check(character: Character, label: str, number: int, stacks: int, roller: Roller) -> Roll:
    """`number` is added to the dice or, in a game that rolls under, is what they must not pass."""
    dice, under = check_dice(character), character.variant.dice.under
    throws = [_plain(dice, roller) for _ in range(2 if stacks else 1)]
    ranked = sorted(throws, key=lambda throw: sum(die.face for die in throw), reverse=(stacks > 0) == under)
    role = "primary" if len(throws[0]) == 1 and not under else "plain"
    rolled = tuple(replace(die, role=role if throw is ranked[-1] else "dropped") for throw in throws for die in throw)
    roll = Roll(label, rolled, dice.flat if under else dice.flat + number)
    if under:
        return replace(roll, outcome="Success" if roll.total <= number else "Failure")
    return replace(roll, outcome=next((band.label for band in bands(character) if band.holds(roll.total)), ""))


def roll_use(use: Use, stacks: int, roller: Roller) -> list[Roll]:
    """One swing, beam or casting: the Primary Die, or a d20 and then damage, or just its dice."""
    if use.rolls_primary_die:
        roll = roll_primary(primary_dice(use), stacks, roller, bool(use.find(UseStat.CRITS)), crit_extra(use))
        return [
            roll
            if use.damage
            else Roll("To see if it misses", roll.dice, 0, "miss" if roll.outcome == "miss" else "hit")
        ]
    rolls, dice = [], use.damage or use.heal
    if use.to_hit is not None:
        d20s = tuple(_with_stacks(1, 20, max(-1, min(1, stacks)), roller))
        face, crit_from = next(die.face for die in d20s if die.role == "primary"), use.find(UseStat.CRIT_RANGE)
        outcome = "" if not crit_from else "crit" if face >= crit_from else "miss" if face == 1 else ""
        rolls.append(Roll("To hit", d20s, use.to_hit, outcome))
        if dice and outcome:
            dice = dice + Dice(dice.groups) + crit_extra(use) if outcome == "crit" else None
    if dice:
        rolls.append(Roll("Damage" if use.damage else "Healing", tuple(_plain(dice, roller)), dice.flat))
    return rolls
