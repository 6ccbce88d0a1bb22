"""What each line of a form reads from an entry, and what it writes back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.matches import GalleryMatch, matches_of, new_match, with_match
from nimblebuilder.authoring.vocabulary import FormPart, Line, SlotType, gallery
from nimblebuilder.files import Json
from nimblebuilder.packs.drafts.draft import put, value_at

FEATURE = "feature"  # the effect that gives one


def lines_of(context: Context) -> list[Line]:
    lines = filter(context.offers, context.form.lines)
    return [line for line in lines if not line.effect or context.offers(gallery().effect(line.effect))]


def tags_of(data: Json) -> list[Any]:
    return data["tags"] if isinstance(data.get("tags"), list) else []


def _with_tags(data: Json, gone: Sequence[Any], added: Sequence[Any]) -> Json:
    tags = [*(tag for tag in tags_of(data) if tag not in (*gone, *added)), *added]
    return dict(put(data, ("tags",), tags or None))


def _tags_on_offer(line: Line, context: Context) -> list[Any]:
    assert line.slot
    if line.slot.type == SlotType.FLAG:
        return [line.slot.on]
    return [option.value for option in context.options(context.list_of(line.slot))]


def value_of(line: Line, data: Json, context: Context) -> Any:
    """What the entry has for a line of its form that has a slot of its own."""
    assert line.slot
    if line.part != FormPart.TAGS:
        return value_at(data, line.field.split("."))
    own = [tag for tag in _tags_on_offer(line, context) if tag in tags_of(data)]
    return own or None if line.slot.type == SlotType.MANY else next(iter(own), None)


def with_value(line: Line, data: Json, value: Any, context: Context) -> Json:
    """The entry with one line of its form set to a new value."""
    assert line.slot
    if line.part != FormPart.TAGS:
        data = put(data, line.field.split("."), value)
        return _with_tags(data, [line.tag], [] if value is None else [line.tag]) if line.tag else data
    if value is None:
        picked = []
    elif value is True:
        picked = [line.slot.on]
    elif isinstance(value, list):
        picked = value
    else:
        picked = [value]
    if line.echo:
        path, before = line.echo.split("."), value_of(line, data, context) or []
        if {*str(value_at(data, path) or "").split(", ")} <= {"", *before}:
            data = put(data, path, ", ".join(picked) or None)
    return _with_tags(data, _tags_on_offer(line, context), picked)


def match_on(line: Line, matches: Sequence[GalleryMatch]) -> GalleryMatch | None:
    """The first of the entry's effects that this line of the form can show."""
    for match in matches:
        if match.effect and match.effect.id == line.effect and match.when == line.when:
            hidden = [slot for slot in match.effect.slots if line.order and slot.id not in line.order]
            if (line.by_level or match.level < 2) and all(match.values[slot.id] is None for slot in hidden):
                return match
    return None


def score_matches(line: Line, matches: Sequence[GalleryMatch]) -> dict[str, GalleryMatch]:
    """Plain increases, by the stat that they raise."""
    plain = (p for p in reversed(matches) if p.effect and p.effect.id == line.effect and not (p.when or p.level))
    return {match.values["score"]: match for match in plain if type(match.values["amount"]) is int}


def feature_matches(matches: Sequence[GalleryMatch]) -> list[GalleryMatch]:
    given = [match for match in matches if match.effect and match.effect.id == FEATURE and not match.when]
    return sorted(given, key=lambda match: max(1, match.level))


def matches_left(lines: Sequence[Line], matches: Sequence[GalleryMatch]) -> list[GalleryMatch]:
    """Those that no line of the form shows, for the list of effects."""
    shown: list[GalleryMatch | None] = []
    for line in lines:
        if line.part == FormPart.SCORES:
            shown += score_matches(line, matches).values()
        elif line.part == FormPart.FEATURES:
            shown += feature_matches(matches)
        elif line.part == FormPart.PREREQUISITES:
            shown += [match for match in matches if match.prerequisite]
        elif line.effect:
            shown.append(match_on(line, matches))
    return [match for match in matches if match not in shown]


def with_effect(line: Line, data: Json, values: Mapping[str, Any] | None, level: int, context: Context) -> Json:
    """The entry, with the effect of one line set.

    With no values, or with one missing that it needs, the line's effect is removed.
    """
    effect, matches = gallery().effect(line.effect), matches_of(data, context)
    old, new = match_on(line, matches), None
    if values is not None:
        values = {slot.id: values.get(slot.id) for slot in effect.slots}
        if all(slots.can_hold(slot, values[slot.id], context) for slot in effect.slots):
            new = new_match(effect, values, context, level if level > 1 else 0, line.when, old)
    return with_match(data, matches, old, new)


def with_score(line: Line, data: Json, stat: str, amount: int, context: Context) -> Json:
    matches = matches_of(data, context)
    old, values = score_matches(line, matches).get(stat), {"score": stat, "amount": amount}
    return with_match(
        data, matches, old, new_match(gallery().effect(line.effect), values, context, old=old) if amount else None
    )


def match_at(place: str, matches: Sequence[GalleryMatch], context: Context) -> GalleryMatch | None:
    """The one that holds a place in the entry, such as `rules[1].modify.add`."""
    numbered = re.match(r"(rules|requires)\[(\d+)\]", place)
    if not numbered or not isinstance(rules := context.data.get(numbered[1]), list):
        return None
    alone = matches_of({numbered[1]: rules[int(numbered[2]) :][:1]}, context)
    return next((match for match in matches for own in alone if own.rules[0] in match.rules), None)
