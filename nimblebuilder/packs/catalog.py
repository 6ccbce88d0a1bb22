"""The entries that one game and edition can use, merged from every pack that fits it."""

from __future__ import annotations

import difflib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property

from nimblebuilder.files import InputError, Json
from nimblebuilder.notation.formula import LOCALS, USE_STATS, stat_name
from nimblebuilder.notation.tags import Filter, tag_filter
from nimblebuilder.packs.entry import Entry, Rule, fold
from nimblebuilder.packs.pack import Pack

MAX_HINTS = 20


class Catalog:
    def __init__(self, packs: Sequence[Pack], reach: dict[str, list[str]]) -> None:
        """`reach` lists, for each pack, itself and then all that it requires."""
        self.packs = {pack.id: pack for pack in packs}
        self._reach = reach
        self._by_key: dict[str, Entry] = {}
        self._by_id: dict[str, str] = {}
        self._moved: dict[str, str] = {}
        self._hints: dict[tuple[str, str], str] = {}
        self._made: dict[str, Entry] = {}
        self._rules: dict[Entry, list[Rule]] = {}
        for pack in packs:
            for entry in pack.entries:
                self._add(entry)
        self.entries = list(self._by_key.values())

    def _add(self, entry: Entry) -> None:
        original = self.get(entry.get("replaces"), entry.pack) if entry.get("replaces") else None
        self._by_id.setdefault(entry.id, entry.key)
        for former in entry.get("former_ids", ()):
            self._moved[former if ":" in former else f"{entry.pack}:{former}"] = entry.key
        if original:
            # The stand-in takes the original's key, so that saved choices and formulas find it.
            self._moved[entry.key] = original.key
            data = {**entry.data, "aliases": [*entry.get("aliases", ()), entry.id, original.name]}
            entry = Entry(original.key, entry.pack, data, entry.file)
        self._by_key[entry.key] = entry

    def get(self, ref: str, pack: str = "") -> Entry | None:
        """By key; or by bare id, looking first in `pack` and what it requires."""
        if entry := self._by_key.get(ref) or self._made.get(ref):
            return entry
        if "+" in ref:
            magic, base = (self.get(part, pack) for part in ref.split("+", 1))
            return self.make(magic, base) if magic and base and "made_from" in magic.data else None
        keys = [ref] if ":" in ref else [*(f"{p}:{ref}" for p in self._reach.get(pack, ())), self._by_id.get(ref, "")]
        for key in keys:
            moved = self._moved.get(key, key)
            if entry := self._by_key.get(key) or self._by_key.get(self._moved.get(moved, moved)):
                return entry
        return None

    def make(self, magic: Entry, base: Entry) -> Entry:
        key = f"{magic.key}+{base.key}"
        if key not in self._made:
            self._made[key] = magic.made_from(base)
        return self._made[key]

    def bases(self, magic: Entry) -> list[Entry]:
        """What an item such as "Weapon +1" can be made from, its usual base first."""
        recipe = magic.get("made_from")
        found = self.select(tag_filter("item", "!magic", *recipe["from"])) if recipe else []
        plain = [entry for entry in found if "made_from" not in entry.data]
        return sorted(plain, key=lambda entry: entry.id != recipe.get("usually"))

    def usable(self, entry: Entry) -> Entry:
        """The entry itself or, if it has to be made from something, its usual form."""
        return next((self.make(entry, base) for base in self.bases(entry)), entry)

    @cached_property
    def _by_tag(self) -> dict[str, list[Entry]]:
        index = defaultdict(list)
        for entry in self.entries:
            for tag in entry.tags:
                index[tag].append(entry)
        return dict(index)

    @property
    def ids(self) -> Set[str]:
        return self._by_id.keys()

    @property
    def tags(self) -> list[str]:
        """Those that group entries, and not those that name just one."""
        return [tag for tag, entries in self._by_tag.items() if entries[0].key != tag and entries[0].id != tag]

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self._by_tag.get(kind, ()) if entry.kind == kind]

    def candidates(self, wanted: Filter, loose: Set[str] = frozenset()) -> Iterable[Entry]:
        """A short list that holds every match, even if the `loose` tags are later put on more entries."""
        lists = [[self._by_tag.get(t, []) for t in sorted(term)] for term in wanted.wanted if term.isdisjoint(loose)]
        shortest = min(lists, key=lambda found: sum(map(len, found)), default=[self.entries])
        return dict.fromkeys(entry for found in shortest for entry in found)

    def select(self, wanted: Filter) -> list[Entry]:
        return [entry for entry in self.candidates(wanted) if wanted.matches(entry.tags)]

    def rules(self, entry: Entry) -> list[Rule]:
        if (rules := self._rules.get(entry)) is None:
            read = (Rule.read(data, entry.key) for written in entry.written_rules for data in self.expand(written))
            rules = [rule for rule in read if rule]
            if entry.pack in self.packs:
                self._rules[entry] = rules
        return rules

    def expand(self, rule: Json, among: Iterable[Entry] | None = None) -> Iterator[Json]:
        """A rule with "each" stands for one copy for every entry that matches."""
        if "each" not in rule:
            yield rule
            return
        text, wanted = json.dumps(rule), tag_filter(*rule["each"])
        for entry in self.select(wanted) if among is None else (e for e in among if wanted.matches(e.tags)):
            words = {"id": entry.id, "stat": stat_name(entry.id), "ability": entry.get("ability", "0")}
            copy = text
            for name, word in words.items():
                copy = copy.replace(f"${name}", word)
            yield json.loads(copy)

    @cached_property
    def stat_names(self) -> frozenset[str]:
        """Every name that a formula may use."""
        names = {*LOCALS, *USE_STATS, *(f"slots_{level}" for level in range(1, 10))}
        for entry in self.entries:
            names.update(rule.body["stat"] for rule in self.rules(entry) if rule.type == "modify")
            if entry.kind == "class":
                names.add(f"{stat_name(entry.id)}_level")
            elif entry.kind == "ability":
                names |= {stat_name(entry.id), f"{stat_name(entry.id)}_score"}
            elif entry.kind == "progression" and "pool" in entry.data:
                names |= {f"{entry.get('pool')}_slots", f"{entry.get('pool')}_level"}
        return frozenset(names)

    def hint(self, name: str, sort: str) -> str:
        """The nearest stat or entry id. The search is slow, so a pack full of slips gets hints for its first few."""
        if (name, sort) not in self._hints and len(self._hints) < MAX_HINTS:
            self._hints[name, sort] = nearest(name, self.stat_names if sort == "stat" else self.ids)
        return self._hints.get((name, sort), "")

    def current_key(self, text: str) -> str:
        """A choice's key, with each former id in it replaced by the entry's present one."""
        if not self._moved:
            return text
        return re.sub(r"[\w-]+:[\w-]+", lambda found: e.key if (e := self.get(found[0])) else found[0], text)

    def named(self, name: str, kind: str) -> Entry:
        """The entry that a person means by a name or id."""
        entries = self.of_kind(kind)
        if kind == "item" and not matching(name, entries):
            entries = [self.make(magic, base) for magic in entries for base in self.bases(magic)] + entries
        if found := matching(name, entries):
            return self.usable(found[-1])
        raise unknown_name(kind, name, [entry.name for entry in entries])


def matching(name: str, entries: Iterable[Entry]) -> list[Entry]:
    folded, key = fold(name), name.strip().lower()
    return [entry for entry in entries if folded in entry.spellings or entry.key == key]


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that suggests the closest names, with a space before it; or nothing."""
    by_fold = {fold(candidate): candidate for candidate in names}
    folded = fold(name)
    close = difflib.get_close_matches(folded, by_fold, 3, 0.72) or [f for f in by_fold if folded and folded in f][:3]
    close = close or difflib.get_close_matches(folded, by_fold, 1, 0.4)
    return f" Did you mean {' or '.join(by_fold[match] for match in close)}?" if close else ""


def unknown_name(kind: str, name: str, names: Iterable[str]) -> InputError:
    return InputError(f'There is no {kind} called "{name}".{nearest(name, names)}')
