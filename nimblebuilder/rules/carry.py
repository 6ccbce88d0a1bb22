"""A character carries a copy of the homebrew that it uses, so that it opens the same where the pack is missing."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import read_builds
from nimblebuilder.files import InputError, Json
from nimblebuilder.packs.entry import Entry
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.lint import fields
from nimblebuilder.packs.pack import Pack, pack_from
from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.legality import shape_problems
from nimblebuilder.rules.model import Problem, listed


@dataclass
class Opened:
    """`differing` names, for each installed pack, the entries that are not as the character remembers them."""

    character: Character
    notices: list[Problem] = field(default_factory=list)
    differing: dict[str, list[str]] = field(default_factory=dict)


def open_file(path: Path, library: Library) -> list[Opened]:
    return [open_build(build, library, path) for build in read_builds(path)]


def open_build(build: Build, library: Library, path: Path, prefer_carried: Collection[str] = ()) -> Opened:
    """An installed pack wins over the carried copy, unless its id is in `prefer_carried`."""
    notices, differing, packs = [], {}, []
    for index, data in enumerate(build.get("packs", default=[])):
        try:
            carried = pack_from(data, path)
        except InputError as error:
            notices.append(
                Problem("warning", f"A carried pack cannot be used: {error.detail}.", place=f"packs[{index}]")
            )
            continue
        installed = library.packs.get(carried.id)
        if installed is None:
            packs.append(carried)
            notices.append(
                Problem("note", f"The pack {carried.name} is not installed, so the character's own copy is used.")
            )
        elif changed := _changes(carried, installed):
            differing[carried.id] = changed
            if carried.id in prefer_carried:
                ours = {entry.id for entry in carried.entries}
                carried.entries += [entry for entry in installed.entries if entry.id not in ours]
                packs.append(carried)
            else:
                message = f"The installed pack {installed.name} is used, and differs from the character's copy"
                notices.append(Problem("warning", f"{message} in {listed(changed)}."))
                if gone := [e for e in carried.entries if e.id not in _ids(installed)]:
                    packs.append(Pack(installed.data, installed.path, installed.built_in, [*installed.entries, *gone]))
    try:
        character = resolve(build, library.with_packs(packs) if packs else library)
    except InputError as error:
        raise InputError(error.message, path, error.place) from error
    return Opened(character, shape_problems(build, character.variant) + notices, differing)


def _ids(pack: Pack) -> set[str]:
    return {name for entry in pack.entries for name in (entry.id, *entry.get("former_ids", ()))}


def _changes(carried: Pack, installed: Pack) -> list[str]:
    current = {entry.id: entry.data for entry in installed.entries}
    return [entry.name for entry in carried.entries if current.get(entry.id) != entry.data]


def packs_used(build: Build) -> set[str]:
    """The ids of the packs that a saved build carries or names."""
    refs = [
        *build.items,
        *(row["class"] for row in build.levels),
        *(r for picks in build.choices.values() for r in picks),
    ]
    return {ref.partition(":")[0] for ref in refs} | {str(data.get("id")) for data in build.get("packs", default=[])}


def with_homebrew(character: Character) -> Build:
    """The build to save: with a fresh copy of each homebrew entry that it uses, and of all that those name."""
    state, library = character.state, character.library
    picked = [entry for choice in state.choices.values() for entry in choice.picks]
    found = [state.variant, *(held.entry for held in state.held), *(item.entry for item in character.items), *picked]
    used: dict[tuple[str, str], Entry] = {}
    for entry in found:
        if entry.base:
            found += filter(None, (entry.base, state.get(entry.key.partition("+")[0])))
        elif (
            entry.pack in library.packs
            and not library.packs[entry.pack].built_in
            and (entry.pack, entry.data["id"]) not in used
        ):
            used[entry.pack, entry.data["id"]] = entry
            refs = (text for _, kind, text in fields(entry.data) if kind == "reference")
            found += filter(None, (state.get(ref, entry.pack) for ref in refs))
    pack_ids = list(dict.fromkeys(pack_id for pack_id, _ in used))
    for pack_id in pack_ids:
        needed = [library.packs[p] for p in library.packs[pack_id].requires if p in library.packs]
        pack_ids += [pack.id for pack in needed if not pack.built_in and pack.id not in pack_ids]
    copies: list[Json] = [
        {**library.packs[p].data, "entries": [e.data for e in library.packs[p].entries if (p, e.id) in used]}
        for p in pack_ids
    ]
    unusable = [
        data for data in character.build.get("packs", default=[]) if str(data.get("id")) not in character.catalog.packs
    ]
    return character.build.put("packs", copies + unusable)
