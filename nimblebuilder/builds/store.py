"""Read and write builds. A PDF that we exported carries its builds, and reads like a character file."""

from __future__ import annotations

import base64
import re
import zlib
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.builds.build import FORMAT, Build
from nimblebuilder.files import (
    MAX_BYTES,
    InputError,
    Json,
    dump_json,
    parse_json,
    read_bytes,
    within_size,
    write_atomic,
)
from nimblebuilder.packs.lint import syntax_faults
from nimblebuilder.packs.migrate import from_format_1
from nimblebuilder.packs.pack import checked_entry

PDF_KEY = "NimbleBuilds"
MAX_IN_PDF = 1000


def read_builds(path: Path) -> list[Build]:
    raw = read_bytes(path)
    if not raw.startswith(b"%PDF"):
        return [build_from(parse_json(raw, path), path)]
    found = re.search(rb"/%b \(([A-Za-z0-9+/=]+)\)" % PDF_KEY.encode(), raw)
    if not found:
        raise InputError("this PDF holds no character. Only a sheet as Nimble Builder exported it does", path)
    try:
        carried = parse_json(
            within_size(zlib.decompressobj().decompress(base64.b64decode(found[1]), MAX_BYTES + 1), path), path
        )
    except (ValueError, zlib.error) as error:
        raise InputError("the character inside this PDF is damaged", path) from error
    if isinstance(carried, list) and len(carried) > MAX_IN_PDF:
        raise InputError(f"holds more than the limit of {MAX_IN_PDF:,} characters", path)
    return [build_from(data, path) for data in (carried if isinstance(carried, list) and carried else [carried])]


def pack_for_pdf(builds: list[Build]) -> str:
    return base64.b64encode(zlib.compress(dump_json([build.as_json() for build in builds]))).decode()


def build_from(data: Any, file: Path | str) -> Build:
    if not isinstance(data, dict):
        raise InputError("is not a character: it should hold one object in { }", file)
    data = schemas.tidy(data, schemas.load("build"), file)
    schemas.check_format(data, FORMAT, file)
    if "variant" not in data and ("entries" in data or "version" in data):
        raise InputError("is a content pack, not a character. Load it with --pack, or install it", file)
    if "variant" not in data and "system" in data:
        raise InputError("looks like a Foundry VTT actor. Convert it first, with: nimblebuilder import", file)
    if data.get("format") == 1:
        data = _from_format_1(data)
    for fault in schemas.faults(data, "build"):
        raise InputError(fault.message, file, fault.place)
    for index, entry in enumerate(data.get("invented", ())):
        for fault in syntax_faults(entry):
            raise InputError(fault.message, file, f"invented[{index}].{fault.place}")
    return Build.from_json(data)


def _from_format_1(data: Json) -> Json:
    """Fields of the user's own make way for those that format 2 added. `rules.renamed` moves overrides to ids."""
    data = {"x-rolled" if name == "rolled" else name: value for name, value in data.items()}
    if isinstance(data.get("invented"), list):
        data["invented"] = [from_format_1(e) if checked_entry(e, explain=False)[1] else e for e in data["invented"]]
    return data


def write_build(build: Build, path: Path) -> None:
    data = build.as_json()
    build_from(data, path)  # never write a file that we could not open again
    write_atomic(path, dump_json(data))
