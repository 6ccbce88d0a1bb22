"""The manual, in a window of its own. It is the same Markdown as in the `docs` folder."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFont, QImage, QTextCharFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from nimblebuilder.files import bundled
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import named, search_box
from nimblebuilder.gui.widgets.layout import column, framed, row, size_window
from nimblebuilder.notation.text import fold

PICTURE_WIDTH = 640


@cache
def page_names() -> list[str]:
    """In the order of the list of contents."""
    return re.findall(r"\]\(([\w-]+)\.md\)", (bundled("docs") / "README.md").read_text(encoding="utf-8"))


class _Browser(QTextBrowser):
    """Shows one page of the manual, with its pictures."""

    def loadResource(self, sort: int, name: QUrl | str) -> Any:
        """Pictures, at a size that fits."""
        picture = QImage(str(bundled("docs") / QUrl(name).path()))
        width = min(picture.width(), round(PICTURE_WIDTH * self.devicePixelRatioF()))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        return picture


class Manual(QDialog):
    """The list of pages, and the one that is being read."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual – Nimble Builder")
        self._texts = [(bundled("docs") / f"{name}.md").read_text(encoding="utf-8") for name in page_names()]
        self.search = search_box("Search the manual")
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find)
        self.pages = named(QListWidget(), "Pages")
        self.pages.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.pages.currentRowChanged.connect(self._show)
        self.text = named(_Browser(openLinks=False), "The page")
        self.text.anchorClicked.connect(self._follow)
        left = framed(column(self.search, self.pages))
        left.setFixedWidth(250)
        self.setLayout(layout := row(left, self.text, grow=self.text))
        layout.setContentsMargins(12, 12, 12, 12)
        size_window(self, 1060, 700)

    def go(self, page: str, heading: str = "") -> None:
        self.pages.setCurrentRow(page_names().index(page))
        block = self.text.document().begin()
        while heading and block.isValid():
            if block.blockFormat().headingLevel() and fold(block.text()) == fold(heading):
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))
            block = block.next()

    def _show(self, number: int) -> None:
        self.text.setMarkdown(self._texts[number])
        _typeset(self.text.document())
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _follow(self, link: QUrl) -> None:
        """Only a link to another page leads anywhere."""
        page = Path(link.path()).stem or page_names()[self.pages.currentRow()]
        if page in page_names() and not link.scheme():
            self.search.clear()
            self.go(page, link.fragment())

    def _narrow(self, typed: str) -> None:
        having = [number for number, text in enumerate(self._texts) if typed.strip().casefold() in text.casefold()]
        for number in range(len(page_names())):
            self.pages.setRowHidden(number, number not in having)
        if having and self.pages.currentRow() not in having:
            self.pages.setCurrentRow(having[0])
        elif typed.strip():
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self._find()

    def _find(self) -> None:
        if (typed := self.search.text().strip()) and not self.text.find(typed):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(typed)


def _typeset(document: QTextDocument) -> None:
    """Give the headings and tables of Qt's Markdown the manual's own look."""
    document.setDocumentMargin(20)
    semibold = QTextCharFormat()
    semibold.setFontWeight(QFont.Weight.DemiBold)
    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel() and block.position():
            spaced = block.blockFormat()
            spaced.setTopMargin(22)
            QTextCursor(block).setBlockFormat(spaced)
        for part in (part for part in block.textFormats() if part.format.fontWeight() > QFont.Weight.DemiBold):
            cursor = QTextCursor(block)  # our font has no bold of its own, and Qt would smear one
            cursor.setPosition(block.position() + part.start)
            cursor.setPosition(block.position() + part.start + part.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(semibold)
        block = block.next()
    for table in (frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)):
        look = table.format()
        look.setCellPadding(5)
        look.setBorder(1)
        look.setBorderStyle(look.BorderStyle.BorderStyle_Solid)
        look.setBorderCollapse(True)
        look.setBorderBrush(theme.color("line"))
        table.setFormat(look)


def show_manual(parent: QWidget, page: str = "guide") -> Manual:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.go(page)
    manual.show()
    manual.raise_()
    return manual
