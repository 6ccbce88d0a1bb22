"""Amounts as books word them, such as "1d8 + half your druid level", as dice and a formula."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.booktext.numbers import ABILITY, COUNTS, count_of
from nimblebuilder.entries.rules import Quantity, as_quantity
from nimblebuilder.model.words import Local, Stat, UseStat

_NAMED = {
    rf"(?:your )?(?P<ability>{ABILITY}) modifier": "",
    r"(?:your )?(?:proficiency bonus|PB\b)": Stat.PROFICIENCY,
    r"(?:the|this) spell['’]s level|the (?:level of the spell|spell level|slot['’]s level)": UseStat.SPELL_LEVEL,
    r"your spell ?casting (?:ability )?modifier": Local.EFFECT_MOD,
    r"your (?:character )?level(?! in)": Local.LEVEL,
    r"your (?:\w+ level|level in this class)": Local.CLASS_LEVEL,
}
_COUNT = rf"\d{{1,2}}|{'|'.join(COUNTS)}"
_TIMES = rf"(?:(?P<half>half) (?:of )?|(?P<twice>twice|double) |\(?(?P<times>{_COUNT}) (?:times|[×x]) )?"
_TERMS = [
    (re.compile(rf"{_TIMES}(?:{pattern})(?: ?× ?(?P<by>\d))?(?P<up>,? \(?round(?:ed)? up\)?)?", re.I), name)
    for pattern, name in _NAMED.items()
]
_ABOVE = re.compile(r"(\d{1,2}) for each (?:spell |slot )?level above (\d)(?:\w\w)?", re.I)
_PLAIN = re.compile(r"(?:(?P<dice>\d{1,2}d(?:4|6|8|10|12|20))\b|\+?(?P<number>\d{1,3})\b)", re.I)
_PLUS = re.compile(r"(?:,? \(?round(?:ed)? down\)?)?(?: \([^()]{1,20}\))? ?(?:\+|plus) ?", re.I)
_LEAST = re.compile(r",? \(?(?:with )?(?:a )?minimum (?:bonus )?of \+?(\d|one)", re.I)
RAISES_DICE = re.compile(r"(?i)\b(?:increases?|becomes?)\b.*\dd\d")
_GOES_ON = re.compile(r" (?:per|for each|for every|times|multiplied|minus|divided|or your)\b(?! turn| round)| ?[+×]")


@dataclass(frozen=True)
class StatedAmount:
    """`words` are those that it was read from."""

    dice: str
    formula: str
    words: str

    @property
    def template(self) -> str:
        """As a rule's dice are written."""
        number = self.formula if self.formula.isdecimal() or not self.formula else f"{{{self.formula}}}"
        return "+".join(filter(None, [self.dice, number]))

    @property
    def quantity(self) -> Quantity:
        return as_quantity(self.formula)


def amount_at(text: str) -> StatedAmount | None:
    """The amount that the text starts with. None if any part of it is not understood."""
    dice, terms, end = list[str](), list[str](), 0
    while True:
        if named := _named_term(text, end):
            term, end = named
            terms.append(term)
        elif plain := _PLAIN.match(text, end):
            (dice if plain["dice"] else terms).append((plain["dice"] or plain["number"]).lower())
            end = plain.end()
        else:
            return None
        if not (plus := _PLUS.match(text, end)):
            break
        end = plus.end()
    if _GOES_ON.match(text, end):
        return None
    formula = " + ".join(terms)
    if (least := _LEAST.match(text, end)) and not dice:
        formula, end = f"max({count_of(least[1])}, {formula})", least.end()
    return StatedAmount("+".join(dice), formula, text[:end])


def _named_term(text: str, start: int) -> tuple[str, int] | None:
    """Its formula, and where it ends."""
    if above := _ABOVE.match(text, start):
        return f"{above[1]} * ({UseStat.SPELL_LEVEL} - {above[2]})", above.end()
    for pattern, name in _TERMS:
        if found := pattern.match(text, start):
            name = str(name) or found["ability"][:3].lower()
            if found["half"]:
                return f"ceil({name} / 2)" if found["up"] else f"{name} // 2", found.end()
            times = 2 if found["twice"] else count_of(found["times"] or found["by"] or "1")
            return name if times == 1 else f"{times} * {name}", found.end()
    return None


def amount_after(lead: str, text: str) -> tuple[StatedAmount, re.Match[str]] | None:
    """The first amount that follows some words, and the match of those words."""
    for found in re.finditer(lead, text, re.I):
        if amount := amount_at(text[found.end() :]):
            return amount, found
    return None


def growing(dice: str, text: str) -> str | None:
    """The dice as a template that follows the levels at which the text raises them. None if that is not plain."""
    later = [line for line in re.split(r"(?<=\.)\s", text) if RAISES_DICE.search(line)]
    if not later:
        return dice
    raised = re.findall(r"(\d{1,2})d(\d{1,2})", re.sub(r"(?i)from \d+d\d+", "", " ".join(later)))
    levels = [int(a or b) for a, b in re.findall(r"(\d{1,2})(?:th|rd|nd)\b|levels? (\d{1,2})", " ".join(later))]
    first = re.fullmatch(r"(\d+)d(\d+)", dice)
    if not first or len(raised) != len(levels) or re.search(r"(?i)increases? by", " ".join(later)):
        return None
    stat = Local.CLASS_LEVEL

    def part(place: int) -> str:
        steps = ", ".join(f"{level}, {each[place]}" for level, each in zip(levels, raised, strict=True))
        is_steady = all(each[place] == first[place + 1] for each in raised)
        return first[place + 1] if is_steady else f"{{step({stat}, 1, {first[place + 1]}, {steps})}}"

    return f"{part(0)}d{part(1)}"
