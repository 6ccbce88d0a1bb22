"""Tries at page 1. Each panel stands whole in one of two columns, so that every panel reads forward."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from nimblebuilder.model.variant import PanelType
from nimblebuilder.sheet.content.blocks import MAIN, SIDE, Block, BlockStyle, Cell, Sheet
from nimblebuilder.sheet.layout.cuts import Forms, remaining
from nimblebuilder.sheet.layout.header import header
from nimblebuilder.sheet.layout.marks import MARGIN, Box, PageArea, PrintedPage
from nimblebuilder.sheet.layout.measured import Measured
from nimblebuilder.sheet.layout.tables import BlockSetter, Rows
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

SIDE_WIDTH = 18.6  # in ems, which is enough for skills two abreast
NARROWEST_SIDE, WIDEST_SIDE, AIRY_SIDE = 135, 186, 190  # in points
MOST_MOVED = 6  # of the panels that may change columns, only so many of the tallest are tried
MOST_AIR, AIR_BEFORE_NOTES, MOST_GAP = 0.6, 0.25, 1.2  # in ems: added to a row, and between blocks


class SetBlock(NamedTuple):
    """A block as it would stand in one column."""

    setter: BlockSetter
    rows: Rows
    height: float


class _Moves(NamedTuple):
    """The height of each column, after some blocks have changed theirs."""

    side: float
    main: float
    moved: tuple[SetBlock, ...]


class Layout(Struct):
    """One way to share the blocks between the two columns. `room` is the height that each may have."""

    layouter: PageLayouter
    forms: Forms
    is_crowded: bool
    columns: list[list[SetBlock]]
    footer: Cell
    room: float

    @property
    def size(self) -> float:
        return self.layouter.typesetter.type.size

    def spare_in(self, column: int) -> float:
        return self.room - self.layouter.height_of(self.columns[column])

    @property
    def fits(self) -> bool:
        return min(self.spare_in(SIDE), self.spare_in(MAIN)) >= 0

    @property
    def fullness(self) -> float:
        """The share of the page that its blocks would cover, wherever they stood."""
        widths = self.layouter.widths
        spare = sum(self.spare_in(column) * widths[column] for column in (SIDE, MAIN))
        return 1 - spare / (max(1, self.room) * sum(widths))

    def draw(self, with_notes: bool) -> PrintedPage:
        layouter, page = self.layouter, Box()
        footer = layouter.small.set(self.footer, layouter.width)
        page.put(0, 0, layouter.header)
        page.put(0, layouter.height - footer.height, footer)
        printed = PrintedPage([], layouter.paper, layouter.sheet.accent)
        printed.areas[None] = PageArea(MARGIN, MARGIN, layouter.width, layouter.header.height)
        notes = self._notes() if with_notes else []
        for column, x in ((SIDE, 0), (MAIN, layouter.width - layouter.widths[MAIN])):
            blocks = [*self.columns[column], *(each for each in notes if each.setter.block.column == column)]
            for each, y, box in self._stacked(blocks):
                page.put(x, y, box)
                names = tuple(name for row in each.setter.block.rows for name in row.lists or (row.name,))
                area = PageArea(MARGIN + x, MARGIN + y, each.setter.width, box.height, names)
                printed.areas.setdefault(each.setter.block.panel, area)
        printed.marks = page.flat(MARGIN, MARGIN)
        return printed

    def _notes(self) -> list[SetBlock]:
        """One of the spare blocks, where there is most room."""
        layouter = self.layouter
        spare = [layouter.set_block(block, block.column, ()) for block in layouter.sheet.blocks if block.spare]
        fitting = [each for each in spare if each.height + layouter.gap <= self.spare_in(each.setter.block.column)]
        return sorted(fitting, key=lambda each: self.spare_in(each.setter.block.column) * each.setter.width)[-1:]

    def _stacked(self, blocks: list[SetBlock]) -> list[tuple[SetBlock, float, Box]]:
        """Each block, its top and its marks. Spare room goes to air, and then to what is filled in by hand."""
        spare = max(0, self.room - self.layouter.height_of(blocks))
        to_fill_in = sum(each.setter.block.is_to_fill_in for each in blocks)
        count = sum(each.setter.count_of(each.rows) for each in blocks)
        air = min(self.size * (AIR_BEFORE_NOTES if to_fill_in else MOST_AIR), spare / (count + 2 * len(blocks) or 1))
        spare -= air * count
        extra_gap = min(2 * air if to_fill_in else self.size * MOST_GAP, spare / max(1, len(blocks) - 1))
        spare -= extra_gap * (len(blocks) - 1)
        stacked, y = [], self.layouter.header.height + self.layouter.gap
        for each in blocks:
            if each.setter.block.is_to_fill_in:
                box = each.setter.draw_to_fill_in(each.height + spare / to_fill_in)
            else:
                box = each.setter.draw(each.rows, air)
            stacked.append((each, y, box))
            y += box.height + self.layouter.gap + extra_gap
        return stacked


class PageLayouter:
    """Lays one sheet out in one size of type, as often as it takes, and measures nothing twice."""

    def __init__(
        self,
        sheet: Sheet,
        paper: tuple[float, float],
        typesetter: Typesetter,
        footer: Callable[[Forms], Cell],
        measured: Measured,
    ) -> None:
        self.sheet, self.paper, self.typesetter, self._footer = sheet, paper, typesetter, footer
        self.width, self.height = paper[0] - 2 * MARGIN, paper[1] - 2 * MARGIN
        self.header, self.gap = header(sheet, self.width, typesetter), typesetter.type.gap
        size = typesetter.type.size
        side = AIRY_SIDE if sheet.airy else min(WIDEST_SIDE, max(NARROWEST_SIDE, size * SIDE_WIDTH))
        self.widths = (side, self.width - side - size * 1.3)
        self.small = Typesetter(TypeStyle(MIN_BODY, tight=True), typesetter.lacking)
        self._measured = measured

    def lay_out(self, forms: Forms, is_crowded: bool = False) -> Layout:
        """A crowded page has no box to draw in, and moves any panel of prose that will make room."""
        footer = self._footer(forms)
        taken = len(self.small.lines(footer, self.width)) * self.small.type.leading + self.header.height
        room = self.height - taken - self.gap - 3
        blocks = [each for each in self.sheet.blocks if not each.spare]
        if is_crowded:
            blocks = [each for each in blocks if each.style != BlockStyle.DRAWING]
        at_home = [self.set_block(block, block.column, remaining(block, forms)) for block in blocks]
        at_home = [each for each in at_home if each.height]
        moved = self._moves(at_home, room, is_crowded)
        columns: list[list[SetBlock]] = [[], []]
        for each in at_home:
            block = each.setter.block
            columns[1 - block.column if block in moved else block.column].append(moved.get(block, each))
        return Layout(self, forms, is_crowded, columns, footer, room)

    def _moves(self, at_home: list[SetBlock], room: float, is_crowded: bool) -> dict[Block, SetBlock]:
        """The panels whose change of column makes the page fit; none, if nothing does. Reactions move only last."""
        heights = [self.height_of([b for b in at_home if b.setter.block.column == column]) for column in (SIDE, MAIN)]
        if max(heights) <= room:
            return {}
        prose = [each for each in at_home if _may_move(each.setter.block, is_crowded)]
        prose = sorted(prose, key=lambda each: -each.height)[:MOST_MOVED]
        if (moved := self._fewest_moves(prose, heights, room)) or not is_crowded:
            return moved
        later_actions = [each for each in at_home if each.setter.block.panel == PanelType.ACTIONS][1:3]
        return self._fewest_moves(prose + later_actions, heights, room) if later_actions else {}

    def _fewest_moves(self, movable: list[SetBlock], heights: list[float], room: float) -> dict[Block, SetBlock]:
        for column in (SIDE, MAIN):
            leaving = sum(each.height + self.gap for each in movable if each.setter.block.column == column)
            if heights[column] - leaving > room:
                return {}
        tries = [_Moves(heights[SIDE], heights[MAIN], ())]
        for home in movable:
            away = self.set_block(home.setter.block, 1 - home.setter.block.column, home.rows)
            change = (-home.height - self.gap, away.height + self.gap)
            side, main = change if home.setter.block.column == SIDE else change[::-1]
            tries += [_Moves(each.side + side, each.main + main, (*each.moved, away)) for each in tries]
        fitting = [each for each in tries if each.side <= room and each.main <= room]
        best = min(fitting, key=lambda each: (len(each.moved), max(each.side, each.main)), default=tries[0])
        return {away.setter.block: away for away in best.moved}

    def set_block(self, block: Block, column: int, rows: Rows) -> SetBlock:
        setter = self._measured.setter(block, self.widths[column], self.typesetter)
        return SetBlock(setter, rows, setter.height(rows))

    def height_of(self, blocks: list[SetBlock]) -> float:
        return sum(each.height + self.gap for each in blocks) - self.gap


def _may_move(block: Block, is_crowded: bool) -> bool:
    """A table of uses is best in the wide column."""
    if block.style == BlockStyle.USES:
        return False
    return block.may_move or (is_crowded and block.style in (BlockStyle.NAMED, BlockStyle.PARAGRAPHS))
