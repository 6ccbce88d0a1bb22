"""The second of two pages: the whole lines that the front has only gists of, and then gear and story."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from nimblebuilder.model.variant import PanelType
from nimblebuilder.sheet.content.blocks import MAIN, Block, More, Row, RowPriority, Sheet, Words, cell, strong
from nimblebuilder.sheet.layout.cuts import Forms, Step, is_cut
from nimblebuilder.sheet.layout.flow import Flow
from nimblebuilder.sheet.layout.footer import left_off_in
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

SIZES = (10, 9.5, 9, 8.5, 8, 7.5, MIN_BODY)
THREE_COLUMNS_UP_TO = FOR_FULL_TEXTS = 8.5  # points
LONGEST_TEXT = 2500  # characters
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


def back_page(
    front: Sheet, on_front: Forms, moved: list[Block], full_text: Callable[[str], str], paper: str, lacking: set[str]
) -> BackPage:
    """In the largest type that holds it all. If none does, the lines that add least are left out.

    Where there is room, a line that is only an excerpt gives way to the `full_text` of the entry with its key.
    """
    lines = [_lines_of(block, on_front, full_text) for block in front.blocks]
    blocks, size = [*lines, *moved], PAPERS[paper]
    width, room = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - HEAD - FOOT
    flows = {points: _Columns(points, width, room, blocks, lacking) for points in SIZES}
    forms: Forms = {row: row.fullest for block in moved for row in block.rows}
    excerpts = sorted((row for block in lines for row in block.rows if row.longer), key=lambda row: -row.fullest.length)
    if flows[FOR_FULL_TEXTS].hold(forms):
        in_full = {**forms, **{row: row.fullest for row in excerpts}}
        forms = flows[FOR_FULL_TEXTS].least_cut(in_full, [(row, row) for row in excerpts])
    elif not flows[MIN_BODY].hold(forms):
        forms = flows[MIN_BODY].least_cut(forms, _cuts(lines, moved))
    columns = next((each for each in flows.values() if each.hold(forms)), flows[MIN_BODY])
    shown = {row: forms.get(row, row) for block in blocks for row in block.rows}
    lacks_nothing = all(form is row.fullest for row, form in shown.items())
    page = Box()
    page.put(0, 0, Typesetter(TypeStyle(11), lacking).set(cell(strong(f"{front.name[:40] or 'Back'} · page 2")), width))
    page.put(0, HEAD, columns.draw(forms, next((each for each in front.blocks if each.spare and lacks_nothing), None)))
    small = Typesetter(TypeStyle(MIN_BODY, tight=True), lacking)
    page.put(0, HEAD + room + 3, small.draw(small.lines(cell(strong(left_off_in(forms))), width)[:1], width))
    whole = {row.key for row in excerpts if shown[row] is row.fullest}
    return BackPage(
        PrintedPage(page.flat(MARGIN, MARGIN), size, front.accent, whole),
        {row: shown[row] for block in moved for row in block.rows},
        {row.key for block in lines for row in block.rows if shown[row]},
    )


class _Columns:
    """The back's columns in one size of type."""

    def __init__(self, points: float, width: float, room: float, blocks: list[Block], lacking: set[str]) -> None:
        self._across, self._blocks = 3 if points <= THREE_COLUMNS_UP_TO else 2, blocks
        typesetter = Typesetter(TypeStyle(points, tight=points < 9), lacking, numbers_pages=True)
        self._flow = Flow((width - GUTTER * (self._across - 1)) / self._across, room, typesetter)

    def hold(self, forms: Forms) -> bool:
        return len(self._flow.columns(self._blocks, forms)) <= self._across

    def least_cut(self, whole: Forms, steps: list[Step]) -> Forms:
        def after(count: int) -> Forms:
            return {**whole, **dict(steps[:count])}

        return after(bisect_left(range(len(steps)), True, key=lambda count: self.hold(after(count))))

    def draw(self, forms: Forms, notes: Block | None) -> Box:
        box, columns = Box(), self._flow.columns(self._blocks, forms)
        for index in range(self._across):
            strips = columns[index] if index < len(columns) else []
            column = self._flow.draw(strips, notes if index == self._across - 1 else None)
            box.put(index * (self._flow.width + GUTTER), 0, column)
        return box


def _lines_of(block: Block, on_front: Forms, full_text: Callable[[str], str]) -> Block:
    """Of the rows that say less on the front. One that has a gist there is worth least here."""
    rows = []
    for row in block.rows:
        is_short = row.is_excerpt or is_cut(row, on_front.get(row, row))
        priority = RowPriority.FIGHT if is_short and not row.folded else RowPriority.REMINDER
        name = strong(f"{row.name}.")
        brief = Row(((name, *row.line),), row.name, row.key, row.subject, priority)
        is_an_excerpt = any(isinstance(span, More) for span in row.line) or (row.keeps_its_gist and not row.line)
        if is_an_excerpt and not row.folded and 0 < len(text := full_text(row.key)) <= LONGEST_TEXT:
            paragraphs = (Words(part, starts_line=index > 0) for index, part in enumerate(text.splitlines()))
            rows.append(replace(brief, longer=(replace(brief, cells=(cell(name, *paragraphs),)),)))
        elif row.line and (row.folded or is_short or not row.says_it_all):
            rows.append(brief)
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
