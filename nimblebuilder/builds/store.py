"""Read and write builds. A PDF that we exported carries its builds, and reads like a character file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.builds.build import FORMAT, Build
from nimblebuilder.builds.migrate import made_way
from nimblebuilder.files import (
    ForeignFileError,
    InputError,
    Json,
    dump_json,
    parse_json,
    read_bytes,
)
from nimblebuilder.packs.drafts.draft import tidied
from nimblebuilder.packs.loading.syntax import syntax_faults
from nimblebuilder.problems import Problem
from nimblebuilder.storage.kinds import OF_OTHER_TOOLS, FileKind, is_pdf, is_xml, kind_of_json
from nimblebuilder.storage.saving import save_file

_CONVERT = "Convert it first, with: nimblebuilder import"


def read_builds(path: Path) -> list[Build]:
    raw = read_bytes(path)
    if is_xml(raw):
        raise ForeignFileError(f"is XML, as a character of Aurora's or Fight Club's is. {_CONVERT}", path)
    if not is_pdf(raw):
        return [build_from(parse_json(raw, path), path)]
    from nimblebuilder.builds.pdf import carried_by

    return [build_from(data, path) for data in carried_by(raw, path)]


def build_from(data: Any, file: Path | str) -> Build:
    """Check parsed JSON as a character, and bring it to the current format. Raises `InputError` with the place."""
    if not isinstance(data, dict):
        raise InputError("is not a character: it should hold one object in { }", file)
    if (kind := kind_of_json(data)) in OF_OTHER_TOOLS:
        raise ForeignFileError(f"looks like {kind}. {_CONVERT}", file)
    if kind == FileKind.OTHER and not {name.strip().lower() for name in data} & {
        "format",
        "version",
        "choices",
        "levels",
    }:
        raise ForeignFileError("is not a character of Nimble Builder's. It may be from another tool or game", file)
    data = schemas.tidy(data, schemas.load("build"), file)
    schemas.check_format(data, FORMAT, file)
    if "variant" not in data and ("entries" in data or "version" in data):
        raise InputError("is a content pack, not a character. Load it with --pack, or install it", file)
    set_aside = _faults(data)
    if set_aside:
        data = made_way(data)
        for fault in _faults(data):
            raise InputError(fault.message, file, fault.place)
    build = Build.from_json(data)
    packs = tuple(tidied(copy, "pack#/$defs/head") for copy in build.packs)
    return replace(build, packs=packs, set_aside=tuple(map(str, set_aside)))


def _faults(data: Json) -> list[Problem]:
    if found := schemas.faults(data, "build"):
        return found
    return [
        Problem(fault.message, place=f"invented[{index}].{fault.place}")
        for index, entry in enumerate(data.get("invented", ()))
        for fault in syntax_faults(entry)
    ]


def write_build(build: Build, path: Path, keep_earlier: bool = True) -> str:
    """Check the build and save it. Returns a warning if no earlier version could be kept."""
    return save_file(path, build_bytes(build, path), FileKind.CHARACTER, keep_earlier)


def build_bytes(build: Build, path: Path) -> bytes:
    data = build.as_json()
    build_from(data, path)  # never write a file that we could not open again
    return dump_json(data)
