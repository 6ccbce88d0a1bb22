"""Turn a form's answers into a ruling, which is an ordinary entry."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from nimblebuilder.authoring.house_rules.forms import Answer, Answers, Form, Slot, Way, house_rule_forms
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.conditions import all_of
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.entries.rules import one_of
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Area, Kind
from nimblebuilder.notation.text import fold, is_blank, listed
from nimblebuilder.packs.loading.catalog import Catalog

_PLACEHOLDER = re.compile(r"<(\w+)(?:\.(\w+))?>")
_FORM, _WAY = "form", "way"  # among a ruling's answers
_LAST = 20  # the order of its line on a sheet


class _NoSuchFill(Exception):
    """The option that was picked has no such fill, so the rule that needs it is left out."""


@dataclass(frozen=True)
class HouseRule:
    """A form, and what was picked on it."""

    form: Form
    way: Way
    answers: Answers

    @staticmethod
    def blank(form: Form, way: Way) -> HouseRule:
        return HouseRule(form, way, {slot.id: slot.first_answer for slot in (*form.slots, *way.slots)})

    @staticmethod
    def behind(ruling: Json) -> HouseRule | None:
        """None for a ruling that no form of ours made."""
        stored = ruling.get("answers") or {}
        form = next((form for form in house_rule_forms().forms if form.id == stored.get(_FORM)), None)
        way = next((way for way in form.ways if way.when == stored.get(_WAY, "")), None) if form else None
        if form is None or way is None:
            return None
        usual = HouseRule.blank(form, way).answers
        kept: dict[str, Any] = {name: value for name, value in stored.items() if type(value) is type(usual.get(name))}
        return HouseRule(form, way, {**usual, **kept})

    def as_searched_for(self, typed: str) -> HouseRule:
        """With the first option picked that has the word in it."""
        word, rule = fold(typed).removesuffix("s"), self
        for slot in self.slots if len(word) > 2 else ():
            found = next((option for option in slot.options if word in fold(option.label)), None)
            rule = rule.with_answer(slot, found.id) if found else rule
        return rule

    def with_answer(self, slot: Slot, answer: Answer) -> HouseRule:
        return HouseRule(self.form, self.way, {**self.answers, slot.id: answer})

    @property
    def slots(self) -> list[Slot]:
        return self.form.asked(self.way, self.answers)

    @property
    def condition(self) -> str:
        """Under which rules it holds. A creature has no class, and is not touched by what is for characters only."""
        when = all_of([self.way.when or True, "classes" if self.way.characters_only else True])
        return "" if when is True else str(when)


class RulingWriter:
    """Fills in one form's templates. Raises `InputError` for an answer that is missing."""

    def __init__(self, rule: HouseRule, catalog: Catalog) -> None:
        self._rule, self._catalog = rule, catalog
        self._slots = {slot.id: slot for slot in rule.slots}
        for slot in rule.slots:
            self._check(slot, rule.answers[slot.id])

    def _check(self, slot: Slot, answer: Answer) -> None:
        if slot.entries and not self._entries(slot):
            raise InputError(f"{slot.label}: pick one from the list.")
        if slot.options and not slot.option(self._rule.answers):
            raise InputError(f"{slot.label}: pick one.")
        if slot.longest and is_blank(str(answer)):
            raise InputError(f"{slot.label}: type something.")
        below = self._rule.answers.get(slot.above)
        if isinstance(answer, int) and isinstance(below, int) and answer <= below:
            raise InputError(f"{slot.label} must be more than {below}.")

    def ruling(self) -> Json:
        rule, way = self._rule, self._rule.way
        options = [*filter(None, (slot.option(rule.answers) for slot in rule.slots))]
        name, text = self._filled(way.name)[:300], self._filled(way.text, as_text=True)
        label, said = as_template(name), f"House rule: {text}"
        lines = [{"in": area, "label": label, "text": said, "order": _LAST} for area in (Area.RULES, Area.GM)]
        rules = self._rules([*way.rules, *(each for option in options for each in option.rules)])
        rules += [{"show": {**line, "instead": True} if way.instead else line} for line in lines]
        parts = (way.fields, *(option.fields for option in options))
        fields = self._filled({name: value for part in parts for name, value in part.items()})
        answers = {_FORM: rule.form.id, _WAY: way.when, **{slot.id: rule.answers[slot.id] for slot in rule.slots}}
        made = {"id": self._id(), "kind": Kind.RULING.value, "name": name, "summary": text}
        return {**made, **fields, "rules": rules, "answers": answers}

    def tried(self) -> Entry | None:
        """What a sample character must have, for the rule to show."""
        try:
            return self._catalog.get(self._filled(self._rule.form.tried))
        except _NoSuchFill:
            return None

    def _id(self) -> str:
        """Two names that differ only in letters that an id cannot hold still get two ids."""
        key = self._filled(self._rule.way.key)
        return id_from(f"house {self._rule.form.id} {key} {'' if key.isascii() else short_hash(key)}")

    def _rules(self, templates: list[Json]) -> list[Json]:
        """One that is there `unless` some fill is, or that needs a fill that is not, is left out."""
        rules = []
        for template in templates:
            if not ("unless" in template and self._has_fills(template["unless"])):
                rule = {name: value for name, value in template.items() if name != "unless"}
                rules += [self._filled(rule)] if self._has_fills(rule) else []
        return rules

    def _has_fills(self, template: object) -> bool:
        try:
            self._filled(template)
        except _NoSuchFill:
            return False
        return True

    def _entries(self, slot: Slot) -> list[Entry]:
        keys = self._rule.answers[slot.id]
        return [*filter(None, map(self._catalog.get, keys))] if isinstance(keys, list) else []

    def _filled(self, template: Any, as_text: bool = False) -> Any:
        """With `as_text`, what the user typed or named is kept from being read as a formula."""
        if isinstance(template, dict):
            return {self._filled(name): self._filled(value) for name, value in template.items()}
        if isinstance(template, list):
            return [self._filled(value) for value in template]
        if not isinstance(template, str):
            return template
        if whole := _PLACEHOLDER.fullmatch(template):
            return self._value(whole[1], whole[2], as_text)
        return _PLACEHOLDER.sub(lambda found: str(self._value(found[1], found[2], as_text)), template)

    def _value(self, slot_id: str, fill: str | None, as_text: bool) -> Any:
        slot, answer = self._slots[slot_id], self._rule.answers[slot_id]
        if option := slot.option(self._rule.answers):
            fills = {"id": option.id, **option.fills}
            if fill not in fills:
                raise _NoSuchFill
            return self._filled(fills[str(fill)], as_text)
        if slot.entries and fill:
            return one_of(map(self._reference, self._entries(slot)))
        if slot.entries or slot.longest:
            words = listed([entry.name for entry in self._entries(slot)]) if slot.entries else str(answer).strip()
            return as_template(words) if as_text else words
        return answer

    def _reference(self, entry: Entry) -> str:
        """A built-in entry's bare id holds for both editions."""
        pack = self._catalog.packs.get(entry.pack)
        return entry.id if pack and pack.built_in else entry.key
