"""Read one pack, from a folder or a single file. A bad entry is set aside and the rest loads."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from nimblebuilder import schemas
from nimblebuilder.files import InputError, Json, read_json, real_path
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.packs.loading.index import Index, index_of
from nimblebuilder.packs.loading.migrate import from_format_1, head_from_format_1, without_later_fields
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.syntax import syntax_faults
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.storage.folders import finish_save
from nimblebuilder.storage.kinds import FileKind, kind_of_file

FORMAT = 2
MAX_ENTRIES = 50_000
MAX_EXPLAINED = 200  # explaining a fault is slow
ABRIDGED = "abridged"  # in the head of a copy that a PDF carries, which lacks the words that it does not print
SAME_ID = Problem("another entry of this pack has the same id", place="id")


class Pack:
    """A pack that has been read and checked.

    `head` is the pack's own fields as JSON. `written` is each sound entry's JSON, with the file that holds it.
    """

    def __init__(
        self, head: Json, path: Path, written: Iterable[tuple[Json, str]] = (), built_in: bool = False
    ) -> None:
        self.head, self.path, self.built_in = head, path, built_in
        self._written = list(written)
        self._entries: dict[int, Entry] = {}
        self.findings: list[Problem] = []
        self.format: int = head.get("format", FORMAT)
        self.id: str = head["id"]
        self.name: str = head["name"]
        self.version = str(head.get("version", ""))
        self.summary: str = head.get("summary", "")
        self.credit: str = head.get("credit", "")
        self.footer: str = head.get("footer", "")
        self.game: str = head.get("game", "")
        self.edition: str = head.get("edition", "")
        self.requires: list[str] = head.get("requires", [])
        self.abridged = head.get(ABRIDGED) is True
        self.dormant = built_in and head.get("dormant") is True  # its entries can be named, but are never listed

    @property
    def written(self) -> list[tuple[Json, str]]:
        return self._written

    def written_at(self, place: int) -> tuple[Json, str]:
        return self._written[place]

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each entry, by its id."""
        return {data["id"]: place for place, (data, _) in enumerate(self.written)}

    def entry_at(self, place: int) -> Entry:
        """Read when first wanted, so that what is not used costs nothing."""
        if place not in self._entries:
            data, file = self.written_at(place)
            self._entries[place] = entry_from(data, self.id, file)
        return self._entries[place]

    @cached_property
    def entries(self) -> list[Entry]:
        return [self.entry_at(place) for place in self.places.values()]

    @cached_property
    def index(self) -> Index:
        return index_of(self.entries)

    @cached_property
    def variants(self) -> list[Variant]:
        found = map(self.entry_at, self._variant_places())
        return [variant for variant in found if isinstance(variant, Variant)]

    def _variant_places(self) -> list[int]:
        return [place for place, (data, _) in enumerate(self.written) if data["kind"] == Kind.VARIANT]

    @cached_property
    def books(self) -> dict[str, Book]:
        """By name."""
        return {book.name: book for book in msgspec.convert(self.head.get("books", []), list[Book])}

    def with_entries(self, entries: Iterable[Entry]) -> Pack:
        written = [*self.written, *((entry.source, entry.file) for entry in entries)]
        return Pack(self.head, self.path, written)

    def without(self, entries: Collection[Entry]) -> Pack:
        gone = {entry.id for entry in entries}
        return Pack(self.head, self.path, [(data, file) for data, file in self.written if data["id"] not in gone])

    def as_json(self, only: Collection[str] | None = None) -> Json:
        """The pack as one file holds it. With every entry, or only those of these ids and their books."""
        if only is None:
            return {**self.head, "format": FORMAT, "entries": [data for data, _ in self.written]}
        entries = [self.written_at(place)[0] for place in sorted(self.places[i] for i in only if i in self.places)]
        named = {data.get("book") for data in entries}
        books = {"books": [book for book in self.head["books"] if book["name"] in named]} if self.books else {}
        return {**self.head, "format": FORMAT, **books, "entries": entries}


