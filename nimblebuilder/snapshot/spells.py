"""Spells, the slots that cast them, and each source of spellcasting."""

from __future__ import annotations

from msgspec import Struct, structs

from nimblebuilder.model.words import Family, Mode, UseStat
from nimblebuilder.play.pools import SLOT_LEVELS, own_slots, slots_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot.trackers import Tracker, pool_tracker
from nimblebuilder.snapshot.uses import UseFacts, use_facts


class CastingFacts(Struct, frozen=True):
    """One class or feature that casts spells. `ability` is an id."""

    name: str
    ability: str
    ability_label: str
    dc: int | None
    to_hit: int | None


class SlotFacts(Struct, frozen=True):
    """The slots of one level. `pool` names a class's own, such as a warlock's, and is empty for the shared ones."""

    level: int
    pool: str
    tracker: Tracker


class SpellFacts(Struct, frozen=True, eq=False):
    """A spell that is ready to cast.

    `use` is the spell at its own level. Where a `pool` casts it, `as_cast` is at the level of those slots.
    """

    use: UseFacts
    as_cast: UseFacts
    pool: str
    can_be_raised: bool  # by the shared slots, or by more of an item's charges
    is_only_in_a_book: bool  # so it is cast only as a ritual
    is_always_ready: bool

    @property
    def levels_up(self) -> int:
        return (self.as_cast.level or 0) - (self.use.level or 0)


class UnpreparedSpell(Struct, frozen=True):
    """One that is only in a spellbook."""

    name: str
    level: int | None


def castings(character: Character) -> tuple[CastingFacts, ...]:
    return tuple(
        CastingFacts(each.name, each.ability, character.stats.label(each.ability), use.find(UseStat.DC), use.to_hit)
        for each, use in zip(character.castings.values(), character.casting_uses, strict=True)
    )


def slots(character: Character) -> tuple[SlotFacts, ...]:
    shared = (slots_of(character, level) for level in SLOT_LEVELS)
    found = [SlotFacts(pool.level, "", pool_tracker(character, pool)) for pool in shared if pool.size]
    for name, pool in own_slots(character).items():
        found.append(SlotFacts(pool.level, name, pool_tracker(character, pool, f"{name} slots")))
    return tuple(found)


def spell_facts(character: Character, use: Use, facts: UseFacts) -> SpellFacts:
    pool = _pool_that_casts(character, use)
    if not pool:
        can_be_raised = use.held.how.charges is None or bool(use.held.how.most_charges)
        return SpellFacts(facts, facts, "", can_be_raised, use.held.mode == Mode.BOOK, use.held.mode == Mode.ALWAYS)
    raised = use_facts(character, use.raised_to(character.stats.get(Family.CLASS_LEVEL.of(pool))))
    if raised.summary == facts.summary and raised.damage != facts.damage:  # its author wrote the dice out
        raised = structs.replace(raised, summary=raised.summary.replace(str(facts.damage), str(raised.damage), 1))
    if raised.gist == facts.gist and raised.damage != facts.damage:
        words = raised.gist.text.replace(str(facts.damage), str(raised.damage), 1)
        raised = structs.replace(raised, gist=structs.replace(raised.gist, text=words))
    return SpellFacts(
        facts, raised, pool, bool(character.stats.get(Family.SLOTS.of(1))), False, use.held.mode == Mode.ALWAYS
    )


def _pool_that_casts(character: Character, use: Use) -> str:
    """A spell with a way of its own to be cast keeps its level, and so has none."""
    pool = use.casting.pool if use.casting else ""
    if not pool or any(held.how.note or held.how.uses for held in character.sources(use.entry)):
        return ""
    return pool if 0 < (use.level or 0) <= character.stats.get(Family.CLASS_LEVEL.of(pool)) else ""
