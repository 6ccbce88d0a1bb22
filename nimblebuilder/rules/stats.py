"""Work out numbers from modifiers, on demand, and explain them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import Any

from simpleeval import SimpleEval

from nimblebuilder.notation.formula import (
    LOCALS,
    MATHS,
    NAMERS,
    OPERATORS,
    QUERIES,
    USE_STATS,
    FormulaError,
    fill,
    parse,
    stat_name,
)
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.entry import Rule
from nimblebuilder.rules import queries
from nimblebuilder.rules.model import CORE_KINDS, Held, Part
from nimblebuilder.rules.state import Bound, State

MAX_CHAIN = 25
MAX_VALUE = 10**9
USE_TAG = "use:"  # starts the one tag that tells a use from all others

Amount = int | float | str
# A stat's value before any modifier: (label, value) terms that the engine or the entry itself supplies.
Facts = Callable[[], list[Part]]


class Subject:
    """The attack, spell or action that a per-use stat is about. `history` holds the tags of the turn's steps."""

    __slots__ = ("cache", "facts", "history", "source", "tags")

    def __init__(
        self, source: Held, tags: Set[str], facts: Mapping[str, Amount], history: Sequence[Set[str]] = ()
    ) -> None:
        self.source, self.tags, self.facts, self.history = source, tags, facts, history
        self.cache: dict[str, int | None] = {}

    @property
    def identity(self) -> str:
        return next((tag for tag in self.tags if tag.startswith(USE_TAG)), "")


class Scope:
    """Where a formula is worked out: whose rule it is, and about what."""

    __slots__ = ("held", "local", "subject")

    def __init__(self, held: Held, subject: Subject | None = None, local: Mapping[str, float] | None = None) -> None:
        self.held, self.subject, self.local = held, subject, local


