"""The plain records that resolving produces."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry

CORE_KINDS = ("variant", "module", "ruling")
SEVERITIES = ("error", "warning", "note")


@dataclass(frozen=True)
class Problem:
    """`step` and `choice` say where to mend it; `place` is its place in the file, if the file is at fault."""

    severity: str
    message: str
    step: str = ""
    choice: str = ""
    place: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True)
class Part:
    """One term of a number's explanation."""

    label: str
    value: int


@dataclass(eq=False, slots=True)
class Held:
    """An entry that the character has, and how it came to them.

    `how` is the body of the grant or choose rule. `path` starts the keys of the entry's own choices.
    """

    entry: Entry
    parent: Held | None = None
    mode: str = "have"
    how: Json = field(default_factory=dict)
    step: str = ""
    path: str = ""
    order: tuple[int, ...] = ()
    klass: Entry | None = None
    choice: Choice | None = None

    @property
    def giver(self) -> Entry:
        return self.parent.entry if self.parent else self.entry

    @property
    def origin(self) -> Entry:
        """The ancestry, background, class or item at the top of the chain."""
        held = self
        while held.parent and held.parent.entry.kind not in CORE_KINDS:
            held = held.parent
        return held.entry


@dataclass(eq=False, slots=True)
class Choice:
    """A question that the rules put to the player. `level` is the class level that asked it, if one did."""

    key: str
    label: str
    owner: Held
    spec: Json
    count: int
    step: str
    order: tuple[int, ...]
    level: int = 0
    optional: bool = False
    picks: list[Entry] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    among: list[Entry] | None = None  # for a swap: the earlier picks that may be given up
    group: str = ""  # shared by the per-level choices of one rule

    @property
    def open(self) -> int:
        return max(0, self.count - len(self.picks) - len(self.missing))

    @property
    def title(self) -> str:
        return f"{self.label} (level {self.level})" if self.level > 1 else self.label


@dataclass(frozen=True)
class Option:
    entry: Entry
    why_not: str = ""


@dataclass(frozen=True)
class Level:
    """`klass` is None when the class is in a pack that is not installed."""

    number: int
    klass: Entry | None
    class_level: int
    roll: int | None


@dataclass(eq=False)
class Carried:
    held: Held
    quantity: int
    granted: int
    equipped: int
    attuned: bool
    two_hands: bool

    @property
    def entry(self) -> Entry:
        return self.held.entry

    @property
    def dormant(self) -> bool:
        """Its magic waits for attunement."""
        return bool(self.entry.get("attunement")) and not self.attuned


@dataclass(frozen=True)
class Talent:
    entry: Entry
    name: str
    summary: str
    origin: str
    note: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Resource:
    name: str
    uses: int
    per: str
    key: str
    pool: bool = False


@dataclass(frozen=True)
class Shown:
    """What a "show" rule puts on the sheet."""

    panel: str
    label: str
    text: str
    stat: str = ""
    style: str = "number"
    order: int = 0


def listed(names: list[Any], word: str = "and") -> str:
    *rest, last = map(str, names or [""])
    return f"{', '.join(rest)} {word} {last}" if rest else last
