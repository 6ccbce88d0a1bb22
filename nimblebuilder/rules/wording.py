"""Apply "reword" rules: the tags, names and summaries that modules and talents lay over other entries."""

from __future__ import annotations

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import partial

from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats


@dataclass(frozen=True)
class Wording:
    tags: frozenset[str]
    name: str
    summary: str
    hidden: bool


def reworded(state: State, stats: Stats, tags: Set[str], name: str = "", summary: str = "") -> Wording:
    """Tags are added first, so that any rule can match a tag that another added."""
    final, hidden, additions = set(tags), False, []
    rules = []
    for _ in range(4):
        before = len(final)
        rules = [
            rule
            for rule, held in state.rewords_near(final)
            if (rule.applies_to is None or rule.applies_to.matches(final)) and stats.holds(rule.when, Scope(held))
        ]
        final.update(tag for rule in rules for tag in rule.body.get("tags", ()))
        if len(final) == before:
            break
    for rule in rules:
        name, summary = rule.body.get("name", name), rule.body.get("summary", summary)
        hidden = bool(rule.body.get("hide", rule.body.get("remove", hidden)))
        additions += [rule.body["append"]] if "append" in rule.body else []
    summary = " ".join(filter(None, [summary, *additions]))
    for rule in rules if summary else ():
        for phrase, wording in rule.body.get("phrases", {}).items():
            if phrase in summary.lower():
                summary = re.sub(re.escape(phrase), partial(_in_case, wording), summary, flags=re.IGNORECASE)
    return Wording(frozenset(final), name, summary, hidden)


def _in_case(wording: str, found: re.Match[str]) -> str:
    return wording[:1].upper() + wording[1:] if found[0][0].isupper() else wording
