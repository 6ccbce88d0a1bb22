"""Veil the ids of hidden entries that must stay in their pack, because another entry there gives them.

A veiled id is a digest of the real one. It tells nothing, yet whoever has the pack installed can match it again.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build
from nimblebuilder.editing.disguise import numbers_of
from nimblebuilder.editing.renaming import renamed
from nimblebuilder.entries.renaming import with_ids_changed
from nimblebuilder.files import digest
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import ABRIDGED, pack_from
from nimblebuilder.rules import Character, resolve

_VEIL = "veiled-"
_WORD = re.compile(r"[\w-]+")


def veiled(build: Build, hidden: Collection[str], character: Character) -> Build:
    """The build, with meaningless ids for the hidden entries in its packs.

    `hidden` are keys. The build stays as it is if an id is also a word that the character's numbers depend on.
    """
    built_in = Library(pack for pack in character.library.packs.values() if pack.built_in)
    ids = [data["id"] for copy in build.packs for data in copy["entries"] if f"{copy['id']}:{data['id']}" in hidden]
    taken = {word for pack in built_in.packs.values() for word in (*pack.places, *pack.index.tagged)} if ids else set()
    tried = _with_ids(build, {each: _veil(each) for each in ids if each not in taken})
    if tried is build or not schemas.passes(tried.as_json(), "build"):
        return build
    library = built_in.with_packs(pack_from(copy, Path(copy["id"])) for copy in tried.packs)
    return tried if numbers_of(resolve(tried, library)) == numbers_of(character) else build


def unveiled(build: Build, library: Library) -> Build:
    """Undo `veiled`. With the real ids, as far as the installed packs have them."""
    real_ids: dict[str, str] = {}
    for copy in build.packs:
        installed, entries = library.packs.get(field_of(copy, "id")), copy.get("entries")
        if installed and copy.get(ABRIDGED) is True and isinstance(entries, list):
            veils = {field_of(data, "id") for data in entries if field_of(data, "id").startswith(_VEIL)}
            real_ids |= {_veil(each): each for each in installed.places if veils and _veil(each) in veils}
    return _with_ids(build, real_ids)


def _veil(entry_id: str) -> str:
    return entry_id if entry_id.startswith(_VEIL) else _VEIL + digest(entry_id.encode())[:10]


def _with_ids(build: Build, new_ids: Mapping[str, str]) -> Build:
    if not new_ids:
        return build

    def rename(text: str) -> str:
        return _WORD.sub(lambda word: new_ids.get(word[0], word[0]), text)

    packs = [
        {**copy, "entries": [with_ids_changed(data, rename) for data in copy["entries"]]}
        if isinstance(copy.get("entries"), list)
        else copy
        for copy in build.packs
    ]
    return replace(renamed(build, rename), packs=tuple(packs))
