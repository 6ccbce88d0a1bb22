"""A character carries a copy of the homebrew that it uses, so that it opens the same where the pack is missing."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from nimblebuilder.builds.build import Build
from nimblebuilder.packs.lint import references_in
from nimblebuilder.rules.character import Character


def packs_used(build: Build) -> set[str]:
    """The ids of the packs that a saved build carries or names."""
    refs = [*build.items, *(row.klass for row in build.levels), *chain.from_iterable(build.choices.values())]
    return {ref.partition(":")[0] for ref in refs} | {str(data.get("id")) for data in build.packs}


def with_homebrew(character: Character) -> Build:
    """The build to save: with a fresh copy of each homebrew entry that it uses, and of all that those name."""
    packs = character.library.packs
    found = [character.variant, *character.abilities, *(held.entry for held in character.holdings)]
    found += [*(item.entry for item in character.items), *(e for choice in character.choices for e in choice.picks)]
    used: dict[str, set[str]] = {}
    for entry in found:
        if entry.base:
            found += filter(None, (entry.base, character.entry(entry.key.partition("+")[0])))
        elif (
            entry.pack in packs and not packs[entry.pack].built_in and entry.written_id not in used.get(entry.pack, ())
        ):
            used.setdefault(entry.pack, set()).add(entry.written_id)
            found += filter(None, (character.entry(ref, entry.pack) for ref in references_in(entry)))
            if entry is character.variant:  # these are on every sheet of its game
                found += character.skills
    pack_ids = list(used)
    for pack_id in pack_ids:
        needed = [packs[other] for other in packs[pack_id].requires if other in packs]
        pack_ids += [pack.id for pack in needed if not pack.built_in and pack.id not in pack_ids]
    copies = [packs[pack_id].as_json(only=used.get(pack_id, ())) for pack_id in pack_ids]
    unusable = [data for data in character.build.packs if str(data.get("id")) not in character.catalog.packs]
    return replace(character.build, packs=(*copies, *unusable))
