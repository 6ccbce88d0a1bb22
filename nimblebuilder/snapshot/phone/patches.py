"""The difference between two values of JSON. Numbers differ by so much, so the patches of two effects add up."""

from __future__ import annotations

from typing import Any

import msgspec

Patch = dict[str, Any]  # for each key: a number to add, a patch of what is inside, or a list of one value to set


def plain(record: object) -> dict[str, Any]:
    made: dict[str, Any] = msgspec.to_builtins(record)
    return made


def _is_number(value: object) -> bool:
    return type(value) is int


def difference(old: dict[str, Any], new: dict[str, Any]) -> Patch:
    """A number that falls to 0 is set, so that a speed of 0 stays 0 whatever else is on."""
    patch: Patch = {}
    for key in dict.fromkeys([*old, *new]):
        was, now = old.get(key, 0 if _is_number(new.get(key)) else None), new.get(key)
        if was == now and (key in old or now is None):
            continue
        if isinstance(was, dict) and isinstance(now, dict):
            patch[key] = difference(was, now)
        elif now and _is_number(was) and _is_number(now):
            patch[key] = now - was
        else:
            patch[key] = [now]
    return {key: change for key, change in patch.items() if change}


def patched(value: dict[str, Any], patch: Patch) -> dict[str, Any]:
    """As the page's script does it."""
    result = dict(value)
    for key, change in patch.items():
        if isinstance(change, list):
            result[key] = change[0]
        elif not isinstance(change, dict):
            result[key] = (result.get(key) or 0) + change
        elif isinstance(result.get(key), dict):
            result[key] = patched(result[key], change)
    return result
