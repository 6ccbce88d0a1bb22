"""Fit a sheet on one page: the roomiest layout that holds everything, or else the one that loses least."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from msgspec import Struct

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.sheet.content.blocks import Block, Cell, More, Row, RowPriority, Sheet, cell, strong
from nimblebuilder.sheet.layout.columns import Layout, PageLayouter
from nimblebuilder.sheet.layout.cuts import Cut, Cuts, Order, Step
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, PrintedPage
from nimblebuilder.sheet.layout.tables import Density
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

MAX_NAMED = 5

T = TypeVar("T")


class FirstPage(Struct, frozen=True):
    """The page that fitted, and the cut that was made to each row that lost something."""

    page: PrintedPage
    cuts: Mapping[Row, Cut]


def fit(sheet: Sheet, paper: str, lacking: set[str], has_more_pages: bool = False) -> FirstPage:
    """Lay the sheet out on one page. `lacking` gains the characters that no font has."""
    size = PAPERS[paper]
    points_on = any(isinstance(span, More) for block in sheet.blocks for row in block.rows for span in row.whole)

    def attempt(layouter: PageLayouter, cuts: Cuts, may_continue: list[Block] = sheet.blocks) -> Layout:
        return layouter.lay_out(cuts, _notice(cuts, points_on, has_more_pages), may_continue)

    smallest = PageLayouter(sheet, size, Typesetter(TypeStyle(MIN_BODY, tight=True), lacking))
    if (layout := attempt(smallest, Cuts(fold=True))).spare < 0:
        layout = _least_cut(sheet, lambda cuts: attempt(smallest, cuts))
    continued = layout.continued  # larger type is not worth breaking one more panel for

    def in_type(type_: TypeStyle, cuts: Cuts) -> Layout:
        return attempt(PageLayouter(sheet, size, Typesetter(type_, lacking)), cuts, continued)

    layout = _roomiest(sheet, layout, in_type)  # one long cut can leave room to spare
    return FirstPage(PrintedPage(layout.draw().flat(MARGIN, MARGIN), size, sheet.accent), layout.cuts.rows)


def _roomiest(sheet: Sheet, smallest: Layout, in_type: Callable[[TypeStyle, Cuts], Layout]) -> Layout:
    # Text takes room at least in step with its size, which rules out the larger sizes untried.
    used = sum(map(smallest.layouter.height_of, smallest.columns)) / 2
    largest = min(sheet.size, MIN_BODY * smallest.room / max(1, used))
    sizes = [half / 2 for half in range(int(largest * 2), MIN_BODY * 2, -1)]
    cuts, unfolded = smallest.cuts, replace(smallest.cuts, fold=False)
    loose = [(TypeStyle(points, airy=sheet.airy), unfolded) for points in sizes if points >= 9]
    loose += [(TypeStyle(points), cuts) for points in sizes if 8 <= points <= 9]
    tight = [(TypeStyle(points, tight=True), cuts) for points in sizes if points <= 8.5]
    return _first(loose, lambda rung: in_type(*rung)) or _first(tight, lambda rung: in_type(*rung)) or smallest


def _least_cut(sheet: Sheet, attempt: Callable[[Cuts], Layout]) -> Layout:
    def first(before: Cuts, steps: list[Step]) -> Layout | None:
        return _first(range(len(steps) + 1), lambda count: attempt(before.after(steps[:count])))

    order = Order(sheet.blocks)
    dense, packed = (
        Cuts(True, density).after(order.least + order.rules) for density in (Density.DENSE, Density.PACKED)
    )
    bare = packed.after(order.passive)
    return (
        first(Cuts(fold=True), order.least)
        or first(Cuts(fold=True).after(order.rules), order.least)  # the rules may leave room to spare
        or first(dense, order.passive)
        or first(packed, order.passive)
        or first(bare, order.in_use)
        or first(bare.after(order.in_use), order.last)
        or attempt(bare.after(order.last))
    )


def _first(options: Sequence[T], attempt: Callable[[T], Layout]) -> Layout | None:
    """The first option that fits, given that later ones take less room."""
    tried: dict[int, Layout] = {}

    def fits(index: int) -> bool:
        tried[index] = attempt(options[index])
        return tried[index].spare >= 0

    if not options or not fits(len(options) - 1):
        return None
    return tried[bisect_left(range(len(options) - 1), True, key=fits)]


def names_of(row: Row) -> tuple[str, ...]:
    return ("the rules in brief",) if row.priority == RowPriority.RULES else row.lists or (row.name,)


def is_in_the_header(row: Row) -> bool:
    """An origin's story needs no row to keep its name on the page."""
    return row.priority == RowPriority.STORY and row.short is None


def _notice(cuts: Cuts, points_on: bool, has_more_pages: bool) -> Cell:
    lost = [row for row in cuts.rows if cuts.rows[row] == Cut.LEFT_OFF and not is_in_the_header(row)]
    names = [*dict.fromkeys(name for row in sorted(lost, key=lambda row: -row.priority) for name in names_of(row))]
    named = [name for name in names if len(name) <= 40][:MAX_NAMED]
    words = []
    if points_on or any(cut != Cut.LEFT_OFF for cut in cuts.rows.values()):
        where = "The number is the page that has the rest." if has_more_pages else "Export with cards for the rest."
        words.append(f"{SHORTENED} Shortened. {where}")
    if names:
        more = f"{len(names) - len(named)} more" if len(names) > len(named) else ""
        words.append(f"No room for: {' and '.join(filter(None, [', '.join(named), more]))}.")
    return cell(strong(" ".join(words)))
