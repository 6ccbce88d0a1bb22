"""Roll an attack or a check, and keep every die so that the player can see what happened."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.dice.checks import Band, Check, bands, check_dice, net_stacks
from nimblebuilder.play.dice.odds import armors, crit_dice, crit_extra, primary_dice
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.weights import NO_REROLLS, Rerolls
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

Roller = Callable[[int], int]  # from a die's sides to the face that it shows


class DieRole(StrEnum):
    """The part that one die plays in a roll."""

    PLAIN = "plain"
    PRIMARY = "primary"  # it decides a miss or a crit
    DROPPED = "dropped"
    EXPLOSION = "explosion"
    LESS = "less"  # it is taken away


class Purpose(Enum):
    """What a roll's total is, where later steps depend on that."""

    OTHER = auto()
    TO_HIT = auto()
    HEALING = auto()


@dataclass(frozen=True)
class Die:
    """One die as it fell. `first_face` is what it showed before a feature rolled it again or raised it."""

    sides: int
    face: int
    role: DieRole = DieRole.PLAIN
    first_face: int | None = None


@dataclass(frozen=True)
class Roll:
    """One roll that was made, with every die.

    `against` is the damage that each kind of armor takes, in a game where that differs. `twice` says that the attack's
    own dice were rolled a second time, and the lower roll dropped.
    """

    label: str
    dice: tuple[Die, ...]
    bonus: int = 0
    outcome: Outcome | None = None
    against: tuple[tuple[str, int], ...] = ()
    twice: bool = False
    purpose: Purpose = Purpose.OTHER
    band: Band | None = None  # in a game that reads a check's total from a table
    source: str = ""  # the key of the entry that added it to a hit

    @property
    def result(self) -> str:
        """Its outcome or its band, in a word or two. Nothing, if it has neither."""
        return str(self.outcome or (self.band.label if self.band else ""))

    @property
    def on_dice(self) -> int:
        return sum(
            -die.face if die.role == DieRole.LESS else die.face for die in self.dice if die.role != DieRole.DROPPED
        )

    @property
    def total(self) -> int:
        return 0 if self.outcome == Outcome.MISS else self.on_dice + self.bonus


def _plain(dice: Dice, roller: Roller) -> list[Die]:
    groups = [*((group, DieRole.PLAIN) for group in dice.groups), *((group, DieRole.LESS) for group in dice.less)]
    return [Die(sides, roller(sides), role) for (count, sides), role in groups for _ in range(count)]


def roll_dice(label: str, dice: Dice, roller: Roller, rerolls: Rerolls = NO_REROLLS) -> Roll:
    return Roll(label, tuple(_all_improved(_plain(dice, roller), rerolls, roller)), dice.flat)


def as_healing(roll: Roll) -> Roll:
    return replace(roll, label="Healing", purpose=Purpose.HEALING)


def _with_stacks(faces: list[Die], stacks: int) -> list[Die]:
    """Give each die its role. Of equal dice the earliest is dropped, and the first that remains is the Primary Die."""
    worst_first = sorted(range(len(faces)), key=lambda n: faces[n].face if stacks > 0 else -faces[n].face)
    dropped = worst_first[: abs(stacks)]
    first = next(n for n in range(len(faces)) if n not in dropped)
    roles = dict.fromkeys(dropped, DieRole.DROPPED) | {first: DieRole.PRIMARY}
    return [replace(die, role=roles.get(n, DieRole.PLAIN)) for n, die in enumerate(faces)]


def _rolled_again(die: Die, roller: Roller) -> Die:
    return replace(die, face=roller(die.sides), first_face=die.first_face or die.face)


def _with_a_one_rerolled(dice: list[Die], roller: Roller) -> list[Die]:
    place = next((n for n, die in enumerate(dice) if die.face == 1), None)
    return [_rolled_again(die, roller) if n == place else die for n, die in enumerate(dice)]


def _improved(die: Die, rerolls: Rerolls, roller: Roller) -> Die:
    if die.role in (DieRole.DROPPED, DieRole.LESS):
        return die
    if die.face <= rerolls.up_to:
        die = _rolled_again(die, roller)
    least = min(rerolls.at_least, die.sides)
    return replace(die, face=least, first_face=die.first_face or die.face) if die.face < least else die


def _all_improved(dice: list[Die], rerolls: Rerolls, roller: Roller) -> list[Die]:
    return [_improved(die, rerolls, roller) for die in dice]


def _own_dice(rolled: list[Die], rerolls: Rerolls, roller: Roller) -> list[Die]:
    """An attack's own damage dice, after all that features do to them."""
    first = _all_improved(rolled, rerolls, roller)
    if not rerolls.twice:
        return first
    kept = [die for die in first if die.role != "dropped"]
    second = [_improved(Die(die.sides, roller(die.sides)), rerolls, roller) for die in kept]
    if sum(die.face for die in second) > sum(die.face for die in kept):
        return [*(replace(die, role=DieRole.DROPPED) for die in first), *second]
    return [*first, *(replace(die, role=DieRole.DROPPED) for die in second)]


