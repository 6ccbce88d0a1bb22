"""Set attacks, actions and spells as the rows of a table: cost, name, range, roll, and then dice and gist."""

from __future__ import annotations

import math

from nimblebuilder.sheet.content.blocks import Block, Cell, Row, UseCells, Words, cell
from nimblebuilder.sheet.layout.set_rows import Placed, RowSetter, SetRow, set_row
from nimblebuilder.sheet.layout.typeset import Typesetter

COST, SHORT_RANGE, MOST_RANGE, MOST_ROLL = 2.6, 3, 5.6, 4.2  # in ems; a longer cell pushes its neighbors along
MOST_PUSH, LEAST = 2, 5  # how far a long cell may push the effect, and the width of one that wraps
MOST_LINES_BESIDE = 2  # a longer effect goes under the name, where it has the whole width
NAMES_ACROSS = 4


class UseRowSetter(RowSetter):
    """The columns are tab stops. An effect starts sooner if they are mostly empty, or if that saves it a line."""

    def __init__(self, block: Block, width: float, typesetter: Typesetter) -> None:
        super().__init__(block, width, typesetter)
        rows = [UseCells(*row.cells) for row in block.rows if len(row.cells) > 1]
        self._heads = UseCells((), ())
        if len(block.columns) > 1:
            self._heads = UseCells(*(cell(Words(column.head, "label")) for column in block.columns))
        costs = [typesetter.width(row.cost) for row in rows]
        self._name = max(COST * self.em, *costs) + self.gutter * 0.8 if any(costs) else 0
        self._range = max(self.text_edge, self._name + 6 * self.em)
        most_range = MOST_RANGE if any(self._heads) else SHORT_RANGE
        self._roll = self._range + self._column([row.range for row in rows], self._heads.range, most_range)
        self._effect = self._roll + self._column([row.roll for row in rows], self._heads.roll, MOST_ROLL)
        self._has_heads = any(self._heads)
        self._has_columns = self._has_heads or sum(bool(row.range or row.roll) for row in rows) * 2 > len(rows)
        self._has_range, self._has_end = self._roll > self._range, any(row.end for row in rows)

    def _column(self, cells: list[Cell], head: Cell, most: float) -> float:
        """Its width with its gutter, or 0 if it is empty."""
        widths = sorted(self.typesetter.width(spans) for spans in cells if spans)
        if not widths:
            return 0
        usual = max((width for width in widths if width <= most * self.em), default=0)
        return max(usual, self.em, self.typesetter.width(head)) + self.gutter * 1.3

    def heads(self) -> list[Placed]:
        heads = self._heads
        return [
            self.placed(heads.range if self._has_range else (), self._range, self.width),
            self.placed(heads.roll, self._roll, self.width),
            self.placed(heads.effect, self._effect, self.width),
            self.placed(heads.end if self._has_end else (), 0, self.width, "right"),
        ]

    def in_columns(self, row: Row) -> SetRow:
        cells = UseCells(*row.cells)
        placed, reached = [self.placed(cells.cost, 0, self.width)], 0.0
        roll_edge, effect_edge = (self._roll, self._effect) if self._has_columns else (self._range, self._range)
        for edge, spans in ((self._name, cells.name), (self._range, cells.range), (roll_edge, cells.roll)):
            if spans:
                x, width = max(edge, reached), self.typesetter.width(spans)
                if x + width > max(self._effect, self._range + LEAST * self.em) + MOST_PUSH * self.em:  # so it wraps
                    width = max(self._range - self._name - self.gutter if spans is cells.name else 0, LEAST * self.em)
                placed.append(self.placed(spans, x, width))
                reached = x + width + self.gutter * 0.8
        tallest, start = _count(placed), max(effect_edge, reached)
        effect = self._beside(cells, start, tallest)
        if _count(effect) > tallest and self.typesetter.type.tight and not self._has_heads:
            free = min(x for x in (self._range, self._roll, start) if x >= reached)
            effect = min(effect, self._beside(cells, free, tallest), key=_count)
        if self._has_heads and _count(effect) > tallest:  # its last column leaves little room beside
            effect = min(self._under(cells, start, tallest), effect, key=_count)
        elif _count(effect) > max(tallest, MOST_LINES_BESIDE):
            effect = min(effect, self._under(cells, start, tallest), key=_count)
        return set_row(row, placed + effect)

    def _beside(self, cells: UseCells, x: float, tallest: int) -> list[Placed]:
        """The effect from `x`, and the rest at the right: on a full page, less of that if it saves a line."""
        full = self._with_end(cells.effect, cells.lasts + cells.gain + cells.end, x)
        if _count(full) <= tallest or not self.typesetter.type.tight:
            return full
        gains = (cells.gain, cells.gain[:1]) if self.typesetter.type.packed else (cells.gain,)
        shorter = (self._with_end(cells.effect, gain + cells.end, x) for gain in gains)
        return min(full, *shorter, key=lambda placed: max(tallest, _count(placed)))

    def _with_end(self, effect: Cell, end: Cell, x: float) -> list[Placed]:
        room, needed = self.width - x, self.typesetter.width(end)
        if not end:
            return [self.placed(effect, x, room)]
        if self._has_heads:  # the end is a column too
            return [self.placed(effect, x, room - needed - self.gutter), self.placed(end, x, room, "right")]
        text = self.placed(effect, x, room)
        used = self.typesetter.line_width(text.lines[-1]) + self.gutter if text.lines else 0
        top = len(text.lines) - (bool(text.lines) and used + needed <= room)
        return [text, self.placed(end, x, room, "right", top)]

    def _under(self, cells: UseCells, x: float, tallest: int) -> list[Placed]:
        """The dice and the end stay on the first line."""
        count = next((n for n, span in enumerate(cells.effect) if not _is_strong(span)), len(cells.effect))
        first = self._with_end(cells.effect[:count], cells.lasts + cells.gain + cells.end, x)
        top = max(tallest, _count(first))
        return [*first, self.placed(cells.effect[count:], self._name, self.width - self._name, top=top)]

    def gathered(self, row: Row) -> SetRow:
        """In a grid, in which a long one takes several places."""
        pitch, placed, top, place = self.width / NAMES_ACROSS, list[Placed](), 0, 0
        for spans in row.cells:
            wanted = min(NAMES_ACROSS, math.ceil((self.typesetter.width(spans) + self.gutter) / pitch))
            if place + wanted > NAMES_ACROSS:
                top, place = _count(placed), 0
            placed.append(self.placed(spans, place * pitch, wanted * pitch, top=top))
            place += wanted
        return set_row(row, placed)


def _is_strong(span: object) -> bool:
    return isinstance(span, Words) and span.style == "strong"


def _count(cells: list[Placed]) -> int:
    return max(each.top + len(each.lines) for each in cells)
