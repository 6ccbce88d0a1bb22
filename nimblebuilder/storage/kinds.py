"""Tell what a file is by what it holds, whatever it is called."""

from __future__ import annotations

import codecs
import os
import re
import zipfile
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import IO

from nimblebuilder.files import InputError, parse_json, read_bytes


class FileKind(StrEnum):
    """Each value is the words for it in a message."""

    CHARACTER = "a character"
    PACK = "a content pack"
    PARTY = "a party"
    ENCOUNTER = "an encounter"
    PDF = "a PDF"
    PHONE = "a page for a phone"
    ACTOR = "a Foundry VTT actor"
    BEYOND = "a D&D Beyond character"
    ROLL20 = "a Roll20 character"
    AURORA = "an Aurora character"
    FIGHT_CLUB = "a Fight Club character"
    OTHER = "some other kind of file"
    EMPTY = "an empty file"


OF_OTHER_TOOLS = (FileKind.ACTOR, FileKind.BEYOND, FileKind.ROLL20, FileKind.AURORA, FileKind.FIGHT_CLUB)
_BY_XML_ROOT = {b"character": FileKind.AURORA, b"pc": FileKind.FIGHT_CLUB, b"characters": FileKind.FIGHT_CLUB}
# Where the character stands, in the files of D&D Beyond and of the add-ons that fetch from it.
BEYOND_WRAPPERS = ("data", "character", "ddb", "ddb.character", "data.character")


def is_pdf(raw: bytes) -> bool:
    return raw[:1024].lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"%PDF")


def is_xml(raw: bytes) -> bool:
    return _start(raw).lstrip().startswith(b"<")


def _start(raw: bytes) -> bytes:
    """The first of a file's plain letters, whichever Unicode encoding it has."""
    return raw[:4000].replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)


def kind_of_file(path: Path) -> FileKind:
    """Tell what a file or a folder holds. Raises `InputError` if it cannot be read."""
    if os.path.isdir(path):
        return FileKind.PACK
    with suppress(OSError), path.open("rb") as file:
        if is_pdf(file.read(1024)):  # of any size
            return FileKind.PDF
    raw = read_bytes(path)
    if not raw.strip():
        return FileKind.EMPTY
    if is_xml(raw):
        if b'name="generator" content="Nimble Builder"' in _start(raw):
            return FileKind.PHONE
        root = re.search(rb"<(\w+)", re.sub(rb"(?s)<!--.*?-->", b"", _start(raw)))
        return _BY_XML_ROOT.get(root[1].lower() if root else b"", FileKind.OTHER)
    try:
        data = parse_json(raw, path)
    except InputError:  # a damaged file is still somebody's character or pack
        data = dict.fromkeys(name.decode() for name in re.findall(rb'(?i)"(variant|entries)"\s*:', raw))
    kind = kind_of_json(data)
    return FileKind.PACK if path.name.lower() == "pack.json" and kind != FileKind.CHARACTER else kind


def _fields(data: object) -> dict[str, object]:
    return {name.strip().lower(): value for name, value in data.items()} if isinstance(data, dict) else {}


def _fields_at(fields: dict[str, object], path: str) -> dict[str, object]:
    for name in path.split("."):
        fields = _fields(fields.get(name))
    return fields


def kind_of_json(data: object) -> FileKind:
    """Told by its top-level fields, in any letter case."""
    fields = _fields(data)
    if "variant" in fields:
        return FileKind.CHARACTER
    if {"format", "fighters"} <= fields.keys():
        return FileKind.ENCOUNTER
    if "format" in fields and not fields.keys() & {"id", "entries"} and "members" in fields:
        return FileKind.PARTY
    if "format" in fields and fields.keys() <= {"format", "name"}:  # an empty party may list no members
        return FileKind.PARTY
    if "entries" in fields or {"id", "format"} <= fields.keys():
        return FileKind.PACK
    is_wrapped_actor = {"type", "system"} <= {*_fields_at(fields, "actor")}
    if ("type" in fields and fields.keys() & {"system", "data"}) or is_wrapped_actor:
        return FileKind.ACTOR
    inside = {*fields, *(name for path in BEYOND_WRAPPERS for name in _fields_at(fields, path))}
    if {"classes", "stats", "modifiers"} <= inside or {"success", "message", "data"} <= inside:
        return FileKind.BEYOND
    return FileKind.ROLL20 if "attribs" in inside else FileKind.OTHER


def is_workbook(file: Path | IO[bytes]) -> bool:
    """Whether it is an Excel workbook, which is a zip like any other to look at."""
    try:
        with zipfile.ZipFile(file) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False
