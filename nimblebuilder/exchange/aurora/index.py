"""The elements that belong to one edition, and who grants, selects and reads what."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import (
    ITEMS,
    Element,
    ElementFile,
    ElementType,
    XmlCasting,
    XmlGrant,
    XmlSelect,
    XmlStat,
)
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError, holds, parse, words_in
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.entry import Book

# What a player picks for itself, and not because another element grants it.
STANDS_ALONE = (
    ElementType.CLASS,
    ElementType.RACE,
    ElementType.BACKGROUND,
    ElementType.FEAT,
    ElementType.SPELL,
    ElementType.LANGUAGE,
    *ITEMS,
)
PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")


def entry_id(element_id: str) -> str:
    return id_from(element_id.removeprefix("id_").replace("_", "-"))


def is_newer(element: Element) -> bool:
    return _matches(words().newer_books, element.source)


def is_core(element: Element) -> bool:
    return _matches(words().core_books, element.source)


@cache
def _matches(pattern: str, source: str) -> bool:
    return bool(re.search(pattern, source, re.I))


def sort_of(element: Element) -> tuple[str, str]:
    """The same for two printings of one thing."""
    return ElementType.ITEM if element.type in ITEMS else element.type, gist(element.plain_name)


class AuroraIndex:
    """The elements of all the files, to be found by id, by what selects them and by book."""

    def __init__(self, files: Iterable[ElementFile], batch: ImportBatch) -> None:
        files = list(files)
        self.all = {element.id: element for file in files for element in file.elements}
        for more in (more for file in files for more in file.appended):
            if element := self.all.get(more.id):
                element.supports += more.supports
                element.rules += more.rules
                element.castings += more.castings
        self._sources = {gist(e.name): e for e in self.all.values() if e.type == ElementType.SOURCE}
        self.by_id = self._of_edition(batch)
        self.elements = list(dict.fromkeys(self.by_id.values()))
        self.of_type: defaultdict[str, list[Element]] = defaultdict(list)
        self.givers: defaultdict[str, list[tuple[Element, XmlGrant]]] = defaultdict(list)
        self.writers: defaultdict[str, list[tuple[Element, XmlStat]]] = defaultdict(list)
        self.readers: defaultdict[str, list[Element]] = defaultdict(list)
        self.castings: dict[str, XmlCasting] = {}
        self.mentioned: set[str] = set()  # the ids that some requirement names
        self._options: dict[tuple[str, str], list[Element]] = {}
        self._parts: dict[Element, list[Element]] = {}
        for element in self.elements:
            self._add(element)
        self.askers: defaultdict[Element, list[tuple[Element, XmlSelect]]] = defaultdict(list)
        for element in self.elements:
            for select in element.selects:
                if select.type not in (ElementType.SPELL, ElementType.FEAT):
                    for option in self.options(select):
                        self.askers[option].append((element, select))

    def _of_edition(self, batch: ImportBatch) -> dict[str, Element]:
        """The id of an element that the newer edition prints again leads to the newer one."""
        newer = {
            sort_of(e): e for e in self.all.values() if is_newer(e) and e.type in (*STANDS_ALONE, ElementType.SUBCLASS)
        }
        kept = {}
        twins = self._twins() if batch.known.is_newer else {}
        for element in self.all.values():
            if element.setter("category").lower() in aurora_words().not_content:
                continue
            if is_newer(element) == batch.known.is_newer:
                kept[element.id] = element
                continue
            if batch.known.is_newer:
                kept[element.id] = twins.get(element) or newer.get(sort_of(element), element)
            if kept.get(element.id) is not element and element.type in (*STANDS_ALONE, ElementType.SUBCLASS):
                batch.other_edition.append(element.name)
        return kept

    def _twins(self) -> dict[Element, Element]:
        """Older options, such as maneuvers, each with the newer one of its name that takes its place."""
        twins = {}
        for newer in (element for element in self.all.values() if is_newer(element) and element.supports):
            for older in filter(None, map(self.all.get, re.findall(r"id_\w+", newer.requirements.lower()))):
                if sort_of(older) == sort_of(newer) and not is_newer(older):
                    twins[older] = newer
                    newer.supports += [support for support in older.supports if support not in newer.supports]
        return twins

    def _add(self, element: Element) -> None:
        self.of_type[element.type].append(element)
        rules = [*element.rules, *(element.multiclass.rules if element.multiclass else ())]
        conditions = " ".join([element.requirements, *(rule.requirements for rule in rules)]).lower()
        self.mentioned.update(re.findall(r"id_\w+", conditions))
        read = [found for part in element.sheet for found in PLACEHOLDER.findall(f"{part.text} {part.usage}")]
        read += re.findall(r"\[([^\[\]]*):\d+\]", conditions)
        for rule in rules:
            if isinstance(rule, XmlGrant):
                self.givers[self.same_id(rule.id)].append((element, rule))
            elif isinstance(rule, XmlStat):
                self.writers[rule.name].append((element, rule))
                read += [] if rule.inline else [rule.value.removeprefix("-"), rule.maximum]
        for name in dict.fromkeys(re.sub(r":half(?::up|:down)?$", "", name.strip().lower()) for name in read):
            self.readers[name].append(element)
        self.castings |= {casting.name: casting for casting in element.castings if not casting.extends}

    def same_id(self, element_id: str) -> str:
        return element.id if (element := self.by_id.get(element_id)) else element_id

    def book(self, element: Element) -> Book:
        source = self._sources.get(gist(element.source))
        date = re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)", source.setter("release")) if source else None
        playtest = bool(source and source.says("playtest")) or element.source.lower().startswith("unearthed arcana")
        name = source.name if source else element.source
        return Book(name=name, published="-".join(date.groups()) if date else "", playtest=playtest)

    def abbreviation(self, element: Element) -> str:
        source = self._sources.get(gist(element.source))
        return (source and source.setter("abbreviation")) or element.source

    def options(self, select: XmlSelect) -> list[Element]:
        """The elements that a `<select>` offers. Of two printings, the newer."""
        if (key := (select.type, select.supports)) not in self._options:
            found: list[Element] = []
            with suppress(NotUnderstoodError):
                wanted = parse(select.supports)
                named = {self.same_id(word): word for word in words_in(wanted)}
                needs_a_word, words = not holds(wanted, lambda _: False), {*words_in(wanted)}
                for element in self.of_type[select.type]:
                    if needs_a_word and element.id not in named and words.isdisjoint(element.supports):
                        continue  # most are ruled out so, far more quickly
                    if holds(wanted, {named.get(element.id), *element.supports}.__contains__):
                        found.append(element)
            newer = {sort_of(element) for element in found if is_newer(element)}
            self._options[key] = [element for element in found if is_newer(element) or sort_of(element) not in newer]
        return self._options[key]

    def parts(self, element: Element) -> list[Element]:
        """It, what it grants, and what that grants."""
        if element not in self._parts:
            found, seen = [element], {element}
            for owner in found:
                for part in filter(None, (self.by_id.get(grant.id) for grant in owner.grants)):
                    if part not in seen:
                        seen.add(part)
                        found.append(part)
            self._parts[element] = found
        return self._parts[element]

    def first_level(self, element: Element) -> int:
        """The earliest at which anything grants it."""
        return min((grant.level or 1 for _, grant in self.givers.get(element.id, ())), default=1)
