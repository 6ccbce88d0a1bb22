"""Ability scores. Most tools store totals, so whatever our rules add is taken off to find the base."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from nimblebuilder.entries.rules import ModifyDraft
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Modify
from nimblebuilder.model.words import OWN, Family, Kind, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.rules import resolve
from nimblebuilder.rules.records import Choice, Held

LOWEST, HIGHEST = 1, 30
MOST_WAYS = 4


def raised_by(work: Reconstruction, entry: Entry) -> Counter[str]:
    """The points that an option adds to each ability."""
    if Tag.FEAT in entry.tags or entry.kind not in (Kind.OPTION, Kind.TALENT):
        return Counter()
    return _fixed_points(work.catalog.rules_of(entry, Modify))


def raises_only(work: Reconstruction, entry: Entry) -> bool:
    return bool(raised_by(work, entry)) and len(work.catalog.rules(entry)) == len(work.catalog.rules_of(entry, Modify))


def _fixed_points(rules: Iterable[Modify | ModifyDraft]) -> Counter[str]:
    points: Counter[str] = Counter()
    for rule in rules:
        if (ability := Family.SCORE.member(rule.stat)) and isinstance(rule.add, int):
            points[ability] += rule.add
    return points


class ScoreMatcher:
    """Answers the choices that raise scores, and then works out the base scores."""

    def __init__(self, work: Reconstruction) -> None:
        self._work, self._improvement = work, work.catalog.get(vocabulary().improvement)
        self._guessed: list[int] = []

    def _recorded(self, held: Held | None) -> list[str]:
        """The increases that the file lists for the nearest entry above a choice. They are used up from the list."""
        work = self._work
        while held:
            for thing, entry in work.entries.items():
                is_it = entry.key == held.entry.key or entry.kind == held.entry.kind == Kind.ANCESTRY
                if is_it and thing.increases and (entry.pack != OWN or entry.kind == Kind.CLASS):
                    return thing.increases
            if Tag.FEAT in held.entry.tags and held.entry is not self._improvement:
                break
            held = held.parent
        return []

    def _options(self, choice: Choice) -> dict[Entry, Counter[str]]:
        work = self._work
        if choice.rule.for_spells or choice.mode or choice.rule.for_any_feat:
            return {}
        if not any(raised_by(work, entry) for entry in work.catalog.candidates(choice.rule.options)):
            return {}
        return {entry: points for entry in work.legal_options(choice) if (points := raised_by(work, entry))}

    def _improvements(self) -> list[Choice]:
        work, offers = self._work, self._work.character.offers
        asked = (choice for choice in work.open_choices() if choice.owner.entry.kind == Kind.CLASS)
        return [choice for choice in asked if self._improvement and offers.offers(choice, self._improvement)]

    def answer(self) -> None:
        work = self._work
        for choice in work.open_choices():
            recorded = self._recorded(choice.owner)
            options = self._options(choice) if recorded else {}
            fitting = [entry for entry, points in options.items() if points <= Counter(recorded)]
            if recorded and not options and (way := self._way_to_raise(choice, recorded)):
                return work.pick(choice, way)
            if fitting:
                entry = min(fitting, key=lambda each: min(map(recorded.index, options[each])))
                for ability in options[entry].elements():
                    recorded.remove(ability)
                work.pick(choice, entry)
        return None

    def _way_to_raise(self, choice: Choice, recorded: list[str]) -> Entry | None:
        """Of options such as "+2 and +1" and "+1 to three", the one that the recorded increases fit."""
        work, wanted = self._work, sorted(Counter(recorded).values())
        if choice.rule.for_spells or choice.mode or choice.rule.for_any_feat or choice.owner.klass:
            return None
        options = islice(work.catalog.candidates(choice.rule.options), MOST_WAYS)
        ways = {entry: self._steps_of(entry) for entry in options}
        if not ways or not all(ways.values()):
            return None
        fitting = (entry for entry, steps in ways.items() if steps == wanted)
        return next(fitting, None) or next((entry for entry, steps in ways.items() if steps == [1] * sum(wanted)), None)

    def _steps_of(self, option: Entry) -> list[int]:
        """The size of each increase that the option goes on to ask about."""
        catalog, steps = self._work.catalog, []
        for rule in catalog.rules_of(option, Choose):
            for first in islice(catalog.candidates(rule.options), 1):
                steps += [raised_by(self._work, first).total()] * (rule.count if isinstance(rule.count, int) else 1)
        return sorted(steps) if all(steps) else []

    def take_improvements(self) -> None:
        """After the feats have their levels, the levels that are left take the increases."""
        for choice in self._improvements():
            if self._improvement and self._recorded(choice.owner):
                return self._work.pick(choice, self._improvement)
        return None

    def guess(self) -> None:
        """Increases that the file has no record of. Left open, they would be added a second time."""
        work, is_complete = self._work, self._work.foreign.every_increase_is_listed
        if work.foreign.scores_are_base:
            return
        for choice in work.open_choices():
            from_level = choice.owner.klass is not None
            if not choice.optional and not (is_complete and from_level) and (options := self._options(choice)):
                base = self._base()
                work.pick(choice, max(options, key=lambda entry: min(base[ability] for ability in options[entry])))
                return
        if not is_complete:
            for choice in self._improvements()[:1]:
                if self._improvement:
                    work.pick(choice, self._improvement)
                    self._guessed.append(choice.level)

    def tell_of_guesses(self) -> None:
        if self._guessed:
            self._work.report.notes.append(
                f"The file doesn't say which scores rose at level {listed(self._guessed)}. "
                "We assume the highest; the totals are the same as in the file."
            )

    def add_what_is_left(self) -> None:
        """Where the file has base scores, every increase that it records must count, and none that it has moved."""
        work, foreign = self._work, self._work.foreign
        if not foreign.scores_are_base:
            return
        points: Counter[str] = Counter()
        for thing, entry in (work.entries | work.parts).items():
            if entry.pack != OWN:
                points.update(thing.increases)
                points.update(_fixed_points(rule for rule in thing.rules if isinstance(rule, ModifyDraft)))
        for held in work.character.holdings:
            if self._is_moved(held):
                rules = (rule for rule in work.catalog.rules_of(held.entry, Modify) if work.character.meets(rule.when))
                points.subtract(_fixed_points(rules))
        label = "Moved increase" if foreign.moved_increases else f"Increase in {foreign.tool}"
        for ability, amount in points.items():
            if amount:
                work.add_rule(None, ModifyDraft(Family.SCORE.of(ability), add=amount, label=label))

    def _is_moved(self, held: Held) -> bool:
        """An ancestry whose increases were moved, or a trait of one. A book that has no such option keeps its own."""
        moved, ancestry = self._work.foreign.moved_increases, self._work.foreign.ancestry
        owner = next((above for above in held.lineage if above.choice or above.entry.kind == Kind.ANCESTRY), None)
        if not (moved and ancestry and owner) or owner.entry.kind != Kind.ANCESTRY or owner.entry.pack == OWN:
            return False
        return ancestry.pack_id in moved or owner.entry.key != self._work.entries[ancestry].key

    def _base(self) -> dict[str, int]:
        """Measured from 0, where no cap can hide an increase."""
        work, foreign = self._work, self._work.foreign
        if foreign.scores_are_base:
            return foreign.scores
        bare = replace(work.build, items={}).with_scores(dict.fromkeys(foreign.scores, 0))
        stats = resolve(bare, work.character.library).stats
        return {name: score - stats.get(Family.SCORE.of(name)) for name, score in foreign.scores.items()}

    def settle(self) -> None:
        work, foreign = self._work, self._work.foreign
        self._set(base := self._base())
        if foreign.scores_are_base:
            return
        for name, score in foreign.scores.items():
            if score > work.character.stats.get(f"{name}_max") and score > work.character.stats.get(
                Family.SCORE.of(name)
            ):
                work.add_rule(None, ModifyDraft(f"{name}_max", at_least=score))
        if foreign.scores_count_gear:
            from_gear = {name: work.character.stats.get(Family.SCORE.of(name)) - foreign.scores[name] for name in base}
            self._set({name: base[name] - max(0, from_gear[name]) for name in base})

    def _set(self, base: dict[str, int]) -> None:
        work = self._work
        base = {name: max(LOWEST, min(HIGHEST, score)) for name, score in base.items()}
        methods = work.character.variant.abilities.methods
        array = next((m.id for m in methods if sorted(m.values or ()) == sorted(base.values())), None)
        work.build = work.build.with_scores(base, array or "typed")
