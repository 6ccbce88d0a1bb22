"""Turn a draft's fields into JSON and back. A field that has its default value is not written."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

from nimblebuilder.files import Json

_JSON_NAME = "json"


def written_as(name: str) -> dict[str, str]:
    """Metadata for a field whose name in a pack is not its own, such as `from`."""
    return {_JSON_NAME: name}


@cache
def _fields_of(shape: type) -> list[tuple[str, str, object]]:
    """For each field of a dataclass: its own name, its name in a pack, and its default."""
    return [
        (
            own.name,
            own.metadata.get(_JSON_NAME, own.name),
            own.default if own.default_factory is MISSING else own.default_factory(),
        )
        for own in fields(shape)
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)  # and not a member of an enum
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return {str(name): _plain(part) for name, part in value.items()}
    return fields_as_json(value) if is_dataclass(value) else value


def fields_as_json(draft: object, without: Collection[str] = ()) -> Json:
    """The fields of a dataclass under their names in a pack, but for those at their defaults."""
    values = vars(draft)
    shape: type = type(draft)
    return {
        written: _plain(values[name])
        for name, written, default in _fields_of(shape)
        if name not in without and values[name] != default
    }


def taken_from(data: Json, shape: type, without: Collection[str] = ()) -> Json:
    """Remove from `data` what the dataclass has fields for, and give that by the names of those fields."""
    return {
        name: data.pop(written) for name, written, _ in _fields_of(shape) if name not in without and written in data
    }
