"""What is carried, worn and attuned, and the coins."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build, ItemLine
from nimblebuilder.editing.choices import without_stale_answers
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Mode
from nimblebuilder.rules import Character


def change_item(
    character: Character,
    entry: Entry,
    *,
    quantity: int | None = None,
    equipped: int | None = None,
    attuned: bool | None = None,
    two_hands: bool | None = None,
) -> Build:
    """The build with an item's count, or how it is worn, changed. `quantity` is the total to carry."""
    ref, line = _line_of(character, entry)
    line = replace(
        line,
        equipped=line.equipped if equipped is None else equipped,
        attuned=line.attuned if attuned is None else attuned,
        two_hands=line.two_hands if two_hands is None else two_hands,
    )
    is_new = character.carried(entry) is None and bool(character.levels)
    if is_new and any(rule.past_limit for rule in character.catalog.rules_of(entry, Modify)):
        line = replace(line, since_level=character.level)  # the increases of later levels come after it
    line = line if quantity is None else _counted(character, entry, line, quantity)
    return without_stale_answers(character, character.build.with_item(ref, line))


def with_quantity(character: Character, entry: Entry, quantity: int) -> Build:
    """The build with so many of an item. For what is used up in play, and asks no questions."""
    ref, line = _line_of(character, entry)
    return character.build.with_item(ref, _counted(character, entry, line, quantity))


def _line_of(character: Character, entry: Entry) -> tuple[str, ItemLine]:
    ref = next((ref for ref in character.build.items if character.entry(ref) is entry), entry.key)
    return ref, character.build.items.get(ref, ItemLine())


def _counted(character: Character, entry: Entry, line: ItemLine, quantity: int) -> ItemLine:
    """The build stores how the total differs from what the rules grant."""
    granted = sum(held.how.quantity for held in character.sources(entry) if held.mode == Mode.HAVE)
    return replace(line if quantity > 0 else ItemLine(), quantity=quantity - granted)


def add_item(character: Character, entry: Entry, wear: bool = False, count: int = 1) -> Build:
    """The build with more of an item.

    With `wear`, it is worn and attuned even where that breaks a limit; otherwise only if there is room.
    """
    item = character.carried(entry)
    quantity = count + (item.quantity if item else 0)
    if wear:
        worn = character.build.items.get(entry.key, ItemLine()).equipped or 0
        equipped = worn + 1 if entry.gear.slot else quantity
        return change_item(character, entry, quantity=quantity, equipped=equipped, attuned=entry.gear.attunement)
    if entry.gear.slot and not item:
        return change_item(character, entry, quantity=quantity, equipped=int(character.has_room_to_wear(entry)))
    return change_item(character, entry, quantity=quantity)


def set_coins(character: Character, coin: str, total: int) -> Build:
    return character.build.with_coins(coin, character.build.coins.get(coin, 0) + total - character.stats.get(coin))
