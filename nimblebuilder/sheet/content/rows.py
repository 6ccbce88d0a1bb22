"""An entry's row at each of its lengths: with its gist, with its whole line, and by name."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec.structs import replace

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.sheet.content.blocks import Cell, More, Row, RowPriority, Subject, UseCells, Words, cell, strong
from nimblebuilder.snapshot import Gist

_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=(?:[A-Z]P|[a-z]|ft|min|lb|gp)\b)(?!a\b)")
_BROKEN_OFF = re.compile(r"(?<=[.!?]) [^.!?]*…(?=$| )")


def line(text: str, key: str, style: str = "body") -> Cell:
    """A summary, whose dagger points to the rest."""
    text = _BEFORE_A_UNIT.sub("\u00a0", text)
    before, dagger, after = _BROKEN_OFF.sub(SHORTENED, text).partition(SHORTENED)
    return cell(Words(before, style), More(key) if dagger else None, Words(after.strip(), style))


def at_each_length(make: Callable[[str], Row], gist: Gist, summary: str, *by_name: Cell) -> Row:
    """A row with its gist, and its other forms.

    `make` gives the row with some text in it. `by_name` is the cells that stand when it has none.
    """
    row = make(gist.text + SHORTENED if gist.is_excerpt and gist.text else gist.text)
    if gist.is_excerpt and not gist.text and isinstance(row.cells, UseCells):
        row = replace(row, cells=row.cells._replace(name=(*row.cells.name, More(row.key))))
    return replace(
        row,
        longer=(make(summary),) if summary and summary != gist.text else (),
        short=Row(by_name) if by_name else None,
        line=line(summary, row.key),
        is_excerpt=gist.is_excerpt,
        keeps_its_gist=gist.is_the_users,
        lacks_a_gist=gist.is_excerpt and not gist.text,
    )


def bare_name(name: str, key: str) -> Cell:
    return Words(name), More(key, needs_a_page=True)


def as_an_opening(text: str) -> str:
    return text[:1].upper() + text[1:]


def entry_row(
    name: str,
    gist: Gist,
    summary: str,
    key: str,
    subject: Subject,
    priority: RowPriority,
    notes: Cell = (),
    boxes: Cell = (),
) -> Row:
    """A row of a name and a text. The `boxes` stay, however short the row gets."""

    def make(text: str) -> Row:
        return Row(
            (cell(strong(name)), (*line(as_an_opening(text), key), *notes, *boxes)), name, key, subject, priority
        )

    return at_each_length(make, gist, summary, (*bare_name(name, key), *boxes))
