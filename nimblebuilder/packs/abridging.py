"""An entry's JSON with fewer words: without its prose, or without its names too. Its rules always stay."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json

_PROSE = {"summary", "description", "under", "text", "append", "phrases", "ask", "traits"}
_ONLY_FOR_READING = {"title", "aliases", "note", "suggest", "former_ids", "book", "languages", "makes", "credit"}
_NAMES = {"name", "label", "message", "show", "group", "short"}  # where they hold text

Change = Callable[[str, str], str]  # from a field's name and its text to the new text


def without_description(data: Json) -> Json:
    """A variant's wording stays if it is for the lines, and goes if it is only for the description."""
    kept = {name: value for name, value in data.items() if name not in ("description", "under")}
    lines = " ".join(_texts(kept)).lower()
    under = {
        module: {phrase: wording for phrase, wording in phrases.items() if phrase.lower() in lines}
        for module, phrases in data.get("under", {}).items()
    }
    return {**kept, "under": under} if any(under.values()) else kept


def without_prose(data: Json) -> Json:
    return _changed(data, _PROSE, lambda _, text: text)


def without_names(data: Json, name: str) -> Json:
    """It goes by `name`. Its parts are numbered, so that those of one name still belong together."""
    names = {data["name"]: name}

    def change(field: str, text: str) -> str:
        if field in _NAMES and text:
            return names.setdefault(text, f"{name}, part {len(names)}")
        return text.partition(",")[0] if field == "takes" else text  # a reaction's trigger is prose

    return _changed(data, _PROSE | _ONLY_FOR_READING, change)


def with_ids_changed(data: Json, rename: Callable[[str], str]) -> Json:
    """Every id, tag and formula goes through `rename`. Names and prose stay as they are."""
    words = _PROSE | _NAMES | (_ONLY_FOR_READING - {"suggest"})
    return _changed(data, (), lambda field, text: text if field in words else rename(text))


def same_rules(first: Json, second: Json) -> bool:
    """Whether two entries differ in nothing but their words and unknown fields."""
    one, other = (without_names(schemas.known_fields(data, schemas.load("entry")), "") for data in (first, second))
    return one == other


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for child in value for text in _texts(child)]
    return [value] if isinstance(value, str) else []


def _changed(data: Json, dropped: Collection[str], change: Change) -> Json:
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
