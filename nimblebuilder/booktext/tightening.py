"""Say a sentence of a rule in fewer words, without changing what it allows."""

from __future__ import annotations

import re

_A_COST = r"(?:an?|your) (?:bonus |magic |utilize )?(?:re)?action"
_COSTS = [
    (rf"^(?:as {_A_COST}|for \d+ (?:AP|s)|as a \d+ (?:AP|s) reaction)(?: on your turn)?, ", ""),
    (rf"\b(?:(?:use|take) {_A_COST}|spend \d+ (?:AP|s))(?: on your turn)? to ", ""),
    (rf"(?<!than),? (?:as {_A_COST}|for \d+ (?:AP|s)|as a \d+ (?:AP|s) reaction)(?=$| to )", ""),
    (r"\b(?:spend|expend) (?:\d+|one|a) (?:use of (?:your )?[A-Z]\w+ \w+|\w+ points?|ki) to ", ""),
]
_SHORTER = [
    (r"\byour walking speed\b", "your speed"),
    (r"\bwhenever\b", "when"),
    (r"^(?:for the (?:spell['’]s )?duration|until the spell ends|on your turn|thanks to [^,]+), ", ""),
    (r"^while (?:you are |you['’]re )?(?:wearing|holding|you wear|you hold) (?:this|these|it|the)[^,]{0,25}, ", ""),
    (r" while (?:you (?:wear|hold)|wearing|holding) (?:this|these|it)[\w ]{0,20}$", ""),
    (r",? (?:for the duration|until the spell ends)", ""),
    (r",? potentially (?:turning|causing|changing)[^,;]*", ""),
    (r" (?:that )?you can see(?= within| in range)", ""),
    (r"(?<= ft) of (?:you|yourself)\b(?! who| that)", ""),
    (r" of your choice| \(your choice\)| in range", ""),
    (r"\b(?:magically|immediately|effectively|instantly) ", ""),
    (r"\ban ability check\b", "a check"),
    (r"\bability (checks?)\b", r"\1"),
    (r"\bwhen you make an? ((?:\w+ or )?\w+ (?:check|save)),", r"on a \1,"),
    (r"\bon a (?=[AEIOU])", "on an "),
    (r"\b(?:once (?:per turn|during each of your turns),? )when you hit\b", "once a turn, on a hit"),
    (r"\bwhen you hit\b(?= [^,]*,)", "on a hit"),
    (r"(?<=on a hit) (?:a creature|a target)?(?: ?with an attack(?: roll)?(?=,))?", " "),
    (r"\bwhen you score a critical hit\b", "on a crit"),
    (r"\ba critical hit\b", "a crit"),
    (r"\bmakes an attack(?: roll)? against you\b", "attacks you"),
    (r" before the spell ends| on your turn(?=[,.]| and|$)|,? and you must use the new roll| that you wield", ""),
    (r" for the purpose of overcoming resistance and immunity to nonmagical attacks and damage", ""),
    (r"\bwhen determining your carrying capacity.*", "for carrying"),
    (r"\bbludgeoning, piercing,? and slashing\b", "bludgeoning/piercing/slashing"),
    (r" to an unoccupied space(?: that)?(?: you can see)?(?=$|,| within)", ""),
    (r" until (?:the end of (?:the current|that) turn)", " that turn"),
    (r"\b(?:give yourself|do so with) (?=advantage)", ""),
    (r"\bup to (?=\d+ ft)", ""),
    (r"\ba (walk|climb|swimm|fly|burrow)ing speed of (\d+ ft)", r"a \2 \1ing speed"),
    (r"\byour (\w+) increases by (?=\d)", r"\1 +"),
    (r"\bcast the (\w+(?: \w+){0,3}) spell(?= without| once|,|$)", r"cast \1"),
    (r"\battack roll(s?)\b", r"attack\1"),
    (r"\bdamage rolls?\b", "damage"),
    (r"\b(?:STR|DEX|CON|INT|WIS|CHA) \(([A-Z][\w ]+)\)", r"\1"),
    (r"\bonce (?:per turn|on each of your turns)\b", "once a turn"),
    (r"\ban? (\+\d+) bonus to (?:your )?", r"\1 to "),
    (r"\ban extra (?=\d)", "+"),
    (r"\b(?:gain|have) resistance (?:to|against) ", "resist "),
    (r"\bto avoid or end the (\w+) condition(?: on yourself)?", r"against being \1"),
    (r"\bthe (\w+) condition\b", r"\1"),
    (r"\ba number of (\w+) equal to", r"\1 equal to"),
    (r"\b(?:with a range of|to a (?:distance|range) of|out to)(?= \d)", "to"),
    (r"\bwithout (?:expending|using) a spell slot", "without a slot"),
    (r"\bwhen you (?:finish|complete) an? ", "after a "),
    (r"\bwhen you (?:are|['’]re) hit\b", "when hit"),
    (r" (?:that )?you make(?= to| with| against|$)", ""),
    (r"\broll an? (d\d+) and add (?:it|the number rolled) to", r"add a \1 to"),
    (r"\bchoose to ", ""),
    (r" +(?=[ ,])", ""),
    (r", you can (?:also )?", ": "),
    (r"^you (?:can (?:also )?|gain (?=\+|\d|adv|resist)|have (?=\+|(?:dis)?adv|resist|\w+sight))", ""),
    (r"^you (?=resist)", ""),
    (r",? and you (?:can |have (?=(?:dis)?adv)|(?=resist))", "; "),
]
_OPENER = re.compile(r"^(?:Your?|When|While|If|After|Before|Once|The|An?|At|On|For|Each|Any)\b")
_COMPILED_COSTS = [(re.compile(pattern, re.I), short) for pattern, short in _COSTS]
_COMPILED = [(re.compile(pattern, re.I), short) for pattern, short in _SHORTER]


def tightened(sentence: str, has_a_cost: bool = False) -> str:
    """`sentence` is abbreviated already. If its row `has_a_cost`, then its words for that go too."""
    words = sentence.rstrip(". ")
    for pattern, short in [*_COMPILED_COSTS, *_COMPILED] if has_a_cost else _COMPILED:
        words = pattern.sub(short, words)
    return _OPENER.sub(lambda found: found[0].lower(), words)
