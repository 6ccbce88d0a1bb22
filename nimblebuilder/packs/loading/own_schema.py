"""A JSON Schema for builds that a pack's variant brings with it. Checking by it is bounded, and fetches nothing."""

from __future__ import annotations

from itertools import islice
from typing import Any, cast

import jsonschema_rs

from nimblebuilder import schemas
from nimblebuilder.files import InputError, Json
from nimblebuilder.problems import Problem

MAX_PARTS = 2000
MAX_DEPTH = 20
_BARRED = ("$id", "$dynamicRef", "$recursiveRef", "$schema", "unevaluatedProperties", "unevaluatedItems")
_NOT_CHECKS = ("$schema", "$id", "$defs", "definitions")  # at the top, these are simply left out


def _written_out(schema: Json) -> Json:
    """The schema with each `$ref` filled in. One that leads back to itself runs into the limits."""
    parts = 0

    def copy(node: Any, depth: int) -> Any:
        nonlocal parts
        parts += 1
        if parts > MAX_PARTS or depth > MAX_DEPTH:
            limits = f"{MAX_PARTS:,} values, {MAX_DEPTH} deep"
            raise InputError(f"with each $ref written out, it is larger than the limit of {limits}")
        if isinstance(node, list):
            return [copy(child, depth + 1) for child in node]
        if not isinstance(node, dict):
            return node
        if barred := next((key for key in _BARRED if key in node), None):
            raise InputError(f'"{barred}" is not allowed in the schema of a pack')
        own = {key: copy(child, depth + 1) for key, child in node.items() if key != "$ref"}
        return {"allOf": [copy(_target(schema, node["$ref"]), depth + 1), own]} if "$ref" in node else own

    return cast(Json, copy({key: part for key, part in schema.items() if key not in _NOT_CHECKS}, 0))


def _target(schema: Json, ref: object) -> Any:
    if not isinstance(ref, str) or not ref.startswith("#/"):
        raise InputError(f'"$ref" may only point inside this schema, as "#/$defs/score" does, and not to "{ref}"'[:300])
    node: Any = schema
    for step in ref[2:].split("/"):
        if not isinstance(node, dict) or step not in node:
            raise InputError(f'"$ref" points to "{ref[:80]}", which the schema does not have')
        node = node[step]
    return node


def _validator(schema: Json) -> jsonschema_rs.Draft202012Validator:
    linear = jsonschema_rs.RegexOptions(size_limit=1_000_000)  # no pattern can backtrack
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=False, pattern_options=linear)


def schema_faults(schema: Json) -> list[Problem]:
    """What is wrong with the schema itself."""
    try:
        _validator(_written_out(schema))
    except InputError as error:
        return [Problem(error.message, place="schema")]
    except ValueError as error:
        return [Problem(f"is not a JSON Schema that can be used: {str(error).splitlines()[0][:200]}", place="schema")]
    return []


def build_faults(build: Json, schema: Json) -> list[Problem]:
    """The first ways in which a build breaks a sound schema, in the words of the nearest `description`."""
    whole, found = _written_out(schema), []
    for error in islice(_validator(whole).iter_errors(build), schemas.MAX_FAULTS):
        node: Any = whole
        words = error.message[-200:]
        for step in error.schema_path[:-1]:
            node = node[int(step)] if isinstance(node, list) else node.get(str(step), {})
            if isinstance(node, dict) and isinstance(node.get("description"), str):
                words = node["description"][:300]
        found.append(Problem(words, place=schemas.place(error.instance_path)))
    return list(dict.fromkeys(found))
