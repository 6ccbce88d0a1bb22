"""What is on a sheet, with no word yet of where or how large."""

from __future__ import annotations

from enum import IntEnum, StrEnum, auto
from functools import cached_property

from msgspec import Struct, field

from nimblebuilder.builds.boxes import NO_KEY, BoxKey

SIDE, MAIN = 0, 1


class Words(Struct, frozen=True):
    """A run of text.

    `style` is body, plain, strong, quiet, note, accent, lead, term, label, title or big. The text is never markup.
    Plain is as body, but no terms are looked for in it.
    """

    text: str
    style: str = "body"
    starts_line: bool = False
    leads_to: str = ""  # the key of the entry that it names


class Pips(Struct, frozen=True):
    """Circles to tick, of which the first so many are `filled`."""

    count: int
    name: str
    filled: int = 0
    key: BoxKey = NO_KEY


class Blank(Struct, frozen=True):
    """A line to write on, `width` in ems."""

    name: str
    width: float = 3
    key: BoxKey = NO_KEY


class Badge(Struct, frozen=True):
    """A cost. `weight` is solid, outline, shaded or plain, so that costs differ in black and white."""

    text: str
    weight: str


class Dot(Struct, frozen=True):
    """0 untrained, 1 proficient, 2 expert."""

    level: int


class More(Struct, frozen=True):
    """The mark that sends the reader to the rest of an entry's text. `key` is the entry's."""

    key: str


Span = Words | Pips | Blank | Badge | Dot | More
Cell = tuple[Span, ...]


class RowPriority(IntEnum):
    """What a row is worth at the table, from the least. `cuts` says how each gives way on a full page."""

    STORY = auto()
    SPARE_GEAR = auto()  # the end of a long list of common gear
    REMINDER = auto()  # common gear's text, and a feature whose spells or skills are printed anyway
    RULES = auto()
    ITEM = auto()
    PASSIVE = auto()
    COMMON = auto()  # the names of common gear and actions
    VARIANT = auto()  # the actions that the variant gives everyone
    SLOW = auto()  # takes longer than a turn
    ACTIVE = auto()
    FIGHT = auto()
    FIXED = auto()
    PINNED = auto()


class Subject(StrEnum):
    """What a row is about, as the export reports it."""

    ATTACK = "attack"
    ACTION = "action"
    SPELL = "spell"
    TALENT = "talent"
    ITEM = "item"
    CREATURE = "creature"
    TERM = "term"
    STORY = "story"


class Row(Struct, frozen=True, eq=False, dict=True):
    """A row with one cell spans the table. `note` follows its name, or runs beneath it if it is long.

    `trimmed` is the row with fewer sentences, and `short` is it with none. `lists` names the entries in a list.
    """

    cells: tuple[Cell, ...]
    name: str = ""
    key: str = ""
    subject: Subject | None = None
    priority: RowPriority = RowPriority.FIXED
    note: Cell = ()
    trimmed: Row | None = None
    short: Row | None = None
    lists: tuple[str, ...] = ()
    folded: bool = False
    heading: bool = False

    @cached_property
    def after_first(self) -> Cell:
        return tuple(span for spans in (*self.cells[1:], self.note) for span in spans)

    @cached_property
    def whole(self) -> Cell:
        return self.cells[0] + self.after_first

    @cached_property
    def with_note(self) -> tuple[Cell, ...]:
        return (self.cells[0], self.cells[1] + self.note, *self.cells[2:]) if self.note else self.cells

    @cached_property
    def length(self) -> int:
        return sum(len(span.text) for span in self.whole if isinstance(span, Words))


class Column(Struct, frozen=True):
    """One column of a block's table.

    `share` is the most of the table's width that it may take; 0 means all that is left.
    """

    head: str = ""
    share: float = 0
    align: str = "left"


class Block(Struct, eq=False):
    """One titled panel of rows.

    `style` is tiles, lines, table, or one of three that can be packed closer on a full page. Those are prose (columns
    may run together), paragraphs (rows may too) and roster (may stand in two halves). `column` is SIDE or MAIN. A
    `spare` block appears only if there is room.
    """

    title: str
    column: int
    rows: list[Row] = field(default_factory=list)
    columns: tuple[Column, ...] = (Column(),)
    style: str = "prose"
    aside: str = ""
    spare: bool = False
    box_key: BoxKey = NO_KEY  # of its lines to write on


class Vital(Struct, frozen=True):
    """One of the boxes of chief numbers at the top.

    `style` is number, write-in, pips or track. On a sheet as played, it may have a value `now`, or be `filled`.
    """

    label: str
    value: str
    style: str = "number"
    count: int = 0
    now: str = ""
    filled: int = 0
    key: BoxKey = NO_KEY


class Sheet(Struct):
    """All that one character's page could say."""

    name: str
    subtitle: str
    blanks: list[str]  # what to write in, where there is no subtitle
    variant: str
    vitals: list[Vital]
    status: list[Cell]
    blocks: list[Block]
    footer: str
    size: float
    accent: str
    airy: bool
    portrait: str = ""


def cell(*spans: Span | str | None) -> Cell:
    """Plain strings are body text; whatever is empty is left out."""
    made = (Words(span) if isinstance(span, str) else span for span in spans if span)
    return tuple(span for span in made if not isinstance(span, Words) or span.text)


def strong(text: str) -> Words:
    return Words(text, "strong")


def quiet(text: str) -> Words:
    return Words(text, "quiet")


def note(text: str) -> Words:
    return Words(text, "note")


def signed(value: int) -> str:
    return f"{value:+d}".replace("-", "−")
