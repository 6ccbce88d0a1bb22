"""Roll an attack or a check, and keep every die so that the player can see what happened."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.checks import Check, bands, check_dice, net_stacks
from nimblebuilder.play.odds import armors, crit_extra, primary_dice, targets
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

HEALING, TO_HIT = "Healing", "To hit"
FAILS = "Fails"  # the outcome of a check that a condition lets nobody pass

Roller = Callable[[int], int]  # from a die's sides to the face that it shows


@dataclass(frozen=True)
class Die:
    """`role` is primary, dropped, explosion, plain, or less if it is taken away."""

    sides: int
    face: int
    role: str = "plain"


@dataclass(frozen=True)
class Roll:
    """`against` is the damage that each kind of armor takes, in a game where that differs."""

    label: str
    dice: tuple[Die, ...]
    bonus: int = 0
    outcome: str = ""
    against: tuple[tuple[str, int], ...] = ()

    @property
    def on_dice(self) -> int:
        return sum(-die.face if die.role == "less" else die.face for die in self.dice if die.role != "dropped")

    @property
    def total(self) -> int:
        return 0 if self.outcome == "miss" else self.on_dice + self.bonus


def _plain(dice: Dice, roller: Roller) -> list[Die]:
    groups = [*((group, "plain") for group in dice.groups), *((group, "less") for group in dice.less)]
    return [Die(sides, roller(sides), role) for (count, sides), role in groups for _ in range(count)]


def roll_dice(label: str, dice: Dice, roller: Roller) -> Roll:
    return Roll(label, tuple(_plain(dice, roller)), dice.flat)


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
    rolled = _with_stacks(count, sides, stacks, roller) + _plain(Dice(tuple(added), less=dice.less), roller)
    face = next(die.face for die in rolled if die.role == "primary")
    if face == 1 or face < sides or not crits:
        return Roll("Damage", tuple(rolled), dice.flat, "miss" if face == 1 else "hit")
    while face == sides:
        face = roller(sides)
        rolled.append(Die(sides, face, "explosion"))
    extra = on_crit or Dice()
    return Roll("Damage", (*rolled, *_plain(extra, roller)), dice.flat + extra.flat, "crit")


def roll_check(
    character: Character,
    label: str,
    number: int,
    stacks: int,
    roller: Roller,
    added: Dice | None = None,
    at_least: int = 0,
) -> Roll:
    """`number` is added to the dice or, in a game that rolls under, is what they must not pass."""
    dice, under = check_dice(character), character.variant.dice.under
    throws = [_plain(dice, roller) for _ in range(2 if stacks else 1)]
    ranked = sorted(throws, key=lambda throw: sum(die.face for die in throw), reverse=(stacks > 0) == under)
    role = "primary" if len(throws[0]) == 1 and not under else "plain"
    rolled = tuple(replace(die, role=role if throw is ranked[-1] else "dropped") for throw in throws for die in throw)
    raised = max(0, at_least - sum(die.face for die in ranked[-1]))
    roll = Roll(label, (*rolled, *_plain(added or Dice(), roller)), dice.flat + raised + (0 if under else number))
    if under:
        return replace(roll, outcome="Success" if roll.total <= number else "Failure")
    return replace(roll, outcome=next((band.label for band in bands(character) if band.holds(roll.total)), ""))


def make_check(character: Character, check: Check, stacks: int, roller: Roller, extra: int = 0) -> Roll:
    """With all that the character's features and effects do to it."""
    occasion = check.occasion(character)
    added, at_least = occasion.added_to(UseStat.ROLL_BONUS), occasion.find(UseStat.ROLL_AT_LEAST) or 0
    number = character.stats.get(check.stat) + added.flat + extra
    roll = roll_check(character, check.name, number, net_stacks(occasion, stacks), roller, added, at_least)
    return replace(roll, outcome=FAILS) if occasion.find(UseStat.ROLL_FAILS) else roll


def roll_use(character: Character, use: Use, stacks: int, roller: Roller, on_a_crit: bool = False) -> list[Roll]:
    """One swing, beam or casting: the Primary Die, or a d20 and then damage, or just its dice."""
    stacks = net_stacks(use, stacks)
    if use.rolls_primary_die:
        roll = roll_primary(primary_dice(use), stacks, roller, bool(use.find(UseStat.CRITS)), crit_extra(use))
        if use.damage:
            return [_against_armor(character, roll)]
        return [Roll("To see if it misses", roll.dice, 0, "miss" if roll.outcome == "miss" else "hit")]
    rolls, dice = [], use.damage or use.heal
    if use.to_hit is not None:
        d20s, added = _with_stacks(1, 20, stacks, roller), use.dice_for(UseStat.TO_HIT)
        face, crit_from = next(die.face for die in d20s if die.role == "primary"), use.find(UseStat.CRIT_RANGE)
        outcome = "" if not crit_from else "crit" if face >= crit_from else "miss" if face == 1 else ""
        rolls.append(Roll(TO_HIT, (*d20s, *_plain(added, roller)), use.to_hit + added.flat, outcome))
        if dice and outcome:
            dice = dice + Dice(dice.groups) + crit_extra(use) if outcome == "crit" else None
    if dice and use.damage and not use.tags.isdisjoint({Tag.AFTER_HIT, Tag.AUTO_HIT}):
        rolls.append(roll_added(character, "Damage", dice, roller, on_a_crit))
    elif dice:
        rolls.append(roll_dice("Damage" if use.damage else HEALING, dice, roller))
    return rolls


def roll_added(character: Character, label: str, dice: Dice, roller: Roller, on_a_crit: bool) -> Roll:
    """Damage that has no Primary Die, as a smite's. A crit takes it past armor or, with a d20, doubles its dice."""
    if not on_a_crit:
        return _against_armor(character, roll_dice(label, dice, roller))
    return roll_dice(label, dice + Dice(dice.groups) if character.rolls_to_hit else dice, roller)


def _against_armor(character: Character, roll: Roll) -> Roll:
    kinds = targets(character)
    if roll.outcome == "miss" or len({target.damage for target in kinds}) < 2:
        return roll
    damage = armors(character)
    taken = (roll.total if roll.outcome == "crit" else damage[kind.id](roll.on_dice, roll.bonus) for kind in kinds)
    return replace(roll, against=tuple((kind.name, max(0, each)) for kind, each in zip(kinds, taken, strict=True)))


def _face(die: Die) -> str:
    words = {"dropped": "dropped", "explosion": "explodes", "primary": "" if die.sides == 20 else "primary"}
    return (
        f"−{die.face}"
        if die.role == "less"
        else f"{die.face} ({word})"
        if (word := words.get(die.role))
        else str(die.face)
    )


def dice_text(roll: Roll) -> str:
    faces = ", ".join(map(_face, roll.dice))
    return " ".join(filter(None, [faces, f"{roll.bonus:+d}" if roll.bonus and faces else ""]))


def roll_text(roll: Roll) -> str:
    outcome = f", {roll.outcome.lower()}" if roll.outcome not in ("", "hit") else ""
    result = "a miss" if roll.outcome == "miss" else f"{max(0, roll.total) if roll.against else roll.total}{outcome}"
    return f"{roll.label}: {result}" + (f"  [{dice}]" if (dice := dice_text(roll)) else "")
