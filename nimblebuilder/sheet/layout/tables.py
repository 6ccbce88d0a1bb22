"""Measure and draw one block at a given width. Measuring makes no marks, because a page is measured many times."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import accumulate, groupby
from typing import NamedTuple

from nimblebuilder.sheet.content.blocks import Badge, Block, Cell, Column, Row, RowPriority, Words, cell, quiet
from nimblebuilder.sheet.layout.marks import Box, Field, Shape
from nimblebuilder.sheet.layout.typeset import Atom, Typesetter

NAME_EDGE = 12  # in ems: where the text starts in every wide block, so that the blocks line up


class Density(IntEnum):
    """How closely rows are packed."""

    USUAL = auto()
    DENSE = auto()  # text wraps under the costs
    PACKED = auto()  # and rows with costs run on, from one heading to the next


class _Placed(NamedTuple):
    """One cell's lines, and where they stand in their row."""

    x: float
    y: float
    width: float
    align: str
    lines: list[list[Atom]]


class _Line(NamedTuple):
    """One measured row."""

    row: Row
    cells: list[_Placed]
    height: float


RunIns = dict[tuple[float, float], dict[Row, _Line]]  # rows as paragraphs, by their width and their badges'


class _Shape(NamedTuple):
    """One way to arrange the rows: in one column, or in two of `width` each."""

    height: float
    width: float
    columns: list[list[_Line]]
    ruled: bool = False


