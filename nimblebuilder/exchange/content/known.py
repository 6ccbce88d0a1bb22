"""What the built-in packs already have, found by the names that books give it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from nimblebuilder.exchange.content.words import Pool, words
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold, listed, squashed
from nimblebuilder.packs.draft import field_of
from nimblebuilder.packs.library import Library, built_in_packs


@lru_cache(maxsize=50_000)
def gist(name: str) -> str:
    """The same for "Crossbow, Light" and "Light Crossbows"."""
    return " ".join(sorted(word.removesuffix("s") for word in fold(name).split("-") if word not in ("of", "the")))


class Known:
    """`earlier` are the entries of the pack that is being added to: they can be named, but are not duplicates."""

    def __init__(self, edition: str, earlier: Sequence[object] = ()) -> None:
        library = Library(built_in_packs())
        editions = library.editions(words().game)
        edition = edition or editions[0]
        if edition not in editions:
            raise InputError(f'There is no "{edition}" edition. Choose {listed(editions, "or")}.')
        self.edition, self.is_newer = edition, edition == words().newer_edition
        self.catalog = library.catalog(words().game, edition)
        self.pack_id = next(pack.id for pack in self.catalog.packs.values() if pack.edition)
        self._renamed = {gist(theirs): ours for theirs, ours in words().names.items()}
        self.other_editions = [pack.id for pack in library.packs.values() if pack.edition not in ("", edition)]
        self._earlier = {(field_of(e, "kind"), gist(field_of(e, "name"))): field_of(e, "id") for e in earlier}
        self._earlier_by_id = {field_of(entry, "id"): entry for entry in earlier}

    def _by_name(self, key_of: Callable[[str], str]) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for entry in (entry for entry in self.catalog.entries if Tag.TABLE_OPTION not in entry.tags):
            for name in {entry.name, entry.title, *entry.aliases} - {""}:
                found[key_of(name)].append(entry)
        return found

    @cached_property
    def _by_gist(self) -> dict[str, list[Entry]]:
        return self._by_name(gist)

    @cached_property
    def _by_letters(self) -> dict[str, list[Entry]]:
        return self._by_name(lambda name: squashed(name).removesuffix("s"))

    def _spellings(self, name: str) -> Iterator[str]:
        yield name
        yield self._renamed.get(gist(name), name)
        yield re.sub(r"^\w+['’]s ", "", name)  # the SRD leaves wizards' names out
        yield re.sub(r"\([^()]*\)$", "", name).rstrip()

    def find(self, name: str, *kinds: Kind) -> Entry | None:
        for spelling in self._spellings(name.strip()):
            alike = (
                *self._by_gist.get(gist(spelling), ()),
                *self._by_letters.get(squashed(spelling).removesuffix("s"), ()),
            )
            found: list[Entry] = [entry for kind in kinds for entry in alike if entry.kind == kind]
            if found:
                return found[0]
        return None

    def find_earlier(self, name: str, kind: Kind) -> str:
        """An id, or nothing."""
        return self._earlier.get((kind, gist(name)), "")

    def was_imported(self, entry_id: str) -> bool:
        return entry_id in self._earlier_by_id

    def earlier_entry(self, entry_id: str) -> object | None:
        """As the pack has it, sound or not."""
        return self._earlier_by_id.get(entry_id)

    def feat(self, name: str) -> Entry | None:
        alike = self._by_gist.get(gist(name), ())
        return next((entry for entry in alike if Tag.FEAT in entry.tags), None)

    def tagged(self, name: str, tag: str) -> Entry | None:
        return next((entry for entry in self._by_gist.get(gist(name), ()) if tag in entry.tags), None)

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

    def pool(self, spent: str) -> tuple[Pool, str] | None:
        """The pool that words such as "2 Sorcery Points" draw on, and the id of the entry that holds it."""
        what = gist(re.sub(r"^[\d\s+–-]+", "", spent))
        for pool in words().pools:
            if what in map(gist, pool.spent_as):
                return pool, next((ref for ref in pool.entries if self.catalog.get(ref)), f"pool-{fold(pool.name)}")
        return None
