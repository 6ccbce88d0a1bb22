"""Find the formulas, dice and references inside an entry, by the `format` that its schema gives each field."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json
from nimblebuilder.notation.dice import DiceError, parse_dice
from nimblebuilder.notation.formula import Formula, FormulaError, fill, parse, placeholders

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Fault:
    """Something wrong at a place inside one entry, such as `rules[0].modify.add`."""

    place: str
    message: str
    severity: str = "error"

    def __str__(self) -> str:
        return f"{self.place}: {self.sentence}" if self.place else self.sentence

    @property
    def sentence(self) -> str:
        return self.message if self.message.endswith((".", "?")) else f"{self.message}."


def fields(value: Any, schema: Json | None = None, path: Place = ()) -> Iterator[tuple[Place, str, Any]]:
    """(path, format, value) for each formatted text; the format is "unknown" for a field that we don't know."""
    schema = schemas.load("entry") if schema is None else schema
    if isinstance(value, str) and "format" in schema:
        yield path, schema["format"], value
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from fields(child, schema.get("items", {}), (*path, index))
    elif isinstance(value, dict):
        for key, child in value.items():
            rule = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
            if isinstance(rule, dict):
                yield from fields(child, rule, (*path, key))
            elif "properties" in schema and not key.startswith(("$", "x-")):
                yield (*path, key), "unknown", key


def formulas(kind: str, text: str) -> list[Formula]:
    if kind == "formula":
        return [parse(text)]
    return [parse(source, True) for source in placeholders(text)] if kind in ("template", "dice") else []


def syntax_faults(data: Json) -> list[tuple[str, str]]:
    faults = []
    for path, kind, text in fields(data):
        try:
            formulas(kind, text.replace("$", ""))  # a rule under "each" names fields with $
            if kind == "dice":
                parse_dice(fill(text, lambda _: 2))
        except (FormulaError, DiceError) as error:
            faults.append((schemas.place(path), str(error)))
    return faults
