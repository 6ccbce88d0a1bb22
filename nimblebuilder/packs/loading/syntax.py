"""Find the formulas, dice and references inside an entry, by the `format` that its schema gives each field."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import BEST
from nimblebuilder.notation.dice import DiceError, parse_dice, with_braces
from nimblebuilder.notation.formula import Formula, FormulaError, fill, parse, placeholders
from nimblebuilder.problems import Problem

Place = tuple[str | int, ...]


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
    template = with_braces(text) if kind == "dice" else text
    return [parse(source, True) for source in placeholders(template)] if kind in ("template", "dice") else []


def syntax_faults(data: Json) -> list[Problem]:
    faults = []
    for path, kind, text in fields(data):
        try:
            formulas(kind, text.replace("$", ""))  # a rule under "each" names fields with $
            if kind == "dice":
                parse_dice(fill(with_braces(text), lambda _: 2))
        except (FormulaError, DiceError) as error:
            faults.append(Problem(str(error), place=schemas.place(path)))
    if isinstance(data.get("schema"), dict):
        from nimblebuilder.packs.loading.own_schema import schema_faults

        faults += schema_faults(data["schema"])
    return faults


def references_in(entry: Entry) -> list[str]:
    """Every id by which the entry names another."""
    return [text for _, kind, text in fields(entry.source) if kind == "reference" and text != BEST]


def stats_read_by(entry: Entry) -> set[str]:
    texts = [(kind, text) for _, kind, text in fields(entry.source) if "$" not in text]
    return {name for kind, text in texts for formula in formulas(kind, text) for name in formula.names}
