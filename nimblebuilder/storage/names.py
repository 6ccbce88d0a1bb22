"""File names that every system allows, made from names that people chose."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path


def file_name(name: str, suffix: str, otherwise: str = "Character") -> str:
    from pathvalidate import sanitize_filename

    words = " ".join(sanitize_filename(name[:100], " ", platform="universal", max_len=100).split()).strip(" .")
    stem = otherwise if not any(letter.isprintable() for letter in words) else words
    return str(sanitize_filename(stem + suffix, platform="universal"))


def free_path(folder: Path, name: str, suffix: str) -> Path:
    """A path in the folder that no file has. With a number after the name, if that is taken."""
    stem = file_name(name, suffix).removesuffix(suffix)
    paths = (folder / f"{stem}{f' {number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
