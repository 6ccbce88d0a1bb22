"""Open a saved build, with the installed packs or with the copies that it carries."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct, field

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import read_builds
from nimblebuilder.files import InputError
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import Severity
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.pack import Pack, pack_from
from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.records import Problem


class Opened(Struct):
    """`differing` names, for each installed pack, the entries that are not as the character remembers them."""

    character: Character
    notices: list[Problem] = field(default_factory=list)
    differing: dict[str, list[str]] = field(default_factory=dict)


def open_file(path: Path, library: Library) -> list[Opened]:
    return [open_build(build, library, path) for build in read_builds(path)]


def open_build(build: Build, library: Library, path: Path, prefer_carried: Collection[str] = ()) -> Opened:
    """An installed pack wins over the carried copy, unless its id is in `prefer_carried`."""
    notices, differing, packs = [], {}, []
    for index, data in enumerate(build.packs):
        try:
            carried = pack_from(data, path)
        except InputError as error:
            notices.append(
                Problem(Severity.WARNING, f"A carried pack cannot be used: {error.detail}.", place=f"packs[{index}]")
            )
            continue
        installed = library.packs.get(carried.id)
        if installed is None:
            packs.append(carried)
            notices.append(
                Problem(
                    Severity.NOTE, f"The pack {carried.name} is not installed, so the character's own copy is used."
                )
            )
        elif changed := _changes(carried, installed):
            differing[carried.id] = changed
            if carried.id in prefer_carried:
                ours = {entry.id for entry in carried.entries}
                packs.append(carried.with_entries(entry for entry in installed.entries if entry.id not in ours))
            else:
                message = f"The installed pack {installed.name} is used, and differs from the character's copy"
                notices.append(Problem(Severity.WARNING, f"{message} in {listed(changed)}."))
                still_there = _ids(installed)
                if gone := [entry for entry in carried.entries if entry.id not in still_there]:
                    packs.append(installed.with_entries(gone))
    try:
        character = resolve(build, library.with_packs(packs) if packs else library)
    except InputError as error:
        raise InputError(error.message, path, error.place) from error
    return Opened(character, _shape_problems(build, character.variant) + notices, differing)


def _shape_problems(build: Build, variant: Variant) -> list[Problem]:
    """Check the file against the one of our JSON Schemas that its variant names."""
    if not isinstance(variant.schema, str) or variant.schema not in schemas.build_names():
        return []
    return [Problem(Severity.ERROR, f.sentence, place=f.place) for f in schemas.faults(build.as_json(), variant.schema)]


def _ids(pack: Pack) -> set[str]:
    return {*pack.places, *(name for place in pack.index.moving for name in pack.entry_at(place).former_ids)}


def _changes(carried: Pack, installed: Pack) -> list[str]:
    current = {data["id"]: data for data in installed.as_json(only=carried.places)["entries"]}
    return [entry.name for entry in carried.entries if current.get(entry.id) != entry.source]
