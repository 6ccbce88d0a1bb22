"""Keep on disk what is slow to work out. A copy can be lost or damaged at no cost but time.

Nothing is ever out of date, as a copy's name is made from all that it depends on.
"""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from nimblebuilder import __version__
from nimblebuilder.files import InputError, bundled, make_folder, write_atomic

_Value = TypeVar("_Value")


def name_for(*marks: bytes) -> str:
    """The name of a copy that depends on these marks, and on the program."""
    digest = hashlib.sha256(_program())
    for mark in marks:
        digest.update(len(mark).to_bytes(8) + mark)
    return digest.hexdigest()


@cache
def _program() -> bytes:
    """A clone changes without a new version number, so the times of the code that reads packs count too."""
    source = Path(__file__).parents[1]
    schemas = sorted((bundled("resources") / "schemas").iterdir())
    code = sorted(file for part in ("packs/loading", "model", "notation") for file in source.glob(f"{part}/*.py"))
    changed = [file.stat().st_mtime_ns for file in code]
    return hashlib.sha256(b"".join([f"{__version__}{changed}".encode(), *map(Path.read_bytes, schemas)])).digest()


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(4)


class DiskCache:
    """A folder of copies. No method raises for a copy that cannot be read or written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[str] = set()

    def has(self, name: str) -> bool:
        return (self._folder / name).exists()

    def get(self, name: str, shape: type[_Value]) -> _Value | None:
        self._used.add(name)
        with suppress(OSError, msgspec.DecodeError):
            raw = memoryview((self._folder / name).read_bytes())
            if raw[:4] == _checksum(raw[4:]):
                return msgspec.msgpack.decode(raw[4:], type=shape)
        return None

    def put(self, name: str, value: Callable[[], object]) -> None:
        """Keep a copy. `value` is called here, so that what cannot be encoded is only not kept."""
        self._used.add(name)
        with suppress(InputError, OSError, OverflowError, UnicodeError):
            body = msgspec.msgpack.encode(value())
            write_atomic(make_folder(self._folder) / name, _checksum(body) + body)

    def rename(self, old: str, new: str) -> None:
        with suppress(OSError):
            (self._folder / old).replace(self._folder / new)

    def forget_others(self) -> None:
        """Delete each copy that this object has neither been asked for nor given."""
        for copy in self._folder.glob("[!.]*"):
            if copy.name not in self._used:
                with suppress(OSError):
                    copy.unlink()
