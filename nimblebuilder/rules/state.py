"""Everything that a character holds, gathered by `walk` and read by the rest of the rules."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Set

from nimblebuilder.builds.build import Build
from nimblebuilder.notation.tags import Filter
from nimblebuilder.packs.catalog import Catalog
from nimblebuilder.packs.entry import OWN, Entry, Rule
from nimblebuilder.rules.model import Carried, Choice, Held, Level, Problem

Bound = tuple[Rule, Held]


class State:
    def __init__(self, build: Build, catalog: Catalog, variant: Entry) -> None:
        self.build, self.catalog, self.variant = build, catalog, variant
        self.invented = {f"{OWN}:{data['id']}": Entry(f"{OWN}:{data['id']}", OWN, data) for data in build.invented}
        self.abilities = catalog.of_kind("ability")
        self.root = Held(variant)
        self.modules: list[Entry] = []
        self.levels: list[Level] = []
        self.class_levels: Counter[Entry] = Counter()
        self.held: list[Held] = []
        self.by_key: defaultdict[str, list[Held]] = defaultdict(list)
        self.ids: defaultdict[str, set[str]] = defaultdict(set)  # by mode
        self.covers: list[Filter] = []  # what the character's proficiency groups take in
        self.items: dict[str, Carried] = {}
        self.choices: dict[str, Choice] = {}
        self.rules: defaultdict[str, list[Bound]] = defaultdict(list)  # by type
        self.modifiers: defaultdict[str, list[Bound]] = defaultdict(list)  # by stat
        self.rewords: defaultdict[str, list[tuple[int, Rule, Held]]] = defaultdict(list)  # by a tag that they need
        self.problems: dict[Problem, None] = {}

    @property
    def level(self) -> int:
        return max(1, len(self.levels))

    def class_level(self, held: Held) -> int:
        return self.class_levels[held.klass] if held.klass else self.level

    def get(self, ref: str, pack: str = "") -> Entry | None:
        return self.invented.get(ref) or self.catalog.get(ref, pack) or self.invented.get(f"{OWN}:{ref}")

    def report(self, message: str, step: str = "", severity: str = "error", choice: str = "", place: str = "") -> None:
        self.problems[Problem(severity, message, step, choice, place)] = None

    def report_missing(self, ref: str, place: str, step: str, choice: str = "") -> None:
        pack = ref.partition(":")[0] if ":" in ref else ""
        cause = f'its pack "{pack}" is not in use' if pack not in (*self.catalog.packs, "", OWN) else "no pack has it"
        self.report(f'"{ref}" is unknown: {cause}. It stays in the character.', step, choice=choice, place=place)

    def step_of(self, page: str) -> str:
        """The id of the variant's step that uses this kind of page."""
        return next((step["id"] for step in self.variant.get("steps", ()) if step.get("page") == page), "")

    def add_rule(self, rule: Rule, held: Held) -> None:
        if rule.type == "modify":
            self.modifiers[rule.body["stat"]].append((rule, held))
            return
        self.rules[rule.type].append((rule, held))
        if rule.type == "reword":
            wanted = rule.applies_to.wanted if rule.applies_to else ()
            for tag in wanted[0] if wanted else ("",):
                self.rewords[tag].append((len(self.rules["reword"]), rule, held))

    def rewords_near(self, tags: Set[str]) -> list[Bound]:
        """The reword rules that might match, in the order in which they were met."""
        found = {
            n: (rule, held)
            for tag in (*(self.rewords.keys() & tags), "")
            for n, rule, held in self.rewords.get(tag, ())
        }
        return [found[n] for n in sorted(found)]

    def having(self, wanted: Filter) -> list[Entry]:
        entries = (held.entry for held in self.held if held.mode not in ("proficiency", "expertise", "book"))
        return list(dict.fromkeys(entry for entry in entries if wanted.matches(entry.tags)))

    def proficient_with(self, entry: Entry) -> bool:
        """By name, by what it is made from, or through a group such as martial weapons."""
        if entry.id in self.ids["proficiency"] or (entry.base and entry.base.id in self.ids["proficiency"]):
            return True
        return "proficient" in entry.tags or any(group.matches(entry.tags) for group in self.covers)
