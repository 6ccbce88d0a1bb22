"""The user's character files, and names for new ones."""

from __future__ import annotations

import os
from pathlib import Path

from nimblebuilder.files import bundled, home, make_folder, real_path
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.notation.text import numbered
from nimblebuilder.storage.names import file_name

SUFFIX = ".nimble"  # of a character that the window saves, so that a double-click can open it. It holds JSON.


def characters_folder() -> Path:
    return make_folder(home() / "characters")


MAX_RECENT = 30


def recent_files() -> list[Path]:
    stored = settings().value("recent")
    names = stored if isinstance(stored, list) else [stored]
    return [Path(name) for name in names if isinstance(name, str) and os.path.isfile(name)]


def changed_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def note_recent(path: Path) -> None:
    settings().setValue(
        "recent", [str(found) for found in dict.fromkeys([real_path(path), *recent_files()])][:MAX_RECENT]
    )


def character_files() -> list[Path]:
    """The user's folder and whatever they have opened from elsewhere, the latest first."""
    found = (path for suffix in (SUFFIX, ".json") for path in characters_folder().glob(f"*{suffix}"))
    own = (real_path(path) for path in found if os.path.isfile(path))
    return sorted({*own, *recent_files()}, key=changed_at, reverse=True)


def is_example(path: Path) -> bool:
    return real_path(path).is_relative_to(bundled("resources").resolve())


def unused_path(name: str) -> Path:
    paths = (characters_folder() / file_name(name, numbered("", n) + SUFFIX) for n in range(1, 100_000))
    return next(path for path in paths if not path.exists())
