"""Entries that are stored in one character."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.draft import new_id
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.packs.parse import entry_from
from nimblebuilder.rules.character import Character


def invent(character: Character, data: Json) -> tuple[Build, Entry]:
    """Store an entry in the build. One with an id rewrites the earlier invention of that id."""
    if "id" not in data:
        data = {"id": new_id(str(data.get("name", "")), {entry.id for entry in character.build.invented}), **data}
    data, faults = checked_entry(data)
    if faults:
        raise InputError(str(faults[0]))
    entry = entry_from(data, OWN)
    return character.build.with_invention(entry), entry


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: everything that named it now names the pack's entry."""
    own = re.compile(rf"(?<![\w-]){OWN}:{re.escape(invention)}(?![\w-])")
    data = replace(build, invented=tuple(entry for entry in build.invented if entry.id != invention)).as_json()
    for name in data.keys() & {"levels", "choices", "items", "overrides", "sheet", "invented"}:
        data[name] = json.loads(own.sub(key, json.dumps(data[name])))
    return replace(Build.from_json(data), notes={own.sub(key, choice): text for choice, text in build.notes.items()})
