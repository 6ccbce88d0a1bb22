"""The embedded type family and its fallback, and how wide text is in them."""

from __future__ import annotations

import threading
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby

from nimblebuilder.sheet.layout.faces import FACES, font_file
from nimblebuilder.sheet.layout.marks import PrintedPage, Text

FALLBACK = "Fallback"


@cache
def _widths(face: str) -> dict[int, float]:
    """Registers the face with reportlab, too."""
    from reportlab.pdfbase import pdfmetrics
    from reportlab.pdfbase.ttfonts import TTFont

    font = TTFont(face, str(font_file(face)), asciiReadable=False)  # embed only the letters that are used
    pdfmetrics.registerFont(font)
    return dict(font.face.charWidths)


# Held while measuring or writing: fonts keep a read position, so two threads cannot share them.
IN_USE = threading.RLock()


def load() -> None:
    for face in FACES:
        _widths(face)


@cache
def _own_characters() -> frozenset[str]:
    return frozenset(map(chr, set.intersection(*({*_widths(face)} for face in FACES))))


@lru_cache(maxsize=20_000)
def _fallback_width(character: str) -> float | None:
    from nimblebuilder.sheet.layout import fallback

    with IN_USE:
        return fallback.width(character)


@lru_cache(maxsize=20_000)
def ems(text: str, face: str) -> float:
    widths, own = _widths(face), _own_characters()
    return sum(widths[ord(c)] if c in own else _fallback_width(c) or 0 for c in text) / 1000


@lru_cache(maxsize=5000)
def printable(text: str) -> tuple[str, str]:
    """The text as the fonts can print it, with "?" for what they lack; and the characters that they lack."""
    if text.isascii() and text.isprintable():
        return text, ""
    own, result, lacking = _own_characters(), [], []
    for character in unicodedata.normalize("NFC", text):
        if character != "\u00a0" and (character.isspace() or unicodedata.category(character) == "Cc"):
            result.append(" ")
        elif character in own:
            result.append(character)
        elif unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
            continue
        elif own.issuperset(parts := unicodedata.normalize("NFD", character)):  # a letter and its accents, apart
            result.append(parts)
        elif _fallback_width(character) is not None:
            result.append(character)
        else:
            result.append("?")
            lacking.append(character)
    return "".join(result), "".join(lacking)


def runs(mark: Text) -> Iterator[Text]:
    """The text in pieces that are each in one font, which may be FALLBACK."""
    own, x = _own_characters(), mark.x
    if own.issuperset(mark.text):
        yield mark
        return
    for is_own, characters in groupby(mark.text, own.__contains__):
        text = "".join(characters)
        yield mark._replace(x=x, text=text, font=mark.font if is_own else FALLBACK)
        x += ems(text, mark.font) * mark.size


def fallback_for(pages: Iterable[PrintedPage]) -> tuple[str, bytes] | None:
    """The name and the data of a font with all that these pages need from the fallback, if they need any."""
    texts = (mark.text for page in pages for mark in page.marks if isinstance(mark, Text))
    needed = frozenset("".join(texts)) - _own_characters()
    return _fallback_with(needed) if needed else None


@lru_cache(maxsize=8)
def _fallback_with(characters: frozenset[str]) -> tuple[str, bytes]:
    from nimblebuilder.sheet.layout import fallback

    name = f"{FALLBACK}{zlib.crc32(''.join(sorted(characters)).encode()):08x}"
    with IN_USE:
        return name, fallback.font_with(characters, name)
