"""Break a block's rows into lines. Columns are fixed for the whole block, so a row's height is its own affair."""

from __future__ import annotations

from typing import NamedTuple

from nimblebuilder.sheet.content.blocks import Block, Cell, Column, Row, Words, cell, strong
from nimblebuilder.sheet.layout.typeset import Atom, Typesetter

GUTTER = 0.55  # in ems, as are these
TEXT_EDGE = 12.8  # where the text starts beside a name, in every wide block
WIDE = 30  # a block this wide has its names in a column

MOST_LINES_BESIDE = 3  # a longer text runs on from its name
_ALSO = strong("Also:")


class Placed(NamedTuple):
    """One cell's lines. `top` is the number of the row's line on which they start."""

    x: float
    width: float
    lines: list[list[Atom]]
    align: str = "left"
    top: int = 0


class SetRow(NamedTuple):
    """One row, broken into lines."""

    row: Row
    cells: list[Placed]
    line_count: int


def set_row(row: Row, cells: list[Placed]) -> SetRow:
    return SetRow(row, cells, max((each.top + len(each.lines) for each in cells), default=0))


class RowSetter:
    """Sets each row as one paragraph. The other setters put its cells in columns."""

    def __init__(self, block: Block, width: float, typesetter: Typesetter) -> None:
        self.block, self.width, self.typesetter = block, width, typesetter
        self.em = typesetter.type.size
        self.gutter = GUTTER * self.em
        self.text_edge = min(TEXT_EDGE * self.em, width * 0.34)

    def set(self, row: Row) -> SetRow:
        if row.gathers:
            return self.gathered(row)
        if len(row.cells) == 1:
            return self.across(row, row.spans)
        return self.in_columns(row)

    def in_columns(self, row: Row) -> SetRow:
        return self.across(row, row.spans)

    def gathered(self, row: Row) -> SetRow:
        comma = Words(",")
        names = tuple(span for part in row.cells for span in (comma, *part))[1:]
        return self.across(row, (_ALSO, *names))

    def heads(self) -> list[Placed]:
        """The heads of columns that stand on the line of the block's title."""
        return []

    def across(self, row: Row, spans: Cell) -> SetRow:
        indent = self.em * 0.3 if row.heading else 0
        return set_row(row, [self.placed(spans, indent, self.width - indent)])

    def placed(self, spans: Cell, x: float, width: float, align: str = "left", top: int = 0) -> Placed:
        return Placed(x, width, self.typesetter.lines(spans, width), align, top)


class NamedRowSetter(RowSetter):
    """A name and its text."""

    def in_columns(self, row: Row) -> SetRow:
        if self.width < WIDE * self.em:
            return self.across(row, row.spans)
        (name, text), edge = row.cells, self.text_edge
        if self.typesetter.width(name) > edge - self.gutter and self.typesetter.width(row.spans) <= self.width:
            return self.across(row, row.spans)
        beside = set_row(row, [self.placed(name, 0, edge - self.gutter), self.placed(text, edge, self.width - edge)])
        return beside if beside.line_count <= MOST_LINES_BESIDE else self.across(row, row.spans)


class TableRowSetter(RowSetter):
    """Each column is as wide as it needs, up to its share. One takes what is left."""

    def __init__(self, block: Block, width: float, typesetter: Typesetter) -> None:
        super().__init__(block, width, typesetter)
        self.head_row = Row(tuple(cell(Words(column.head, "label")) for column in block.columns))
        full = [row.cells for row in (self.head_row, *block.rows) if len(row.cells) > 1]
        widths = [self._needed(column, [cells[n] for cells in full]) for n, column in enumerate(block.columns)]
        rest = width - sum(used + self.gutter for used in widths if used)
        self._widths = [used if column.share else rest for used, column in zip(widths, block.columns, strict=True)]

    def _needed(self, column: Column, cells: list[Cell]) -> float:
        return min(max(map(self.typesetter.width, cells), default=0), column.share * self.width)

    def in_columns(self, row: Row) -> SetRow:
        cells, x = [], 0.0
        for spans, width, column in zip(row.cells, self._widths, self.block.columns, strict=True):
            if width:
                cells.append(self.placed(spans, x, width, column.align))
                x += width + self.gutter
        return set_row(row, cells)


class RosterRowSetter(RowSetter):
    """A mark, a name and a number, for half the width of a roster."""

    def in_columns(self, row: Row) -> SetRow:
        mark, name, number = row.cells[0], row.cells[1], row.cells[-1]
        left = self.typesetter.width(mark) + self.em * 0.25
        room = self.width - left - self.typesetter.width(number) - self.em * 0.15
        cells = [self.placed(mark, 0, left), self.placed(name, left, room), self.placed(number, 0, self.width, "right")]
        return set_row(row, cells)
