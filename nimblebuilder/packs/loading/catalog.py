"""The entries that one game and edition can use, merged from every pack that fits it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, TypeVar

from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import CastingRule, Modify, Rule
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import (
    LOCALS,
    OLDER_PRINTINGS,
    OLDER_THAN,
    SWITCHED_KINDS,
    USE_STATS,
    Family,
    Kind,
    Stat,
    Tag,
)
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import Filter, tag_filter
from nimblebuilder.notation.text import fold, squashed
from nimblebuilder.packs.loading.mechanics import built_in_mechanics
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.packs.loading.parse import made_from, own_effect, rules_from, standing_in, with_spell, written_rules
from nimblebuilder.packs.loading.waking import Match, match_for, woken

MAX_HINTS = 20
_folded = lru_cache(maxsize=1000)(fold)

_Rule = TypeVar("_Rule", bound=Rule)
_Entry = TypeVar("_Entry", bound=Entry)


class Catalog:
    """An entry is read when it is first wanted. Until then it is a key, and a place in its pack."""

    def __init__(
        self,
        packs: Sequence[Pack],
        reach: dict[str, list[str]],
        books_off: Set[str] = frozenset(),
        wishes: Mapping[str, bool] = MappingProxyType({}),
    ) -> None:
        """`reach` lists, for each pack, itself and then all that it requires.

        `wishes` say, by key, whether an entry is to use the built-in mechanics.
        """
        self.packs = {pack.id: pack for pack in packs}
        self._wishes, self._dormant = wishes, next((pack for pack in packs if pack.dormant), None)
        self._edition = next((pack.edition for pack in packs if pack.edition), "")
        packs = [pack for pack in packs if not pack.dormant]
        self._in_order, self._reach, self._books_off = packs, reach, books_off
        self._places: dict[str, tuple[int, int]] = {}  # which pack, and where in it
        self._by_key: dict[str, Entry] = {}
        self._stand_ins: dict[str, Entry] = {}
        self._by_id: dict[str, str] = {}
        self._by_tag: dict[str, list[str]] = {}
        self._moved: dict[str, str] = {}
        self.clashes: list[tuple[str, Entry, Entry]] = []  # a key, its first stand-in, and the one that took over
        self._hints: dict[tuple[str, str], str] = {}
        self._made: dict[tuple[Entry, Entry], Entry] = {}
        self._rules: dict[Entry, Sequence[Rule]] = {}
        for number, pack in enumerate(packs):
            moving = set(pack.index.moving)
            prefix = f"{pack.id}:"
            for entry_id, place in pack.places.items():
                key = prefix + entry_id
                if not (place in moving and self._stands_in(pack.entry_at(place))):
                    self._places[key] = number, place
                self._by_id.setdefault(entry_id, key)

    def _stands_in(self, entry: Entry) -> bool:
        """Notes its former ids, and puts it in the place of the entry that it replaces, if there is one."""
        original = self.get(entry.replaces, entry.pack) if entry.replaces else None
        for former in entry.former_ids:
            self._moved[former if Key.of(former).pack else f"{entry.pack}:{former}"] = entry.key
        if original:
            self._moved[entry.key] = original.key
            knowingly = original.pack != entry.pack and original.pack in self._reach.get(entry.pack, ())
            if original.replaces and not knowingly:
                self.clashes.append((original.key, original, entry))
            self._by_key[original.key] = self._stand_ins[original.key] = standing_in(entry, original)
        return original is not None

    def _at(self, key: str) -> Entry:
        if (entry := self._by_key.get(key)) is None:
            number, place = self._places[key]
            pack = self._in_order[number]
            entry = pack.entry_at(place)
            entry = self._by_key[key] = entry if pack.built_in else woken(entry, self.mechanic_for(entry))
        return entry

    def mechanic_for(self, entry: Entry, owners: Sequence[str] = ()) -> Match | None:
        """For an entry as its owner has it. `owners` are the names of what grants it, if it is in no pack."""
        if pack := self.packs.get(entry.pack):
            owners = pack.index.owners.get(entry.id, ())
        if self._dormant is None or (pack and pack.built_in) or entry.replaces:
            return None
        return match_for(entry, self._edition, owners, self._wishes.get(entry.key))

    def _dormant_entry(self, ref: str) -> Entry | None:
        """An effect or a creature of the built-in mechanics. Only a rule that names it brings it out."""
        named, pack = Key.of(ref), self._dormant
        if pack and named.pack in ("", pack.id) and named.id in pack.places:
            return pack.entry_at(pack.places[named.id])
        return None

    def effects_of(self, entry: Entry) -> list[Entry]:
        """Those that come with it, and are in no list: its own, and those of the built-in mechanics."""
        pack = self.packs.get(entry.pack)
        own = [effect] if entry.has_rules and (effect := own_effect(entry)) else []
        if not (self._dormant and entry.counts_as) or (pack and pack.built_in):
            return own
        mechanics = filter(None, map(built_in_mechanics().by_id.get, entry.counts_as))
        return [*own, *filter(None, (self._dormant_entry(ref) for each in mechanics for ref in each.effects))]

    @cached_property
    def entries(self) -> list[Entry]:
        return [*map(self._at, self._places)]

    def get(self, ref: str, pack: str = "") -> Entry | None:
        """Find an entry. By key; or by bare id, looking first in `pack` and what it requires."""
        if entry := self._by_key.get(ref):
            return entry
        named = Key.of(ref)
        if named.base:
            return self.joined(self.get(named.main, pack), self.get(named.base, pack))
        keys = [ref] if named.pack else [*(f"{p}:{ref}" for p in self._reach.get(pack, ())), self._by_id.get(ref, "")]
        for key in keys:
            if key in self._places:
                return self._at(key)
            moved = self._moved.get(key, key)
            if (moved := self._moved.get(moved, moved)) in self._places:
                return self._at(moved)
        return self._dormant_entry(ref)

    def make(self, magic: Entry, base: Entry) -> Entry:
        """Either may be a character's own, which another character may have a different one of."""
        if (magic, base) not in self._made:
            self._made[magic, base] = with_spell(magic, base) if base.kind == Kind.SPELL else made_from(magic, base)
        return self._made[magic, base]

    def joined(self, magic: Entry | None, base: Entry | None) -> Entry | None:
        """A magic item made from a plain item or a spell. None unless the first can be made from the second."""
        fits = magic and base and (magic.gear.holds_spell if base.kind == Kind.SPELL else magic.gear.made_from)
        return self.make(magic, base) if magic and base and fits else None

    def bases(self, magic: Entry) -> list[Entry]:
        """What an item such as "Weapon +1" can be made from, its usual base first."""
        if not (recipe := magic.gear.made_from):
            return []
        found = self.select(tag_filter(Kind.ITEM, f"!{Tag.MAGIC}", *recipe.bases.terms))
        return sorted((e for e in found if not e.gear.made_from), key=lambda entry: entry.id != recipe.usually)

    def spells_for(self, item: Entry) -> list[Entry]:
        """What an item such as a scroll can hold."""
        holder = item.gear.holds_spell
        found = filter(self.is_on, self.select(tag_filter(Kind.SPELL, *holder.spells.terms))) if holder else ()
        return sorted(found, key=lambda spell: spell.name)

    def usable(self, entry: Entry) -> Entry:
        """The entry itself or, if it has to be made from something, its usual form."""
        return next((self.make(entry, base) for base in self.bases(entry)), entry)

    def _tagged(self, tag: str) -> list[str]:
        """Keys, in the order of the packs."""
        if tag not in self._by_tag:
            keys = {tag}
            for pack in self._in_order:
                ids = [*pack.places] if tag in pack.index.tagged else []
                keys.update(f"{pack.id}:{name}" for name in (tag, *(ids[n] for n in pack.index.tagged.get(tag, ()))))
            keys = (keys & self._places.keys()) - self._stand_ins.keys()
            keys.update(key for key, entry in self._stand_ins.items() if tag in entry.tags)
            self._by_tag[tag] = sorted(keys, key=self._places.__getitem__)
        return self._by_tag[tag]

    def has_tag(self, tag: str) -> bool:
        return bool(self._tagged(tag))

    @property
    def ids(self) -> Set[str]:
        return self._by_id.keys()

    @property
    def tags(self) -> list[str]:
        """Those that group entries, and not those that name just one."""
        return list(dict.fromkeys(tag for pack in self._in_order for tag in pack.index.tagged))

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in map(self._at, self._tagged(kind)) if entry.kind == kind]

    @cached_property
    def effects(self) -> list[Entry]:
        """And conditions."""
        return [entry for kind in SWITCHED_KINDS for entry in self.of_kind(kind)]

    @cached_property
    def effects_from_others(self) -> list[Entry]:
        """Those of the built-in mechanics that anyone can be given, if the user has brought what starts them."""
        pack = self._dormant
        if pack is None or all(other.built_in for other in self._in_order):
            return []
        given = (pack.entry_at(place) for place in pack.index.tagged.get(Kind.EFFECT, ()))
        wanted = {effect.id for effect in given if effect.switch.falls_on == "anyone"}
        mechanics = (each for each in built_in_mechanics().by_id.values() if not wanted.isdisjoint(each.effects))
        brought = (entry for each in mechanics for entry in self.with_letters(squashed(each.name)) if self.is_on(entry))
        return [*dict.fromkeys(effect for entry in brought for effect in self.effects_of(entry) if effect.id in wanted)]

    def with_letters(self, letters: str) -> list[Entry]:
        """Those that have these letters in a name, spaces apart. No other entry is read."""
        found = (pack.entry_at(place) for pack in self._in_order for place in pack.index.places_with(letters))
        return [*dict.fromkeys(filter(None, (self.get(entry.key) for entry in found)))] if letters else []

    def is_on(self, entry: Entry) -> bool:
        """False if its book is switched off. It is then not offered, but a character who has it keeps it.

        While older printings are off, so is one whose later printing is on.
        """
        if not (self._books_off and entry.book):
            return True
        if Tag.NAMESAKE in entry.own_tags and _folded(OLDER_PRINTINGS) in self._books_off:
            later = (self.get(tag.removeprefix(OLDER_THAN)) for tag in entry.own_tags if tag.startswith(OLDER_THAN))
            if any(each and _folded(each.book) not in self._books_off for each in later):
                return False
        return _folded(entry.book) not in self._books_off

    def offered(self, kind: str) -> list[Entry]:
        return [*filter(self.is_on, self.of_kind(kind))]

    def book(self, entry: Entry) -> Book | None:
        pack = self.packs.get(entry.pack)
        return (pack and pack.books.get(entry.book)) or Book(name=entry.book) if entry.book else None

    def candidates(self, wanted: Filter, loose: Set[str] = frozenset()) -> Iterable[Entry]:
        """A short list that holds every match, even if the `loose` tags are later put on more entries."""
        lists = [[self._tagged(tag) for tag in sorted(term)] for term in wanted.wanted if term.isdisjoint(loose)]
        shortest = min(lists, key=lambda found: sum(map(len, found))) if lists else [list(self._places)]
        named = filter(None, (self._dormant_entry(tag) for term in wanted.wanted for tag in sorted(term)))
        return dict.fromkeys([*(self._at(key) for found in shortest for key in found), *named])

    def select(self, wanted: Filter) -> list[Entry]:
        return [entry for entry in self.candidates(wanted) if wanted.matches(entry.tags)]

    def rules(self, entry: Entry) -> Sequence[Rule]:
        if not entry.has_rules:
            return ()
        if (rules := self._rules.get(entry)) is None:
            rules = rules_from((data for written in written_rules(entry) for data in self.expand(written)), entry)
            if entry.pack in self.packs:
                self._rules[entry] = rules
        return rules

    def rules_of(self, entry: Entry, shape: type[_Rule]) -> list[_Rule]:
        return [rule for rule in self.rules(entry) if isinstance(rule, shape)]

    def rules_for(self, variant: Variant, others: Collection[Entry]) -> list[Rule]:
        """The variant's "each" rules, for entries that are in no pack, such as an invented skill."""
        general = [rule for rule in written_rules(variant) if "each" in rule] if others else []
        return rules_from((data for rule in general for data in self.expand(rule, others)), variant)

    def expand(self, rule: Json, among: Iterable[Entry] | None = None) -> Iterator[Json]:
        """The rules that one written rule stands for.

        A rule with "each" stands for one copy for every entry that matches.
        """
        if "each" not in rule:
            yield rule
            return
        wanted = tag_filter(*rule["each"])
        for entry in self.select(wanted) if among is None else (e for e in among if wanted.matches(e.tags)):
            yield _filled_in(rule, entry)

    @cached_property
    def stat_names(self) -> frozenset[str]:
        """Every name that a formula may use."""
        names = {*LOCALS, *USE_STATS, *(Family.SLOTS.of(level) for level in range(1, 10))}
        for pack in self.packs.values():
            names.update(pack.index.stats)
            for entry in map(pack.entry_at, pack.index.repeating):
                names.update(rule.stat for rule in self.rules_of(entry, Modify))
            for variant in pack.variants:
                names.update((roll.stat for roll in variant.rolls), variant.coins)
                names.update([Stat.HP] if variant.hit_points else [])
                names.update([Stat.DYING_DC, Stat.DYING_PASSES, Stat.DYING_FAILURES] if variant.play.dying else [])
                names.update(Stat.POINT_BUDGET for method in variant.abilities.methods if method.costs)
        return frozenset(names)

    @cached_property
    def stat_aliases(self) -> dict[str, str]:
        """A formula may call an ability by its name."""
        names = {stat_name(fold(ability.name)): stat_name(ability.id) for ability in self.of_kind(Kind.ABILITY)}
        return names | {Family.SCORE.of(name): Family.SCORE.of(stat) for name, stat in names.items()}

    @cached_property
    def first_values(self) -> dict[str, int]:
        """What each column of a class's table starts at."""
        tables = (klass.source.get("table", {}) for klass in reversed(self.of_kind(Kind.CLASS)))
        columns = ((stat, column) for table in tables for stat, column in table.items())
        return {stat_name(stat): min(filter(None, column.values()), default=0) for stat, column in columns}

    @cached_property
    def casting_abilities(self) -> list[str]:
        """Those that any class casts with."""
        classes = self.of_kind(Kind.CLASS)
        return list(dict.fromkeys(rule.ability for klass in classes for rule in self.rules_of(klass, CastingRule)))

    def hint(self, name: str, sort: str) -> str:
        """The nearest stat or entry id. The search is slow, so a pack full of slips gets hints for its first few."""
        if (name, sort) not in self._hints and len(self._hints) < MAX_HINTS:
            self._hints[name, sort] = nearest(name, self.stat_names if sort == "stat" else self.ids)
        return self._hints.get((name, sort), "")

    @property
    def has_moved(self) -> bool:
        return bool(self._moved)

    def current_key(self, text: str) -> str:
        """A choice's key, with each former id in it replaced by the entry's present one."""
        return re.sub(r"(?<![\w-])[\w-]+:[\w-]+", lambda found: e.key if (e := self.get(found[0])) else found[0], text)

    def named(self, name: str, kind: str) -> Entry:
        """The entry that a person means by a name or id."""
        entries = self.of_kind(kind)
        if kind == Kind.ITEM and not matching(name, entries):
            made = [self.make(item, part) for item in entries for part in (*self.bases(item), *self.spells_for(item))]
            entries = made + entries
        if found := matching(name, entries):
            return self.usable(max(reversed(found), key=self.precedence))
        raise unknown_name(kind, name, [entry.name for entry in entries])

    def precedence(self, entry: Entry) -> tuple[bool, bool, bool, bool, str]:
        """What entries of one name are ranked by.

        Of one name: an entry from no book, then the newest that is not playtest, and last a table's option.
        """
        book, is_usual = self.book(entry), Tag.TABLE_OPTION not in entry.tags
        return self.is_on(entry), is_usual, book is None, not (book and book.playtest), book.published if book else ""


