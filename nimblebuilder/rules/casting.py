"""Sources of spellcasting, and the slots that they give alone and together."""

from __future__ import annotations

from dataclasses import dataclass

from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.facts import fixed
from nimblebuilder.rules.model import Held
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


@dataclass(frozen=True)
class Casting:
    id: str
    name: str
    ability: str
    progression: Entry | None
    held: Held
    book_rituals: bool


def slots_at(progression: Entry | None, level: int) -> list[int]:
    """Slots for each spell level, from the 1st."""
    rows = progression.get("slots", ()) if progression else ()
    return rows[min(level, len(rows)) - 1] if rows and level > 0 else []


def find_castings(state: State, stats: Stats) -> dict[str, Casting]:
    found = {}
    for rule, scope in stats.active(state.rules["casting"]):
        held, ref = scope.held, rule.body.get("progression")
        owner = held.klass or held.entry
        name = rule.body.get("id", owner.id)
        progression = state.get(ref, held.entry.pack) if ref else None
        found[name] = Casting(
            name, owner.name, rule.body["ability"], progression, held, rule.body.get("book_rituals", False)
        )
    return found


def casting_of(castings: dict[str, Casting], held: Held, named: str | None = None) -> Casting | None:
    """The casting that a rule names, or else that of the nearest entry above it that casts."""
    link: Held | None = held
    while link and named is None:
        named, link = (link.entry.id if link.entry.id in castings else None), link.parent
    return castings.get(named or "")


def supply_slots(state: State, stats: Stats, castings: dict[str, Casting]) -> None:
    shared: list[tuple[Entry, Casting]] = []
    for casting in castings.values():
        if not (progression := casting.progression):
            continue
        if pool := progression.get("pool"):
            row = slots_at(progression, state.class_level(casting.held))
            fixed(stats, f"{pool}_slots", casting.name, sum(row))
            fixed(stats, f"{pool}_level", casting.name, len(row))
        else:
            shared.append((progression, casting))
    if not shared:
        return
    table, first = shared[0]
    level = state.class_level(first.held)
    if len(shared) > 1:
        level = sum(stats.number(own.get("multiclass_level", "class_level"), Scope(c.held)) for own, c in shared)
        table = state.get(table.get("combined", table.key), table.pack) or table
    for spell_level, slots in enumerate(slots_at(table, level), 1):
        fixed(stats, f"slots_{spell_level}", " and ".join(casting.name for _, casting in shared), slots)
    stats.forget()
