"""A draft, checked and set among the other packs: what is wrong with it, what refers to what, and copying into it."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import COUNTS_AS, Kind
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.catalog import Catalog
from nimblebuilder.packs.draft import Draft, DraftEntry, field_of, new_id
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.lint import references_in
from nimblebuilder.packs.pack import MAX_ENTRIES, SAME_ID, Pack, checked_entry
from nimblebuilder.packs.review import catalogs_for, cycles, idle_rules, references
from nimblebuilder.schemas import Fault


@lru_cache(maxsize=MAX_ENTRIES + 1000)
def checked(entry: DraftEntry) -> tuple[Any, list[Fault]]:
    return checked_entry(entry.data)


class CheckedDraft:
    """An unusable entry is left out, as it would be in play."""

    def __init__(self, draft: Draft, library: Library) -> None:
        self.draft = draft
        self.head_faults = schemas.faults(draft.head, "pack#/$defs/head")
        wanted = [] if any(f.place.startswith("requires") for f in self.head_faults) else draft.head.get("requires", [])
        self.head_faults += [
            Fault(f"requires[{index}]", f'the pack "{needed}" is not installed and switched on')
            for index, needed in enumerate(wanted)
            if needed not in library.packs
        ]
        self.head_faults += [Fault("", f"{error}. That file is left as it is") for error in draft.unread]
        head = {} if self.head_faults else draft.head
        name, requires = field_of(draft.head, "name"), [needed for needed in wanted if needed in library.packs]
        self.pack = Pack({**head, "id": draft.id or "draft", "name": name, "requires": requires}, Path())
        sound: list[int] = []
        self._faults: defaultdict[int, list[Fault]] = defaultdict(list)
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
    def _cycles(self) -> list[tuple[Entry, Fault]]:
        return list(cycles(self.pack, self.catalog))

    def faults(self, index: int) -> list[Fault]:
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

    def referrers(self, index: int) -> list[Entry]:
        target = self.in_play(index)
        if target is None or target.replaces:
            return []
        ours = (entry for entry in self.catalog.entries if not self.catalog.packs[entry.pack].built_in)
        return [entry for entry in ours if entry is not target and target in self.named_by(entry)]

    def requiring(self, entry: Entry) -> Draft:
        draft, requires = self.draft, self.pack.requires
        if entry.pack in self.library.reach(self.pack.id):
            return draft
        return replace(draft, head={**draft.head, "requires": [*requires, entry.pack]})

    def with_replacement(self, original: Entry) -> Draft:
        data = {name: value for name, value in original.source.items() if name not in ("former_ids", "replaces")}
        return self.requiring(original).adding(
            {**data, "id": new_id(original.id, self.draft.ids), "replaces": original.key}
        )

    def with_copy(self, original: Entry, name: str) -> Draft:
        return self.requiring(original).adding(
            *self.copies(original, name, new_id(name, self.draft.ids | self.catalog.ids))
        )

    def copies(self, original: Entry, name: str, own_id: str) -> list[Json]:
        """A variant's copy builds on it, and a module's counts as it.

        A class's copy gets its own copy of each feature that counts its levels, and those come first.
        """
        data = {k: v for k, v in original.source.items() if k not in ("aliases", "former_ids", "replaces", "default")}
        if original.kind == Kind.VARIANT:
            modules = self.library.variant(original.id).modules
            data = {"id": "", "kind": "variant", "name": "", "summary": original.summary}
            data |= {"based_on": original.id, "modules": list(modules)}
        data |= {"id": own_id, "name": name}
        if original.kind == Kind.MODULE:
            data["tags"] = [*original.own_tags, COUNTS_AS + original.id]
            data["excludes"] = [*original.module.excludes, original.key]
        if original.kind != Kind.CLASS:
            return [data]
        level = re.compile(rf"\b{stat_name(original.id)}_level\b")
        features = {e.id: e for e in self.named_by(original) if level.search(json.dumps(e.source))}
        text = json.dumps([*(feature.source for feature in features.values()), data])
        for old in features:
            text = text.replace(json.dumps(old), json.dumps(new_id(f"{own_id}-{old}", self.draft.ids)))
        return list(json.loads(level.sub(f"{stat_name(own_id)}_level", text)))
