"""Read what a sentence does to the character's rolls: advantage, bonuses and a wider range of critical hits."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nimblebuilder.booktext.amounts import StatedAmount, amount_after, amount_at
from nimblebuilder.booktext.numbers import ABILITY, abilities_in
from nimblebuilder.booktext.passages import Benefit, BenefitReader, Passage
from nimblebuilder.booktext.scope import is_conditional
from nimblebuilder.booktext.topics import Topic
from nimblebuilder.entries.rules import ModifyDraft, RuleDraft, one_of
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat

MAX_CASE = 70  # characters in the words of a case, such as "against poison"
_ABILITIES = rf"(?:(?:{ABILITY})(?:,? (?:and |or )?| ))*"
_SAVES = re.compile(rf"(?:all |any )?(?P<abilities>{_ABILITIES})(?P<death>death )?saving throws?", re.I)
_CHECKS = re.compile(rf"(?:all |any )?(?P<abilities>{_ABILITIES})(?:\((?P<skills>[\w ,]+)\) |ability )?checks?", re.I)
_CASE = re.compile(
    r" (?:(?:that )?you make |made )?((?:against|to|that|involving|related to) [^.;]+?)(?=[.;]|,? and you|$)"
)
_ENDS = re.compile(r"(?: (?:that )?you make)?(?:[.;]|,? and |, |$)")
_WEAPONS = r"(?P<sort>melee weapon|ranged weapon|weapon|unarmed strike|melee|ranged)s?"
_SORTS = {"melee": ["melee"], "ranged": ["ranged"], "unarmed": ["unarmed"], "weapon": []}
_GAINS = r"\byou (?:also )?(?:gain|have|get) a "


def weapons_of(sort: str) -> list[str]:
    """The filter for words such as "melee weapon"."""
    return [Tag.WEAPON.value, *_SORTS[sort.lower().split()[0]]]


def _rolls_at(passage: Passage, text: str) -> tuple[list[str], str, int] | None:
    """The filter of the checks or saves that the text starts by naming, the case that it adds, and where it ends."""
    if found := re.match(r"(?i)initiative(?: rolls| checks)?", text):
        terms = [Tag.INITIATIVE.value]
    elif found := _SAVES.match(text):
        named = one_of(abilities_in(found["abilities"], passage.known))
        terms = [Tag.DEATH_SAVE.value] if found["death"] else [Tag.SAVING_THROW.value, *filter(None, [named])]
    elif found := _CHECKS.match(text):
        skills = [
            passage.known.find(name, Kind.SKILL) for name in re.split(r",? (?:and|or) |, ", found["skills"] or "")
        ]
        if found["skills"] and not all(skills):
            return None
        named = one_of([skill.id for skill in skills if skill] or abilities_in(found["abilities"], passage.known))
        terms = [Tag.ABILITY_CHECK.value, *filter(None, [named])]
    else:
        return None
    if case := _CASE.match(text, found.end()):
        if re.fullmatch(r"(?i)to maintain (?:your )?concentration.*", case[1]):
            return [Tag.CONCENTRATION_SAVE.value], "", case.end()
        return (terms, case[1], case.end()) if len(case[1]) <= MAX_CASE else None
    return (terms, "", found.end()) if _ENDS.match(text, found.end()) else None


def _advantage(passage: Passage) -> Iterator[Benefit]:
    sentence = passage.sentence
    found = re.search(r"(?i)\byou (?:also )?(?:have|gain) (?:[\w ,]{1,60}? and )?((dis)?advantage on )", sentence)
    if not found or is_conditional(sentence):
        return
    rules, end = list[RuleDraft](), found.end()
    stat = UseStat.DISADVANTAGE if found[2] else UseStat.ROLL_ADVANTAGE
    while named := _rolls_at(passage, sentence[end:]):
        terms, case, length = named
        rules.append(ModifyDraft(stat, add=1, applies_to=terms, only=case))
        more = re.match(r",? and (?:on )?|, ", sentence[end + length :])
        end += length + (more.end() if more else 0)
    if rules and re.match(r"[.;]|$|(?:you|your|have|gain|are|resistance|immunity)\b", sentence[end:]):
        yield Benefit(Topic.ADVANTAGE, sentence[found.start(1) : end], rules)


def _critical_range(passage: Passage) -> Iterator[Benefit]:
    pattern = (
        rf"your (?:{_WEAPONS} )?(?:attack rolls|attacks)(?: with weapons(?: and unarmed strikes)?)? "
        r"(?:can )?score a critical hit on a (?:d20 )?roll of (?P<least>1[5-9])(?: or |[-–]| to |, 19,? or )20"
    )
    if (found := re.search(pattern, passage.sentence, re.I)) and not is_conditional(passage.sentence):
        sort = found["sort"] or ("weapon" if "weapons" in found[0].lower() else "")
        terms = weapons_of(sort) if sort else [Tag.ATTACK_ROLL.value]
        yield Benefit(
            Topic.CRITS, found[0], [ModifyDraft(UseStat.CRIT_RANGE, at_most=int(found["least"]), applies_to=terms)]
        )


def _bonus_in(sentence: str) -> tuple[StatedAmount, str, str] | None:
    """How much, what it is a bonus to, and all the words that say so."""
    if flat := re.search(
        rf"(?i){_GAINS}(\+\d{{1,2}}) bonus to (?:your |the )?(.+?)(?=[.;]|,? and (?:you|your|a) |$)", sentence
    ):
        amount = amount_at(flat[1])
        return (amount, flat[2], flat[0]) if amount else None
    if equal := amount_after(rf"{_GAINS}bonus to (?:your |the )?([^.;]+?) equal to ", sentence):
        return equal[0], equal[1][1], equal[1][0] + equal[0].words
    added = amount_after(r"\byou (?:can |also )?add ", sentence)
    what = added and re.match(r"\)? to (?:your |the )?([^.;]+)", sentence[added[1].end() + len(added[0].words) :])
    return (added[0], what[1], added[1][0] + added[0].words + what[0]) if added and what else None


def _bonus(passage: Passage) -> Iterator[Benefit]:
    found = _bonus_in(passage.sentence)
    if not found or is_conditional(passage.sentence) or re.search(r"(?i)wearing|wielding", passage.sentence):
        return
    amount, what, words = found
    rolls = _rolls_at(passage, what)
    attacks = re.fullmatch(
        rf"(?i)(?P<what>attack and damage|attack|damage) rolls (?:(?:that )?you make |made )?"
        rf"(?:with|using) (?:an? )?{_WEAPONS}",
        what,
    )
    if amount.dice:
        return
    if re.fullmatch(r"(?i)AC|armor class", what):
        yield Benefit(Topic.ARMOR_CLASS, words, [ModifyDraft(Stat.AC, add=amount.quantity)])
    elif re.fullmatch(r"(?i)initiative(?: rolls?)?", what):
        yield Benefit(Topic.INITIATIVE, words, [ModifyDraft(Stat.INITIATIVE, add=amount.quantity)])
    elif attacks:
        named = {UseStat.TO_HIT: "attack", UseStat.DAMAGE: "damage"}
        stats = [stat for stat, word in named.items() if word in attacks["what"].lower()]
        terms = weapons_of(attacks["sort"])
        yield Benefit(
            Topic.ATTACKS, words, [ModifyDraft(stat, add=amount.quantity, applies_to=terms) for stat in stats]
        )
    elif rolls and rolls[2] == len(what):
        rule = ModifyDraft(UseStat.ROLL_BONUS, add=amount.quantity, applies_to=rolls[0], only=rolls[1])
        yield Benefit(Topic.CHECKS, words, [rule])


READERS = (
    BenefitReader("advantage on", _advantage),
    BenefitReader("critical hit", _critical_range),
    *(BenefitReader(clue, _bonus) for clue in ("bonus to", " add ")),
)
