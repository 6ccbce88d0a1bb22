"""A character carries a copy of the homebrew that it uses, so that it opens the same where the pack is missing."""

from __future__ import annotations

from nimblebuilder.builds.build import Build
from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry
from nimblebuilder.packs.lint import fields
from nimblebuilder.rules.character import Character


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
