"""Follow grants and answered choices from the variant down, to find everything that the character holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from msgspec import Struct, field, structs

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import PLAINLY, CastingRule, Choose, Grant, Holding, Reword, Rule
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import ACTIVE_MODES, BEST, EXTRA_KINDS, EXTRAS_STEP, SWITCHED_KINDS, Kind, Local, Mode
from nimblebuilder.notation.formula import outline
from nimblebuilder.notation.tags import tag_filter, tags_in
from nimblebuilder.packs.loading.waking import without_a_second_mechanic
from nimblebuilder.problems import Severity
from nimblebuilder.rules import facts, inventory, picks
from nimblebuilder.rules.casting import supply_slots
from nimblebuilder.rules.records import Choice, Held, Level, Order
from nimblebuilder.rules.state import Branch
from nimblebuilder.rules.stats import Scope, Stats

MAX_HELD = 5000
MAX_DEPTH = 40
_KNOWN_AT_ONCE = {Local.FIRST_CLASS, Local.CLASS_LEVEL, Local.LEVEL, Local.CLASSES}
MAX_COUNT = 200
_DECIDING = (Grant, Choose, CastingRule)
_AS_EXTRA = {Kind.SPELL: Holding(mode=Mode.ALWAYS), Kind.ITEM: Holding(mode=Mode.PROFICIENCY)}

RuleId = tuple[str, int]  # the path of the entry that has it, and its index there


class Waiting(NamedTuple):
    """A rule that needs the character's numbers."""

    rule: Rule
    held: Held
    position: int

    @property
    def id(self) -> RuleId:
        return self.held.path, self.position


class Verdicts(Struct, frozen=True):
    """What an earlier walk found: conditions that fail in the end, and what counts come to in the end."""

    barred: frozenset[RuleId] = frozenset()
    counts: Mapping[RuleId, int] = field(default_factory=dict)


