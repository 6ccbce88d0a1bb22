"""What a spell, weapon or action does."""

from typing import Literal

from msgspec import Struct, structs

from nimblebuilder.model.words import Tag
from nimblebuilder.notation.timing import Duration, Takes

Amount = int | float | str  # a number, or a formula
DiceText = str | int  # dice, perhaps with formulas in braces

AN_ACTION = Takes("action")


class Requirement(Struct, frozen=True, kw_only=True):
    """A formula that should hold, and what to say if it does not."""

    when: str
    message: str


class Effect(Struct, frozen=True, kw_only=True, eq=False):
    """None is "not said", so that one effect can be laid over another."""

    takes: Takes | None = None
    range: str | None = None
    attack: Literal["melee", "ranged", "auto"] | None = None
    save: str | None = None
    damage: DiceText | None = None
    damage_type: str | None = None
    heal: DiceText | None = None
    ability: str | None = None
    stats: dict[str, Amount] | None = None
    tags: tuple[str, ...] | None = None

    def over(self, base: "Effect") -> "Effect":
        own, inherited = structs.asdict(self), structs.asdict(base)
        return Effect(
            **{name: inherited[name] if own[name] is None else own[name] for name in Effect.__struct_fields__}
        )

    def implied_tags(self) -> set[str]:
        tags = {(self.takes or AN_ACTION).tag, *(self.damage_type or "").split()}
        for tag, value in ((Tag.SAVE, self.save), (Tag.DAMAGE, self.damage), (Tag.HEAL, self.heal)):
            if value is not None:
                tags.add(tag)
        if self.attack:
            tags |= {Tag.AUTO_HIT} if self.attack == "auto" else {Tag.ATTACK_ROLL, self.attack}
        return tags


class Weapon(Effect, frozen=True, kw_only=True, eq=False):
    """The attack that an item makes. `two_handed` is its damage in both hands."""

    two_handed: DiceText | None = None
    note: str = ""


class Upcast(Struct, frozen=True, kw_only=True):
    """What a spell gains from a higher slot, for `every` so many levels."""

    dice: DiceText | None = None
    text: str = ""
    every: int | None = None

    def steps(self, levels_up: int) -> int:
        return levels_up // (self.every or 1)

    @property
    def is_per_step(self) -> bool:
        """False for a gain that comes once, or at set levels, as in "8 hours at 3rd"."""
        return "+" in str(self) and " at " not in str(self)

    def __str__(self) -> str:
        return self.text or ("" if self.dice is None else f"+{self.dice}")


class Spell(Effect, frozen=True, kw_only=True, eq=False):
    """The facts of a spell. `level` is None in a game whose spells have none."""

    level: int | None = None
    lists: tuple[str, ...] = ()
    school: str = ""
    components: str = ""
    duration: Duration | None = None
    concentration: bool = False
    ritual: bool = False
    upcast: Upcast | None = None

    @property
    def needs_concentration(self) -> bool:
        return self.concentration or bool(self.duration and self.duration.concentration)

    @property
    def material(self) -> str:
        """What follows the letters of its components, as in "VSM a pearl"."""
        return self.components.partition(" ")[2]

    @property
    def is_ritual(self) -> bool:
        return self.ritual or bool(self.takes and self.takes.ritual)
