"""Spellcasting, spell lists, and what a spell is cast with."""

from __future__ import annotations

import re

from nimblebuilder.exchange.content import classes
from nimblebuilder.exchange.content.aurora.elements import Casting, Element, Stat, Type
from nimblebuilder.exchange.content.aurora.expressions import NotUnderstoodError, as_filter, either, parse
from nimblebuilder.exchange.content.aurora.links import Links
from nimblebuilder.exchange.content.aurora.numbers import Numbers
from nimblebuilder.exchange.content.aurora.shelf import Shelf, entry_id
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.spells import list_tag
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold, squashed

SLOTS = "$(spellcasting:slots)"
_LIST = "$(spellcasting:list)"


def is_slots(stat: Stat) -> bool:
    return ":spellcasting:slot" in stat.name


class Magic:
    def __init__(self, shelf: Shelf, links: Links, numbers: Numbers, harvest: Harvest) -> None:
        self._shelf, self._links, self._numbers, self._harvest = shelf, links, numbers, harvest
        self._named = {squashed(spell.name): spell for spell in shelf.of_type[Type.SPELL]}
        self._schools = {*words().schools, *(fold(spell.setter("school")) for spell in shelf.of_type[Type.SPELL])}
        self._ours_on: dict[str, list[str]] = {}  # our spells, by the lists that only the imported classes have
        for spell in shelf.of_type[Type.SPELL]:
            for name in spell.supports if spell in links.entries else ():
                if name not in harvest.known.casting_abilities:
                    self._ours_on.setdefault(name, []).append(links.entries[spell].id)

    def spell_id(self, element_id: str) -> str:
        """Nothing if it is in no pack."""
        if link := self._links.of(element_id):
            return link.id
        return entry_id(spell.id) if (spell := self._shelf.by_id.get(element_id)) else ""

    def filter(self, supports: str, casting: Casting | None, name: str) -> list[str]:
        """`name` is that of the casting, which may be one of ours."""

        def terms(word: str) -> list[str]:
            if word == SLOTS:
                return [Tag.LEVELED.value]
            if word == _LIST:
                if not name:
                    raise NotUnderstoodError("a choice of spells that names no list")
                own = casting.spell_list if casting and _LIST not in casting.spell_list.lower() else ""
                return [either(term, list_tag(name)) for term in as_filter(parse(own or name), terms)]
            if re.fullmatch(r"[0-9]", word):
                return [f"level-{word}" if int(word) else Tag.CANTRIP.value]
            if word == Tag.RITUAL or fold(word) in self._schools:
                return [fold(word)]
            if word in words().aurora.spell_words:
                return [words().aurora.spell_words[word]]
            spell = self._named.get(squashed(word)) if word not in self._shelf.castings else None
            if spell or word.startswith("id_"):
                return [self.spell_id(spell.id if spell else word) or entry_id(word)]
            return [either(list_tag(word), *self._ours_on.get(word, ()))]

        return as_filter(parse(supports), terms)

    def rules(self, element: Element, lost: list[str]) -> list[Json]:
        rules: list[Json] = []
        for casting in element.castings:
            try:
                rules += self._extension(casting) if casting.extends else self._casting(casting, element)
            except NotUnderstoodError as error:
                lost.append(str(error))
        if not element.castings and any(
            is_slots(stat) and stat.name not in self._shelf.readers for stat in element.stats
        ):
            lost.append("its change to spell slots")
        return rules

    def _extension(self, casting: Casting) -> list[Json]:
        added = [text.lower() for text in casting.added]
        spells = either(*(self.spell_id(text) for text in added if re.fullmatch(r"id_\w+", text)))
        filters = [self.filter(text, None, "") for text in added if not re.fullmatch(r"id_\w+", text)]
        names = [casting.name] if casting.name else [*self._harvest.known.casting_abilities, *self._shelf.castings]
        reword = {"tags": list(dict.fromkeys(map(list_tag, names)))}
        return [{"for": [*terms, Kind.SPELL.value], "reword": reword} for terms in ([spells], *filters) if all(terms)]

    def _casting(self, casting: Casting, element: Element) -> list[Json]:
        ability = self._harvest.known.abilities.get(casting.ability)
        if not ability:
            raise NotUnderstoodError(f'spellcasting with "{casting.ability[:40]}"')
        if element.type.startswith((Type.FEAT, "rac")):
            return []  # its spells name the ability themselves
        rule: Json = {"ability": ability}
        if any(map(any, slots := self._slots(casting, element))):
            given = " ".join(grant.id for grant in element.grants)
            like = next((table for word, table in words().aurora.multiclass.items() if word in given), "")
            rule["progression"] = classes.progression(slots, casting.name.title(), self._harvest, like)
        rules = [{"casting": rule}, *self._extension(casting)]
        if casting.prepares and f"{casting.name}:spellcasting:prepare" in self._shelf.writers:
            spell_list = self.filter(_LIST, casting, casting.name) if casting.knows_list else []
            count = self._numbers.formula(f"{casting.name}:spellcasting:prepare")
            rules.append(classes.prepare(casting.name, spell_list, count))
        return rules

    def _slots(self, casting: Casting, element: Element) -> list[list[int]]:
        rows = [[0] * 9 for _ in classes.LEVELS]
        for stat in (stat for part in self._shelf.parts(element) for stat in part.stats):
            if found := re.fullmatch(rf"{re.escape(casting.name)}:spellcasting:slots:([1-9])", stat.name):
                if not re.fullmatch(r"-?[0-9]{1,2}", stat.value):
                    raise NotUnderstoodError("its table of spell slots")
                for row in rows[max(stat.level, self._shelf.first_level(element), 1) - 1 :]:
                    row[int(found[1]) - 1] += int(stat.value)
        return rows
