"""A build is its file's data, never changed in place, so unknown fields are kept and undo is free."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from nimblebuilder.files import Json

FORMAT = 1


@dataclass(frozen=True)
class Build:
    data: Json

    @staticmethod
    def new(variant: str, edition: str = "", name: str = "") -> Build:
        return Build({"format": FORMAT, "name": name, "variant": variant}).put("edition", edition)

    def get(self, *path: str, default: Any = None) -> Any:
        value: Any = self.data
        for step in path:
            if step not in value:
                return default
            value = value[step]
        return value

    def put(self, *path_and_value: Any) -> Build:
        """put("details", "notes", "…") gives a new build. None or an empty value removes the field."""
        *path, value = path_and_value
        return Build(_put(self.data, path, value))

    @property
    def name(self) -> str:
        return self.data.get("name", "")

    @property
    def variant(self) -> str:
        return self.data["variant"]

    @property
    def edition(self) -> str:
        return self.data.get("edition", "")

    @property
    def levels(self) -> list[Json]:
        return self.data.get("levels", [])

    @property
    def choices(self) -> dict[str, list[str]]:
        return self.data.get("choices", {})

    @property
    def items(self) -> dict[str, Json]:
        return self.data.get("items", {})

    @property
    def invented(self) -> list[Json]:
        return self.data.get("invented", [])

    @property
    def scores(self) -> dict[str, int]:
        return self.get("abilities", "values", default={})


def _put(data: Json, path: list[str], value: Any) -> Json:
    key, *rest = path
    if rest:
        value = _put(data.get(key, {}), rest, value)
    if value is None or value in ("", [], {}):
        return {name: kept for name, kept in data.items() if name != key}
    return {**data, key: value}
