"""The plain, frozen records that resolving produces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import PLAINLY, Choose, Holding, Regain, ShowStyle
from nimblebuilder.model.words import CORE_KINDS, EXTRAS_NAME, EXTRAS_STEP, Kind, Mode
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.timing import Recharge

Order = tuple[int, ...]  # where something stands in the tree of rules, for listing it in a steady order


class Part(Struct, frozen=True):
    """One term of a number's explanation."""

    label: str
    value: int


class Held(Struct, frozen=True, eq=False):
    """An entry that the character has, and how it came to them. `path` starts the keys of its own choices."""

    entry: Entry
    parent: Held | None = None
    mode: Mode = Mode.HAVE
    how: Holding = PLAINLY
    step: str = ""
    path: str = ""
    order: Order = ()
    klass: Entry | None = None
    choice: Choice | None = None

    def __repr__(self) -> str:
        return f"Held({self.entry.key}, {self.mode})"

    @property
    def giver(self) -> Entry:
        return self.parent.entry if self.parent else self.entry

    @property
    def lineage(self) -> Iterator[Held]:
        """This, and then all that it hangs from."""
        link: Held | None = self
        while link:
            yield link
            link = link.parent

    @property
    def source_name(self) -> str:
        """Where the player would find it."""
        if self.choice:
            return self.choice.title
        return EXTRAS_NAME if self.step == EXTRAS_STEP and self.giver.kind == Kind.VARIANT else self.giver.name

    @property
    def origin(self) -> Entry:
        """The ancestry, background, class or item at the top of the chain."""
        held = self
        while held.parent and held.parent.entry.kind not in CORE_KINDS:
            held = held.parent
        return held.entry


class Choice(Struct, frozen=True, eq=False, kw_only=True):
    """A question that the rules put to the player. `level` is the class level that asked it, if one did."""

    key: str
    group: str  # shared by the per-level choices of one rule
    owner: Held
    rule: Choose
    count: int
    step: str
    order: Order
    level: int
    picks: tuple[Entry, ...]
    missing: tuple[str, ...]
    among: tuple[Entry, ...] | None  # for a swap: the earlier picks that may be given up

    @property
    def label(self) -> str:
        return self.rule.label

    @property
    def optional(self) -> bool:
        return self.rule.optional

    @property
    def mode(self) -> Mode | None:
        return self.rule.how.mode

    @property
    def by_level(self) -> bool:
        return self.key != self.group

    @property
    def open(self) -> int:
        return max(0, self.count - len(self.picks) - len(self.missing))

    @property
    def title(self) -> str:
        return f"{self.label} (level {self.level})" if self.level > 1 else self.label


class Option(Struct, frozen=True):
    """An entry that a choice lists. `why_not` is empty if it can be taken."""

    entry: Entry
    why_not: str = ""


class Level(Struct, frozen=True):
    """One of the character's levels. `klass` is None when the class is in a pack that is not installed."""

    number: int
    klass: Entry | None
    class_level: int
    roll: int | None


class Carried(Struct, frozen=True, eq=False):
    """An item that the character has. Of its `quantity`, so many are `granted` by rules and so many `equipped`."""

    held: Held
    quantity: int
    granted: int
    equipped: int
    attuned: bool
    two_hands: bool
    since_level: int | None = None

    @property
    def entry(self) -> Entry:
        return self.held.entry

    @property
    def dormant(self) -> bool:
        """Its magic waits for attunement."""
        return self.entry.gear.attunement and not self.attuned


class Casting(Struct, frozen=True):
    """One source of spellcasting, such as a class."""

    id: str
    name: str
    ability: str
    progression: Entry | None
    held: Held
    book_rituals: bool

    @property
    def pool(self) -> str:
        """The name of its own slots, such as a warlock's. It is empty if its slots are shared, or if it has none."""
        return self.progression.progression.pool if self.progression else ""

    def slots_at(self, level: int) -> tuple[int, ...]:
        return self.progression.progression.slots_at(level) if self.progression else ()


def casting_of(castings: dict[str, Casting], held: Held, named: str | None = None) -> Casting | None:
    """The casting that a rule names, or else that of the nearest entry above it that casts."""
    link: Held | None = held
    while link and named is None:
        named = link.entry.id if link.entry.id in castings else None
        link = link.parent
    return castings.get(named or "")


class Talent(Struct, frozen=True):
    """A feature or a feat, in the variant's words. A `folded` one is in the numbers already."""

    entry: Entry
    name: str
    summary: str
    origin: str
    note: str
    folded: bool
    held: Held


class Resource(Struct, frozen=True):
    """Limited uses. `key` is that of the entry whose uses they are, and then the rule's id if it has one."""

    key: str
    entry: Entry
    name: str
    uses: int
    per: Recharge | None
    pool: bool = False

    @property
    def override_key(self) -> str:
        return f"{self.key}/uses"


class FirstRoll(Struct, frozen=True):
    """Dice that the variant has each new character roll. `total` is None until they have."""

    stat: str
    name: str
    dice: Dice
    total: int | None


class Shown(Struct, frozen=True):
    """What a "show" rule puts on the sheet."""

    panel: str
    label: str
    text: str
    stat: str = ""
    style: ShowStyle = "number"
    order: int = 0
    tracks: str = ""
    ready: bool = True  # its `while` holds
    dice: Dice | None = None  # what it adds to a hit
    once_a_turn: bool = False


class Situation(Struct, frozen=True):
    """A case in which more rules act on a roll, such as "against poison". A roll is put in it by its `tag`."""

    words: str
    source: Entry
    is_a_target: bool

    @property
    def tag(self) -> str:
        return situation_tag(self.words)


def situation_tag(words: str) -> str:
    return f"only:{words}"


class Regaining(Struct, frozen=True):
    """A "regain" rule with its numbers. `of` is the entry whose uses or levels they are; `amount` is None for all."""

    rule: Regain
    source: Entry
    of: Entry
    amount: Dice | None


class Numbers(Protocol):
    """A character's stats, to read."""

    def get(self, name: str) -> int: ...

    def find(self, name: str) -> int | None: ...

    def explain(self, name: str) -> list[Part]: ...

    def label(self, name: str) -> str: ...
