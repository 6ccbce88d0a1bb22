"""Entries that are stored in one character."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.renaming import renamed, swapping
from nimblebuilder.model.words import OWN


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: everything that named it now names the pack's entry."""
    others = tuple(entry for entry in build.invented if entry.id != invention)
    return renamed(replace(build, invented=others), swapping(f"{OWN}:{invention}", key))
