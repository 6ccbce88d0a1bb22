"""A feat, from its text alone."""

from __future__ import annotations

import re
from textwrap import shorten

from nimblebuilder.exchange.content import grants, prose
from nimblebuilder.exchange.content.conditions import guarded
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.words import Family, Kind, Mode, Tag
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_ABILITIES = rf"(?:{prose.ABILITY})(?:,? (?:or )?(?:{prose.ABILITY}))*"
_INCREASE = re.compile(rf"increase (?:your ({_ABILITIES})(?: score)?|one ability score of your choice) by (\d)", re.I)
_CHANGES_A_NUMBER = re.compile(
    r"\+\d+ bonus|\bincreases? (?:by|your)|\bproficiency (?:with|in)|\byou learn\b.*\b(?:spell|cantrip|language)", re.I
)
_FOR_A_WHILE = re.compile(r"\buntil the (?:start|end)\b|\bfor (?:\d+ (?:minute|hour)|the duration)", re.I)
_WHILE_WORN = (
    r"(?:,? while you(?: are|['’]re)?(?P<bare> not| aren['’]t)? wearing "
    r"(?P<worn>(?:heavy |medium |light )?armor))?"
)
_BONUSES = {
    "initiative": r"you gain a \+(?P<amount>\d+) bonus to initiative(?: rolls)?",
    "ac": r"you gain a \+(?P<amount>\d+) bonus to (?:your )?(?:AC|Armor Class)",
    "speed": r"your (?:walking )?speed increases by (?P<amount>\d+) feet",
}
_FROM_LEVEL = (
    r"(?:(?:starting|beginning) )?(?:(?:at|when you [\w ]+ at) (?P<level>\d{1,2})\w\w level, )?(?:in addition, )?"
)


def feat_entry(name: str, sort: str, prerequisite: str, text: str, harvest: Harvest) -> tuple[Json, list[str]]:
    """The entry, and what stays as text."""
    rules, lost, kept = rules_in_text(text, harvest)
    needs = [
        (part, _condition(part, harvest.known))
        for part in re.split(r"[,;] (?=[A-Z][a-z]+ (?!or\b|\d+\+?$)|Level)|(?<=\+), ", prerequisite)
        if part
    ]
    lost += [f'the prerequisite "{part}"' for part, formula in needs if not formula]
    data = {
        "kind": Kind.TALENT.value,
        "name": name,
        "summary": short_line(as_template(kept or text)),
        "description": f"Prerequisite: {prerequisite}.\n{text}" if prerequisite else text,
        "tags": [Tag.FEAT.value, *words().feat_tags.get(sort.lower(), ())],
        "repeatable": bool(re.search(r"(?:take|select) this feat (?:more than once|multiple times)", text)),
        "requires": [{"when": formula, "message": f"It needs {part}."} for part, formula in needs if formula],
        "rules": rules + prose.feature_rules(text, harvest.known),
    }
    return data, lost


def rules_in_text(text: str, harvest: Harvest, stated: str = "") -> tuple[list[Json], list[str], str]:
    """Rules, what stays as text, and the text for a line. Sentences that match `stated` have rules from elsewhere."""
    rules, lost, kept = prose.weapon_ability(text, harvest.known), list[str](), []
    for sentence in sentences(text):
        is_stated = bool(stated and re.search(stated, sentence, re.I))
        found = (
            []
            if is_stated
            else _rules_in(sentence.lstrip("•-– "), harvest) or _armor_class(sentence, text, harvest.known)
        )
        rules += [rule for rule in found if rule not in rules]
        if not (found or is_stated) and _CHANGES_A_NUMBER.search(sentence) and not _FOR_A_WHILE.search(sentence):
            lost.append(f'"{shorten(sentence, 240, placeholder="…")}"')
        if not ((found or is_stated) and _INCREASE.search(sentence)):
            kept.append(sentence)
    return rules, lost, "\n".join(kept)


def _armor_class(sentence: str, text: str, known: Known) -> list[Json]:
    """Natural armor, and defence without armor."""
    found = re.search(r"your? (?:a )?(?:base )?(?:AC|Armor Class) (?:is|equals|of) (1\d)\b([^.(]*)", sentence, re.I)
    if not found or re.search(r"\b(?:until|for \d|form|transform)|proficiency|level", sentence, re.I):
        return []
    rule: Json = {"modify": {"stat": "ac", "base": " + ".join([found[1], *abilities_in(found[2], known)])}}
    bare = [slot for slot in (Tag.ARMOR, Tag.SHIELD) if re.search(rf"(?:n['’]t|not|no) [\w ]*{slot}", sentence, re.I)]
    if bare and "would leave you with a lower" not in text:
        rule["when"] = " and ".join(f"not worn('{slot}')" for slot in bare)
    return [rule] if bare or not found[2].strip() else []


