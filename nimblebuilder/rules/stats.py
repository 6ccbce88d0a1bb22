"""Work out numbers from modifiers, on demand, and explain them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import TypeVar, cast

from simpleeval import SimpleEval

from nimblebuilder.model.effects import Amount, DiceText
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Modify, Rule
from nimblebuilder.model.words import CORE_KINDS, USE_STATS, USE_TAG, Family, Kind, Local, Mode, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice, with_braces
from nimblebuilder.notation.formula import (
    MATHS,
    MAX_VALUE,
    NAMERS,
    OPERATORS,
    QUERIES,
    FormulaError,
    fill,
    parse,
    stat_name,
)
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.loading.mechanics import built_in_mechanics
from nimblebuilder.rules import queries
from nimblebuilder.rules.records import Casting, Held, Part, casting_of, situation_tag
from nimblebuilder.rules.state import State

MAX_CHAIN = 25

_Rule = TypeVar("_Rule", bound=Rule)
# A stat's value before any modifier: (label, value) terms that the engine or the entry itself supplies.
Facts = Callable[[], list[Part]]


class StatSubject:
    """The attack, spell or action that a per-use stat is about. `history` holds the tags of the turn's steps."""

    __slots__ = ("cache", "facts", "history", "key", "source", "tags")

    def __init__(
        self, key: str, source: Held, tags: Set[str], facts: Mapping[str, Amount], history: Sequence[Set[str]] = ()
    ) -> None:
        self.key = key
        self.source = source
        self.tags = tags
        self.facts = facts
        self.history = history
        self.cache: dict[str, int | None] = {}


def own_tag(key: str) -> str:
    """The one tag that tells a use from all others. An action is the same with any weapon."""
    return f"{USE_TAG}={Key.of(key).with_usual_weapon}"


class Scope:
    """Where a formula is worked out: whose rule it is, and about what."""

    __slots__ = ("held", "local", "subject")

    def __init__(
        self, held: Held, subject: StatSubject | None = None, local: Mapping[str, float] | None = None
    ) -> None:
        self.held, self.subject, self.local = held, subject, local


