"""The top of the sheet: the boxes of chief numbers, and the line of things to keep count of."""

from __future__ import annotations

from nimblebuilder.builds.boxes import NO_KEY, BoxKey, BoxKind
from nimblebuilder.model.play import Track
from nimblebuilder.sheet.content import as_played
from nimblebuilder.sheet.content.blocks import Blank, Cell, Pips, Vital, Words, cell, strong
from nimblebuilder.sheet.content.costs import MAX_PIPS, box_key
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.snapshot.numbers import ShownFacts

MAX_IN_A_VITAL = 12  # circles or squares


def _key(row: ShownFacts) -> BoxKey:
    if row.tracker:
        return box_key(row.tracker)
    return BoxKey(BoxKind.TRACK, row.tracks) if row.tracks else NO_KEY


def vital(contents: Contents, row: ShownFacts) -> Vital:
    """Too many circles become a line to write on."""
    count = row.figure.value
    if row.style in ("pips", "track") and 0 < count <= MAX_IN_A_VITAL:
        filled = row.tracker.spent if row.tracker else 0
        return Vital(row.label, str(count), row.style, count, filled=filled, key=_key(row))
    style = "number" if row.style in ("number", "signed") else "write-in"
    now = as_played.written(contents.snapshot, Track.HP) if row.tracks == Track.HP else ""
    value = row.text or contents.number(row.figure, row.style == "signed")
    return Vital(row.label, value, style, now=now, key=_key(row))


def status(contents: Contents, row: ShownFacts) -> Cell:
    """One part of the line under the vitals, such as death saves."""
    snapshot, label = contents.snapshot, Words(row.label[:40], "label")
    if row.style == "hit-dice":
        return (label, *_hit_dice(contents))
    if row.style == "pips" and row.text and row.number is not None:
        return label, Pips(min(MAX_PIPS, row.number), row.label, as_played.ticked(snapshot, row.tracks), _key(row))
    if row.style == "write-in" and not row.figure.stat:
        now = as_played.written(snapshot, row.tracks)
        width = 2 if now else min(10, max(3.5, len(row.label) - 3))
        return cell(label, strong(now), Blank(row.label, width, _key(row)), row.text[:40])
    return cell(label, row.text[:40] or contents.number(row.figure))


def _hit_dice(contents: Contents) -> Cell:
    spans: Cell = (Blank("Hit dice", 6),) if contents.snapshot.is_blank else ()
    for sides, dice in contents.snapshot.hit_dice.items():
        spans += (strong(f"{dice.size}d{sides}"), Pips(min(dice.size, MAX_PIPS), dice.name, dice.spent, box_key(dice)))
    return spans
