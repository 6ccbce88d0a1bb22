"""What is counted down between rests: limited uses, spell slots and hit dice."""

from __future__ import annotations

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.timing import Recharge
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Resource


class Tracker(Struct, frozen=True):
    """One count. `key` is what play counts it under. All of it is `left` unless the character is as played."""

    key: str
    name: str
    size: int
    left: int  # it can be above the size, as when points have bought a slot
    is_pool: bool = False  # spent in amounts, and not one at a time
    per: Recharge | None = None
    entry: Entry | None = None  # whose uses they are

    @property
    def spent(self) -> int:
        return max(0, self.size - self.left)


def _left(character: Character, key: str, size: int) -> int:
    spent = character.build.play.spent.get(key, 0) if character.played else 0
    return max(0, size - spent)


def plain_tracker(character: Character, key: str, name: str, size: int) -> Tracker:
    """A tracker for what is no entry's own, such as slots."""
    return Tracker(key, name, size, _left(character, key, size))


def resource_tracker(character: Character, resource: Resource) -> Tracker:
    left = _left(character, resource.key, resource.uses)
    return Tracker(resource.key, resource.name, resource.uses, left, resource.pool, resource.per, resource.entry)


def tracker_of(character: Character, entry: Entry, *names: str) -> Tracker | None:
    """The entry's limited uses that go by one of these names, or else by its own."""
    resource = character.resource_of(entry, *names)
    return resource_tracker(character, resource) if resource else None


def hit_dice(character: Character) -> dict[int, Tracker]:
    """A tracker for each size of hit die. By their sides, the largest first."""
    return {
        sides: plain_tracker(character, PoolKind.HIT_DICE.key(sides), f"Hit dice d{sides}", count)
        for sides, count in sorted(character.hit_dice.items(), reverse=True)
    }
