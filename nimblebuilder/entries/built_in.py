"""What the built-in packs already have, found by the names that books give it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from nimblebuilder.entries.names import NameMatcher, bare, gist
from nimblebuilder.entries.words import SharedPool, words
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.packs.loading.library import Library, built_in_packs


class BuiltInIndex:
    """Finds the entries that we have already, by the names that other sources give them.

    `earlier` are the entries of the pack that is being added to: they can be named, but are not duplicates.
    """

    def __init__(self, edition: str, earlier: Sequence[object] = ()) -> None:
        library = Library(built_in_packs())
        editions = library.editions(words().game)
        edition = edition or editions[0]
        if edition not in editions:
            raise InputError(f'There is no "{edition}" edition. Choose {listed(editions, "or")}.')
        self.edition, self.is_newer = edition, edition == words().newer_edition
        self.catalog = library.catalog(words().game, edition)
        self.pack_id = next(pack.id for pack in self.catalog.packs.values() if pack.edition)
        self._names = NameMatcher(self.catalog)
        self.other_editions = [pack.id for pack in library.packs.values() if pack.edition not in ("", edition)]
        self._earlier = {(field_of(e, "kind"), gist(field_of(e, "name"))): field_of(e, "id") for e in earlier}
        self._earlier_by_id = {field_of(entry, "id"): entry for entry in earlier}

    def find(self, name: str, *kinds: Kind) -> Entry | None:
        """The likeliest entry of that name, which may also have a part in brackets, or a wizard's name before it."""
        name = name.strip()
        spellings = [name, re.sub(r"^\w+['’]s ", "", name), bare(name)]
        return next(iter(self._names.find(spellings, *kinds)), None)

    def find_earlier(self, name: str, kind: Kind) -> str:
        """The id of what the pack already has under this name, or nothing."""
        return self._earlier.get((kind, gist(name)), "")

    def was_imported(self, entry_id: str) -> bool:
        return entry_id in self._earlier_by_id

    def earlier_entry(self, entry_id: str) -> object | None:
        """The JSON of an entry that is in the pack already, sound or not."""
        return self._earlier_by_id.get(entry_id)

    def feat(self, name: str) -> Entry | None:
        return self.tagged(name, Tag.FEAT)

    def tagged(self, name: str, tag: str) -> Entry | None:
        return next((entry for entry in self._names.named(name) if tag in entry.tags), None)

    def training(self, name: str) -> Entry | None:
        """Something to be proficient in."""
        return self.find(name, Kind.SKILL, Kind.PROFICIENCY, Kind.ABILITY, Kind.ITEM)

    @cached_property
    def abilities(self) -> dict[str, str]:
        """Ids, by name and by id."""
        found = self.catalog.of_kind(Kind.ABILITY)
        return {word: ability.id for ability in found for word in (ability.name.lower(), ability.id)}

    @cached_property
    def casting_abilities(self) -> dict[str, str]:
        """For each class that casts spells, by its id."""
        classes = self.catalog.of_kind(Kind.CLASS)
        return {klass.id: rule.ability for klass in classes for rule in self.catalog.rules_of(klass, CastingRule)}

    def parts_of(self, entry: Entry) -> list[Entry]:
        """The features that it gives or offers, and theirs."""
        found = [entry]
        for owner in found:
            refs = (ref for rule in self.catalog.rules_of(owner, Grant) for ref in rule.entries)
            parts = [self.catalog.get(ref, owner.pack) for ref in refs]
            for rule in self.catalog.rules_of(owner, Choose):
                parts += [] if rule.for_any_feat else self.catalog.select(rule.options)
            found += [p for p in dict.fromkeys(parts) if p and p.kind in (Kind.TALENT, Kind.OPTION) and p not in found]
        return found[1:]

    def asks_for_subrace(self, ancestry: Entry) -> bool:
        return any(Kind.ANCESTRY in rule.options.terms for rule in self.catalog.rules_of(ancestry, Choose))

    def pool(self, spent: str) -> tuple[SharedPool, str] | None:
        """The pool that words such as "2 Sorcery Points" draw on, and the id of the entry that holds it."""
        what = gist(re.sub(r"^[\d\s+–-]+", "", spent))
        for pool in words().pools:
            if what in map(gist, pool.spent_as):
                return pool, next((ref for ref in pool.entries if self.catalog.get(ref)), f"pool-{fold(pool.name)}")
        return None
