"""What each line of a form reads from an entry, and what it writes back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.matches import GalleryMatch, new_piece, pieces_of, with_piece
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
    """For a line that has a slot of its own."""
    assert line.slot
    if line.part != FormPart.TAGS:
        return value_at(data, line.field.split("."))
    own = [tag for tag in _tags_on_offer(line, context) if tag in tags_of(data)]
    return own or None if line.slot.type == SlotType.MANY else next(iter(own), None)


def with_value(line: Line, data: Json, value: Any, context: Context) -> Json:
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


def piece_on(line: Line, pieces: Sequence[GalleryMatch]) -> GalleryMatch | None:
    """For a line that is an effect: the first that it can show."""
    for piece in pieces:
        if piece.effect and piece.effect.id == line.effect and piece.when == line.when:
            hidden = [slot for slot in piece.effect.slots if line.order and slot.id not in line.order]
            if (line.by_level or piece.level < 2) and all(piece.values[slot.id] is None for slot in hidden):
                return piece
    return None


def score_pieces(line: Line, pieces: Sequence[GalleryMatch]) -> dict[str, GalleryMatch]:
    """Plain increases, by the stat that they raise."""
    plain = (p for p in reversed(pieces) if p.effect and p.effect.id == line.effect and not (p.when or p.level))
    return {piece.values["score"]: piece for piece in plain if type(piece.values["amount"]) is int}


def feature_pieces(pieces: Sequence[GalleryMatch]) -> list[GalleryMatch]:
    given = [piece for piece in pieces if piece.effect and piece.effect.id == FEATURE and not piece.when]
    return sorted(given, key=lambda piece: max(1, piece.level))


def pieces_left(lines: Sequence[Line], pieces: Sequence[GalleryMatch]) -> list[GalleryMatch]:
    """Those that no line of the form shows, for the list of effects."""
    shown: list[GalleryMatch | None] = []
    for line in lines:
        if line.part == FormPart.SCORES:
            shown += score_pieces(line, pieces).values()
        elif line.part == FormPart.FEATURES:
            shown += feature_pieces(pieces)
        elif line.part == FormPart.PREREQUISITES:
            shown += [piece for piece in pieces if piece.prerequisite]
        elif line.effect:
            shown.append(piece_on(line, pieces))
    return [piece for piece in pieces if piece not in shown]


def with_effect(line: Line, data: Json, values: Mapping[str, Any] | None, level: int, context: Context) -> Json:
    """With no values, or with one missing that it needs, the line's effect is removed."""
    effect, pieces = gallery().effect(line.effect), pieces_of(data, context)
    old, new = piece_on(line, pieces), None
    if values is not None:
        values = {slot.id: values.get(slot.id) for slot in effect.slots}
        if all(slots.can_hold(slot, values[slot.id], context) for slot in effect.slots):
            new = new_piece(effect, values, context, level if level > 1 else 0, line.when, old)
    return with_piece(data, pieces, old, new)


def with_score(line: Line, data: Json, stat: str, amount: int, context: Context) -> Json:
    pieces = pieces_of(data, context)
    old, values = score_pieces(line, pieces).get(stat), {"score": stat, "amount": amount}
    return with_piece(
        data, pieces, old, new_piece(gallery().effect(line.effect), values, context, old=old) if amount else None
    )


def piece_at(place: str, pieces: Sequence[GalleryMatch], context: Context) -> GalleryMatch | None:
    """The one that holds a place in the entry, such as `rules[1].modify.add`."""
    numbered = re.match(r"(rules|requires)\[(\d+)\]", place)
    if not numbered or not isinstance(rules := context.data.get(numbered[1]), list):
        return None
    alone = pieces_of({numbered[1]: rules[int(numbered[2]) :][:1]}, context)
    return next((piece for piece in pieces for own in alone if own.rules[0] in piece.rules), None)
