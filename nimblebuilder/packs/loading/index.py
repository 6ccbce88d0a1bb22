"""What a catalog must know of a pack before it reads any entry, so that a big pack costs little until it is used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import Family, Kind
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.text import squashed
from nimblebuilder.packs.loading.parse import rule_body, written_rules

_OWNING_KINDS = (Kind.CLASS, Kind.SUBCLASS, Kind.ANCESTRY, Kind.BACKGROUND)


class Index(Struct):
    """Entries are named by their places in the pack."""

    tagged: dict[str, list[int]]  # an entry's own id and key are left out
    stats: list[str]  # all that its entries give a value to, but for those of `repeating`
    moving: list[int]  # entries that replace another, or have former ids
    repeating: list[int]  # entries that have a rule with "each"
    owners: dict[str, list[str]]  # by an entry's id: the names of the classes and origins that grant it
    letters: str  # a line for each entry: the letters of each of its names and, if it is from no book, of its id

    def places_with(self, letters: str) -> Iterator[int]:
        place, start = 0, 0
        while (found := self.letters.find(letters, start)) >= 0:
            place += self.letters.count("\n", start, found)
            yield place
            start = self.letters.index("\n", found)


def index_of(entries: Sequence[Entry]) -> Index:
    tagged: defaultdict[str, list[int]] = defaultdict(list)
    stats: set[str] = set()
    repeating = []
    for place, entry in enumerate(entries):
        for tag in entry.tags:
            if tag != entry.key and (tag != entry.id or tag == entry.kind):
                tagged[tag].append(place)
        rules = written_rules(entry) if entry.has_rules else []
        stats.update(stats_given_by(entry))
        if any("each" in rule for rule in rules):
            repeating.append(place)
    moving = [place for place, entry in enumerate(entries) if entry.replaces or entry.former_ids]
    names = (" ".join(map(squashed, (e.name, e.title, *e.aliases, "" if e.book else e.id))) + "\n" for e in entries)
    return Index(dict(tagged), sorted(stats), moving, repeating, owners_among(entries), "".join(names))


def owners_among(entries: Sequence[Entry]) -> dict[str, list[str]]:
    owners: defaultdict[str, list[str]] = defaultdict(list)
    for entry in (entry for entry in entries if entry.kind in _OWNING_KINDS):
        for rule in (rule for rule in entry.source.get("rules", ()) if "grant" in rule):
            for ref in rule_body(rule)["entries"]:
                owners[Key.of(ref).id].append(entry.name)
    return dict(owners)


def stats_given_by(entry: Entry) -> list[str]:
    rules = written_rules(entry) if entry.has_rules else []
    return [*(r["modify"]["stat"] for r in rules if "modify" in r and "each" not in r), *_implied_stats(entry)]


def _implied_stats(entry: Entry) -> tuple[str, ...]:
    if entry.kind == Kind.CLASS:
        return (Family.CLASS_LEVEL.of(entry.id),)
    if entry.kind == Kind.ABILITY:
        return stat_name(entry.id), Family.SCORE.of(entry.id)
    if pool := entry.progression.pool:
        return Family.POOL_SLOTS.of(pool), Family.CLASS_LEVEL.of(pool)
    return ()
