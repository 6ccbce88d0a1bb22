"""The parts of a variant that a table's own rules can change: rests, dying, point buy, targets and what is banned."""

from __future__ import annotations

from msgspec.structs import asdict, replace

from nimblebuilder.model.entry import Entry, Target
from nimblebuilder.model.play import Dying, Rest
from nimblebuilder.model.rules import Reword
from nimblebuilder.model.variant import AbilityMethod
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats

BANNED = "Your table does not allow it."


def _layers(state: State) -> list[Entry]:
    """Each may change what those before it say."""
    rulings = dict.fromkeys(held.entry for held in state.held if held.entry.kind == Kind.RULING)
    return [state.variant, *state.modules, *rulings]


def targets(state: State) -> tuple[Target, ...]:
    return next((entry.module.targets for entry in reversed(_layers(state)) if entry.module.targets), ())


def rests(state: State) -> tuple[Rest, ...]:
    found = {rest.id: rest for rest in state.variant.play.rests}
    for change in (change for entry in _layers(state) for change in entry.module.rests if change.id in found):
        given = {name: value for name, value in asdict(change).items() if value is not None}
        found[change.id] = replace(found[change.id], **given)
    return tuple(found.values())


def dying(stats: Stats) -> Dying | None:
    if (usual := stats.state.variant.play.dying) is None:
        return None
    passes, failures = (max(1, min(9, stats.get(stat))) for stat in (Stat.DYING_PASSES, Stat.DYING_FAILURES))
    return replace(usual, dc=stats.get(Stat.DYING_DC), passes=passes, failures=failures)


def ability_method(stats: Stats) -> AbilityMethod:
    method = stats.state.variant.abilities.method(stats.state.build.abilities.method)
    return replace(method, budget=stats.get(Stat.POINT_BUDGET)) if method.costs else method


class Bans:
    """What "reword" rules have tagged as banned."""

    def __init__(self, stats: Stats) -> None:
        banning = ((rule, held) for rule, held in stats.state.rules(Reword) if Tag.BANNED in rule.tags)
        self._filters = [r.applies_to for r, held in banning if r.applies_to and stats.holds(r.when, Scope(held))]

    def why_not(self, entry: Entry) -> str:
        return BANNED if any(wanted.matches(entry.tags) for wanted in self._filters) else ""
