"""Fit a sheet on one page: the roomiest layout that holds everything."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

from nimblebuilder.sheet.blocks import PINNED, Block, Row, Sheet, Words, cell
from nimblebuilder.sheet.header import header
from nimblebuilder.sheet.marks import Box, Mark
from nimblebuilder.sheet.tables import Cuts, Table
from nimblebuilder.sheet.typeset import MIN_BODY, Type, Typesetter

PAPERS = {"letter": (612.0, 792.0), "a4": (595.28, 841.89)}
MARGIN = 30
LONG_TEXT = 500  # characters; such a row gives way before any ordinary one
MAX_MOVABLE = 6
MAX_NAMED = 12

T = TypeVar("T")


@dataclass
class PrintedPage:
    marks: list[Mark]
    size: tuple[float, float]
    accent: str
    shortened: list[str] = field(default_factory=list)
    left_off: list[str] = field(default_factory=list)
    lacking: set[str] = field(default_factory=set)


class _Layout:
    """One try at the page."""

    def __init__(
        self, sheet: Sheet, paper: tuple[float, float], typesetter: Typesetter, cuts: Cuts, notice: str = ""
    ) -> None:
        self.typesetter, self.cuts = typesetter, cuts
        type_, width = typesetter.type, paper[0] - 2 * MARGIN
        self.header = header(sheet, width, typesetter)
        self.footer = Typesetter(Type(MIN_BODY, tight=True), typesetter.lacking).set(
            cell(Words(notice, "strong"), Words(sheet.footer, "quiet")), width
        )
        self.top = self.header.height + type_.gap
        self.bottom = paper[1] - 2 * MARGIN - self.footer.height
        self.room = self.bottom - self.top - 4
        side = round(width * (0.34 if sheet.airy else 0.29 if type_.tight else 0.17 + type_.size * 0.013))
        self.gutter = type_.size * 1.5
        self.widths = (side, width - side - self.gutter)
        tables: dict[tuple[Block, int], Table] = {}
        options: list[tuple[int, ...]] = []
        for block in sheet.blocks:
            free = block.place == "either" or (block.movable and cuts.fold)
            options.append(
                (0, 1) if free and sum(len(o) > 1 for o in options) < MAX_MOVABLE else (int(block.place != "side"),)
            )
            tables.update({(block, n): Table(block, self.widths[n], typesetter, cuts) for n in options[-1]})

        def columns(places: tuple[int, ...]) -> list[list[Table]]:
            placed = [(tables[block, n], n) for block, n in zip(sheet.blocks, places, strict=True)]
            return [[table for table, n in placed if n == column and table.height] for column in (0, 1)]

        self.columns = min(map(columns, product(*options)), key=lambda tried: max(map(self._height, tried)))
        self.spare = self.room - max(map(self._height, self.columns))

    def _height(self, tables: list[Table]) -> float:
        heights = [table.height for table in tables if not table.block.spare]
        return sum(heights) + self.typesetter.type.gap * max(0, len(heights) - 1)

    def draw(self) -> Box:
        page, gap = Box(), self.typesetter.type.gap
        page.put(0, 0, self.header)
        page.put(0, self.bottom, self.footer)
        for x, tables in zip((0, self.widths[0] + self.gutter), self.columns, strict=True):
            spare = self.room - self._height(tables)
            kept = [table for table in tables if not table.block.spare]
            for table in (table for table in tables if table.block.spare):
                if spare >= table.height + gap + 2 * table.line_pitch:
                    kept.append(table)
                    spare -= table.height + gap
            stretchy = sum(table.block.style == "lines" for table in kept)
            column = Box()
            for table in kept:
                column.stack(table.draw(table.height + spare / max(1, stretchy)), gap=gap if column.height else 0)
            page.put(x, self.top, column)
        return page


def _first(
    options: Sequence[T], attempt: Callable[[T], _Layout], needs: Callable[[T], float] = lambda _: 0
) -> _Layout | None:
    """The first option that fits, given that later ones take less room."""
    tried: dict[int, _Layout] = {}

    def fits(index: int) -> bool:
        tried[index] = attempt(options[index])
        return tried[index].spare >= needs(options[index])

    if not options or not fits(len(options) - 1):
        return None
    return tried[bisect_left(range(len(options) - 1), True, key=fits)]


def _length(row: Row) -> int:
    return sum(len(span.text) for spans in row.cells for span in spans if isinstance(span, Words))


def _named(rows: Sequence[Row]) -> str:
    names = [row.name if len(row.name) <= 40 else row.name[:39] + "…" for row in rows[:MAX_NAMED]]
    return ", ".join(names) + (f" and {len(rows) - MAX_NAMED} more" if len(rows) > MAX_NAMED else "")


def fit(sheet: Sheet, paper: str) -> PrintedPage:
    """Shrink a little; fold in what the numbers show; tighten; shorten the least used to names; and only then omit."""
    size, lacking = PAPERS[paper], set[str]()
    typesetter = Typesetter(Type(MIN_BODY, tight=True), lacking)
    densest = _Layout(sheet, size, typesetter, Cuts(True))
    # Text takes room at least in step with its size, which rules out the larger sizes untried.
    largest = MIN_BODY * densest.room / max(1, densest.room - densest.spare)
    sizes = [half / 2 for half in range(int(min(sheet.size, largest) * 2), MIN_BODY * 2, -1)]
    loose = [(Type(points, airy=sheet.airy), False) for points in sizes if points >= 9]
    loose += [(Type(points), True) for points in sizes if 8 <= points <= 9]
    tight = [Type(points, tight=True) for points in sizes if points <= 8.5]
    layout = (
        _first(
            loose,
            lambda rung: _Layout(sheet, size, Typesetter(rung[0], lacking), Cuts(rung[1])),
            lambda rung: 30 if rung[0].size > 9 else 0,  # large type is worth having only with room to write
        )
        or _first(tight, lambda type_: _Layout(sheet, size, Typesetter(type_, lacking), Cuts(True)))
        or (densest if densest.spare >= 0 else None)
    )
    rows = [row for block in sheet.blocks for row in reversed(block.rows) if not row.folded]
    rows.sort(key=lambda row: (row.rank == PINNED, _length(row) < LONG_TEXT, row.rank, -_length(row)))
    wordy = [row for row in rows if row.short or _length(row) >= LONG_TEXT]

    def shorten(count: int) -> _Layout:
        short, lost = ([row for row in wordy[:count] if bool(row.short) == has] for has in (True, False))
        notice = f"No room for: {_named(lost)}. " if lost else ""
        notice += (
            f"{len(short)} {'entry is' if len(short) == 1 else 'entries are'} shown by name only." if short else ""
        )
        return _Layout(sheet, size, typesetter, Cuts(True, set(short), set(lost)), notice)

    def omit(count: int) -> _Layout:
        cuts = Cuts(True, {row for row in rows[count:] if row.short}, set(rows[:count]))
        return _Layout(sheet, size, typesetter, cuts, f"No room for: {_named(rows[:count])}.")

    layout = (
        layout or _first(range(1, len(wordy) + 1), shorten) or _first(range(1, len(rows) + 1), omit) or omit(len(rows))
    )
    shortened, left_off = (
        [row.name for row in rows if row in cut] for cut in (layout.cuts.shortened, layout.cuts.dropped)
    )
    return PrintedPage(layout.draw().flat(MARGIN, MARGIN), size, sheet.accent, shortened, left_off, lacking)


def flow(sheet: Sheet, blocks: list[Block], paper: str) -> list[PrintedPage]:
    """Reference pages: two columns, as many pages as it takes."""
    size, typesetter = PAPERS[paper], Typesetter(Type(9), set())
    full, room = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - 26
    width = (full - 16) / 2
    columns = [Box()]
    for block in blocks:
        if columns[-1].height + 60 > room:
            columns.append(Box())
        title = Table(Block(block.title, "main"), width, typesetter, Cuts()).title()
        columns[-1].stack(title, gap=typesetter.type.gap if columns[-1].height else 0)
        for row in block.rows:
            lines = typesetter.lines(row.cells[0], width)
            for index, line in enumerate(lines):
                if columns[-1].height + 3 + typesetter.type.leading * (min(len(lines), 4) if index == 0 else 1) > room:
                    columns.append(Box())
                columns[-1].stack(typesetter.draw([line], width), gap=3 if index == 0 else 0)
    pages = []
    for start in range(0, len(columns), 2):
        page = typesetter.set(cell(Words(f"{sheet.name[:40] or 'Reference'} · page {start // 2 + 2}", "strong")), full)
        for index, column in enumerate(columns[start : start + 2]):
            page.put(index * (width + 16), 22, column)
        pages.append(PrintedPage(page.flat(MARGIN, MARGIN), size, sheet.accent, lacking=typesetter.lacking))
    return pages
