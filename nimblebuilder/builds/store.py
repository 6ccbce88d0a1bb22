"""Read and write builds. A PDF that we exported carries its builds, and reads like a character file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.builds.build import FORMAT, Build
from nimblebuilder.files import (
    InputError,
    Json,
    dump_json,
    parse_json,
    read_bytes,
)
from nimblebuilder.packs.lint import syntax_faults
from nimblebuilder.packs.migrate import from_format_1
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.storage.kinds import FileKind, is_pdf
from nimblebuilder.storage.saving import save_file


def read_builds(path: Path) -> list[Build]:
    raw = read_bytes(path)
    if not is_pdf(raw):
        return [build_from(parse_json(raw, path), path)]
    from nimblebuilder.builds.pdf import carried_by

    return [build_from(data, path) for data in carried_by(raw, path)]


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
    if isinstance(data.get("sheet"), dict):
        data["sheet"] = {"x-lines" if name == "lines" else name: value for name, value in data["sheet"].items()}
    if isinstance(data.get("invented"), list):
        data["invented"] = [from_format_1(e) if checked_entry(e, explain=False)[1] else e for e in data["invented"]]
    return data


def write_build(build: Build, path: Path) -> str:
    """Gives a warning, or nothing."""
    data = build.as_json()
    build_from(data, path)  # never write a file that we could not open again
    return save_file(path, dump_json(data), FileKind.CHARACTER)
