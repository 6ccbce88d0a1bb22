"""A character carries a copy of the homebrew that it uses, so that it opens the same where the pack is missing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.index import stats_given_by
from nimblebuilder.packs.lint import references_in, stats_read_by
from nimblebuilder.packs.pack import Pack
from nimblebuilder.rules.character import Character


def packs_used(build: Build) -> set[str]:
    """The ids of the packs that a saved build carries or names."""
    refs = [
        *build.items,
        *build.extras,
        *(ref for ongoing in build.play.active for ref in (ongoing.entry, ongoing.form) if ref),
        *(row.klass for row in build.levels),
        *chain.from_iterable(build.choices.values()),
    ]
    return {ref.partition(":")[0] for ref in refs} | {str(data.get("id")) for data in build.packs}


def _giving(stat: str, packs: Iterable[Pack]) -> list[Entry]:
    """One entry that makes it a stat, or none."""
    for pack in (pack for pack in packs if stat in pack.index.stats):
        places = chain(pack.index.tagged.get(Kind.CLASS, ()), pack.places.values())  # most often it is a class's level
        return list(islice((entry for entry in map(pack.entry_at, places) if stat in stats_given_by(entry)), 1))
    return []


def _effects_used(character: Character, ids: set[str]) -> list[Entry]:
    """Those that are on, with any form, and those that something of the character's starts."""
    on = [character.entry(ongoing.entry) for ongoing in character.build.play.active]
    used = [entry for entry in character.catalog.effects if entry in on or not ids.isdisjoint(entry.switch.started_by)]
    form = character.build.play.form
    return [*used, creature] if form and (creature := character.entry(form.form)) else used


def _homebrew_used(character: Character) -> dict[str, set[str]]:
    """Ids, by pack: what it has, all that those name, and for each stat that they read, an entry that gives it."""
    packs = character.catalog.packs
    found = [character.variant, *character.abilities, *(held.entry for held in character.holdings)]
    found += [*(item.entry for item in character.items), *(e for choice in character.choices for e in choice.picks)]
    found += _effects_used(character, {entry.id for entry in found})
    used: dict[str, set[str]] = {}
    given = {stat for pack in packs.values() if pack.built_in for stat in pack.index.stats}
    read: set[str] = set()
    while found or read - given:
        if not found:
            given.add(stat := min(read - given))
            found += _giving(stat, packs.values())
            continue
        entry = found.pop()
        pack = character.library.packs.get(entry.pack)
        if entry.base:
            found += filter(None, (entry.base, character.entry(entry.key.partition("+")[0])))
        elif pack and not pack.built_in and entry.written_id not in used.get(pack.id, ()):
            used.setdefault(pack.id, set()).add(entry.written_id)
            given.update(stats_given_by(entry))
            read.update(stats_read_by(entry))
            found += filter(None, (character.entry(ref, entry.pack) for ref in references_in(entry)))
            if entry is character.variant:  # these are on every sheet of its game
                found += character.skills
    return used


def with_homebrew(character: Character) -> Build:
    """The build to save: with a fresh copy of each homebrew entry that it needs."""
    packs, used = character.library.packs, _homebrew_used(character)
    pack_ids = [pack_id for pack_id in packs if pack_id in used]
    for pack_id in pack_ids:
        needed = [packs[other] for other in packs[pack_id].requires if other in packs]
        pack_ids += [pack.id for pack in needed if not pack.built_in and pack.id not in pack_ids]
    copies = [packs[pack_id].as_json(only=used.get(pack_id, ())) for pack_id in pack_ids]
    unusable = [data for data in character.build.packs if str(data.get("id")) not in character.catalog.packs]
    return replace(character.build, packs=(*copies, *unusable))
