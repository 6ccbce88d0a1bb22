"""The numbers that come straight from a build's decisions: levels, scores, hit points, slots, coins and weight."""

from __future__ import annotations

from collections import Counter
from functools import partial

from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.model import Level, Part
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


def ability_stat(variant: Entry, ability: Entry) -> str:
    """The stat that the player's own number goes into: a score, or the modifier itself."""
    return variant.get("abilities", {}).get("stat", "$stat").replace("$stat", stat_name(ability.id))


def fixed(stats: Stats, name: str, label: str, value: int) -> None:
    stats.facts[name] = lambda: [Part(label, value)]


def supply(state: State, stats: Stats) -> None:
    unset = state.variant.get("abilities", {}).get("unset", 0)
    for ability in state.abilities:
        fixed(stats, ability_stat(state.variant, ability), "Your number", state.build.scores.get(ability.id, unset))
    for coin, amount in state.build.get("coins", default={}).items():
        fixed(stats, coin, "Gained or spent", amount)
    stats.facts["hp"] = partial(_hit_points, state, stats)
    stats.facts["weight"] = lambda: [
        Part("Carried", round(sum(item.entry.get("weight", 0) * item.quantity for item in state.items.values())))
    ]
    fixed(stats, "level", "Level", state.level)
    fixed(stats, "classes", "Classes", len(state.class_levels))
    for klass, level in state.class_levels.items():
        fixed(stats, f"{stat_name(klass.id)}_level", klass.name, level)


def _scope(state: State, level: Level, **local: int) -> Scope:
    return Scope(state.root, local={"hit_die": level.klass.get("hit_die", 8) if level.klass else 0, **local})


def hit_die(state: State, stats: Stats, level: Level) -> int:
    return stats.number(state.variant.get("hit_points", {}).get("die", 0), _scope(state, level))


def rolls_hit_points(state: State) -> bool:
    return (
        "fixed" not in state.variant.get("hit_points", {}) or state.build.get("hit_points", default="fixed") != "fixed"
    )


def _hit_points(state: State, stats: Stats) -> list[Part]:
    """A level that still waits for its roll counts the fixed value, where the game has one."""
    formulas = state.variant.get("hit_points")
    if not formulas:
        return []
    first, *later = state.levels or [Level(1, None, 0, None)]
    gains: Counter[str] = Counter({"First level": max(0, stats.number(formulas["first"], _scope(state, first)))})
    alike = Counter((level.klass, level.roll if rolls_hit_points(state) else None) for level in later if level.klass)
    for (klass, roll), times in alike.items():
        level = Level(0, klass, 0, roll)
        roll = stats.number(formulas.get("fixed", 0), _scope(state, level)) if roll is None else roll
        gains[f"Later {klass.name} levels"] += times * stats.number(formulas["later"], _scope(state, level, roll=roll))
    return [Part(label, gain) for label, gain in gains.items()]
