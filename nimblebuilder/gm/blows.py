"""A blow is what was rolled for one swing, beam or casting, before it is known whom it lands on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from nimblebuilder.model.creature import CreatureAction, Rider
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.notation.text import says_half_damage
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import DieRole, Purpose, Roll, Roller, roll_dice
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


class Part(Struct, frozen=True):
    """Damage of one type. Armor may count the `dice` and the `bonus` apart."""

    dice: int
    bonus: int = 0
    type: str = ""

    @property
    def total(self) -> int:
        return max(0, self.dice + self.bonus)


class Blow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`to_hit` is None where no roll is held against Armor Class. What follows a hit, such as venom, comes `then`."""

    name: str
    parts: tuple[Part, ...] = ()
    healing: int = 0
    is_attack: bool = False
    to_hit: int | None = None
    is_crit: bool = False
    save: str = ""
    dc: int = 0
    save_dice: int = 1  # the best of so many counts
    half: bool = False
    area: bool = False
    is_spell: bool = False
    is_magical: bool = False
    inflicts: tuple[str, ...] = ()
    then: tuple[Blow, ...] = ()

    @property
    def total(self) -> int:
        return sum(part.total for part in self.parts)

    def __str__(self) -> str:
        facts = [
            f"{self.to_hit} to hit" if self.to_hit is not None else "",
            f"DC {self.dc} {self.save.upper()} save" if self.save else "",
            " + ".join(f"{part.total} {part.type or 'damage'}" for part in self.parts),
            f"heals {self.healing}" if self.healing else "",
            "a crit" if self.is_crit else "",
            *self.inflicts,
        ]
        return f"{self.name}: {', '.join(filter(None, facts)) or 'a hit'}"

    def with_more(self, parts: Sequence[Part]) -> Blow:
        return structs.replace(self, parts=(*self.parts, *parts))


def written(use: Use) -> CreatureAction | None:
    """The action of a stat block that the use was made from."""
    actions = use.entry.block.actions if use.entry.block else ()
    return next((action for action in actions if action.name == use.written_name), None)


def dice_of(rider: Rider) -> Dice:
    try:
        return parse_dice(str(rider.damage or 0))
    except DiceError:
        return Dice()


def halves(character: Character, use: Use) -> bool:
    """Whether a successful save leaves half. Only a stat block has a field for that, and an old one may lack it."""
    action = written(use)
    told = use.summary if action else f"{use.summary} {character.description(use.entry)}"
    return bool(use.effect.save and use.damage and ((action and action.half) or says_half_damage(told)))


def is_magical(character: Character, use: Use) -> bool:
    tags = {*use.tags, *(character.shape.tags if character.shape else ())}
    return use.entry.kind == Kind.SPELL or not tags.isdisjoint({Tag.MAGIC, Tag.MAGIC_WEAPONS})


def blank_blow(character: Character, use: Use) -> Blow:
    """All but its rolls."""
    action, is_attack = written(use), Tag.ATTACK_ROLL in use.tags
    save = "" if is_attack else use.effect.save or ""
    return Blow(
        name=use.name,
        is_attack=is_attack,
        save=save if use.find(UseStat.DC) else "",
        dc=(use.find(UseStat.DC) or 0) if save else 0,
        save_dice=1 + max(0, use.find(UseStat.TARGET_ADVANTAGE) or 0),
        half=bool(save) and halves(character, use),
        area=action.area if action else bool(use.level and save),
        is_spell=use.entry.kind == Kind.SPELL,
        is_magical=is_magical(character, use),
        inflicts=action.inflicts if action else (),
    )


def blows_of(character: Character, use: Use, rolls: Sequence[Roll], roller: Roller) -> list[Blow]:
    """One for each swing that may have hit."""
    blank = blank_blow(character, use)
    found = [structs.replace(blow, then=_riders(use, blank, roller)) for blow in _swings(blank, use, rolls)]
    if not rolls and (blank.save or blank.inflicts):
        return [blank]
    return found * use.strikes if Tag.ONE_ROLL in use.tags and use.damage else found


def _swings(blank: Blow, use: Use, rolls: Sequence[Roll]) -> Iterator[Blow]:
    aimed: Roll | None = None
    for roll in rolls:
        if roll.outcome == Outcome.MISS:
            continue
        if roll.purpose == Purpose.HEALING:
            yield structs.replace(blank, healing=max(0, roll.total))
        elif roll.purpose == Purpose.TO_HIT and use.damage:
            aimed = roll
        elif use.damage or roll.purpose == Purpose.TO_HIT or roll.outcome == Outcome.HIT:
            aimed = roll if roll.purpose == Purpose.TO_HIT else aimed
            is_crit = (aimed or roll).outcome == Outcome.CRIT
            parts = _parts(use, roll, is_doubled=is_crit and aimed is not None) if use.damage else ()
            yield structs.replace(blank, parts=parts, is_crit=is_crit, to_hit=aimed.total if aimed else None)
            if use.other_dice:
                return  # its last roll is no damage


def _parts(use: Use, roll: Roll, is_doubled: bool) -> tuple[Part, ...]:
    """A stat block's other damage was rolled with its own, as the last dice of their size."""
    action, others = written(use), []
    left = [die for die in roll.dice if die.role == DieRole.PLAIN]
    for rider in reversed(action.other_damage if action else []):
        dice, on_dice = dice_of(rider), 0
        for count, sides in dice.groups:
            places = [place for place, die in enumerate(left) if die.sides == sides][-count * (1 + is_doubled) :]
            on_dice += sum(left.pop(place).face for place in reversed(places))
        others.append(Part(on_dice, dice.flat, rider.damage_type))
    dice_left, bonus_left = roll.on_dice - sum(p.dice for p in others), roll.bonus - sum(p.bonus for p in others)
    return Part(dice_left, bonus_left, use.damage_type), *reversed(others)


def _riders(use: Use, blank: Blow, roller: Roller) -> tuple[Blow, ...]:
    action, found = written(use), []
    for rider in (each for each in action.also if each.save) if action else ():
        roll = roll_dice("", dice_of(rider), roller)
        parts = (Part(roll.on_dice, roll.bonus, rider.damage_type),) if rider.damage else ()
        found.append(
            Blow(name=blank.name, parts=parts, save=rider.save, dc=rider.dc, half=rider.half, inflicts=rider.inflicts)
        )
    return tuple(found)
