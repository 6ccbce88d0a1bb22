"""Read and write builds. A PDF that we exported carries its builds, and reads like a character file."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.builds.build import FORMAT, Build
from nimblebuilder.files import (
    ForeignFileError,
    InputError,
    Json,
    dump_json,
    parse_json,
    read_bytes,
)
from nimblebuilder.packs.lint import syntax_faults
from nimblebuilder.packs.migrate import from_format_1, set_aside, without_later_fields
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.storage.kinds import OF_OTHER_TOOLS, FileKind, is_pdf, is_xml, kind_of_json
from nimblebuilder.storage.saving import save_file

_CONVERT = "Convert it first, with: nimblebuilder import"


def read_builds(path: Path) -> list[Build]:
    raw = read_bytes(path)
    if is_xml(raw):
        raise ForeignFileError(f"is XML, as an Aurora character is. {_CONVERT}", path)
    if not is_pdf(raw):
        return [build_from(parse_json(raw, path), path)]
    from nimblebuilder.builds.pdf import carried_by

    return [build_from(data, path) for data in carried_by(raw, path)]


def build_from(data: Any, file: Path | str) -> Build:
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
    if data.get("format") in (1, 2, 3, 4, 5, 6, 7):
        data = set_aside(data, ["books_off"])
    if data.get("format") in (1, 2, 3, 4, 5, 6):
        data = _from_format_6(data)
    if data.get("format") in (1, 2, 3, 4):
        data = set_aside(data, ["play"])
    if data.get("format") in (1, 2, 3, 4, 5):
        data = _from_format_5(data)
    if data.get("format") in (1, 2, 3):
        data = set_aside(data, ["extras"])
    if data.get("format") in (1, 2):
        data = _from_format_2(data)
    if data.get("format") == 1:
        data = _from_format_1(data)
    for fault in schemas.faults(data, "build"):
        raise InputError(fault.message, file, fault.place)
    for index, entry in enumerate(data.get("invented", ())):
        for fault in syntax_faults(entry):
            raise InputError(fault.message, file, f"invented[{index}].{fault.place}")
    return Build.from_json(data)


def _from_format_6(data: Json) -> Json:
    data = dict(data)
    if isinstance(data.get("details"), dict):
        data["details"] = set_aside(data["details"], ["alignment", "ideals", "bonds", "flaws"])
    if isinstance(data.get("invented"), list):
        data["invented"] = [_made_way(entry, without_later_fields) for entry in data["invented"]]
    return data


def _from_format_5(data: Json) -> Json:
    data = dict(data)
    if isinstance(data.get("play"), dict):
        play = data["play"] = set_aside(data["play"], ["companions", "summoned"])
        if isinstance(play.get("active"), list):
            play["active"] = [_without_form(ongoing) for ongoing in play["active"]]
        if "concentration" in play:
            play["concentration"] = _without_form(play["concentration"])
    return data


def _without_form(ongoing: Any) -> Any:
    return set_aside(ongoing, ["form", "damage"]) if isinstance(ongoing, dict) else ongoing


def _made_way(entry: Any, migrate: Callable[[Any], Any]) -> Any:
    """Only an entry that does not pass as it stands is changed."""
    return migrate(entry) if checked_entry(entry, explain=False)[1] else entry


def _from_format_2(data: Json) -> Json:
    data = set_aside(data, ["left_blank"])
    if isinstance(data.get("sheet"), dict):
        data["sheet"] = set_aside(data["sheet"], ["cards", "hide_rules"])
    return data


def _from_format_1(data: Json) -> Json:
    """Fields of the user's own make way for those that format 2 added. `rules.renamed` moves overrides to ids."""
    data = set_aside(data, ["rolled"])
    if isinstance(data.get("sheet"), dict):
        data["sheet"] = set_aside(data["sheet"], ["lines"])
    if isinstance(data.get("invented"), list):
        data["invented"] = [_made_way(entry, from_format_1) for entry in data["invented"]]
    return data


def write_build(build: Build, path: Path, keep_earlier: bool = True) -> str:
    """Gives a warning, or nothing."""
    data = build.as_json()
    build_from(data, path)  # never write a file that we could not open again
    return save_file(path, dump_json(data), FileKind.CHARACTER, keep_earlier)
