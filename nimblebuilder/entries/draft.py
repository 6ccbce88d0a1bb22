"""An entry that is being made by an importer or a reader of prose. `as_json` gives it as a pack holds it."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

from nimblebuilder.entries.fields import fields_as_json, taken_from, written_as
from nimblebuilder.entries.rules import Quantity, RuleDraft, rule_from_json
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind


@dataclass(frozen=True)
class Prerequisite:
    """A formula that a character should meet, and what to say if it does not."""

    when: str
    message: str


@dataclass(kw_only=True)
class WeaponDraft:
    """The attack that an item makes."""

    attack: str = ""
    damage: Quantity = ""
    damage_type: str = ""
    two_handed: str = ""
    range: str = ""
    note: str = ""


@dataclass(frozen=True)
class RecipeDraft:
    """The plain items that a magic one can be made from, and the one that it is until the player picks."""

    bases: list[str] = field(metadata=written_as("from"))
    usually: str
    label: str


@dataclass(frozen=True, kw_only=True)
class UpcastDraft:
    """What a spell gains for `every` slot level above its own."""

    dice: str = ""
    text: str = ""
    every: int = 1


@dataclass(frozen=True)
class AdviceDraft:
    """What "choose for me" prefers for a class."""

    abilities: list[str]
    picks: list[str]


@dataclass(frozen=True)
class TraitDraft:
    """A paragraph of a stat block that is only read."""

    name: str
    text: str


@dataclass
class RiderDraft:
    """What also comes with a hit."""

    damage: str = ""
    damage_type: str = ""
    save: str = ""
    dc: int = 0
    half: bool = False
    inflicts: list[str] = field(default_factory=list)


@dataclass
class KnownSpellDraft:
    """One of a creature's spells."""

    id: str
    slots: bool = False
    uses: int = 0
    level: int = 0
    text: str = ""


@dataclass
class SpellcastingDraft:
    """One list of a creature's spells."""

    spells: list[KnownSpellDraft]
    name: str = ""
    ability: str = ""
    dc: int | None = None
    to_hit: int | None = None
    level: int = 0
    slots: list[int] = field(default_factory=list)
    takes: str = ""
    text: str = ""


@dataclass
class CreatureActionDraft:
    """One action of a stat block. `makes` are the attacks of a multiattack, with how many of each."""

    name: str
    takes: str = ""
    recharge: str = ""
    uses: int = 0
    per: str = ""
    attack: str = ""
    to_hit: Quantity | None = None
    range: str = ""
    damage: str = ""
    damage_type: str = ""
    save: str = ""
    dc: Quantity | None = None
    text: str = ""
    makes: dict[str, Quantity] = field(default_factory=dict)
    cost: int = 1
    shares: str = ""
    half: bool = False
    area: bool = False
    inflicts: list[str] = field(default_factory=list)
    also: list[RiderDraft] = field(default_factory=list)


@dataclass(kw_only=True)
class StatBlockDraft:
    """A creature's numbers."""

    size: str
    type: str
    cr: str = ""
    ac: Quantity
    hp: Quantity
    hit_dice: str = ""
    initiative: int | None = None
    speeds: dict[str, int] = field(default_factory=dict)
    hovers: bool = False
    scores: dict[str, int] = field(default_factory=dict)
    saves: dict[str, Quantity] = field(default_factory=dict)
    skills: dict[str, Quantity] = field(default_factory=dict)
    senses: dict[str, int] = field(default_factory=dict)
    resists: list[str] = field(default_factory=list)
    immune: list[str] = field(default_factory=list)
    vulnerable: list[str] = field(default_factory=list)
    languages: str = ""
    traits: list[TraitDraft] = field(default_factory=list)
    actions: list[CreatureActionDraft] = field(default_factory=list)
    casting: list[SpellcastingDraft] = field(default_factory=list)
    legendary_actions: int = 0
    legendary_resistance: int = 0
    regenerates: int = 0


_PARTS = ("requires", "suggest", "upcast", "weapon", "made_from", "block")  # fields that are drafts of their own


@dataclass
class EntryDraft:
    """An entry of any kind, with the fields of `docs/pack-format.md`. Those that are left empty are not written.

    One that was read from JSON keeps in `others` whatever it has no plain field for, to be written back as it was.
    """

    kind: Kind
    name: str
    id: str = ""
    summary: str = ""  # a template: braces in it are formulas
    description: str = ""
    book: str = ""
    parent: str = ""
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    display: str = ""
    repeatable: bool = False
    requires: list[Prerequisite] = field(default_factory=list)
    offered_if: str = ""
    under: dict[str, dict[str, str]] = field(default_factory=dict)
    rules: list[RuleDraft] = field(default_factory=list)
    # A class
    hit_die: int = 0
    table: dict[str, dict[str, int]] = field(default_factory=dict)
    suggest: AdviceDraft | None = None
    # A spell
    level: int | None = None
    school: str = ""
    lists: list[str] = field(default_factory=list)
    takes: str = ""
    range: str = ""
    components: str = ""
    duration: str = ""
    concentration: bool = False
    ritual: bool = False
    attack: str = ""
    save: str = ""
    damage: str = ""
    damage_type: str = ""
    heal: str = ""
    stats: dict[str, Quantity] = field(default_factory=dict)
    upcast: UpcastDraft | None = None
    # An item
    rarity: str = ""
    attunement: bool = False
    price: str = ""
    weight: float = 0
    slot: str = ""
    weapon: WeaponDraft | None = None
    made_from: RecipeDraft | None = None
    # A table of spell slots
    slots: list[list[int]] = field(default_factory=list)
    multiclass_level: str = ""
    combined: str = ""
    pool: str = ""
    # A creature
    block: StatBlockDraft | None = None

    others: Json = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: Json) -> EntryDraft:
        """For an entry that has passed the schema."""
        others = copy.deepcopy(data)
        rules = [rule_from_json(rule) for rule in others.pop("rules", ())]
        kind = Kind(others.pop("kind"))
        return cls(kind, rules=rules, others=others, **taken_from(others, cls, without=(*_PARTS, "others")))

    def as_json(self) -> Json:
        written = {"id": self.id} if self.id else {}
        data = {**written, **fields_as_json(self, without=("rules", "others")), **self.others}
        if self.tags:
            data["tags"] = list(dict.fromkeys(data["tags"]))
        if self.rules:
            data["rules"] = [rule.as_json() for rule in self.rules]
        return data


@dataclass
class ParsedEntry:
    """What was made of a text. `features` are the entries that it gives, each from a level.

    `unread` names each part that should change a number, and stays as text.
    """

    entry: EntryDraft
    unread: list[str] = field(default_factory=list)
    features: list[tuple[int, EntryDraft]] = field(default_factory=list)
    parts: list[ParsedEntry] = field(default_factory=list)  # its subraces or its subclasses
