"""Which form each row takes: the order in which a full page gives way, and in which a roomy one says more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from nimblebuilder.sheet.content.blocks import Block, BlockStyle, Row, RowPriority

ENDLESS = 500  # characters in a row: past this, it gives way before all others
IN_USE = (RowPriority.SLOW, RowPriority.ACTIVE, RowPriority.FIGHT)

Forms = Mapping[Row, Row | None]  # what is printed in a row's place, if it is not the row itself
Step = tuple[Row, Row | None]


def remaining(block: Block, forms: Forms) -> tuple[Row, ...]:
    """The rows to print. Those that are down to their names gather in one at the end of their section."""
    kept: list[Row] = []
    names: list[Row] = []
    for row in block.rows:
        if (row.heading or row.runs_on) and names:
            kept.append(_gathered(*names))
            names = []
        form = None if row.folded else forms.get(row, row)
        if form is row and row.lacks_a_gist and block.style == BlockStyle.NAMED:
            form = row.short or row
        if form is not None:
            (names if form is row.short and len(form.cells) == 1 else kept).append(form)
    return (*kept, _gathered(*names)) if names else tuple(kept)


@lru_cache(maxsize=256)  # a row that is made again would be measured again
def _gathered(*rows: Row) -> Row:
    return Row(tuple(row.cells[0] for row in rows), gathers=True)


def is_cut(row: Row, form: Row | None) -> bool:
    """Whether it has less than its usual form."""
    return form is None or form is row.short


class Order:
    """Lists of steps, to take one list after another. Among rows of one worth, the longest gives way first."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        rows = [row for block in blocks for row in reversed(block.rows) if not row.folded]
        self._rows = sorted(rows, key=lambda row: (row.priority, 0 if row.runs_on else -row.length))
        self.story = self._of(RowPriority.STORY)[::-1]
        entries = [row for row in self._rows if RowPriority.STORY < row.priority < RowPriority.RULES]
        pinned = self._of(RowPriority.PINNED)

        self.usual: Forms = dict.fromkeys(self.story)
        self.passive = [
            *_to_names(row for row in entries if row.length > ENDLESS),
            *_to_names(self._of(RowPriority.REMINDER, RowPriority.ITEM)),
            *_leave_off(row for row in rows if row.priority == RowPriority.SPARE_GEAR),
            *_to_names(self._of(RowPriority.PASSIVE, RowPriority.VARIANT)),
        ]
        self.in_use = _to_names(self._of(*IN_USE))
        self.last = [*_leave_off(entries), *_to_names(pinned), *_leave_off(self._rows)]

    def _of(self, *worths: RowPriority) -> list[Row]:
        return [row for row in self._rows if row.priority in worths]

    def restoring(self, forms: Forms) -> list[Step]:
        """Undo each cut of an entry, the worthiest and shortest first."""
        entries = (row for row in reversed(self._rows) if row.priority != RowPriority.STORY)
        return [(row, row) for row in entries if is_cut(row, forms.get(row, row))]

    def lines_for_no_gist(self, longest: int) -> list[Step]:
        rows = (row for row in reversed(self._rows) if row.lacks_a_gist and row.priority != RowPriority.STORY)
        return [(row, row.fullest) for row in rows if row.fullest.length <= longest]

    def lines_for_excerpts(self) -> list[Step]:
        """And then more of each story."""
        entries = (row for row in reversed(self._rows) if row.is_excerpt and row.priority != RowPriority.STORY)
        return [*((row, row.fullest) for row in entries), *((row, more) for row in self.story for more in row.longer)]


def _to_names(rows: Iterable[Row]) -> list[Step]:
    return [(row, row.short) for row in rows if row.short]


def _leave_off(rows: Iterable[Row]) -> list[Step]:
    return [(row, None) for row in rows]
