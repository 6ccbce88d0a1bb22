"""A character carries a copy of the homebrew that it uses, so that it opens the same where the pack is missing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from nimblebuilder.builds.build import Build
from nimblebuilder.entries.abridging import same_rules
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.packs.loading.index import stats_given_by
from nimblebuilder.packs.loading.pack import Pack, pack_from
from nimblebuilder.packs.loading.stamps import IMPORTED
from nimblebuilder.packs.loading.syntax import references_in, stats_read_by
from nimblebuilder.rules import Character


def packs_used(build: Build) -> set[str]:
    """The ids of the packs that a saved build carries or names."""
    return {Key.of(ref).pack for ref in build.references} | {str(data.get("id")) for data in build.packs}


def is_imposed(data: Json) -> bool:
    """Whether an entry reaches a character just because its pack is on, and not by their choice."""
    tags = data.get("tags")
    return (isinstance(tags, list) and Tag.ALWAYS_ON in tags) or "replaces" in data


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
            found += filter(None, (entry.base, character.entry(Key.of(entry.key).main)))
        elif pack and not pack.built_in and entry.written_id not in used.get(pack.id, ()):
            used.setdefault(pack.id, set()).add(entry.written_id)
            given.update(stats_given_by(entry.as_written))
            read.update(stats_read_by(entry.as_written))
            found += filter(None, (character.entry(ref, entry.pack) for ref in references_in(entry.as_written)))
            if entry is character.variant:  # these are on every sheet of its game
                found += character.skills
    return used


def fresh_copies(character: Character, imposed: bool = True) -> dict[str, Json]:
    """By id, a copy of each pack with the entries that the character uses, as they are in use now."""
    packs, used = character.library.packs, _homebrew_used(character)
    if not imposed:
        chosen = set(character.build.references)
        for pack_id, ids in list(used.items()):
            entries = packs[pack_id].as_json(only=ids)["entries"]
            ids -= {data["id"] for data in entries if is_imposed(data) and f"{pack_id}:{data['id']}" not in chosen}
            if not ids:
                del used[pack_id]
    pack_ids = [pack_id for pack_id in packs if pack_id in used]
    for pack_id in pack_ids:
        needed = [packs[other] for other in packs[pack_id].requires if other in packs]
        pack_ids += [pack.id for pack in needed if not pack.built_in and pack.id not in pack_ids]
    return {pack_id: packs[pack_id].as_json(only=used.get(pack_id, ())) for pack_id in pack_ids}


def with_homebrew(character: Character) -> Build:
    """The build to save: with a copy of each homebrew entry that it needs, and of no other.

    A copy that is not what is in use stays whole, until its owner has chosen between the two.
    """
    build, copies = character.build, fresh_copies(character)
    unusable = []
    for carried in build.packs:
        pack_id = str(carried.get("id"))
        if pack_id not in character.catalog.packs:
            unusable.append(carried)
            continue
        unsettled = _not_in_use(carried, character.library.packs[pack_id])
        if unsettled and (pack_id in copies or any(map(is_imposed, unsettled))):
            copies[pack_id] = _joined(carried, copies.get(pack_id, {}))
    own_copies = {pack_id: passed_over for pack_id, passed_over in build.own_copies.items() if pack_id in copies}
    return replace(build, packs=(*copies.values(), *unusable), own_copies=own_copies)


def with_new_homebrew(character: Character) -> Build:
    """The build to save after play. Its copies gain what play has brought, such as loot, and lose nothing."""
    copies = fresh_copies(character, imposed=False)
    kept = [_joined(carried, copies.pop(str(carried.get("id")), {})) for carried in character.build.packs]
    return replace(character.build, packs=(*kept, *copies.values()))


def changed_entries(carried: Pack, other: Pack) -> list[Entry]:
    """The entries of a carried copy that the other pack lacks, or has otherwise."""
    theirs = {data["id"]: data for data in other.as_json(only=carried.places)["entries"]}

    def is_same(ours: Json, data: Json) -> bool:
        return {**ours, IMPORTED: ""} == {**data, IMPORTED: ""} or (carried.abridged and same_rules(ours, data))

    return [entry for entry in carried.entries if not (entry.id in theirs and is_same(entry.source, theirs[entry.id]))]


def _not_in_use(carried: Json, pack: Pack) -> list[Json]:
    """The entries of a copy that differ from those in use. All of a copy that cannot be read are such."""
    listed = carried.get("entries")
    entries = [data for data in listed if isinstance(data, dict)] if isinstance(listed, list) else []
    if entries == pack.as_json(only=[field_of(data, "id") for data in entries])["entries"]:
        return []
    try:
        copy = pack_from(carried, pack.path)
    except InputError:
        return entries
    return entries if len(copy.written) < len(entries) else [entry.source for entry in changed_entries(copy, pack)]


def _joined(carried: Json, fresh: Json) -> Json:
    """The carried copy, and the entries of the fresh one that it lacks."""
    entries = carried.get("entries", [])
    if not isinstance(entries, list):
        return carried
    ids = {field_of(data, "id") for data in entries}
    more = [data for data in fresh.get("entries", ()) if data["id"] not in ids]
    return {**carried, "entries": [*entries, *more]} if more else carried
