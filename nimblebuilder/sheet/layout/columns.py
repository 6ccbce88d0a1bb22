"""Tries at page 1. Each panel starts in its own column, whose end may continue at the foot of the other."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from nimblebuilder.sheet.content.blocks import MAIN, SIDE, Block, Cell, Row, Sheet, cell, quiet
from nimblebuilder.sheet.layout.cuts import Cuts
from nimblebuilder.sheet.layout.header import header
from nimblebuilder.sheet.layout.marks import MARGIN, Box
from nimblebuilder.sheet.layout.tables import Density, MeasuredBlock, RunIns
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

_FROM = {SIDE: "from the left", MAIN: "from the right"}
_Rows = dict[Block, tuple[Row, ...]]


class Layout(Struct):
    """One way to share the blocks between the two columns.

    `spare` is the room left in the fuller column, and is negative if it overflows.
    """

    layouter: PageLayouter
    cuts: Cuts
    columns: list[list[MeasuredBlock]]
    footer: Box
    room: float
    spare: float
    continued: list[Block]

    def draw(self) -> Box:
        """The whole page. Spare room goes to the blocks of lines to write on."""
        layouter, page, gap = self.layouter, Box(), self.layouter.typesetter.type.gap
        page.put(0, 0, layouter.header)
        page.put(0, layouter.height - self.footer.height, self.footer)
        for x, tables in zip((0, layouter.width - layouter.widths[MAIN]), self.columns, strict=True):
            spare = self.room - layouter.height_of(tables)
            kept = [table for table in tables if not table.block.spare]
            for table in (table for table in tables if table.block.spare):
                if spare >= table.height + gap + 2 * table.line_pitch:
                    kept.append(table)
                    spare -= table.height + gap
            stretchy = sum(table.block.style == "lines" for table in kept)
            column = Box()
            for table in kept:
                column.stack(table.draw(table.height + spare / max(1, stretchy)), gap=gap if column.height else 0)
            page.put(x, layouter.header.height + gap, column)
        return page


class PageLayouter:
    """Lays one sheet out in one size of type, as often as it takes, and measures nothing twice."""

    def __init__(self, sheet: Sheet, paper: tuple[float, float], typesetter: Typesetter) -> None:
        self.sheet, self.typesetter, type_ = sheet, typesetter, typesetter.type
        self.width, self.height = paper[0] - 2 * MARGIN, paper[1] - 2 * MARGIN
        self.header = header(sheet, self.width, typesetter)
        side = round(self.width * (0.34 if sheet.airy else max(0.3, type_.size * 0.034)))
        self.widths = (side, self.width - side - type_.size * 1.5)
        self._small = Typesetter(TypeStyle(MIN_BODY, tight=True), typesetter.lacking)
        self._tables: dict[tuple[Block, tuple[Row, ...], int, Density], MeasuredBlock] = {}
        self._run_ins: RunIns = {}

    def lay_out(self, cuts: Cuts, notice: Cell, may_continue: Collection[Block]) -> Layout:
        """Measure both columns with these cuts. The blocks that `may_continue` can run over into the other one."""
        footer = self._small.set((*notice, *cell(quiet(self.sheet.footer))), self.width)
        room = self.height - footer.height - self.header.height - self.typesetter.type.gap - 4
        rows = {block: cuts.remaining(block) for block in self.sheet.blocks}
        homes = [{block: rows[block] for block in rows if block.column == column} for column in (SIDE, MAIN)]
        columns = [self._tables_of(homes[column], column, cuts) for column in (SIDE, MAIN)]
        heights = [*map(self.height_of, columns)]
        moved: _Rows = {}
        if may_continue and min(heights) < room < max(heights):
            full = heights.index(max(heights))
            ends = [end for end in _ends(homes[full]) if end[0] in may_continue]

            def fits(count: int) -> bool:
                return self.height_of(self._tables_of(_split(homes[full], ends[:count])[0], full, cuts)) <= room

            kept, moved = _split(homes[full], ends[: bisect_left(range(len(ends)), True, key=fits)])
            columns[full] = self._tables_of(kept, full, cuts)
            columns[1 - full] += self._tables_of(moved, 1 - full, cuts)
        return Layout(self, cuts, columns, footer, room, room - max(map(self.height_of, columns)), [*moved])

    def height_of(self, tables: list[MeasuredBlock]) -> float:
        heights = [table.height for table in tables if not table.block.spare]
        return sum(heights) + self.typesetter.type.gap * max(0, len(heights) - 1)

    def _tables_of(self, blocks: _Rows, column: int, cuts: Cuts) -> list[MeasuredBlock]:
        tables = []
        for block, rows in blocks.items():
            if (table := self._tables.get(key := (block, rows, column, cuts.density))) is None:
                titled = (
                    block
                    if column == block.column
                    else replace(block, title=f"{block.title}, continued", aside=_FROM[block.column])
                )
                table = self._tables[key] = MeasuredBlock(
                    titled, rows, self.widths[column], self.typesetter, cuts.density, self._run_ins
                )
            tables += [table] if table.height else []
        return tables


def _ends(blocks: _Rows) -> list[tuple[Block, int]]:
    """Where a column can be broken, from its foot up. A block's first row stays, and a heading goes with its rows."""
    return [
        (block, index)
        for block, rows in reversed(blocks.items())
        if block.style == "prose"
        for index in range(len(rows) - 1, 0, -1)
        if not rows[index - 1].heading
    ]


def _split(blocks: _Rows, ends: list[tuple[Block, int]]) -> tuple[_Rows, _Rows]:
    at = dict(ends)
    kept = {block: rows[: at.get(block)] for block, rows in blocks.items()}
    return kept, {block: _rest(rows, at[block]) for block, rows in blocks.items() if block in at}


def _rest(rows: tuple[Row, ...], start: int) -> tuple[Row, ...]:
    """A section that is broken gives its heading again, without the boxes."""
    headings = [] if rows[start].heading else [row.short for row in rows[:start] if row.heading and row.short]
    return (*headings[-1:], *rows[start:])
