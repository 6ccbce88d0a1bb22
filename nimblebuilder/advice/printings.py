"""Put a long list of options in order: one row for a name, the core ones first, and the rest by their books."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from nimblebuilder.entries.words import words
from nimblebuilder.model.entry import Entry


@cache
def is_core(book: str) -> bool:
    return not book or bool(re.search(words().core_books, book, re.IGNORECASE))


def shelf_of(entry: Entry) -> str:
    """The book that it is listed under. What is built in or of a core book has none."""
    return "" if is_core(entry.book) else entry.book


def by_name(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The printings of each name. The first is the one that has kept the name, if that is among them."""
    found: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        found.setdefault((entry.kind, entry.parent, entry.printed_name.casefold()), []).append(entry)
    rows = []
    for alike in found.values():
        renamed = [entry for entry in alike if entry.name != entry.printed_name]
        first, *others = [[entry] for entry in alike if entry not in renamed] or [[]]
        rows += [first + renamed, *others]
    return rows
