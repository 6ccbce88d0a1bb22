"""What is carried, worn and attuned, and the coins."""

from __future__ import annotations

from typing import Any

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.choices import without_stale_answers
from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.inventory import usually_equipped


def change_item(character: Character, entry: Entry, **changes: Any) -> Build:
    """`quantity` is the total to carry; the build stores how that differs from what the rules grant."""
    build, item = character.build, character.state.items.get(entry.key)
    ref = next((ref for ref in build.items if character.state.get(ref) is entry), entry.key)
    line = {**build.items.get(ref, {}), **changes}
    if "quantity" in changes:
        grants = character.state.by_key.get(entry.key, ())
        granted = item.granted if item else sum(held.how.get("quantity", 1) for held in grants if held.mode == "have")
        line = {**(line if changes["quantity"] > 0 else {}), "quantity": changes["quantity"] - granted}
    kept = {name: value for name, value in line.items() if value or name == "equipped"}
    return without_stale_answers(character, build.put("items", ref, kept))


def add_item(character: Character, entry: Entry, wear: bool = False) -> Build:
    """With `wear`, it is worn and attuned even where that breaks a limit; otherwise only if there is room."""
    item = character.state.items.get(entry.key)
    changes: Json = {"quantity": item.quantity + 1 if item else 1}
    if wear:
        chosen = character.build.items.get(entry.key, {}).get("equipped", 0)
        changes["equipped"] = chosen + 1 if entry.get("slot") else changes["quantity"]
        changes["attuned"] = bool(entry.get("attunement"))
    elif entry.get("slot") and not item:
        changes["equipped"] = usually_equipped(character.state, entry, 1)
    return change_item(character, entry, **changes)


def set_coins(character: Character, coin: str, total: int) -> Build:
    change = character.build.get("coins", coin, default=0) + total - character.stats.get(coin)
    return character.build.put("coins", coin, change or None)
