"""Read the tables in a workbook or in CSV text."""

from __future__ import annotations

import io

from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.spreadsheet.rows import has_heads, is_spreadsheet, read_table
from nimblebuilder.exchange.spreadsheet.tables import OLD_WORKBOOK, table_in_text, tables_in_workbook
from nimblebuilder.files import InputError
from nimblebuilder.storage.kinds import is_workbook


class WorkbookReader(ContentReader):
    """One sheet that cannot be read does not stop the others."""

    def recognizes(self, file: ContentFile) -> bool:
        return (
            file.raw.startswith(OLD_WORKBOOK) or is_workbook(io.BytesIO(file.raw)) or file.ends_with(".xlsx", ".xlsm")
        )

    def read(self, file: ContentFile) -> None:
        name = file.source.name
        if file.raw.startswith(OLD_WORKBOOK):
            raise InputError("is an old or locked Office file. Save it as .xlsx or CSV, with no password", name)
        for table in tables_in_workbook(file.raw, name):
            try:
                read_table(table, file.book, self.batch)
            except InputError as error:
                self.batch.faults.append(str(error))


class CsvReader(ContentReader):
    """Reads cells that commas, semicolons or tabs divide."""

    def recognizes(self, file: ContentFile) -> bool:
        return is_spreadsheet(file.text) or file.ends_with(".csv", ".tsv")

    def read(self, file: ContentFile) -> None:
        read_table(table_in_text(file.text, file.source.name, has_heads), file.book, self.batch)
