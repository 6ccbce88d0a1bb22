"""An entry's rules as effects of the gallery. They are told by their shape, so rules from anywhere open in it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context, capital
from nimblebuilder.authoring.templates import fill, fill_text, guess_values
from nimblebuilder.authoring.vocabulary import GalleryEffect, SlotType, gallery
from nimblebuilder.files import Json
from nimblebuilder.model.words import TRAINED_KINDS, Kind, Mode
from nimblebuilder.packs.checking.sentences import sentence
from nimblebuilder.packs.drafts.draft import new_id, put
from nimblebuilder.packs.loading.parse import rule_body, rule_type

# These make no difference to what a rule does. They may be anything, and an edit keeps them.
_INCIDENTAL = {
    "choose": ("id", "label", "step"),
    "modify": ("label",),
    "action": ("id", "aliases"),
    "resource": ("id",),
}
_DEFENSES = ("resistance", "immunity")
_OLD_MARK = "x-sketch"  # on rules that earlier releases invented


@dataclass(frozen=True, eq=False)
class GalleryMatch:
    """One effect, with the `values` of its slots; or, with no `effect`, one rule that the gallery cannot show."""

    rules: Sequence[Any]
    effect: GalleryEffect | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    level: int = 0
    when: str = ""
    prerequisite: bool = False
    during: str = ""  # its rules hold only while the entry is switched on, for so long


def _listed(data: Json, name: str) -> list[Any]:
    return data[name] if isinstance(data.get(name), list) else []


def _sorted_grants(rule: Json, context: Context) -> list[Json]:
    """One for each sort of thing that it gives, and one for each feature."""
    body, groups = rule_body(rule), dict[tuple[str, str | None], list[Any]]()
    if not isinstance(body.get("entries"), list) or not body["entries"] or not isinstance(body.get("as", ""), str):
        return [rule]
    for ref in body["entries"]:
        entry, held = context.entry(ref), body.get("as")
        kind = entry.kind if entry else ""
        if kind in TRAINED_KINDS:
            held = held or Mode.PROFICIENCY.value
        elif kind == Kind.LANGUAGE:
            held = None
        is_training = held == Mode.PROFICIENCY and kind == Kind.ITEM
        if kind == Kind.TALENT:
            sort = str(ref)
        elif is_training:
            sort = Kind.PROFICIENCY
        else:
            sort = kind
        groups.setdefault((sort, held), []).append(ref)
    return [{**rule, "grant": put({**body, "entries": refs}, ("as",), held)} for (_, held), refs in groups.items()]


def _spelled_out(rule: Any, context: Context) -> list[Any]:
    """The same rule, with what goes without saying said, as the gallery's templates have it."""
    kind = rule_type(rule)
    if not kind or (kind != "grant" and not isinstance(rule[kind], dict)):
        return [rule]
    rule = {name: value for name, value in rule.items() if name != _OLD_MARK}
    if kind == "choose":
        return [{**rule, kind: {**rule[kind], "count": rule[kind].get("count", 1)}}]
    if kind == "modify" and re.fullmatch(r"[0-9]{1,6}", str(rule[kind].get("base"))):
        return [{**rule, kind: {**rule[kind], "base": int(rule[kind]["base"])}}]
    if kind == "action":
        return [{**rule, kind: {"takes": "action", **rule[kind]}}]
    return _sorted_grants(rule, context) if kind == "grant" else [rule]


def _essence(rule: Any) -> Any:
    kind = rule_type(rule)
    if not kind or not isinstance(rule[kind], dict):
        return put(rule, ("message",), None)
    return {**rule, kind: {key: value for key, value in rule[kind].items() if key not in _INCIDENTAL.get(kind, ())}}


def has_own_condition(effect: GalleryEffect) -> bool:
    return "when" in effect.rules[0]


def can_be_switched(effect: GalleryEffect, context: Context) -> bool:
    """Whether it can hold for a while only: a change of numbers or a resistance, on something that can be used."""
    is_usable = context.data.get("kind") in (Kind.TALENT, Kind.SPELL, Kind.ITEM)
    changes_numbers = all(rule_type(rule) == "modify" for rule in effect.rules) or effect.id in _DEFENSES
    return is_usable and changes_numbers


def _written(
    effect: GalleryEffect, values: Mapping[str, Any], level: int, when: str, during: str, context: Context
) -> list[Json]:
    given = {**context.given, **values}
    for slot in effect.slots:
        if given.get(slot.id) is None:
            given[slot.id] = slot.empty
        elif slot.type == SlotType.FLAG:
            given[slot.id] = fill(slot.on, given)
    shared: Json = {**({"level": level} if level else {}), **({"when": when} if when else {})}
    shared |= {"during": during} if during else {}
    return [{**shared, **fill(rule, given)} for rule in effect.rules]


def _read_as(effect: GalleryEffect, rules: Sequence[Any], context: Context) -> GalleryMatch | None:
    rules = rules[: len(effect.rules)]
    if [*map(rule_type, rules)] != [*map(rule_type, effect.rules)] or not isinstance(rules[0], dict):
        return None
    by_id, found = {slot.id: slot for slot in effect.slots}, dict[str, Any]()

    def pattern_of(name: str) -> str:
        return slots.pattern(by_id[name], context) if name in by_id else ".+?"

    guess_values(list(effect.rules), list(rules), pattern_of, found)
    values = {slot.id: None if found.get(slot.id) == slot.empty else found.get(slot.id) for slot in effect.slots}
    level = rules[0].get("level", 0)
    when = "" if has_own_condition(effect) else rules[0].get("when", "")
    during = rules[0].get("during", "")
    if type(level) is not int or not isinstance(when, str) or not isinstance(during, str):
        return None
    if not _is_same(_written(effect, values, level, when, during, context), rules):
        return None
    if not all(slots.can_hold(slot, values[slot.id], context) for slot in effect.slots):
        return None
    return GalleryMatch(rules, effect, values, level, when, effect.prerequisite, during)


