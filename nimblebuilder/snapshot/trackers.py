"""What is counted down between rests: limited uses, spell slots and hit dice."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.timing import Recharge
from nimblebuilder.play.pools import Pool, uses_of
from nimblebuilder.rules import Character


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


def pool_tracker(character: Character, pool: Pool, name: str = "") -> Tracker:
    """A pool of play as a record, under its own name unless another is given."""
    left = pool.left(character.build.play) if character.played else pool.size
    tracker = Tracker(pool.key, name or pool.name, pool.size, left)
    if resource := pool.resource:
        return replace(tracker, is_pool=resource.pool, per=resource.per, entry=resource.entry)
    return tracker


def tracker_of(character: Character, entry: Entry, *names: str) -> Tracker | None:
    """The entry's limited uses that go by one of these names, or else by its own."""
    resource = character.resource_of(entry, *names)
    return pool_tracker(character, uses_of(resource)) if resource else None
