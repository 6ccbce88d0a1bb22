"""The foot of a page: what its marks mean, what it lacks, and the credits."""

from __future__ import annotations

from functools import cache, partial

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.sheet.content.blocks import Cell, More, Row, RowPriority, Sheet, cell, quiet, strong
from nimblebuilder.sheet.layout.cuts import Forms

MAX_NAMED = 4


def names_of(row: Row) -> tuple[str, ...]:
    return ("the rules in brief",) if row.priority == RowPriority.RULES else row.lists or (row.name,)


def is_in_the_header(row: Row) -> bool:
    """An origin's story needs no row to keep its name on the page."""
    return row.priority == RowPriority.STORY and row.short is None and bool(row.line)


def _has_a_dagger(row: Row, has_more_pages: bool) -> bool:
    return any(isinstance(span, More) and (has_more_pages or not span.needs_a_page) for span in row.spans)


class Footer:
    """Words one sheet's footer for any forms that its rows take. The same words are the same cell, measured once."""

    def __init__(self, sheet: Sheet, has_more_pages: bool) -> None:
        self._sheet, self._has_more_pages = sheet, has_more_pages
        self._has_a_dagger = cache(partial(_has_a_dagger, has_more_pages=has_more_pages))
        self._rows = [row for block in sheet.blocks for row in block.rows if not row.folded]
        self._cells: dict[tuple[bool, str], Cell] = {}

    def __call__(self, forms: Forms) -> Cell:
        shown = (forms.get(row, row) for row in self._rows)
        key = any(self._has_a_dagger(form) for form in shown if form), left_off_in(forms)
        if key not in self._cells:
            self._cells[key] = self._worded(*key)
        return self._cells[key]

    def _worded(self, has_daggers: bool, left_off: str) -> Cell:
        legend = [block.legend for block in self._sheet.blocks if block.legend]
        if has_daggers:
            legend.append(f"{SHORTENED} {'more on that page' if self._has_more_pages else 'an excerpt'}")
        return cell(strong(left_off), " · ".join(legend) + "." if legend else "", quiet(self._sheet.footer))


def left_off_in(forms: Forms) -> str:
    lost = [row for row, form in forms.items() if form is None and not is_in_the_header(row)]
    names = [*dict.fromkeys(name for row in sorted(lost, key=lambda row: -row.priority) for name in names_of(row))]
    named = [name for name in names if len(name) <= 40][:MAX_NAMED]
    more = f"{len(names) - len(named)} more" if len(names) > len(named) else ""
    return f"No room for: {' and '.join(filter(None, [', '.join(named), more]))}." if names else ""
