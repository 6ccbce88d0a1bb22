"""Change several of the user's files, so that all of them change or none does, even if the program is killed."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from nimblebuilder.files import InputError, digest, fingerprint, home, make_folder, read_bytes, write_atomic
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.locking import locked
from nimblebuilder.storage.saving import save_file


class _Undoing(msgspec.Struct):
    """What one file held, and the digest of what it was to hold."""

    path: str
    before: bytes
    after: str


def _journal() -> Path:
    return home() / "unfinished-change.json"


def save_together(files: Mapping[Path, tuple[bytes, FileKind]]) -> None:
    """Each of them exists, and is locked by the caller. What they held is noted first, and put back on a failure."""
    make_folder(home())
    with locked(_journal()):
        _put_back()
        notes = [_Undoing(os.fspath(path), read_bytes(path), digest(data)) for path, (data, _) in files.items()]
        write_atomic(_journal(), msgspec.json.encode(notes))
        try:
            for path, (data, kind) in files.items():
                save_file(path, data, kind)
        except BaseException:
            _put_back()
            raise
        _journal().unlink()


def undo_unfinished() -> None:
    """For the start of a run, as the last may have died halfway."""
    if os.path.exists(_journal()):
        with suppress(InputError, OSError), locked(_journal()):
            _put_back()


def _put_back() -> None:
    """A file that has changed again since is left alone."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        for note in msgspec.json.decode(_journal().read_bytes(), type=list[_Undoing]):
            if fingerprint(Path(note.path)) == note.after:
                write_atomic(Path(note.path), note.before)
    _journal().unlink(missing_ok=True)
