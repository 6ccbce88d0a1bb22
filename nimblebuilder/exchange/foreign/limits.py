"""What every reader refuses, in the same words."""

from __future__ import annotations

from collections.abc import Mapping

from nimblebuilder.files import InputError

MAX_THINGS = 1000


def check_score(score: int, file: str, place: str) -> int:
    if not 1 <= score <= 99:
        message = "should be a score from 1 to 99. The file is damaged or unfinished, or is from another game"
        raise InputError(message, file, place)
    return score


def check_count(count: int, file: str, place: str = "") -> None:
    if count > MAX_THINGS:
        raise InputError(f"has more than the limit of {MAX_THINGS:,} items, features and spells", file, place)


def check_levels(by_place: Mapping[str, int], file: str) -> None:
    total = 0
    for place, levels in by_place.items():
        total += levels
        if levels < 1 or total > 99:
            raise InputError("a class should have at least one level, and all together at most 99", file, place)
