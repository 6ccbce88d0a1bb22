"""Everything that a character holds, gathered by `walk` and read by the rest of the rules."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from enum import IntEnum, auto
from itertools import count
from typing import Any, TypeVar

from msgspec import structs

from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Modify, Reword, Rule
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import EFFECT, OWN, Kind, Mode, Tag
from nimblebuilder.notation.formula import asks_about_the_turn
from nimblebuilder.notation.tags import Filter
from nimblebuilder.packs.loading import own_entries
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.parse import own_effect
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules.records import Carried, Casting, Choice, Held, Level


class Branch(IntEnum):
    """What hangs from the variant, in the order in which it is listed. Each is past any index of a rule."""

    MODULES = 10**6
    CLASSES = auto()
    EXTRAS = auto()
    ADDED_ITEMS = auto()
    EFFECTS = auto()
    SHAPE = auto()


_NOT_HAD = (Mode.PROFICIENCY, Mode.EXPERTISE, Mode.BOOK, Mode.LEFT_BEHIND)
_Rule = TypeVar("_Rule", bound=Rule)


class State:
    """The working state of one resolve. It is changed in place, and never leaves `rules`."""

    def __init__(self, build: Build, catalog: Catalog, variant: Variant, played: bool) -> None:
        self.build = build
        self.catalog = catalog
        self.variant = variant
        self.played = played
        self.switched_on: dict[Entry, int] = {}  # with its level
        self.shape: Entry | None = None  # the creature that they are
        self.overrides = build.overrides
        self.turn_rewords: list[tuple[Reword, Held]] = []
        self.invented = {entry.key: entry for entry in own_entries.in_use(build.invented, catalog)}
        self.passing_for: dict[str, Entry] = {}  # by an id: the first entry held that counts as it
        self.situations: list[tuple[Modify, Held]] = []  # the rules that have an `only`
        self.item_tags: defaultdict[str, set[str]] = defaultdict(set)  # by key: those that a pick has put on an item
        self.targets: dict[Entry, str] = {}  # by effect
        self.lasting_takes: list[tuple[Reword, Held]] = []
        self.abilities = catalog.of_kind(Kind.ABILITY)
        self.root = Held(variant)
        self.modules: list[Entry] = []
        self.levels: list[Level] = []
        self.class_levels: Counter[Entry] = Counter()
        self.held: list[Held] = []
        self.by_key: defaultdict[str, list[Held]] = defaultdict(list)
        self.ids: defaultdict[Mode, set[str]] = defaultdict(set)  # by mode
        self.covers: list[Filter] = []  # what the character's proficiency groups take in
        self.items: dict[str, Carried] = {}
        self.choices: dict[str, Choice] = {}
        self.castings: dict[str, Casting] = {}
        self.slot_stats: list[str] = []
        self.modifiers: defaultdict[str, list[tuple[Modify, Held]]] = defaultdict(list)  # by stat
        self._rules: defaultdict[type[Rule], list[tuple[Any, Held]]] = defaultdict(list)
        self._rewords: defaultdict[str, list[tuple[int, Reword, Held]]] = defaultdict(list)  # by a tag that they need
        self._numbers = count()
        self.problems: dict[Problem, None] = {}

    @property
    def level(self) -> int:
        return max(1, len(self.levels))

    def class_level(self, held: Held) -> int:
        return self.class_levels[held.klass] if held.klass else self.level

    def level_gained(self, held: Held) -> int | None:
        """The character's level when they got it, if it is an item that says so or comes of a level's choice."""
        if item := self.items.get(held.entry.key):
            return item.since_level
        if held.choice and held.choice.level:
            klass, asked_at = held.choice.owner.klass, held.choice.level
            same = (level.number for level in self.levels if level.klass is klass and level.class_level == asked_at)
            return next(same, asked_at)
        return self.level_gained(held.parent) if held.parent else None

    def get(self, ref: str, pack: str = "") -> Entry | None:
        key = Key.of(ref)
        if key.part == EFFECT:
            starter = self.get(key.entry, pack)
            return starter and own_effect(starter)
        if key.base and any(Key.of(part).pack == OWN for part in key.made_of):
            return self.catalog.joined(self.get(key.main, pack), self.get(key.base, pack))
        found = self.invented.get(ref) or self.catalog.get(ref, pack) or self.invented.get(f"{OWN}:{ref}")
        return found or self.passing_for.get(ref)

    def own_one(self, ref: str, asker: Held) -> Entry | None:
        """The entry as this character has it: itself or one that counts as it, of the asker's class if possible."""
        named = self.get(ref, asker.entry.pack)
        if ref not in self.passing_for:
            return named
        found = [held for held in self.held if held.entry is named or ref in held.entry.ids]
        best = min(found, key=lambda held: (held.klass is not asker.klass, ref != held.entry.id), default=None)
        return best.entry if best else named

    def note_ids(self, entry: Entry, mode: Mode) -> None:
        self.ids[mode].update(entry.ids)
        for other in entry.counts_as if entry.kind in (Kind.TALENT, Kind.SPELL, Kind.ITEM) else ():
            self.passing_for.setdefault(other, entry)

    def untrain(self, entry: Entry) -> None:
        """Take away proficiency and expertise in a skill or a save."""
        self.held = [held for held in self.held if held.entry is not entry]
        del self.by_key[entry.key]
        for ids in self.ids.values():
            ids.difference_update(entry.ids)

    def report(
        self, message: str, step: str = "", severity: Severity = Severity.ERROR, choice: str = "", place: str = ""
    ) -> None:
        self.problems[Problem(message, severity, step=step, choice=choice, place=place)] = None

    def report_missing(self, ref: str, place: str, step: str, choice: str = "") -> None:
        pack = Key.of(ref).pack
        cause = f'its pack "{pack}" is not in use' if pack not in (*self.catalog.packs, "", OWN) else "no pack has it"
        self.report(f'"{ref}" is unknown: {cause}. It stays in the character.', step, choice=choice, place=place)

    def add_rule(self, rule: Rule, held: Held) -> None:
        if isinstance(rule, Modify):
            self.modifiers[rule.stat].append((rule, held))
            if rule.only:
                self.situations.append((rule, held))
            return
        if isinstance(rule, Reword) and rule.takes:
            if asks_about_the_turn(rule.when):
                self.turn_rewords.append((rule, held))
                return
            self.lasting_takes.append((rule, held))
            if not rule.changes_more_than_its_cost:
                return
            rule = structs.replace(rule, takes=None, tags=())
        self._rules[type(rule)].append((rule, held))
        if isinstance(rule, Reword):
            wanted = rule.applies_to.wanted if rule.applies_to else ()
            for tag in wanted[0] if wanted else ("",):
                self._rewords[tag].append((next(self._numbers), rule, held))

    def rules(self, shape: type[_Rule]) -> Sequence[tuple[_Rule, Held]]:
        return self._rules[shape]

    def drop_rules(self, owners: Set[Held]) -> None:
        apart: list[list[tuple[Any, Held]]] = [self.turn_rewords, self.lasting_takes, self.situations]
        for rules in (*apart, *self.modifiers.values(), *self._rules.values()):
            rules[:] = [(rule, held) for rule, held in rules if held not in owners]

    def drop_rewords(self, owners: Set[Held]) -> None:
        """Remove the "reword" rules of these holdings. `drop_rules` leaves these, as what is removed must stay so."""
        for rules in self._rewords.values():
            rules[:] = [found for found in rules if found[2] not in owners]

    @property
    def max_level(self) -> int:
        return min(entry.module.max_level for entry in (self.variant, *self.modules))

    def rewords_near(self, tags: Set[str]) -> list[tuple[Reword, Held]]:
        """The reword rules that might match, in the order in which they were met."""
        found = {
            n: (rule, held)
            for tag in (*(self._rewords.keys() & tags), "")
            for n, rule, held in self._rewords.get(tag, ())
        }
        return [found[n] for n in sorted(found)]

    def having(self, wanted: Filter) -> list[Entry]:
        """The entries that the character has, and that match the filter. A spell that an item casts is the item's."""
        own = (held for held in self.held if held.mode not in _NOT_HAD)
        entries = (held.entry for held in own if held.how.charges is None)
        return list(dict.fromkeys(entry for entry in entries if wanted.matches(entry.tags)))

    def proficient_with(self, entry: Entry) -> bool:
        """Whether the character is proficient.

        By name, by what it is made from, by a weapon that it has as a tag, or through a group such as martial weapons.
        """
        if Tag.WEAPON in entry.tags and not entry.tags.isdisjoint(self.ids[Mode.PROFICIENCY]):
            return True
        if entry.id in self.ids[Mode.PROFICIENCY] or (entry.base and entry.base.id in self.ids[Mode.PROFICIENCY]):
            return True
        return Tag.PROFICIENT in entry.tags or any(group.matches(entry.tags) for group in self.covers)
