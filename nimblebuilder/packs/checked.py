"""Remember which pack files were faultless, because checking a pack takes far longer than reading it."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from nimblebuilder import __version__
from nimblebuilder.files import InputError, bundled, parse_json, read_bytes, reparse_json, write_atomic
from nimblebuilder.packs.pack import Pack, pack_from, read_pack, unchecked_pack


@cache
def _standard() -> bytes:
    """What a pack is checked against. When that changes, every pack is checked afresh."""
    schemas = sorted((bundled("resources") / "schemas").iterdir())
    return hashlib.sha256(b"".join([__version__.encode(), *map(Path.read_bytes, schemas)])).digest()


class CheckedFiles:
    """Digests, kept in a file that can be lost or damaged at no cost but time."""

    def __init__(self, record: Path) -> None:
        self._record = record
        self._before: set[bytes] = set()
        self._now: set[bytes] = set()
        with suppress(InputError):
            self._before = set(read_bytes(record).split())

    def read(self, path: Path) -> Pack:
        if path.is_dir() or path.name.lower() == "pack.json":
            return read_pack(path)
        raw = read_bytes(path)
        digest = hashlib.sha256(_standard() + raw).hexdigest().encode()
        if digest in self._before:
            self._now.add(digest)
            return unchecked_pack(reparse_json(raw), path)
        written = parse_json(raw, path)
        pack = pack_from(written, path)
        if not pack.findings and pack.as_json() == written:
            self._now.add(digest)
        return pack

    def save(self) -> None:
        """Files that were not read this time are forgotten."""
        if self._now != self._before:
            with suppress(InputError):
                write_atomic(self._record, b"\n".join(sorted(self._now)))
