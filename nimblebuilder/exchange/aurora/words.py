"""How Aurora's ids and stats read in our packs."""

from __future__ import annotations

from functools import cache

from msgspec import Struct

from nimblebuilder.entries.words import load_words
from nimblebuilder.files import Json


class AuroraWords(Struct, frozen=True):
    """The contents of `resources/words/aurora.json`."""

    always: str
    never: str
    always_by_edition: dict[str, list[str]]
    supports: dict[str, dict[str, str]]
    stats: dict[str, str]
    values: dict[str, list[str]]
    equipped: dict[str, str]
    flags: str
    core_ids: str
    id_words: dict[str, str]
    subclasses: dict[str, str]
    bases: list[str]
    ranges: list[str]
    rules: dict[str, Json]
    of_ability: dict[str, Json]
    of_use: dict[str, str]
    uses: dict[str, list[str]]
    held: dict[str, str]
    left_out: dict[str, str]
    unmet: str
    optional_features: str  # the category of the items that switch them on
    optional_gear: str  # a pattern for the ids and categories of what a core book leaves to the GM
    item_tags: dict[str, list[str]]
    spell_words: dict[str, str]
    multiclass: dict[str, str]
    grants: dict[str, Json]
    not_content: list[str]
    topics: dict[str, str]  # for each `Topic`, a pattern for the stats, or the types and ids, that state it


@cache
def aurora_words() -> AuroraWords:
    return load_words("aurora", AuroraWords)
