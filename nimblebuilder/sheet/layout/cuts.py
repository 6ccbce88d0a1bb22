"""The order in which a full page gives way."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import lru_cache

from nimblebuilder.sheet.content.blocks import Badge, Block, Cell, Row, RowPriority, quiet
from nimblebuilder.sheet.layout.tables import Density

BRIEF = 60  # characters in a row: up to this, it has little to give
LONG = 220  # past this, one in use is trimmed before any passive one loses its text
ENDLESS = 700  # and past this, it gives way before all others


class Cut(IntEnum):
    """How much of a row is given up."""

    TRIMMED = auto()
    BY_NAME = auto()
    LEFT_OFF = auto()


Step = tuple[Row, Cut]


@dataclass(frozen=True)
class Cuts:
    """What a crowded page does without. To `fold` is to leave out what the numbers already show."""

    fold: bool = False
    density: Density = Density.USUAL
    rows: Mapping[Row, Cut] = field(default_factory=dict)

    def after(self, steps: Iterable[Step]) -> Cuts:
        rows = dict(self.rows)
        for row, cut in steps:
            rows[row] = max(cut, rows.get(row, cut))
        return Cuts(self.fold, self.density, rows)

    def remaining(self, block: Block) -> tuple[Row, ...]:
        """Rows that are down to their names gather in one line at the end of their section."""
        kept: list[Row] = []
        names: list[Row] = []
        for row in block.rows:
            if row.heading and names:
                kept.append(_gathered(*names))
                names = []
            cut = self.rows.get(row)
            if cut == Cut.LEFT_OFF or (self.fold and row.folded):
                continue
            if cut == Cut.BY_NAME and row.short:
                (names if len(row.short.cells) == 1 else kept).append(row.short)
            else:
                kept.append(row.trimmed if cut and row.trimmed else row)
        return (*kept, _gathered(*names)) if names else tuple(kept)


@lru_cache(maxsize=64)  # a row that is made again would be measured again
def _gathered(*rows: Row) -> Row:
    spans: list[Cell] = [
        row.cells[0] if not n or isinstance(row.cells[0][0], Badge) else (quiet("·"), *row.cells[0])
        for n, row in enumerate(rows)
    ]
    return Row((tuple(span for part in spans for span in part),))


class Order:
    """Lists of steps, to take one list after another. Among rows of one worth, the longest gives way first."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        rows = [row for block in blocks for row in reversed(block.rows) if not row.folded]
        self._rows = sorted(rows, key=lambda row: (row.priority, -row.length))
        endless = [
            row for row in self._rows if row.length > ENDLESS and row.priority < RowPriority.PINNED and not row.lists
        ]
        story = self._of(RowPriority.STORY)
        in_use = self._of(RowPriority.SLOW, RowPriority.ACTIVE, RowPriority.FIGHT)
        self.least = [
            *_trim(endless),
            *_to_names(row for row in endless if (row.trimmed or row).length > ENDLESS),
            *_trim(story),
            *_to_names(story),
            *_to_names(self._of(RowPriority.REMINDER), or_off=False),
            *_leave_off(row for row in rows if row.priority == RowPriority.SPARE_GEAR),
        ]
        self.rules = _leave_off(self._of(RowPriority.RULES))
        self.passive = [
            *_trim(self._of(RowPriority.ITEM, RowPriority.PASSIVE)),
            *_to_names((row for row in self._of(RowPriority.ITEM) if row.length > BRIEF), or_off=False),
            *_trim(sorted((row for row in in_use if row.length > LONG), key=lambda row: -row.length)),
            *_to_names(
                sorted(self._of(RowPriority.ITEM, RowPriority.PASSIVE), key=lambda row: -row.length), or_off=False
            ),
            *_trim(self._of(RowPriority.VARIANT) + in_use),
        ]
        self.in_use = _to_names(self._of(RowPriority.VARIANT) + in_use, or_off=False)
        pinned = self._of(RowPriority.PINNED)
        entries = (row for row in self._rows if row.priority < RowPriority.FIXED)
        self.last = [*_leave_off(entries), *_trim(pinned), *_to_names(pinned), *_leave_off(self._rows)]

    def _of(self, *worths: RowPriority) -> list[Row]:
        return [row for row in self._rows if row.priority in worths]


def _trim(rows: Iterable[Row]) -> list[Step]:
    return [(row, Cut.TRIMMED) for row in rows if row.trimmed]


def _to_names(rows: Iterable[Row], or_off: bool = True) -> list[Step]:
    return [(row, Cut.BY_NAME if row.short else Cut.LEFT_OFF) for row in rows if row.short or or_off]


def _leave_off(rows: Iterable[Row]) -> list[Step]:
    return [(row, Cut.LEFT_OFF) for row in rows]
