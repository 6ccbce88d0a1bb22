"""Read the benefits that always hold, one sentence at a time.

To read a new shape of sentence, add a row to `tests/booktext/sentences.py`, and then a function to `READERS`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder.booktext.numbers import ABILITY, abilities_in, count_of
from nimblebuilder.booktext.passages import Benefit, BenefitReader, Passage
from nimblebuilder.booktext.scope import is_conditional
from nimblebuilder.booktext.topics import Topic, topic_of_change
from nimblebuilder.entries import grants
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.rules import (
    AS_PROFICIENCY,
    ActionDraft,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RuleDraft,
    all_guarded,
    one_of,
)
from nimblebuilder.entries.words import words
from nimblebuilder.model.creature import SENSES
from nimblebuilder.model.words import Family, Kind, Stat, Tag, UseStat
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import ActionType

ABILITIES = rf"(?:{ABILITY})(?:,? (?:or )?(?:{ABILITY}))*"

INCREASE = re.compile(rf"increase (?:your ({ABILITIES})(?: score)?|one ability score of your choice) by (\d)", re.I)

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
_WAYS = ("climb", "swim", "fly", "burrow")
_NATURAL_DAMAGE = [
    re.compile(r"deals? (?P<dice>1d\d+) (?:\+|plus) your Strength modifier (?P<type>\w+) damage", re.I),
    re.compile(r"(?P<type>\w+) damage equal to (?P<dice>1d\d+) (?:\+|plus) your Strength modifier", re.I),
]
_YOU_HAVE = r"\byou (?:also )?(?:have|gain|possess) (?:[\w ,]{1,80}?,? (?:and|as well as) )?"


def _increase(passage: Passage) -> Iterator[Benefit]:
    raised = INCREASE.search(passage.sentence)
    if not raised or re.search(r"(?i)(?<!you) (?:can|may) increase|\bor (?:you can )?increase", passage.sentence):
        return
    known, amount = passage.known, int(raised[2])
    abilities = abilities_in(raised[1], known) if raised[1] else list(dict.fromkeys(known.abilities.values()))
    if len(abilities) == 1:
        yield Benefit(Topic.SCORES, raised[0], [grants.increase(abilities[0], amount)])
    else:
        yield Benefit(Topic.SCORES, raised[0], [grants.choose_increase(passage.batch, "increase", abilities, amount)])


def _training(passage: Passage) -> Iterator[Benefit]:
    gained = r"you (?:also )?(?:gain|have) (?:proficiency|training) (?:with|in) (?P<what>.+?)"
    found = re.fullmatch(rf"{_FROM_LEVEL}{gained}(?:,? if you don['’]t already have it)?\.", passage.sentence, re.I)
    if found and (rules := training_in(found["what"], passage.known)):
        yield Benefit(Topic.TRAINING, found[0], all_guarded(rules, level=int(found["level"] or 0)))


def training_in(text: str, known: BuiltInIndex) -> list[RuleDraft]:
    """Rules that give proficiencies.

    From words such as "heavy armor and shields", "the Arcana or History skill" or "two skills of your choice".
    """
    choice = ChooseDraft("training", "Proficiency", [Kind.SKILL], terms=AS_PROFICIENCY, step="skills")
    if skills := re.fullmatch(r"(one|two|three) skills? of your choice", text, re.I):
        return [replace(choice, count=count_of(skills[1]))]
    names = re.sub(r"\b(?:either |the )| skills?\b| saving throws| \(your choice\)", "", text)
    is_choice = " or " in names
    entries = [known.training(name) for name in re.split(r",? or |, " if is_choice else r",? and |, ", names)]
    ids = [entry.id for entry in entries if entry]
    if len(ids) < len(entries):
        return []
    return [replace(choice, options=[one_of(ids)]) if is_choice else GrantDraft(ids, AS_PROFICIENCY)]


def _extra_attack(passage: Passage) -> Iterator[Benefit]:
    pattern = r"you can attack twice,? instead of once,? whenever you take the Attack action"
    if found := re.search(pattern, passage.sentence, re.I):
        yield Benefit(Topic.ATTACKS, found[0], [ModifyDraft("attacks", base=2)])


def _hit_points(passage: Passage) -> Iterator[Benefit]:
    amounts = {
        r"1,? and it increases by 1 (?:again )?(?:every time|whenever)": "level",
        r"an amount equal to twice your (?:character )?level": "2 * level",
    }
    for pattern, amount in amounts.items():
        if found := re.search(rf"hit point maximum increases by {pattern}", passage.sentence, re.I):
            yield Benefit(Topic.HIT_POINTS, found[0], [ModifyDraft(Stat.HP, add=amount)])
    each_level = (
        r"whenever you gain a (?:character )?level thereafter, your hit point maximum increases by an additional 2"
    )
    if "twice your" in passage.text and (found := re.search(each_level, passage.sentence, re.I)):
        yield Benefit(Topic.HIT_POINTS, found[0], [])  # the sentence before it has said this too


def _flat_bonus(passage: Passage) -> Iterator[Benefit]:
    for stat, pattern in _BONUSES.items():
        if bonus := re.fullmatch(rf"{_FROM_LEVEL}{pattern}{_WHILE_WORN}\.", passage.sentence, re.I):
            when = f"worn('{fold(bonus['worn'])}')" if bonus["worn"] else ""
            rule = ModifyDraft(
                stat,
                add=int(bonus["amount"]),
                when=f"not {when}" if bonus["bare"] else when,
                level=int(bonus["level"] or 0),
            )
            yield Benefit(topic_of_change(rule), bonus[0], [rule])


def _armor_class(passage: Passage) -> Iterator[Benefit]:
    """Natural armor, and defense without armor."""
    sentence = passage.sentence
    found = re.search(r"your? (?:a )?(?:base )?(?:AC|Armor Class) (?:is|equals|of) (1\d)\b([^.(]*)", sentence, re.I)
    if not found or re.search(r"\b(?:until|for \d|form|transform)|proficiency|level", sentence, re.I):
        return
    bare = [slot for slot in (Tag.ARMOR, Tag.SHIELD) if re.search(rf"(?:n['’]t|not|no) [\w ]*{slot}", sentence, re.I)]
    if found[2].strip() and not bare:
        return
    rule = ModifyDraft("ac", base=" + ".join([found[1], *abilities_in(found[2], passage.known)]))
    if "would leave you with a lower" not in passage.text:
        rule = replace(rule, when=" and ".join(f"not worn('{slot}')" for slot in bare))
    yield Benefit(Topic.ARMOR_CLASS, found[0], [rule])


def _senses(passage: Passage) -> Iterator[Benefit]:
    sentence = passage.sentence
    if is_conditional(sentence.replace("as if", "")):
        return
    reach = r"(?:(?:out |up )?to |with |of |in )?(?:a (?:range|radius|distance) of )?(\d{1,3})[ -]f\w+"
    for sense in SENSES:
        if found := re.search(rf"{_YOU_HAVE}{sense},? {reach}", sentence, re.I):
            words_read = found[0][found[0].lower().rindex(sense) :]
            yield Benefit(Topic.SENSES, words_read, [ModifyDraft(sense, base=int(found[1]))])
    if found := re.search(r"\byou can see in dim light within (\d{1,3}) f.*", sentence, re.I):
        yield Benefit(Topic.SENSES, found[0], [ModifyDraft("darkvision", base=int(found[1]))])


def other_speeds(sentence: str) -> Iterator[Benefit]:
    """Speeds such as "a climbing speed of 20 feet"."""
    for way in _WAYS:
        pattern = rf"\b{way}\w* speed (?:of |is )?(?:(\d{{1,3}})|equal to your (?:current |base )?(?:walking )?speed)"
        if found := re.search(pattern, sentence, re.I):
            feet = int(found[1]) if found[1] else Stat.SPEED.value
            yield Benefit(Topic.OTHER_SPEEDS, found[0], [ModifyDraft(Family.SPEED.of(way), base=feet)])


def _speeds(passage: Passage) -> Iterator[Benefit]:
    sentence = passage.sentence
    is_own = re.search(
        r"(?i)\byou (?:also )?(?:have|gain)\b|\b(?:gives?|grants?|giving) you\b|^your \w+ speed is", sentence
    )
    is_limited = is_conditional(sentence) or re.search(r"(?i)\bwearing\b", passage.text) or " or " in sentence
    if is_own and not is_limited:
        yield from other_speeds(sentence)


def _resistances(passage: Passage) -> Iterator[Benefit]:
    kind = f"(?:{'|'.join(words().damage_types)})(?: damage)?"
    kinds = rf"{kind}(?:(?:,|,? and)(?: to)? {kind}){{0,12}}"
    starts = rf"(?:{_YOU_HAVE}|\byou are (?:also )?)"
    found = re.search(
        rf"{starts}(resistan(?:ce|t) (?:to|against) (?:both )?{kinds})(?<=damage)(?=[.;]|,? (?:and|as well) )",
        passage.sentence,
        re.I,
    )
    if found and not is_conditional(passage.sentence):
        resisted = [Family.RESISTS.of(name) for name in words().damage_types if name in found[1].lower()]
        yield Benefit(Topic.RESISTANCE, found[1], [GrantDraft(resisted)])


def _immunities(passage: Passage) -> Iterator[Benefit]:
    """To damage, to conditions and to disease."""
    sentence, endings = passage.sentence, words().immunities | {name: name for name in words().damage_types}
    if is_conditional(sentence):
        return
    if found := re.search(r"\bmagic can(?:['’]t|not) put you to sleep", sentence, re.I):
        yield Benefit(Topic.IMMUNITY, found[0], [GrantDraft([Family.IMMUNE.of(endings["sleep"])])])
    one = rf"(?:the |being )?(?:{'|'.join(endings)})(?: damage| conditions?)?"
    several = rf"{one}(?:(?:,|,? and|,? or)(?: to)? {one}){{0,12}}"
    starts = rf"(?:{_YOU_HAVE}|\byou(?: are|['’]re) (?:also )?|\byou (?=can))"
    if found := re.search(
        rf"{starts}((?:immun(?:e|ity) to|can(?:['’]t|not) be) {several})(?=[.;]|,? (?:and|as well) )", sentence, re.I
    ):
        named = dict.fromkeys(endings[word] for word in re.findall(r"\w+", found[1].lower()) if word in endings)
        yield Benefit(Topic.IMMUNITY, found[1], [GrantDraft([Family.IMMUNE.of(name) for name in named])])


def _weapon_ability(passage: Passage) -> Iterator[Benefit]:
    """For a feature that lets some weapons be used with another ability."""
    usual = r"(?:your )?Strength or Dexterity(?: modifier)?"
    found = re.search(
        rf"use your ({ABILITY}) modifier,? instead of {usual},? for the attack and damage", passage.sentence
    )
    limits = (tag for pattern, tag in words().weapon_limits.items() if re.search(pattern, passage.text, re.I))
    if found and (limit := next(limits, "")):
        weapons = [Tag.WEAPON, "!unarmed", limit]
        ability = passage.known.abilities[found[1].lower()]
        yield Benefit(Topic.WEAPON_ABILITY, found[0], [ModifyDraft(UseStat.MOD, base=ability, applies_to=weapons)])


def _natural_weapon(passage: Passage) -> Iterator[Benefit]:
    """Claws, horns and the like, if they are always at hand and never change."""
    found = next(filter(None, (pattern.search(passage.sentence) for pattern in _NATURAL_DAMAGE)), None)
    if not found or found["type"].lower() not in words().damage_types:
        return
    if "unarmed strike" in passage.text.lower() and not re.search(r"(?i)\b(?:while|until|level)\b", passage.text):
        says_more = len(sentences(passage.text)) > 2  # so its row keeps the line of the whole feature
        strike = ActionDraft(
            id="strike",
            takes=ActionType.ATTACK,
            summary=None if says_more else "",
            attack="melee",
            range="5 ft",
            damage=found["dice"],
            damage_type=found["type"].lower(),
            tags=[Tag.WEAPON, "unarmed", Tag.PROFICIENT],
        )
        yield Benefit(Topic.NATURAL_WEAPON, found[0], [strike])


READERS = (
    BenefitReader("instead of", _weapon_ability, always=False),
    BenefitReader("strength modifier", _natural_weapon, always=False),
    BenefitReader("attack twice", _extra_attack, always=False),
    BenefitReader("increase", _increase),
    BenefitReader("proficiency", _training),
    BenefitReader("training", _training),
    BenefitReader("hit point maximum", _hit_points),
    BenefitReader("bonus to", _flat_bonus),
    BenefitReader("speed increases", _flat_bonus),
    BenefitReader(" 1", _armor_class),
    *(BenefitReader(clue, _senses) for clue in (*SENSES, "dim light")),
    BenefitReader("speed", _speeds),
    BenefitReader("resistan", _resistances),
    *(BenefitReader(clue, _immunities) for clue in ("immun", "t be ", "to sleep")),
)
