"""The stamp on an imported entry, by which we know what its owner has edited since."""

from __future__ import annotations

import json
from typing import cast

from msgspec import Struct

from nimblebuilder.files import Json, digest, parse_json

IMPORTED = "x-imported"  # digests, with dots between: of the entry, of its rules, and of its line
_FACTS = ("takes", "range", "attack", "save", "damage", "damage_type", "heal", "upcast", "weapon")


class Edits(Struct, frozen=True):
    """What has changed since the import. An early stamp has only the first digest, and any edit is then all three."""

    anything: bool
    rules: bool
    line: bool


def _digest(value: object, length: int) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())[:length]


def unstamped(data: Json) -> Json:
    return {name: value for name, value in data.items() if name != IMPORTED}


def _of_the_whole(data: Json) -> str:
    return _digest(unstamped(data), 10)


def _of_the_rules(data: Json) -> str:
    """Grants and choices are left out: they name other entries, whose ids may change."""
    rules = [rule for rule in data.get("rules", ()) if "grant" not in rule and "choose" not in rule]
    return _digest([rules, [data.get(name) for name in _FACTS]], 6)


def _of_the_line(data: Json) -> str:
    return _digest(data.get("summary", ""), 6)


def stamped(data: Json) -> Json:
    """The digests are of the entry as it is read back, which turns 4.0 into 4."""
    saved = cast(Json, parse_json(json.dumps(data).encode(), "an imported entry"))
    return {**data, IMPORTED: ".".join((_of_the_whole(saved), _of_the_rules(saved), _of_the_line(saved)))}


def edits_to(data: Json) -> Edits:
    """An entry with no stamp is all its owner's. Some stored stamps were taken of 4.0 for a weight of 4."""
    whole, *parts = str(data.get(IMPORTED, "")).split(".")
    weight = data.get("weight")
    if whole == _of_the_whole(data) or (
        type(weight) is int and whole == _of_the_whole({**data, "weight": float(weight)})
    ):
        return Edits(anything=False, rules=False, line=False)
    return Edits(anything=True, rules=parts[:1] != [_of_the_rules(data)], line=parts[1:] != [_of_the_line(data)])
