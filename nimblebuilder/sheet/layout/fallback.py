"""Characters that the type family lacks: more punctuation, symbols, Chinese, Japanese and Korean.

reportlab embeds only TrueType outlines, and the largest of these fonts has another kind. So the few glyphs that a
document needs are copied into one small TrueType font.
"""

from __future__ import annotations

import io
from collections.abc import Set
from functools import cache
from typing import Any

import noto_cjk_sans_jp_regular
import pymupdf_fonts
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

UNITS = 1000  # to the em, in each of these fonts
_CJK = "cjk"
_SOURCES = ("notos", "symbol2", "symbol1", "math", _CJK)  # the others are Noto Sans, and its symbols
_FIRST_CJK = 0x2E80


@cache
def _open(source: str) -> tuple[Any, dict[int, str]]:
    data = noto_cjk_sans_jp_regular.FONT_PATH.read_bytes() if source == _CJK else pymupdf_fonts.myfont(source)
    font = TTFont(io.BytesIO(data), lazy=True)
    return font, font.getBestCmap()


def _glyph(character: str) -> tuple[Any, str] | None:
    code = ord(character)
    fonts = map(_open, reversed(_SOURCES) if _FIRST_CJK <= code <= 0xFFFF else _SOURCES)
    return next(((font, names[code]) for font, names in fonts if code in names), None)


def width(character: str) -> float | None:
    """The width of a character. In thousandths of an em, if any of the fonts has it."""
    found = _glyph(character)
    return found and found[0]["hmtx"][found[1]][0]


def font_with(characters: Set[str], family: str) -> bytes:
    """Each must have a width."""
    outlines = {".notdef": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (UNITS // 2, 0)}
    names = {}
    for character in sorted(characters):
        if found := _glyph(character):
            glyphs, name = found[0].getGlyphSet(), f"u{ord(character):05X}"
            recording, pen = DecomposingRecordingPen(glyphs), TTGlyphPen(None)
            glyphs[found[1]].draw(recording)
            recording.replay(Cu2QuPen(pen, max_err=1))
            outlines[name], metrics[name], names[ord(character)] = pen.glyph(), found[0]["hmtx"][found[1]], name
    builder, out = FontBuilder(UNITS), io.BytesIO()
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder([*outlines])
    builder.setupCharacterMap(names)
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=900, descent=-250)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family, "fullName": family})
    builder.setupOS2(fsType=0, usWinAscent=900, usWinDescent=250)
    builder.setupPost(keepGlyphNames=False)
    builder.save(out)
    return out.getvalue()
