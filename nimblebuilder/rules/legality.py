"""Find what is unfinished or against the rules, and say so in a player's words."""

from __future__ import annotations

from collections import Counter

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build
from nimblebuilder.files import Json
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.facts import hit_die, rolls_hit_points
from nimblebuilder.rules.model import Choice, Problem, listed
from nimblebuilder.rules.options import Offers, unmet
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


def check(stats: Stats, offers: Offers) -> None:
    state = stats.state
    _check_modules(state)
    _check_levels(state, stats)
    _check_abilities(state)
    for choice in state.choices.values():
        _check_choice(state, offers, choice)
    for item in state.items.values():
        if item.attuned and (reason := unmet(stats, item.entry, Scope(item.held))):
            state.report(f"{item.entry.name}: {reason}", state.step_of("equipment"))
    for rule, scope in stats.active(state.rules["problem"]):
        body = rule.body
        state.report(
            stats.text(body["message"], scope), body.get("step", scope.held.step), body.get("severity", "error")
        )


def shape_problems(build: Build, variant: Entry) -> list[Problem]:
    """Check the build against its variant's JSON Schema."""
    name = variant.get("schema", "build")
    faults = schemas.faults(build.data, name if name in schemas.names() else "build")
    return [Problem("error", f"{message.rstrip('.')}.", place=place) for place, message in faults]


def _check_modules(state: State) -> None:
    step, clashes = state.step_of("rules"), set()
    for module in state.modules:
        for ref in module.get("needs", ()):
            if (needed := state.get(ref, module.pack)) not in state.modules:
                name = needed.name if needed else ref
                state.report(f"{module.name} needs {name}. Switch that on, or this off.", step)
        for ref in module.get("excludes", ()):
            rival = state.get(ref, module.pack)
            if rival and rival in state.modules and (rival, module) not in clashes:
                clashes.add((module, rival))
                state.report(f"{module.name} and {rival.name} exclude each other. Switch one of them off.", step)


def _check_levels(state: State, stats: Stats) -> None:
    step = state.step_of("class")
    if not state.levels:
        state.report("Choose a class.", step)
    if len(state.class_levels) > 1 and not state.variant.get("multiclass"):
        state.report(f"{state.variant.name} characters have one class.", step)
    for klass in state.class_levels:
        if state.by_key.get(klass.key) and (reason := unmet(stats, klass, Scope(state.by_key[klass.key][0]))):
            state.report(f"{klass.name}: {reason}", step)
    if rolls_hit_points(state):
        later = [level for level in state.levels[1:] if level.klass]
        if waiting := [level.number for level in later if level.roll is None]:
            state.report(f"Roll or type in the hit points for level {listed(waiting)}.", step)
        for level in later:
            die = hit_die(state, stats, level)
            if level.roll is not None and not 1 <= level.roll <= die:
                state.report(f"Level {level.number}: a d{die} cannot roll {level.roll} hit points.", step)


def ability_method(state: State) -> Json:
    methods = state.variant.get("abilities", {}).get("methods", [{"id": "", "name": ""}])
    return next((method for method in methods if method["id"] == state.build.get("abilities", "method")), methods[0])


def ability_pool(state: State) -> list[int] | None:
    """The numbers to place, if the method has any."""
    method = ability_method(state)
    return state.build.get("abilities", "rolls", default=[]) if "roll" in method else method.get("values")


def points_spent(method: Json, scores: dict[str, int]) -> int:
    return sum(method["costs"].get(str(score), 0) for score in scores.values())


def _check_abilities(state: State) -> None:
    step, method = state.step_of("abilities"), ability_method(state)
    ids = [ability.id for ability in state.abilities]
    scores = {name: score for name, score in state.build.scores.items() if name in ids}
    for name in state.build.scores.keys() - ids:
        state.report(f'"{name}" is not one of {listed(ids, "or")}.', step, place="abilities.values")
    if unset := [ability.get("short", ability.name) for ability in state.abilities if ability.id not in scores]:
        state.report("Set your abilities." if not scores else f"Set {listed(unset)}.", step)
    pool = ability_pool(state)
    if pool is not None and Counter(scores.values()) - Counter(pool):
        signed = [f"{value:+d}" if min(pool) < 0 and value else value for value in pool]
        state.report(f"Place {listed(signed)}, one each." if pool else "Roll your abilities.", step)
    if "costs" in method:
        left = method["budget"] - points_spent(method, scores)
        if any(str(score) not in method["costs"] for score in scores.values()):
            lowest, *_, highest = sorted(map(int, [*method["costs"]] * 2))
            state.report(f"Point buy allows scores from {lowest} to {highest}.", step)
        elif left < 0:
            state.report(f"You have spent {-left} more than your {method['budget']} points.", step)
        elif left and not unset:
            state.report(f"You have {left} of your {method['budget']} points left to spend.", step, "warning")


def _check_choice(state: State, offers: Offers, choice: Choice) -> None:
    if choice.open and not choice.optional:
        amount = f"{choice.open} more" if choice.picks else str(choice.open) if choice.open > 1 else "one"
        state.report(f"{choice.title}: choose {amount}.", choice.step, choice=choice.key)
    if (spare := len(state.build.choices.get(choice.key, ())) - choice.count) > 0:
        message = f"{choice.title}: you have picked {spare} more than you may, so the last do not count."
        state.report(message, choice.step, "warning", choice.key)
    swapped = tag_filter(*state.variant.get("swap_duplicates", [""]))
    for entry in dict.fromkeys(choice.picks):
        reason = offers.why_not(choice, entry)
        # A doubled proficiency opens another pick, and that is the thing to do.
        doubled = reason and swapped.matches(entry.tags) and (other := offers.other_source(choice, entry))
        if reason and not (doubled and other and other.mode == "proficiency" and choice.owner is not state.root):
            state.report(f"{choice.title}: {entry.name} cannot be picked. {reason}", choice.step, choice=choice.key)
