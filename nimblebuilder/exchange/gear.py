"""Equipment and coins."""

from __future__ import annotations

from nimblebuilder.exchange.actor import GEAR, Actor, Thing, vocabulary
from nimblebuilder.exchange.translate import translate
from nimblebuilder.exchange.workpiece import Workpiece
from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry, fold

MOST = 100_000


def _base(work: Workpiece, thing: Thing) -> Entry | None:
    named = fold((thing.system["type.baseitem"] or thing.system["baseitem"]).text[:200])
    found = work.find([named, f"{named}armor", f"{named}-armor"], "item") if named else []
    return next((entry for entry in found if "weapon" in entry.data or "slot" in entry.data), None)


def _match(work: Workpiece, thing: Thing) -> Entry | None:
    """A plain item that has been given a bonus is the magic item of that bonus."""
    base, plus = _base(work, thing), f"-{thing.bonus}" if thing.bonus else ""
    for entry in work.find([*(word + plus for word in thing.spellings), *thing.spellings], "item"):
        if "made_from" in entry.data:
            return (
                work.catalog.make(entry, base)
                if base in work.catalog.bases(entry) and base
                else work.catalog.usable(entry)
            )
        if not plus or "magic" in entry.tags:
            return entry
    return None


def take_gear(actor: Actor, work: Workpiece) -> None:
    lines: dict[str, Json] = {item.entry.key: {"quantity": -item.granted} for item in work.character.items}
    things = [thing for thing in actor.of(*GEAR) if thing.system["quantity"].amount != 0]
    matches = {thing: _match(work, thing) for thing in things}
    holders = {thing.system["container"].word for thing in things}
    for thing, entry in matches.items():
        holder = actor.by_id.get(thing.system["container"].word)
        if (
            not entry
            and thing.type == "container"
            and holder
            and matches.get(holder)
            and not thing.system["weight.value"]
        ):
            continue  # a compartment of a bag that we have
        if entry and "pack" in entry.tags and thing.id in holders:  # its contents come one by one
            entry = work.catalog.get(vocabulary()["unpacked"]) or entry
        if entry:
            work.note_match(thing.name, entry)
        else:
            entry = work.invent(translate(thing, work.build.edition, _base(work, thing)))
        quantity = max(1, thing.system["quantity"].number)
        line = lines.setdefault(entry.key, {"quantity": 0})
        line["quantity"] = min(MOST, line["quantity"] + quantity)
        # Weapons and plain gear are kept ready. Only what changes a number has to be worn.
        if entry.get("slot") or (thing.type == "equipment" and any("modify" in r for r in entry.get("rules", ()))):
            line["equipped"] = max(line.get("equipped", 0), int(bool(thing.system["equipped"])))
        if entry.get("attunement") and (thing.system["attuned"] or thing.system["attunement"].number == 2):
            line["attuned"] = True
    work.put("items", lines)
    stats = work.character.stats
    for coin in work.character.variant.get("coins", {}):
        work.put("coins", coin, actor.system[f"currency.{coin}"].number - stats.get(coin) or None)
