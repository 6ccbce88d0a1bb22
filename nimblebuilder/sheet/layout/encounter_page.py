"""An encounter on one page: a short block for each kind of foe, and boxes for each one's hit points."""

from __future__ import annotations

import math
from itertools import product

from nimblebuilder.notation.text import cut_to
from nimblebuilder.rulebook.encounter import EncounterSheet, FoeBlock, Tally
from nimblebuilder.sheet.content.blocks import Words, cell, quiet, strong
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage, Shape
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle

_SIZES = (10, 9.5, 9, 8.5, 8, 7.5, 7)
_GUTTER, _GAP = 18, 11
_WORTHS = (1, 2, 5, 10, 25, 100, 1000, 100_000)  # of one box, in hit points
_MOST_BOXES = 40
_IN_A_GROUP = 5


def encounter_pages(sheet: EncounterSheet, paper: str, lacking: set[str]) -> list[PrintedPage]:
    """In the largest type that fits. Traits then go down to their names, and only then is there a second page."""
    size = PAPERS[paper]
    width = size[0] - 2 * MARGIN
    heading = Typesetter(TypeStyle(12), lacking).set(cell(Words(cut_to(sheet.title, 70), "big")), width)
    for line in sheet.about:
        heading.stack(Typesetter(TypeStyle(9.5), lacking).set(cell(quiet(line)), width), gap=3)
    credit = Typesetter(TypeStyle(7), lacking).set(cell(quiet(sheet.credit[:600])), width)
    top, half = heading.height + 10, (width - _GUTTER) / 2
    room = size[1] - 2 * MARGIN - top - credit.height - 6
    for is_short, points in product((False, True), _SIZES):
        setter = _Setter(Typesetter(TypeStyle(points), lacking), half)
        columns = _in_columns([setter.parts(block, is_short) for block in sheet.blocks], room)
        if len(columns) <= 2:
            break
    pages = []
    for start in range(0, len(columns), 2):
        page = Box()
        page.put(0, 0, heading)
        page.put(0, top + room + 6, credit)
        for side, column in enumerate(columns[start : start + 2]):
            page.put(side * (half + _GUTTER), top, column)
        pages.append(PrintedPage(page.flat(MARGIN, MARGIN), size, sheet.accent))
    return pages


def _in_columns(blocks: list[list[Box]], room: float) -> list[Box]:
    """A block is split only if it is taller than a column. Blocks that would fill half a page stand side by side."""
    heights = [sum(part.height for part in parts) + _GAP for parts in blocks]
    columns = [Box()]
    for parts, height in zip(blocks, heights, strict=True):
        is_half_done = len(columns) == 1 and columns[0].height + height / 2 > sum(heights) / 2
        if columns[-1].height and (is_half_done or columns[-1].height + height > room >= height):
            columns.append(Box())
        for part in parts:
            if columns[-1].height + part.height > room:
                columns.append(Box())
            columns[-1].stack(part)
        columns[-1].height += _GAP
    return columns


class _Setter:
    """Sets blocks in one size of type."""

    def __init__(self, typesetter: Typesetter, width: float) -> None:
        self._typesetter, self._width = typesetter, width
        self._large = Typesetter(TypeStyle(typesetter.type.size + 2.5), typesetter.lacking)

    def parts(self, block: FoeBlock, is_short: bool) -> list[Box]:
        head = Box(3, [Shape(0, 0, self._width, 0, "accent", weight=0.9)])
        head.stack(self._large.set(cell(Words(cut_to(block.name, 80), "accent")), self._width))
        for line in (cell(quiet(block.about)), block.vitals):
            head.stack(self._typesetter.set(line, self._width))
        worth = next(each for each in _WORTHS if block.tallies[0].hp <= each * _MOST_BOXES or each == _WORTHS[-1])
        parts = [head, *(self._tally(tally, worth) for tally in block.tallies)]
        if worth > 1:
            parts.append(self._typesetter.set(cell(quiet(f"Each box is {worth} hit points.")), self._width))
        for paragraph in block.short if is_short else block.whole:
            parts.append(Box(self._typesetter.type.size * 0.3))
            lines = self._typesetter.lines(paragraph, self._width)
            parts += [self._typesetter.draw([line], self._width) for line in lines]
        return parts

    def _tally(self, tally: Tally, worth: int) -> Box:
        """Its letter, boxes in fives, and a line for notes."""
        side, left = self._typesetter.type.size * 0.85, self._typesetter.type.size * 2
        box, x, y = Box(), left, 3.0
        box.put(0, 1, self._typesetter.set(cell(strong(tally.label)), left))
        for number in range(min(_MOST_BOXES, math.ceil(tally.hp / worth))):
            if number and not number % _IN_A_GROUP:
                x += 3
                if x + _IN_A_GROUP * side > self._width:
                    x, y = left, y + side + 2
            box.marks.append(Shape(x, y, side, side, "quiet", "rule" if number < tally.lost // worth else ""))
            x += side
        if self._width - x > 30:
            box.marks.append(Shape(x + 6, y + side, self._width - x - 6, 0, "rule"))
        box.height = y + side + 2
        return box
