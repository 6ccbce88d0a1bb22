"""The embedded type family, and how wide text is in it."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import fontpkg_fira_sans_condensed

FACES = ("Regular", "SemiBold", "Italic")


def font_file(face: str) -> Path:
    return Path(fontpkg_fira_sans_condensed.ROOT) / "files" / f"FiraSansCondensed-{face}.ttf"


@cache
def _widths(face: str) -> dict[int, float]:
    """Registers the face with reportlab, too."""
    from reportlab.pdfbase import pdfmetrics
    from reportlab.pdfbase.ttfonts import TTFont

    font = TTFont(face, str(font_file(face)))
    pdfmetrics.registerFont(font)
    return dict(font.face.charWidths)


def load() -> None:
    for face in FACES:
        _widths(face)


@lru_cache(maxsize=20_000)
def ems(text: str, face: str) -> float:
    widths = _widths(face)
    return sum(widths[ord(character)] for character in text) / 1000


@lru_cache(maxsize=5000)
def printable(text: str) -> tuple[str, str]:
    """The text as the font can print it, with "?" for what it lacks; and the characters that it lacks."""
    if text.isascii() and text.isprintable():
        return text, ""
    known = [_widths(face) for face in FACES]
    result, lacking = [], []
    for character in unicodedata.normalize("NFC", text):
        if character != "\u00a0" and (character.isspace() or unicodedata.category(character) == "Cc"):
            result.append(" ")
        elif all(ord(character) in widths for widths in known):
            result.append(character)
        elif unicodedata.category(character) != "Cf" and not "\ufe00" <= character <= "\ufe0f":
            parts = unicodedata.normalize("NFD", character)  # a letter and its accents may exist apart
            whole = all(ord(part) in widths for part in parts for widths in known)
            result.append(parts if whole else "?")
            lacking += [] if whole else [character]
    return "".join(result), "".join(lacking)
