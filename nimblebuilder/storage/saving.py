"""The one way in which a user's file is written: never over another kind of file, and keeping what was there."""

from __future__ import annotations

from pathlib import Path

from nimblebuilder.files import InputError, check_writable, digest, fingerprint, real_path, write_atomic, writing
from nimblebuilder.storage import earlier
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.litter import clear_drafts


def save_file(path: Path, data: bytes, kind: FileKind, keep_earlier: bool = True) -> str:
    """Write one of the user's files, unless one of another kind is there. Returns a warning if no earlier version could
    be kept.
    """
    warning = ""
    with writing(path):
        check_writable(path)
        if path.exists() and (there := kind_of_file(path)) != FileKind.EMPTY:
            if there != kind:
                raise InputError(f"is {there}, so it is not replaced with {kind}. Choose another name", path)
            if keep_earlier and fingerprint(path) != digest(data):
                warning = earlier.keep(path)
    write_atomic(path, data)
    clear_drafts(real_path(path).parent)
    return warning
