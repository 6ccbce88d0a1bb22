"""Rows of cells, out of CSV text or an Excel workbook. What the cells mean is for `spreadsheet` to say."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nimblebuilder.files import MAX_BYTES, InputError

MAX_CELLS = 2_000_000
MAX_TITLE_ROWS = 10  # above the row that names the columns
DELIMITERS = ",;\t"
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"  # how an .xls file starts, and a workbook with a password


@dataclass(frozen=True)
class CellTable:
    """One sheet of a workbook, or one CSV file.

    `source` is the file, and the sheet in it. Each row has its number, as a spreadsheet shows it.
    """

    source: str
    rows: list[tuple[int, list[str]]]


def table_in_text(text: str, file: str, are_heads: Callable[[Sequence[str]], bool]) -> CellTable:
    """Split CSV text into cells.

    From the line that names the columns, which also shows what stands between the cells.
    """
    lines = io.StringIO(text, newline="").readlines() or [""]
    lines = ["\n" if line.startswith("```") else line for line in lines]  # as a chat puts around it
    first_lines = (re.split(f"[{DELIMITERS}]", line[:1000]) for line in lines[:MAX_TITLE_ROWS])
    start = next((number for number, cells in enumerate(first_lines) if are_heads(cells)), 0)
    delimiter = max(DELIMITERS, key=lines[start].count)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    rows, begins = [], start
    try:
        for number, cells in enumerate(reader, start + 1):
            ends = start + reader.line_num
            if ends > begins + 1 or ends == len(lines):
                _check_quotes(lines[begins:ends], delimiter)
            rows.append((number, cells))
            begins = ends
    except csv.Error as error:
        message = 'a cell opens with a quotation mark (") that is never closed. Close it, or take it out'
        is_too_long = "field limit" in str(error)
        raise InputError(message + ", or shorten the cell" * is_too_long, file, f"line {begins + 1}") from error
    return CellTable(file, rows)


def _check_quotes(lines: list[str], delimiter: str) -> None:
    """Raises `csv.Error` if a quote was left open, and so has swallowed the rows after it."""
    tidy = [re.sub(r'" +(?=[,;\t\r\n]|$)', '"', line) for line in lines]
    try:
        list(csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if len(lines) > 1 or "end of data" in str(error):  # within one line, a stray quote loses nothing
            raise


def tables_in_workbook(raw: bytes, file: str) -> list[CellTable]:
    """One for each sheet that is shown and is not empty. A formula gives the value that Excel last showed."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_BYTES:
                raise InputError(f"unpacks to more than the limit of {MAX_BYTES // 2**20} MB", file)
        with warnings.catch_warnings(action="ignore"):  # of styles and the like, which are not read
            workbook = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            shown = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            tables = [CellTable(f'{file}: sheet "{sheet.title}"', list(_rows_of(sheet, file))) for sheet in shown]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything
        raise InputError(f"is a workbook that cannot be read ({str(error)[:100]})", file) from error
    return [table for table in tables if table.rows]


def _rows_of(sheet: Any, file: str) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    count = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        count += max(1, len(values))
        if count > MAX_CELLS:
            raise InputError(f"has a sheet with more than the limit of {MAX_CELLS:,} cells", file)
        if any(value is not None for value in values):
            yield number, [_as_shown(value) for value in values]


def _as_shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value).replace("_x000D_", "")
