"""Fit a sheet on one page: in the largest type that holds its gists, or else with the fewest cuts."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from msgspec import Struct

from nimblebuilder.sheet.content.blocks import Block, Sheet
from nimblebuilder.sheet.layout.columns import Layout, PageLayouter
from nimblebuilder.sheet.layout.cuts import IN_USE, Forms, Order, Step, is_cut
from nimblebuilder.sheet.layout.footer import Footer
from nimblebuilder.sheet.layout.marks import PAPERS, PrintedPage
from nimblebuilder.sheet.layout.measured import Measured
from nimblebuilder.sheet.layout.typeset import EASY_BODY, MIN_BODY, Typesetter, TypeStyle

FOR_WHOLE_LINES = 9  # points: smaller type keeps to gists
A_FEW_LINES = 220  # characters: a longer line stands in for a missing gist only on a roomy page
HALF_A_POINT_SAVES = 1.2  # at most: a page that is fuller than this is not tried in type that much smaller
MOST_MISSES = 3  # in a row, after which a panel is taken to be full
MOST_TRIED = 60  # of the steps that are tried one by one

T = TypeVar("T")


class FirstPage(Struct, frozen=True):
    """The page that fitted, the size of its type, and the forms that its rows took."""

    page: PrintedPage
    size: float
    forms: Forms


def fit(
    sheet: Sheet, paper: str, lacking: set[str], measured: Measured, has_more_pages: bool, has_a_back: bool = False
) -> FirstPage:
    """Lay the sheet out on one page. `lacking` gains the characters that no font has.

    A page that `has_a_back` leaves whole lines to that.
    """
    footer = Footer(sheet, has_more_pages)

    @cache
    def layouter(type_: TypeStyle) -> PageLayouter:
        return PageLayouter(sheet, PAPERS[paper], Typesetter(type_, measured.lacking, has_more_pages), footer, measured)

    fitter = _Fitter(sheet, layouter)
    layout = layouter(TypeStyle(EASY_BODY, tight=True)).lay_out(fitter.order.usual)
    layout = fitter.roomy(layout, has_a_back) if layout.fits else fitter.crowded(has_a_back)
    with_notes = not _holds_back(layout, has_a_back)
    page = layout.draw(with_notes)
    lacking |= measured.lacking
    return FirstPage(page, layout.size, layout.forms)


def _holds_back(layout: Layout, has_a_back: bool) -> bool:
    """Whether some row has less than it might. Such a page has no lines for notes."""
    for block in layout.layouter.sheet.blocks:
        for row in (row for row in block.rows if not row.folded):
            form = layout.forms.get(row, row)
            if is_cut(row, form) or (row.is_excerpt and form is not row.fullest and not has_a_back):
                return True
    return False


class _Fitter:
    """Searches the sizes of type and the forms of rows."""

    def __init__(self, sheet: Sheet, layouter: Callable[[TypeStyle], PageLayouter]) -> None:
        self._sheet, self._layouter = sheet, layouter
        self.order = Order(sheet.blocks)

    def roomy(self, layout: Layout, has_a_back: bool) -> Layout:
        """Room goes to easy type, then to rows that lack words, to larger type, to air, and last to whole lines."""
        order, largest = self.order, self._sheet.size
        layout = self._enlarged(layout, min(largest, FOR_WHOLE_LINES))
        may_have_lines = layout.size >= FOR_WHOLE_LINES and not has_a_back
        if may_have_lines:
            layout = _with_each(layout, order.lines_for_no_gist(A_FEW_LINES))
        layout = self._enlarged(layout, largest)
        layout = self._filled(layout, has_a_back)
        loose = self._loosened(layout)
        if loose and may_have_lines:
            loose = _with_each(loose, order.lines_for_excerpts())
            if loose.size >= largest:
                loose = self._with_whole_lines(loose)
        return loose or layout

    def _filled(self, layout: Layout, has_a_back: bool) -> Layout:
        """What room is left at this size undoes cuts, gives words to rows that have none, and adds story.

        In small type, that is only for what is used, and for a story that is short.
        """
        order, is_large = self.order, layout.size >= FOR_WHOLE_LINES
        layout = _with_each(layout, order.restoring(layout.forms))
        if not has_a_back:
            lines = [
                (row, line) for row, line in order.lines_for_no_gist(A_FEW_LINES) if layout.forms.get(row, row) is row
            ]
            layout = _with_each(layout, [(row, line) for row, line in lines if is_large or row.priority in IN_USE])
        return _with_each(layout, [(row, row) for row in order.story if is_large or not row.is_excerpt])

    def _with_whole_lines(self, layout: Layout) -> Layout:
        """A panel has them in all its rows, or in none."""
        for block in self._sheet.blocks:
            steps = [(row, row.fullest) for row in block.rows if row.longer and not row.keeps_its_gist]
            layout = _with_all(layout, steps) or layout
        return layout

    def _enlarged(self, layout: Layout, largest: float) -> Layout:
        """In the largest type that fits. Air is added later, as room allows."""
        sizes = [half / 2 for half in range(int(largest * 2), int(layout.size * 2), -1)]
        return _first([TypeStyle(size, tight=True) for size in sizes], partial(self._in_type, layout)) or layout

    def _loosened(self, layout: Layout) -> Layout | None:
        types = [TypeStyle(layout.size, airy=airy) for airy in dict.fromkeys((self._sheet.airy, False))]
        return _first(types, partial(self._in_type, layout))

    def _in_type(self, layout: Layout, type_: TypeStyle) -> Layout:
        return self._layouter(type_).lay_out(layout.forms)

    def crowded(self, has_a_back: bool) -> Layout:
        """What is passive gives way before the type shrinks, and what is used only after."""
        order = self.order
        bare = {**order.usual, **dict(order.passive)}
        fullness = self._layouter(TypeStyle(EASY_BODY, tight=True, packed=True)).lay_out(bare, is_crowded=True).fullness
        between = () if fullness > HALF_A_POINT_SAVES else ((EASY_BODY + MIN_BODY) / 2,)
        for size in (EASY_BODY, *between, MIN_BODY):
            layouter = self._layouter(TypeStyle(size, tight=True, packed=True))
            if layout := _least_cut(layouter, order.usual, order.passive):
                break
        else:
            by_name = {**bare, **dict(order.in_use)}
            layout = (
                _least_cut(layouter, bare, order.in_use)
                or _least_cut(layouter, by_name, order.last)
                or layouter.lay_out({**by_name, **dict(order.last)}, is_crowded=True)
            )
        return self._filled(layout, has_a_back)  # some cuts were in a column that had room


def _least_cut(layouter: PageLayouter, before: Forms, steps: Sequence[Step]) -> Layout | None:
    return _first(range(len(steps) + 1), lambda n: layouter.lay_out({**before, **dict(steps[:n])}, is_crowded=True))


def _with_all(layout: Layout, steps: Sequence[Step]) -> Layout | None:
    if not steps:
        return layout
    tried = layout.layouter.lay_out({**layout.forms, **dict(steps)}, layout.is_crowded)
    return tried if tried.fits else None


def _with_each(layout: Layout, steps: Sequence[Step]) -> Layout:
    """Each step that the page has room for."""
    if with_all := _with_all(layout, steps):
        return with_all
    blocks = {row: block for block in layout.layouter.sheet.blocks for row in block.rows}
    misses = Counter[Block]()
    for step in steps[:MOST_TRIED]:
        block = blocks[step[0]]
        if misses[block] < MOST_MISSES:
            tried = _with_all(layout, [step])
            layout, misses[block] = tried or layout, 0 if tried else misses[block] + 1
    return layout


def _first(options: Sequence[T], attempt: Callable[[T], Layout]) -> Layout | None:
    """The first option that fits, given that later ones take less room."""
    tried: dict[int, Layout] = {}

    def fits(index: int) -> bool:
        tried[index] = attempt(options[index])
        return tried[index].fits

    if not options or not fits(len(options) - 1):
        return None
    return tried[bisect_left(range(len(options) - 1), True, key=fits)]
