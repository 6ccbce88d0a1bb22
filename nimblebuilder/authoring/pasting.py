"""Fill in a form from text that was copied out of a book."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.parts import blank, subclass_level
from nimblebuilder.booktext import gear, origins
from nimblebuilder.booktext.chapters import read_book_text
from nimblebuilder.booktext.classes import class_entry, subclass_entry
from nimblebuilder.booktext.contents import parts_in
from nimblebuilder.booktext.feats import feat_entry
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.items import ItemText, item_entry
from nimblebuilder.booktext.lines import TextLine, paragraphs, plain_lines
from nimblebuilder.booktext.outline import Outline, outline
from nimblebuilder.booktext.stat_blocks import NO_STAT_BLOCK, read_stat_blocks
from nimblebuilder.booktext.summary import as_template, short_line
from nimblebuilder.booktext.whole_book import read_part
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.renaming import ids_in, renamed
from nimblebuilder.entries.repair import repaired
from nimblebuilder.entries.rules import GrantDraft
from nimblebuilder.entries.words import words
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.packs.drafts.draft import new_id

MAX_PASTED = 100_000

_OUTLINED: dict[str, Callable[[Outline, ImportBatch], ParsedEntry]] = {
    Kind.ANCESTRY: origins.ancestry_entry,
    Kind.BACKGROUND: origins.background_entry,
    Kind.CLASS: class_entry,
    Kind.SUBCLASS: subclass_entry,
}


@dataclass(frozen=True)
class Pasted:
    """The entry, and then those that it needs. `unread` is what may change a number, and stays as text."""

    entries: list[Json]
    unread: list[str]


def pasted(text: str, context: Context) -> Pasted:
    """Read a book's text as the sort of entry that the form is for. The first line is the name."""
    if len(text) > MAX_PASTED:
        raise InputError(f"That is longer than the limit of {MAX_PASTED:,} characters. Paste one entry.")
    if not (lines := plain_lines(text)):
        raise InputError("There is no text. Paste the name, and under it the rest.")
    name, body = lines[0].text[:300], paragraphs(lines[1:])[:MAX_TEXT]
    packs = context.catalog.packs.values()
    batch = ImportBatch(
        BuiltInIndex(next((p.edition for p in packs if p.built_in and p.edition), "")), skips_built_in=False
    )
    read = _read(text, name, body, context, batch) if words().game in context.catalog.packs else None
    if read is None:
        entry = EntryDraft.from_json({**blank(context.form, name, context.checked), "kind": context.data["kind"]})
        entry.summary, entry.description = short_line(as_template(body)), body
        read = ParsedEntry(entry, _nothing_read(context))
    return _with_ids(read, context, batch)


def _nothing_read(context: Context) -> list[str]:
    if context.data["kind"] == Kind.CREATURE:
        return [f"All of its numbers. {NO_STAT_BLOCK}"]
    is_spell = context.data["kind"] == Kind.SPELL and words().game in context.catalog.packs
    return ["Its level, casting time, range and duration: the lines that give them were not found"] if is_spell else []


def _read(text: str, name: str, body: str, context: Context, batch: ImportBatch) -> ParsedEntry | None:
    form, kind = context.form, context.data["kind"]
    lines = plain_lines(text)
    if kind in _OUTLINED:
        return _read_outlined(lines, kind, context, batch)
    if kind == Kind.CREATURE:
        return _read_creature(text, batch)
    if form.has_field or form.has_slot:
        item = gear.weapon_text(text) if form.has_field else gear.armor_text(text, form.has_slot == Tag.SHIELD)
        return item_entry(item, batch.known)
    read_book_text(lines, "", Book(name=""), batch, any_feat=False)
    for made in batch.made.values():
        if made.entry.kind == kind and form.fits(made.entry.as_json()):
            casts = kind == Kind.ITEM and re.search(r"\bto cast\b|\bcan cast\b", body)
            return ParsedEntry(made.entry, unread=[*made.unread, *(["the spells that it casts"] if casts else [])])
    if kind == Kind.ITEM:
        magic, attuned = form.has_tag == Tag.MAGIC, "requires attunement" in body.lower()
        return item_entry(ItemText(name, body, magic=magic, attunement=attuned), batch.known)
    if form.has_tag == Tag.FEAT:
        return feat_entry(name, "", "", body, batch)
    return feature_entry(name, body, batch) if kind == Kind.TALENT else None


def _read_outlined(lines: list[TextLine], kind: Kind, context: Context, batch: ImportBatch) -> ParsedEntry:
    """Markdown says where each part stands. Other text is taken to be all one entry."""
    is_marked = any(line.heading for line in lines[1:])
    if is_marked and (part := next((each for each in parts_in(lines)[0] if each.kind == kind), None)):
        klass = context.entry(context.data.get("parent"))
        return read_part(replace(part, setting=klass.name) if klass else part, batch)
    parts = outline(lines, run_in=kind == Kind.ANCESTRY)
    has_features = parts.sections or kind == Kind.BACKGROUND
    return _OUTLINED[kind](parts if has_features else outline(lines, run_in=True), batch)


def _read_creature(text: str, batch: ImportBatch) -> ParsedEntry | None:
    read_stat_blocks(text, "The text", Book(name=""), batch)
    return next((ParsedEntry(made.entry, unread=made.unread) for made in batch.made.values()), None)


def _sound(entry: EntryDraft, unread: list[str]) -> Json:
    """Without any rule or field that a pack cannot hold. Those are added to `unread`."""
    sound = repaired(entry)
    if sound.data is None:
        raise InputError(f"That cannot be read: {sound.faults[-1].sentence}")
    unread += [f"{entry.name}: {fault.sentence}" for fault in sound.faults]
    return sound.data


def _features_given(read: ParsedEntry, earliest: int, taken: set[str]) -> list[EntryDraft]:
    """Each gets an id, which is then `taken`, and a rule that gives it."""
    for level, feature in read.features:
        feature.id = new_id(feature.name, taken)
        taken.add(feature.id)
        read.entry.rules.append(GrantDraft([feature.id], level=max(earliest, level)))
    return [feature for _, feature in read.features]


def _with_ids(read: ParsedEntry, context: Context, batch: ImportBatch) -> Pasted:
    """The entry keeps the form's id, and its features and helpers get ids that nothing has."""
    main, taken = read.entry, {*context.checked.draft.ids, *context.catalog.ids}
    main.id, main.parent = context.data["id"], context.data.get("parent", main.parent)
    drafts = [main, *_features_given(read, subclass_level(context), taken)]
    for part in read.parts:
        part.entry.id, part.entry.parent = new_id(part.entry.name, taken), main.id
        taken.add(part.entry.id)
        drafts += [part.entry, *_features_given(part, 1, taken)]
        read.unread += [f"{part.entry.name}: {line}" for line in part.unread]
    # The importers make an option of their own for each +1, where the gallery uses the game's.
    ours = {grants.increase_id(ability, 1): f"raise-{ability}" for ability in batch.known.abilities.values()}
    entries = [renamed(_sound(entry, read.unread), ours) for entry in drafts]
    needed = {word for data in entries for word in ids_in(data)} - taken
    helpers = [made.entry for key, made in batch.made.items() if made.helper and key in needed]
    return Pasted([*entries, *(_sound(helper, read.unread) for helper in helpers)], read.unread)
