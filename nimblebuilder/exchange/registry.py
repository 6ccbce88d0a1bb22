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
from nimblebuilder.exchange.fightclub.compendium import CompendiumReader
from nimblebuilder.exchange.fivetools.reader import FiveToolsReader
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.xml import parse_xml
from nimblebuilder.exchange.foundry import actor as foundry
from nimblebuilder.exchange.monsters.reader import MonsterReader
from nimblebuilder.exchange.roll20 import character as roll20
from nimblebuilder.exchange.sources import Source
from nimblebuilder.exchange.spreadsheet.reader import CsvReader, WorkbookReader
from nimblebuilder.exchange.text.reader import TextReader
from nimblebuilder.files import InputError, decoded, parse_json, read_bytes
from nimblebuilder.model.entry import Book
from nimblebuilder.storage.kinds import FileKind, is_pdf, is_xml, kind_of_json

# In the order in which they are asked. The first comes before any that would take its bytes for text.
CONTENT_READERS: tuple[Callable[[ImportBatch], ContentReader], ...] = (
    WorkbookReader,
    CompendiumReader,
    AuroraReader,
    MonsterReader,
    FiveToolsReader,
    CsvReader,
    TextReader,
)
JSON_CHARACTER_READERS = {
    FileKind.ACTOR: foundry.read_actor,
    FileKind.BEYOND: beyond.read_character,
    FileKind.ROLL20: roll20.read_export,
}
_TOOLS = "D&D Beyond, Foundry VTT, Roll20, Aurora or Fight Club"
_WHICH_PDFS = (
    "Import the official fillable sheet of 2014 or 2024, or the file that D&D Beyond gives under Manage, Export to PDF"
)


def read_foreign(path: Path) -> ForeignCharacter:
    """Read a character from any other tool's file."""
    raw, file = read_bytes(path), str(path)
    if not raw.strip():
        raise InputError("is empty", file)
    if is_pdf(raw) and re.search(rb"nimble.{1,4}character|/NimbleBuilds", raw):
        raise InputError("is a sheet of Nimble Builder's own, and needs no importing: open it", file)
    if is_pdf(raw):
        return _from_pdf(raw, file)
    if is_xml(raw):
        return _from_xml(raw, file)
    return from_json(parse_json(raw, path), file)


def _from_pdf(raw: bytes, file: str) -> ForeignCharacter:
    """Any PDF but these sheets is refused, with the reason."""
    from nimblebuilder.exchange.beyond import pdf as beyond_pdf
    from nimblebuilder.exchange.foreign.form import read_form
    from nimblebuilder.exchange.official import sheet as official

    form = read_form(raw, file)
    if beyond_pdf.is_sheet(form):
        return beyond_pdf.read_sheet(form, file)
    if layout := official.layout_of(form):
        return official.read_sheet(form, layout, file)
    if not form.has_text:
        raise InputError(f"is a scan or a picture of a page, with no text to read. {_WHICH_PDFS}", file)
    if not form.boxes:
        raise InputError(f"has no filled-in boxes. Printing a sheet to PDF removes them. {_WHICH_PDFS}", file)
    raise InputError(f"is not a character sheet that can be read. {_WHICH_PDFS}", file)


def _from_xml(raw: bytes, file: str) -> ForeignCharacter:
    from nimblebuilder.exchange.aurora import character as aurora
    from nimblebuilder.exchange.fightclub import character as fight_club
    from nimblebuilder.exchange.fightclub import summary as game_master

    root = parse_xml(decoded(raw, file), file)
    match root.tag:
        case "pc":
            return fight_club.read_file(root, file)
        case "characters":
            return game_master.read_file(root, file)
        case "compendium" | "elements":
            raise InputError("holds books, not a character. Bring it in with Import content, or import-pack", file)
    return aurora.read_file(root, file)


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
