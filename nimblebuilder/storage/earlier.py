"""Earlier versions: a copy of whatever we replace, kept for a while in the user's folder.

Each replaced path has a folder, which holds `path.txt` and one copy for each time, named by that time.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from nimblebuilder.files import InputError, digest, home, real_path, write_atomic
from nimblebuilder.storage.litter import remove

KEPT_DAYS = 30
_DAY = 86_400


class Version(Struct, frozen=True):
    """`copy` is a file, or a folder for a pack that is one."""

    original: Path
    replaced_at: datetime
    copy: Path


def versions_folder() -> Path:
    return home() / "earlier-versions"


def _versions_in(folder: Path) -> list[Version]:
    try:
        original = Path(os.fsdecode((folder / "path.txt").read_bytes()))
        return [Version(original, datetime.fromtimestamp(int(c.stem) / 1e9), c) for c in sorted(folder.glob("[0-9]*"))]
    except (OSError, ValueError, OverflowError):
        return []


def versions() -> list[Version]:
    """The latest first."""
    found = (version for folder in versions_folder().glob("*/") for version in _versions_in(folder))
    return sorted(found, key=lambda version: version.copy.stem, reverse=True)


def keep(path: Path, files: Sequence[Path] = ()) -> str:
    """Copy a file, or these files of a folder. Gives a warning if that fails, as it must not stop a save."""
    original = real_path(path)
    folder = versions_folder() / digest(os.fsencode(original))[:20]
    draft = folder / f".{os.urandom(16).hex()}.tmp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "path.txt").exists():
            write_atomic(folder / "path.txt", os.fsencode(original))
        for source, copy in [(file, draft / file.relative_to(path)) for file in files] or [(path, draft)]:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        draft.rename(folder / f"{time.time_ns()}{'' if files else original.suffix[:10]}")
    except (OSError, InputError) as error:
        remove(draft)
        cause = error.message if isinstance(error, InputError) else error.strerror
        return f"The version that was replaced could not be kept in {versions_folder()}: {cause}."
    forget_old()
    return ""


def forget_old() -> None:
    """Looks at most once a day."""
    marker, oldest = versions_folder() / "last-cleared", datetime.fromtimestamp(time.time() - KEPT_DAYS * _DAY)
    with suppress(OSError):
        if marker.exists() and abs(time.time() - marker.stat().st_mtime) < _DAY:
            return
        marker.touch()
        for version in versions():
            if version.replaced_at < oldest:
                remove(version.copy)
                if not any(version.copy.parent.glob("[0-9]*")):
                    remove(version.copy.parent)
