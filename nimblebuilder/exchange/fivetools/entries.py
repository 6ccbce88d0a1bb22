"""Turn 5etools' things into entries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.booktext.collecting import ON_EVERY_LIST
from nimblebuilder.booktext.stat_blocks import add_block
from nimblebuilder.booktext.topics import stated_by
from nimblebuilder.entries.batch import ImportBatch, optional_gear_of
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.texts import texts_in
from nimblebuilder.entries.tidy import drop_dangling, name_apart, tidy_rules
from nimblebuilder.exchange.fivetools import things
from nimblebuilder.exchange.fivetools.classes import Classes
from nimblebuilder.exchange.fivetools.copies import versions
from nimblebuilder.exchange.fivetools.features import feature, stated_in
from nimblebuilder.exchange.fivetools.gains import Gains, feature_tag
from nimblebuilder.exchange.fivetools.index import MISSHAPEN, FiveToolsIndex, Thing
from nimblebuilder.exchange.fivetools.magic import SpellListConverter
from nimblebuilder.exchange.fivetools.monsters import block_of
from nimblebuilder.exchange.fivetools.needs import needs
from nimblebuilder.exchange.fivetools.origins import Origins
from nimblebuilder.exchange.fivetools.text import listed, name_in, text_of
from nimblebuilder.model.words import Kind, Tag


def convert(index: FiveToolsIndex, batch: ImportBatch, progress: Callable[[float], object]) -> None:
    index.settle()
    _ThingConverter(index, batch).run(progress)


class _ThingConverter:
    """Hands each thing in the files to the converter for its sort."""

    def __init__(self, index: FiveToolsIndex, batch: ImportBatch) -> None:
        self._index, self._batch, self._known = index, batch, batch.known
        self._gains, self._magic = Gains(index, batch), SpellListConverter(index, batch)
        self._classes = Classes(index, self._gains, self._magic, batch, self._keep)
        self._origins = Origins(index, self._gains, self._magic, batch, self._keep)
        self._short_books: dict[str, str] = {}
        fields = ("additionalspells", "classspells", "subclassspells")
        given = [thing.data.get(field) for thing in index.things.values() for field in fields]
        self._spells_given = {name_in(text).lower() for text in texts_in(given)}

    def run(self, progress: Callable[[float], object]) -> None:
        readers: dict[str, Callable[[Thing, list[str]], EntryDraft]] = {
            "spell": self._spell,
            **dict.fromkeys(("baseitem", "item", "magicvariant"), self._item),
            "language": self._language,
            **dict.fromkeys(("feat", "optionalfeature"), self._talent),
            "race": self._origins.race,
            "subrace": self._origins.subrace,
            "background": self._origins.background,
            "class": self._classes.klass,
            "subclass": self._classes.subclass,
        }
        wanted = [thing for sort in readers for thing in self._index.of_sort(sort) if thing.name]
        for done, thing in enumerate(wanted):
            progress(done / len(wanted))
            if self._index.ours(thing):
                self._batch.duplicates.append(thing.name)
                continue
            try:
                more = versions(thing.data) if thing.sort in ("race", "subrace") else ()
                for one in (thing, *(replace(thing, data=data) for data in more)):
                    lost: list[str] = []
                    self._keep(one, readers[one.sort](one, lost), lost)
            except MISSHAPEN as error:
                self._index.leave_out(thing, error)
        for thing in self._index.of_sort("monster"):
            try:
                add_block(block_of(thing.data), thing.file, self._index.book(thing), self._batch)
            except MISSHAPEN as error:
                self._index.leave_out(thing, error)
        drop_dangling(self._batch, self._short_books)
        name_apart(self._batch, self._short_books)

    def _keep(self, thing: Thing, entry: EntryDraft, lost: list[str]) -> None:
        entry.id, entry.rules = thing.id, tidy_rules(entry.rules)
        self._short_books[thing.id] = self._index.abbreviation(thing)
        book = self._index.book(thing)
        self._batch.add(
            entry, lost, optional_gear_of(book) if entry.kind == Kind.ITEM and "age" in thing.data else book
        )

    def _spell(self, thing: Thing, lost: list[str]) -> EntryDraft:
        lists = self._magic.lists[thing.id]
        if not lists and thing.name.lower() not in self._spells_given:
            lists = list(self._known.casting_abilities)
            lost.append(ON_EVERY_LIST)
        return things.spell(thing.data, lists, self._known)

    def _item(self, thing: Thing, lost: list[str]) -> EntryDraft:
        item = things.item(thing.data, self._known)
        lost += item.unread
        return item.entry

    def _language(self, thing: Thing, lost: list[str]) -> EntryDraft:
        text = text_of(thing.data.get("entries"))
        return EntryDraft(Kind.LANGUAGE, thing.name, description=text, tags=[Tag.UNUSUAL])

    def _talent(self, thing: Thing, lost: list[str]) -> EntryDraft:
        """A feat, or an option such as an invocation."""
        given = [
            *self._gains.rules(thing, lost),
            *self._magic.rules(thing, lost),
            *self._classes.progressions(thing, lost),
        ]
        parsed = feature(thing.data, stated_in(thing.data) | stated_by(given, self._known.catalog), self._batch)
        entry = parsed.entry
        lost += parsed.unread
        entry.rules += given
        if thing.sort == "feat":
            entry.tags.append(Tag.FEAT)
        entry.tags += [
            feature_tag(str(kind)) for kind in listed(thing.data.get("featuretype") or thing.data.get("category"))
        ]
        entry.requires = needs(thing, self._index, self._known, lost)
        entry.repeatable = bool(thing.data.get("repeatable"))
        return entry
