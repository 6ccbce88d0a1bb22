"""What is on a sheet, with no word yet of where or how large."""

from __future__ import annotations

from enum import Enum, IntEnum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from nimblebuilder.builds.boxes import NO_KEY, BoxKey
from nimblebuilder.model.variant import PanelType

SIDE, MAIN = 0, 1


class Words(Struct, frozen=True):
    """A run of text.

    `style` is body, plain, strong, quiet, note, accent, lead, term, label, mark, level, title or big. The text is never
    markup. Plain is as body, but no terms are looked for in it.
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
    """The mark that sends the reader to the rest of an entry's text. `key` is the entry's.

    Beside a bare name it would say nothing, so there it `needs_a_page` to point to.
    """

    key: str
    needs_a_page: bool = False


Span = Words | Pips | Blank | Badge | Dot | More
Cell = tuple[Span, ...]


class RowPriority(IntEnum):
    """What a row is worth at the table, from the least. `cuts` says how each gives way on a full page."""

    STORY = auto()
    REMINDER = auto()  # common gear's text, and a feature whose spells or skills are printed anyway
    ITEM = auto()  # and a spell that is not prepared, but cast from an item or a book
    SPARE_GEAR = auto()  # the end of a long list of common gear
    PASSIVE = auto()
    COMMON = auto()  # the names of common gear and actions
    VARIANT = auto()  # the actions that the variant gives everyone
    SLOW = auto()  # takes longer than a turn
    ACTIVE = auto()
    FIGHT = auto()
    RULES = auto()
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


class UseCells(NamedTuple):
    """The cells of an attack's, an action's or a spell's row. `effect` is its dice and then its words.

    On a crowded line `lasts` gives way, and then all but the arrow of its `gain` from a higher slot.
    """

    cost: Cell
    name: Cell
    range: Cell = ()
    roll: Cell = ()
    effect: Cell = ()
    lasts: Cell = ()
    gain: Cell = ()
    end: Cell = ()


class Row(Struct, frozen=True, eq=False, dict=True):
    """A row as page 1 usually has it, with its gist. A row with one cell spans the table.

    `longer` are its fuller forms, the last with its whole `line`, and `short` is it by name alone. `is_excerpt` if its
    words were picked from a longer text. A `folded` row says nothing that the page does not show already.

    `lists` names the entries in a list, which `runs_on` if it is one paragraph with the lists beside it. A row that
    `gathers` has a cell for each of several rows that are down to their names.
    """

    cells: tuple[Cell, ...]
    name: str = ""
    key: str = ""
    subject: Subject | None = None
    priority: RowPriority = RowPriority.FIXED
    longer: tuple[Row, ...] = ()
    short: Row | None = None
    line: Cell = ()
    is_excerpt: bool = False
    lacks_a_gist: bool = False
    keeps_its_gist: bool = False  # however much room there is, as the user wrote it
    lists: tuple[str, ...] = ()
    folded: bool = False
    heading: bool = False
    runs_on: bool = False
    gathers: bool = False

    @property
    def fullest(self) -> Row:
        return self.longer[-1] if self.longer else self

    @property
    def says_it_all(self) -> bool:
        """Whether its fullest form adds no more than a full stop."""
        return not self.longer or (not self.is_excerpt and self.fullest.length <= self.length + 1)

    @cached_property
    def spans(self) -> Cell:
        return self.cells[0] if len(self.cells) == 1 else tuple(span for spans in self.cells for span in spans)

    @cached_property
    def length(self) -> int:
        return sum(len(span.text) for span in self.spans if isinstance(span, Words))


class Column(Struct, frozen=True):
    """One column of a block's table.

    `share` is the most of the table's width that it may take; 0 means all that is left.
    """

    head: str = ""
    share: float = 0
    align: str = "left"


class BlockStyle(Enum):
    """How a block's rows are set."""

    TILES = auto()
    ROSTER = auto()  # may stand in two halves
    TABLE = auto()
    USES = auto()  # its rows have `UseCells`
    NAMED = auto()  # a name and a text: side by side where there is room, and else run together
    PARAGRAPHS = auto()
    LINES = auto()  # to write on
    DRAWING = auto()  # a box to draw in


class Block(Struct, eq=False):
    """One titled panel of rows.

    `column` is SIDE or MAIN, and one that `may_move` goes to the other if that gives larger type. A `spare` block
    appears only if there is room. `legend` explains its marks, at the foot of the page.
    """

    title: str
    column: int
    rows: list[Row] = field(default_factory=list)
    columns: tuple[Column, ...] = (Column(),)
    style: BlockStyle = BlockStyle.NAMED
    panel: PanelType | None = None
    aside: Cell = ()
    legend: str = ""
    may_move: bool = False
    spare: bool = False
    box_key: BoxKey = NO_KEY  # of its lines to write on

    @property
    def is_to_fill_in(self) -> bool:
        return self.style in (BlockStyle.LINES, BlockStyle.DRAWING)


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
    in_the_heading: tuple[str, ...] = ()  # the keys of the details that the subtitle has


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
