"""What people write into a box of text: speeds, senses, classes, attacks and lists."""

from __future__ import annotations

import re

from nimblebuilder.booktext.items import WeaponText
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import ForeignAttack, ForeignClass, number_in, one_line
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Family, Stat

MAX_BOX = 20_000
_BY_ONE_LETTER = ("slashing", "piercing", "bludgeoning")
_LEVEL_WORDS = re.compile(r"(?i)\b(?:level|lvl|lv)s?(?![a-z])\.?:?|(?<=\d)(?:st|nd|rd|th)\b")
_WAY = r"\b(burrow|climb|fly|swim)"
_DISTANCE = r"(?<![\d.])(\d{1,3}(?:[.,]5)?) ?(m\b|met)?"
_FEET_IN_A_METER = 10 / 3  # as the translated books reckon


def _feet(found: re.Match[str]) -> int:
    return round(float(found[1].replace(",", ".")) * (_FEET_IN_A_METER if found[2] else 1))


def speeds_in(text: str) -> dict[str, int]:
    """By stat, from such as "30 ft., fly 50 ft." or "25 (40 swimming)"."""
    speeds: dict[str, int] = {}
    for part in re.split(r"[;/\n]|,(?!5)|\((?=\w* ?\d)", text.lower()[:500]):
        if distance := re.search(_DISTANCE, part):
            way = re.search(_WAY, part)
            speeds.setdefault(Family.SPEED.of(way[1]) if way else Stat.SPEED.value, _feet(distance))
    return speeds


def distances_in(text: str) -> dict[str, int]:
    """By sense, from such as "Darkvision 60 ft"."""
    found = ((sense, re.search(rf"{sense}\W{{0,3}}{_DISTANCE}", text.lower()[:5000])) for sense in vocabulary().senses)
    return {sense: _feet(distance) for sense, distance in found if distance}


def classes_in(text: str, levels: str = "") -> list[ForeignClass]:
    """From such as "Fighter 3 / Rog 2", "5th level wizard" or "Bard/Rogue 3/2". `levels` may be in a box of their own.

    A name is all the words that stand with a level, and so may hold a subclass. With no level, a class has 0.
    """
    plain = _LEVEL_WORDS.sub(" ", text[:300])
    parts = [part for part in re.split(r"[/,;&|+\n]|\band\b", plain) if part.strip()]
    if len(parts) == 1 and plain.strip()[:1].isalpha() and len(re.findall(r"\d+", plain)) > 1:
        parts = re.findall(r"\D+\d*", plain.strip())
    names = [" ".join(re.sub(r"[\d()\[\]:]| - ", " ", part).split()) for part in parts]
    numbers = [int(found[0]) if (found := re.search(r"\d{1,3}", part)) else 0 for part in parts]
    named = [name for name in names if name]
    apart = [*filter(None, numbers)] or [int(number) for number in re.findall(r"\d{1,3}", levels)]
    if len(apart) == len(named):
        return [ForeignClass(name=name, levels=count) for name, count in zip(named, apart, strict=True)]
    if len(apart) == 1 and named:
        return [ForeignClass(name=" / ".join(named), levels=apart[0])]
    classes: list[ForeignClass] = []
    for name, count in zip(names, numbers, strict=True):
        if name and (count or not classes):
            classes.append(ForeignClass(name=name, levels=count))
        elif name:
            classes[-1].name += f" {name}"
    return classes


def typed_attack(name: str, to_hit: str, damage: str, notes: str = "") -> ForeignAttack:
    """From such as "+5" and "1d8 + 3 S". A bonus in words, as in "1d8 + dex", is not a stated number."""
    text = " ".join(damage.lower().replace("−", "-").split())[:200]
    dice = re.match(r"(\d{0,2}) ?d ?(\d{1,2})(?: ?([-+]) ?(\d{1,2})(?! ?d|\d| ?[-+]))?", text)
    bonus = None if re.search(r"(?i)dc|sav", to_hit) else number_in("".join(to_hit.split()))
    if not dice:
        return ForeignAttack(one_line(name), bonus)
    said, kinds = re.findall(r"[a-z]+", text[dice.end() :]), [*_BY_ONE_LETTER, *words().damage_types]
    kind = next((kind for word in said for kind in kinds if kind.startswith(word)), "")
    properties = [word for word in words().weapon_properties if word in notes.lower()]
    mastery = next((word for word in words().masteries if word in re.findall(r"\w+", notes.lower())), "")
    is_ranged = "ammunition" in properties
    weapon = WeaponText(f"{dice[1] or 1}d{dice[2]}", kind, False, is_ranged, properties=properties, mastery=mastery)
    return ForeignAttack(one_line(name), bonus, int(dice[3] + dice[4]) if dice[3] else None, weapon=weapon)


def lines_in(text: str) -> list[str]:
    """People also part things with a long run of spaces, and programs write out the sign for a new line."""
    parts = re.split(r"\n|\\n|\s{4,}|•", text[:MAX_BOX])
    return [line for part in parts if (line := " ".join(part.split()).strip("-*–·◦▪ "))]
