"""Measure and draw one block at a given width. Measuring makes no marks, because a page is measured many times."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from nimblebuilder.sheet.content.blocks import Block, BlockStyle, Row, RowPriority, Words, cell
from nimblebuilder.sheet.layout.marks import Box, Field, Shape
from nimblebuilder.sheet.layout.set_rows import (
    WIDE,
    NamedRowSetter,
    RosterRowSetter,
    RowSetter,
    SetRow,
    TableRowSetter,
    set_row,
)
from nimblebuilder.sheet.layout.typeset import Typesetter
from nimblebuilder.sheet.layout.use_rows import UseRowSetter

HALF_A_ROSTER = 8.7  # in ems: the least that has room for a skill
NARROWEST_TABLE = 26  # in ems: narrower than this, the row of a use is a paragraph
LEAST_DRAWING = 110  # in points
MOST_LINES_UNBROKEN = 5  # a longer row may go on in the next column
TILE_GAP = 4
_FOR_EVERYONE = (RowPriority.COMMON, RowPriority.VARIANT)

Rows = tuple[Row, ...]


class Strip(NamedTuple):
    """A part of a block that is never broken. One that `leads` stays with the next."""

    height: float
    draw: Callable[[], Box]
    leads: bool = False


class BlockSetter:
    """Sets any choice of one block's rows, and measures no row twice."""

    def __init__(self, block: Block, width: float, typesetter: Typesetter) -> None:
        self.block, self.width, self.typesetter, self.type = block, width, typesetter, typesetter.type
        self._title = typesetter.lines(cell(Words(block.title[:80], "title")), width)
        self.top = len(self._title) * self.type.leading + (self.type.pad + 1.5 if self._title else 0)
        self.line_pitch = max(15, self.type.size * 1.8)
        self._is_wide = width >= WIDE * self.type.size
        self._half = (width - self.type.size * (3 if self._is_wide else 0.7)) / 2
        self._is_halved = block.style == BlockStyle.ROSTER and self._half > self.type.size * HALF_A_ROSTER
        self._known: dict[Row, SetRow] = {}
        self._set_rows: dict[Rows, list[SetRow]] = {}
        self._heights: dict[Rows, float] = {}

    @cached_property
    def _setter(self) -> RowSetter:
        block, typesetter = self.block, self.typesetter
        if self._is_halved:
            return RosterRowSetter(block, self._half, typesetter)
        if block.style in (BlockStyle.TABLE, BlockStyle.ROSTER):
            return TableRowSetter(block, self._half if self._is_wide else self.width, typesetter)
        if block.style == BlockStyle.USES and self.width >= NARROWEST_TABLE * self.type.size:
            return UseRowSetter(block, self.width, typesetter)
        if block.style == BlockStyle.NAMED:
            return NamedRowSetter(block, self.width, typesetter)
        return RowSetter(block, self.width, typesetter)

    def _rows_as_set(self, rows: Rows) -> list[SetRow]:
        if rows not in self._set_rows:
            self._set_rows[rows] = (
                self._side_by_side(rows) if self._is_halved else [*map(self._set, self._listed(rows))]
            )
        return self._set_rows[rows]

    def _listed(self, rows: Rows) -> Rows:
        """With the heads of a table, and with the rows that run on joined."""
        if isinstance(self._setter, TableRowSetter) and any(self._setter.head_row.cells):
            return (self._setter.head_row, *rows)
        listed: list[Row] = []
        for runs_on, group in groupby(rows, self._runs_on):
            alike = tuple(group)
            listed += self._run_together(alike) if runs_on and len(alike) > 1 else alike
        return tuple(listed)

    def _run_together(self, rows: Rows) -> Rows:
        """A list always is, and other rows if that saves a line."""
        joined = _joined(rows)
        is_shorter = self._set(joined).line_count < sum(self._set(row).line_count for row in rows)
        return (joined,) if is_shorter or rows[0].runs_on else rows

    def _runs_on(self, row: Row) -> bool:
        """The fuller the page, the more of what everyone has is run together."""
        if row.priority == RowPriority.RULES or (self.block.style == BlockStyle.PARAGRAPHS and self.type.packed):
            return self.type.tight
        is_for_everyone = self.block.style == BlockStyle.USES and row.priority in _FOR_EVERYONE
        return row.runs_on or (self.type.packed and is_for_everyone)

    def _set(self, row: Row) -> SetRow:
        if row not in self._known:
            self._known[row] = self._setter.set(row)
        return self._known[row]

    def _side_by_side(self, rows: Rows) -> list[SetRow]:
        halves = [self._set(row) for row in rows]
        count, shift = math.ceil(len(rows) / 2), self.width - self._half
        right = [[each._replace(x=each.x + shift) for each in half.cells] for half in halves[count:]]
        return [
            set_row(left.row, left.cells + cells) for left, cells in zip(halves[:count], [*right, []], strict=False)
        ]

    def _height_of(self, row: SetRow) -> float:
        return row.line_count * self.type.leading + 2 * self.type.pad + row.row.heading * 1.2

    def height(self, rows: Rows) -> float:
        """The least that it needs."""
        if self.block.style == BlockStyle.LINES:
            return self.top + 3 * self.line_pitch
        if self.block.style == BlockStyle.DRAWING:
            return self.top + LEAST_DRAWING
        if not rows:
            return 0
        if rows not in self._heights:
            if self.block.style == BlockStyle.TILES:
                self._heights[rows] = self.top + self._tiles(rows).height
            else:
                self._heights[rows] = self.top + sum(map(self._height_of, self._rows_as_set(rows)))
        return self._heights[rows]

    def count_of(self, rows: Rows) -> int:
        """How many of its rows can take more air."""
        return len(self._rows_as_set(rows)) if rows and self.block.style != BlockStyle.TILES else 0

    def title(self) -> Box:
        box = self.typesetter.draw(self._title, self.width)
        if self._title:
            used = self.typesetter.line_width(self._title[0]) + self.type.size
            if len(self._title) == 1 and used + self.typesetter.width(self.block.aside) < self.width:
                box.put(0, 0, self.typesetter.set(self.block.aside, self.width, "right"))
            for head in self._setter.heads():
                if head.x > used or head.align == "right":
                    box.put(head.x, 0, self.typesetter.draw(head.lines, head.width, head.align))
            box.marks.append(Shape(0, box.height + 0.5, self.width, 0, "accent", weight=0.9))
        box.height = self.top
        return box

    def draw(self, rows: Rows, air: float = 0) -> Box:
        """`air` is added to the height of each row."""
        box = self.title()
        for strip in self.strips(rows, air):
            box.stack(strip.draw())
        return box

    def draw_to_fill_in(self, height: float) -> Box:
        """Lines to write on, or a box to draw in."""
        box, inside = self.title(), height - self.top
        if self.block.style == BlockStyle.DRAWING:
            box.marks.append(Shape(0, self.top + 3, self.width, inside - 3, "rule", radius=4, weight=0.7))
        else:
            count = int((inside + 0.01) // self.line_pitch)
            box.marks += [Shape(0, self.top + (n + 1) * self.line_pitch, self.width, 0, "rule") for n in range(count)]
            area = (0, self.top, self.width, count * self.line_pitch)
            box.marks.append(Field(*area, self.block.title, "lines", self.block.box_key))
        box.height = height
        return box

    def strips(self, rows: Rows, air: float = 0) -> Iterator[Strip]:
        """All that is under the title."""
        if self.block.style == BlockStyle.TILES:
            tiles = self._tiles(rows)
            yield Strip(tiles.height, lambda: tiles)
            return
        is_ruled = self.block.style in (BlockStyle.USES, BlockStyle.NAMED) and self._is_wide
        under_a_line = True
        for each in self._rows_as_set(rows):
            margin = (self._height_of(each) + air - each.line_count * self.type.leading) / 2
            step = each.line_count if each.line_count <= MOST_LINES_UNBROKEN else 1
            for start in range(0, each.line_count, step or 1):
                above = 0 if start else margin
                height = above + step * self.type.leading + (margin if start + step == each.line_count else 0)
                has_a_rule = is_ruled and not (start or under_a_line)
                draw = partial(self._lines, each, range(start, start + step), above, height, has_a_rule)
                yield Strip(height, draw, each.row.heading)
            under_a_line = each.row.heading

    def _lines(self, each: SetRow, wanted: range, above: float, height: float, has_a_rule: bool) -> Box:
        box = Box(height)
        if each.row.heading:
            box.marks.append(Shape(0, 0.3, self.width, height - 0.6, "", "tint"))
        elif has_a_rule:
            box.marks.append(Shape(0, 0, self.width, 0, "faint", weight=0.4))
        for x, width, lines, align, top in each.cells:
            first = max(top, wanted.start)
            if shown := lines[first - top : max(0, wanted.stop - top)]:
                y = above + (first - wanted.start) * self.type.leading
                box.put(x, y, self.typesetter.draw(shown, width, align))
        return box

    def _tiles(self, rows: Rows) -> Box:
        across = 2 if len(rows) == 4 else 3
        if self._is_wide:
            across *= 2
        pad = self.type.size * (0.15 if self.type.tight else 0.3)
        width, box = (self.width - TILE_GAP * (across - 1)) / across, Box()
        for start in range(0, len(rows), across):
            tiles = []
            for row in rows[start : start + across]:
                tiles.append(Box(pad))
                for spans in row.cells:
                    tiles[-1].stack(self.typesetter.set(spans, width - 4, "center"), 2)
            height = max(tile.height for tile in tiles) + pad
            line = Box(height)
            for index, tile in enumerate(tiles):
                line.marks.append(Shape(index * (width + TILE_GAP), 0, width, height, "rule", radius=4, weight=0.7))
                line.put(index * (width + TILE_GAP), 0, tile)
            box.stack(line, gap=TILE_GAP if start else 0)
        return box


@lru_cache(maxsize=256)  # a row that is made again would be measured again
def _joined(rows: Rows) -> Row:
    between = cell("," if rows[0].runs_on else "")
    return Row((tuple(span for row in rows for span in (*between, *row.spans))[len(between) :],))
