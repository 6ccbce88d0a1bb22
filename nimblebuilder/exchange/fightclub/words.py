"""How Fight Club's numbers and letters read in our packs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from msgspec import Struct

from nimblebuilder.entries.words import load_words

TOOL = "Fight Club"
_Word = TypeVar("_Word")


class FightClubWords(Struct, frozen=True):
    """A compendium has the keys of each table. A character has numbers, which count its rows from 1."""

    hit_dice: list[int]
    schools: dict[str, str]
    damage_types: dict[str, str]
    item_types: dict[str, str]
    properties: dict[str, str]  # a character has them as bits, the first being the lowest
    bonuses: dict[str, tuple[str, list[str]]]  # a stat, and the attacks or spells that it is changed for
    sizes: dict[str, str]
    resets: dict[str, str]
    magic_types: list[str]
    subclass_slots: str  # the table of a subclass that casts, if its file has none
    left_out: dict[str, str]  # what a compendium lists that is no part of a character
    playtest: str  # a pattern for the name of such a book, or of its entries
    options: dict[str, str]  # the tag for each heading that an option's name may start with
    flavor: str  # a pattern for the names of features that hold no rule
    rule_words: str  # for a text that holds one
    subclass_titles: str  # and for the features that ask for a subclass
    title_words: list[str]  # that those may have, besides the words that any subclass's name may


@cache
def fight_club_words() -> FightClubWords:
    return load_words("fightclub", FightClubWords)


def row_of(table: Mapping[str, _Word], code: str) -> _Word | None:
    """By its key, or by its number."""
    if re.fullmatch(r"[0-9]{1,3}", code) and 0 < int(code) <= len(table):
        return [*table.values()][int(code) - 1]
    return table.get(code.lower())


def without_marks(name: str) -> str:
    """Without what compendiums add to a name: "(UA)", "(HB)", "[2024]" or a star."""
    plain = re.sub(r" ?(?:\((?:UA|HB|TP|Legacy)\b[^()]*\)|\[\d{4}\]|\*+$)", "", " ".join(name.split())[:300])
    return plain.strip()


def is_flavor(name: str) -> bool:
    return bool(re.fullmatch(fight_club_words().flavor, without_marks(name).lower().rstrip("?")))


def option_in(name: str) -> tuple[str, str]:
    """The tag and the name of an option such as "Invocation: Eyes of Night". Any other name has no tag."""
    heading, _, own = name.partition(": ")
    tag = fight_club_words().options.get(heading.lower(), "") if own else ""
    return tag, own if tag else name


def has_rule_words(text: str) -> bool:
    return bool(re.search(fight_club_words().rule_words, text.lower()))
