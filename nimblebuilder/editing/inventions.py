"""Entries that leave a character: inventions that move into a pack, and whatever is deleted."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.renaming import renamed, swapping
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: everything that named it now names the pack's entry."""
    others = tuple(entry for entry in build.invented if entry.id != invention)
    return renamed(replace(build, invented=others), swapping(f"{OWN}:{invention}", key))


def without_entries(build: Build, keys: Collection[str]) -> Build:
    """The build with no pick, item, extra, module or effect that is one of these entries. Its choices open again."""

    def stays(ref: str) -> bool:
        return not any(part in keys for part in Key.of(ref).made_of)

    for choice, picks in build.choices.items():
        build = build.with_answers(choice, filter(stays, picks))
    active = tuple(ongoing for ongoing in build.play.active if stays(ongoing.entry) and stays(ongoing.form))
    return replace(
        build,
        items={ref: line for ref, line in build.items.items() if stays(ref)},
        extras=tuple(filter(stays, build.extras)),
        modules={ref: is_on for ref, is_on in build.modules.items() if stays(ref)},
        play=replace(build.play, active=active),
    )