class Stats:
    """In order: the best base, every add, multiply, at_most, at_least, set, and the player's override."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.facts: dict[str, Facts] = {}
        self.blanks: set[str] = set()  # stats that text leaves for a pencil, on a blank sheet
        self._overrides: dict[str, int] = state.build.get("overrides", default={})
        self._cache: dict[str, int | None] = {}
        self._chain: list[tuple[str, Subject | None]] = []
        self._scope = Scope(state.root)
        functions = {**MATHS, **{name: partial(self._query, name) for name in QUERIES | NAMERS}}
        self._evaluator = SimpleEval(operators=OPERATORS, functions=functions, names=self)

    def forget(self) -> None:
        """Call when the character has gained something."""
        self._cache.clear()

    # Formulas

    def number(self, amount: Amount, scope: Scope) -> int:
        return amount if type(amount) is int else math.floor(self._evaluate(amount, scope))

    def holds(self, condition: str, scope: Scope) -> bool:
        return not condition or bool(self._evaluate(condition, scope))

    def text(self, template: str, scope: Scope, words: Callable[[str], str | None] | None = None) -> str:
        def value_of(source: str) -> int | str:
            if source in self.blanks:
                return "___"
            value = (words and words(source.strip())) or self._evaluate(source, scope, in_text=True)
            return value if isinstance(value, str) else math.floor(value)

        return fill(template, value_of)

    def active(self, rules: Sequence[Bound], subject: Subject | None = None) -> Iterator[tuple[Rule, Scope]]:
        for rule, held in rules:
            if rule.applies_to is None or (subject and rule.applies_to.matches(subject.tags)):
                scope = Scope(held, subject)
                if not rule.when or self._evaluate(rule.when, scope):
                    yield rule, scope

    def _evaluate(self, amount: Amount, scope: Scope, in_text: bool = False) -> Any:
        if not isinstance(amount, str):
            return amount
        outer, self._scope = self._scope, scope
        try:
            formula = parse(amount, in_text)
            if amount in formula.names:
                return self[amount]
            value = self._evaluator.eval(amount, formula.tree)
            return value if isinstance(value, str) else max(-MAX_VALUE, min(MAX_VALUE, value))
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
        if name == "class_level":
            return state.class_level(scope.held)
        if name == "first_class":
            return scope.held.klass is None or scope.held.klass is state.levels[0].klass
        if name in USE_STATS:
            return (self.find(name, scope.subject) or 0) if scope.subject else 0
        value = self.find(name)
        if value is None and name not in state.modifiers and name not in LOCALS | state.catalog.stat_names:
            state.report(f'{scope.held.entry.name}: a formula uses "{name}", which is not a stat.', scope.held.step)
        return value or 0

    def _query(self, name: str, *words: str) -> float | str:
        subject = self._scope.subject
        if name == "tagged":
            return bool(subject and tag_filter(*words).matches(subject.tags))
        if name in ("taken", "since"):
            own = subject.identity if subject else ""
            return getattr(queries, name)(
                subject.history if subject else (), *(own if w == "self" else w for w in words)
            )
        if name == "picks":
            return queries.picks(self.state, self._scope.held, *words)
        return getattr(queries, name)(self.state, *words)

    # Stats

    def get(self, name: str) -> int:
        return self.find(name) or 0

    def find(self, name: str, subject: Subject | None = None) -> int | None:
        """None if nothing gives the stat a value."""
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

    def explain(self, name: str, subject: Subject | None = None) -> list[Part]:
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

    def _work_out(self, name: str, subject: Subject | None, parts: list[Part] | None) -> int | None:
        rules = list(self.active(self.state.modifiers.get(name, ()), subject))
        bases = [(self.number(rule.body["base"], scope), rule, scope) for rule, scope in rules if "base" in rule.body]
        bases = bases or [
            (self.number(r.body["default"], scope), r, scope) for r, scope in rules if "default" in r.body
        ]
        value: int | None = None
        if subject and name in subject.facts:
            value = self.number(subject.facts[name], Scope(subject.source, subject))
            if parts is not None:
                parts += self._terms(subject.facts[name], Scope(subject.source, subject), "", value)
        elif not subject and name in self.facts:
            given = self.facts[name]()
            value = sum(part.value for part in given)
            if parts is not None:
                parts += given
        if bases and not (subject and value is not None and name != "die"):
            best, rule, scope = max(bases, key=lambda base: base[0])
            if value is None or best > value:
                value = best
                if parts is not None:
                    parts[:] = self._terms(rule.body.get("base", best), scope, rule.body.get("label", ""), best)
        for rule, scope in rules:
            if "add" in rule.body:
                for amount, terms in self._additions(name, rule, scope, parts is not None):
                    value = (value or 0) + amount
                    if parts is not None:
                        parts += terms
        for operation, apply in _LATER.items():
            for rule, scope in rules:
                if operation in rule.body and (value is not None or operation in ("at_least", "set")):
                    before = value or 0
                    value = math.floor(apply(before, self._evaluate(rule.body[operation], scope)))
                    if parts is not None:
                        parts.append(Part(rule.body.get("label", scope.held.entry.name), value - before))
        if self._overrides and (key := f"{subject.identity}/{name}" if subject else name) in self._overrides:
            if parts is not None:
                parts.append(Part("Your override", self._overrides[key] - (value or 0)))
            value = self._overrides[key]
        return None if value is None else max(-MAX_VALUE, min(MAX_VALUE, value))

    def _additions(self, name: str, rule: Rule, scope: Scope, explain: bool) -> Iterator[tuple[int, list[Part]]]:
        if "convert" not in rule.body:
            amount = self.number(rule.body["add"], scope)
            yield amount, self._terms(rule.body["add"], scope, rule.body.get("label", ""), amount) if explain else []
            return
        here = self._bonuses(name, scope.subject)
        for held, bonus in self._bonuses(rule.body["convert"], scope.subject).items():
            if (unmatched := bonus - here.get(held, 0)) > 0:
                amount = self.number(rule.body["add"], Scope(scope.held, scope.subject, {"bonus": unmatched}))
                yield amount, [Part(held.entry.name, amount)]

    def _bonuses(self, name: str, subject: Subject | None) -> dict[Held, int]:
        """What each entry adds to a stat, leaving out the game's own arithmetic."""
        rules = [bound for bound in self.state.modifiers.get(name, ()) if bound[1].entry.kind not in CORE_KINDS]
        found: dict[Held, int] = {}
        for rule, scope in self.active(rules, subject):
            if "convert" not in rule.body:
                found[scope.held] = found.get(scope.held, 0) + self.number(rule.body.get("add", 0), scope)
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
            named = self.label(next(iter(term.names))) if len(term.names) == 1 else "Base" if core else own
            parts.append(Part(named, self.number(term.text, scope)))
        return parts if parts and sum(part.value for part in parts) == total else [Part(own, total)]

    def label(self, name: str) -> str:
        if label := self.state.variant.get("labels", {}).get(name):
            return label
        for ability in self.state.abilities:
            stat, short = stat_name(ability.id), ability.get("short", ability.name)
            if label := {stat: short, f"{stat}_score": ability.name, f"save_{stat}": f"{short} save"}.get(name):
                return label
        if name.startswith("skill_") and (skill := self.state.get(name[6:].replace("_", "-"))):
            return skill.name
        if name.startswith("slots_"):
            return f"Level {name[6:]} slots"
        return name.replace("_", " ").capitalize()


_LATER: dict[str, Callable[[float, float], float]] = {
    "multiply": lambda value, amount: value * amount,
    "at_most": min,
    "at_least": max,
    "set": lambda _, amount: amount,
}
