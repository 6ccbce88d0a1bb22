"""Keep each pack as it was after checking, with its index: checking takes far longer than reading.

A copy is named for the pack's place and bytes, so it is never out of date. Once its files have been still for a while,
their sizes and times stand for their bytes, which then need not be read. A copy can be lost or damaged at no cost but
time.
"""

from __future__ import annotations

import hashlib
import os
import time
import zlib
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import msgspec

from nimblebuilder import __version__
from nimblebuilder.files import InputError, Json, bundled, make_folder, read_bytes, write_atomic
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.index import Index
from nimblebuilder.packs.pack import Finding, Pack, pack_files, read_built_in, read_pack

SETTLED_SECONDS = 2.5  # some disks keep times only to 2 seconds


class _Copy(msgspec.Struct):
    head: Json
    findings: list[Finding]
    index: Index
    ids: list[str]
    files: list[str]
    file_of: list[int]
    entries: list[msgspec.Raw]


class _CheckedPack(Pack):
    """Its entries are decoded one by one, as they are wanted."""

    def __init__(self, copy: _Copy, path: Path, built_in: bool) -> None:
        super().__init__(copy.head, path, built_in=built_in)
        self._copy, self.findings, self.index = copy, copy.findings, copy.index
        self.places = dict(zip(copy.ids, range(len(copy.ids)), strict=True))

    @cached_property
    def written(self) -> list[tuple[Json, str]]:
        return [self.written_at(place) for place in self.places.values()]

    def written_at(self, place: int) -> tuple[Json, str]:
        return msgspec.msgpack.decode(self._copy.entries[place]), self._copy.files[self._copy.file_of[place]]

    def _variant_places(self) -> list[int]:
        return self.index.tagged.get(Kind.VARIANT, [])


@cache
def _standard() -> bytes:
    """What a pack is checked against. When that changes, every pack is checked afresh."""
    schemas = sorted((bundled("resources") / "schemas").iterdir())
    code = sorted(
        file for part in ("packs", "model", "notation") for file in Path(__file__).parents[1].glob(f"{part}/*.py")
    )
    changed = [file.stat().st_mtime_ns for file in code]  # a clone changes without a new version number
    return hashlib.sha256(b"".join([f"{__version__}{changed}".encode(), *map(Path.read_bytes, schemas)])).digest()


def _name_by_bytes(path: Path) -> str:
    digest = hashlib.sha256(_standard())
    for file in pack_files(path):
        digest.update(bytes(file) + b"\0")
        digest.update(read_bytes(file))
    return digest.hexdigest()


def _name_by_times(path: Path) -> str:
    """Nothing, while a further change could still leave a file's times as they are."""
    found = {os.fspath(file): file.stat() for file in pack_files(path)}
    if any(time.time() - max(stat.st_mtime, stat.st_ctime) < SETTLED_SECONDS for stat in found.values()):
        return ""
    marks = [(name, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in found.items()]
    return hashlib.sha256(_standard() + ascii(marks).encode()).hexdigest()


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def _packed(pack: Pack) -> bytes:
    files = {file: number for number, file in enumerate(dict.fromkeys(file for _, file in pack.written))}
    entries = [msgspec.Raw(msgspec.msgpack.encode(data)) for data, _ in pack.written]
    file_of = [files[file] for _, file in pack.written]
    body = msgspec.msgpack.encode(
        _Copy(pack.head, pack.findings, pack.index, [*pack.places], [*files], file_of, entries)
    )
    return _checksum(body) + body


class CheckedPacks:
    def __init__(self, folder: Path, built_in: bool = False) -> None:
        self._built_in = built_in
        self._folder = folder
        self._used: set[Path] = set()

    def read(self, path: Path) -> Pack:
        if path.name.lower() == "pack.json":
            return read_pack(path)
        try:
            copy = self._copy_of(path)
        except (InputError, OSError):  # one of its files cannot be read, which is a finding
            return read_pack(path)
        self._used.add(copy)
        with suppress(OSError, msgspec.DecodeError):
            raw = memoryview(copy.read_bytes())
            if raw[:4] == _checksum(raw[4:]):
                return _CheckedPack(msgspec.msgpack.decode(raw[4:], type=_Copy), path, self._built_in)
        pack = read_built_in(path) if self._built_in else read_pack(path)
        with suppress(InputError, OSError, OverflowError, UnicodeError):
            if copy.name in (_name_by_times(path), _name_by_bytes(path)):  # it has not changed meanwhile
                write_atomic(make_folder(self._folder) / copy.name, _packed(pack))
        return pack

    def _copy_of(self, path: Path) -> Path:
        settled = self._folder / name if (name := _name_by_times(path)) else None
        if settled and settled.exists():
            return settled
        recent = self._folder / _name_by_bytes(path)
        with suppress(OSError):
            return recent.replace(settled) if settled else recent
        return settled if settled and not recent.exists() else recent

    def forget_others(self) -> None:
        for copy in {*self._folder.glob("[!.]*")} - self._used:
            with suppress(OSError):
                copy.unlink()
