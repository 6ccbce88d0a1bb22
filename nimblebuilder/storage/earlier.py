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
KEPT_MB = 32
_ALWAYS_ROOM_FOR = 2 * 2**20  # bytes of other copies, even if the newest one fills the limit by itself
_DAY = 86_400


class Version(Struct, frozen=True):
    """One earlier version of a file. `copy` is a file, or a folder for a pack that is one."""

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
        newest = draft.rename(folder / f"{time.time_ns()}{'' if files else original.suffix[:10]}")
    except (OSError, InputError) as error:
        remove(draft)
        cause = error.message if isinstance(error, InputError) else error.strerror
        return f"The version that was replaced could not be kept in {versions_folder()}: {cause}."
    forget_old()
    _make_room(newest)
    return ""


def _make_room(newest: Path) -> None:
    """Past the limit, the file whose copies take most room loses its oldest, so large packs go before characters."""
    with suppress(OSError):
        room = KEPT_MB * 2**20 - _size(newest)
        sizes = {
            folder: {copy: _size(copy) for copy in sorted(folder.glob("[0-9]*")) if copy != newest}
            for folder in versions_folder().glob("*/")
        }
        totals = {folder: sum(copies.values()) for folder, copies in sizes.items()}
        while sum(totals.values()) > max(room, _ALWAYS_ROOM_FOR):
            largest = max(totals, key=totals.__getitem__)
            oldest = next(iter(sizes[largest]))
            totals[largest] -= sizes[largest].pop(oldest)
            _forget(oldest)


def _size(copy: Path) -> int:
    return sum(file.stat().st_size for file in copy.rglob("*")) if copy.is_dir() else copy.stat().st_size


def _forget(copy: Path) -> None:
    remove(copy)
    if not any(copy.parent.glob("[0-9]*")):
        remove(copy.parent)


def forget_old() -> None:
    """Looks at most once a day."""
    marker = versions_folder() / "last-cleared"
    oldest = datetime.fromtimestamp(time.time() - KEPT_DAYS * _DAY)
    with suppress(OSError):
        if marker.exists() and abs(time.time() - marker.stat().st_mtime) < _DAY:
            return
        marker.touch()
        for version in versions():
            if version.replaced_at < oldest:
                _forget(version.copy)
