"""How play has left a character: hit points, what is spent, and what is on."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.play.effects import Running, ongoing_now
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession


class PlayFacts(Struct, frozen=True, kw_only=True):
    """Hit dice, slots and casts are those that are left."""

    hp: int
    temp_hp: int
    hit_dice: int
    slots: Mapping[int, int]  # by level
    pool_slots: int
    casts: int
    switched_on: Mapping[Entry, int]  # each effect and condition, and its level
    running: tuple[Running, ...]
    form: Entry | None
    concentration: Entry | None
    death_saves_passed: int
    death_saves_failed: int
    inspiration: int
    experience: int
    scars: tuple[str, ...]


def play_facts(session: PlaySession) -> PlayFacts:
    def left(kind: PoolKind) -> int:
        return sum(map(session.left, session.pools(kind)))

    state = session.state
    return PlayFacts(
        hp=session.hp,
        temp_hp=state.temp_hp,
        hit_dice=left(PoolKind.HIT_DICE),
        slots={pool.level: session.left(pool) for pool in session.pools(PoolKind.SLOTS)},
        pool_slots=left(PoolKind.POOL_SLOTS),
        casts=left(PoolKind.CASTS),
        switched_on=session.character.switched_on,
        running=tuple(ongoing_now(session)),
        form=session.character.shape,
        concentration=session.concentration,
        death_saves_passed=state.passes,
        death_saves_failed=state.failures,
        inspiration=state.inspiration,
        experience=state.experience,
        scars=state.scars,
    )