class Walk:
    """What depends on the character's numbers (a condition, a count) waits until all else has been followed."""

    def __init__(self, stats: Stats, verdicts: Verdicts) -> None:
        self.state, self.stats, self.verdicts = stats.state, stats, verdicts
        self._conditional: list[Waiting] = []
        self._met: list[Waiting] = []
        self._uncounted: list[Waiting] = []
        self._counted: dict[Waiting, int] = {}
        self._expanded: set[str] = set()
        self._woken: dict[str, Entry] = {}  # the first entry that has each mechanic
        self._granted_items: list[Held] = []
        self._replacements: list[Choice] = []
        self._repeats: Counter[str] = Counter()
        self._unanswered: list[Choice] = []
        self._amendments = [entry for entry in self.state.invented.values() if entry.amends]

    def run(self) -> None:
        """The phases. Each of the last five runs only when those before it have nothing left to do."""
        state, variant = self.state, self.state.variant
        self._read_modules()
        self._read_levels()
        facts.supply(state, self.stats)
        self._expand(
            state.root, [*state.catalog.rules(variant), *state.catalog.rules_for(variant, state.build.invented)]
        )
        for index, module in enumerate(state.modules):
            self.hold(module, state.root, PLAINLY, (Branch.MODULES, index), variant.step_of(StepPage.RULES))
        for index, klass in enumerate(state.class_levels):
            self.hold(klass, state.root, PLAINLY, (Branch.CLASSES, index), variant.step_of(StepPage.CLASS))
        self._read_extras()
        self._settle_items()
        self._read_effects()
        later = (self._meet_conditions, self._count_choices, self._settle_items, self._replace_duplicates)
        while any(phase() for phase in later) or self._point_out_items():
            pass
        self.stats.forget()

    def review(self) -> Verdicts:
        """The verdicts that agree with the character as this walk has left them."""
        tried = [*self._met, *(waiting for waiting in self._conditional if waiting.id in self.verdicts.barred)]
        unseen = self.verdicts.barred - {waiting.id for waiting in tried}
        counts = {waiting.id: now for waiting, used in self._counted.items() if (now := self._count(waiting)) != used}
        barred = unseen | {waiting.id for waiting in tried if not self._holds(waiting)}
        return Verdicts(barred, {**self.verdicts.counts, **counts})

    def overturned(self) -> Iterator[tuple[Waiting, str]]:
        """Each rule whose formula now gives another answer than the one that was acted on, with that formula."""
        changed = self.review().barred ^ self.verdicts.barred
        for waiting in (*self._met, *self._conditional):
            if waiting.id in changed:
                yield waiting, waiting.rule.when
        for waiting, used in self._counted.items():
            if self._count(waiting) != used:
                yield waiting, str(cast(Choose, waiting.rule).count)

    def _holds(self, waiting: Waiting) -> bool:
        return self.stats.holds(waiting.rule.when, Scope(waiting.held))

    def _count(self, waiting: Waiting) -> int:
        formula = str(cast(Choose, waiting.rule).count)
        return max(0, min(MAX_COUNT, self.stats.number(formula, Scope(waiting.held))))

    def _read_modules(self) -> None:
        state, pack = self.state, self.state.variant.pack
        switches = {state.get(ref, pack): True for ref in state.variant.modules}
        for ref, on in state.build.modules.items():
            if (module := state.get(ref)) and module.kind == Kind.MODULE:
                switches[module] = on
            elif on:
                state.report_missing(ref, "modules", state.variant.step_of(StepPage.RULES))
        state.modules = [module for module in state.catalog.of_kind(Kind.MODULE) if switches.get(module)]
        if state.build.creature:
            state.modules = [module for module in state.modules if not module.module.characters_only]

    def _read_levels(self) -> None:
        state = self.state
        most = state.max_level
        for index, row in enumerate(state.build.levels[:most]):
            klass = state.get(row.klass)
            if klass is None or klass.kind != Kind.CLASS:
                klass = None
                first = next(n for n, other in enumerate(state.build.levels) if other.klass == row.klass)
                state.report_missing(row.klass, f"levels[{first}].class", state.variant.step_of(StepPage.CLASS))
            else:
                state.class_levels[klass] += 1
            state.levels.append(Level(index + 1, klass, state.class_levels[klass] if klass else 0, row.hp))
        if len(state.build.levels) > most:
            message = f"These rules stop at level {most}. The later levels are kept, but do nothing."
            state.report(message, state.variant.step_of(StepPage.CLASS), Severity.WARNING)

    def _read_extras(self) -> None:
        state = self.state
        for index, ref in enumerate(state.build.extras):
            place = f"extras[{index}]"
            if (entry := state.get(ref)) is None:
                state.report_missing(ref, place, EXTRAS_STEP)
            elif entry.kind not in EXTRA_KINDS:
                state.report(
                    f"{entry.name} is no feat, feature, spell, proficiency or creature.", EXTRAS_STEP, place=place
                )
            else:
                self.hold(entry, state.root, _AS_EXTRA.get(entry.kind, PLAINLY), (Branch.EXTRAS, index), EXTRAS_STEP)

    def _read_effects(self) -> None:
        """An effect hangs from the feature that starts it, if the character has that, and so knows its class."""
        state = self.state
        for index, ongoing in enumerate(state.build.play.active if state.played else ()):
            entry = state.get(ongoing.entry)
            if entry is None or entry.kind not in SWITCHED_KINDS:
                message = f'"{ongoing.entry}" is on, but no pack in use has such an effect. It stays in the character.'
                state.report(message, severity=Severity.WARNING, place=f"play.active[{index}]")
            elif entry not in state.switched_on:
                state.switched_on[entry] = ongoing.level
                if ongoing.pick and entry.switch.asks and entry.switch.asks.for_a_target:
                    state.targets[entry] = ongoing.pick
                starter = next((held for held in state.held if held.entry.starts(entry)), state.root)
                self.hold(entry, starter, PLAINLY, (Branch.EFFECTS, index), "")
                for held in state.by_key[entry.key][:1] if entry.switch.asks else ():
                    if option := picks.put_on(state, held, ongoing.pick):
                        self.hold(option, held, PLAINLY, held.order, "")

    def hold(
        self, entry: Entry, parent: Held, how: Holding, order: Order, step: str, choice: Choice | None = None
    ) -> None:
        """Give the character an entry, and follow its rules."""
        state = self.state
        mode = how.mode_for(entry.kind)
        if mode == Mode.HAVE and self._leads_back(entry, parent):
            return
        path = entry.key
        if entry.repeatable:
            path = f"{choice.key if choice else parent.path}/{entry.id}"
            self._repeats[path] += 1
            path += f"#{self._repeats[path]}" if self._repeats[path] > 1 else ""
        klass = entry if entry in state.class_levels else parent.klass
        held = Held(entry, parent, mode, how, step, path, order, klass, choice)
        state.held.append(held)
        state.by_key[entry.key].append(held)
        state.note_ids(entry, mode)
        if how.tags:
            state.add_rule(Reword(tags=how.tags, applies_to=tag_filter(entry.key)), held)
            state.item_tags[entry.key].update(how.tags)
        if mode == Mode.PROFICIENCY and entry.covers:
            state.covers.append(entry.covers)
        if entry.kind == Kind.ITEM and mode == Mode.HAVE:
            self._granted_items.append(held)
        elif (mode in ACTIVE_MODES or (mode == Mode.BOOK and self._only_summons(entry))) and path not in self._expanded:
            self._expanded.add(path)
            rules = state.catalog.rules(entry)
            if entry.woken and self._woken.setdefault(entry.woken.mechanic, entry) is not entry:
                rules = without_a_second_mechanic(entry, rules)
            self._expand(held, picks.aimed(rules, state.targets.get(entry, "")) if entry.switch.asks else rules)

    def _only_summons(self, spell: Entry) -> bool:
        """A familiar stays, though the spell that brought it is not prepared."""
        rules = self.state.catalog.rules(spell)
        return bool(rules) and all(isinstance(rule, Choose) and rule.for_creatures for rule in rules)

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

    def _expand(self, held: Held, rules: Sequence[Rule]) -> None:
        level = self.state.class_level(held)
        for index, rule in enumerate(rules):
            if rule.level > level:
                continue
            if not (isinstance(rule, _DECIDING) or (isinstance(rule, Reword) and rule.remove)):
                self.state.add_rule(rule, held)  # its condition is looked at whenever it is used
            elif rule.when and (outline(rule.when).queries or outline(rule.when).names - _KNOWN_AT_ONCE):
                self._conditional.append(Waiting(rule, held, index))
            elif self.stats.holds(rule.when, Scope(held)):
                self._follow(rule, held, index)
        for amendment in self._amendments:
            if amendment.amends in Key.of(held.entry.key).made_of:
                self.hold(amendment, held, PLAINLY, (*held.order, len(rules)), held.step)

    def _follow(self, rule: Rule, held: Held, position: int) -> None:
        order = (*held.order, position)
        match rule:
            case Choose(count=dict() as counts):
                self._ask_by_level(rule, held, order, counts)
            case Choose(count=int() as count):
                self._ask(rule, held, order, count, rule.level)
            case Choose():
                self._uncounted.append(Waiting(rule, held, position))
            case Grant():
                for index, ref in enumerate(rule.entries):
                    if entry := self.state.get(ref, held.entry.pack):
                        self.hold(entry, held, rule.how, (*order, index), held.step)
                    else:
                        self.state.report(f'{held.entry.name} grants "{ref}", which no pack has.', held.step)
            case _:
                self.state.add_rule(rule, held)

    def _choice(
        self,
        suffix: str,
        rule: Choose,
        held: Held,
        order: Order,
        count: int,
        level: int,
        among: tuple[Entry, ...] | None = None,
    ) -> Choice:
        """Record a choice, with the build's picks for it. A pick that is in no pack is reported as missing."""
        group, step = f"{held.path}/{rule.id}".lstrip("/"), rule.step or held.step
        key, picks, missing = group + suffix, [], []
        for index, ref in enumerate(self.state.build.choices.get(key, ())[:count]):
            if entry := self.state.get(ref, held.entry.pack):
                picks.append(entry)
            else:
                missing.append(ref)
                self.state.report_missing(ref, f"choices.{key}[{index}]", step, key)
        choice = self.state.choices[key] = Choice(
            key=key,
            group=group,
            owner=held,
            rule=rule,
            count=count,
            step=step,
            order=order,
            level=level,
            picks=tuple(picks),
            missing=tuple(missing),
            among=among,
        )
        return choice

    def _hold_picks(self, choice: Choice, given_up: set[tuple[str, Entry]] | None = None) -> None:
        rule = choice.rule
        how = structs.replace(rule.how, mode=Mode.MENTION) if rule.only_carried else rule.how
        for index, entry in enumerate(choice.picks):
            if not given_up or (choice.key, entry) not in given_up:
                self.hold(entry, choice.owner, how, (*choice.order, index), choice.step, choice)
        if rule.otherwise == BEST and not choice.picks:
            self._unanswered.append(choice)
        elif rule.otherwise and not choice.picks and (usual := self.state.get(rule.otherwise, choice.owner.entry.pack)):
            self.hold(usual, choice.owner, how, choice.order, choice.step, choice)

    def _point_out_items(self) -> bool:
        """Until the player says which of their items a feature is for, it is the best."""
        unanswered, self._unanswered = self._unanswered, []
        for choice in unanswered:
            how = structs.replace(choice.rule.how, mode=Mode.MENTION)
            for entry in picks.likeliest_items(self.state, choice.rule.carried, choice.owner)[: choice.count]:
                self.hold(entry, choice.owner, how, choice.order, choice.step, choice)
        return bool(unanswered)

    def _ask(self, rule: Choose, held: Held, order: Order, count: int, level: int) -> None:
        if count > 0:
            self._hold_picks(self._choice("", rule, held, order, count, level))

    def _ask_by_level(self, rule: Choose, held: Held, order: Order, counts: dict[int, int]) -> None:
        """One choice for each level that adds picks, so that a level can be taken away again."""
        top = self.state.class_level(held)
        asked: list[Choice] = []
        known: dict[Entry, str] = {}
        given_up: set[tuple[str, Entry]] = set()
        for level in range(min(counts, default=1), top + 1):
            count = counts.get(level, 0)
            if rule.widens and level >= rule.widens.level:
                rule = structs.replace(rule, options=rule.widens.options)
            answered = f"{held.path}/{rule.id}-swap@{level}".lstrip("/") in self.state.build.choices
            if rule.swap and known and (level == top or answered):
                swap = structs.replace(
                    rule, id=f"{rule.id}-swap", label=f"{rule.label}: one to swap out", optional=True
                )
                for entry in self._choice(f"@{level}", swap, held, (*order, level, 0), 1, level, tuple(known)).picks:
                    if entry in known:
                        given_up.add((known.pop(entry), entry))
                        count += 1
            if count:
                asked.append(self._choice(f"@{level}", rule, held, (*order, level, 1), count, level))
                known.update(dict.fromkeys(asked[-1].picks, asked[-1].key))
        for choice in asked:
            self._hold_picks(choice, given_up)

    def _meet_conditions(self) -> bool:
        self._remove_replaced()
        self.stats.forget()
        supply_slots(self.stats)
        met = [w for w in self._conditional if w.id not in self.verdicts.barred and self._holds(w)]
        self._conditional = [waiting for waiting in self._conditional if waiting not in met]
        self._met += met
        for waiting in met:
            self._follow(*waiting)
        return bool(met)

    def _remove_replaced(self) -> None:
        """An entry that a reword rule removes no longer changes any number or offers anything."""
        state = self.state
        for removed in [rule.applies_to for rule, _ in state.rules(Reword) if rule.remove and rule.applies_to]:
            if gone := {held for held in state.held if removed.matches(held.entry.tags)}:
                conditions = {held for held in gone if held.entry.kind == Kind.CONDITION}
                brought = {held for held in state.held if not conditions.isdisjoint(held.lineage)} if conditions else ()
                state.drop_rules({*gone, *brought})
                state.ids[Mode.HAVE].difference_update(held.entry.id for held in brought)
                for entry in {held.entry for held in gone if held.entry.kind in (Kind.SKILL, Kind.ABILITY)}:
                    state.untrain(entry)

    def _count_choices(self) -> bool:
        uncounted, self._uncounted = self._uncounted, []
        for waiting in uncounted:
            count = self._counted[waiting] = self.verdicts.counts.get(waiting.id, self._count(waiting))
            order = (*waiting.held.order, waiting.position)
            self._ask(
                cast(Choose, waiting.rule), waiting.held, order, count, 0
            )  # a count that grows is of no one level
        return bool(uncounted)

    def _settle_items(self) -> bool:
        granted, self._granted_items = self._granted_items, []
        for item in inventory.settle(self.state, granted):
            entry = inventory.without_magic(self.state, item.entry) if item.dormant else item.entry
            if entry and item.equipped:
                self.state.note_ids(item.entry, Mode.HAVE)
                self._expand(item.held, self.state.catalog.rules(entry))
        return bool(granted)

    def _replace_duplicates(self) -> bool:
        """A proficiency that comes from two sources counts once, and opens another pick of its sort."""
        state, swapped = self.state, self.state.variant.swap_duplicates
        sorts = tags_in(swapped.terms[0]) if swapped and swapped.terms else []
        before = len(state.held)
        for key, holdings in [pair for pair in state.by_key.items() if len(pair[1]) > 1]:
            sources = [h for h in holdings if h.mode == Mode.PROFICIENCY and h.choice not in self._replacements]
            if not (sort := next((tag for tag in sorts if tag in holdings[0].entry.tags), None)):
                continue
            for index, held in enumerate(sources[1:], 1):
                if (choice_id := f"instead-of-{key}-{index}") not in state.choices:
                    label, how = f"A {sort} in place of a second {held.entry.name}", Holding(mode=Mode.PROFICIENCY)
                    rule = Choose(id=choice_id, label=label, options=tag_filter(sort), how=how, step=held.step)
                    self._replacements.append(self._choice("", rule, state.root, held.order, 1, 0))
                    self._hold_picks(self._replacements[-1])
        return len(state.held) > before
