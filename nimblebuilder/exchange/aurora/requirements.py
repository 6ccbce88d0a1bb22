"""Aurora's requirements, as our `when` formulas."""

from __future__ import annotations

import re
from collections.abc import Mapping

from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.conditions import Condition, all_of, any_of, has, negated
from nimblebuilder.entries.grants import counts_as
from nimblebuilder.exchange.aurora.elements import RACE_PARTS, Element, ElementType
from nimblebuilder.exchange.aurora.expressions import Expression, NotUnderstoodError, parse
from nimblebuilder.exchange.aurora.families import Families
from nimblebuilder.exchange.aurora.index import STANDS_ALONE, AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import Links
from nimblebuilder.exchange.aurora.numbers import StatConverter
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.notation.formula import stat_name

Facts = Mapping[str, Condition]  # what is settled about ids, for the entry in hand


class Requirements:
    """Translates requirements. What is known at import becomes True or False."""

    def __init__(
        self, index: AuroraIndex, links: Links, families: Families, numbers: StatConverter, known: BuiltInIndex
    ) -> None:
        self._index = index
        self._links = links
        self._families = families
        self._numbers = numbers
        self._known = known
        self._classes = {klass.multiclass.id: klass for klass in index.of_type[ElementType.CLASS] if klass.multiclass}
        self._held: dict[str, Condition] = {}

    def formula(self, text: str, facts: Facts) -> Condition:
        return self._formula(parse(text), facts) if text else True

    def _formula(self, expression: Expression, facts: Facts) -> Condition:
        if isinstance(expression, str):
            if expression.startswith("["):
                return self._comparison(expression.strip("[] "))
            return self._given(self._index.same_id(expression), facts)
        parts = []
        for part in expression.parts:
            parts.append(self._formula(part, facts))
            if parts[-1] is (expression.joins != "all"):
                break
        if expression.joins == "none":
            return negated(parts[0])
        return all_of(parts) if expression.joins == "all" else any_of(parts)

    def _given(self, element_id: str, facts: Facts) -> Condition:
        if element_id in facts:
            return facts[element_id]
        givers = self._index.givers.get(element_id, ())
        if givers and self.is_flag(element_id) and all(facts.get(giver.id) is False for giver, _ in givers):
            return self.settled(element_id) or False
        return self.held(element_id)

    def _comparison(self, text: str) -> Condition:
        if text in aurora_words().equipped:
            return aurora_words().equipped[text]
        name, _, value = text.rpartition(":")
        if not re.fullmatch(r"[0-9]{1,4}", value):
            if name == "primary" and (weapon := self._known.find(value, Kind.ITEM)):
                return f"worn('{weapon.id}')"
            raise NotUnderstoodError(f'the condition "{text[:80]}"')
        stat = {"level": "class_level", "character": "level"}.get(name) or self._numbers.formula(name)
        return f"{stat} >= {int(value)}"

    def is_flag(self, element_id: str) -> bool:
        """True for an id that is only there to be asked about."""
        element = self._index.by_id.get(element_id)
        if element:
            return element.type == ElementType.FLAG and not element.rules
        return bool(re.search(aurora_words().flags, element_id)) and not self._links.of(element_id)

    def settled(self, element_id: str) -> bool | None:
        """Aurora's switches for optional rules are set once, for all."""
        meanings = aurora_words()
        if element_id.upper() in meanings.always_by_edition.get(self._known.edition, ()):
            return True
        if re.search(meanings.never, element_id, re.I):
            return False
        return True if re.search(meanings.always, element_id, re.I) else None

    def held(self, element_id: str) -> Condition:
        if element_id not in self._held:
            self._held[element_id] = False  # for elements that grant each other
            self._held[element_id] = self._work_out(element_id)
        return self._held[element_id]

    def _work_out(self, element_id: str) -> Condition:
        """The condition under which a character has the element with this id."""
        index, links = self._index, self._links
        if (settled := self.settled(element_id)) is not None:
            return settled
        if klass := self._classes.get(element_id):
            return all_of([self.held(klass.id), "classes > 1"])
        if element_id in aurora_words().held:
            return aurora_words().held[element_id]
        element, link = index.by_id.get(element_id), links.of(element_id)
        if link and link.mode:
            return f"{'expert' if link.mode == Mode.EXPERTISE else 'proficient'}('{link.id}')"
        if link:
            ours = self._known.catalog.get(link.id)
            if ours and ours.kind == Kind.LANGUAGE:
                return f"proficient('{link.id}')"
            is_ancestry = ours and ours.kind == Kind.ANCESTRY and not ours.parent
            return any_of([has(link.id), f"count('{counts_as(link.id)}')" if is_ancestry else False])
        if element and element.type in (ElementType.SUBCLASS, *RACE_PARTS):
            return has(*(member.id for member in self._families.members.get(element, ())))
        givers = index.givers.get(element_id, ())
        within = [self._from(giver, grant.level) for giver, grant in givers if giver in links.inside]
        offered = element and (element.type in STANDS_ALONE or element in index.askers)
        is_ours = offered or any(giver not in links.inside for giver, _ in givers)
        return any_of([has(entry_id(element_id)) if is_ours else False, *within])

    def _from(self, giver: Element, level: int) -> Condition:
        ours = self._links.inside[giver]
        if ours.kind == Kind.CLASS:
            level = max(level, self._index.first_level(giver))
            return f"{stat_name(ours.id)}_level >= {level}" if level > 1 else has(ours.id)
        return has(ours.id)
