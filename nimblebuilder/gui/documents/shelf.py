"""The user's character files, and names for new ones."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from nimblebuilder.files import bundled, home, make_folder
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.notation.text import numbered


def characters_folder() -> Path:
    return make_folder(home() / "characters")


def file_name(name: str, suffix: str) -> str:
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', " ", name).encode()[:100].decode(errors="ignore").strip(" .")
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    return f"{' '.join(stem.split()) or 'Character'}{' character' if reserved else ''}{suffix}"


MAX_RECENT = 30


def recent_files() -> list[Path]:
    stored: Any = settings().value("recent", [], list)
    return [Path(name) for name in stored or () if Path(name).is_file()]


def note_recent(path: Path) -> None:
    settings().setValue(
        "recent", [str(found) for found in dict.fromkeys([path.resolve(), *recent_files()])][:MAX_RECENT]
    )


def character_files() -> list[Path]:
    """The user's folder and whatever they have opened from elsewhere, the latest first."""
    paths = {*(path.resolve() for path in characters_folder().glob("*.json") if path.is_file()), *recent_files()}
    return sorted(paths, key=lambda path: -path.stat().st_mtime)


def is_example(path: Path) -> bool:
    return path.resolve().is_relative_to(bundled("resources").resolve())


def unused_path(name: str) -> Path:
    paths = (characters_folder() / file_name(name, f"{numbered('', n)}.json") for n in range(1, 100_000))
    return next(path for path in paths if not path.exists())
