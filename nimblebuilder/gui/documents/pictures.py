"""A character's portrait, in and out of the window."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QPixmap

if TYPE_CHECKING:
    from nimblebuilder.gui.documents.character import Document

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")
THUMBNAIL_HEIGHT = 100


def pixmap_of(data: bytes | QByteArray) -> QPixmap:
    picture = QPixmap()
    picture.loadFromData(data)
    return picture


def portrait_pixmap(stored: str) -> QPixmap:
    return pixmap_of(QByteArray.fromBase64(QByteArray(stored.encode())))


def thumbnail(stored: str) -> bytes:
    """A small JPEG of the portrait, or nothing."""
    out = QBuffer()
    if picture := portrait_pixmap(stored) if stored else None:
        picture.scaledToHeight(THUMBNAIL_HEIGHT, Qt.TransformationMode.SmoothTransformation).save(out, "JPEG", 90)
    return bytes(out.data().data())


def set_portrait(document: Document, path: Path) -> None:
    from nimblebuilder.sheet.layout.portrait import read_portrait

    document.edit("Choose a portrait", replace(document.build, portrait=read_portrait(path)))
