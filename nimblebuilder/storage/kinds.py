"""Tell what a file is by what it holds, whatever it is called."""

from __future__ import annotations

import codecs
import os
import re
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from nimblebuilder.files import InputError, parse_json, read_bytes


class FileKind(StrEnum):
    CHARACTER = "a character"
    PACK = "a content pack"
    PDF = "a PDF"
    ACTOR = "a Foundry VTT actor"
    OTHER = "some other kind of file"
    EMPTY = "an empty file"


def is_pdf(raw: bytes) -> bool:
    return raw[:1024].lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"%PDF")


def kind_of_file(path: Path) -> FileKind:
    if os.path.isdir(path):
        return FileKind.PACK
    with suppress(OSError), path.open("rb") as file:
        if is_pdf(file.read(1024)):  # of any size
            return FileKind.PDF
    raw = read_bytes(path)
    if not raw.strip():
        return FileKind.EMPTY
    try:
        data = parse_json(raw, path)
        names = [*data] if isinstance(data, dict) else []
    except InputError:  # a damaged file is still somebody's character or pack
        names = [name.decode() for name in re.findall(rb'(?i)"(variant|entries)"\s*:', raw)]
    fields = {name.strip().lower() for name in names}
    if "variant" in fields:
        return FileKind.CHARACTER
    if "entries" in fields or {"id", "format"} <= fields or path.name.lower() == "pack.json":
        return FileKind.PACK
    return FileKind.ACTOR if "type" in fields and fields & {"system", "data"} else FileKind.OTHER
