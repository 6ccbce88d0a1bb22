"""A draft, checked and set among the other packs: what is wrong with it, what refers to what, and copying into it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import Variant
from nimblebuilder.packs.checking.review import catalogs_for, cycles, idle_rules, references
from nimblebuilder.packs.drafts.draft import EditedEntry, PackDraft, field_of, new_id
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import MAX_ENTRIES, SAME_ID, Pack, checked_entry
from nimblebuilder.packs.loading.syntax import references_in
from nimblebuilder.problems import Problem


@lru_cache(maxsize=MAX_ENTRIES + 1000)
def checked(entry: EditedEntry) -> tuple[Any, list[Problem]]:
    return checked_entry(entry.data)


class CheckedDraft:
    """An unusable entry is left out, as it would be in play."""

    def __init__(self, draft: PackDraft, library: Library) -> None:
        self.draft = draft
        self.head_faults = schemas.faults(draft.head, "pack#/$defs/head")
        wanted = [] if any(f.place.startswith("requires") for f in self.head_faults) else draft.head.get("requires", [])
        self.head_faults += [
            Problem(f'the pack "{needed}" is not installed and switched on', place=f"requires[{index}]")
            for index, needed in enumerate(wanted)
            if needed not in library.packs
        ]
        self.head_faults += [Problem(f"{error}. That file is left as it is") for error in draft.unread]
        head = {} if self.head_faults else draft.head
        name, requires = field_of(draft.head, "name"), [needed for needed in wanted if needed in library.packs]
        self.pack = Pack({**head, "id": draft.id or "draft", "name": name, "requires": requires}, Path())
        sound: list[int] = []
        self._faults: defaultdict[int, list[Problem]] = defaultdict(list)
        taken = set()
        for index, entry in enumerate(draft.entries):
            data, faults = checked(entry)
            if faults or data["id"] in taken:
                self._faults[index] += faults or [SAME_ID]
            else:
                taken.add(data["id"])
                sound.append(index)
                self.pack.written.append((data, ""))
        self.entries = dict(zip(sound, self.pack.entries, strict=True))
        self.library = library.with_packs([self.pack])
        self._catalogs = catalogs_for(self.pack, self.library) or [Catalog([self.pack], {})]
        self._idle = [idle_rules(catalog, self.library) for catalog in self._catalogs]

    @cached_property
    def catalog(self) -> Catalog:
        """If the pack fits several games, that of the default variant."""
        return self._catalogs[0]

    @property
    def variants(self) -> list[Variant]:
        games = self.library.games_of(self.pack.id)
        return [v for v in self.library.variants.values() if self.library.game_of(v) in games or not games]

    @cached_property
    def _cycles(self) -> list[tuple[Entry, Problem]]:
        return list(cycles(self.pack, self.catalog))

    def faults(self, index: int) -> list[Problem]:
        if (entry := self.entries.get(index)) is None:
            return self._faults[index]
        in_each = zip(self._catalogs, self._idle, strict=True)
        dangling = min(([*references(entry, catalog), *idle.faults(entry)] for catalog, idle in in_each), key=len)
        return dangling + [
            fault for owner, fault in self._cycles if (owner.pack, owner.written_id) == (entry.pack, entry.id)
        ]

    def in_play(self, index: int) -> Entry | None:
        """The entry as characters meet it: one that replaces another has taken that one's key."""
        return self.catalog.get(self.entries[index].key) if index in self.entries else None

    def named_by(self, entry: Entry) -> list[Entry]:
        refs = references_in(entry)
        return list(filter(None, (self.catalog.get(ref, entry.pack) for ref in refs)))

    def requiring(self, entry: Entry) -> PackDraft:
        draft, requires = self.draft, self.pack.requires
        if entry.pack in self.library.reach(self.pack.id):
            return draft
        return replace(draft, head={**draft.head, "requires": [*requires, entry.pack]})

    def with_replacement(self, original: Entry) -> PackDraft:
        data = {name: value for name, value in original.source.items() if name not in ("former_ids", "replaces")}
        return self.requiring(original).adding(
            {**data, "id": new_id(original.id, self.draft.ids), "replaces": original.key}
        )
