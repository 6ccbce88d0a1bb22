"""Everything that is counted down in play: limited uses, spell slots, hit dice and casts."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.model.words import Family
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Resource

SLOT_LEVELS = range(1, 10)


class PoolKind(StrEnum):
    """What a pool counts."""

    USES = "uses"
    SLOTS = "slots"
    POOL_SLOTS = "pool-slots"  # a class's own, as a warlock has
    HIT_DICE = "hit-dice"
    CASTS = "casts"

    def key(self, which: str | int) -> str:
        return f"{self}/{which}"


class Pool(Struct, frozen=True):
    """Something that is spent and comes back.

    `level` is a slot's level, or a hit die's sides. `key` is what the character's file counts it under.
    """

    key: str
    name: str
    kind: PoolKind
    size: int
    level: int = 0
    resource: Resource | None = None

    @property
    def is_slots(self) -> bool:
        return self.kind in (PoolKind.SLOTS, PoolKind.POOL_SLOTS)

    def left(self, state: PlayState) -> int:
        """How many are left. It can be above the size, as when points have bought a slot."""
        return max(0, self.size - state.spent.get(self.key, 0))

    def with_left(self, state: PlayState, left: int) -> PlayState:
        return state.with_spent(self.key, self.size - max(0, left))

    def refilled(self, state: PlayState, amount: int | None = None) -> PlayState:
        """The state with this pool refilled. By so many, and never past its size. With no amount it is just full."""
        left = self.left(state)
        return self.with_left(state, self.size if amount is None else max(left, min(self.size, left + amount)))


def slots_of(character: Character, level: int) -> Pool:
    size = character.stats.get(Family.SLOTS.of(level))
    return Pool(PoolKind.SLOTS.key(level), f"Level {level} slots", PoolKind.SLOTS, size, level)


def uses_of(resource: Resource) -> Pool:
    return Pool(resource.key, resource.name, PoolKind.USES, resource.uses, resource=resource)


def own_slots(character: Character) -> dict[str, Pool]:
    """The slots that a class has to itself, by their name in its progression."""
    stats, found = character.stats, {}
    for name in filter(None, (casting.pool for casting in character.castings.values())):
        size, level = stats.get(Family.POOL_SLOTS.of(name)), stats.get(Family.CLASS_LEVEL.of(name))
        label = f"{name.replace('_', ' ').capitalize()} slots"
        found[name] = Pool(PoolKind.POOL_SLOTS.key(name), label, PoolKind.POOL_SLOTS, size, level)
    return found


def casts_of(character: Character) -> Pool | None:
    """What counts spells that have no level, in a game with such."""
    stats, stat = character.stats, character.variant.play.casts
    return Pool(PoolKind.CASTS, stats.label(stat), PoolKind.CASTS, stats.get(stat)) if stat else None


def hit_dice_of(character: Character) -> list[Pool]:
    """The largest first."""
    return [
        Pool(PoolKind.HIT_DICE.key(sides), f"Hit dice d{sides}", PoolKind.HIT_DICE, count, sides)
        for sides, count in sorted(character.hit_dice.items(), reverse=True)
    ]


def pools(character: Character) -> list[Pool]:
    """Slots of every level are among them, as some can be had where the class gives none."""
    found = [slots_of(character, level) for level in SLOT_LEVELS]
    found += own_slots(character).values()
    if casts := casts_of(character):
        found.append(casts)
    found += map(uses_of, character.resources)
    if character.variant.play.hit_die:
        found += hit_dice_of(character)
    return found
