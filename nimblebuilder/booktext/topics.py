"""What a sentence or a rule is about.

This is how a format's own fields keep its prose from counting twice, and how a sentence is known to be unread.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum

from nimblebuilder.booktext.numbers import ABILITY
from nimblebuilder.booktext.phrases import Phrase
from nimblebuilder.entries.rules import (
    ActionDraft,
    CastingDraft,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RegainDraft,
    ResourceDraft,
    RuleDraft,
    ShowDraft,
    Terms,
)
from nimblebuilder.model.creature import SENSES
from nimblebuilder.model.play import Regained
from nimblebuilder.model.words import TRAINED_KINDS, Area, Family, Kind, Mode, Stat, UseStat
from nimblebuilder.packs.loading.catalog import Catalog


class Topic(StrEnum):
    """Something that rules can state, and sentences can mention."""

    SCORES = "scores"
    TRAINING = "training"
    SPELLS = "spells"
    FREE_CASTS = "free-casts"  # spells that have uses of their own
    SPEED = "speed"  # walking
    OTHER_SPEEDS = "other-speeds"
    SENSES = "senses"
    RESISTANCE = "resistance"
    IMMUNITY = "immunity"  # and vulnerability
    ARMOR_CLASS = "armor-class"
    INITIATIVE = "initiative"
    HIT_POINTS = "hit-points"
    ATTACKS = "attacks"  # how many, and bonuses to attacks, damage and DCs
    WEAPON_ABILITY = "weapon-ability"
    NATURAL_WEAPON = "natural-weapon"
    CHECKS = "checks"  # bonuses to checks and saves
    ADVANTAGE = "advantage"  # and disadvantage, on the character's own rolls
    CRITS = "crits"
    REROLLS = "rerolls"  # and the least that a die counts as
    HEALING = "healing"  # the character's own, and temporary hit points
    DAMAGE_TAKEN = "damage-taken"
    OTHER_BONUS = "other-bonus"
    DICE = "dice"
    ACTION = "action"
    PRICE = "price"
    USES = "uses"
    GROWTH = "growth"  # what changes at a later level


ABOUT_USING = frozenset({Topic.ACTION, Topic.PRICE, Topic.USES, Topic.DICE, Topic.GROWTH, Topic.SPELLS, Topic.HEALING})
_WAYS = r"(?:climb|swim|fly|burrow)\w*"
AT_A_LEVEL = re.compile(r"(?i)\b(?:at|reach) (?:(\d{1,2})(?:st|nd|rd|th) level|(?:\w+ )?level (\d{1,2}))")
_MENTIONS = {
    Topic.DICE: Phrase(r"\b(?:\d{1,3}d\d|d(?:4|6|8|10|12)s?\b)", "d1 d2 d3 d4 d5 d6 d7 d8 d9"),
    Topic.RESISTANCE: Phrase(r"\bresistan(?:ces?|t)\b(?! spell| cantrip)", "resistan"),
    Topic.IMMUNITY: Phrase(r"\byou.*\b(?:immun(?:e|ity|ities)|vulnerab(?:le|ility)) to\b", "immun vulnerab"),
    Topic.SENSES: Phrase(
        rf"\b(?:{'|'.join(SENSES)})\b|\bsee (?:normally )?in (?:dim light|(?:magical )?darkness|the dark)",
        f"dim dark {' '.join(SENSES)}",
    ),
    Topic.OTHER_SPEEDS: Phrase(rf"\b{_WAYS} speeds?\b", "speed"),
    Topic.SPEED: Phrase(
        r"\byour (?:base )?(?:walking |movement )?speed (?:is|by|of|inc|dec|becomes|doubles)"
        r"|\b(?:walking|a|your) speed of [1-9]|\b(?:double|triple|bonus to) your (?:walking )?speed",
        "speed",
    ),
    Topic.ARMOR_CLASS: Phrase(r"\b(?:ac|armor class) (?:is|equals|of|becomes|as) 1\d", "1"),
    Topic.TRAINING: Phrase(
        r"\b(?:gain|have|you) (?:proficiency|expertise|training) (?:with|in)\b|\byou learn\b.*\blanguage",
        "proficiency expertise training language",
    ),
    Topic.SPELLS: Phrase(
        r"\byou (?:also )?(?:learn|know)\b.*\b(?:spell|cantrip)|\byou can (?:also )?cast the\b", "learn know cast"
    ),
    Topic.ADVANTAGE: Phrase(
        r"\byou (?:also |can |then )?(?:have|gain|give yourself|roll with|make \w+ [\w ]+ with|do so with)"
        r" (?:[\w ,]{1,60}? and )?(?:dis)?advantage\b|\byour (?:\w+ )?attack(?:s| rolls) have advantage",
        "advantage",
    ),
    Topic.CRITS: Phrase(r"critical hit on a (?:d20 )?roll of|additional (?:weapon )?damage di", "critical"),
    Topic.REROLLS: Phrase(
        r"\byou can (?:reroll|treat (?:a|any) (?:d20 )?roll)|\btreat any (?:\d|roll)", "reroll treat"
    ),
    Topic.HEALING: Phrase(
        r"\b(?:you (?:can |also |then )?|to )(?:re)?gain [\w +']{0,50}hit points|\byourself [\w +]{0,20}temporary hit",
        "point",
    ),
    Topic.DAMAGE_TAKEN: Phrase(
        r"\b(?:reduce|halve) (?:the|that) (?:\w+['’]s )?damage|damage [\w ]*you take[\w ]* is reduced", "reduce halve"
    ),
    Topic.ATTACKS: Phrase(
        r"\b(?:extra|additional) (?:\w+ )?damage (?:to \w+ \w+ )?equal to|\byou can attack (?:twice|three)"
        r"|\bmake (?:one|an?|two) (?:\w+ ){0,3}(?:attacks?|strikes?) (?:[\w ]+ )?as a bonus action"
        r"|\bbonus action to make (?:one|an?|two) (?:\w+ ){0,3}(?:attack|strike)",
        "equal attack strike",
    ),
    Topic.WEAPON_ABILITY: Phrase(r"\bmodifier,? (?:instead of|in place of)\b.*\battack", "modifier"),
    Topic.PRICE: Phrase(r"\b(?:ex|s)pend(?:ing)? \w+ (?:\w+ ){0,2}(?:points?|dice|die|uses?)\b", "pend"),
    Topic.USES: Phrase(
        r"\btimes equal to\b|\bha(?:s|ve) \w+ charges\b|\bagain until the next d|\b(?:per|a) day\b"
        r"|\b(?:again|regain\w*|once|twice|times|per|must finish)\b.{0,120}\b(?:short|long) rest",
        "times charges again day rest",
    ),
}
_BONUS = Phrase(
    r"(?<![\w)|] )[+−]\d|[+−-]\d+ (?:bonus|penalty|to)\b|\b(?:bonus|penalty) (?:to|equal|of|on)\b"
    r"|\bincreases? (?:by|your)\b|\bincrease (?:one|two) \w*\W*abilit|\badd (?:half |twice |double )?your\b",
    "+ − bonus penalty increase add",
)
_BONUS_TO = {
    Topic.SCORES: rf"\bscores?\b|\bincrease your (?:{ABILITY})",
    Topic.ARMOR_CLASS: r"\b(?:AC|armor class)\b",
    Topic.INITIATIVE: r"\binitiative\b",
    Topic.HIT_POINTS: r"\bhit point maximum\b",
    Topic.OTHER_SPEEDS: rf"\b{_WAYS} speed",
    Topic.SPEED: r"\bspeed\b",
    Topic.SENSES: "|".join(SENSES),
    Topic.ATTACKS: r"\b(?:attack|damage|DC)\b",
    Topic.CHECKS: r"\b(?:checks?|saving throws?|saves?|passive)\b",
}
_GROWS = re.compile(r"(?i)\b(?:increases?|additional|becomes?|twice|times|more|another)\b|\d+ feet")
_STATS = {
    Stat.SPEED: Topic.SPEED,
    Stat.HP: Topic.HIT_POINTS,
    Stat.AC: Topic.ARMOR_CLASS,
    Stat.INITIATIVE: Topic.INITIATIVE,
    "attacks": Topic.ATTACKS,
    "saves": Topic.CHECKS,
    "checks": Topic.CHECKS,
    **dict.fromkeys(SENSES, Topic.SENSES),
}
_STAT_FAMILIES = {
    Family.SCORE: Topic.SCORES,
    Family.SPEED: Topic.OTHER_SPEEDS,
    **dict.fromkeys((Family.SAVE, Family.SKILL, Family.PASSIVE), Topic.CHECKS),
}
_USE_STATS: dict[str, Topic] = {
    UseStat.MOD: Topic.WEAPON_ABILITY,
    **dict.fromkeys((UseStat.ROLL_ADVANTAGE, UseStat.DISADVANTAGE), Topic.ADVANTAGE),
    **dict.fromkeys((UseStat.CRIT_RANGE, UseStat.CRIT_DICE, UseStat.CRIT_DAMAGE), Topic.CRITS),
    **dict.fromkeys((UseStat.REROLL_UP_TO, UseStat.REROLLS_ONES, UseStat.DIE_AT_LEAST), Topic.REROLLS),
    **dict.fromkeys((UseStat.ROLL_AT_LEAST, UseStat.ROLLS_TWICE, UseStat.ADVANTAGE_DICE), Topic.REROLLS),
    **dict.fromkeys((UseStat.DAMAGE_TAKEN, UseStat.DAMAGE_BLOCKED, UseStat.DAMAGE_HALVED), Topic.DAMAGE_TAKEN),
    UseStat.ROLL_BONUS: Topic.CHECKS,
}
_GRANT_FAMILIES = {Family.RESISTS: Topic.RESISTANCE, Family.IMMUNE: Topic.IMMUNITY, Family.VULNERABLE: Topic.IMMUNITY}


def mentioned_in(sentence: str) -> set[Topic]:
    """What the sentence would change, if it were read."""
    lower = sentence.lower()
    topics = {topic for topic, phrase in _MENTIONS.items() if phrase.is_in(lower)}
    if _BONUS.is_in(lower):
        targets = (topic for topic, pattern in _BONUS_TO.items() if re.search(pattern, sentence, re.I))
        topics.add(next(targets, Topic.OTHER_BONUS))
    return topics


def tells_of_growth(sentence: str) -> bool:
    """Such as "At 10th level, the range becomes 30 feet."."""
    return bool(AT_A_LEVEL.search(sentence) and _GROWS.search(sentence))


def stated_by(rules: Iterable[RuleDraft], catalog: Catalog) -> set[Topic]:
    """What these rules are about."""
    topics: set[Topic] = set()
    for rule in rules:
        topics |= _topics_of(rule, catalog)
        if isinstance(rule, GrantDraft | ChooseDraft) and rule.terms.uses:
            topics.add(Topic.FREE_CASTS)
        if rule.level:
            topics.add(Topic.GROWTH)
    return topics


def _topics_of(rule: RuleDraft, catalog: Catalog) -> set[Topic]:
    match rule:
        case ModifyDraft():
            return {topic_of_change(rule)}
        case GrantDraft():
            return {topic for ref in rule.entries if (topic := _topic_of_grant(ref, rule.terms, catalog))}
        case ChooseDraft() if Kind.SPELL in rule.options:
            return {Topic.SPELLS}
        case ChooseDraft() if rule.step == "abilities":
            return {Topic.SCORES}
        case ChooseDraft() if rule.step == "skills":
            return {Topic.TRAINING}
        case ActionDraft() if rule.attack:
            return {Topic.NATURAL_WEAPON, Topic.DICE}
        case ActionDraft():
            parts = {
                Topic.PRICE: rule.spends,
                Topic.DICE: rule.damage or rule.heal or rule.rolls,
                Topic.HEALING: rule.heal,
            }
            parts |= {Topic.ATTACKS: "".join(rule.made_with) or rule.damage}
            parts |= {_USE_STATS[stat]: stat for stat in rule.stats if stat in _USE_STATS and stat != UseStat.MOD}
            return {Topic.ACTION, *(topic for topic, is_there in parts.items() if is_there)}
        case ResourceDraft():
            return {Topic.USES}
        case RegainDraft():
            return {Topic.HEALING if rule.what in (Regained.HP, Regained.TEMP_HP) else Topic.USES}
        case ShowDraft() if rule.panel == Area.ATTACKS:
            return {Topic.ATTACKS}
        case CastingDraft():
            return {Topic.SPELLS}
    return set()


def topic_of_change(rule: ModifyDraft) -> Topic:
    if rule.applies_to:
        return _USE_STATS.get(rule.stat, Topic.ATTACKS)
    families = (topic for family, topic in _STAT_FAMILIES.items() if family.member(rule.stat))
    return _STATS.get(rule.stat) or next(families, Topic.OTHER_BONUS)


def _topic_of_grant(ref: str, terms: Terms, catalog: Catalog) -> Topic | None:
    entry = catalog.get(ref)
    if entry and entry.kind == Kind.SPELL:
        return Topic.SPELLS
    if terms.mode in (Mode.PROFICIENCY, Mode.EXPERTISE) or (entry and entry.kind in (*TRAINED_KINDS, Kind.LANGUAGE)):
        return Topic.TRAINING
    return next((topic for family, topic in _GRANT_FAMILIES.items() if family.member(ref)), None)
