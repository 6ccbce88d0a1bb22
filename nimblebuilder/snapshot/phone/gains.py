"""What comes back at a rest, as a turn starts, or with a use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nimblebuilder.model.play import Moment, Regained, Rest
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.timing import Period
from nimblebuilder.play import regaining, resting
from nimblebuilder.play.hiding import shown_pools
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.records import Regaining
from nimblebuilder.snapshot.phone.records import Gain, RestFacts, Throw

_UNTIL = {Period.SHORT_REST: Tag.UNTIL_SHORT_REST, Period.LONG_REST: Tag.UNTIL_LONG_REST}


def gains_of(session: PlaySession, rules: Iterable[Regaining]) -> list[Gain]:
    """A trade of slots is no gain, but a way to pay."""
    hidden = session.build.sheet.hidden
    return [_gain(session, each) for each in rules if not each.rule.prices and each.of.key not in hidden]


def _gain(session: PlaySession, each: Regaining) -> Gain:
    dice = Throw.of(each.amount) if each.amount else None
    match each.rule.what:
        case Regained.HP:
            return Gain("hp", dice)
        case Regained.TEMP_HP:
            return Gain("temp", dice or Throw())
        case Regained.EFFECT:
            return Gain("effect", entry=each.of.key)
        case Regained.INSPIRATION:
            return Gain("inspiration")
        case Regained.LEVELS:
            return Gain("levels", dice, entry=each.of.key)
        case Regained.SLOTS:
            slots = [pool.key for pool in reversed(session.pools(PoolKind.SLOTS)) if pool.level <= each.rule.up_to]
            return Gain("slots", Throw(flat=regaining.slot_budget(each)), tuple(slots), most=each.rule.most)
        case Regained.USES:
            points = regaining.points_of(session, each)
            return Gain("pools", dice, (points.key,) if points else ())
    return Gain("pools", dice, tuple(pool.key for pool in session.pools(PoolKind(each.rule.what))))


def each_turn(session: PlaySession) -> list[Gain]:
    uses = (pool for pool in shown_pools(session) if pool.resource and pool.resource.per)
    back = tuple(
        pool.key for pool in uses if pool.resource and pool.resource.per and pool.resource.per.period == Period.TURN
    )
    return [Gain("pools", pools=back), *gains_of(session, session.character.regains(Moment.TURN))]


def rest_facts(session: PlaySession, rest: Rest) -> RestFacts:
    """With the rest that it brings."""
    character = session.character
    rests = [rest, *filter(None, [resting.rest_named(character, rest.brings)])]
    return RestFacts(
        rest.id,
        rest.name,
        sum(each.seconds for each in rests),
        [gain for each in rests for gain in _at_rest(session, each)],
        any(Regained.TEMP_HP in each.restores for each in rests),
        [tag for period, tag in _UNTIL.items() if any(period in each.recharges for each in rests)],
        rest.hit_dice,
    )


def _at_rest(session: PlaySession, rest: Rest) -> Iterator[Gain]:
    character = session.character
    for pool in shown_pools(session):
        if pool.resource and pool.resource.per and (dice := resting.regained_at(pool.resource.per, rest)):
            yield Gain("pools", Throw.of(dice), (pool.key,))
    if kinds := resting.kinds_restored(rest):
        yield Gain("pools", pools=tuple(pool.key for pool in session.cache.pools if pool.kind in kinds))
    yield from gains_of(
        session, (each for each in character.regains(rest.id) if not character.resource_of(each.source))
    )
    if Regained.HP in rest.restores:
        yield Gain("hp")
