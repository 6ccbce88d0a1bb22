"""Apply "reword" rules: the tags, names and summaries that modules and talents lay over other entries."""

from __future__ import annotations

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import partial

from nimblebuilder.model.rules import Reword
from nimblebuilder.rules.stats import Scope, Stats


@dataclass(frozen=True)
class Wording:
    tags: frozenset[str]
    name: str
    summary: str
    hidden: bool


def reworded(stats: Stats, tags: Set[str], name: str = "", summary: str = "") -> Wording:
    (final, rules), hidden = _matching(stats, tags), False
    for rule in rules:
        name = rule.name or name
        summary = summary if rule.summary is None else rule.summary
        hidden = next((flag for flag in (rule.hide, rule.remove) if flag is not None), hidden)
    if own_lines := stats.state.build.sheet.lines:
        summary = next((line for key, line in own_lines.items() if key in tags and summary), summary)
    summary = " ".join(filter(None, [summary, *(rule.append for rule in rules)]))
    return Wording(frozenset(final), name, _rephrased(summary, rules), hidden)


def in_phrases(stats: Stats, tags: Set[str], text: str) -> str:
    """Plain text, with only the phrases changed."""
    return _rephrased(text, _matching(stats, tags)[1])


def _matching(stats: Stats, tags: Set[str]) -> tuple[set[str], list[Reword]]:
    """Tags are added first, so that any rule can match a tag that another added."""
    final, rules = set(tags), []
    for _ in range(4):
        before = len(final)
        rules = [
            rule
            for rule, held in stats.state.rewords_near(final)
            if (rule.applies_to is None or rule.applies_to.matches(final)) and stats.holds(rule.when, Scope(held))
        ]
        final.update(tag for rule in rules for tag in rule.tags)
        if len(final) == before:
            break
    return final, rules


def _rephrased(text: str, rules: list[Reword]) -> str:
    for rule in rules if text else ():
        for phrase, wording in rule.phrases.items():
            if phrase in text.lower():
                text = re.sub(re.escape(phrase), partial(_in_case, wording), text, flags=re.IGNORECASE)
    return text


def _in_case(wording: str, found: re.Match[str]) -> str:
    return wording[:1].upper() + wording[1:] if found[0][0].isupper() else wording
