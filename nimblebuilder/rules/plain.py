"""The summary of an entry that the character need not have, as a list shows it: with no formula in it."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import partial

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Action, Modify
from nimblebuilder.model.words import GIST_LENGTH, USE_STATS, Family, Kind, Local, Stat, UseStat
from nimblebuilder.notation.reading import read_out
from nimblebuilder.rules.gists import gist_from
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.stats import Stats, StatSubject
from nimblebuilder.rules.wording import gist_wording, reworded

LONGEST_GIST = GIST_LENGTH + 10
_CLAUSE_END = re.compile(r"[;.] |, (?![^(]*\))")


def in_plain_words(stats: Stats, entry: Entry) -> str:
    """Abilities and levels are named. A number that comes from a table is given: the character's own, or its first."""
    wording = reworded(stats, entry.tags, entry.name, entry.summary, entry)
    return _filled(stats, entry, wording.tags, wording.summary)


def plain_gist(stats: Stats, entry: Entry) -> str:
    """Words for a formula are longer than its number, so its last clauses may have to go."""
    fill = partial(_filled, stats, entry, reworded(stats, entry.tags).tags)
    wording = gist_wording(stats, entry.tags, entry, entry.summary, entry.gist, "")
    gist = gist_from(wording, fill, entry.spell).text
    ends = [found.start() for found in _CLAUSE_END.finditer(gist)]
    if len(gist) <= LONGEST_GIST or not ends:
        return gist
    return gist[: max((end for end in ends if end <= LONGEST_GIST), default=ends[0])]


def _filled(stats: Stats, entry: Entry, own_tags: Set[str], template: str) -> str:
    if "{" not in template:
        return entry.in_words(template)
    catalog = stats.state.catalog
    effects = [entry.spell, *(action.effect for action in catalog.rules_of(entry, Action))]
    own = next((effect for effect in effects if effect.damage or effect.heal or effect.stats), entry.spell)

    def known(name: str) -> int | str | None:
        if _is_personal(stats, name):
            return None
        bases = (rule.base for rule in catalog.rules_of(entry, Modify) if rule.stat == name and rule.base is not None)
        if (amount := (own.stats or {}).get(name, next(bases, None))) is not None:
            words = read_out(f"{{{amount}}}", lambda other: stats.find(other) if other == Stat.CANTRIP_DICE else None)
            return int(words) if words.isdecimal() else None
        if name in USE_STATS:
            tags = {*own_tags, *(tag for effect in effects for tag in effect.tags or ())}
            return stats.find(name, StatSubject("", Held(entry), tags, {})) if name == UseStat.GAINS else None
        return stats.find(name) or catalog.first_values.get(name)

    return entry.in_words(template, known, own)


def _is_personal(stats: Stats, name: str) -> bool:
    stem = Family.SCORE.member(name) or Family.CLASS_LEVEL.member(name) or name
    entry = stats.state.get(stem.replace("_", "-"))
    is_named = bool(entry and entry.kind in (Kind.ABILITY, Kind.CLASS))
    return is_named or name in (Local.LEVEL, Local.CLASS_LEVEL, Stat.PROFICIENCY, Stat.SPEED)
