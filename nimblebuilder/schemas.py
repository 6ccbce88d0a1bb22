"""Check data against the JSON Schemas in `resources/schemas`, and say what is wrong in plain words."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nimblebuilder.files import InputError, Json, bundled
from nimblebuilder.problems import Problem

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

MAX_FAULTS = 20
_SIZES = ("maxItems", "maxProperties")
_TYPES = {
    "object": "an object in { }",
    "array": "a list in [ ]",
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


@cache
def build_names() -> list[str]:
    """The schemas that a variant may name."""
    return sorted(p.name.removesuffix(".schema.json") for p in (bundled("resources") / "schemas").glob("build*"))


@cache
def load(name: str) -> Json:
    """A schema with every `$ref` filled in. Only our own files are ever followed."""
    file, _, pointer = name.partition("#")
    node = _source(file.removesuffix(".schema.json"))
    for step in filter(None, pointer.split("/")):
        node = node[step]
    return cast(Json, _inline(node, file))


@cache
def _source(name: str) -> Json:
    return cast(Json, json.loads((bundled("resources") / "schemas" / f"{name}.schema.json").read_bytes()))


def _inline(node: Any, file: str) -> Any:
    if isinstance(node, list):
        return [_inline(child, file) for child in node]
    if not isinstance(node, dict):
        return node
    keys = sorted(node, key=lambda key: key not in _SIZES)  # so that a huge list is refused before it is gone through
    own = {key: _inline(node[key], file) for key in keys if key not in ("$ref", "$defs")}
    if "$ref" not in node:
        return own
    target = load(file + node["$ref"] if node["$ref"].startswith("#") else node["$ref"])
    only_notes = all(key in ("description", "title", "examples") or key.startswith("x-") for key in own)
    return {**target, **own} if only_notes else {"allOf": [target], **own}


def tidy(value: Any, schema: Json, file: Path | str = "") -> Any:
    """Undo the slips of hand-typing: letter case and stray spaces in field names, ids and fixed words."""
    if isinstance(value, str):
        return value.strip().lower() if "enum" in schema or "pattern" in schema else value.strip()
    # What is over its size limit is left as it is, to be refused.
    if isinstance(value, list) and len(value) <= schema.get("maxItems", len(value)):
        return [tidy(child, schema.get("items", {}), file) for child in value]
    if not isinstance(value, dict) or len(value) > schema.get("maxProperties", len(value)):
        return value
    known, others = schema.get("properties", {}), schema.get("additionalProperties")
    result: Json = {}
    for key, child in value.items():
        plain = key.strip().lower()
        rule = known.get(plain, others)
        name = plain if isinstance(rule, dict) else key
        if name in result:
            raise InputError(f'"{name}" is given twice, in different letter case or spacing', file)
        result[name] = tidy(child, rule, file) if isinstance(rule, dict) else child
    return result


@cache
def _validator(name: str) -> Draft202012Validator:
    from jsonschema import Draft202012Validator  # slow to import

    return Draft202012Validator(load(name))


@cache
def _passes(name: str) -> Callable[[Any], bool]:
    """jsonschema-rs passes good data some 200 times faster; jsonschema judges and explains whatever it doesn't."""
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(load(name), validate_formats=False).is_valid


def passes(value: Any, name: str) -> bool:
    with suppress(ValueError):
        return _passes(name)(value)
    return False


def fits(value: Any, schema: Json) -> bool:
    """Whether the value is valid against one part of a schema."""
    import jsonschema_rs

    with suppress(ValueError):
        return jsonschema_rs.Draft202012Validator(schema, validate_formats=False).is_valid(value)
    return False


def known_fields(value: Any, schema: Json) -> Any:
    """The value without any field that the schema does not describe."""
    if isinstance(value, list):
        return [known_fields(child, schema.get("items", {})) for child in value]
    if not isinstance(value, dict):
        return value
    if "properties" in schema:
        known = schema["properties"]
        return {name: known_fields(child, known[name]) for name, child in value.items() if name in known}
    return {name: known_fields(child, schema.get("additionalProperties", {})) for name, child in value.items()}


def faults(value: Any, name: str) -> list[Problem]:
    """The first ways in which the value breaks the named schema."""
    found: dict[Problem, None] = {}
    if not passes(value, name):
        for error in _validator(name).iter_errors(value):
            found[Problem(_plain(error), place=place(error.absolute_path), missing=_missing(error))] = None
            if error.validator in _SIZES or len(found) == MAX_FAULTS:
                break
    return list(found)


def _missing(error: ValidationError) -> tuple[str, ...]:
    wanted: Any = error.validator_value if error.validator == "required" else ()
    return tuple(key for key in wanted if key not in cast(Json, error.instance))


def place(path: Iterable[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def _plain(error: ValidationError) -> str:
    limit: Any = error.validator_value
    given = "" if error.validator in _SIZES else json.dumps(error.instance, ensure_ascii=False)
    given = given if len(given) <= 40 else given[:39] + "…"
    match error.validator:
        case "required":
            return " and ".join(f'"{key}"' for key in _missing(error)) + " is missing"
        case "type":
            kinds = [limit] if isinstance(limit, str) else limit
            return f"should be {' or '.join(_TYPES[kind] for kind in kinds)}, not {given}"
        case "enum":
            return f"should be one of {', '.join(map(str, limit))}, not {given}"
        case "minimum" | "maximum":
            return f"should be at {'least' if error.validator == 'minimum' else 'most'} {limit}, not {given}"
        case "maxLength" | "maxItems" | "maxProperties":
            return f"is longer than the limit of {limit:,}"
        case "minLength" | "minItems":
            return "should not be empty"
    hint = error.schema.get("description") if isinstance(error.schema, dict) else None
    return f"{given} does not fit. {hint}" if hint else error.message[:200]


def check_format(data: Json, newest: int, file: Path | str) -> None:
    version = data.get("format")
    if isinstance(version, int) and version > newest:
        message = (
            f"this file is format {version}, and this Nimble Builder reads up to {newest}. Update it to open the file"
        )
        raise InputError(message, file, "format")
