"""What is carried: the rules' grants, with the player's own changes on top."""

from __future__ import annotations

from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.model import Carried, Held
from nimblebuilder.rules.state import State


def settle(state: State, granted: list[Held]) -> list[Carried]:
    """Add these grants to the inventory, and return the items that are new to it."""
    step = state.step_of("equipment")
    changes: dict[Entry, Json] = {}
    for ref, change in state.build.items.items():
        if (entry := state.get(ref)) and entry.kind == "item":
            changes[entry] = change
        else:
            state.report_missing(ref, "items", step)
    sources = {held.entry: held for held in reversed(granted)}
    for index, entry in enumerate(changes):
        if entry not in sources and entry.key not in state.items:
            sources[entry] = Held(entry, state.root, step=step, path=entry.key, order=(30_000 + index,))
    totals = {entry: sum(h.how.get("quantity", 1) for h in granted if h.entry is entry) for entry in sources}
    new = []
    # What the player chose to wear takes its slot before any starting gear can.
    for entry in sorted(sources, key=lambda found: ("equipped" not in changes.get(found, {}), sources[found].order)):
        change, known = changes.get(entry, {}), state.items.get(entry.key)
        given = totals[entry] + (known.granted if known else 0)
        quantity = given + change.get("quantity", 0)
        if quantity <= 0:
            continue
        equipped = min(
            quantity, change["equipped"] if "equipped" in change else usually_equipped(state, entry, quantity)
        )
        if known:
            known.quantity, known.granted, known.equipped = quantity, given, max(known.equipped, equipped)
            continue
        attuned = bool(change.get("attuned") and entry.get("attunement"))
        new.append(Carried(sources[entry], quantity, given, equipped, attuned, change.get("two_hands", False)))
        state.items[entry.key] = new[-1]
    return new


def usually_equipped(state: State, entry: Entry, quantity: int) -> int:
    """Things are kept ready, unless their slot is taken or they need training that the character lacks."""
    slot = entry.get("slot")
    if not slot:
        return quantity
    taken = any(item.equipped and item.entry.get("slot") == slot for item in state.items.values())
    return int(not taken and ("needs-training" not in entry.tags or state.proficient_with(entry)))