def _filled_in(value: Any, entry: Entry, is_granted: bool = False) -> Any:
    """Part of a rule with "each", as it reads for one entry.

    Where "$id" is what is granted it becomes the entry's key, as another pack may use the same id.
    """
    if isinstance(value, dict):
        return {
            _filled_in(name, entry): _filled_in(child, entry, name in ("grant", "entries"))
            for name, child in value.items()
        }
    if isinstance(value, list):
        return [_filled_in(child, entry, is_granted) for child in value]
    if not isinstance(value, str) or "$" not in value:
        return value
    if is_granted and value == "$id":
        return entry.key
    return (
        value.replace("$id", entry.id).replace("$stat", stat_name(entry.id)).replace("$ability", entry.ability or "0")
    )


def matching(name: str, entries: Iterable[_Entry]) -> list[_Entry]:
    folded, key = fold(name), name.strip().lower()
    return [entry for entry in entries if folded in entry.spellings or entry.key == key]


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that suggests the closest names, with a space before it; or nothing."""
    import difflib

    by_fold = {fold(candidate): candidate for candidate in names}
    folded = fold(name)
    close = difflib.get_close_matches(folded, by_fold, 3, 0.72) or [f for f in by_fold if folded and folded in f][:3]
    close = close or difflib.get_close_matches(folded, by_fold, 1, 0.4)
    return f" Did you mean {' or '.join(by_fold[match] for match in close)}?" if close else ""


def unknown_name(kind: str, name: str, names: Iterable[str]) -> InputError:
    return InputError(f'There is no {kind} called "{name}".{nearest(name, names)}')
