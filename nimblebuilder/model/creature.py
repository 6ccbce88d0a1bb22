"""A creature's stat block, and the terms on which a character takes its form."""

from fractions import Fraction

from msgspec import Struct, field

from nimblebuilder.model.effects import Amount, DiceText, Effect, Requirement
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.timing import Recharge, Takes

WALK = "walk"
LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE = "Legendary actions", "Legendary Resistance"  # the names of their uses
SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")


class Trait(Struct, frozen=True, kw_only=True):
    """A paragraph of a stat block that is only read."""

    name: str
    text: str = ""


class Rider(Struct, frozen=True, kw_only=True):
    """What also comes with a hit or a failed save: damage of another type, or a save of its own."""

    damage: DiceText | None = None
    damage_type: str = ""
    save: str = ""
    dc: int = 0
    half: bool = False
    inflicts: tuple[str, ...] = ()


class KnownSpell(Struct, frozen=True, kw_only=True):
    """It is cast at will, unless with `slots` or so many `uses` a day."""

    id: str
    slots: bool = False
    uses: int = 0
    level: int = 0
    text: str = ""


class Spellcasting(Struct, frozen=True, kw_only=True):
    """One list of a creature's spells. `uses` a day, or a `recharge`, are for all of them together."""

    name: str = "Spellcasting"
    ability: str = ""
    dc: int | None = None
    to_hit: int | None = None
    level: int = 0  # as a caster
    slots: tuple[int, ...] = ()
    takes: Takes | None = None
    uses: int = 0
    recharge: str = ""
    text: str = ""
    spells: tuple[KnownSpell, ...] = ()


class CreatureAction(Effect, frozen=True, kw_only=True, eq=False):
    """One action of a stat block.

    `makes` counts the block's other actions that this one is made of, by name in small letters. `recharge` is the faces
    of a d6 that bring it back, and `shares` names the action whose uses it takes. One that is legendary has a `cost`.
    """

    name: str
    text: str = ""
    to_hit: Amount | None = None
    dc: Amount | None = None
    makes: dict[str, Amount] = field(default_factory=dict)
    uses: int = 0
    per: Recharge | None = None
    recharge: str = ""
    shares: str = ""
    cost: int = 1
    casts: str = ""
    half: bool = False
    area: bool = False
    inflicts: tuple[str, ...] = ()
    also: tuple[Rider, ...] = ()

    @property
    def is_legendary(self) -> bool:
        return bool(self.takes and self.takes.tag == Tag.LEGENDARY)

    @property
    def other_damage(self) -> list[Rider]:
        """Those that need no save of their own."""
        return [rider for rider in self.also if rider.damage is not None and not rider.save]

    @property
    def whole_damage(self) -> DiceText | None:
        parts = [self.damage, *(rider.damage for rider in self.other_damage)]
        return "+".join(str(part) for part in parts if part is not None) if self.other_damage else self.damage

    @property
    def made(self) -> dict[str, int]:
        """What it `makes`. A count that is still a formula is 1."""
        return {name: 1 if isinstance(count, str) else int(count) for name, count in self.makes.items()}


class StatBlock(Struct, frozen=True, kw_only=True, eq=False):
    """A summoned creature's numbers may be formulas, which are worked out for the spell that summons it."""

    size: str = ""
    type: str = ""
    cr: str | int = ""
    xp: int | None = None  # if it is not that of its challenge
    ac: Amount = 10
    hp: Amount = 1
    hit_dice: str = ""
    initiative: int | None = None
    speeds: dict[str, Amount] = field(default_factory=dict)
    hovers: bool = False
    scores: dict[str, int] = field(default_factory=dict)
    saves: dict[str, Amount] = field(default_factory=dict)
    skills: dict[str, Amount] = field(default_factory=dict)
    senses: dict[str, int] = field(default_factory=dict)
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    languages: str = ""
    traits: tuple[Trait, ...] = ()
    actions: tuple[CreatureAction, ...] = ()
    casting: tuple[Spellcasting, ...] = ()
    legendary_actions: int = 0
    legendary_resistance: int = 0
    regenerates: int = 0

    @property
    def challenge(self) -> float:
        return float(Fraction(self.cr or 0))

    @property
    def is_fixed(self) -> bool:
        """It is the same whoever summons it."""
        return not any(isinstance(number, str) for number in (self.hp, self.ac, *(a.to_hit for a in self.actions)))

    @property
    def attacks_in_a_turn(self) -> int:
        attacks = {action.name.lower() for action in self.actions if action.attack}
        own = (action for action in self.actions if not action.is_legendary)
        return max((sum(n for name, n in each.made.items() if name in attacks) for each in own), default=0)

    @property
    def implied_tags(self) -> set[str]:
        moves = {Tag.FLIES: "fly", Tag.SWIMS: "swim"}
        rated = Tag.UNRATED if self.cr == "" else ""
        return {
            *filter(None, (self.size, self.type, rated)),
            *(tag for tag, way in moves.items() if self.speeds.get(way)),
        }

    @property
    def movement(self) -> str:
        """Such as "30 ft, fly 60 ft". A speed that is a formula is left out."""
        ways = sorted(self.speeds.items(), key=lambda pair: pair[0] != WALK)
        words = [
            f"{'' if way == WALK else f'{way} '}{feet} ft" for way, feet in ways if feet and not isinstance(feet, str)
        ]
        return ", ".join(words) + (" (hovers)" if self.hovers else "")

    @property
    def in_brief(self) -> str:
        """For a creature with no summary of its own."""
        health = f"{self.hp} HP" if self.is_fixed else ""
        attacks = (
            ", ".join(action.name for action in self.actions if action.attack).replace("{", "{{").replace("}", "}}")
        )
        return " ".join(
            f"{part}." for part in (self.sort, ", ".join(filter(None, [health, self.movement])), attacks) if part
        )

    @property
    def sort(self) -> str:
        """Such as "Medium beast, challenge 1/4"."""
        kind = f"{self.size} {self.type.replace('-', ' ')}".strip().capitalize()
        return ", ".join(filter(None, [kind, f"challenge {self.cr}" if self.cr != "" else ""]))


class Form(Struct, frozen=True, kw_only=True):
    """The terms on which an effect turns a character into a creature.

    `keeps` holds the ids of abilities, and words of `Kept`. With `known`, only picked creatures are on offer.
    """

    creatures: Filter | None = field(default=None, name="from")
    requires: tuple[Requirement, ...] = ()
    known: bool = False
    keeps: tuple[str, ...] = ()
    lasts: str = ""  # a time with formulas in it
    temp_hp: Amount = 0
    ends_without_temp_hp: bool = False
