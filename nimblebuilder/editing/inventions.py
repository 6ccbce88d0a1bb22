"""Entries that are stored in one character."""

from __future__ import annotations

import json
import re

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, Json
from nimblebuilder.packs.draft import new_id
from nimblebuilder.packs.entry import OWN, Entry
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.rules.character import Character


def invent(character: Character, data: Json) -> tuple[Build, Entry]:
    """Store an entry in the build. One with an id rewrites the earlier invention of that id."""
    earlier = character.build.invented
    if "id" not in data:
        data = {"id": new_id(str(data.get("name", "")), {entry["id"] for entry in earlier}), **data}
    data, faults = checked_entry(data)
    if faults:
        raise InputError(str(faults[0]))
    kept = [data if entry["id"] == data["id"] else entry for entry in earlier]
    return character.build.put("invented", kept if data in kept else [*kept, data]), Entry(
        f"{OWN}:{data['id']}", OWN, data
    )


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: every choice that named it now names the pack's entry."""
    own = re.compile(rf"(?<![\w-]){OWN}:{re.escape(invention)}(?![\w-])")
    build = build.put("invented", [entry for entry in build.invented if entry["id"] != invention])
    for name in ("levels", "choices", "items", "sheet", "invented"):
        build = build.put(name, json.loads(own.sub(key, json.dumps(build.get(name)))))
    return build.put("notes", {own.sub(key, choice): text for choice, text in build.get("notes", default={}).items()})
