"""Tell which tool a character is from by what its file holds, and hand it to that tool's reader."""

from __future__ import annotations

import re
from pathlib import Path

from nimblebuilder.exchange.characters import roll20
from nimblebuilder.exchange.characters.beyond import character as beyond
from nimblebuilder.exchange.characters.foreign import ForeignCharacter
from nimblebuilder.exchange.characters.foundry import actor as foundry
from nimblebuilder.exchange.characters.node import Node
from nimblebuilder.files import InputError, parse_json, read_bytes
from nimblebuilder.storage.kinds import FileKind, is_pdf, is_xml, kind_of_json

_READERS = {
    FileKind.ACTOR: foundry.read_actor,
    FileKind.BEYOND: beyond.read_character,
    FileKind.ROLL20: roll20.read_export,
}
_TOOLS = "D&D Beyond, Foundry VTT, Roll20 or Aurora"


def read_foreign(path: Path) -> ForeignCharacter:
    raw, file = read_bytes(path), str(path)
    if not raw.strip():
        raise InputError("is empty", file)
    if is_pdf(raw) and re.search(rb"nimble.{1,4}character|/NimbleBuilds", raw):
        raise InputError("is a sheet of Nimble Builder's own, and needs no importing: open it", file)
    if is_pdf(raw):
        from nimblebuilder.exchange.characters.beyond.pdf import read_sheet

        return read_sheet(raw, file)
    if is_xml(raw):
        from nimblebuilder.exchange.characters.aurora import read_file

        return read_file(raw, file)
    return from_json(parse_json(raw, path), file)


def from_json(data: object, file: str) -> ForeignCharacter:
    kind = kind_of_json(data)
    if kind in (FileKind.CHARACTER, FileKind.PACK):
        raise InputError(f"is {kind} of Nimble Builder's own, and needs no importing: open it", file)
    if kind not in _READERS:
        raise InputError(f"is not a character from {_TOOLS}. It may be from another tool or game", file)
    return _READERS[kind](Node(data), file)
