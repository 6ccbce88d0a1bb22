"""Rests, dawn and hit dice. What each rest gives back is the variant's to say."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.parts import with_key
from nimblebuilder.model.play import Regained, Rest
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.timing import Period, Recharge
from nimblebuilder.play import effects, health
from nimblebuilder.play.dice.rolls import Die, Roll, Roller, as_healing, roll_dice
from nimblebuilder.play.pools import Pool, PoolKind
from nimblebuilder.play.regaining import ALL, refill, regain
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
    return next((rest for rest in character.rests if rest.id == rest_id), None)


def offered_at(character: Character, rest: Rest) -> list[Use]:
    """Features that give something back at this rest, if the player spends a use of them."""
    limited = {each.source.key for each in character.regains(rest.id) if character.resource_of(each.source)}
    return [use for use in (*character.actions, *character.other_uses) if use.belongs_to.key in limited]


def take_rest(session: PlaySession, rest: Rest, roller: Roller) -> PlaySession:
    session = _rest(session.noted(rest.name), rest, roller)
    if brought := rest_named(session.character, rest.brings):
        session = _rest(session, brought, roller)
    session = replace(session, turn=session.turn and Turn(), save_due=0)
    return session if session.log[-1].lines else session.adding("Nothing was due to come back.")


def _rest(session: PlaySession, rest: Rest, roller: Roller) -> PlaySession:
    """Effects end first, and levels fall, so that hit points come back to the maximum as it then is."""
    session = effects.after_rest(session, rest)
    for pool in session.pools(PoolKind.USES):
        session = _recharged(session, pool, rest, roller)
    for kind in kinds_restored(rest):
        for pool in session.pools(kind):
            session = refill(session, [pool])
            session = session.with_state(pool.refilled(session.state))
    if Regained.TEMP_HP in rest.restores:
        session = session.with_state(replace(session.state, temp_hp=0))
    for regaining in session.character.regains(rest.id):
        if not session.character.resource_of(regaining.source):
            session = regain(session, regaining, roller)
    if Regained.HP in rest.restores:
        session = health.healed(session, session.max_hp) if session.state.lost else session
        session = session.with_state(replace(session.state, damage=0, companions={}))
    return session


def _recharged(session: PlaySession, pool: Pool, rest: Rest, roller: Roller) -> PlaySession:
    per = pool.resource and pool.resource.per
    if not per or session.left(pool) >= pool.size:
        return session
    waited = session.state.waited.get(pool.key, 0)
    if (dice := regained_at(per, rest, waited)) is None:
        waiting = with_key(session.state.waited, pool.key, (waited + DAY * rest.new_day) or None)
        return session.with_state(replace(session.state, waited=waiting)) if per.after else session
    roll = roll_dice(pool.name, dice, roller)
    return refill(session.adding(rolls=(roll,) if roll.dice else ()), [pool], max(0, roll.total))


def regained_at(per: Recharge, rest: Rest, waited: int = 0) -> Dice | None:
    """How many uses come back at the rest, if any do."""
    if per.after:
        if max(waited + DAY * rest.new_day, rest.seconds) < (per.after.seconds or 0):
            return None
    elif (Period.SHORT_REST if per.on_roll else per.period) not in rest.recharges:
        return Dice(flat=per.on_short_rest) if per.on_short_rest and Period.SHORT_REST in rest.recharges else None
    return per.regains or Dice(flat=ALL)


def kinds_restored(rest: Rest) -> list[PoolKind]:
    return [kind for restored in rest.restores for kind in _RESTORED.get(restored, ())]


def spend_hit_die(
    session: PlaySession, roller: Roller, pool: Pool | None = None, face: int | None = None
) -> PlaySession:
    """Spend a hit die, and heal by its roll.

    The largest that is left, unless one is named. `face` is what the player rolled.
    """
    if not session.character.variant.play.hit_die:
        raise RefusedError("This game has no hit dice to spend.")
    pool = pool or next((dice for dice in session.pools(PoolKind.HIT_DICE) if session.left(dice)), None)
    if pool is None or not session.left(pool):
        raise RefusedError("You have no hit dice left.")
    face = roller(pool.level) if face is None else face
    if not 1 <= face <= pool.level:
        raise RefusedError(f"Your hit die is a d{pool.level}, which cannot roll {face}.")
    amount = max(0, session.character.work_out(session.character.variant.play.hit_die, roll=face))
    roll, left = as_healing(Roll("", (Die(pool.level, face),), amount - face)), session.left(pool) - 1
    session = session.with_state(pool.with_left(session.state, left))
    return health.healed(session.noted("Hit die", f"{pool.name}: {left} of {pool.size} left.", rolls=(roll,)), amount)
