"""Sources of spellcasting, and the slots that they give alone and together."""

from __future__ import annotations

from collections.abc import Iterator

from nimblebuilder.model.rules import CastingRule
from nimblebuilder.model.words import Family
from nimblebuilder.rules.facts import fixed
from nimblebuilder.rules.records import Casting, Part
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


def supply_slots(stats: Stats) -> None:
    """Find the character's castings as they now stand, and give the stats their slots."""
    state = stats.state
    state.castings = {}
    for rule, held in state.rules(CastingRule):
        owner = held.klass or held.entry
        progression = state.get(rule.progression, held.entry.pack) if rule.progression else None
        casting = Casting(rule.id or owner.id, owner.name, rule.ability, progression, held, rule.book_rituals)
        state.castings[casting.id] = casting
    for name in state.slot_stats:
        stats.facts.pop(name, None)
    state.slot_stats = []
    for name, part in [*_own_pools(state), *_shared_slots(stats)]:
        fixed(stats, name, part.label, part.value)
        state.slot_stats.append(name)
    stats.forget()


def _own_pools(state: State) -> Iterator[tuple[str, Part]]:
    for casting in state.castings.values():
        if pool := casting.pool:
            row = casting.slots_at(state.class_level(casting.held))
            yield Family.POOL_SLOTS.of(pool), Part(casting.name, sum(row))
            yield Family.CLASS_LEVEL.of(pool), Part(casting.name, len(row))


def _shared_slots(stats: Stats) -> Iterator[tuple[str, Part]]:
    state = stats.state
    shared = [(c.progression, c) for c in state.castings.values() if c.progression and not c.pool]
    if not shared:
        return
    table, first = shared[0]
    level = state.class_level(first.held)
    if len(shared) > 1:
        level = sum(stats.number(own.progression.multiclass_level, Scope(casting.held)) for own, casting in shared)
        table = state.get(table.progression.combined or table.key, table.pack) or table
    names = " and ".join(casting.name for _, casting in shared)
    for spell_level, slots in enumerate(table.progression.slots_at(level), 1):
        yield Family.SLOTS.of(spell_level), Part(names, slots)
