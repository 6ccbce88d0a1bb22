"""Change the ids in an entry's JSON, wherever its schema says that one may stand, and never in its prose."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from nimblebuilder.entries.texts import NAMES, ONLY_FOR_READING, PROSE, with_texts_changed
from nimblebuilder.files import Json

_ID = re.compile(r"[\w-]+")


def with_ids_changed(data: Json, rename: Callable[[str], str]) -> Json:
    """Every id, tag and formula goes through `rename`. Names and prose stay as they are."""
    words = PROSE | NAMES | (ONLY_FOR_READING - {"suggest"})
    return with_texts_changed(data, (), lambda field, text: text if field in words else rename(text))


def renamed(data: Json, ids: Mapping[str, str]) -> Json:
    """With each whole id or stat among the keys of `ids` changed: in references, filters and formulas."""
    return with_ids_changed(data, lambda text: _ID.sub(lambda found: ids.get(found[0], found[0]), text))


def with_stats_renamed(data: Json, stats: Mapping[str, str]) -> Json:
    """With these stats changed in every formula, and so in the braces of a line too."""

    def in_formula(formula: str) -> str:
        return re.sub(r"\w+", lambda found: stats.get(found[0], found[0]), formula)

    def change(field: str, text: str) -> str:
        if field in PROSE | NAMES | ONLY_FOR_READING:
            return re.sub(r"\{[^{}]*\}", lambda found: in_formula(found[0]), text)
        return in_formula(text)

    return with_texts_changed(data, (), change)


def ids_in(data: Json) -> set[str]:
    """Every word of the entry that may be an id, a tag or a stat."""
    found: set[str] = set()

    def note(text: str) -> str:
        found.update(_ID.findall(text))
        return text

    with_ids_changed(data, note)
    return found
