"""The mark beside the name of an entry whose text changes some number that its rules do not."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from nimblebuilder.model.words import UNAPPLIED
from nimblebuilder.sheet.content.blocks import Block, Cell, Row, UseCells, Words
from nimblebuilder.snapshot import Snapshot

LEGEND = f"{UNAPPLIED} not all counted: read its text"


def mark(blocks: Sequence[Block], snapshot: Snapshot) -> None:
    """Such an entry has a row, even if it would have been folded away."""
    keys = {each.entry.key for each in snapshot.unapplied}
    marked = [block for block in blocks if any(row.key in keys for row in block.rows)]
    for block in marked:
        block.rows = [replace(_marked(row), folded=False) if row.key in keys else row for row in block.rows]
    for block in marked[:1]:
        block.legend = " · ".join(filter(None, [block.legend, LEGEND]))


def _marked(row: Row) -> Row:
    cells = row.cells
    if isinstance(cells, UseCells):
        cells = cells._replace(name=_after_the_name(cells.name))
    else:
        cells = (_after_the_name(cells[0]), *cells[1:])
    return replace(row, cells=cells, longer=tuple(map(_marked, row.longer)), short=row.short and _marked(row.short))


def _after_the_name(spans: Cell) -> Cell:
    at = next((n for n, span in enumerate(spans) if isinstance(span, Words)), None)
    if at is None or not isinstance(name := spans[at], Words):
        return spans
    return (*spans[:at], replace(name, text=name.text + UNAPPLIED), *spans[at + 1 :])
