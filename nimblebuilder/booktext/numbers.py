"""Numbers and abilities, as books spell them."""

from __future__ import annotations

import re

from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.notation.dice import DiceError, parse_dice

ABILITY = "Strength|Dexterity|Constitution|Intelligence|Wisdom|Charisma"
COUNTS = {"a": 1, "an": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6}
COUNTS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "twenty": 20}
NUMBER = rf"\d{{1,4}}|{'|'.join(sorted(COUNTS, key=len, reverse=True))}"
DICE = r"\d{1,3}d\d{1,3}(?: ?\+ ?\d{1,3}(?![\dd]))?"


def count_of(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS[word.lower()]


def valid_dice(text: str) -> str:
    """The dice as we write them, or nothing if the text is not dice."""
    try:
        return str(parse_dice(text))
    except DiceError:
        return ""


def abilities_in(text: str, known: BuiltInIndex) -> list[str]:
    """The id of each ability that the text names, in order."""
    return [known.abilities[name.lower()] for name in re.findall(ABILITY, text, re.I)]
