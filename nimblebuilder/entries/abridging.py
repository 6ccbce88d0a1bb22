"""An entry's JSON with fewer words: without its prose, or without its names too. Its rules always stay."""

from __future__ import annotations

from nimblebuilder import schemas
from nimblebuilder.entries.texts import NAMES, ONLY_FOR_READING, PROSE, texts_in, with_texts_changed
from nimblebuilder.files import Json
from nimblebuilder.packs.loading.waking import FIELD


def without_description(data: Json) -> Json:
    """A variant's wording stays if it is for the lines, and goes if it is only for the description."""
    kept = {name: value for name, value in data.items() if name not in ("description", "under")}
    lines = " ".join(texts_in(kept)).lower()
    under = {
        module: {phrase: wording for phrase, wording in phrases.items() if phrase.lower() in lines}
        for module, phrases in data.get("under", {}).items()
    }
    return {**kept, "under": under} if any(under.values()) else kept


def without_prose(data: Json) -> Json:
    return with_texts_changed(data, PROSE, lambda _, text: text)


def without_names(data: Json, name: str) -> Json:
    """An entry's JSON with its rules, and none of its words.

    It goes by `name`. Its parts are numbered, so that those of one name still belong together.
    """
    names = {data["name"]: name}

    def change(field: str, text: str) -> str:
        if field in NAMES and text:
            return names.setdefault(text, f"{name}, part {len(names)}")
        return text.partition(",")[0] if field == "takes" else text  # a reaction's trigger is prose

    return with_texts_changed(data, PROSE | ONLY_FOR_READING, change)


def same_rules(first: Json, second: Json) -> bool:
    """Whether two entries differ in nothing but their words and unknown fields."""
    one, other = (without_names(schemas.known_fields(data, schemas.load("entry")), "") for data in (first, second))
    return {**one, FIELD: None} == {**other, FIELD: None}
