"""Entries that are stored in one character."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.model.words import OWN


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: everything that named it now names the pack's entry."""
    own = re.compile(rf"(?<![\w-]){OWN}:{re.escape(invention)}(?![\w-])")
    data = replace(build, invented=tuple(entry for entry in build.invented if entry.id != invention)).as_json()
    for name in data.keys() & {"levels", "choices", "extras", "items", "overrides", "sheet", "invented"}:
        data[name] = json.loads(own.sub(key, json.dumps(data[name])))
    return replace(Build.from_json(data), notes={own.sub(key, choice): text for choice, text in build.notes.items()})
