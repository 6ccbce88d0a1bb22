"""Open characters of earlier formats.

Every format keeps fields that it does not know, so an earlier file may hold one of the user's own under a name that
has since been taken. Such a field works if it is valid. If not, it makes way: it is kept, with "x-" before its name.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json
from nimblebuilder.packs.loading.migrate import from_format_1, set_aside, without_later_fields
from nimblebuilder.packs.loading.pack import checked_entry

EACH = "*"  # every item of a list, or every value of an object

# Where a field stands, and the last format in which that name could be the user's own. Inner fields come first.
_TAKEN_LATER: dict[tuple[str, ...], int] = {
    ("rolled",): 1,
    ("sheet", "lines"): 1,
    ("left_blank",): 2,
    ("sheet", "cards"): 2,
    ("sheet", "hide_rules"): 2,
    ("sheet", "layout"): 8,
    ("sheet", "gists"): 8,
    ("extras",): 3,
    ("play", "companions"): 5,
    ("play", "summoned"): 5,
    ("play", "active", EACH, "form"): 5,
    ("play", "active", EACH, "damage"): 5,
    ("play", "active", EACH, "from_outside"): 8,
    ("play", "concentration", "form"): 5,
    ("play", "concentration", "damage"): 5,
    ("play", "concentration", "from_outside"): 8,
    ("play", "companions", EACH, "active", EACH, "from_outside"): 8,
    ("play",): 4,
    ("details", "alignment"): 6,
    ("details", "ideals"): 6,
    ("details", "bonds"): 6,
    ("details", "flaws"): 6,
    ("books_off",): 7,
    ("books_asked",): 8,
    ("items", EACH, "since_level"): 8,
    ("own_copies",): 8,
    ("stayed_home",): 8,
    ("id",): 8,
    ("source",): 8,
}


def made_way(data: Json) -> Json:
    """A character's JSON, with `x-` before each of the user's fields whose name a later format took.

    For a character that does not pass as it stands. `rules.renamed` moves format 1's overrides to ids.
    """
    number = data.get("format")
    if not isinstance(number, int):
        return data
    for path, last_format in _TAKEN_LATER.items():
        if number <= last_format:
            data = _without_invalid(data, schemas.load("build"), path)
    if isinstance(data.get("invented"), list):
        migrate = from_format_1 if number == 1 else without_later_fields
        entries = [migrate(entry) if checked_entry(entry, explain=False)[1] else entry for entry in data["invented"]]
        data = {**data, "invented": entries}
    return data


def _without_invalid(value: Any, schema: Json, path: Sequence[str]) -> Any:
    step, *rest = path
    if step == EACH and isinstance(value, list) and "items" in schema:
        return [_without_invalid(child, schema["items"], rest) for child in value]
    if step == EACH and isinstance(value, dict) and "additionalProperties" in schema:
        return {key: _without_invalid(child, schema["additionalProperties"], rest) for key, child in value.items()}
    if not isinstance(value, dict) or step not in value or step == EACH:
        return value
    own_schema = schema["properties"][step]
    if rest:
        return {**value, step: _without_invalid(value[step], own_schema, rest)}
    return value if schemas.fits(value[step], own_schema) else set_aside(value, [step])
