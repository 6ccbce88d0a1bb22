"""The second of two pages: the whole lines that the front has only gists of, and then gear and story."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sized
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from nimblebuilder.model.variant import PanelType
from nimblebuilder.sheet.content.blocks import MAIN, Block, Row, RowPriority, Sheet, cell, strong
from nimblebuilder.sheet.layout.cuts import Forms, Step, is_cut
from nimblebuilder.sheet.layout.flow import Flow
from nimblebuilder.sheet.layout.footer import left_off_in
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

SIZES = (10, 9.5, 9, 8.5, 8, 7.5, MIN_BODY)
THREE_COLUMNS_UP_TO = 8.5  # points
GUTTER = 14
HEAD, FOOT = 20, 12


class BackPage(Struct, frozen=True):
    """`forms` are those of the rows that it took from the front, and `lines` the keys of the lines that it adds."""

    page: PrintedPage
    forms: Forms
    lines: set[str]


def split(sheet: Sheet) -> tuple[Sheet, list[Block]]:
    """The front, and the blocks that go on the back. What the player has pinned stays."""
    front, back = [], []
    for block in sheet.blocks:
        moves = [row for row in block.rows if _belongs_on_the_back(block, row)]
        stays = [row for row in block.rows if not _belongs_on_the_back(block, row)]
        if stays or not moves:
            front.append(replace(block, rows=stays))
        if moves:
            back.append(replace(block, rows=moves))
    return replace(sheet, blocks=front), back


def _belongs_on_the_back(block: Block, row: Row) -> bool:
    return row.priority == RowPriority.STORY or (block.panel == PanelType.GEAR and row.priority != RowPriority.PINNED)


def back_page(front: Sheet, on_front: Forms, moved: list[Block], paper: str, lacking: set[str]) -> BackPage:
    """In the largest type that holds it all. If none does, the lines that add least are left out."""
    lines = [_lines_of(block, on_front) for block in front.blocks]
    blocks, size = [*lines, *moved], PAPERS[paper]
    width, room = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - HEAD - FOOT
    forms: Forms = {row: row.fullest for block in moved for row in block.rows}
    for points in SIZES:
        across = 3 if points <= THREE_COLUMNS_UP_TO else 2
        typesetter = Typesetter(TypeStyle(points, tight=points < 9), lacking, numbers_pages=True)
        flow = Flow((width - GUTTER * (across - 1)) / across, room, typesetter)
        if len(flow.columns(blocks, forms)) <= across:
            break
    else:
        forms = _least_cut(forms, _cuts(lines, moved), partial(flow.columns, blocks), across)
    page = Box()
    page.put(0, 0, Typesetter(TypeStyle(11), lacking).set(cell(strong(f"{front.name[:40] or 'Back'} · page 2")), width))
    columns = flow.columns(blocks, forms)
    lacks_nothing = all(form is row.fullest for row, form in forms.items())
    notes = next((block for block in front.blocks if block.spare), None) if lacks_nothing else None
    for index in range(across):
        strips = columns[index] if index < len(columns) else []
        page.put(index * (flow.width + GUTTER), HEAD, flow.draw(strips, notes if index == across - 1 else None))
    small = Typesetter(TypeStyle(MIN_BODY, tight=True), lacking)
    page.put(0, HEAD + room + 3, small.draw(small.lines(cell(strong(left_off_in(forms))), width)[:1], width))
    given = {row.key for block in lines for row in block.rows if row not in forms}
    own = {row: forms[row] for block in moved for row in block.rows}
    return BackPage(PrintedPage(page.flat(MARGIN, MARGIN), size, front.accent), own, given)


def _least_cut(whole: Forms, steps: list[Step], columns: Callable[[Forms], Sized], across: int) -> Forms:
    def after(count: int) -> Forms:
        return {**whole, **dict(steps[:count])}

    return after(bisect_left(range(len(steps)), True, key=lambda count: len(columns(after(count))) <= across))


def _lines_of(block: Block, on_front: Forms) -> Block:
    """Of the rows that say less on the front. One that has a gist there is worth least here."""
    rows = []
    for row in block.rows:
        is_short = row.is_excerpt or is_cut(row, on_front.get(row, row))
        if row.line and (row.folded or is_short or not row.says_it_all):
            priority = RowPriority.FIGHT if is_short and not row.folded else RowPriority.REMINDER
            rows.append(Row((cell(strong(f"{row.name}."), *row.line),), row.name, row.key, row.subject, priority))
    return Block(block.title, MAIN, rows)


def _cuts(lines: list[Block], moved: list[Block]) -> list[Step]:
    """Long stories are trimmed first. Gear and the start of each story go last, as the front lacks them."""
    added = sorted((row for block in lines for row in block.rows), key=lambda row: (row.priority, -row.length))
    own = sorted((row for block in moved for row in block.rows), key=lambda row: (row.priority, -row.fullest.length))
    return [
        *((row, row.longer[-2]) for row in own if len(row.longer) > 2),
        *((row, None) for row in added if row.priority == RowPriority.REMINDER),
        *((row, form) for row in own for form in reversed((row, *row.longer[:-1]))),
        *((row, None) for row in added),
        *((row, row.short) for row in own if row.short),
        *((row, None) for row in own),
    ]
