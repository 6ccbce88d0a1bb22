"""Tell a file's format by what it holds, and hand it to that format's reader."""

from __future__ import annotations

import io
import re
from collections.abc import Callable

from nimblebuilder.exchange.content.aurora import entries as aurora
from nimblebuilder.exchange.content.aurora.elements import File, is_xml, read_elements
from nimblebuilder.exchange.content.book_text import read_book_text
from nimblebuilder.exchange.content.fivetools import entries as fivetools
from nimblebuilder.exchange.content.fivetools.shelf import Shelf
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.sources import Source
from nimblebuilder.exchange.content.spreadsheet import has_heads, is_spreadsheet, read_table
from nimblebuilder.exchange.content.stat_blocks import read_stat_blocks
from nimblebuilder.exchange.content.tables import OLD_WORKBOOK, is_workbook, table_in_text, tables_in_workbook
from nimblebuilder.files import InputError, decoded, parse_json
from nimblebuilder.model.entry import Book
from nimblebuilder.notation.text import fold
from nimblebuilder.storage.kinds import is_pdf

NOTHING_FOUND = (
    "holds no spell, item, feat or creature that can be read. Each needs its name on a line, and under it the line "
    'that a book prints, such as "3rd-level evocation", "Wondrous item, rare" or "Medium beast, unaligned"'
)


class Readers:
    def __init__(self, harvest: Harvest, book: str) -> None:
        self._harvest, self._book = harvest, book.strip()
        harvest.named_books.add(fold(book))
        self._aurora: list[File] = []
        self._fivetools = Shelf(harvest)

    def read(self, source: Source) -> None:
        raw = source.read()
        if is_pdf(raw):
            raise InputError("is a PDF. Open it, copy the text that you want, and paste that", source.name)
        if raw.startswith(OLD_WORKBOOK):
            raise InputError("is an old or locked Office file. Save it as .xlsx or CSV, with no password", source.name)
        book = Book(name=self._book or re.sub(r"[-_\s]+", " ", source.title).strip())
        if is_workbook(io.BytesIO(raw)) or source.name.lower().endswith((".xlsx", ".xlsm")):
            self._read_workbook(raw, source, book)
            return
        text = decoded(raw, source.name)
        if is_xml(text) or source.name.lower().endswith(".xml"):
            self._read_aurora(text, source)
        elif text.lstrip().startswith("{") or source.name.lower().endswith(".json"):
            if not self._fivetools.read(parse_json(raw, source.name), source.name) and source.named:
                raise InputError(
                    "is JSON, but not 5etools'. A pack needs no importing: open it, or drop it on the window",
                    source.name,
                )
        elif is_spreadsheet(text) or source.name.lower().endswith((".csv", ".tsv")):
            read_table(table_in_text(text, source.name, has_heads), book, self._harvest)
        else:
            creatures = read_stat_blocks(text, source.name, book, self._harvest)
            others = read_book_text(text, source.name, book, self._harvest, any_feat=source.named and not creatures)
            if source.named and not (creatures or others):
                raise InputError(NOTHING_FOUND, source.name)

    def _read_workbook(self, raw: bytes, source: Source, book: Book) -> None:
        """One sheet that cannot be read does not stop the others."""
        for table in tables_in_workbook(raw, source.name):
            try:
                read_table(table, book, self._harvest)
            except InputError as error:
                self._harvest.faults.append(str(error))

    def _read_aurora(self, text: str, source: Source) -> None:
        if file := read_elements(text, source.name):
            self._aurora.append(file)
            self._harvest.faults += file.faults
        elif source.named:
            raise InputError("is XML, but not a file of Aurora's elements", source.name)

    def finish(self, progress: Callable[[float], object]) -> None:
        """Aurora's and 5etools' files name things in each other, so they are converted when all have been read."""
        if self._aurora:
            aurora.convert(self._aurora, self._harvest, progress)
        if self._fivetools.things:
            fivetools.convert(self._fivetools, self._harvest, progress)
        progress(1)
