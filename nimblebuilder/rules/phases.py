"""Settle a character, so that every condition and count is true of the character that comes out in the end.

A walk follows a rule as soon as its condition holds, and asks for as many picks as a count then comes to. What it
gains afterwards can overturn either. So each walk ends with a review, and if that finds any such rule, the walk is
made again with the review's verdicts. Nearly every character needs one walk.
"""

from __future__ import annotations

from collections.abc import Set

from nimblebuilder.builds.build import Build
from nimblebuilder.model.variant import Variant
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.problems import Severity
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Stats
from nimblebuilder.rules.walk import Verdicts, Walk

MAX_WALKS = 12


def settle(build: Build, catalog: Catalog, variant: Variant, blanks: Set[str], played: bool) -> Stats:
    walks: list[Walk] = []
    verdicts = Verdicts()
    while len(walks) < MAX_WALKS and all(walk.verdicts != verdicts for walk in walks):
        walks.append(Walk(Stats(State(build, catalog, variant, played), blanks), verdicts))
        walks[-1].run()
        verdicts = walks[-1].review()
        if verdicts == walks[-1].verdicts:
            return walks[-1].stats
    start = next((index for index, walk in enumerate(walks) if walk.verdicts == verdicts), 0)
    return _unsettled(walks[start:])


def _unsettled(circle: list[Walk]) -> Stats:
    """No answer agrees with itself. Keep the most generous one, and name the rules that keep changing."""
    best = min(circle, key=lambda walk: len(walk.verdicts.barred))
    for waiting, formula in best.overturned():
        message = (
            f'{waiting.held.entry.name}: the rule with "{formula}" cannot be settled, because what the character '
            "gains changes its answer. It is applied as it first came out."
        )
        best.state.report(message, waiting.held.step, Severity.WARNING)
    return best.stats
