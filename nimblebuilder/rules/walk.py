"""Follow grants and answered choices from the variant down, to find everything that the character holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial

from nimblebuilder.files import Json
from nimblebuilder.notation.formula import outline
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.entry import Entry, Rule
from nimblebuilder.rules import facts, inventory
from nimblebuilder.rules.model import Choice, Held, Level
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats

MAX_HELD = 5000
MAX_DEPTH = 40
_TRAINED = ("skill", "ability", "proficiency")  # to hold one of these is to be proficient in it
_KNOWN_AT_ONCE = {"first_class", "class_level", "level", "classes"}


class Walk:
    """What depends on the character's numbers (a condition, a count) waits until all else has been followed."""

    def __init__(self, state: State, stats: Stats) -> None:
        self.state, self.stats = state, stats
        self._conditional: list[tuple[Rule, Held, tuple[int, ...]]] = []
        self._counted: list[Callable[[], None]] = []
        self._expanded: set[str] = set()
        self._granted_items: list[Held] = []
        self._repeats: Counter[str] = Counter()

    def run(self) -> None:
        state = self.state
        self._read_modules()
        self._read_levels()
        facts.supply(state, self.stats)
        self._expand(state.root, state.catalog.rules(state.variant) + self._rules_for_inventions())
        for index, module in enumerate(state.modules):
            self.hold(module, state.root, {}, (10_000 + index,), state.step_of("rules"))
        for index, klass in enumerate(state.class_levels):
            self.hold(klass, state.root, {}, (20_000 + index,), state.step_of("class"))
        self._settle_items()
        while self._meet_conditions() or self._count_choices() or self._settle_items():
            pass
        self._replace_duplicates()
        self.stats.forget()

    def _rules_for_inventions(self) -> list[Rule]:
        """The variant's "each" rules hold for an invented skill too."""
        state = self.state
        general = [rule for rule in state.variant.written_rules if "each" in rule] if state.invented else []
        copies = (data for rule in general for data in state.catalog.expand(rule, state.invented.values()))
        return list(filter(None, (Rule.read(data, state.variant.key) for data in copies)))

    def _read_modules(self) -> None:
        state, pack = self.state, self.state.variant.pack
        switches = {state.get(ref, pack): True for ref in state.variant.get("modules", ())}
        for ref, on in state.build.get("modules", default={}).items():
            if (module := state.get(ref)) and module.kind == "module":
                switches[module] = on
            elif on:
                state.report_missing(ref, "modules", state.step_of("rules"))
        state.modules = [module for module in state.catalog.of_kind("module") if switches.get(module)]

    def _read_levels(self) -> None:
        state = self.state
        most = min(entry.get("max_level", 99) for entry in (state.variant, *state.modules))
        for index, row in enumerate(state.build.levels[:most]):
            klass = state.get(row["class"])
            if klass is None or klass.kind != "class":
                klass = None
                first = next(n for n, other in enumerate(state.build.levels) if other["class"] == row["class"])
                state.report_missing(row["class"], f"levels[{first}].class", state.step_of("class"))
            else:
                state.class_levels[klass] += 1
            state.levels.append(Level(index + 1, klass, state.class_levels[klass] if klass else 0, row.get("hp")))
        if len(state.build.levels) > most:
            message = f"These rules stop at level {most}. The later levels are kept, but do nothing."
            state.report(message, state.step_of("class"), "warning")

    def hold(
        self, entry: Entry, parent: Held, how: Json, order: tuple[int, ...], step: str, choice: Choice | None = None
    ) -> None:
        state = self.state
        mode = how.get("as", "proficiency" if entry.kind in _TRAINED else "have")
        if mode == "have" and self._leads_back(entry, parent):
            return
        path = entry.key
        if entry.get("repeatable"):
            path = f"{choice.key if choice else parent.path}/{entry.id}"
            self._repeats[path] += 1
            path += f"#{self._repeats[path]}" if self._repeats[path] > 1 else ""
        klass = entry if entry in state.class_levels else parent.klass
        held = Held(entry, parent, mode, how, step, path, order, klass, choice)
        state.held.append(held)
        state.by_key[entry.key].append(held)
        state.ids[mode].add(entry.id)
        if "tags" in how:
            state.add_rule(Rule("reword", {"tags": how["tags"]}, applies_to=tag_filter(entry.key)), held)
        if mode == "proficiency" and "covers" in entry.data:
            state.covers.append(tag_filter(*entry.get("covers")))
        if entry.kind == "item" and mode == "have":
            self._granted_items.append(held)
        elif mode in ("have", "prepared", "always") and path not in self._expanded:
            self._expanded.add(path)
            self._expand(held, state.catalog.rules(entry))

    def _leads_back(self, entry: Entry, parent: Held) -> bool:
        chain, link = [entry], parent
        while link.parent and len(chain) <= MAX_DEPTH:
            chain.append(link.entry)
            if link.entry is entry:
                names = " → ".join(found.name for found in reversed(chain))
                self.state.report(f"These entries grant each other in a cycle: {names}.", parent.step)
                return True
            link = link.parent
        if len(chain) > MAX_DEPTH or len(self.state.held) >= MAX_HELD:
            limits = f"{MAX_HELD:,} entries, {MAX_DEPTH} deep"
            self.state.report(f"{parent.origin.name} grants more than the limit of {limits}.", parent.step)
            return True
        return False

    def _expand(self, held: Held, rules: list[Rule]) -> None:
        level = self.state.class_level(held)
        for index, rule in enumerate(rules):
            if rule.level > level:
                continue
            if rule.type not in ("grant", "choose"):
                self.state.add_rule(rule, held)
            elif rule.when and (outline(rule.when).queries or outline(rule.when).names - _KNOWN_AT_ONCE):
                self._conditional.append((rule, held, (*held.order, index)))
            elif self.stats.holds(rule.when, Scope(held)):
                self._follow(rule, held, (*held.order, index))

    def _follow(self, rule: Rule, held: Held, order: tuple[int, ...]) -> None:
        if rule.type == "choose":
            count = rule.body.get("count", 1)
            if isinstance(count, dict):
                self._ask_by_level(rule.body, held, order, {int(level): n for level, n in count.items()})
            elif isinstance(count, str):
                self._counted.append(partial(self._ask, rule, held, order))
            else:
                self._ask(rule, held, order)
            return
        for index, ref in enumerate(rule.body["entries"]):
            if entry := self.state.get(ref, held.entry.pack):
                self.hold(entry, held, rule.body, (*order, index), held.step)
            else:
                self.state.report(f'{held.entry.name} grants "{ref}", which no pack has.', held.step)

    def _choice(self, suffix: str, spec: Json, held: Held, order: tuple[int, ...], count: int, level: int) -> Choice:
        group = f"{held.path}/{spec['id']}".lstrip("/")
        step, optional = spec.get("step", held.step), spec.get("optional", False)
        choice = Choice(group + suffix, spec["label"], held, spec, count, step, order, level, optional, group=group)
        for index, ref in enumerate(self.state.build.choices.get(choice.key, ())[:count]):
            if entry := self.state.get(ref, held.entry.pack):
                choice.picks.append(entry)
            else:
                choice.missing.append(ref)
                self.state.report_missing(ref, f"choices.{choice.key}[{index}]", step, choice.key)
        self.state.choices[choice.key] = choice
        return choice

    def _hold_picks(self, choice: Choice, given_up: set[tuple[str, Entry]] | None = None) -> None:
        for index, entry in enumerate(choice.picks):
            if not given_up or (choice.key, entry) not in given_up:
                self.hold(entry, choice.owner, choice.spec, (*choice.order, index), choice.step, choice)

    def _ask(self, rule: Rule, held: Held, order: tuple[int, ...]) -> None:
        amount = rule.body.get("count", 1)
        level = 0 if isinstance(amount, str) else rule.level  # a count that grows belongs to no one level
        if (count := min(200, self.stats.number(amount, Scope(held)))) > 0:
            self._hold_picks(self._choice("", rule.body, held, order, count, level))

    def _ask_by_level(self, spec: Json, held: Held, order: tuple[int, ...], counts: dict[int, int]) -> None:
        """One choice for each level that adds picks, so that a level can be taken away again."""
        top = self.state.class_level(held)
        asked: list[Choice] = []
        known: dict[Entry, str] = {}
        given_up: set[tuple[str, Entry]] = set()
        for level in range(min(counts, default=1), top + 1):
            count = counts.get(level, 0)
            if "widens" in spec and level >= spec["widens"]["level"]:
                spec = {**spec, "from": spec["widens"]["from"]}
            answered = f"{held.path}/{spec['id']}-swap@{level}".lstrip("/") in self.state.build.choices
            if spec.get("swap") and known and (level == top or answered):
                label = f"{spec['label']}: one to swap out"
                swap_spec = {**spec, "id": f"{spec['id']}-swap", "label": label, "optional": True}
                swap = self._choice(f"@{level}", swap_spec, held, (*order, level, 0), 1, level)
                swap.among = list(known)
                for entry in swap.picks:
                    if entry in known:
                        given_up.add((known.pop(entry), entry))
                        count += 1
            if count:
                asked.append(self._choice(f"@{level}", spec, held, (*order, level, 1), count, level))
                known.update(dict.fromkeys(asked[-1].picks, asked[-1].key))
        for choice in asked:
            self._hold_picks(choice, given_up)

    def _meet_conditions(self) -> bool:
        self._remove_replaced()
        self.stats.forget()
        met = [waiting for waiting in self._conditional if self.stats.holds(waiting[0].when, Scope(waiting[1]))]
        self._conditional = [waiting for waiting in self._conditional if waiting not in met]
        for waiting in met:
            self._follow(*waiting)
        return bool(met)

    def _remove_replaced(self) -> None:
        """An entry that a reword rule removes no longer changes any number or offers anything."""
        state = self.state
        for rule, owner in [bound for bound in state.rules["reword"] if bound[0].body.get("remove")]:
            if rule.applies_to and self.stats.holds(rule.when, Scope(owner)):
                gone = {held for held in state.held if rule.applies_to.matches(held.entry.tags)}
                for rules in (*state.modifiers.values(), *state.rules.values()) if gone else ():
                    rules[:] = [bound for bound in rules if bound[1] not in gone]

    def _count_choices(self) -> bool:
        waiting, self._counted = self._counted, []
        for ask in waiting:
            ask()
        return bool(waiting)

    def _settle_items(self) -> bool:
        granted, self._granted_items = self._granted_items, []
        for item in inventory.settle(self.state, granted):
            entry = item.entry.base if item.dormant else item.entry
            if entry and item.equipped:
                self.state.ids["have"].add(item.entry.id)
                self._expand(item.held, self.state.catalog.rules(entry))
        return bool(granted)

    def _replace_duplicates(self) -> None:
        """A proficiency that comes from two sources counts once, and opens another pick of its sort."""
        terms = self.state.variant.get("swap_duplicates", [""])[0].split("|")
        for key, holdings in list(self.state.by_key.items()):
            sources = [held for held in holdings if held.mode == "proficiency"]
            sort = next((tag for tag in terms if tag in holdings[0].entry.tags), None)
            for index, held in enumerate(sources[1:] if sort else (), 1):
                label = f"A {sort} in place of a second {held.entry.name}"
                spec = {"id": f"instead-of-{key}-{index}", "label": label, "from": [sort], "as": "proficiency"}
                spec["step"] = held.step
                self._hold_picks(self._choice("", spec, self.state.root, held.order, 1, 0))
