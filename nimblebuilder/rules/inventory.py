"""What is carried: the rules' grants, with the player's own changes on top."""

from __future__ import annotations

from msgspec import structs

from nimblebuilder.builds.build import ItemLine
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import WEARS_NO, Kind, Tag
from nimblebuilder.rules.records import Carried, Held
from nimblebuilder.rules.state import Branch, State

UNCHANGED = ItemLine()


def settle(state: State, granted: list[Held]) -> list[Carried]:
    """Add these grants to the inventory, and return the items that are new to it."""
    step = state.variant.step_of(StepPage.EQUIPMENT)
    changes: dict[Entry, ItemLine] = {}
    for ref, change in state.build.items.items():
        if (entry := state.get(ref)) and entry.kind == Kind.ITEM:
            changes[entry] = change
        else:
            state.report_missing(ref, "items", step)
    sources = {held.entry: held for held in reversed(granted)}
    for index, entry in enumerate(changes):
        if entry not in sources and entry.key not in state.items:
            own = state.variant.step_of(StepPage.CLASS) if Tag.OPTIONAL_FEATURE in entry.own_tags else step
            sources[entry] = Held(entry, state.root, step=own, path=entry.key, order=(Branch.ADDED_ITEMS, index))
    gifts = [held for held in granted if not (held.choice and held.choice.rule.carried)]
    totals = {entry: sum(h.how.quantity for h in gifts if h.entry is entry) for entry in sources}
    for entry in {held.entry for held in granted if held not in gifts and held.entry.key not in state.items}:
        if changes.get(entry, UNCHANGED).quantity <= 0:  # one that they picked, and have none of
            totals[entry] = totals[entry] or 1
    new = []
    # What the player chose to wear takes its slot before any starting gear can.
    for entry in sorted(
        sources, key=lambda found: (changes.get(found, UNCHANGED).equipped is None, sources[found].order)
    ):
        change, known = changes.get(entry, UNCHANGED), state.items.get(entry.key)
        given = totals[entry] + (known.granted if known else 0)
        quantity = given + change.quantity
        if quantity <= 0:
            continue
        equipped = min(
            quantity, usually_equipped(state, entry, quantity) if change.equipped is None else change.equipped
        )
        if known:
            equipped = max(known.equipped, equipped)
            state.items[entry.key] = structs.replace(known, quantity=quantity, granted=given, equipped=equipped)
            continue
        attuned = change.attuned and entry.gear.attunement
        new.append(Carried(sources[entry], quantity, given, equipped, attuned, change.two_hands, change.since_level))
        state.items[entry.key] = new[-1]
    return new


def usually_equipped(state: State, entry: Entry, quantity: int) -> int:
    """Things are kept ready, unless their slot is taken or shunned, or they need training that the character lacks."""
    slot = entry.gear.slot
    if not slot:
        return quantity
    if any(WEARS_NO + slot in held.entry.tags for held in state.held):
        return 0
    taken = any(item.equipped and item.entry.gear.slot == slot for item in state.items.values())
    return int(not taken and (Tag.NEEDS_TRAINING not in entry.tags or state.proficient_with(entry)))


def without_magic(state: State, entry: Entry) -> Entry | None:
    """What an item is until attuned: what it was made from, or the plain item of its slot that it is tagged as."""
    tagged = (state.catalog.get(tag, entry.pack) for tag in entry.own_tags if entry.gear.slot)
    made_from = entry.base if entry.base and entry.base.kind == Kind.ITEM else None
    return made_from or next((plain for plain in tagged if plain and plain.gear.slot == entry.gear.slot), None)
