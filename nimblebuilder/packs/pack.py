"""Read one pack, from a folder or a single file. A bad entry is set aside and the rest loads."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import InputError, Json, read_json, top_fields
from nimblebuilder.packs.entry import OWN, Entry
from nimblebuilder.packs.lint import Fault, syntax_faults

FORMAT = 1
MAX_ENTRIES = 50_000
MAX_EXPLAINED = 200  # explaining a fault is slow
SAME_ID = Fault("id", "another entry of this pack has the same id")


@dataclass(frozen=True)
class Finding:
    file: str
    severity: str
    message: str


@dataclass(eq=False)
class Pack:
    data: Json
    path: Path
    built_in: bool = False
    entries: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.data["id"]

    @property
    def name(self) -> str:
        return self.data["name"]

    def get(self, name: str, default: Any = None) -> Any:
        return self.data.get(name, default)

    @property
    def requires(self) -> list[str]:
        return self.data.get("requires", [])


def read_built_in(folder: Path) -> Pack:
    """These are checked by the tests, not at every start."""
    head, *files = pack_files(folder)
    pack = Pack(json.loads(head.read_bytes()), folder, built_in=True)
    pack_id = pack.id
    for file in map(str, files):
        entries = json.loads(Path(file).read_bytes())["entries"]
        pack.entries += [Entry(f"{pack_id}:{data['id']}", pack_id, data, file) for data in entries]
    return pack


def unchecked_pack(data: Json, file: Path) -> Pack:
    """For data that is known to be faultless and tidy."""
    pack_id, name = data["id"], str(file)
    entries = [Entry(f"{pack_id}:{entry['id']}", pack_id, entry, name) for entry in data.pop("entries")]
    return Pack(data, file, entries=entries)


def read_pack(path: Path) -> Pack:
    if path.name.lower() == "pack.json":
        path = path.parent
    if not path.is_dir():
        return pack_from(read_json(path), path)
    head, *files = pack_files(path)
    pack = pack_from(read_inside(head, path), head)
    pack.path = path
    for file in files:
        try:
            _add_entries(pack, entries_in(read_inside(file, path), file), file)
        except InputError as error:
            pack.findings.append(Finding(error.file, "error", error.detail))
    return pack


def pack_files(path: Path) -> list[Path]:
    """The file that holds the pack's name, and then any others."""
    if not path.is_dir():
        return [path]
    files = sorted(p for p in path.rglob("*") if p.suffix.lower() == ".json" and not p.name.startswith("."))
    head = next((p for p in files if p.parent == path and p.name.lower() == "pack.json"), None)
    if head is None:
        raise InputError("is a folder with no pack.json, so it is not a pack", path)
    return [head, *(file for file in files if file != head)]


def read_inside(file: Path, pack: Path) -> Any:
    if not file.resolve().is_relative_to(pack.resolve()):
        raise InputError("is a link to a file outside the pack", file)
    return read_json(file)


def is_pack(path: Path) -> bool:
    if path.is_dir() or path.name.lower() == "pack.json":
        return True
    keys = top_fields(path)
    return "variant" not in keys and bool(keys & {"entries", "id"})


def pack_from(data: Any, file: Path) -> Pack:
    if not isinstance(data, dict):
        raise InputError("is not a pack: it should hold one object in { }", file)
    head = schemas.tidy(data, schemas.load("pack#/$defs/head"), file)
    schemas.check_format(head, FORMAT, file)
    for place, message in schemas.faults(head, "pack#/$defs/head"):
        raise InputError(message, file, place)
    if head["id"] == OWN:
        raise InputError(f'"{OWN}" is kept for entries invented in a character; choose another id', file, "id")
    pack = Pack({key: value for key, value in head.items() if key != "entries"}, file)
    _add_entries(pack, head.get("entries", []), file)
    return pack


def entries_in(data: Any, file: Path) -> list[Any]:
    if isinstance(data, dict):
        data = next((value for key, value in data.items() if key.strip().lower() == "entries"), [data])
    if not isinstance(data, list):
        raise InputError('should hold an entry, a list of entries, or {"entries": [...]}', file)
    return data


def _add_entries(pack: Pack, entries: list[Any], file: Path) -> None:
    if len(pack.entries) + len(entries) > MAX_ENTRIES:
        raise InputError(f"the pack has more than the limit of {MAX_ENTRIES:,} entries", file)
    taken = {entry.id for entry in pack.entries}
    for index, raw in enumerate(entries):
        data, faults = checked_entry(raw, explain=len(pack.findings) < MAX_EXPLAINED)
        if not faults and data["id"] in taken:
            faults = [SAME_ID]
        if faults:
            name = data.get("name") or data.get("id") if isinstance(data, dict) else None
            where = f"entries[{index}]" + (f" ({name})" if name else "")
            pack.findings += [Finding(str(file), "error", f"{where}: {f} The entry is set aside.") for f in faults]
        else:
            taken.add(data["id"])
            pack.entries.append(Entry(f"{pack.id}:{data['id']}", pack.id, data, str(file)))


def checked_entry(raw: Any, explain: bool = True) -> tuple[Any, list[Fault]]:
    """The entry tidied, and whatever makes it unusable."""
    try:
        data = schemas.tidy(raw, schemas.load("entry"))
    except InputError as error:
        return raw, [Fault("", error.message)]
    if not explain and not schemas.passes(data, "entry"):
        return data, [Fault("", "it has faults too; mend the earlier ones to see them")]
    return data, [Fault(*fault) for fault in schemas.faults(data, "entry") or syntax_faults(data)]