class Stats:
    """In order: the best base, every add, multiply, at_most, at_least, set, and the player's override."""

    def __init__(self, state: State, blanks: Set[str] = frozenset()) -> None:
        self.state = state
        self.facts: dict[str, Facts] = {}
        self._blanks = blanks  # stats that text leaves for a pencil, on a blank sheet
        self._cache: dict[str, int | None] = {}
        self._chain: list[tuple[str, StatSubject | None]] = []
        self._scope = Scope(state.root)
        functions = {**MATHS, **{name: partial(self._query, name) for name in QUERIES | NAMERS}}
        self._evaluator = SimpleEval(operators=OPERATORS, functions=functions, names=self)

    def forget(self) -> None:
        """Call when the character has gained something."""
        self._cache.clear()

    # Formulas

    def number(self, amount: Amount, scope: Scope) -> int:
        return amount if type(amount) is int else math.floor(self._real(amount, scope))

    def holds(self, condition: str, scope: Scope) -> bool:
        return not condition or bool(self._evaluate(condition, scope))

    def text(self, template: str, scope: Scope, words: Callable[[str], str | None] | None = None) -> str:
        def value_of(source: str) -> int | str:
            if source in self._blanks:
                return "___"
            value = (words and words(source.strip())) or self._evaluate(source, scope, in_text=True)
            return value if isinstance(value, str) else math.floor(value)

        return fill(template, value_of)

    def dice(self, template: DiceText | None, scope: Scope) -> Dice | None:
        try:
            return None if template is None else parse_dice(self.text(with_braces(str(template)), scope))
        except DiceError as error:
            self.state.report(f"{scope.held.entry.name}: {error}.", scope.held.step)
            return None

    def active(
        self, rules: Iterable[tuple[_Rule, Held]], subject: StatSubject | None = None
    ) -> Iterator[tuple[_Rule, Scope]]:
        for rule, held in rules:
            if rule.only and not (subject and situation_tag(rule.only) in subject.tags):
                continue
            if rule.applies_to is None or (subject and rule.applies_to.matches(subject.tags)):
                scope = Scope(held, subject)
                if not rule.when or self._evaluate(rule.when, scope):
                    yield rule, scope

    def _real(self, amount: Amount, scope: Scope) -> float:
        return cast(float, self._evaluate(amount, scope))  # only a formula in text can give words

    def _evaluate(self, amount: Amount, scope: Scope, in_text: bool = False) -> float | str:
        if not isinstance(amount, str):
            return amount
        outer, self._scope = self._scope, scope
        try:
            formula = parse(amount, in_text)
            if amount in formula.names:
                return self[amount]
            value: float | str = self._evaluator.eval(amount, formula.tree)
            if isinstance(value, str) or abs(value) <= MAX_VALUE:
                return value
            return self._capped(value, f'the formula "{amount}"', scope)
        except (FormulaError, ArithmeticError, TypeError, ValueError, RecursionError) as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else str(error)
            self.state.report(f'{scope.held.entry.name}: the formula "{amount}" fails: {cause}.', scope.held.step)
            return 0
        finally:
            self._scope = outer

    def __getitem__(self, name: str) -> float:
        """What a name means in the formula that is being worked out."""
        scope, state = self._scope, self.state
        if scope.local and name in scope.local:
            return scope.local[name]
        if name == Local.CLASS_LEVEL:
            return state.class_level(scope.held)
        if name == Local.FIRST_CLASS:
            return scope.held.klass is None or scope.held.klass is state.levels[0].klass
        if name == Local.HIT_DIE:
            return max((klass.hit_die or 0 for klass in state.class_levels), default=0)
        if name == Local.EFFECT_LEVEL:
            return state.switched_on.get(scope.held.entry, 1)
        if name == Local.EFFECT_MOD:
            return self.get(stat_name(self.casting(scope.held.parent or scope.held)[1]))
        if name in USE_STATS:
            return (self.find(name, scope.subject) or 0) if scope.subject else 0
        value = self.find(name)
        if value is None and name not in state.modifiers and name not in state.catalog.stat_names:
            if name in state.catalog.stat_aliases:
                return self[state.catalog.stat_aliases[name]]
            if name in built_in_mechanics().stats:  # of an option that the character lacks
                return 0
            state.report(f'{scope.held.entry.name}: a formula uses "{name}", which is not a stat.', scope.held.step)
        return value or 0

    def casting(self, held: Held) -> tuple[Casting | None, str]:
        """What a spell is cast through, and with which ability. An innate spell has only the ability.

        Where nothing says, it is the best of the character's own ways to cast, or else the best that any class has.
        """
        state, how = self.state, held.how
        if how.ability:
            return None, how.ability
        if how.charges is None and (casting := casting_of(state.castings, held, how.casting)):
            return casting, casting.ability
        if best := max(state.castings.values(), key=lambda own: self.get(stat_name(own.ability)), default=None):
            return best if held.mode == Mode.ALWAYS else None, best.ability
        return None, max(state.catalog.casting_abilities, key=lambda name: self.get(stat_name(name)), default="")

    def _query(self, name: str, *words: str) -> float | str:
        subject = self._scope.subject
        if name == "tagged":
            return bool(subject and tag_filter(*words).matches(subject.tags))
        if name == "picks":
            return queries.picks(self.state, self._scope.held, *words)
        if name == "picked":
            return len(queries.picked(self.state, self._scope.held, *words))
        if name == "chosen":
            return self._chosen(self._scope.held, words)
        if name == "given":
            wanted = tag_filter(*words[1:])
            return sum(
                bonus for held, bonus in self._bonuses(words[0], None).items() if wanted.matches(held.entry.tags)
            )
        if name in queries.OF_THE_TURN:
            own = own_tag(subject.key) if subject else ""
            terms = tuple(own if word == Tag.SELF else word for word in words)
            return queries.TurnQuestion(name, terms).answer(subject.history if subject else ())
        return queries.OF_THE_CHARACTER[name](self.state, *words)

    def _chosen(self, held: Held, abilities: Sequence[str]) -> int:
        """The modifier of whichever ability the entry, or a pick under it, raises or casts with. Else the best."""
        owner = held.parent if held.entry.kind == Kind.EFFECT and held.parent else held
        rules = (rule for each in self.state.modifiers.values() for rule, giver in each if owner in giver.lineage)
        named = {Family.SCORE.member(rule.stat) or rule.base for rule in rules if rule.applies_to is None}
        return max((self.get(name) for name in [name for name in abilities if name in named] or abilities), default=0)

    # Stats

    def get(self, name: str) -> int:
        return self.find(name) or 0

    def find(self, name: str, subject: StatSubject | None = None) -> int | None:
        """The value of a stat, for the character or for one use. None if nothing gives the stat a value."""
        cache = subject.cache if subject else self._cache
        if name in cache:
            return cache[name]
        if (name, subject) in self._chain or len(self._chain) > MAX_CHAIN:
            names = [link for link, _ in self._chain]
            fault = "refers to itself" if name in names else f"leads through more than {MAX_CHAIN} other stats"
            path = " → ".join([*names[names.index(name) if name in names else 0 :], name])
            self.state.report(f"{self._scope.held.entry.name}: a formula {fault}: {path}.", self._scope.held.step)
            return 0
        self._chain.append((name, subject))
        try:
            cache[name] = self._work_out(name, subject, None)
        finally:
            self._chain.pop()
        return cache[name]

    def explain(self, name: str, subject: StatSubject | None = None) -> list[Part]:
        """Parts that add up to the stat."""
        parts: list[Part] = []
        self.find(name, subject)
        self._chain.append((name, subject))
        try:
            self._work_out(name, subject, parts)
        finally:
            self._chain.pop()
        totals: dict[str, int] = {}
        for part in parts:
            totals[part.label] = totals.get(part.label, 0) + part.value
        return [Part(label, value) for label, value in totals.items() if value] or parts[:1]

    def _work_out(self, name: str, subject: StatSubject | None, parts: list[Part] | None) -> int | None:
        """If there are `parts`, the explanation is put in them."""
        value = subject.source.how.fixed(name) if subject else None
        rules = list(self.active(self.state.modifiers.get(name, ()), subject)) if value is None else []
        if value is None:
            value = self._start(name, subject, rules, parts)
        elif subject and parts is not None:
            parts.append(Part(subject.source.giver.name, value))
        value, raised_limit = self._with_additions(name, value, rules, parts) if rules else (value, None)
        if name == UseStat.DAMAGE_TAKEN:
            rules = _with_each_multiplier_once(rules)
        if rules:
            for amount_of, apply, gives_value in _LATER:
                for rule, scope in rules:
                    if (given := amount_of(rule)) is not None and (value is not None or gives_value):
                        before, amount = value or 0, self._real(given, scope)
                        if apply is min and raised_limit is not None:
                            amount = max(amount, raised_limit)
                        value = math.floor(apply(before, amount))
                        if parts is not None:
                            parts.append(Part(rule.label or scope.held.entry.name, value - before))
        if (overrides := self.state.overrides) and (key := f"{subject.key}/{name}" if subject else name) in overrides:
            if parts is not None:
                parts.append(Part("Your override", overrides[key] - (value or 0)))
            value = overrides[key]
        if value is not None and abs(value) > MAX_VALUE:
            return self._capped(value, self.label(name), rules[-1][1] if rules else self._scope)
        return value

    def _with_additions(
        self, name: str, value: int | None, rules: list[tuple[Modify, Scope]], parts: list[Part] | None
    ) -> tuple[int | None, int | None]:
        """The value after every `add`, and how high any that may pass the stat's limit have taken it."""
        adding = [bound for bound in self._stacking(rules) if bound[0].add is not None]
        if any(rule.past_limit for rule, _ in adding):
            adding.sort(key=self._order_gained)
        limits = [(rule, scope) for rule, scope in rules if rule.at_most is not None]
        raised_limit: int | None = None
        last = []

        def add(amount: int, terms: Iterable[Part]) -> int:
            if parts is not None:
                parts.extend(terms)
            return (value or 0) + amount

        for rule, scope in adding:
            if rule.past_limit:
                for limit, owner in limits:
                    most = max(self.number(limit.at_most or 0, owner), raised_limit or 0)
                    over = min(0, most - (value or 0))
                    value = add(over, [Part(limit.label or owner.held.entry.name, over)])
                amount = self._room_for(rule, scope, value)
                value = raised_limit = add(amount, [Part(rule.label or scope.held.entry.name, amount)])
            elif rule.up_to is not None:
                last.append((rule, scope))
            else:
                for amount, terms in self._additions(name, rule, rule.add or 0, scope, parts is not None):
                    value = add(amount, terms)
        for rule, scope in last:
            amount = self._room_for(rule, scope, value)
            value = add(amount, [Part(rule.label or scope.held.entry.name, amount)])
        return value, raised_limit

    def _room_for(self, rule: Modify, scope: Scope, value: int | None) -> int:
        """As much of the addition as its `up_to` allows."""
        amount = self.number(rule.add or 0, scope)
        return amount if rule.up_to is None else max(0, min(amount, rule.up_to - (value or 0)))

    def _order_gained(self, bound: tuple[Modify, Scope]) -> tuple[int, bool, int]:
        """By level. Where that is not known, a plain addition comes first, and one that passes the limit last."""
        rule, scope = bound
        level = self.state.level_gained(scope.held)
        if level is None:
            level = self.state.level if rule.past_limit else 0
        return level, rule.past_limit, rule.up_to or 0

    def _stacking(self, rules: list[tuple[Modify, Scope]]) -> list[tuple[Modify, Scope]]:
        """Of the additions that share a `best_of`, only the highest."""
        rivals = [bound for bound in rules if bound[0].best_of]
        if len(rivals) < 2:
            return rules
        rivals.sort(key=lambda bound: self.number(bound[0].add or 0, bound[1]))
        best = {bound[0].best_of: bound for bound in rivals}
        return [bound for bound in rules if best.get(bound[0].best_of, bound) is bound]

    def _capped(self, value: float, what: str, scope: Scope) -> int:
        message = f"{scope.held.entry.name}: {what} comes to more than the limit of ±{MAX_VALUE:,}, and is held there."
        self.state.report(message, scope.held.step)
        return MAX_VALUE if value > 0 else -MAX_VALUE

    def _start(
        self, name: str, subject: StatSubject | None, rules: list[tuple[Modify, Scope]], parts: list[Part] | None
    ) -> int | None:
        """The higher of the stat's own facts and the best base. A use's own number stands, unless it is its die."""
        value: int | None = None
        if subject and name in subject.facts:
            own = Scope(subject.source, subject)
            value = self.number(subject.facts[name], own)
            if parts is not None:
                parts += self._terms(subject.facts[name], own, "", value)
            if name != UseStat.DIE:
                return value
        elif not subject and name in self.facts:
            given = self.facts[name]()
            value = sum(part.value for part in given)
            if parts is not None:
                parts += given
        bases = [(self.number(rule.base, scope), rule, scope) for rule, scope in rules if rule.base is not None]
        bases = bases or [(self.number(r.default, scope), r, scope) for r, scope in rules if r.default is not None]
        if bases:
            best, rule, scope = max(bases, key=lambda base: base[0])
            if value is None or best > value:
                value = best
                if parts is not None:
                    parts[:] = self._terms(best if rule.base is None else rule.base, scope, rule.label, best)
        return value

    def _additions(
        self, name: str, rule: Modify, add: Amount, scope: Scope, explain: bool
    ) -> Iterator[tuple[int, list[Part]]]:
        if not rule.convert:
            amount = self.number(add, scope)
            yield amount, self._terms(add, scope, rule.label, amount) if explain else []
            return
        here = self._bonuses(name, scope.subject)
        for held, bonus in self._bonuses(rule.convert, scope.subject).items():
            if (unmatched := bonus - here.get(held, 0)) > 0:
                amount = self.number(add, Scope(scope.held, scope.subject, {Local.BONUS: unmatched}))
                yield amount, [Part(held.entry.name, amount)]

    def _bonuses(self, name: str, subject: StatSubject | None) -> dict[Held, int]:
        """What each entry adds to a stat, leaving out the game's own arithmetic."""
        rules = [bound for bound in self.state.modifiers.get(name, ()) if bound[1].entry.kind not in CORE_KINDS]
        found: dict[Held, int] = {}
        for rule, scope in self.active(rules, subject):
            if not rule.convert:
                found[scope.held] = found.get(scope.held, 0) + self.number(rule.add or 0, scope)
        return found

    def _terms(self, amount: Amount, scope: Scope, label: str, total: int) -> list[Part]:
        """`11 + dex` on leather armor is "Leather Armor 11" and "DEX 2"."""
        own = label or scope.held.entry.name
        try:
            terms = parse(amount).terms() if isinstance(amount, str) else []
        except FormulaError:  # written out again, a formula at the limit of length can pass it
            terms = []
        core = scope.held.entry.kind in CORE_KINDS and not label
        if len(terms) < 2 and not core:
            return [Part(own, total)]
        parts = []
        for term in terms:
            if len(term.names) == 1:
                named = self.label(next(iter(term.names)))
            elif core:
                named = "Base"
            else:
                named = own
            parts.append(Part(named, self.number(term.text, scope)))
        return parts if parts and sum(part.value for part in parts) == total else [Part(own, total)]

    def label(self, name: str) -> str:
        """What the player calls a stat."""
        if label := self.state.variant.labels.get(name):
            return label
        for ability in self.state.abilities:
            stat, short = stat_name(ability.id), ability.short_name
            if label := {stat: short, Family.SCORE.of(stat): ability.name, Family.SAVE.of(stat): f"{short} save"}.get(
                name
            ):
                return label
        if (stem := Family.SKILL.member(name)) and (skill := self.state.get(stem.replace("_", "-"))):
            return skill.name
        if spell_level := Family.SLOTS.member(name):
            return f"Level {spell_level} slots"
        if roll := next((roll for roll in self.state.variant.rolls if roll.stat == name), None):
            return roll.name
        return name.replace("_", " ").capitalize()


def _with_each_multiplier_once(rules: list[tuple[Modify, Scope]]) -> list[tuple[Modify, Scope]]:
    """Two resistances to the same damage are as good as one, and so are two vulnerabilities."""
    first = {rule.multiply: rule for rule, _ in reversed(rules)}
    return [(rule, scope) for rule, scope in rules if rule.multiply is None or first[rule.multiply] is rule]


_LATER: tuple[tuple[Callable[[Modify], Amount | None], Callable[[float, float], float], bool], ...] = (
    # The rule's amount, what it does to the value, and whether it gives a value to a stat that has none.
    (lambda rule: rule.multiply, operator.mul, False),
    (lambda rule: rule.at_most, min, False),
    (lambda rule: rule.at_least, max, True),
    (lambda rule: rule.set, lambda _, amount: amount, True),
)