def _is_same(ours: Sequence[Any], theirs: Sequence[Any]) -> bool:
    return [*map(_essence, ours)] == [*map(_essence, theirs)]


def _read(rules: list[Any], context: Context, prerequisite: bool) -> list[GalleryMatch]:
    """Of the effects that fit, one that needs no formula comes first, and then one that is meant for this form."""
    effects = [
        e for e in gallery().effects if e.prerequisite == prerequisite and e.only in ("", *context.catalog.packs)
    ]
    matches: list[GalleryMatch] = []
    at = 0
    while at < len(rules):
        fitting = filter(None, (_read_as(effect, rules[at : at + len(effect.rules)], context) for effect in effects))
        unread = GalleryMatch([rules[at]], prerequisite=prerequisite)
        matches.append(max(fitting, key=lambda match: _merit(match, context), default=unread))
        at += len(matches[-1].rules)
    return matches


def _merit(match: GalleryMatch, context: Context) -> tuple[int, bool, bool, bool]:
    assert match.effect
    is_offered = context.offers(match.effect)
    return len(match.rules), is_picked(match, context), is_offered, is_offered and bool(match.effect.forms)


def matches_of(data: Json, context: Context) -> list[GalleryMatch]:
    rules = [plain for rule in _listed(data, "rules") for plain in _spelled_out(rule, context)]
    return _read(rules, context, False) + _read(_listed(data, "requires"), context, True)


def is_picked(match: GalleryMatch, context: Context) -> bool:
    """True if pickers alone show all of it."""
    if match.effect is None or (match.when and not context.option(gallery().lists["conditions"], match.when)):
        return False
    return not any(slots.is_formula(slot, match.values[slot.id], context) for slot in match.effect.slots)


def new_match(
    effect: GalleryEffect,
    values: Mapping[str, Any],
    context: Context,
    level: int = 0,
    when: str = "",
    old: GalleryMatch | None = None,
    during: str = "",
) -> GalleryMatch:
    """A gallery effect with these values, and the rules that it gives.

    One that takes the place of an `old` one keeps its ids, under which characters hold their answers.
    """
    words = says(effect, values, context)
    rules = _written(effect, {**values, "says": words}, level, when, during, context)
    if old and old.effect is effect and not effect.prerequisite:
        usual = _written(effect, old.values, old.level, old.when, old.during, context)
        for rule, theirs, ours in zip(rules, old.rules, usual, strict=True):
            kind = rule_type(rule)
            for key in _INCIDENTAL.get(kind, ()):
                if theirs[kind].get(key) != ours[kind].get(key):
                    rule[kind] = put(rule[kind], (key,), theirs[kind].get(key))
    return GalleryMatch(rules, effect, values, level, when, effect.prerequisite, during)


def with_match(data: Json, matches: Sequence[GalleryMatch], old: GalleryMatch | None, new: GalleryMatch | None) -> Json:
    """The entry, with one effect swapped for another.

    With no `old` it is added, and with no `new` the old one is removed.
    """
    others = [rule for match in matches if match is not old for rule in match.rules if rule_type(rule)]
    kept = [*matches, None] if old is None else matches
    lists: dict[str, list[Any]] = {"rules": [], "requires": []}
    for match in kept:
        if match is not old and match:
            lists["requires" if match.prerequisite else "rules"] += match.rules
        elif new:
            lists["requires" if new.prerequisite else "rules"] += [_told_apart(rule, others) for rule in new.rules]
    for name, rules in lists.items():
        data = put(data, (name,), rules or None)
    return data


def _told_apart(rule: Json, others: Sequence[Json]) -> Json:
    kind = rule_type(rule)
    taken = [rule_body(other).get("id") for other in others if rule_type(other) == kind]
    own = rule[kind].get("id") if kind else None
    return {**rule, kind: {**rule[kind], "id": new_id(own, [*map(str, taken)])}} if own and own in taken else rule


def says(effect: GalleryEffect, values: Mapping[str, Any], context: Context) -> str:
    words = {slot.id: slots.in_words(slot, values.get(slot.id), context) for slot in effect.slots}
    return fill_text(effect.says, words) or effect.name


def in_words(match: GalleryMatch, context: Context) -> str:
    if match.effect is None:
        return _raw_words(match, context)
    text = capital(says(match.effect, match.values, context))
    if match.when:
        known = context.option(gallery().lists["conditions"], match.when)
        text += f". {known.label}" if known else f". While {match.when}"
    if match.during:
        text += f". While switched on: {match.during}"
    return f"From level {match.level}: {text}" if match.level > 1 else text


def _raw_words(match: GalleryMatch, context: Context) -> str:
    [rule] = match.rules
    if match.prerequisite:
        return str(rule.get("message", "")) if isinstance(rule, dict) else str(rule)

    def name_of(ref: str) -> str:
        return entry.name if (entry := context.entry(ref)) else ref

    return sentence(rule, name_of, lambda stat: stat.replace("_", " "))
