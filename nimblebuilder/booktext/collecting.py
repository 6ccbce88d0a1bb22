"""Add the spells, items and feats that were read to an import, unless they are built in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.booktext.items import ItemText, item_entry
from nimblebuilder.booktext.spells import SpellText, spell_entry
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import ParsedEntry
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.entries.rules import GrantDraft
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


def give_feature(owner: str, feature: ParsedEntry, level: int, book: Book, batch: ImportBatch) -> list[GrantDraft]:
    """Add a feature of the class or the origin of that name, and return the rule that gives it."""
    made = add_by_name(f"{owner} {feature.entry.name} feature", feature.entry, feature.unread, book, batch)
    return GrantDraft([made]).guarded(bool(made), level if level > 1 else 0)


def spell_id(name: str, batch: ImportBatch) -> str:
    """The id of a spell that is built in, in this import or in the pack already. Else nothing."""
    if ours := batch.known.find(name, Kind.SPELL):
        return ours.id
    made = batch.namesakes.get(id_from(f"{name} spell"), {})
    return next(iter(made), "") or batch.known.find_earlier(name, Kind.SPELL)
