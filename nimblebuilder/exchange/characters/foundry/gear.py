"""Equipment and coins."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import ItemLine
from nimblebuilder.exchange.characters.foundry.actor import GEAR, Actor, FoundryItem, vocabulary
from nimblebuilder.exchange.characters.foundry.translate import translate
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.text import fold

MOST = 100_000


def _base(work: Reconstruction, item: FoundryItem) -> Entry | None:
    named = fold((item.system["type.baseitem"] or item.system["baseitem"]).text[:200])
    found = work.find([named, f"{named}armor", f"{named}-armor"], "item") if named else []
    return next((entry for entry in found if entry.gear.weapon or entry.gear.slot), None)


def _match(work: Reconstruction, item: FoundryItem) -> Entry | None:
    """A plain item that has been given a bonus is the magic item of that bonus."""
    base, plus = _base(work, item), f"-{item.bonus}" if item.bonus else ""
    for entry in work.find([*(word + plus for word in item.spellings), *item.spellings], "item"):
        if entry.gear.made_from:
            return (
                work.catalog.make(entry, base)
                if base in work.catalog.bases(entry) and base
                else work.catalog.usable(entry)
            )
        if not plus or Tag.MAGIC in entry.tags:
            return entry
    return None


def take_gear(actor: Actor, work: Reconstruction) -> None:
    lines = {item.entry.key: ItemLine(-item.granted) for item in work.character.items}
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
        if entry and Tag.PACK in entry.tags and item.id in holders:  # its contents come one by one
            entry = work.catalog.get(vocabulary()["unpacked"]) or entry
        if entry:
            work.note_match(item.name, entry)
        else:
            entry = work.invent(translate(item, work.build.edition, _base(work, item)))
        quantity = max(1, item.system["quantity"].number)
        line = lines.get(entry.key, ItemLine())
        line = replace(line, quantity=min(MOST, line.quantity + quantity))
        # Weapons and plain gear are kept ready. Only what changes a number has to be worn.
        if entry.gear.slot or (item.type == "equipment" and work.catalog.rules_of(entry, Modify)):
            line = replace(line, equipped=1 if item.system["equipped"] else line.equipped or 0)
        if entry.gear.attunement and (item.system["attuned"] or item.system["attunement"].number == 2):
            line = replace(line, attuned=True)
        lines[entry.key] = line
    work.build = replace(work.build, items=lines)
    stats = work.character.stats
    for coin in work.character.variant.coins:
        work.build = work.build.with_coins(coin, actor.system[f"currency.{coin}"].number - stats.get(coin))
