"""A character's portrait, in and out of the window."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QPixmap

from nimblebuilder.gui.documents.character import Document
from nimblebuilder.sheet.portrait import read_portrait

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")


def portrait_pixmap(stored: str) -> QPixmap:
    picture = QPixmap()
    picture.loadFromData(QByteArray.fromBase64(QByteArray(stored.encode())))
    return picture


def set_portrait(document: Document, path: Path) -> None:
    document.edit("Choose a portrait", replace(document.build, portrait=read_portrait(path)))
