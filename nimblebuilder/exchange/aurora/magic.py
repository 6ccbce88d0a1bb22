"""Spellcasting, spell lists, and what a spell is cast with."""

from __future__ import annotations

import re

from nimblebuilder.booktext.spells import list_tag
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.rules import CastingDraft, RewordDraft, RuleDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import Element, ElementType, XmlCasting, XmlStat
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError, as_filter, either, parse
from nimblebuilder.exchange.aurora.index import AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import Links
from nimblebuilder.exchange.aurora.numbers import StatConverter
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold, squashed

SLOTS = "$(spellcasting:slots)"
_LIST = "$(spellcasting:list)"


def is_slots(stat: XmlStat) -> bool:
    return ":spellcasting:slot" in stat.name


class SpellcastingConverter:
    """Turns `<spellcasting>` into casting rules, and spell lists into filters."""

    def __init__(self, index: AuroraIndex, links: Links, numbers: StatConverter, batch: ImportBatch) -> None:
        self._index = index
        self._links = links
        self._numbers = numbers
        self._batch = batch
        self._named = {squashed(spell.name): spell for spell in index.of_type[ElementType.SPELL]}
        self._schools = {
            *words().schools,
            *(fold(spell.setter("school")) for spell in index.of_type[ElementType.SPELL]),
        }
        self._ours_on: dict[str, list[str]] = {}  # our spells, by the lists that only the imported classes have
        for spell in index.of_type[ElementType.SPELL]:
            if spell in links.entries:
                for name in spell.supports:
                    if name not in batch.known.casting_abilities:
                        self._ours_on.setdefault(name, []).append(links.entries[spell].id)

    def spell_id(self, element_id: str) -> str:
        """Our id for a spell. Nothing if it is in no pack."""
        if link := self._links.of(element_id):
            return link.id
        return entry_id(spell.id) if (spell := self._index.by_id.get(element_id)) else ""

    def filter(self, supports: str, casting: XmlCasting | None, name: str) -> list[str]:
        """The terms of a filter for a choice of spells. `name` is that of the casting, which may be one of ours."""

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
            if word in aurora_words().spell_words:
                return [aurora_words().spell_words[word]]
            spell = self._named.get(squashed(word)) if word not in self._index.castings else None
            if spell or word.startswith("id_"):
                return [self.spell_id(spell.id if spell else word) or entry_id(word)]
            return [either(list_tag(word), *self._ours_on.get(word, ()))]

        return as_filter(parse(supports), terms)

    def rules(self, element: Element, lost: list[str]) -> list[RuleDraft]:
        rules: list[RuleDraft] = []
        for casting in element.castings:
            try:
                rules += self._extension(casting) if casting.extends else self._casting(casting, element)
            except NotUnderstoodError as error:
                lost.append(str(error))
        if not element.castings and any(
            is_slots(stat) and stat.name not in self._index.readers for stat in element.stats
        ):
            lost.append("its change to spell slots")
        return rules

    def _extension(self, casting: XmlCasting) -> list[RuleDraft]:
        added = [text.lower() for text in casting.added]
        spells = either(*(self.spell_id(text) for text in added if re.fullmatch(r"id_\w+", text)))
        filters = [self.filter(text, None, "") for text in added if not re.fullmatch(r"id_\w+", text)]
        names = [casting.name] if casting.name else [*self._batch.known.casting_abilities, *self._index.castings]
        tags = list(dict.fromkeys(map(list_tag, names)))
        return [RewordDraft(tags=tags, applies_to=[*terms, Kind.SPELL]) for terms in ([spells], *filters) if all(terms)]

    def _casting(self, casting: XmlCasting, element: Element) -> list[RuleDraft]:
        ability = self._batch.known.abilities.get(casting.ability)
        if not ability:
            raise NotUnderstoodError(f'spellcasting with "{casting.ability[:40]}"')
        if element.type.startswith((ElementType.FEAT, "rac")):
            return []  # its spells name the ability themselves
        progression = ""
        if any(map(any, slots := self._slots(casting, element))):
            given = " ".join(grant.id for grant in element.grants)
            like = next((table for word, table in aurora_words().multiclass.items() if word in given), "")
            progression = classes.progression(slots, casting.name.title(), self._batch, like)
        rules = [CastingDraft(ability, progression), *self._extension(casting)]
        if casting.prepares and f"{casting.name}:spellcasting:prepare" in self._index.writers:
            spell_list = self.filter(_LIST, casting, casting.name) if casting.knows_list else []
            count = self._numbers.formula(f"{casting.name}:spellcasting:prepare")
            rules.append(classes.prepare(casting.name, spell_list, count))
        return rules

    def _slots(self, casting: XmlCasting, element: Element) -> list[list[int]]:
        rows = [[0] * 9 for _ in classes.LEVELS]
        for stat in (stat for part in self._index.parts(element) for stat in part.stats):
            if found := re.fullmatch(rf"{re.escape(casting.name)}:spellcasting:slots:([1-9])", stat.name):
                if not re.fullmatch(r"-?[0-9]{1,2}", stat.value):
                    raise NotUnderstoodError("its table of spell slots")
                for row in rows[max(stat.level, self._index.first_level(element), 1) - 1 :]:
                    row[int(found[1]) - 1] += int(stat.value)
        return rows
