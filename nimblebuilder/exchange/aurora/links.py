"""Which elements the built-in packs already have."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.names import gist
from nimblebuilder.exchange.aurora.elements import ITEMS, RACE_PARTS, Element, ElementType
from nimblebuilder.exchange.aurora.index import STANDS_ALONE, AuroraIndex, entry_id, is_core, is_newer
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Mode

_KINDS = {
    ElementType.CLASS: Kind.CLASS,
    ElementType.SUBCLASS: Kind.SUBCLASS,
    ElementType.RACE: Kind.ANCESTRY,
    ElementType.SUBRACE: Kind.ANCESTRY,
    ElementType.BACKGROUND: Kind.BACKGROUND,
}
_EVERYWHERE = {ElementType.SPELL: Kind.SPELL, ElementType.LANGUAGE: Kind.LANGUAGE} | dict.fromkeys(ITEMS, Kind.ITEM)
_SHARED = (
    *STANDS_ALONE,
    ElementType.SUBCLASS,
    *RACE_PARTS,
    ElementType.PROFICIENCY,
    ElementType.FLAG,
    ElementType.INCREASE,
)


@dataclass(frozen=True)
class ElementLink:
    """One of our entries, or an imported item that one is proficient with. `mode` is how a grant gives it."""

    id: str
    mode: Mode | None = None


class Links:
    """Which of Aurora's elements are entries that we have already.

    `inside` are the elements that one of our entries stands for, whether or not each has an entry of its own.
    """

    def __init__(self, index: AuroraIndex, known: BuiltInIndex) -> None:
        self._index, self._known = index, known
        self.entries: dict[Element, Entry] = {}
        self.inside: dict[Element, Entry] = {}
        for element in index.elements:
            if entry := self._by_name(element):
                self.entries[element] = self.inside[element] = entry
        for element, entry in list(self.entries.items()):
            if element.rules and element.type not in _EVERYWHERE:
                self._link_parts(element, entry)
        items = [element for kind in ITEMS for element in index.of_type[kind]]
        self._items = {gist(item.name): item for item in items} | {
            item.setter("proficiency").lower(): item for item in items
        }

    def _by_name(self, element: Element) -> Entry | None:
        known, name = self._known, element.name
        if element.type in _EVERYWHERE:
            if plus := re.fullmatch(r"(\w+),? \+(\d)", name):
                return known.catalog.get(f"{plus[1].lower()}-{plus[2]}")
            return known.find(name, _EVERYWHERE[ElementType(element.type)])
        if not (is_core(element) or (known.is_newer and not self._index.book(element).playtest)):
            return None
        if element.type == ElementType.FEAT:
            variety = known.find(name, Kind.TALENT) if "(" in name and is_newer(element) else None
            return known.feat(name) or variety
        return known.find(name, _KINDS[ElementType(element.type)]) if element.type in _KINDS else None

    def _link_parts(self, top: Element, entry: Entry) -> None:
        ours = {gist(name): part for part in self._known.parts_of(entry) for name in (*part.aliases, part.name)}
        found = [top]
        for owner in found:
            granted = [part for grant in owner.grants if (part := self._index.by_id.get(grant.id))]
            offered = [option for select in owner.selects for option in self._index.options(select)]
            for part in (*granted, *offered):
                if part.type in _SHARED or part in self.inside:
                    continue
                names = (part.plain_name, part.sheet_name, re.sub(r"^.*: |\s?\(.*", "", part.plain_name))
                same = next((ours[gist(name)] for name in names if gist(name) in ours), None)
                if same and (is_core(part) or part in granted):
                    self.entries[part] = same
                if part in self.entries or part in granted:
                    self.inside[part] = same or entry
                    found.append(part)

    def of(self, element_id: str) -> ElementLink | None:
        element = self._index.by_id.get(element_id)
        if not element:
            return self._by_words(element_id)
        if element in self.entries:
            return ElementLink(self.entries[element].id)
        if element.type == ElementType.PROFICIENCY:
            inner = re.sub(r"^[^(]*\((.*)\)$", r"\1", element.name)
            mode = Mode.EXPERTISE if "expertise" in element.name.lower() else Mode.PROFICIENCY
            if ours := self._known.training(inner):
                return ElementLink(ours.id, mode)
            if item := self._items.get(element.id) or self._items.get(gist(inner)):
                return ElementLink(self.entries[item].id if item in self.entries else entry_id(item.id), mode)
        return None

    def _by_words(self, element_id: str) -> ElementLink | None:
        known = self._known
        if other := self._index.all.get(element_id):  # of the other edition
            ours = known.find(other.name, _EVERYWHERE[ElementType(other.type)]) if other.type in _EVERYWHERE else None
            return ElementLink(ours.id) if ours else None
        # A flag that these files give is converted afresh, or importing them again would give other rules.
        is_own_flag = element_id in self._index.givers and re.search(aurora_words().flags, element_id)
        if known.was_imported(entry_id(element_id)) and not is_own_flag:
            return ElementLink(entry_id(element_id))
        found = re.search(rf"_({'|'.join(aurora_words().id_words)})_(.+)", element_id)
        if not found or not re.match(aurora_words().core_ids, element_id):
            return None
        parts, wanted = found[2].split("_"), aurora_words().id_words[found[1]]
        for start in range(len(parts)):
            name = " ".join(parts[start:])
            if wanted == Kind.PROFICIENCY and (ours := known.training(name)):
                return ElementLink(ours.id, Mode.EXPERTISE if "expertise" in element_id else Mode.PROFICIENCY)
            ours = known.find(name, Kind(wanted)) if wanted in list(Kind) else known.tagged(name, wanted)
            if ours and (not start or wanted != Kind.SPELL or parts[start - 1].endswith("s")):  # a wizard's name
                return ElementLink(ours.id)
        return None
