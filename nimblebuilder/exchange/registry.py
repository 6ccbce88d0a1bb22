"""Every format that can be imported, and which reader gets a file. Files are told apart by what they hold.

To add a format, give its tool a folder. A reader of books goes in `CONTENT_READERS`, and one of characters in
`JSON_CHARACTER_READERS` or, if its files are not JSON, in `read_foreign`. `storage.kinds` must tell its characters too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.aurora.reader import AuroraReader
from nimblebuilder.exchange.beyond import character as beyond
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.fivetools.reader import FiveToolsReader
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foundry import actor as foundry
from nimblebuilder.exchange.roll20 import character as roll20
from nimblebuilder.exchange.sources import Source
from nimblebuilder.exchange.spreadsheet.reader import CsvReader, WorkbookReader
from nimblebuilder.exchange.text.reader import TextReader
from nimblebuilder.files import InputError, parse_json, read_bytes
from nimblebuilder.model.entry import Book
from nimblebuilder.storage.kinds import FileKind, is_pdf, is_xml, kind_of_json

# In the order in which they are asked. The first comes before any that would take its bytes for text.
CONTENT_READERS: tuple[Callable[[ImportBatch], ContentReader], ...] = (
    WorkbookReader,
    AuroraReader,
    FiveToolsReader,
    CsvReader,
    TextReader,
)
JSON_CHARACTER_READERS = {
    FileKind.ACTOR: foundry.read_actor,
    FileKind.BEYOND: beyond.read_character,
    FileKind.ROLL20: roll20.read_export,
}
_TOOLS = "D&D Beyond, Foundry VTT, Roll20 or Aurora"


def read_foreign(path: Path) -> ForeignCharacter:
    """Read a character from any other tool's file."""
    raw, file = read_bytes(path), str(path)
    if not raw.strip():
        raise InputError("is empty", file)
    if is_pdf(raw) and re.search(rb"nimble.{1,4}character|/NimbleBuilds", raw):
        raise InputError("is a sheet of Nimble Builder's own, and needs no importing: open it", file)
    if is_pdf(raw):
        from nimblebuilder.exchange.beyond.pdf import read_sheet

        return read_sheet(raw, file)
    if is_xml(raw):
        from nimblebuilder.exchange.aurora.character import read_file

        return read_file(raw, file)
    return from_json(parse_json(raw, path), file)


def from_json(data: object, file: str) -> ForeignCharacter:
    """Read a character from another tool's JSON, which is already parsed."""
    kind = kind_of_json(data)
    if kind in (FileKind.CHARACTER, FileKind.PACK):
        raise InputError(f"is {kind} of Nimble Builder's own, and needs no importing: open it", file)
    if kind not in JSON_CHARACTER_READERS:
        raise InputError(f"is not a character from {_TOOLS}. It may be from another tool or game", file)
    return JSON_CHARACTER_READERS[kind](Node(data), file)


def read_content(source: Source, readers: Sequence[ContentReader], book: str) -> None:
    """Hand a file of books or homebrew to its reader. With no `book`, its entries are from one of the file's name."""
    raw = source.read()
    if is_pdf(raw):
        raise InputError("is a PDF. Open it, copy the text that you want, and paste that", source.name)
    file = ContentFile(source, raw, Book(name=book.strip() or re.sub(r"[-_\s]+", " ", source.title).strip()))
    next(reader for reader in readers if reader.recognizes(file)).read(file)
