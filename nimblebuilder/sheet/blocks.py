"""What is on a sheet, with no word yet of where or how large."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct, field


class Words(Struct, frozen=True):
    """`style` is body, strong, quiet, note, label or big. The text is never markup."""

    text: str
    style: str = "body"


class Pips(Struct, frozen=True):
    """Circles to tick."""

    count: int
    name: str


class Blank(Struct, frozen=True):
    """A line to write on, `width` in ems."""

    name: str
    width: float = 3


class Badge(Struct, frozen=True):
    """A cost. `weight` is solid, outline, shaded or plain, so that costs differ in black and white."""

    text: str
    weight: str


class Dot(Struct, frozen=True):
    """0 untrained, 1 proficient, 2 expert."""

    level: int


Span = Words | Pips | Blank | Badge | Dot
Cell = tuple[Span, ...]

# The order in which rows give way on a full page: first their text, and only then the row itself.
FLAVOR, SLOW, UTILITY, PASSIVE, RULES, COMBAT, ESSENTIAL, PINNED = range(8)


class Row(Struct, frozen=True, eq=False, dict=True):
    """A row with one cell spans the table. `short` is its name alone."""

    cells: tuple[Cell, ...]
    name: str = ""
    key: str = ""
    short: Cell = ()
    rank: int = ESSENTIAL
    folded: bool = False
    heading: bool = False

    @cached_property
    def after_first(self) -> Cell:
        return tuple(span for spans in self.cells[1:] for span in spans)

    @cached_property
    def whole(self) -> Cell:
        return self.cells[0] + self.after_first


class Column(Struct, frozen=True):
    """`share` is the most of the table's width that it may take; 0 means all that is left."""

    head: str = ""
    share: float = 0
    align: str = "left"


class Block(Struct, eq=False):
    """`style` is tiles, lines, table, or one of three that can be packed closer on a full page.

    Those are prose (columns may run together), paragraphs (rows may too) and roster (may stand in two halves).
    """

    title: str
    place: str
    rows: list[Row] = field(default_factory=list)
    columns: tuple[Column, ...] = (Column(),)
    style: str = "prose"
    aside: str = ""
    spare: bool = False
    movable: bool = False


class Vital(Struct, frozen=True):
    """`style` is number, write-in, pips or track."""

    label: str
    value: str
    style: str = "number"
    count: int = 0


class Sheet(Struct):
    name: str
    subtitle: str
    blanks: list[str]  # what to write in, where there is no subtitle
    variant: str
    vitals: list[Vital]
    status: Cell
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


def signed(value: int) -> str:
    return f"{value:+d}".replace("-", "−")
