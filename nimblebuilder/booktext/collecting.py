"""Add the spells, items and feats that were read to an import, unless they are built in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.booktext.items import ItemText, item_entry
from nimblebuilder.booktext.spells import SpellText, spell_entry
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import ParsedEntry
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind

ON_EVERY_LIST = "no class list is given, so every class is offered it"


def add_spell(spell: SpellText, book: Book, batch: ImportBatch, unread: Sequence[str] = ()) -> None:
    if batch.skips_built_in and batch.known.find(spell.name, Kind.SPELL):
        batch.duplicates.append(spell.name)
        return
    entry = spell_entry(replace(spell, lists=spell.lists or [*batch.known.casting_abilities]), batch.known)
    add_by_name(f"{spell.name} spell", entry, unread if spell.lists else [*unread, ON_EVERY_LIST], book, batch)


def add_item(item: ItemText, book: Book, batch: ImportBatch, unread: Sequence[str] = ()) -> None:
    if batch.skips_built_in and batch.known.find(item.name, Kind.ITEM):
        batch.duplicates.append(item.name)
        return
    parsed = item_entry(item, batch.known)
    add_by_name(f"{item.name} item", parsed.entry, [*unread, *parsed.unread], book, batch)


def add_feat(feat: ParsedEntry, book: Book, batch: ImportBatch) -> None:
    name = feat.entry.name
    if batch.skips_built_in and batch.known.feat(name):
        batch.duplicates.append(name)
    else:
        add_by_name(f"{name} feat", feat.entry, feat.unread, book, batch)
