"""Equipment and coins."""

from __future__ import annotations

from nimblebuilder.exchange.characters.foundry.actor import GEAR, Actor, FoundryItem, vocabulary
from nimblebuilder.exchange.characters.foundry.translate import translate
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry, fold

MOST = 100_000


def _base(work: Reconstruction, item: FoundryItem) -> Entry | None:
    named = fold((item.system["type.baseitem"] or item.system["baseitem"]).text[:200])
    found = work.find([named, f"{named}armor", f"{named}-armor"], "item") if named else []
    return next((entry for entry in found if "weapon" in entry.data or "slot" in entry.data), None)


def _match(work: Reconstruction, item: FoundryItem) -> Entry | None:
    """A plain item that has been given a bonus is the magic item of that bonus."""
    base, plus = _base(work, item), f"-{item.bonus}" if item.bonus else ""
    for entry in work.find([*(word + plus for word in item.spellings), *item.spellings], "item"):
        if "made_from" in entry.data:
            return (
                work.catalog.make(entry, base)
                if base in work.catalog.bases(entry) and base
                else work.catalog.usable(entry)
            )
        if not plus or "magic" in entry.tags:
            return entry
    return None


def take_gear(actor: Actor, work: Reconstruction) -> None:
    lines: dict[str, Json] = {item.entry.key: {"quantity": -item.granted} for item in work.character.items}
    items = [item for item in actor.of(*GEAR) if item.system["quantity"].amount != 0]
    matches = {item: _match(work, item) for item in items}
    holders = {item.system["container"].word for item in items}
    for item, entry in matches.items():
        holder = actor.by_id.get(item.system["container"].word)
        if (
            not entry
            and item.type == "container"
            and holder
            and matches.get(holder)
            and not item.system["weight.value"]
        ):
            continue  # a compartment of a bag that we have
        if entry and "pack" in entry.tags and item.id in holders:  # its contents come one by one
            entry = work.catalog.get(vocabulary()["unpacked"]) or entry
        if entry:
            work.note_match(item.name, entry)
        else:
            entry = work.invent(translate(item, work.build.edition, _base(work, item)))
        quantity = max(1, item.system["quantity"].number)
        line = lines.setdefault(entry.key, {"quantity": 0})
        line["quantity"] = min(MOST, line["quantity"] + quantity)
        # Weapons and plain gear are kept ready. Only what changes a number has to be worn.
        if entry.get("slot") or (item.type == "equipment" and any("modify" in r for r in entry.get("rules", ()))):
            line["equipped"] = max(line.get("equipped", 0), int(bool(item.system["equipped"])))
        if entry.get("attunement") and (item.system["attuned"] or item.system["attunement"].number == 2):
            line["attuned"] = True
    work.put("items", lines)
    stats = work.character.stats
    for coin in work.character.variant.get("coins", {}):
        work.put("coins", coin, actor.system[f"currency.{coin}"].number - stats.get(coin) or None)
