"""The base of each part of a saved character. A part keeps the fields that we do not know, and writes them back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry

_Value = TypeVar("_Value")
NOT_SAVED = {"saved": False}  # a file's field of the same name is the user's own


@dataclass(frozen=True)
class SavedPart:
    """A part of a character's file. Fields that we do not know are kept in `unknown`."""

    unknown: Json = field(default_factory=dict, kw_only=True)

    @classmethod
    def read(cls, data: Json, **parsed: Any) -> Self:
        names = {part.name for part in fields(cls) if part.metadata != NOT_SAVED} - {"unknown"}
        plain = {
            name: tuple(value) if isinstance(value, list) else value for name, value in data.items() if name in names
        }
        return cls(**{**plain, **parsed}, unknown={name: value for name, value in data.items() if name not in names})

    def as_json(self) -> Json:
        """What is at its default is left out."""
        saved = (part for part in fields(self) if part.metadata != NOT_SAVED)
        given = {part.name: value for part in saved if (value := getattr(self, part.name)) != part.default}
        written = {name: _as_json(value) for name, value in given.items() if name != "unknown"}
        return {**{name: value for name, value in written.items() if value != {}}, **self.unknown}


def _as_json(value: object) -> Any:
    match value:
        case SavedPart() | LevelTaken():
            return value.as_json()
        case Entry():
            return value.source
        case tuple():
            return [_as_json(child) for child in value]
        case dict():
            return {key: _as_json(child) for key, child in value.items()}
    return value


@dataclass(frozen=True)
class LevelTaken:
    """One level: the class that it was taken in, and its hit point roll if there was one."""

    klass: str
    hp: int | None = None
    unknown: Json = field(default_factory=dict)

    @staticmethod
    def read(data: Json) -> LevelTaken:
        return LevelTaken(data["class"], data.get("hp"), {k: v for k, v in data.items() if k not in ("class", "hp")})

    def as_json(self) -> Json:
        return {"class": self.klass, **({} if self.hp is None else {"hp": self.hp}), **self.unknown}


def with_key(mapping: Mapping[str, _Value], key: str, value: _Value | None) -> dict[str, _Value]:
    """A copy of the mapping with one key set. None takes the key out."""
    if value is None:
        return {name: kept for name, kept in mapping.items() if name != key}
    return {**mapping, key: value}
