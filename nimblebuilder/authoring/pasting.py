"""Fill in a form from text that was copied out of a book."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.parts import blank, subclass_level
from nimblebuilder.exchange.content import gear_text, origin_text
from nimblebuilder.exchange.content.book_text import paragraphs, plain_lines, read_book_text
from nimblebuilder.exchange.content.feats import feat_entry
from nimblebuilder.exchange.content.harvest import MAX_TEXT, Harvest
from nimblebuilder.exchange.content.items import ItemText, item_entry
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.origin_text import Read
from nimblebuilder.exchange.content.outline import Outline, outline
from nimblebuilder.exchange.content.stat_blocks import NO_STAT_BLOCK, read_stat_blocks
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.packs.draft import new_id
from nimblebuilder.packs.pack import checked_entry

MAX_PASTED = 100_000

_OUTLINED: dict[str, Callable[[Outline, Harvest], Read]] = {
    Kind.ANCESTRY: origin_text.ancestry_entry,
    Kind.BACKGROUND: origin_text.background_entry,
    Kind.CLASS: origin_text.class_entry,
    Kind.SUBCLASS: origin_text.subclass_entry,
}


@dataclass(frozen=True)
class Pasted:
    """The entry, and then those that it needs. `unread` is what may change a number, and stays as text."""

    entries: list[Json]
    unread: list[str]


def pasted(text: str, context: Context) -> Pasted:
    if len(text) > MAX_PASTED:
        raise InputError(f"That is longer than the limit of {MAX_PASTED:,} characters. Paste one entry.")
    if not (lines := plain_lines(text)):
        raise InputError("There is no text. Paste the name, and under it the rest.")
    name, body = lines[0].text[:300], paragraphs(lines[1:])[:MAX_TEXT]
    packs = context.catalog.packs.values()
    harvest = Harvest(Known(next((p.edition for p in packs if p.built_in and p.edition), "")), skips_built_in=False)
    read = _read(text, name, body, context, harvest) if words().game in context.catalog.packs else None
    if read is None:
        data = {**blank(context.form, name, context.checked), "summary": short_line(as_template(body))}
        read = Read({**data, "description": body}, unread=_nothing_read(context))
    return _with_ids(read, context, harvest)


def _nothing_read(context: Context) -> list[str]:
    if context.data["kind"] == Kind.CREATURE:
        return [f"All of its numbers. {NO_STAT_BLOCK}"]
    is_spell = context.data["kind"] == Kind.SPELL and words().game in context.catalog.packs
    return ["Its level, casting time, range and duration: the lines that give them were not found"] if is_spell else []


def _read(text: str, name: str, body: str, context: Context, harvest: Harvest) -> Read | None:
    form, kind = context.form, context.data["kind"]
    if kind in _OUTLINED and (parts := outline(text, run_in=kind == Kind.ANCESTRY)):
        has_features = parts.sections or kind == Kind.BACKGROUND
        return _OUTLINED[kind](parts if has_features else outline(text, run_in=True) or parts, harvest)
    if kind == Kind.CREATURE:
        return _read_creature(text, harvest)
    if form.has_field or form.has_slot:
        item = (
            gear_text.weapon_text(text) if form.has_field else gear_text.armor_text(text, form.has_slot == Tag.SHIELD)
        )
        return _read_item(item, harvest)
    read_book_text(text, "", Book(name=""), harvest, any_feat=False)
    for made in harvest.made.values():
        if made.data["kind"] == kind and form.fits(made.data):
            casts = kind == Kind.ITEM and re.search(r"\bto cast\b|\bcan cast\b", body)
            return Read(made.data, unread=[*made.lost, *(["the spells that it casts"] if casts else [])])
    if kind == Kind.ITEM:
        magic, attuned = form.has_tag == Tag.MAGIC, "requires attunement" in body.lower()
        return _read_item(ItemText(name, body, magic=magic, attunement=attuned), harvest)
    if form.has_tag == Tag.FEAT:
        data, unread = feat_entry(name, "", "", body, harvest)
        return Read(data, unread=unread)
    return origin_text.feature_entry(name, body, harvest) if kind == Kind.TALENT else None


def _read_creature(text: str, harvest: Harvest) -> Read | None:
    read_stat_blocks(text, "The text", Book(name=""), harvest)
    return next((Read(made.data, unread=made.lost) for made in harvest.made.values()), None)


def _read_item(item: ItemText, harvest: Harvest) -> Read:
    data, unread = item_entry(item, harvest.known)
    return Read(data, unread=unread)


def _sound(data: Json, unread: list[str]) -> Json:
    """Without empty fields, or any rule or field that a pack cannot hold."""
    data = {name: value for name, value in data.items() if value is not False and value not in (None, "", [], {})}
    while faults := checked_entry(data)[1]:
        place = re.match(r"(\w*)(?:\[(\d+)\])?", faults[0].place)
        if not place or place[1] in ("", "id", "kind", "name"):
            raise InputError(f"That cannot be read: {faults[0].sentence}")
        unread.append(f"{data['name']}: {faults[0].sentence}")
        if place[2]:
            del data[place[1]][int(place[2])]
        else:
            del data[place[1]]
    return data


def _with_ids(read: Read, context: Context, harvest: Harvest) -> Pasted:
    taken, features = {*context.checked.draft.ids, *context.catalog.ids}, []
    first = subclass_level(context)
    for level, feature in read.features:
        features.append({"id": new_id(feature["name"], taken), **feature})
        taken.add(features[-1]["id"])
        read.give({**({"level": max(first, level)} if max(first, level) > 1 else {}), "grant": features[-1]["id"]})
    kept = {name: context.data[name] for name in ("id", "parent") if name in context.data}
    # The importers make an option of their own for each +1, where the gallery uses the game's.
    text = json.dumps([{**kept, **read.data, **kept}, *features]).replace("gain-1-", "raise-")
    helpers = [made.data for key, made in harvest.made.items() if made.helper and key in text and key not in taken]
    return Pasted([_sound(data, read.unread) for data in (*json.loads(text), *helpers)], read.unread)
