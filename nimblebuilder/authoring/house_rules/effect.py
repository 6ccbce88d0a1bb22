"""What a house rule does to a sample character, found by playing them with it and without it."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder import editing
from nimblebuilder.advice.compare import cost_text, key_numbers
from nimblebuilder.advice.fill import fill
from nimblebuilder.authoring.house_rules.forms import house_rule_forms
from nimblebuilder.authoring.house_rules.table import HouseRules
from nimblebuilder.builds.build import Build
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import SWITCHED_KINDS, Kind, Stat, Tag
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.resting import take_rest
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import turn_steps
from nimblebuilder.play.using import usable
from nimblebuilder.rules import Character, resolve

MOST_LINES = 5
_ATTACKS = ("First", "Second", "Third")
_NUMBERS = (Stat.ATTUNEMENT_LIMIT, "reactions", Stat.POINT_BUDGET)
Facts = Iterator[tuple[str, str]]  # what is measured, and what it comes to


def sample_for(library: Library, variant: Entry, edition: str) -> Character:
    wanted, catalog = house_rule_forms().sample, library.catalog(library.game_of(variant), edition)
    classes = [*filter(None, map(catalog.get, wanted.classes)), *catalog.of_kind(Kind.CLASS)][:1]
    build = Build(variant.id, edition).with_levels(*(klass.key for klass in classes for _ in range(wanted.level)))
    return resolve(fill(resolve(build, library), random.Random(1)), library)


def under(sample: Character, rules: HouseRules, tried: Entry | None = None) -> Character:
    """The sample, rested and under these rules. They are given what is to be `tried`."""
    build = replace(sample.build, modules={**sample.build.modules, rules.key: True}, play=PlayState())
    character = resolve(build, CheckedDraft(rules.draft, sample.library).library)
    if tried and tried.kind in SWITCHED_KINDS:
        build = replace(build, play=build.play.with_active(Ongoing(tried.key)))
    elif tried and tried.kind == Kind.ITEM:
        build = editing.add_item(character, character.catalog.usable(tried), wear=True)
    elif tried and not character.holds(tried):
        build = editing.add_extra(character, tried)
    return resolve(build, character.library, played=True)


def differences(before: Character, after: Character) -> list[str]:
    """Lines such as "Block: 10 → 8"."""
    old, new = dict(_facts(before)), dict(_facts(after))
    lines = [f"{what}: {was} → {new.get(what, 'gone')}" for what, was in old.items() if was != new.get(what)]
    known = {problem.message for problem in before.problems}
    lines += [problem.message for problem in after.problems if problem.message not in known]
    more = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"And {more} more."] if more > 1 else lines


def _facts(character: Character) -> Facts:
    numbers = {character.stats.label(stat): character.stats.find(stat) for stat in _NUMBERS}
    yield from ((label, str(value)) for label, value in {**key_numbers(character), **numbers}.items())
    yield from ((use.name, cost_text(character, use)) for use in usable(character))
    yield from _attacks(character)
    yield from _rests(character)
    if dying := character.dying:
        yield dying.name, f"{dying.dc}+, {dying.passes} to steady, {dying.failures} to die"
    if character.build.levels[1:] and character.variant.hit_points:
        unlucky = tuple(replace(level, hp=1) for level in character.build.levels)
        rolled = resolve(replace(character.build, levels=unlucky, hit_points="rolled"), character.library)
        yield "Hit points, if every roll were a 1", str(rolled.stats.get(Stat.HP))


def _attacks(character: Character) -> Facts:
    use = next((use for use in character.attacks if Tag.ATTACK_ROLL in use.tags and use.damage), None)
    if use is None:
        return
    odds = attack_odds(character, use)
    yield f"Chance of a crit with {use.name}", f"{float(odds.crit):.0%}"
    for target in character.targets:
        yield f"{use.name} against {target.name}, on average", f"{float(odds.mean.get(target.id, 0)):.1f}"
        yield f"{target.name} starts at", f"AC {target.from_ac}"
    for place, step in zip(_ATTACKS, turn_steps(character, [use.name] * len(_ATTACKS))[1], strict=True):
        yield f"{place} attack of a turn", "not possible" if step.refused else f"{step.disadvantage} disadvantage"


def _rests(character: Character) -> Facts:
    """From 1 hit point, with every slot and hit die spent."""
    worn = PlaySession.of(character)
    worn = worn.with_state(replace(worn.state, damage=worn.max_hp - 1))
    kinds = {"spell slots": PoolKind.SLOTS, "hit dice": PoolKind.HIT_DICE}
    for pool in (pool for kind in kinds.values() for pool in worn.pools(kind)):
        worn = worn.with_state(pool.with_left(worn.state, 0))
    for rest in character.rests:
        rested = take_rest(worn, rest, lambda sides: 1)
        yield f"{rest.name} takes", str(rest.lasts)
        yield f"{rest.name}, from 1 hit point", str(rested.max_hp - rested.state.lost)
        for name, kind in kinds.items():
            yield f"{rest.name}, {name} back", str(sum(map(rested.left, rested.pools(kind))))
