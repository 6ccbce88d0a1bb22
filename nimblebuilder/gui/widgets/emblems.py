"""Our line drawings for origins, classes, schools and steps. Each is a path on a square of 24, and a hue."""

from __future__ import annotations

import zlib
from functools import cache

import msgspec
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap
from PySide6.QtWidgets import QApplication

from nimblebuilder.files import bundled
from nimblebuilder.gui.widgets import theme
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind

KINDS_WITH_EMBLEMS = (Kind.CLASS, Kind.ANCESTRY, Kind.BACKGROUND, Kind.SPELL)
_INITIAL = "initial:"  # and then a name, which gives a letter and a hue
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" viewBox="{box}">{disc}<path d="{path}" '
    'fill="none" stroke="{ink}" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


class _Drawing(msgspec.Struct):
    """One emblem of `resources/emblems.json`."""

    hue: int
    path: str
    backgrounds: tuple[str, ...] = ()  # words in the names of those that it stands for


@cache
def _drawings() -> dict[str, _Drawing]:
    return msgspec.json.decode((bundled("resources") / "emblems.json").read_bytes(), type=dict[str, _Drawing])


def emblem_named(*names: str) -> str:
    """The first of these that there is a drawing for, or nothing."""
    return next((name for name in names if name in _drawings()), "")


def emblem_of(entry: Entry) -> str:
    """Another book's Mountain Dwarf has the dwarf's, and a class or a people that we do not know has its initial."""
    if entry.kind == Kind.SPELL:
        return emblem_named(entry.spell.school, "spells")
    if entry.kind == Kind.VARIANT:
        return emblem_named(entry.id, "rules")
    if entry.kind not in KINDS_WITH_EMBLEMS:
        return ""
    words = entry.name.lower().split()
    if entry.kind == Kind.BACKGROUND:
        fitting = (name for word in reversed(words) for name, each in _drawings().items() if word in each.backgrounds)
        return next(fitting, Kind.BACKGROUND)
    drawn = emblem_named(*reversed(words), *(word.rpartition("-")[2] for word in words), entry.parent)
    return drawn or _INITIAL + entry.printed_name[:40]


def badge(name: str, size: int) -> QPixmap:
    """An emblem as a picture. In its own color, on a disc."""
    hue = zlib.crc32(name.encode(errors="replace")) % 360 if name.startswith(_INITIAL) else _drawings()[name].hue
    dark = theme.is_dark()
    ink, disc = (
        QColor.fromHsl(hue, *shade).name() for shade in ([(150, 190), (70, 52)] if dark else [(150, 85), (130, 232)])
    )
    return _drawn(name, size, ink, disc)


def plain(name: str, size: int, color: str) -> QPixmap:
    return _drawn(name, size, theme.colors[color], "")


@cache
def _drawn(name: str, size: int, ink: str, disc: str) -> QPixmap:
    ratio = max(screen.devicePixelRatio() for screen in QApplication.screens())
    behind = f'<circle cx="12" cy="12" r="18" fill="{disc}"/>' if disc else ""
    box = "-6 -6 36 36" if disc else "0 0 24 24"
    picture = QPixmap()
    path = "" if name.startswith(_INITIAL) else _drawings()[name].path
    picture.loadFromData(_SVG.format(round(size * ratio), box=box, disc=behind, path=path or "M0 0", ink=ink).encode())
    picture.setDevicePixelRatio(ratio)
    if not path:
        font = QFont(theme.font(13, bold=True))
        font.setPixelSize(size // 2)
        with QPainter(picture) as painter:
            painter.setFont(font)
            painter.setPen(QColor(ink))
            painter.drawText(
                QRect(0, 0, size, size), Qt.AlignmentFlag.AlignCenter, name.removeprefix(_INITIAL)[:1].upper()
            )
    return picture
