"""How the words of books read in our packs. They are data, in `resources/words`, as are those of each other tool."""

from __future__ import annotations

from functools import cache
from typing import TypeVar

import msgspec
from msgspec import Struct

from nimblebuilder.files import bundled

_Words = TypeVar("_Words")


class SharedPool(Struct, frozen=True):
    """Uses that several features draw on. `entries` are ours that hold them; `stats` are Aurora's counts of them."""

    spent_as: list[str]
    name: str = ""
    entries: list[str] = []
    stats: list[str] = []
    per: str = "long-rest"
    die: str = ""  # a formula for the size of its dice, if it holds dice


class ImprovementWords(Struct, frozen=True):
    """The choice between an ability increase and a feat, as the built-in classes ask it."""

    id: str
    label: str
    options: list[str] = msgspec.field(name="from")


class BookWords(Struct, frozen=True):
    """The contents of `resources/words/books.json`."""

    game: str
    core_books: str
    newer_books: str
    newer_edition: str
    no_roll_to_hit: str  # the id of that module
    schools: list[str]
    damage_types: list[str]
    immunities: dict[str, str]  # what else one can be immune to, and the end of our id for it
    rarities: list[str]
    weapon_properties: list[str]
    weapon_limits: dict[str, str]
    armor: dict[str, str]
    masteries: list[str]
    progressions_by_height: dict[str, int]  # the highest slot that a class's table needs, to count like that one
    pact_progression: str
    tool_groups: dict[str, str]  # the tag of the tools that a word offers a choice of
    usual_bases: list[str]  # what a magic weapon or armor is made from, until the player says
    names: dict[str, str]  # our name for what books and tools call something else
    namesakes: str  # a pattern for those whose names the SRDs leave off their spells and items
    groups: dict[str, list[str]]
    feat_tags: dict[str, list[str]]
    mental_abilities: list[str]
    useful_abilities: list[str]
    useful_picks: list[str]
    pools: list[SharedPool]
    improvement: ImprovementWords
    any_feat: list[str]  # what a feat that comes with an origin is chosen from
    own_background: str
    instead_of_kit: str


def load_words(name: str, shape: type[_Words]) -> _Words:
    """Read `resources/words/<name>.json`."""
    return msgspec.json.decode((bundled("resources") / "words" / f"{name}.json").read_bytes(), type=shape)


@cache
def words() -> BookWords:
    return load_words("books", BookWords)
