"""Name, portrait, looks, personality and notes."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit

from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.documents.pictures import PICTURES, portrait_pixmap, set_portrait
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.dialogs import ask, choose_files
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.sheet.panels import DETAILS

MAX_TEXT = 100_000


class DetailsPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name, self.player = (
            named(QLineEdit(maxLength=1000), "Name"),
            named(QLineEdit(maxLength=100), "Player"),
        )
        self.texts = {
            name: named(QPlainTextEdit(tabChangesFocus=True), text, minimumHeight=50) for name, text in DETAILS.items()
        }
        self._lines = {("name",): self.name, ("details", "player"): self.player}
        form = QFormLayout()
        for path, line in self._lines.items():
            line.textEdited.connect(partial(self._write, path))
            form.addRow(line.accessibleName(), line)
        for name, box in self.texts.items():
            box.textChanged.connect(
                lambda name=name, box=box: self._write(("details", name), box.toPlainText()[:MAX_TEXT])
            )
            form.addRow(DETAILS[name], box)
        self.picture = label("No portrait", "quiet")
        self.picture.setFixedSize(144, 180)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setFrameShape(self.picture.Shape.StyledPanel)
        self.picture.setScaledContents(True)
        self.choose = button("Choose a portrait…", self._choose)
        self.clear = button(
            "Remove it", lambda: document.edit("Remove the portrait", document.build.put("portrait", None))
        )
        self.setLayout(row(form, column(self.picture, self.choose, self.clear, STRETCH), grow=form))
        self.setFocusProxy(self.name)
        self._portrait = ""

    def refresh(self, section: Section) -> None:
        build = self.character.build
        for path, line in self._lines.items():
            if line.text() != (text := build.get(*path, default="")):
                line.setText(text)
        for name, box in self.texts.items():
            if box.toPlainText() != (text := build.get("details", name, default="")):
                with QSignalBlocker(box):
                    box.setPlainText(text)
        if self._portrait != (stored := build.get("portrait", default="")):
            self._portrait = stored
            if stored:
                self.picture.setPixmap(portrait_pixmap(stored))
            else:
                self.picture.setText("No portrait")
        self.clear.setVisible(bool(stored))

    def _write(self, path: tuple[str, ...], text: str) -> None:
        self.document.edit(f"Type the {path[-1]}", self.character.build.put(*path, text), run=path[-1])

    def _choose(self) -> None:
        for path in choose_files(self, "Choose a portrait", Path.home(), f"Pictures (*{' *'.join(PICTURES)})")[:1]:
            try:
                set_portrait(self.document, path)
            except InputError as error:
                ask(self, "That picture cannot be used.", str(error))
