"""Keep each pack as it was after checking, with its index: checking takes far longer than reading.

A copy is named for the pack's place and bytes. Once its files have been still for a while, their sizes and times stand
for their bytes, which then need not be read.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from nimblebuilder.files import InputError, Json, read_bytes
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.index import Index
from nimblebuilder.packs.loading.pack import Pack, pack_files, read_built_in, read_pack
from nimblebuilder.problems import Problem
from nimblebuilder.storage.cache import DiskCache, name_for

SETTLED_SECONDS = 2.5  # some disks keep times only to 2 seconds


class _Copy(msgspec.Struct):
    """A checked pack, as it is kept on disk."""

    head: Json
    findings: list[Problem]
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


def _name_by_bytes(path: Path) -> str:
    return name_for(*(mark for file in pack_files(path) for mark in (bytes(file), read_bytes(file))))


def _name_by_times(path: Path) -> str:
    """Nothing, while a further change could still leave a file's times as they are."""
    found = {os.fspath(file): file.stat() for file in pack_files(path)}
    if any(time.time() - max(stat.st_mtime, stat.st_ctime) < SETTLED_SECONDS for stat in found.values()):
        return ""
    marks = [(name, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in found.items()]
    return name_for(ascii(marks).encode())


def _packed(pack: Pack) -> _Copy:
    files = {file: number for number, file in enumerate(dict.fromkeys(file for _, file in pack.written))}
    entries = [msgspec.Raw(msgspec.msgpack.encode(data)) for data, _ in pack.written]
    file_of = [files[file] for _, file in pack.written]
    return _Copy(pack.head, pack.findings, pack.index, [*pack.places], [*files], file_of, entries)


class CheckedPacks:
    """Reads packs, from their copies in a folder where there are any."""

    def __init__(self, folder: Path, built_in: bool = False) -> None:
        self._built_in, self._copies = built_in, DiskCache(folder)

    def read(self, path: Path) -> Pack:
        if path.name.lower() == "pack.json":
            return read_pack(path)
        try:
            name = self._name_of_copy(path)
        except (InputError, OSError):  # one of its files cannot be read, which is a problem to report
            return read_pack(path)
        if copy := self._copies.get(name, _Copy):
            return _CheckedPack(copy, path, self._built_in)
        pack = read_built_in(path) if self._built_in else read_pack(path)
        with suppress(InputError, OSError):
            if name in (_name_by_times(path), _name_by_bytes(path)):  # it has not changed meanwhile
                self._copies.put(name, lambda: _packed(pack))
        return pack

    def _name_of_copy(self, path: Path) -> str:
        """By its files' times once those have settled. A copy that was named by its bytes is then renamed."""
        settled = _name_by_times(path)
        if not settled:
            return _name_by_bytes(path)
        if not self._copies.has(settled):
            recent = _name_by_bytes(path)
            self._copies.rename(recent, settled)
            if self._copies.has(recent):  # the folder cannot be written
                return recent
        return settled

    def forget_others(self) -> None:
        self._copies.forget_others()
