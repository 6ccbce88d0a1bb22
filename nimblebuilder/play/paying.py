"""The ways in which a spell, feature, item or attack can be paid for, apart from the time that it takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from nimblebuilder.editing.equipment import with_quantity
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import FIRES, Kind, Mode, Tag
from nimblebuilder.notation.costs import CastAs
from nimblebuilder.play.pools import Pool, PoolKind, uses_of
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.uses import Use

FIRED = "fired/"  # and then the id of the ammunition


@dataclass(frozen=True)
class Cost:
    """What a use takes from one pool. `amount` is None where the player says how much."""

    pool: Pool
    amount: int | None = 1


@dataclass(frozen=True)
class Payment:
    """One way to pay for a use.

    `used_up` is an item of which there is one fewer afterwards. `level` is what further charges raise a spell to.
    """

    label: str = ""
    costs: tuple[Cost, ...] = ()
    used_up: Entry | None = None
    ritual: bool = False
    level: int = 0

    @property
    def cast_at(self) -> int:
        """0 if it sets no level."""
        return self.slot.level if self.slot else self.level

    @property
    def slot(self) -> Pool | None:
        return next((cost.pool for cost in self.costs if cost.pool.is_slots), None)

    @property
    def open_cost(self) -> Cost | None:
        return next((cost for cost in self.costs if cost.amount is None), None)

    def with_amount(self, amount: int) -> Payment:
        costs = tuple(Cost(cost.pool, amount if cost.amount is None else cost.amount) for cost in self.costs)
        return Payment(self.label, costs, self.used_up, self.ritual)


def payments(session: PlaySession, use: Use) -> list[Payment]:
    """Each way that there is, affordable or not: first those that spend no slot, then slots from the lowest."""
    found = (
        _spell_ways(session, use) if use.entry.kind == Kind.SPELL and not use.action else _feature_ways(session, use)
    )
    return sorted(
        dict.fromkeys(found),
        key=lambda payment: (payment.ritual, payment.slot.level if payment.slot else 0, len(payment.costs)),
    )


def _slot_ways(session: PlaySession, lowest: int, pool: str = "", also: tuple[Cost, ...] = ()) -> Iterator[Payment]:
    """Of equal slots, a class's own come first, as they come back sooner."""
    for slots in (*session.pools(PoolKind.POOL_SLOTS), *session.pools(PoolKind.SLOTS)):
        if slots.level >= lowest and (not pool or slots.key == PoolKind.POOL_SLOTS.key(pool)):
            own = f"{slots.name.removesuffix('s')} (level {slots.level})"
            yield Payment(f"Level {slots.level} slot" if slots.kind == PoolKind.SLOTS else own, (Cost(slots), *also))


def _spell_ways(session: PlaySession, use: Use) -> Iterator[Payment]:
    for held in use.sources:
        if held.mode != Mode.BOOK:
            yield from _ways_from(session, use, held)
    if use.entry.spell.is_ritual and use.level and use.held.how.charges is None:
        yield Payment("As a ritual", ritual=True)


def _ways_from(session: PlaySession, use: Use, held: Held) -> Iterator[Payment]:
    character, how = session.character, held.how
    at_will = how.cast_as == CastAs.AT_WILL
    if how.charges is not None:
        yield from _item_ways(character, use, held)
        return
    own = character.resource_of(use.entry) if how.uses is not None else None
    own = character.resource_of(held.giver, how.draws_on) if how.draws_on else own
    free = (Cost(uses_of(own)),) if own else ()
    if how.cast_as == CastAs.RITUAL:
        return
    if free and how.cast_as == CastAs.WITH_SLOT:
        yield from _slot_ways(session, use.level or 1, also=free)
    elif free or at_will:
        yield Payment("Free cast" if free else "At will", free)
    elif use.level is None:
        yield Payment(costs=tuple(map(Cost, session.pools(PoolKind.CASTS))))
    elif use.level == 0:
        yield Payment()
    prepared = held.mode in (Mode.PREPARED, Mode.ALWAYS)
    prepared = prepared or any(Tag.SLOTS_CAST_TOO in link.entry.tags for link in held.lineage)
    if use.level and (prepared or not (free or at_will)):
        yield from _slot_ways(session, use.level)


def _item_ways(character: Character, use: Use, held: Held) -> Iterator[Payment]:
    giver, least = held.giver, held.how.charges or 0
    if held.how.uses is not None and (own := character.resource_of(giver, use.written_name)):
        yield Payment(giver.name, (Cost(uses_of(own)),))
    elif least and (charges := next((each for each in character.resources if each.entry.key == giver.key), None)):
        yield Payment(giver.name, (Cost(uses_of(charges), least),))
        for more in range(1, min(held.how.most_charges - least, 9 - (use.level or 0)) + 1):
            level = (use.level or 0) + more
            yield Payment(
                f"Level {level}, for {least + more} charges", (Cost(uses_of(charges), least + more),), level=level
            )
    else:
        yield Payment(giver.name, used_up=giver if Tag.CONSUMABLE in giver.tags else None)


