"""Bring in how the character stands now: wounds, spent slots and uses, and conditions."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from nimblebuilder.builds.play_state import MAX_AMOUNT, Ongoing, PlayState
from nimblebuilder.exchange.foreign.character import Foreign, Left
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.words import Kind, Stat
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.catalog import matching
from nimblebuilder.play.pools import Pool, PoolKind, pools
from nimblebuilder.play.session import PlaySession


def _within(number: int, most: int = MAX_AMOUNT) -> int:
    return max(0, min(number, most))


def take_present(work: Reconstruction) -> None:
    """Give the build the file's wounds, spent slots and uses, and conditions."""
    now, dying = work.foreign.now, work.character.dying
    state = PlayState(
        temp_hp=_within(now.temp_hp),
        inspiration=int(now.inspiration),
        experience=_within(now.experience, 100 * MAX_AMOUNT),
        active=(*work.build.play.active, *_conditions(work)),
    )
    for pool, left in _counts(work):
        state = state.with_spent(pool.key, left.spent_of(pool.size))
    work.build = replace(work.build, play=state)
    most = PlaySession.of(work.character).character.stats.get(Stat.HP)
    state = replace(state, damage=now.hp.spent_of(most))
    if dying and most and state.damage == most:
        state = replace(state, passes=_within(now.passes, dying.passes), failures=_within(now.failures, dying.failures))
    work.build = replace(work.build, play=state)
    if (state.damage or state.spent or _conditions(work)) and not work.foreign.is_an_update:
        work.report.notes.append(
            "Wounds, spent slots and uses, and conditions are as the file has them. See them in Play."
        )


def _conditions(work: Reconstruction) -> list[Ongoing]:
    known = [effect for effect in work.character.effects if effect.kind == Kind.CONDITION]
    found = []
    for name, level in work.foreign.now.conditions.items():
        if level > 0:
            for condition in matching(name, known)[:1]:
                found.append(Ongoing(condition.key, min(level, condition.switch.levels or 1)))
    return found


def _counts(work: Reconstruction) -> list[tuple[Pool, Left]]:
    foreign, now, every = work.foreign, work.foreign.now, pools(work.character)
    dice: Counter[int] = Counter()
    for klass in foreign.classes:
        dice[((entry := work.entries.get(klass)) and entry.hit_die) or klass.hit_die] += klass.left.spent_of(
            klass.levels
        )
    given = {
        PoolKind.SLOTS: now.slots,
        PoolKind.POOL_SLOTS: dict.fromkeys(range(10), now.pact_slots),
        PoolKind.HIT_DICE: {sides: Left(spent=spent) for sides, spent in dice.items()},
    }
    found = [(pool, left) for pool in every if (left := given.get(pool.kind, {}).get(pool.level))]
    for thing in (*foreign.features, *foreign.spells, *foreign.items):
        if thing.left != Left() and (pool := _uses_of(work, thing, every)):
            found.append((pool, thing.left))
    return [(pool, left) for pool, left in found if left.spent_of(pool.size)]


def _uses_of(work: Reconstruction, thing: Foreign, every: list[Pool]) -> Pool | None:
    entry, name = work.entries.get(thing), fold(thing.name)
    limited = [(pool, pool.resource.entry) for pool in every if pool.resource]
    own = [pool for pool, owner in limited if entry and entry.key in (owner.key, pool.key)]
    return next(iter(own or [pool for pool, owner in limited if name in (fold(pool.name), *owner.spellings)]), None)
