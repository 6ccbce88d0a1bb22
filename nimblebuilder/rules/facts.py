"""The numbers that come straight from a build's decisions: levels, scores, rolls, hit points, coins and weight."""

from __future__ import annotations

from collections import Counter
from functools import partial

from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StartingRoll
from nimblebuilder.model.words import Family, Local, Stat
from nimblebuilder.notation.formula import outline
from nimblebuilder.rules.records import FirstRoll, Part
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Facts, Scope, Stats


def fixed(stats: Stats, name: str, label: str, value: int) -> None:
    stats.facts[name] = lambda: [Part(label, value)]


def supply(state: State, stats: Stats) -> None:
    """Give the stats what no rule provides: scores, rolls, coins, hit points, weight and levels."""
    build, variant = state.build, state.variant
    for ability in state.abilities:
        fixed(
            stats, variant.ability_stat(ability), "Your number", build.scores.get(ability.id, variant.abilities.unset)
        )
    for roll in variant.rolls:
        fixed(stats, roll.stat, "Rolled", build.rolled.get(roll.stat, 0))
    if dying := variant.play.dying:
        fixed(stats, Stat.DYING_DC, dying.name, dying.dc)
        fixed(stats, Stat.DYING_PASSES, dying.name, dying.passes)
        fixed(stats, Stat.DYING_FAILURES, dying.name, dying.failures)
    chosen = variant.abilities.method(build.abilities.method)
    if buying := next((method for method in (chosen, *variant.abilities.methods) if method.costs), None):
        fixed(stats, Stat.POINT_BUDGET, buying.name, buying.budget)
    for coin in build.coins:
        stats.facts[coin] = partial(_coins, build, coin, stats.facts.get(coin, list))
    stats.facts[Stat.HP] = partial(_hit_points, state, stats, stats.facts.get(Stat.HP, list))
    stats.facts[Stat.WEIGHT] = lambda: [
        Part("Carried", round(sum(item.entry.gear.weight * item.quantity for item in state.items.values())))
    ]
    fixed(stats, Local.LEVEL, "Level", state.level)
    fixed(stats, Local.CLASSES, "Classes", len(state.class_levels))
    for klass, level in state.class_levels.items():
        fixed(stats, Family.CLASS_LEVEL.of(klass.id), klass.name, level)


def _coins(build: Build, coin: str, rolled: Facts) -> list[Part]:
    return [*rolled(), Part("Gained or spent", build.coins[coin])]


def _scope(state: State, klass: Entry | None, roll: int = 0) -> Scope:
    return Scope(state.root, local={Local.HIT_DIE: (klass.hit_die or 8) if klass else 0, Local.ROLL: roll})


def _first_class(state: State) -> Entry | None:
    return state.levels[0].klass if state.levels else None


def hit_die(stats: Stats, klass: Entry | None) -> int:
    rules = stats.state.variant.hit_points
    return stats.number(rules.die, _scope(stats.state, klass)) if rules else 0


def rolls_hit_points(state: State) -> bool:
    """Whether the levels after the first roll their hit points."""
    rules = state.variant.hit_points
    return rules is not None and (not rules.fixed or state.build.hit_points not in ("", "fixed"))


def first_rolls(stats: Stats) -> list[FirstRoll]:
    """The variant's own rolls, and that for the first hit points if their formula uses one."""
    state = stats.state
    rolls, rules, found = list(state.variant.rolls), state.variant.hit_points, []
    if rules and Local.ROLL in outline(rules.first).names and (die := hit_die(stats, _first_class(state))) > 1:
        rolls.insert(0, StartingRoll(stat=Stat.HP_ROLL, name="Hit points", dice=f"1d{die}"))
    for roll in rolls:
        if dice := stats.dice(roll.dice, Scope(state.root)):
            found.append(FirstRoll(roll.stat, roll.name, dice, state.build.rolled.get(roll.stat)))
    return found


def _hit_points(state: State, stats: Stats, rolled: Facts) -> list[Part]:
    """A level that still waits for its roll counts the fixed value, where the game has one."""
    if not (rules := state.variant.hit_points):
        return rolled()
    first = _scope(state, _first_class(state), state.build.rolled.get(Stat.HP_ROLL, 0))
    gains: Counter[str] = Counter({"First level" if state.levels else "Base": max(0, stats.number(rules.first, first))})
    by_roll = rolls_hit_points(state)
    alike = Counter((level.klass, level.roll if by_roll else None) for level in state.levels[1:] if level.klass)
    for (klass, roll), times in alike.items():
        roll = stats.number(rules.fixed or 0, _scope(state, klass)) if roll is None else roll
        gains[f"Later {klass.name} levels"] += times * stats.number(rules.later, _scope(state, klass, roll))
    return [*rolled(), *(Part(label, gain) for label, gain in gains.items())]
