"""Rests, dawn and hit dice. What each rest gives back is the variant's to say."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.parts import with_key
from nimblebuilder.model.play import Regained, Rest
from nimblebuilder.notation.timing import Period
from nimblebuilder.play import effects, health
from nimblebuilder.play.dice.rolls import Die, Roll, Roller, as_healing, roll_dice
from nimblebuilder.play.pools import Pool, PoolKind
from nimblebuilder.play.regaining import refill, regain
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

DAY = 86_400
_RESTORED = {
    Regained.SLOTS: (PoolKind.SLOTS, PoolKind.CASTS),
    Regained.POOL_SLOTS: (PoolKind.POOL_SLOTS,),
    Regained.HIT_DICE: (PoolKind.HIT_DICE,),
}


def rest_named(character: Character, rest_id: str) -> Rest | None:
    return next((rest for rest in character.variant.play.rests if rest.id == rest_id), None)


def offered_at(character: Character, rest: Rest) -> list[Use]:
    """Features that give something back at this rest, if the player spends a use of them."""
    limited = {each.source.key for each in character.regains(rest.id) if character.resource_of(each.source)}
    return [use for use in (*character.actions, *character.other_uses) if use.belongs_to.key in limited]


def take_rest(table: PlaySession, rest: Rest, roller: Roller) -> PlaySession:
    table = _rest(table.noted(rest.name), rest, roller)
    if brought := rest_named(table.character, rest.brings):
        table = _rest(table, brought, roller)
    table = replace(table, turn=table.turn and Turn(), save_due=0)
    return table if table.log[-1].lines else table.adding("Nothing was due to come back.")


def _rest(table: PlaySession, rest: Rest, roller: Roller) -> PlaySession:
    """Effects end first, and levels fall, so that hit points come back to the maximum as it then is."""
    table = effects.after_time(table, rest.seconds)
    for pool in table.pools(PoolKind.USES):
        table = _recharged(table, pool, rest, roller)
    for kind in (kind for restored in rest.restores for kind in _RESTORED.get(restored, ())):
        for pool in table.pools(kind):
            table = refill(table, [pool])
            table = table.with_state(pool.refilled(table.state))
    if Regained.TEMP_HP in rest.restores:
        table = table.with_state(replace(table.state, temp_hp=0))
    for regaining in table.character.regains(rest.id):
        if not table.character.resource_of(regaining.source):
            table = regain(table, regaining, roller)
    if Regained.HP in rest.restores:
        table = health.healed(table, table.max_hp) if table.state.lost else table
        table = table.with_state(replace(table.state, damage=0, companions={}))
    return table


def _recharged(table: PlaySession, pool: Pool, rest: Rest, roller: Roller) -> PlaySession:
    per = pool.resource and pool.resource.per
    if not per or table.left(pool) >= pool.size:
        return table
    if per.after:
        waited = table.state.waited.get(pool.key, 0) + (DAY if rest.new_day else 0)
        if max(waited, rest.seconds) < (per.after.seconds or 0):
            return table.with_state(replace(table.state, waited=with_key(table.state.waited, pool.key, waited or None)))
    elif (Period.SHORT_REST if per.on_roll else per.period) not in rest.recharges:
        return refill(table, [pool], per.on_short_rest if Period.SHORT_REST in rest.recharges else 0)
    if not per.regains:
        return refill(table, [pool])
    roll = roll_dice(pool.name, per.regains, roller)
    return refill(table.adding(rolls=(roll,) if roll.dice else ()), [pool], max(0, roll.total))


def spend_hit_die(table: PlaySession, roller: Roller, pool: Pool | None = None, face: int | None = None) -> PlaySession:
    """The largest that is left, unless one is named. `face` is what the player rolled."""
    if not table.character.variant.play.hit_die:
        raise RefusedError("This game has no hit dice to spend.")
    pool = pool or next((dice for dice in table.pools(PoolKind.HIT_DICE) if table.left(dice)), None)
    if pool is None or not table.left(pool):
        raise RefusedError("You have no hit dice left.")
    face = roller(pool.level) if face is None else face
    if not 1 <= face <= pool.level:
        raise RefusedError(f"Your hit die is a d{pool.level}, which cannot roll {face}.")
    amount = max(0, table.character.work_out(table.character.variant.play.hit_die, roll=face))
    roll, left = as_healing(Roll("", (Die(pool.level, face),), amount - face)), table.left(pool) - 1
    table = table.with_state(pool.with_left(table.state, left))
    return health.healed(table.noted("Hit die", f"{pool.name}: {left} of {pool.size} left.", rolls=(roll,)), amount)
