"""The characters inside an exported PDF. Each is an embedded file, which other programs keep when they save it."""

from __future__ import annotations

import base64
import io
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nimblebuilder.builds.build import Build
from nimblebuilder.files import MAX_BYTES, ForeignFileError, InputError, dump_json, parse_json, within_size

if TYPE_CHECKING:
    from pypdf import PdfReader

MAX_IN_PDF = 1000
_NAME = re.compile(r"nimble-character-\d+\.json")
_FORMAT_1_KEY = "/NimbleBuilds"  # in the form's dictionary: a list of builds, compressed, in base64


def attachments(builds: Sequence[Build]) -> dict[str, bytes]:
    """The files to embed, by name. Each is an ordinary character file."""
    return {f"nimble-character-{n:04}.json": dump_json(build.as_json()) for n, build in enumerate(builds, 1)}


def carried_by(raw: bytes, path: Path) -> list[Any]:
    # A sheet of format 1 that has not been saved again needs no parsing, and so opens even if the rest is damaged.
    untouched = re.search(rb"/NimbleBuilds \(([A-Za-z0-9+/=]+)\)", raw)
    files, packed = ([], untouched[1].decode()) if untouched else _look_inside(raw, path)
    carried = [parse_json(file, path) for file in files] or (_unpacked(packed, path) if packed else [])
    if not carried:
        message = "this PDF holds no character of Nimble Builder's. For a D&D Beyond sheet, use: nimblebuilder import"
        raise ForeignFileError(message, path)
    if len(carried) > MAX_IN_PDF:
        raise InputError(f"holds more than the limit of {MAX_IN_PDF:,} characters", path)
    return carried


def _look_inside(raw: bytes, path: Path) -> tuple[list[bytes], str]:
    import logging

    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(raw))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError("this PDF has a password. Save a copy without one, and open that", path)
        files = _embedded(reader, path)
        return files, "" if files else _format_1_text(reader)
    except InputError:
        raise
    except Exception as error:  # a damaged PDF can raise almost anything
        raise InputError(f"this PDF holds no character that can be read ({str(error)[:100]})", path) from error


def _embedded(reader: PdfReader, path: Path) -> list[bytes]:
    files, size = list[bytes](), 0
    for attachment in reader.attachment_list:
        if _NAME.fullmatch(attachment.name) and len(files) <= MAX_IN_PDF:
            files.append(attachment.content)
            if (size := size + len(files[-1])) > MAX_BYTES:
                raise InputError(f"holds characters larger than the limit of {MAX_BYTES // 2**20} MB", path)
    return files


def _format_1_text(reader: PdfReader) -> str:
    form: Any = reader.root_object.get("/AcroForm")
    text = form.get_object().get(_FORMAT_1_KEY) if form else None
    return "" if text is None else str(text.get_object())


def _unpacked(packed: str, path: Path) -> list[Any]:
    try:
        raw = zlib.decompressobj().decompress(base64.b64decode(packed), MAX_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise InputError("the character inside this PDF is damaged", path) from error
    carried = parse_json(within_size(raw, path), path)
    return carried if isinstance(carried, list) else [carried]
