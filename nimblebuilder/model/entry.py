"""Entries, the one shape of all content."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from nimblebuilder.files import Json
from nimblebuilder.model.creature import Form, StatBlock
from nimblebuilder.model.effects import DiceText, Effect, Requirement, Spell, Weapon
from nimblebuilder.model.keys import Key
from nimblebuilder.model.play import RestChange
from nimblebuilder.model.words import COUNTS_AS, Kind, Local, Stat, Tag, UseStat
from nimblebuilder.notation.costs import Price
from nimblebuilder.notation.reading import Known, read_out
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import Duration


class Advice(Struct, frozen=True, kw_only=True):
    """What "choose for me" prefers.

    `first` are taken before `picks`. An entry and those that it would `avoid` are not taken together.
    """

    abilities: tuple[str, ...] = ()
    picks: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    alignments: tuple[str, ...] = ()


class Book(Struct, frozen=True, kw_only=True):
    """Where imported entries came from. `published` is a date, as 2017-11-21. One that is `optional` starts off."""

    name: str
    published: str = ""
    playtest: bool = False
    optional: bool = False

    @property
    def starts_off(self) -> bool:
        return self.playtest or self.optional


class Recipe(Struct, frozen=True, kw_only=True):
    """What a magic item can be made from."""

    bases: Filter = field(name="from")
    usually: str = ""
    label: str = "Item"


class SpellHolder(Struct, frozen=True, kw_only=True):
    """An item, such as a scroll, that may be had with any one of these spells in it."""

    spells: Filter = field(name="from")
    name: str
    dc: int | None = None
    to_hit: int | None = None


class Gear(Struct, frozen=True, kw_only=True):
    """The facts of an item."""

    weapon: Weapon | None = None
    slot: str = ""
    weight: int | float = 0
    price: Price | None = None
    rarity: str = ""
    attunement: bool = False
    made_from: Recipe | None = None
    holds_spell: SpellHolder | None = None


class Progression(Struct, frozen=True, kw_only=True):
    """A table of spell slots by level, and how it counts when classes are mixed."""

    slots: tuple[tuple[int, ...], ...] = ()
    pool: str = ""
    multiclass_level: str = Local.CLASS_LEVEL
    combined: str = ""

    def slots_at(self, level: int) -> tuple[int, ...]:
        """Slots for each spell level, from the 1st."""
        return self.slots[min(level, len(self.slots)) - 1] if self.slots and level > 0 else ()


class Budget(Struct, frozen=True, kw_only=True):
    """What a turn is paid in."""

    stat: str
    unit: str
    feet: str = ""
    keeps_unspent: bool = False


class Target(Struct, frozen=True, kw_only=True):
    """What odds are worked out against."""

    id: str
    name: str
    ac: int = 10
    from_ac: int | None = None  # a creature with this AC or more counts as it
    damage: str = "dice + bonus"


class Module(Struct, frozen=True, kw_only=True):
    """A variant may set the highest level and the targets too, and a ruling the targets and the rests."""

    needs: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    characters_only: bool = False  # creatures play without it
    max_level: int = 99
    budget: Budget | None = None
    targets: tuple[Target, ...] = ()
    rests: tuple[RestChange, ...] = ()


class Asks(Struct, frozen=True, kw_only=True):
    """What an effect is put on: one of the `carried` items, an entry `from` a filter, or with neither, a target.

    An item, a skill or an ability that is picked gains the `tag`. An option that is picked is held.
    """

    label: str
    carried: Filter | None = None
    options: Filter | None = field(default=None, name="from")
    tag: str = ""

    @property
    def for_a_target(self) -> bool:
        return not (self.carried or self.options)


class Switch(Struct, frozen=True, kw_only=True):
    """How an effect or a condition comes and goes. `started_by` holds the ids of spells, features, items or actions."""

    started_by: tuple[str, ...] = ()
    falls_on: Literal["you", "anyone", "foe"] = "you"
    lasts: Duration | None = None
    lasts_at: dict[int, Duration] = field(default_factory=dict)  # from these levels of slot
    levels: int = 0
    form: Form | None = None  # it turns the character into a creature
    asks: Asks | None = None


class Woken(Struct, frozen=True):
    """How built-in mechanics came to an entry that the user brought.

    `left` finds the sentences that they do not apply. They count on the entry's own rules for what is in `relies_on`.
    """

    mechanic: str
    as_written: "Entry"
    has_rules: bool
    left: tuple[str, ...]
    relies_on: tuple[str, ...]


class Entry(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """Any one piece of content: a class, a feature, a spell, an item, a module.

    `key` is "pack:id", by which builds refer to the entry. `pack` is where its data came from. `spell`, `gear`,
    `progression`, `module` and `switch` are empty in an entry of another kind. `source` is the JSON as it was written,
    for copying and saving; `Catalog.rules` reads the rules from it when they are first wanted. An entry that is
    `woken` has the built-in mechanics laid over its `source`, and is never saved.
    """

    key: str
    id: str
    pack: str
    file: str = ""
    source: Json
    base: "Entry | None" = None
    woken: Woken | None = None

    kind: Kind
    name: str
    title: str = ""
    summary: str = ""
    gist: str | None = None  # empty if its row's columns say it all
    description: str = ""
    under: dict[str, dict[str, str]] = field(default_factory=dict)  # phrases and their wordings, by a module's id
    book: str = ""
    own_tags: tuple[str, ...] = field(default=(), name="tags")
    aliases: tuple[str, ...] = ()
    former_ids: tuple[str, ...] = ()
    replaces: str = ""
    parent: str = ""
    improves: str = ""
    amends: str = ""  # whoever has that entry has this one too, which applies the sentence in its `description`
    unapplied: tuple[str, ...] = ()
    requires: tuple[Requirement, ...] = ()
    offered_if: str = ""
    repeatable: bool = False
    display: Literal["folded", "hidden"] | None = None
    suggest: Advice | None = None
    has_rules: bool = False

    hit_die: int | None = None
    ability: str = ""
    short: str = ""
    group: str = ""
    covers: Filter | None = None
    block: StatBlock | None = None

    spell: Spell = Spell()
    gear: Gear = Gear()
    progression: Progression = Progression()
    module: Module = Module()
    switch: Switch = Switch()

    def __repr__(self) -> str:
        return f"Entry({self.key})"

    @property
    def short_name(self) -> str:
        return self.short or self.name

    @property
    def printed_name(self) -> str:
        """Without the initials that tell it from another book's."""
        return (self.name.rpartition(" (")[0] if Tag.NAMESAKE in self.own_tags else "") or self.name

    @property
    def counts_as(self) -> list[str]:
        """The ids of those that it passes for."""
        return [tag.removeprefix(COUNTS_AS) for tag in self.own_tags if tag.startswith(COUNTS_AS)]

    @cached_property
    def ids(self) -> frozenset[str]:
        """Those that rules know it by. An ancestry that counts as another is only offered that one's options."""
        return frozenset((self.id, *(() if self.kind == Kind.ANCESTRY else self.counts_as)))

    def starts(self, effect: "Entry") -> bool:
        return not self.ids.isdisjoint(effect.switch.started_by)

    @property
    def as_written(self) -> "Entry":
        return self.woken.as_written if self.woken and not self.base else self

    @property
    def written_id(self) -> str:
        """An entry that replaces another takes that one's `id`, and this is the one that its own pack gives it."""
        return str(self.source["id"])

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(map(fold, (self.name, self.key if self.base else self.id, *self.aliases)))

    @cached_property
    def tags(self) -> frozenset[str]:
        """Its own tags, its id, key and kind, and the tags that its facts imply."""
        spell, gear = self.spell, self.gear
        tags = {self.key, self.id, self.kind, *self.own_tags, *(f"{name}-spell" for name in spell.lists)}
        tags.update(filter(None, (spell.school, gear.slot)))
        if spell.needs_concentration:
            tags.add(Tag.CONCENTRATION)
        if spell.is_ritual:
            tags.add(Tag.RITUAL)
        if gear.attunement:
            tags.add(Tag.ATTUNEMENT)
        if gear.weapon:
            tags |= {Tag.WEAPON, gear.weapon.attack or "melee"}
        if self.kind == Kind.SPELL:
            tags |= spell.implied_tags()
            if spell.level is not None:
                tags |= {Tag.LEVELED if spell.level else Tag.CANTRIP, f"level-{spell.level}"}
        if self.block:
            tags |= self.block.implied_tags
        if self.base:
            tags |= {*(self.base.tags if self.base.kind == self.kind else ()), Key.of(self.key).main}
        return frozenset(tags)

    @cached_property
    def plain_summary(self) -> str:
        return self.in_words(self.summary)

    def in_words(self, template: str, known: Known = lambda _: None, effect: Effect | None = None) -> str:
        """One of this entry's texts, for someone who need not have it. `effect` has its dice, if it is no spell."""
        effect = effect or self.spell
        first: dict[str, int | None] = {Stat.CANTRIP_DICE: 1, UseStat.SPELL_LEVEL: self.spell.level}
        dice: dict[str, DiceText | None] = {UseStat.DAMAGE: effect.damage, UseStat.HEAL: effect.heal}

        def number(name: str) -> int | str | None:
            return known(name) or first.get(name)

        return read_out(template, lambda name: read_out(str(own), number) if (own := dice.get(name)) else number(name))