def roll_primary(
    dice: Dice,
    stacks: int,
    roller: Roller,
    crits: bool = True,
    on_crit: Dice | None = None,
    rerolls: Rerolls = NO_REROLLS,
    for_added: Rerolls = NO_REROLLS,
) -> Roll:
    """The Primary Die settles a miss or a crit before any die is rolled again for its damage."""
    (count, sides), *more = dice.groups
    own = _with_stacks([Die(sides, roller(sides)) for _ in range(count + abs(stacks))], stacks)
    added = _plain(Dice(tuple(more), less=dice.less), roller)
    if rerolls.ones:
        own = [_rolled_again(die, roller) if (die.role, die.face) == (DieRole.PRIMARY, 1) else die for die in own]
    face = next(die.face for die in own if die.role == DieRole.PRIMARY)
    if face == 1:
        return Roll("Damage", (*own, *added), dice.flat, Outcome.MISS)
    rolled = _own_dice(own, rerolls, roller) + _all_improved(added, for_added, roller)
    if face < sides or not crits:
        return Roll("Damage", tuple(rolled), dice.flat, Outcome.HIT, twice=rerolls.twice)
    while face == sides:
        face = roller(sides)
        rolled.append(Die(sides, face, DieRole.EXPLOSION))
    extra = on_crit or Dice()
    rolled += _all_improved(_plain(extra, roller), rerolls, roller)
    return Roll("Damage", tuple(rolled), dice.flat + extra.flat, Outcome.CRIT, twice=rerolls.twice)


def roll_check(
    character: Character,
    label: str,
    number: int,
    stacks: int,
    roller: Roller,
    added: Dice | None = None,
    at_least: int = 0,
    rerolls_ones: bool = False,
) -> Roll:
    """Roll the game's dice for a check.

    `number` is added to the dice or, in a game that rolls under, is what they must not pass.
    """
    dice, under = check_dice(character), character.variant.dice.under
    throws = [_plain(dice, roller) for _ in range(2 if stacks else 1)]
    is_one_die = len(throws[0]) == 1 and not under
    if rerolls_ones and is_one_die:
        throws = [[die] for die in _with_a_one_rerolled([throw[0] for throw in throws], roller)]
    ranked = sorted(throws, key=lambda throw: sum(die.face for die in throw), reverse=(stacks > 0) == under)
    role = DieRole.PRIMARY if is_one_die else DieRole.PLAIN
    rolled = tuple(
        replace(die, role=role if throw is ranked[-1] else DieRole.DROPPED) for throw in throws for die in throw
    )
    raised = max(0, at_least - sum(die.face for die in ranked[-1]))
    roll = Roll(label, (*rolled, *_plain(added or Dice(), roller)), dice.flat + raised + (0 if under else number))
    if under:
        return replace(roll, outcome=Outcome.SUCCESS if roll.total <= number else Outcome.FAILURE)
    return replace(roll, band=next((band for band in bands(character) if band.holds(roll.total)), None))


def make_check(character: Character, check: Check, stacks: int, roller: Roller, extra: int = 0) -> Roll:
    """Roll one of the character's checks. With all that the character's features and effects do to it."""
    context = check.roll_context(character)
    added, at_least = context.added_to(UseStat.ROLL_BONUS), context.find(UseStat.ROLL_AT_LEAST) or 0
    number = character.stats.get(check.stat) + added.flat + extra
    stacks = net_stacks(context, stacks)
    roll = roll_check(character, check.name, number, stacks, roller, added, at_least, Rerolls.of(context).ones)
    return replace(roll, outcome=Outcome.CANNOT_PASS, band=None) if context.find(UseStat.ROLL_FAILS) else roll


