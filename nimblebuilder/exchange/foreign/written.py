"""Numbers that people have written into a box of text, such as speeds and senses."""

from __future__ import annotations

import re

from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Family, Stat

_WAY = r"\b(burrow|climb|fly|swim)"
_DISTANCE = r"(?<![\d.])(\d{1,3}(?:[.,]5)?) ?(m\b|met)?"
_FEET_IN_A_METER = 10 / 3  # as the translated books reckon


def _feet(found: re.Match[str]) -> int:
    return round(float(found[1].replace(",", ".")) * (_FEET_IN_A_METER if found[2] else 1))


def speeds_in(text: str) -> dict[str, int]:
    """By stat, from such as "30 ft., fly 50 ft." or "25 (40 swimming)"."""
    speeds: dict[str, int] = {}
    for part in re.split(r"[;/\n]|,(?!5)|\((?=\w* ?\d)", text.lower()[:500]):
        if distance := re.search(_DISTANCE, part):
            way = re.search(_WAY, part)
            speeds.setdefault(Family.SPEED.of(way[1]) if way else Stat.SPEED.value, _feet(distance))
    return speeds


def distances_in(text: str) -> dict[str, int]:
    """By sense, from such as "Darkvision 60 ft"."""
    found = ((sense, re.search(rf"{sense}\W{{0,3}}{_DISTANCE}", text.lower()[:5000])) for sense in vocabulary().senses)
    return {sense: _feet(distance) for sense, distance in found if distance}
