"""The filled-in boxes of a PDF. D&D Beyond's sheets list them only among each page's annotations."""

from __future__ import annotations

import io
import logging
import re
from dataclasses import dataclass, field
from typing import Any

from pypdf import PdfReader
from pypdf.generic import create_string_object

from nimblebuilder.files import InputError

MAX_PAGES = 60
MAX_BOXES = 30_000
_MOST_GROUPS = 10
_PORTRAIT = "characterimage"


@dataclass
class SheetFields:
    """The form fields of a PDF.

    `boxes` are by name, in lower case and without spaces, and stand in reading order within each page.
    """

    boxes: dict[str, str] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)  # of the empty boxes too
    portrait: bytes = b""
    has_text: bool = False

    def __getitem__(self, name: str) -> str:
        return self.boxes.get(name, "")

    def is_ticked(self, name: str) -> bool:
        return self[name].strip("/ ").lower() not in ("", "off", "no", "false", "0")

    def numbered(self, stem: str) -> list[str]:
        """The numbers of the filled boxes whose names start so, in order."""
        found = (name.removeprefix(stem) for name in self.boxes if name.startswith(stem))
        return sorted((number for number in found if re.fullmatch(r"[0-9]{1,4}", number)), key=int)


def read_form(raw: bytes, file: str) -> SheetFields:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(raw))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError("is locked with a password. Download the sheet again, or save a copy without one", file)
        if len(reader.pages) > MAX_PAGES:
            raise InputError(f"has more than the limit of {MAX_PAGES} pages, so it is no character sheet", file)
        return _filled(reader, file)
    except InputError:
        raise
    except Exception as error:  # a damaged PDF can raise almost anything
        raise InputError(f"is a PDF that cannot be read ({str(error)[:100]})", file) from error


def _filled(reader: PdfReader, file: str) -> SheetFields:
    form = SheetFields()
    pages = [[*page.annotations] if page.annotations else [] for page in reader.pages]
    if sum(map(len, pages)) > MAX_BOXES:
        raise InputError(f"has more than the limit of {MAX_BOXES:,} boxes", file)
    for page in pages:
        found = []
        for box in (link.get_object() for link in page):
            owner = box if "/T" in box or "/Parent" not in box else box["/Parent"]
            name, value = _whole_name(owner), owner.get("/V", box.get("/AS"))
            form.names.add(name)
            if name == _PORTRAIT:
                form.portrait = form.portrait or _picture(box)
            elif text := _text(value):
                found.append((-max(map(float, box["/Rect"][1::2])) if "/Rect" in box else 0, name, text))
        for _, name, text in sorted(found):
            form.boxes.setdefault(name, text)
    form.has_text = bool(form.boxes) or any(page.extract_text().strip() for page in reader.pages[:1])
    return form


def _whole_name(box: Any) -> str:
    """A box may be one of a group, as "Text106.4" is."""
    parts: list[str] = []
    while box is not None and len(parts) < _MOST_GROUPS:
        parts.insert(0, str(box.get("/T", "")))
        box = parent.get_object() if (parent := box.get("/Parent")) else None
    return "".join(".".join(filter(None, parts)).lower().split())


def _text(value: Any) -> str:
    value = value and value.get_object()
    if hasattr(value, "get_data"):  # long text may be stored as a stream
        value = create_string_object(value.get_data())
    return "\n".join(value.splitlines()).rstrip() if isinstance(value, str) and value.strip() else ""


def _picture(box: Any) -> bytes:
    """The first image in the box's icon or appearance, as PNG."""
    drawings = [box[part][key] for part, key in (("/MK", "/I"), ("/AP", "/N")) if part in box and key in box[part]]
    for _ in range(3):  # drawings may hold drawings
        inside = (d["/Resources"]["/XObject"] for d in drawings if "/Resources" in d and "/XObject" in d["/Resources"])
        drawings += [link.get_object() for links in [*inside] for link in links.values()][:10]
    for drawing in drawings:
        if drawing.get("/Subtype") == "/Image":
            out = io.BytesIO()
            drawing.decode_as_image().convert("RGB").save(out, "PNG")
            return out.getvalue()
    return b""
