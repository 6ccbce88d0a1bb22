"""The lines that "show" rules print."""

from __future__ import annotations

from nimblebuilder.model.rules import Show
from nimblebuilder.rules.records import Shown
from nimblebuilder.rules.stats import Stats


def shown(stats: Stats) -> tuple[Shown, ...]:
    """One that is there `instead` takes the place of those with its label."""
    rows: list[Shown] = []
    for rule, scope in sorted(stats.active(stats.state.rules(Show)), key=lambda each: each[0].instead):
        label = stats.text(rule.label, scope) or stats.label(rule.stat)
        text = stats.text(rule.text, scope)
        old = [row for row in rows if (row.panel, row.label) == (rule.panel, label)] if rule.instead else []
        rows = [row for row in rows if row not in old] if old else rows
        order = old[0].order if old else rule.order
        rows.append(Shown(rule.panel, label, text, rule.stat, rule.style, order, rule.tracks))
    return tuple(sorted(dict.fromkeys(rows), key=lambda row: row.order))
