"""The boxes of an exported PDF: what each one is for, how it is marked so, and what was filled into it."""

from __future__ import annotations

import io
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct


class BoxKind(StrEnum):
    """What a box keeps count of. The values are in users' PDFs, so they never change."""

    OTHER = "other"  # nothing that play knows; words typed in it go to the notes, after its name
    POOL = "pool"
    TRACK = "track"
    AMMUNITION = "ammunition"
    COINS = "coins"
    NOTES = "notes"


class BoxKey(Struct, frozen=True, array_like=True):
    """What a box is for.

    `of` is a pool's key, a `Track` or an effect's id, or the key of the attack that fires the ammunition.
    """

    kind: BoxKind
    of: str = ""


NO_KEY = BoxKey(BoxKind.OTHER)


class BoxMark(Struct, frozen=True, array_like=True):
    """What a form field is marked with, as JSON. All three numbers count from 1."""

    character: int  # 0 in a sheet that does not say
    field: int  # which makes every mark differ, as PDF requires
    key: BoxKey
    place: int = 0  # in a row of circles

    def as_text(self) -> str:
        return msgspec.json.encode(self).decode()


class FormBox(Struct, frozen=True):
    """A form field as it was found. `name` is its tooltip, `marked` its mark, and `ticked` is None for text."""

    name: str
    marked: str
    text: str
    ticked: bool | None

    @property
    def mark(self) -> BoxMark | None:
        """None in a PDF from before boxes had keys."""
        try:
            return msgspec.json.decode(self.marked, type=BoxMark)
        except (msgspec.DecodeError, UnicodeError):
            return None


def boxes_in(raw: bytes) -> list[FormBox]:
    """Every form field of a PDF, or none if they cannot be read."""
    from pypdf import PdfReader

    try:
        reader = PdfReader(io.BytesIO(raw))
        if reader.is_encrypted:
            reader.decrypt("")
        return [_box(field) for field in (reader.get_fields() or {}).values()]
    except Exception:  # the character itself has been read, and damage elsewhere must not keep it shut
        return []


def _box(field: Any) -> FormBox:
    name, marked, value = str(field.get("/TU", "")), str(field.get("/TM", "")), field.get("/V")
    text = value.replace("\r\n", "\n").replace("\r", "\n").strip() if isinstance(value, str) else ""
    if field.get("/FT") == "/Btn":
        return FormBox(name, marked, "", text not in ("", "/Off", "Off"))
    return FormBox(name, marked, text, None)
