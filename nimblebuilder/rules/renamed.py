"""Bring the keys in a build up to date: former ids, and the overrides that format 1 stored by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from nimblebuilder.builds.build import Build
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.rules.records import Resource
from nimblebuilder.rules.uses import Use

_Value = TypeVar("_Value")
_BY_NAME = ("use:", "uses:")


def with_current_ids(build: Build, catalog: Catalog) -> Build:
    """The build, with each key that names a moved entry brought up to date. Keys that would collide are left."""
    if not catalog.has_moved:
        return build

    def rekeyed(old: Mapping[str, _Value]) -> Mapping[str, _Value]:
        new = {catalog.current_key(key): value for key, value in old.items()}
        return new if len(new) == len(old) else old

    current = replace(
        build,
        left_blank=rekeyed(build.left_blank),
        choices=rekeyed(build.choices),
        notes=rekeyed(build.notes),
        overrides=rekeyed(build.overrides),
        play=replace(
            build.play,
            spent=rekeyed(build.play.spent),
            waited=rekeyed(build.play.waited),
            active=tuple(replace(ongoing, entry=catalog.current_key(ongoing.entry)) for ongoing in build.play.active),
        ),
    )
    return build if vars(current) == vars(build) else current


def has_named_overrides(build: Build) -> bool:
    return any(key.startswith(_BY_NAME) for key in build.overrides)


def overrides_by_id(overrides: Mapping[str, int], uses: Sequence[Use], resources: Sequence[Resource]) -> dict[str, int]:
    """Overrides of format 1, moved from names to keys.

    One that names nothing the character has now is kept, and moves when they have it again.
    """
    moved: dict[str, int] = {}
    for key, value in overrides.items():
        sort, _, rest = key.partition(":")
        name, _, stat = rest.partition("/")
        keys = []
        if sort == "use":
            named = [use for use in uses if fold(use.written_name) == name]
            named = named or [use for use in uses if use.written_name == use.entry.name and name in use.entry.spellings]
            keys = [use.override_key(stat) for use in named]
        elif sort == "uses":
            limits = [each for each in resources if fold(each.name) == name]
            limits = limits or [
                each for each in resources if each.name == each.entry.name and name in each.entry.spellings
            ]
            keys = [each.override_key for each in limits]
        for new in keys or [key]:
            moved[new] = overrides.get(new, value)
    return moved