def _feature_ways(session: PlaySession, use: Use) -> Iterator[Payment]:
    character, spends, entry = session.character, use.spends, use.belongs_to
    costs = []
    if use.action and use.action.draws_on and (drawn := character.resource_of(entry, use.action.draws_on)):
        costs.append(Cost(uses_of(drawn), use.action.draws))
    own = character.resource_of(entry, use.name, use.written_name)
    strikes_with_it = entry.gear.weapon and not use.action and Tag.ATTACK_ROLL in use.tags
    if own and entry.kind != Kind.SPELL and not strikes_with_it:
        costs.append(Cost(uses_of(own), None if own.pool else 1))
    if (shared := character.pays_for(use)) and spends:
        costs = [cost for cost in costs if cost.pool.key != shared.key] + [Cost(uses_of(shared), spends.amount)]
    if spends and spends.is_slot:
        yield from _slot_ways(session, spends.lowest_slot, spends.slot_pool, tuple(costs))
    elif spends and spends.is_hit_dice:
        for dice in session.pools(PoolKind.HIT_DICE):
            yield Payment(dice.name, (*costs, Cost(dice, spends.amount)))
    else:
        used_up = Tag.CONSUMABLE in entry.tags and not costs and character.carried(entry)
        yield Payment(costs=tuple(costs), used_up=entry if used_up else None)


def shortfall(session: PlaySession, use: Use, payment: Payment | None) -> str:
    """Why it cannot be paid in this way, or in any; or nothing."""
    if payment is None:
        return f"You have no slot of level {use.level} or higher." if use.level else "You have no slot for it."
    for cost in payment.costs:
        pool, left = cost.pool, session.left(cost.pool)
        if left >= (cost.amount or 1):
            continue
        if pool.kind != PoolKind.USES:
            return f"You have no {pool.name.lower()} left."
        if pool.resource and pool.resource.entry is use.belongs_to and not left:
            return "It has no uses left."
        return f"You have too little {pool.name} left" + (f": {left}, and it takes {cost.amount}." if left else ".")
    return ""


def usual_way(session: PlaySession, use: Use, slots_first: bool = False) -> tuple[Payment | None, str]:
    """The first that can be afforded; or else the first, and why not. A ritual is only for what has no other way."""
    found = payments(session, use)
    found = [payment for payment in found if not payment.ritual] or found
    if slots_first:
        found.sort(key=lambda payment: bool(payment.costs) and not payment.slot)
    if payment := next((payment for payment in found if not shortfall(session, use, payment)), None):
        return payment, ""
    if len(found) > 1 and all(payment.slot and not session.left(payment.slot) for payment in found if payment.slot):
        return found[0], f"You have no slot of level {use.level or 1} or higher left."
    first = next(iter(found), None)
    return first, shortfall(session, use, first)


def ammunition(session: PlaySession, use: Use) -> tuple[str, Entry | None]:
    """The id of what it fires, if anything, and the carried item that is next: plain before magic."""
    if Tag.NEEDS_NO_AMMUNITION in use.tags:
        return "", None
    fired = next((tag.removeprefix(FIRES) for tag in use.tags if tag.startswith(FIRES)), "")
    carried = [item.entry for item in session.character.items if fired and fired in item.entry.tags]
    return fired, min(carried, key=lambda entry: Tag.MAGIC in entry.tags, default=None)


def out_of_ammunition(session: PlaySession, use: Use) -> str:
    """Whoever has never carried any is taken not to count it."""
    fired, item = ammunition(session, use)
    return "You have nothing left to fire from it." if not item and FIRED + fired in session.state.spent else ""


def pay(session: PlaySession, use: Use, payment: Payment, strikes: int) -> PlaySession:
    """Adds to the latest note."""
    for cost in payment.costs:
        left = max(0, session.left(cost.pool) - (cost.amount or 1))
        session = session.with_state(cost.pool.with_left(session.state, left))
        session = session.adding(f"{cost.pool.name}: {left} of {cost.pool.size} left.")
    if payment.used_up:
        session = _with_fewer(session, payment.used_up, 1)
    fired, item = ammunition(session, use)
    if item and strikes:
        session = _with_fewer(session, item, strikes)
        if not session.character.carried(item):
            session = session.with_state(session.state.with_spent(FIRED + fired, 1))
    return session


def _with_fewer(session: PlaySession, entry: Entry, count: int) -> PlaySession:
    item = session.character.carried(entry)
    left = max(0, item.quantity - count) if item else 0
    changed = with_quantity(session.character, entry, left)
    return session.edited(changed).adding(f"{entry.name}: {left or 'none'} left.")