def read_built_in(folder: Path) -> Pack:
    """These are checked by the tests, not at every start."""
    head, *files = pack_files(folder)
    written = ((data, str(file)) for file in files for data in msgspec.json.decode(file.read_bytes())["entries"])
    return Pack(msgspec.json.decode(head.read_bytes()), folder, written, built_in=True)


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
            pack.findings.append(Problem.of(error))
    return pack


def pack_files(path: Path) -> list[Path]:
    """The file that holds the pack's name, and then any others."""
    if not path.is_dir():
        return [path]
    finish_save(path)
    files = sorted(_json_files(path), key=lambda file: file.parts)
    head = next((p for p in files if p.parent == path and p.name.lower() == "pack.json"), None)
    if head is None:
        raise InputError("is a folder with no pack.json, so it is not a pack", path)
    return [head, *(file for file in files if file != head)]


def _json_files(path: Path) -> Iterator[Path]:
    """Hidden files and folders, such as .vscode and .git, belong to other tools."""
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.lower().endswith(".json") and not name.startswith("."))


def read_inside(file: Path, pack: Path) -> Any:
    if not real_path(file).is_relative_to(real_path(pack)):
        raise InputError("is a link to a file outside the pack", file)
    return read_json(file)


def is_pack(path: Path) -> bool:
    """Or is meant for one, so that what is wrong with it is said in a pack's terms."""
    kind = kind_of_file(path)
    if kind != FileKind.OTHER:
        return kind == FileKind.PACK
    data = read_json(path)
    return isinstance(data, dict) and any(name.strip().lower() == "id" for name in data)


def pack_from(data: Any, file: Path) -> Pack:
    if not isinstance(data, dict):
        raise InputError("is not a pack: it should hold one object in { }", file)
    head = schemas.tidy(data, schemas.load("pack#/$defs/head"), file)
    schemas.check_format(head, FORMAT, file)
    if head.get("format") == 1 and not schemas.passes(head, "pack#/$defs/head"):
        head = head_from_format_1(head)
    for fault in schemas.faults(head, "pack#/$defs/head"):
        raise InputError(fault.message, file, fault.place)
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
    if len(pack.written) + len(entries) > MAX_ENTRIES:
        raise InputError(f"the pack has more than the limit of {MAX_ENTRIES:,} entries", file)
    taken = {data["id"] for data, _ in pack.written}
    for index, raw in enumerate(entries):
        data, faults = checked_entry(raw, explain=len(pack.findings) < MAX_EXPLAINED)
        migrate = from_format_1 if pack.format == 1 else without_later_fields
        if faults and (older := migrate(data)) != data and _is_sound(older):
            message = f"entries[{index}] ({data['name']}): {faults[0]} The field has no effect."
            pack.findings.append(Problem(message, Severity.WARNING, file=str(file)))
            data, faults = older, []
        if not faults and data["id"] in taken:
            faults = [SAME_ID]
        if faults:
            name = data.get("name") or data.get("id") if isinstance(data, dict) else None
            where = f"entries[{index}]" + (f" ({name})" if name else "")
            pack.findings += [Problem(f"{where}: {f} The entry is set aside.", file=str(file)) for f in faults]
        else:
            taken.add(data["id"])
            pack.written.append((data, str(file)))


def checked_entry(raw: Any, explain: bool = True) -> tuple[Any, list[Problem]]:
    """The entry tidied, and whatever makes it unusable."""
    try:
        data = schemas.tidy(raw, schemas.load("entry"))
    except InputError as error:
        return raw, [Problem(error.message)]
    if not explain and not schemas.passes(data, "entry"):
        return data, [Problem("it has faults too; mend the earlier ones to see them")]
    return data, schemas.faults(data, "entry") or syntax_faults(data)


def in_current_format(entry: Any) -> Any:
    """An entry of a format 1 pack. One that is unsound for any other reason is left for its author to mend."""
    tidied, faults = checked_entry(entry, explain=False)
    return older if faults and _is_sound(older := from_format_1(tidied)) else entry


def _is_sound(data: Any) -> bool:
    return schemas.passes(data, "entry") and not syntax_faults(data)
