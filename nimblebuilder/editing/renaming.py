"""Change the keys by which a build names its entries, wherever they stand."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.entries.renaming import with_ids_changed
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.loading.parse import entry_from

Rename = Callable[[str], str]  # from a key, or a text that holds keys, to the new one
_Value = TypeVar("_Value")


def swapping(old_key: str, new_key: str) -> Rename:
    whole = re.compile(rf"(?<![\w-]){re.escape(old_key)}(?![\w-])")
    return lambda text: whole.sub(new_key, text)


def renamed(build: Build, rename: Rename) -> Build:
    """The build with its keys changed.

    In its decisions, its play and its inventions. The packs that it carries stay as they are.
    """
    sheet = replace(
        build.sheet,
        pinned=tuple(map(rename, build.sheet.pinned)),
        hidden=tuple(map(rename, build.sheet.hidden)),
        lines=_rekeyed(build.sheet.lines, rename),
        gists=_rekeyed(build.sheet.gists, rename),
    )
    return replace(
        build,
        modules=_rekeyed(build.modules, rename),
        levels=tuple(replace(row, klass=rename(row.klass)) for row in build.levels),
        choices={rename(key): tuple(map(rename, picks)) for key, picks in build.choices.items()},
        left_blank=_rekeyed(build.left_blank, rename),
        extras=tuple(map(rename, build.extras)),
        notes=_rekeyed(build.notes, rename),
        items=_rekeyed(build.items, rename),
        overrides=_rekeyed(build.overrides, rename),
        invented=tuple(entry_from(with_ids_changed(entry.source, rename), OWN) for entry in build.invented),
        sheet=sheet,
        play=_renamed_play(build.play, rename),
    )


def _renamed_play(play: PlayState, rename: Rename) -> PlayState:
    def ongoing(old: Ongoing) -> Ongoing:
        return replace(old, entry=rename(old.entry), form=rename(old.form))

    return replace(
        play,
        spent=_rekeyed(play.spent, rename),
        waited=_rekeyed(play.waited, rename),
        active=tuple(map(ongoing, play.active)),
        concentration=play.concentration and ongoing(play.concentration),
        companions={rename(key): _renamed_play(own, rename) for key, own in play.companions.items()},
        summoned=_rekeyed(play.summoned, rename),
    )


def _rekeyed(old: Mapping[str, _Value], rename: Rename) -> dict[str, _Value]:
    return {rename(key): value for key, value in old.items()}
