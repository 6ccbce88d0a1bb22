"""Find what is unfinished or against the rules, and say so in a player's words."""

from __future__ import annotations

from collections import Counter

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import ProblemRule
from nimblebuilder.model.variant import AbilityMethod, StepPage
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.notation.text import is_blank, listed
from nimblebuilder.problems import Severity
from nimblebuilder.rules import table_rules
from nimblebuilder.rules.facts import first_rolls, hit_die, rolls_hit_points
from nimblebuilder.rules.options import Offers, unmet
from nimblebuilder.rules.records import Choice
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


def check(stats: Stats, offers: Offers) -> None:
    """Report to the state all that is open or illegal in the character."""
    state = stats.state
    _check_modules(state)
    _check_levels(state, stats)
    _check_abilities(state, table_rules.ability_method(stats))
    _check_bans(state, offers)
    _check_rolls(state, stats)
    for choice in state.choices.values():
        _check_choice(state, offers, choice)
    for item in state.items.values():
        if item.attuned and (reason := unmet(stats, item.entry, Scope(item.held))):
            state.report(f"{item.entry.name}: {reason}", state.variant.step_of(StepPage.EQUIPMENT))
    for rule, scope in stats.active(state.rules(ProblemRule)):
        state.report(stats.text(rule.message, scope), rule.step or scope.held.step, rule.severity)
    _check_variant(state, stats)
    if state.build.name and is_blank(state.build.name) and not state.build.name.isspace():
        state.report(
            "The name holds only invisible characters. Type it again.", state.variant.step_of(StepPage.DETAILS)
        )
    for index, entry in enumerate(state.build.invented):
        if is_blank(entry.name):
            state.report("It holds only invisible characters.", place=f"invented[{index}].name")


def _check_variant(state: State, stats: Stats) -> None:
    """What the variant itself requires, and its own schema if it brings one."""
    variant, step = state.variant, state.variant.step_of(StepPage.ABILITIES)
    for need in variant.requires:
        if not stats.holds(need.when, Scope(state.root)):
            state.report(need.message, step)
    if isinstance(variant.schema, dict):
        from nimblebuilder.packs.loading.own_schema import build_faults

        for fault in build_faults(state.build.as_json(), variant.schema):
            state.report(
                fault.sentence, step if fault.place.startswith(("abilities", "rolled")) else "", place=fault.place
            )
    elif variant.schema not in schemas.build_names():
        message = f'{variant.name} names the schema "{variant.schema}", which does not exist, so it is not checked.'
        state.report(message, severity=Severity.WARNING)


def _check_rolls(state: State, stats: Stats) -> None:
    step = state.variant.step_of(StepPage.ABILITIES)
    for roll in first_rolls(stats):
        if roll.total is None:
            state.report(f"{roll.name}: roll {roll.dice}, or type in what you rolled.", step)
        elif not roll.dice.lowest <= roll.total <= roll.dice.highest:
            state.report(f"{roll.name}: {roll.dice} cannot roll {roll.total}.", step)


def _check_modules(state: State) -> None:
    step, clashes = state.variant.step_of(StepPage.RULES), set()

    def in_use(wanted: Entry | None, beside: Entry) -> Entry | None:
        """The module itself, or a copy of it."""
        others = (other for other in state.modules if other is not beside)
        return next((other for other in others if wanted and (other is wanted or wanted.id in other.counts_as)), None)

    for module in state.modules:
        for ref in module.module.needs:
            if (needed := state.get(ref, module.pack)) is not module and not in_use(needed, module):
                name = needed.name if needed else ref
                state.report(f"{module.name} needs {name}. Switch that on, or this off.", step)
        for ref in module.module.excludes:
            rival = in_use(state.get(ref, module.pack), module)
            if rival and (rival, module) not in clashes:
                clashes.add((module, rival))
                state.report(f"{module.name} and {rival.name} exclude each other. Switch one of them off.", step)