class MeasuredBlock:
    """Some of a block's rows."""

    def __init__(
        self,
        block: Block,
        rows: Sequence[Row],
        width: float,
        typesetter: Typesetter,
        density: Density = Density.USUAL,
        run_ins: RunIns | None = None,
    ) -> None:
        """`run_ins` is shared by tables that are tried with one typesetter."""
        self._run_ins = {} if run_ins is None else run_ins
        self.block = block
        self.width = width
        self.typesetter = typesetter
        self.type = typesetter.type
        self._rows, self._density = [*rows], density
        self._dense = density >= Density.DENSE
        self._gutter = self.type.size * 0.6
        self._title = typesetter.lines(cell(Words(block.title[:80], "title")), width)
        self._top = len(self._title) * self.type.leading + (self.type.pad + 1.5 if self._title else 0)
        self._shape = _Shape(0, width, [])
        if block.style == "lines":
            self.height = self._top + (0 if block.spare else 3 * self.line_pitch)
        elif not self._rows:
            self.height = 0
        elif block.style == "tiles":
            self.height = self._top + self._tiles().height
        else:
            self._shape = self._arrange()
            self.height = self._top + self._shape.height

    @property
    def line_pitch(self) -> float:
        return max(15, self.type.size * 1.8)

    def _arrange(self) -> _Shape:
        """The most orderly arrangement that is not much taller than the shortest."""
        style = self.block.style
        size = self.type.size
        tight = self.type.tight
        rows = self._rows
        half = (self.width - size) / 2
        if style == "roster" and tight and half > size * 9:
            brief = [Row((row.cells[0], row.cells[1], row.cells[-1])) for row in rows]
            return _halved(
                self._aligned(brief, (*self.block.columns[:2], self.block.columns[-1]), half, size * 0.25), half
            )
        if style in ("table", "roster"):
            return _whole(
                self._aligned(rows, self.block.columns, self.width, self._gutter),
                self.width,
                style == "table" and (not tight or any(row.note for row in rows)),
            )
        if style == "paragraphs":
            joined = (
                [Row((tuple(span for row in rows for span in row.cells[0]),))]
                if self._dense or (tight and rows[0].priority == RowPriority.RULES)
                else rows
            )
            return _whole(self._run_in(joined, self.width), self.width)
        if self._density == Density.PACKED and self._badge_width(rows):
            return _whole(self._run_in(_run_on(rows), self.width), self.width)
        shapes = [_whole(self._run_in(rows, self.width), self.width)]
        if self.width > size * 28:
            if not (tight and len(self.block.columns) > 3):
                shapes.insert(
                    0, _whole(self._aligned(rows, self.block.columns, self.width, self._gutter), self.width, not tight)
                )
            if tight and len(rows) > 3:
                shapes.append(_halved(self._run_in(rows, half), half))
        slack = 2 if size >= 9 else 1.3
        limit = min(shape.height for shape in shapes) * (1.04 if tight else slack)
        return next(shape for shape in shapes if shape.height <= limit)

    def _line(self, row: Row, parts: list[tuple[Cell, float, str]], gutter: float) -> _Line:
        cells, x = [], 0.0
        for spans, width, align in parts:
            if width:
                cells.append(_Placed(x, 0, width, align, self.typesetter.lines(spans, width)))
                x += width + gutter
        count = max((len(placed.lines) for placed in cells), default=0)
        return _Line(row, cells, count * self.type.leading + 2 * self.type.pad + row.heading * 1.5)

    def _with_note_below(self, line: _Line, width: float) -> _Line:
        x = line.cells[0].x if not line.row.cells[0] else line.cells[1].x
        lines = self.typesetter.lines(line.row.note, width - x)
        below = _Placed(x, line.height - 2 * self.type.pad, width - x, "left", lines)
        return _Line(line.row, [*line.cells, below], line.height + len(lines) * self.type.leading)

    def _badge_width(self, rows: list[Row]) -> float:
        firsts = [row.cells[0] for row in rows if len(row.cells) > 1]
        return max(
            (self.typesetter.width(first) for first in firsts if first and isinstance(first[0], Badge)), default=0
        )

    def _run_in(self, rows: list[Row], width: float) -> list[_Line]:
        """Each row as one paragraph, hung from its cost."""
        badge = 0 if self._dense else self._badge_width(rows)
        gutter = self._gutter * 0.7
        known = self._run_ins.setdefault((width, badge), {})
        for row in (row for row in rows if row not in known):
            if badge and len(row.cells) > 1:
                parts = [(row.cells[0], badge, "left"), (row.after_first, width - badge - gutter, "left")]
            else:
                parts = [(row.cells[0] if len(row.cells) == 1 else row.whole, width, "left")]
            known[row] = self._line(row, parts, gutter)
        return [known[row] for row in rows]

    def _aligned(self, rows: list[Row], columns: tuple[Column, ...], width: float, gutter: float) -> list[_Line]:
        """The rows as a table, with each column as wide as it needs up to its share."""
        full = [row.cells for row in rows if len(row.cells) > 1]
        heads = tuple(
            cell(Words(column.head, "label")) if any(cells[n] for cells in full) else ()
            for n, column in enumerate(columns)
        )
        natural = [max(self.typesetter.width(cells[n]) for cells in (heads, *full)) for n in range(len(columns))]
        widths = [min(need, column.share * width) for need, column in zip(natural, columns, strict=True)]
        if badge := self._badge_width(rows):
            widths[0] = badge
        if self.block.style == "prose" and full:
            widths[int(len(columns) > 2)] = min(NAME_EDGE * self.type.size, width * 0.33) - (
                badge + gutter if badge else 0
            )
        elif any(heads):  # spread some of the spare room between the columns
            wanted = next(need for need, column in zip(natural, columns, strict=True) if not column.share)
            wanted = max([wanted, *(self.typesetter.width(row.with_note[1]) for row in rows if row.note)])
            extra = min(gutter * 2.5, (width - sum(used + gutter for used in widths if used) - wanted) / len(columns))
            least = gutter * 0.8 if any(row.note for row in rows) else 0  # a note can go below, and numbers cannot
            widths = [used + max(least, extra) if used and n else used for n, used in enumerate(widths)]
        rest = width - sum(used + gutter for used in widths if used)
        lines = []
        for row in [Row(heads), *rows] if any(heads) else rows:
            below = bool(row.note) and self.typesetter.width(row.with_note[1]) > rest
            parts = [
                (spans, used if column.share else rest, column.align)
                for spans, used, column in zip(row.cells if below else row.with_note, widths, columns, strict=False)
            ]
            line = self._line(row, parts if len(row.cells) > 1 else [(row.cells[0], width, "left")], gutter)
            lines.append(self._with_note_below(line, width) if below else line)
        return lines

    def _tiles(self) -> Box:
        across = 2 if len(self._rows) == 4 else 3
        gap = 4
        pad = self.type.size * 0.3
        width, box = (self.width - gap * (across - 1)) / across, Box()
        for start in range(0, len(self._rows), across):
            tiles = []
            for row in self._rows[start : start + across]:
                tiles.append(Box(pad))
                for spans in row.cells:
                    tiles[-1].stack(self.typesetter.set(spans, width - 4, "center"), 2)
            height = max(tile.height for tile in tiles) + pad
            line = Box(height)
            for index, tile in enumerate(tiles):
                line.marks.append(Shape(index * (width + gap), 0, width, height, "rule", radius=4, weight=0.7))
                line.put(index * (width + gap), 0, tile)
            box.stack(line, gap=gap if start else 0)
        return box

    def title(self) -> Box:
        box = self.typesetter.draw(self._title, self.width)
        if self._title:
            aside = cell(quiet(self.block.aside))
            used = sum(atom[0] + atom[1] for atom in self._title[0])
            if len(self._title) == 1 and used + self.typesetter.width(aside) + 6 < self.width:
                box.put(0, 0, self.typesetter.set(aside, self.width, "right"))
            box.marks.append(Shape(0, box.height + 0.5, self.width, 0, "accent", weight=0.9))
        box.height = self._top
        return box

    def draw(self, height: float = 0) -> Box:
        """The block's marks. `height` is how far lines to write on may stretch."""
        box, shape = self.title(), self._shape
        if self.block.style == "lines":
            count = int((max(height, self.height) - self._top + 0.01) // self.line_pitch)
            box.marks += [Shape(0, self._top + (n + 1) * self.line_pitch, self.width, 0, "rule") for n in range(count)]
            area = (0, self._top, self.width, count * self.line_pitch)
            box.marks.append(Field(*area, self.block.title, "lines", self.block.box_key))
            box.height = max(height, self.height)
            return box
        if self.block.style == "tiles":
            box.stack(self._tiles())
        for x, lines in zip((0, self.width - shape.width), shape.columns, strict=False):
            box.put(x, self._top, self._column(lines))
        box.height = self.height
        return box

    def _column(self, lines: list[_Line]) -> Box:
        column, width = Box(), self._shape.width
        for index, (row, cells, height) in enumerate(lines):
            line = Box(height)
            if row.heading:
                line.marks.append(Shape(0, 0.9, width, height - 1.3, "", "tint"))
            elif self._shape.ruled and width > 220 and index and not lines[index - 1].row.heading:
                line.marks.append(Shape(0, 0, width, 0, "faint", weight=0.4))
            for x, y, cell_width, align, text in cells:
                line.put(
                    x + row.heading * 2,
                    y + self.type.pad + row.heading * 0.9,
                    self.typesetter.draw(text, cell_width, align),
                )
            column.stack(line)
        return column


def _run_on(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    for is_heading, group in groupby(rows, lambda row: row.heading):
        alike = [*group]
        joined += alike if is_heading else [Row((tuple(span for row in alike for span in row.whole),))]
    return joined


def _whole(lines: list[_Line], width: float, ruled: bool = False) -> _Shape:
    return _Shape(sum(line.height for line in lines), width, [lines], ruled)


def _halved(lines: list[_Line], width: float) -> _Shape:
    """Two columns of about one height. A heading stays with what follows it, and is a good place to break."""
    above = [0, *accumulate(line.height for line in lines)]
    breaks = [n for n in range(1, len(lines) + 1) if n == len(lines) or not lines[n - 1].row.heading]
    heights = {n: max(above[n], above[-1] - above[n]) for n in breaks}
    at = min(breaks, key=lambda n: heights[n] - 12 * (n < len(lines) and lines[n].row.heading))
    return _Shape(heights[at], width, [lines[:at], lines[at:]])