def abilities_in(text: str, known: Known) -> list[str]:
    return [known.abilities[name.lower()] for name in re.findall(prose.ABILITY, text, re.I)]


def _condition(part: str, known: Known) -> str:
    if level := re.fullmatch(r"level (\d+)\+?|(\d+)(?:st|nd|rd|th) level", part, re.I):
        return f"level >= {level[1] or level[2]}"
    if score := re.fullmatch(rf"({_ABILITIES})(?: score)?(?: of)? (\d+)(?:\+| or higher)?", part, re.I):
        return " or ".join(f"{Family.SCORE.of(ability)} >= {score[2]}" for ability in abilities_in(score[1], known))
    if re.search(r"cast at least one spell|spellcasting (?:or pact magic )?feature", part, re.I):
        return "count('spell')"
    if trained := re.fullmatch(r"proficiency with (.+)|(.+) training", part, re.I):
        entry = known.training(trained[1] or trained[2])
        return f"proficient('{entry.id}')" if entry else ""
    entry = known.find(re.sub(r"(?i) feat(?:ure)?$", "", part), Kind.ANCESTRY, Kind.TALENT)
    return f"has('{entry.id}')" if entry else ""


def _rules_in(sentence: str, harvest: Harvest) -> list[Json]:
    known = harvest.known
    if (raised := _INCREASE.search(sentence)) and not re.search(r"(?i)(?<!you) (?:can|may) increase", sentence):
        abilities = abilities_in(raised[1], known) if raised[1] else list(dict.fromkeys(known.abilities.values()))
        if len(abilities) == 1:
            return [grants.increase(abilities[0], int(raised[2]))]
        return [grants.choose_increase(harvest, "increase", abilities, int(raised[2]))]
    gained = r"you (?:also )?(?:gain|have) (?:proficiency|training) (?:with|in) (?P<what>.+?)"
    if trained := re.fullmatch(rf"{_FROM_LEVEL}{gained}(?:,? if you don['’]t already have it)?\.", sentence, re.I):
        rules = training(trained["what"], known)
        return [kept for rule in rules for kept in guarded(rule, level=int(trained["level"] or 0))]
    if re.search(r"you can attack twice,? instead of once,? whenever you take the Attack action", sentence, re.I):
        return [{"modify": {"stat": "attacks", "base": 2}}]
    if re.search(
        r"hit point maximum increases by 1,? and it increases by 1 (?:again )?(?:every time|whenever)", sentence, re.I
    ):
        return [{"modify": {"stat": "hp", "add": "level"}}]
    if re.search(r"hit point maximum increases by an amount equal to twice your (?:character )?level", sentence, re.I):
        return [{"modify": {"stat": "hp", "add": "2 * level"}}]
    for stat, pattern in _BONUSES.items():
        if bonus := re.fullmatch(rf"{_FROM_LEVEL}{pattern}{_WHILE_WORN}\.", sentence, re.I):
            worn = f"{'not ' if bonus['bare'] else ''}worn('{fold(bonus['worn'])}')" if bonus["worn"] else True
            return guarded({"modify": {"stat": stat, "add": int(bonus["amount"])}}, worn, int(bonus["level"] or 0))
    return []


def training(text: str, known: Known) -> list[Json]:
    """From words such as "heavy armor and shields", "the Arcana or History skill" or "two skills of your choice"."""
    choice: Json = {"id": "training", "label": "Proficiency", "as": Mode.PROFICIENCY.value, "step": "skills"}
    if skills := re.fullmatch(r"(one|two|three) skills? of your choice", text, re.I):
        return [{"choose": {**choice, "from": [Kind.SKILL.value], "count": prose.count_of(skills[1])}}]
    names = re.sub(r"\b(?:either |the )| skills?\b| saving throws| \(your choice\)", "", text)
    is_choice = " or " in names
    entries = [known.training(name) for name in re.split(r",? or |, " if is_choice else r",? and |, ", names)]
    ids = [entry.id for entry in entries if entry]
    if len(ids) < len(entries):
        return []
    if is_choice:
        return [{"choose": {**choice, "from": ["|".join(ids)]}}]
    return [{"grant": {"entries": ids, "as": Mode.PROFICIENCY.value}}]