def _check_levels(state: State, stats: Stats) -> None:
    step = state.variant.step_of(StepPage.CLASS)
    if not state.levels and step and state.catalog.of_kind(Kind.CLASS):
        state.report("Choose a class.", step)
    if len(state.class_levels) > 1 and not state.variant.multiclass:
        state.report(f"{state.variant.name} characters have one class.", step)
    for klass in state.class_levels:
        if state.by_key.get(klass.key) and (reason := unmet(stats, klass, Scope(state.by_key[klass.key][0]))):
            state.report(f"{klass.name}: {reason}", step)
    if rolls_hit_points(state):
        later = [level for level in state.levels[1:] if level.klass]
        if waiting := [level.number for level in later if level.roll is None]:
            state.report(f"Roll or type in the hit points for level {listed(waiting)}.", step)
        for level in later:
            die = hit_die(stats, level.klass)
            if level.roll is not None and not 1 <= level.roll <= die:
                state.report(f"Level {level.number}: a d{die} cannot roll {level.roll} hit points.", step)


def ability_pool(build: Build, method: AbilityMethod) -> tuple[int, ...] | None:
    """The numbers to place, if the method has any."""
    if method.roll:
        return None if method.roll.in_order else build.abilities.rolls
    return method.values


def _check_bans(state: State, offers: Offers) -> None:
    """A pick that is banned is reported with its choice."""
    taken = [(klass, StepPage.CLASS) for klass in state.class_levels]
    taken += [(item.entry, StepPage.EQUIPMENT) for item in state.items.values()]
    taken += [(entry, StepPage.RULES) for entry in map(state.get, state.build.extras) if entry]
    for entry, page in taken:
        if reason := offers.bans.why_not(entry):
            state.report(f"{entry.name}: {reason}", state.variant.step_of(page))


def _check_abilities(state: State, method: AbilityMethod) -> None:
    step = state.variant.step_of(StepPage.ABILITIES)
    ids = [ability.id for ability in state.abilities]
    scores = {name: score for name, score in state.build.scores.items() if name in ids}
    for name in state.build.scores.keys() - ids:
        state.report(f'"{name}" is not one of {listed(ids, "or")}.', step, place="abilities.values")
    if unset := [ability.short_name for ability in state.abilities if ability.id not in scores]:
        first = "Roll your abilities." if method.roll and not state.build.abilities.rolls else "Set your abilities."
        state.report(f"Set {listed(unset)}." if scores else first, step)
    pool = ability_pool(state.build, method)
    lowest, highest = method.limits
    if pool is not None and Counter(scores.values()) - Counter(pool):
        signed = [f"{value:+d}" if min(pool) < 0 and value else value for value in pool]
        state.report(f"Place {listed(signed)}, one each." if pool else "Roll your abilities.", step)
    if method.roll and method.roll.in_order and any(not lowest <= score <= highest for score in scores.values()):
        state.report(f"The dice give scores from {lowest} to {highest}.", step)
    if method.costs:
        left = method.budget - method.points_spent(scores)
        if any(str(score) not in method.costs for score in scores.values()):
            state.report(f"Point buy allows scores from {lowest} to {highest}.", step)
        elif left < 0:
            state.report(f"You have spent {-left} more than your {method.budget} points.", step)
        elif left and not unset:
            state.report(f"You have {left} of your {method.budget} points left to spend.", step, Severity.WARNING)


def _check_choice(state: State, offers: Offers, choice: Choice) -> None:
    if choice.open and not choice.optional:
        if choice.picks:
            amount = f"{choice.open} more"
        elif choice.open > 1:
            amount = str(choice.open)
        else:
            amount = "one"
        if choice.open > state.build.left_blank.get(choice.key, 0):
            state.report(f"{choice.title}: choose {amount}.", choice.step, choice=choice.key)
        else:
            message = f"{choice.title}: you may still choose {amount}. The imported file left it blank."
            state.report(message, choice.step, Severity.WARNING, choice.key)
    if (spare := len(state.build.choices.get(choice.key, ())) - choice.count) > 0:
        message = f"{choice.title}: you have picked {spare} more than you may, so the last do not count."
        state.report(message, choice.step, Severity.WARNING, choice.key)
    swapped = state.variant.swap_duplicates
    for entry in dict.fromkeys(choice.picks):
        reason = offers.why_not(choice, entry)
        # A doubled proficiency opens another pick, and that is the thing to do.
        doubled = reason and swapped and swapped.matches(entry.tags) and (other := offers.other_source(choice, entry))
        if reason and not (doubled and other and other.mode == Mode.PROFICIENCY and choice.owner is not state.root):
            state.report(f"{choice.title}: {entry.name} cannot be picked. {reason}", choice.step, choice=choice.key)
