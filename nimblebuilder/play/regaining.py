"""What "regain" rules give back, whether at a rest, on a use or as a turn starts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.builds.play_state import Ongoing
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.play import Regained
from nimblebuilder.model.words import SWITCHED_KINDS, Tag
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.text import listed
from nimblebuilder.notation.timing import Period
from nimblebuilder.play import effects, health
from nimblebuilder.play.dice.rolls import Roller, roll_dice
from nimblebuilder.play.pools import Pool, PoolKind, slots_of
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.rules.records import Regaining

ALL = 1_000_000


def regain(session: PlaySession, regaining: Regaining, roller: Roller, rolls_hp: bool = True) -> PlaySession:
    """Adds to the latest note. Unless it `rolls_hp`, dice for hit points are left to the player."""
    what, dice, amount = regaining.rule.what, regaining.amount, ALL
    if dice and dice.groups and what in (Regained.HP, Regained.TEMP_HP) and not rolls_hp:
        return session.adding(f"Roll {dice} for {'temporary ' if what == Regained.TEMP_HP else ''}hit points.")
    if dice:
        roll = roll_dice("Temporary HP" if what == Regained.TEMP_HP else "Regained", dice, roller)
        session, amount = session.adding(rolls=(roll,) if dice.groups else ()), max(0, roll.total)
    match what:
        case Regained.HP:
            return health.healed(session, amount)
        case Regained.EFFECT:
            return _with_the_effect(session, regaining.of)
        case Regained.TEMP_HP:
            if Tag.REPLACES_TEMP_HP in regaining.source.tags and dice:
                session = session.with_state(replace(session.state, temp_hp=min(amount, session.state.temp_hp)))
            return health.with_temp_hp(session, amount) if dice else session
        case Regained.INSPIRATION:
            return session.with_state(replace(session.state, inspiration=1)).adding("You have inspiration.")
        case Regained.LEVELS:
            return _with_fewer_levels(session, regaining, amount)
        case Regained.SLOTS:
            return with_slots(session, highest_slots(session, regaining))
        case Regained.USES:
            points = points_of(session, regaining)
            return refill(session, [points], amount) if points else session
    return refill(session, session.pools(PoolKind(what)), amount)


def refill(session: PlaySession, pools: Sequence[Pool], amount: int = ALL) -> PlaySession:
    """Give uses back, and log it. So many in all, to the first pools first."""
    for pool in pools:
        had = session.left(pool)
        session = session.with_state(pool.refilled(session.state, amount))
        if gained := session.left(pool) - had:
            session, amount = session.adding(f"{pool.name}: {had + gained} of {pool.size}."), amount - gained
    return session


def _with_the_effect(session: PlaySession, effect: Entry) -> PlaySession:
    if effect.kind not in SWITCHED_KINDS or session.state.level_of(effect.key):
        return session
    ongoing = Ongoing(effect.key, 1, effects.seconds_of(effect, None, 1))
    return effects.begin(session.adding(f"{effect.name} is on."), effect, ongoing)


def _with_fewer_levels(session: PlaySession, regaining: Regaining, amount: int) -> PlaySession:
    state, effect = session.state, regaining.of
    ongoing = next((ongoing for ongoing in state.active if ongoing.entry == effect.key), None)
    if ongoing is None:
        return session
    if (level := ongoing.level - amount) <= 0:
        return session.with_state(state.without(effect.key)).adding(f"{effect.name} ends.")
    return session.with_state(state.with_active(replace(ongoing, level=level))).adding(
        f"{effect.name} falls to {level}."
    )


def slot_budget(regaining: Regaining) -> int:
    return regaining.amount.highest if regaining.amount else ALL


def spent_slots(session: PlaySession, regaining: Regaining) -> list[int]:
    """The level of each spent slot that the rule could give back, from the highest."""
    highest = min(regaining.rule.up_to, slot_budget(regaining))
    slots = [pool for pool in reversed(session.pools(PoolKind.SLOTS)) if pool.level <= highest]
    return [pool.level for pool in slots for _ in range(pool.size - session.left(pool))]


def highest_slots(session: PlaySession, regaining: Regaining) -> list[int]:
    chosen: list[int] = []
    for level in spent_slots(session, regaining):
        if sum(chosen) + level <= slot_budget(regaining):
            chosen.append(level)
    return chosen[: regaining.rule.most]


def check_slots(session: PlaySession, regaining: Regaining, levels: Sequence[int]) -> None:
    spent, name = spent_slots(session, regaining), regaining.source.name
    if sum(levels) > slot_budget(regaining):
        raise RefusedError(f"{name} gives back slots of {slot_budget(regaining)} levels in all.")
    if len(levels) > regaining.rule.most:
        raise RefusedError(f"That is more slots than {name} gives back: {regaining.rule.most}.")
    if any(level > regaining.rule.up_to for level in levels):
        raise RefusedError(f"{name} gives back no slot above level {regaining.rule.up_to}.")
    if short := [level for level in levels if levels.count(level) > spent.count(level)]:
        raise RefusedError(f"You have not spent so many slots of level {short[0]}.")
    if not levels:
        raise RefusedError(f"You have spent no slot that {name} could give back.")


def with_slots(session: PlaySession, levels: Sequence[int]) -> PlaySession:
    for level in levels:
        session = session.with_state(slots_of(session.character, level).refilled(session.state, 1))
    return session.adding(f"Slots regained: level {listed([str(level) for level in levels])}." if levels else "")


def points_of(session: PlaySession, regaining: Regaining) -> Pool | None:
    return next((pool for pool in session.pools(PoolKind.USES) if Key.of(pool.key).entry == regaining.of.key), None)


def trade(session: PlaySession, regaining: Regaining, level: int, overrule: bool = False) -> PlaySession:
    """Buy a slot of that level with points or, for a level below 0, sell one."""
    points = points_of(session, regaining)
    slots = slots_of(session.character, abs(level))
    prices = regaining.rule.prices
    if points is None or level > len(prices):
        raise RefusedError(f"{regaining.source.name} makes no slot of level {level}.")
    if level < 0 and not session.left(slots) and not overrule:
        raise RefusedError(f"You have no {slots.name.lower()} left.")
    if level > 0 and session.left(points) < prices[level - 1] and not overrule:
        raise RefusedError(f"It takes {prices[level - 1]}, and you have {session.left(points)} {points.name} left.")
    state = slots.with_left(session.state, session.left(slots) + (1 if level > 0 else -1))
    state = (
        points.with_left(state, session.left(points) - prices[level - 1])
        if level > 0
        else points.refilled(state, -level)
    )
    session = session.with_state(state)
    return session.adding(
        f"{slots.name}: {session.left(slots)}.", f"{points.name}: {session.left(points)} of {points.size}."
    )


def recharge(session: PlaySession, roller: Roller) -> PlaySession:
    """Give back the uses that return as a turn starts: always, or on a d6 as a dragon's breath does."""
    for pool in session.pools(PoolKind.USES):
        per = pool.resource.per if pool.resource else None
        if per and per.period == Period.TURN:
            session = refill(session, [pool])
        elif per and per.on_roll and session.left(pool) < pool.size:
            roll = roll_dice(f"{pool.name} recharges on {per.on_roll}", Dice(((1, 6),)), roller)
            session = session.adding(rolls=(roll,))
            session = refill(session, [pool]) if roll.total >= per.on_roll else session
    return session