def roll_use(character: Character, use: Use, stacks: int, roller: Roller, on_a_crit: bool = False) -> list[Roll]:
    """One swing, beam or casting: the Primary Die, or a d20 and then damage, or just its dice."""
    stacks, rerolls = net_stacks(use, stacks), Rerolls.of(use)
    if use.rolls_primary_die:
        crits = bool(use.find(UseStat.CRITS))
        roll = roll_primary(primary_dice(use), stacks, roller, crits, crit_extra(use), rerolls, for_added_dice(use))
        if use.damage:
            return [_against_armor(character, roll)]
        return [
            Roll("To see if it misses", roll.dice, 0, Outcome.MISS if roll.outcome == Outcome.MISS else Outcome.HIT)
        ]
    rolls, dice = [], use.damage or use.heal
    if use.to_hit is not None:
        rolls.append(_roll_to_hit(use, use.to_hit, stacks, roller, rerolls))
        if rolls[0].outcome == Outcome.MISS:
            return rolls
        if rolls[0].outcome == Outcome.CRIT and use.damage:
            dice = crit_dice(use)
    if dice is None:
        return rolls
    if not use.damage:
        return [*rolls, as_healing(roll_dice("", dice, roller, rerolls))]
    if not use.tags.isdisjoint({Tag.AFTER_HIT, Tag.AUTO_HIT}):
        return [*rolls, roll_added(character, "Damage", dice, roller, on_a_crit, rerolls)]
    own = _own_dice(_plain(Dice(dice.groups[:1]), roller), rerolls, roller)
    added = _plain(Dice(dice.groups[1:], less=dice.less), roller)
    added = _all_improved(added, for_added_dice(use), roller)
    return [*rolls, Roll("Damage", (*own, *added), dice.flat, twice=rerolls.twice and bool(own))]


def for_added_dice(use: Use) -> Rerolls:
    """What is added to a weapon's dice is not its own."""
    if Tag.WEAPON in use.tags:
        return Rerolls(at_least=use.find(UseStat.ADDED_DIE_AT_LEAST) or 0)
    return Rerolls.of(use)


def _roll_to_hit(use: Use, bonus: int, stacks: int, roller: Roller, rerolls: Rerolls) -> Roll:
    """It has an outcome only where the d20 alone decides it."""
    d20s = [Die(20, roller(20)) for _ in range(1 + abs(stacks))]
    d20s = _with_stacks(_with_a_one_rerolled(d20s, roller) if rerolls.ones else d20s, stacks)
    d20s = _all_improved(d20s, Rerolls(at_least=use.find(UseStat.ROLL_AT_LEAST) or 0), roller)
    face, outcome = next(die.face for die in d20s if die.role == DieRole.PRIMARY), None
    if crit_from := use.find(UseStat.CRIT_RANGE):
        if face >= crit_from:
            outcome = Outcome.CRIT
        elif face == 1:
            outcome = Outcome.MISS
    added = use.dice_for(UseStat.TO_HIT)
    return Roll("To hit", (*d20s, *_plain(added, roller)), bonus + added.flat, outcome, purpose=Purpose.TO_HIT)


def roll_added(
    character: Character, label: str, dice: Dice, roller: Roller, on_a_crit: bool, rerolls: Rerolls = NO_REROLLS
) -> Roll:
    """Damage that has no Primary Die, as a smite's. A crit takes it past armor or, with a d20, doubles its dice."""
    roll = roll_dice(label, added_to_a_crit(character, dice) if on_a_crit else dice, roller, rerolls)
    return roll if on_a_crit else _against_armor(character, roll)


def added_to_a_crit(character: Character, dice: Dice) -> Dice:
    if not character.rolls_to_hit:
        return dice
    is_maximum = any(use.find(UseStat.CRIT_MAXIMUM) for use in character.attacks)
    return dice + (Dice((), Dice(dice.groups).highest) if is_maximum else Dice(dice.groups))


def _against_armor(character: Character, roll: Roll) -> Roll:
    kinds = character.targets
    if roll.outcome == Outcome.MISS or len({target.damage for target in kinds}) < 2:
        return roll
    damage = armors(character)
    taken = (
        roll.total if roll.outcome == Outcome.CRIT else damage[kind.id](roll.on_dice, roll.bonus) for kind in kinds
    )
    return replace(roll, against=tuple((kind.name, max(0, each)) for kind, each in zip(kinds, taken, strict=True)))


def _face(die: Die) -> str:
    if die.role == DieRole.LESS:
        return f"−{die.face}"
    words = {
        DieRole.DROPPED: "dropped",
        DieRole.EXPLOSION: "explodes",
        DieRole.PRIMARY: "" if die.sides == 20 else "primary",
    }
    notes = ", ".join(filter(None, [words.get(die.role), f"was {die.first_face}" if die.first_face else ""]))
    return f"{die.face} ({notes})" if notes else str(die.face)


def dice_text(roll: Roll) -> str:
    faces = ", ".join(map(_face, roll.dice))
    return " ".join(filter(None, [faces, f"{roll.bonus:+d}" if roll.bonus and faces else ""]))


def roll_text(roll: Roll) -> str:
    outcome = f", {roll.result.lower()}" if roll.result and roll.outcome != Outcome.HIT else ""
    total = max(0, roll.total) if roll.against else roll.total
    result = "a miss" if roll.outcome == Outcome.MISS else f"{total}{outcome}"
    return f"{roll.label}: {result}" + (f"  [{dice}]" if (dice := dice_text(roll)) else "")
