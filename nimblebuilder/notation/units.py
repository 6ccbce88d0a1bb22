"""Show distances and weights in metric units, as the game's own translations count them: 5 ft is 1.5 m.

Rules and files always hold feet and pounds. Only words on their way to the screen or the page pass through here.
"""

from __future__ import annotations

import re
from enum import StrEnum
from functools import lru_cache


class Units(StrEnum):
    IMPERIAL = "imperial"
    METRIC = "metric"


_METRIC = {
    **dict.fromkeys(("ft", "feet", "foot"), (0.3, "m")),
    **dict.fromkeys(("square foot", "square feet"), (0.09, "square m")),
    **dict.fromkeys(("cubic foot", "cubic feet"), (27, "L")),
    **dict.fromkeys(("mile", "miles"), (1.5, "km")),
    **dict.fromkeys(("lb", "lbs", "pound", "pounds"), (0.5, "kg")),
    **dict.fromkeys(("inch", "inches"), (2.5, "cm")),
}
_NUMBER = r"(?:(?:\d{1,3} )?[13]/[248](?!\d)|\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:\.\d{1,3})?)"
# Several numbers can share a unit. "At level 11 and 120 ft at 17" shows why a bare "and" does not join two.
_SHARING = (
    rf"(?<=between ){_NUMBER} and ",
    rf"(?:{_NUMBER}, ){{1,4}}{_NUMBER},? (?:and|or) ",  # as in "500, 200 and 200 lb"
    rf"(?:{_NUMBER}(?:\s?[/–×x]\s?|[\s-](?:to|by|or)[\s-]|-)){{0,3}}",  # "20/60 ft", "10 by 10 feet"
)
_MEASURE = (
    rf"(?i)(?<![\w.,/])((?:{'|'.join(_SHARING)}){_NUMBER})([\s-]?)"
    rf"({'|'.join(_METRIC)})\b(?:\.(?=[,;:)]|\s(?-i:[a-z(])))?"
)

_chosen = Units.IMPERIAL


def choose_units(units: Units) -> None:
    """For the whole process."""
    global _chosen
    _chosen = units


def chosen_units() -> Units:
    return _chosen


def in_units(text: str) -> str:
    return _in_metric(text) if _chosen == Units.METRIC else text


def distance(feet: int) -> str:
    """For a box that has only its number when that is in feet."""
    return in_units(f"{feet} ft") if _chosen == Units.METRIC else str(feet)


@lru_cache(maxsize=4096)
def _in_metric(text: str) -> str:
    return re.sub(_MEASURE, _converted, text)


def _converted(measure: re.Match[str]) -> str:
    numbers, gap, unit = measure.groups()
    factor, metric = _METRIC[unit.lower()]
    numbers = re.sub(_NUMBER, lambda number: _written(_value(number[0]) * factor), numbers)
    return f"{numbers}{gap if gap.isspace() else ' '}{metric}"


def _value(number: str) -> float:
    """As in "1,000" or "6 1/2"."""
    from fractions import Fraction  # slow to import

    return float(sum(map(Fraction, number.replace(",", "").split())))


def _written(number: float) -> str:
    return f"{number:,.3f}".rstrip("0").rstrip(".")
