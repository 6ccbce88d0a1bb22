"""How the words of books and of other tools read in our packs. They are kept in `resources/import-words.json`."""

from __future__ import annotations

from functools import cache

import msgspec
from msgspec import Struct

from nimblebuilder.files import Json, bundled


class Pool(Struct, frozen=True):
    """Uses that several features draw on. `entries` are ours that hold them; `stats` are Aurora's counts of them."""

    spent_as: list[str]
    name: str = ""
    entries: list[str] = []
    stats: list[str] = []
    per: str = "long-rest"


class Aurora(Struct, frozen=True):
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
    item_tags: dict[str, list[str]]
    spell_words: dict[str, str]
    multiclass: dict[str, str]
    grants: dict[str, Json]
    not_content: list[str]


class FiveTools(Struct, frozen=True):
    core: list[str]
    newer: str
    schools: dict[str, str]
    damage_types: dict[str, str]
    properties: dict[str, str]
    armor: dict[str, str]
    progressions: dict[str, str]
    feature_tags: dict[str, str]
    any: dict[str, str]
    training: dict[str, tuple[str, str]]
    states: dict[str, str]
    durations: dict[str, str]
    item_tags: dict[str, list[str]]
    gear: dict[str, list[str]]
    bonuses: dict[str, tuple[str, list[str]]]
    opens: dict[str, str]
    lineage: Json
    folded: list[str]
    not_traits: list[str]
    books: dict[str, str]
    left_out: dict[str, str]


class Words(Struct, frozen=True):
    game: str
    core_books: str
    newer_books: str
    newer_edition: str
    no_roll_to_hit: str  # the id of that module
    schools: list[str]
    damage_types: list[str]
    rarities: list[str]
    weapon_properties: list[str]
    weapon_limits: dict[str, str]
    armor: dict[str, str]
    names: dict[str, str]
    groups: dict[str, list[str]]
    feat_tags: dict[str, list[str]]
    mental_abilities: list[str]
    useful_abilities: list[str]
    useful_picks: list[str]
    pools: list[Pool]
    improvement: Json
    any_feat: list[str]  # what a feat that comes with an origin is chosen from
    own_background: str
    instead_of_kit: str
    aurora: Aurora
    fivetools: FiveTools


@cache
def words() -> Words:
    return msgspec.json.decode((bundled("resources") / "import-words.json").read_bytes(), type=Words)
