"""The dice, saves, attacks and areas that a text names."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.booktext.numbers import ABILITY, DICE, valid_dice
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.words import words

_PLUS_MODIFIER = r"(?P<mod> (?:\+|plus) your spellcasting ability modifier)?"

_TYPES = "|".join(words().damage_types)

_DAMAGE = [
    re.compile(
        rf"(?P<dice>{DICE}){_PLUS_MODIFIER}\)? (?:extra )?(?:(?P<type>{_TYPES})(?:,? (?:or )?(?:{_TYPES}))* )?damage",
        re.I,
    ),
    re.compile(
        rf"(?:(?P<type>{_TYPES}) )?damage (?:of (?:the|that) \w+ \w+ )?equal to (?P<dice>{DICE}){_PLUS_MODIFIER}", re.I
    ),
    re.compile(rf"base damage is (?P<dice>{DICE}){_PLUS_MODIFIER}", re.I),
]

_HEALING = [
    re.compile(rf"(?:regains?|restores?) (?:a number of )?hit points equal to (?P<dice>{DICE}){_PLUS_MODIFIER}", re.I),
    re.compile(rf"(?:regains?|restores?) (?P<dice>{DICE}){_PLUS_MODIFIER} hit points", re.I),
]

_SAVE = re.compile(
    rf"\b(?:makes?|making|succeeds? on|fails?|attempts?) (?:an?|the|a successful) (?:DC \d+ )?({ABILITY}) sav", re.I
)

_AREA = re.compile(
    r"\b(\d{1,5})[- ]foot[- ](?:(radius)|(cone|cube|line|square|sphere|emanation)|long(?:, \d+-foot-wide)? (line))",
    re.I,
)


@dataclass(frozen=True)
class StatedRoll:
    """Dice that a text says to roll. `written` is the dice as the text has them."""

    written: str
    dice: str
    damage_type: str = ""


def _first_roll(patterns: list[re.Pattern[str]], text: str) -> StatedRoll | None:
    found = min(filter(None, (pattern.search(text) for pattern in patterns)), key=re.Match.start, default=None)
    if not found or not (dice := valid_dice(found["dice"])):
        return None
    kind = (found.groupdict().get("type") or "").lower() if len(re.findall(_TYPES, found[0], re.I)) == 1 else ""
    return StatedRoll(found["dice"] + (found["mod"] or ""), dice + ("+{mod}" if found["mod"] else ""), kind)


def damage_in(text: str) -> StatedRoll | None:
    """The first damage that the text deals."""
    return _first_roll(_DAMAGE, text)


def healing_in(text: str) -> StatedRoll | None:
    return _first_roll(_HEALING, text)


def save_in(text: str, known: BuiltInIndex) -> str:
    """The id of the ability of the first save that it forces, or nothing."""
    return known.abilities[found[1].lower()] if (found := _SAVE.search(text)) else ""


def attack_in(text: str) -> str:
    """ "melee" or "ranged" for a spell attack, or nothing."""
    return found[1].lower() if (found := re.search(r"\b(melee|ranged) spell attack", text, re.I)) else ""


def area_in(text: str) -> str:
    """Such as "20 ft radius", or nothing."""
    return f"{found[1]} ft {next(filter(None, found.groups()[1:])).lower()}" if (found := _AREA.search(text)) else ""
