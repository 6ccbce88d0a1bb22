"""Keep spells, items and feats that came with no id, so that their names are all there is to know them by."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.exchange.content.harvest import Harvest, id_from
from nimblebuilder.exchange.content.items import ItemText, item_entry
from nimblebuilder.exchange.content.spells import SpellText, spell_entry
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind

ON_EVERY_LIST = "no class list is given, so every class is offered it"


def add_spell(spell: SpellText, book: Book, harvest: Harvest, stated: Json | None = None) -> None:
    """`stated` are fields that the source gives outright, and that so need not be read from the text."""
    if harvest.skips_built_in and harvest.known.find(spell.name, Kind.SPELL):
        harvest.duplicates.append(spell.name)
        return
    data = spell_entry(replace(spell, lists=spell.lists or [*harvest.known.casting_abilities]), harvest.known)
    data = {"id": id_from(f"{spell.name} spell"), **data, **(stated or {})}
    harvest.add(data, [] if spell.lists else [ON_EVERY_LIST], book)


def add_item(item: ItemText, book: Book, harvest: Harvest) -> None:
    if harvest.skips_built_in and harvest.known.find(item.name, Kind.ITEM):
        harvest.duplicates.append(item.name)
        return
    data, lost = item_entry(item, harvest.known)
    harvest.add({"id": id_from(f"{item.name} item"), **data}, lost, book)


def add_feat(data: Json, lost: list[str], book: Book, harvest: Harvest) -> None:
    if harvest.skips_built_in and harvest.known.feat(data["name"]):
        harvest.duplicates.append(data["name"])
    else:
        harvest.add({"id": id_from(f"{data['name']} feat"), **data}, lost, book)
