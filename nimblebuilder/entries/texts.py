"""Go through every text in an entry's JSON, knowing from its schema which field each is in."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json

PROSE = {"summary", "gist", "description", "under", "text", "append", "phrases", "ask", "traits"}
ONLY_FOR_READING = {"title", "aliases", "note", "suggest", "former_ids", "book", "languages", "makes", "credit"}
NAMES = {"name", "label", "message", "show", "group", "short"}  # where they hold text
Change = Callable[[str, str], str]  # from a field's name and its text to the new text


def with_texts_changed(data: Json, dropped: Collection[str], change: Change) -> Json:
    """A copy without the `dropped` fields, at any depth, and with every text put through `change`."""

    def copy(value: Any, schema: Json, field: str) -> Any:
        if isinstance(value, str):
            return change(field, value)
        if isinstance(value, list):
            return [copy(child, schema.get("items", {}), field) for child in value]
        if not isinstance(value, dict):
            return value
        if "properties" not in schema:  # its keys are the author's, as those of a table are
            return {key: copy(child, schema.get("additionalProperties", {}), field) for key, child in value.items()}
        known = schema["properties"]
        return {
            name: copy(child, known[name], name) if name in known else child
            for name, child in value.items()
            if name not in dropped
        }

    changed: Json = copy(data, schemas.load("entry"), "")
    return changed


def texts_in(value: Any) -> list[str]:
    """Every string in a JSON value, at any depth."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for child in value for text in texts_in(child)]
    return [value] if isinstance(value, str) else []
