"""Which box of each official sheet holds what."""

from __future__ import annotations

from functools import cache

from msgspec import Struct, field

from nimblebuilder.entries.words import load_words


class Layout(Struct, frozen=True, kw_only=True):
    """One edition's sheet. It is known by its `telltale` boxes."""

    edition: str
    telltale: list[str]
    boxes: dict[str, list[str]]  # by what they hold
    scores: dict[str, tuple[str, str]]  # the score and the modifier, which players often swap
    ranks: dict[str, tuple[str, str]]  # for each save and skill: its number, and its tick
    attacks: list[tuple[str, str, str, str]]  # name, to hit, damage and notes
    coins: dict[str, str]
    armor: dict[str, str]  # the tick for each training
    slots: list[list[str]]  # for each level: the total, and then what is expended, as a number or as ticks
    spells: list[tuple[int, str, str]] = field(default_factory=list)  # level, name, and the tick for prepared
    spell_rows: dict[str, str] = field(default_factory=dict)  # or else columns of numbered boxes
    looks: dict[str, str]  # these three are by label
    personality: dict[str, str]
    notes: dict[str, str]


class OfficialWords(Struct, frozen=True):
    """The contents of `resources/words/official.json`."""

    layouts: list[Layout]


@cache
def layouts() -> list[Layout]:
    return load_words("official", OfficialWords).layouts
