"""A feat, from its text alone."""

from __future__ import annotations

import re

from nimblebuilder.booktext.benefits import ABILITIES
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.numbers import abilities_in
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import ParsedEntry, Prerequisite
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Family, Kind, Tag


def feat_entry(name: str, sort: str, prerequisite: str, text: str, batch: ImportBatch) -> ParsedEntry:
    """A feat's entry, with its prerequisite. `sort` is a word such as "Origin", from the line under its name."""
    feat = feature_entry(name, text, batch)
    entry = feat.entry
    entry.description = f"Prerequisite: {prerequisite}.\n{text}" if prerequisite else text
    entry.tags += [Tag.FEAT, *words().feat_tags.get(sort.lower(), ())]
    entry.repeatable = bool(re.search(r"(?:take|select) this feat (?:more than once|multiple times)", text))
    for part in filter(None, re.split(r"[,;] (?=[A-Z][a-z]+ (?!or\b|\d+\+?$)|Level)|(?<=\+), ", prerequisite)):
        if formula := _condition(part, batch.known):
            entry.requires.append(Prerequisite(formula, f"It needs {part}."))
        else:
            feat.unread.append(f'the prerequisite "{part}"')
    return feat


def _condition(part: str, known: BuiltInIndex) -> str:
    """The formula for one part of a prerequisite, or nothing."""
    if level := re.fullmatch(r"level (\d+)\+?|(\d+)(?:st|nd|rd|th) level", part, re.I):
        return f"level >= {level[1] or level[2]}"
    if score := re.fullmatch(rf"({ABILITIES})(?: score)?(?: of)? (\d+)(?:\+| or higher)?", part, re.I):
        return " or ".join(f"{Family.SCORE.of(ability)} >= {score[2]}" for ability in abilities_in(score[1], known))
    if re.search(r"cast at least one spell|spellcasting (?:or pact magic )?feature", part, re.I):
        return "count('spell')"
    if trained := re.fullmatch(r"proficiency with (.+)|(.+) training", part, re.I):
        entry = known.training(trained[1] or trained[2])
        return f"proficient('{entry.id}')" if entry else ""
    if named := re.fullmatch(r"(?i)(.+) (?:(patron)|cantrip|spell)", part):
        entry = known.find(named[1], Kind.SUBCLASS if named[2] else Kind.SPELL)
    else:
        entry = known.find(re.sub(r"(?i) feat(?:ure)?$", "", part), Kind.ANCESTRY, Kind.TALENT)
    return f"has('{entry.id}')" if entry else ""
