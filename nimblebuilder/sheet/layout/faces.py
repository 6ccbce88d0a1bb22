"""The type family, which the window uses too."""

from __future__ import annotations

from pathlib import Path

import fontpkg_fira_sans_condensed

FACES = ("Regular", "SemiBold", "Italic")


def font_file(face: str) -> Path:
    return Path(fontpkg_fira_sans_condensed.ROOT) / "files" / f"FiraSansCondensed-{face}.ttf"
