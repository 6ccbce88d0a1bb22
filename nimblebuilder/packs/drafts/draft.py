"""A pack as its author has it: every entry, finished or not, with whatever fields it has."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nimblebuilder import schemas
from nimblebuilder.files import InputError, Json, bundled, dump_json, home, make_folder, read_bytes, write_atomic
from nimblebuilder.model.words import OWN
from nimblebuilder.notation.text import fold, numbered
from nimblebuilder.packs.loading.migrate import head_from_format_1
from nimblebuilder.packs.loading.pack import FORMAT, MAX_ENTRIES, entries_in, in_current_format, pack_files, read_inside
from nimblebuilder.storage import earlier
from nimblebuilder.storage.folders import save_together
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file

SCHEMA = "../schemas/pack.schema.json"  # from the folder of installed packs


def new_id(name: str, taken: Collection[str], fallback: str = "entry") -> str:
    """An id is made once, from the first name, and never again."""
    stem = re.sub("-+", "-", fold(name).encode("ascii", "ignore").decode()).strip("-")[:60] or fallback
    return next(found for n in range(1, len(taken) + 2) if (found := numbered(stem, n, "-")) not in taken)


def field_of(data: Any, name: str) -> str:
    """A text field of something that may not be a sound entry."""
    value = data.get(name) if isinstance(data, dict) else None
    return value if isinstance(value, str) else ""


def tidied(data: Any, schema: str = "entry") -> Any:
    with suppress(InputError):
        return schemas.tidy(data, schemas.load(schema))
    return data


def value_at(data: Any, path: Sequence[str | int]) -> Any:
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def put(data: Any, path: Sequence[str | int], value: Any) -> Any:
    """A copy with the value at the path. None removes what is there; so does leaving an object's field empty."""
    if not path:
        return value
    step, *rest = path
    if isinstance(step, int):
        items = data if isinstance(data, list) else []
        child = put(items[step] if step < len(items) else None, rest, value)
        return [*items[:step], *([] if child is None else [child]), *items[step + 1 :]]
    fields = data if isinstance(data, dict) else {}
    child = put(fields.get(step), rest, value)
    if child is None or (rest and child in ([], {})):
        return {key: kept for key, kept in fields.items() if key != step}
    return {**fields, step: child}


@dataclass(frozen=True, eq=False)
class EditedEntry:
    """One entry. In a pack that is a folder, `file` is where it lives; "" is the pack's first file."""

    data: Any
    file: str = ""


@dataclass(frozen=True, eq=False)
class PackDraft:
    """Never changed in place. `others` is what each further file of a folder held when it was read."""

    head: Json
    entries: tuple[EditedEntry, ...] = ()
    others: dict[str, Any] = field(default_factory=dict)
    unread: tuple[InputError, ...] = ()

    @staticmethod
    def new(name: str, requires: list[str], taken: Collection[str]) -> PackDraft:
        pack_id = new_id(name, {*taken, OWN}, "pack")
        return PackDraft({"format": FORMAT, "id": pack_id, "name": name, "version": "1.0", "requires": requires})

    @staticmethod
    def of(data: Any, file: Path) -> PackDraft:
        head = tidied(data, "pack#/$defs/head")
        if not isinstance(head, dict) or not isinstance(head.get("entries", []), list):
            raise InputError('is not a pack: it should hold one object in { }, with a list of "entries"', file)
        schemas.check_format(head, FORMAT, file)
        return PackDraft(
            {k: v for k, v in head.items() if k != "entries"}, tuple(map(EditedEntry, head.get("entries", ())))
        )

    @staticmethod
    def read(path: Path) -> PackDraft:
        first, *files = pack_files(path)
        draft = PackDraft.of(read_inside(first, path), first)
        entries, others, unread = list(draft.entries), {}, []
        for file in files:
            try:
                name, data = file.relative_to(path).as_posix(), read_inside(file, path)
                entries += [EditedEntry(entry, name) for entry in entries_in(data, file)]
                others[name] = data
            except InputError as error:
                unread.append(error)
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"the pack has more than the limit of {MAX_ENTRIES:,} entries", path)
        return PackDraft(draft.head, tuple(entries), others, tuple(unread)).in_current_format()

    def in_current_format(self) -> PackDraft:
        if self.head.get("format") != 1:
            return self
        head = self.head if schemas.passes(self.head, "pack#/$defs/head") else head_from_format_1(self.head)
        entries = tuple(EditedEntry(in_current_format(entry.data), entry.file) for entry in self.entries)
        return replace(self, head={**head, "format": FORMAT}, entries=entries)

    @property
    def id(self) -> str:
        return field_of(self.head, "id")

    @property
    def ids(self) -> set[str]:
        return {field_of(entry.data, "id").strip().lower() for entry in self.entries}

    def with_entry(self, index: int, data: Any, published: Collection[str] = ()) -> PackDraft:
        """The pack with one entry replaced.

        None deletes it. A `published` id that the entry gives up stays as a former id, for characters to find.
        """
        old = self.entries[index]
        before = tidied(old.data)
        known = [field_of(before, "id"), *self._former_ids(before)] if field_of(data, "id") else []
        if lost := [name for name in known if name in published and name not in (data["id"], *self._former_ids(data))]:
            data = {**data, "former_ids": [*self._former_ids(data), *lost]}
        middle = () if data is None else (EditedEntry(data, old.file),)
        return replace(self, entries=(*self.entries[:index], *middle, *self.entries[index + 1 :]))

    @staticmethod
    def _former_ids(data: Any) -> list[str]:
        names = data.get("former_ids") if isinstance(data, dict) else None
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def adding(self, *entries: Json) -> PackDraft:
        return replace(self, entries=(*self.entries, *map(EditedEntry, entries)))

    def as_one(self, entries: Sequence[EditedEntry] | None = None) -> Json:
        return {
            "$schema": SCHEMA,
            **self.head,
            "entries": [s.data for s in (self.entries if entries is None else entries)],
        }

    def save(self, path: Path, names: Collection[str]) -> str:
        """Write these of its `files`, all or none. Gives a warning, or nothing."""
        if path.is_dir():
            there, files = pack_files(path), self.files(path)
            warning = earlier.keep(path, there) if names else ""
            save_together(path, {name or there[0].name: files[name] for name in names})
        else:
            make_folder(path.parent)
            warning = save_file(path, dump_json(self.as_one()), FileKind.PACK)
        with suppress(InputError):  # only a help to text editors
            for name in ("pack.schema.json", "entry.schema.json"):
                write_atomic(
                    make_folder(home() / "schemas") / name, read_bytes(bundled("resources") / "schemas" / name)
                )
        return warning

    def export(self, path: Path) -> str:
        for error in self.unread:
            raise error
        make_folder(path.parent)
        return save_file(path, dump_json(self.as_one()), FileKind.PACK)

    def files(self, path: Path) -> dict[str, bytes]:
        """What each file would hold, by its name in the folder. The pack's first file, or its only one, is ""."""
        if not path.is_dir():
            return {"": dump_json(self.as_one())}
        inside = {
            name: _refilled(old, [e.data for e in self.entries if e.file == name]) for name, old in self.others.items()
        }
        head = self.as_one([entry for entry in self.entries if not entry.file])
        return {name: dump_json(data) for name, data in {"": head, **inside}.items()}


def _refilled(old: Any, entries: list[Any]) -> Any:
    """A file keeps its shape: a list, an object with "entries", or one entry."""
    if isinstance(old, list):
        return entries
    if key := next((key for key in old if key.strip().lower() == "entries"), None):
        return {**old, key: entries}
    return entries[0] if len(entries) == 1 else entries
