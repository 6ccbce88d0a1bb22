"""Read and write builds. A PDF that we exported carries its builds, and reads like a character file."""

from __future__ import annotations

import base64
import re
import zlib
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.builds.build import FORMAT, Build
from nimblebuilder.files import MAX_BYTES, InputError, dump_json, parse_json, read_bytes, within_size, write_atomic
from nimblebuilder.packs.lint import syntax_faults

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
    return base64.b64encode(zlib.compress(dump_json([build.data for build in builds]))).decode()


def build_from(data: Any, file: Path | str) -> Build:
    if not isinstance(data, dict):
        raise InputError("is not a character: it should hold one object in { }", file)
    data = schemas.tidy(data, schemas.load("build"), file)
    schemas.check_format(data, FORMAT, file)
    if "variant" not in data and ("entries" in data or "version" in data):
        raise InputError("is a content pack, not a character. Load it with --pack, or install it", file)
    if "variant" not in data and "system" in data:
        raise InputError("looks like a Foundry VTT actor. Convert it first, with: nimblebuilder import", file)
    for place, message in schemas.faults(data, "build"):
        raise InputError(message, file, place)
    for index, entry in enumerate(data.get("invented", ())):
        for place, message in syntax_faults(entry):
            raise InputError(message, file, f"invented[{index}].{place}")
    return Build(data)


def write_build(build: Build, path: Path) -> None:
    build_from(build.data, path)  # never write a file that we could not open again
    write_atomic(path, dump_json(build.data))
