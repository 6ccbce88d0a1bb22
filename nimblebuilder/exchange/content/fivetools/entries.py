"""Turn 5etools' things into entries."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.exchange.content.fivetools import things
from nimblebuilder.exchange.content.fivetools.classes import Classes
from nimblebuilder.exchange.content.fivetools.copies import versions
from nimblebuilder.exchange.content.fivetools.features import feature, stated_in
from nimblebuilder.exchange.content.fivetools.gains import Gains, feature_tag
from nimblebuilder.exchange.content.fivetools.magic import Magic
from nimblebuilder.exchange.content.fivetools.needs import needs
from nimblebuilder.exchange.content.fivetools.origins import Origins
from nimblebuilder.exchange.content.fivetools.shelf import MISSHAPEN, Shelf, Thing
from nimblebuilder.exchange.content.fivetools.text import listed, text_of
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.loose import ON_EVERY_LIST
from nimblebuilder.exchange.content.tidy import drop_dangling, name_apart, tidy_rules
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Tag


def convert(shelf: Shelf, harvest: Harvest, progress: Callable[[float], object]) -> None:
    shelf.settle()
    _Converter(shelf, harvest).run(progress)


class _Converter:
    def __init__(self, shelf: Shelf, harvest: Harvest) -> None:
        self._shelf, self._harvest, self._known = shelf, harvest, harvest.known
        self._gains, self._magic = Gains(shelf, harvest), Magic(shelf, harvest)
        self._classes = Classes(shelf, self._gains, self._magic, harvest, self._keep)
        self._origins = Origins(shelf, self._gains, self._magic, harvest, self._keep)
        self._short_books: dict[str, str] = {}
        fields = ("additionalspells", "classspells", "subclassspells")
        self._spells_given = json.dumps(
            [[t.data.get(f) for f in fields] for t in shelf.things.values()], ensure_ascii=False
        ).lower()

    def run(self, progress: Callable[[float], object]) -> None:
        readers: dict[str, Callable[[Thing, list[str]], Json]] = {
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
        wanted = [thing for sort in readers for thing in self._shelf.of_sort(sort) if thing.name]
        for done, thing in enumerate(wanted):
            progress(done / len(wanted))
            if self._shelf.ours(thing):
                self._harvest.duplicates.append(thing.name)
                continue
            try:
                more = versions(thing.data) if thing.sort in ("race", "subrace") else ()
                for one in (thing, *(replace(thing, data=data) for data in more)):
                    lost: list[str] = []
                    self._keep(one, readers[one.sort](one, lost), lost)
            except MISSHAPEN as error:
                self._shelf.leave_out(thing, error)
        drop_dangling(self._harvest, self._short_books)
        name_apart(self._harvest, self._short_books)

    def _keep(self, thing: Thing, entry: Json, lost: list[str]) -> None:
        entry["rules"] = tidy_rules(entry.get("rules", ()))
        self._short_books[thing.id] = self._shelf.abbreviation(thing)
        self._harvest.add({"id": thing.id, **entry}, lost, self._shelf.book(thing))

    def _spell(self, thing: Thing, lost: list[str]) -> Json:
        lists = self._magic.lists[thing.id]
        if not lists and f'"{thing.name.lower()}' not in self._spells_given:
            lists = list(self._known.casting_abilities)
            lost.append(ON_EVERY_LIST)
        return things.spell(thing.data, lists, self._known)

    def _item(self, thing: Thing, lost: list[str]) -> Json:
        entry, more = things.item(thing.data, self._known)
        lost += more
        return entry

    def _language(self, thing: Thing, lost: list[str]) -> Json:
        text = text_of(thing.data.get("entries"))
        return {"kind": Kind.LANGUAGE.value, "name": thing.name, "description": text, "tags": [Tag.UNUSUAL.value]}

    def _talent(self, thing: Thing, lost: list[str]) -> Json:
        entry, more = feature(thing.data, stated_in(thing.data), self._harvest)
        lost += more
        entry["rules"] += [
            *self._gains.rules(thing, lost),
            *self._magic.rules(thing, lost),
            *self._classes.progressions(thing, lost),
        ]
        kinds = listed(thing.data.get("featuretype") or thing.data.get("category"))
        entry["tags"] = [
            *([Tag.FEAT.value] if thing.sort == "feat" else []),
            *(feature_tag(str(kind)) for kind in kinds),
        ]
        requires = needs(thing, self._shelf, self._known, lost)
        return entry | {"requires": requires, "repeatable": bool(thing.data.get("repeatable"))}
