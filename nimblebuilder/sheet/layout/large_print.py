"""The sheet in large type, in one column, on as many pages as it takes. Nothing is cut."""

from __future__ import annotations

from nimblebuilder.sheet.content.blocks import Sheet, cell, quiet
from nimblebuilder.sheet.layout.cuts import Forms
from nimblebuilder.sheet.layout.flow import Flow
from nimblebuilder.sheet.layout.footer import Footer
from nimblebuilder.sheet.layout.header import header
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, PrintedPage
from nimblebuilder.sheet.layout.tables import Strip
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle

SIZE, FOOTER_SIZE = 14, 10


def large_print(sheet: Sheet, paper: str, lacking: set[str], has_more_pages: bool) -> tuple[list[PrintedPage], Forms]:
    """A row has its gist if one was written, and otherwise its whole line."""
    size, typesetter = PAPERS[paper], Typesetter(TypeStyle(SIZE), lacking, has_more_pages)
    small = Typesetter(TypeStyle(FOOTER_SIZE), lacking)
    width, height = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN
    forms: Forms = {row: row.fullest for block in sheet.blocks for row in block.rows if row.is_excerpt}
    head, foot = header(sheet, width, typesetter), small.set(Footer(sheet, has_more_pages)(forms), width)
    flow = Flow(width, height - foot.height - small.type.leading - 6, typesetter)
    blocks = [block for block in sheet.blocks if not block.spare]
    notes = next((block for block in sheet.blocks if block.spare), None)
    columns = flow.columns(blocks, forms, [Strip(head.height, lambda: head)])
    pages = []
    for number, strips in enumerate(columns, 1):
        page = flow.draw(strips, notes if number == len(columns) else None)
        words = " · ".join(filter(None, [sheet.name[:40], f"page {number}"]))
        page.put(0, flow.room + 6, small.set(cell(quiet(words)), width, "right"))
        page.put(0, height - foot.height, foot)
        pages.append(PrintedPage(page.flat(MARGIN, MARGIN), size, sheet.accent))
    return pages, forms
