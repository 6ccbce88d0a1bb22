"""Choices that the file does not name, but that show in what the character has."""

from __future__ import annotations

import math

from nimblebuilder.entries.names import bare, gist, keys_of, without_book
from nimblebuilder.exchange.foreign.character import ForeignSpell, Rank, Readiness
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.reconcile.features import FeatureMatcher, is_any_feat
from nimblebuilder.exchange.reconcile.headings import is_ability, is_heading
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction, comes_from
from nimblebuilder.exchange.reconcile.scores import raised_by
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant, Modify
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import ACTIVE_MODES, TRAINED_KINDS, Kind, Mode, Tag
from nimblebuilder.rules.records import Choice

_OPTIONS = (Kind.TALENT, Kind.OPTION, Kind.ANCESTRY, Kind.SUBCLASS)
_DEPTH = 3  # of grants inside grants


class ImpliedChoices:
    """Answers a choice by trying its options against what the file says."""

    def __init__(self, work: Reconstruction, waiting: FeatureMatcher) -> None:
        self._work, self._features, foreign = work, waiting, work.foreign
        self._experts = {gist(name) for name, rank in foreign.training.items() if rank == Rank.EXPERT}
        features = (name for f in foreign.features for name in (f.name, bare(f.name), f.name.rpartition(": ")[2]))
        self._listed = {*map(gist, (*features, *foreign.training, *foreign.languages))}

    def _asked(self) -> list[Choice]:
        """Those that offer features and options, and not spells, skills, gear or any feat."""
        work, kit = self._work, self._work.character.variant.step_of(StepPage.EQUIPMENT)
        plain = (c for c in work.open_choices() if not (c.rule.for_spells or c.optional or c.mode or c.step == kit))
        return [
            c
            for c in plain
            if not is_any_feat(c) and c.owner.parent and not {*c.rule.options.terms} & {Kind.SKILL, Kind.LANGUAGE}
        ]

    def _options(self, choice: Choice) -> list[Entry]:
        return [entry for entry in self._work.legal_options(choice) if entry.kind in _OPTIONS]

    def answer(self) -> None:
        """Take the option that explains the most, if one alone does. What can be swapped is always listed by name."""
        work = self._work
        for choice in self._asked():
            if self._features.is_awaited(choice) or (choice.rule.swap and work.foreign.features):
                continue
            spells = self._spells_from(choice)
            weights = {entry: self._weight(entry, choice, spells, _DEPTH) for entry in self._options(choice)}
            best = max(weights.values(), default=0)
            leaders = [entry for entry in weights if weights[entry] == best]
            is_clear = len({without_book(entry.name) for entry in leaders}) <= choice.open
            if best > 0 and (is_clear or all(map(self._only_trains, leaders))):
                work.pick(choice, max(leaders, key=work.catalog.precedence))
                return

    def _only_trains(self, option: Entry) -> bool:
        rules = self._work.catalog.rules(option)
        return all(isinstance(rule, Grant) and rule.how.mode in (Mode.PROFICIENCY, Mode.EXPERTISE) for rule in rules)

    def _spells_from(self, choice: Choice) -> list[ForeignSpell]:
        """Those that the choice's owner may have given."""
        work, found = self._work, []
        for spell in work.foreign.spells:
            source = next(iter(work.sources_of(spell)), None)
            if source is None or source.kind == Kind.CLASS:
                is_theirs = source is None or (choice.owner.klass is not None and choice.owner.klass.key == source.key)
                found += (
                    [spell]
                    if is_theirs and (spell.readiness == Readiness.ALWAYS or choice.owner.entry is source)
                    else []
                )
            elif comes_from(choice.owner, source):
                found.append(spell)
        return found

    def _weight(self, option: Entry, choice: Choice, spells: list[ForeignSpell], depth: int) -> float:
        """One for each thing that it gives and the file has, less one for each that the file lacks."""
        work, weight = self._work, 0.0
        level, given = work.character.class_level(choice.owner), {work.entries[spell] for spell in spells}
        for rule in (rule for rule in work.catalog.rules(option) if rule.level <= level):
            match rule:
                case Grant():
                    for entry in filter(None, (work.catalog.get(ref, option.pack) for ref in rule.entries)):
                        weight += self._evidence(entry, rule.how.mode_for(entry.kind), given)
                        weight += (
                            self._weight(entry, choice, spells, depth - 1) if depth and entry.kind in _OPTIONS else 0
                        )
                case Choose() if rule.for_spells:
                    weight += sum(rule.options.matches(e.tags) and not work.holds(e, *ACTIVE_MODES) for e in given) / 2
                case CastingRule():
                    theirs = (k for k in work.foreign.classes if work.entries[k] is choice.owner.klass)
                    weight += 2 if any(klass.casting_ability == rule.ability for klass in theirs) else -math.inf
                case Modify() if rule.base in vocabulary().abilities:
                    weight += sum(spell.ability == rule.base for spell in spells if spell.giver)
        return weight

    def _evidence(self, entry: Entry, mode: Mode, spells: set[Entry]) -> float:
        work, names = self._work, {*keys_of(entry), entry.id}
        if work.holds(entry, mode) or is_heading(entry.name):
            return 0
        if entry.kind == Kind.SPELL:
            if entry in spells:
                return 1
            return 0 if entry in work.entries.values() else -1
        if names & (self._experts if mode == Mode.EXPERTISE else self._listed):
            return 1
        return -1 if entry.kind in TRAINED_KINDS else -0.25  # a feature may only be named otherwise

    def _is_bookkeeping(self, option: Entry, depth: int = _DEPTH) -> bool:
        """It only sets a size or a casting ability, or leads to increases. Other tools do not record these."""
        catalog, rules = self._work.catalog, self._work.catalog.rules(option)
        if not rules or not depth:
            return any(
                is_heading(name) or is_ability(name) for name in (option.name.removeprefix("Size "), *option.aliases)
            ) or (option.display is not None and not option.summary)
        for rule in rules:
            match rule:
                case Modify():
                    is_plain = (
                        rule.base in vocabulary().abilities
                        or rule.stat.endswith(("_score", "_max"))
                        or (not rule.add and not rule.base)
                    )
                case Grant():
                    is_plain = all(
                        (e := catalog.get(ref, option.pack))
                        and e.kind in _OPTIONS
                        and self._is_bookkeeping(e, depth - 1)
                        for ref in rule.entries
                    )
                case Choose():
                    is_plain = all(raised_by(self._work, entry) for entry in catalog.select(rule.options)[:1])
                case _:
                    is_plain = False
            if not is_plain:
                return False
        return True

    def guess(self) -> None:
        """Answer what the other tool never asks, and what has only one answer."""
        work, scores = self._work, self._work.foreign.scores
        kit = work.character.variant.step_of(StepPage.EQUIPMENT)
        for choice in (choice for choice in work.open_choices() if choice.step == kit and not choice.optional):
            for entry in work.legal_options(choice)[:1]:  # whatever it gives is taken off again
                return work.pick(choice, entry)
        for choice in self._asked():
            options = [entry for entry in self._options(choice) if not raised_by(work, entry)]
            is_forced = (
                len(work.character.offers.options(choice)) == 1 and Kind.SUBCLASS not in choice.rule.options.terms
            )
            names_abilities = all(any(map(ability_named, entry.aliases)) for entry in options)
            if not options or not (is_forced or names_abilities or all(map(self._is_bookkeeping, options))):
                continue
            casts_with = {e: str(r.base) for e in options for r in work.catalog.rules_of(e, Modify) if r.base in scores}
            casts_with |= {e: ability for e in options for name in e.aliases if (ability := ability_named(name))}
            entry = max(options, key=lambda e: scores.get(casts_with.get(e, ""), 0))
            if casts_with and len(options) > 1:
                work.report.notes.append(
                    f"{choice.title}: the file doesn't say, so the highest, {entry.name}, is used."
                )
            return work.pick(choice, entry)
        return None

    def guess_mentions(self) -> None:
        """A feature that works on one of the character's cantrips is put on their best attack."""
        work = self._work
        for choice in work.open_choices():
            if choice.mode == Mode.MENTION and choice.rule.for_spells and not choice.optional:
                options = [entry for entry in work.legal_options(choice) if Tag.CANTRIP in entry.tags]
                options.sort(key=lambda e: (not (e.spell.stats or {}).get("strikes"), Tag.ATTACK_ROLL not in e.tags))
                if options and not work.place(options[:1], among=[choice]) and len(options) > 1:
                    work.report.notes.append(f"{choice.title}: the file doesn't say, so {options[0].name} is used.")
