"""Name, portrait, alignment, looks, personality and notes."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit

from nimblebuilder.advice.hints import a_name
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.documents.pictures import PICTURES, portrait_pixmap, set_portrait
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.widgets.controls import button, label, named, passing_undo
from nimblebuilder.gui.widgets.dialogs import choose_files, notify
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, scrolling

MAX_TEXT = 100_000
_TEXTS = {
    "looks": "Looks",
    "personality": "Personality",
    "ideals": "Ideals",
    "bonds": "Bonds",
    "flaws": "Flaws",
    "notes": "Notes",
}


class _TextBox(QPlainTextEdit):
    """It asks for little height, so that the page scrolls only when it must."""

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), self.minimumHeight())


class DetailsPage(Page):
    """The step for what the player writes about the character."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = named(QLineEdit(maxLength=1000), "Name")
        self.player = named(QLineEdit(maxLength=100), "Player")
        self.texts = {
            name: named(_TextBox(tabChangesFocus=True), text, minimumHeight=36) for name, text in _TEXTS.items()
        }
        self.texts["notes"].setMinimumHeight(72)
        self.name.textEdited.connect(
            lambda text: document.edit("Type the name", replace(document.build, name=text), "name")
        )
        self.player.textEdited.connect(partial(self._write, "player"))
        form = QFormLayout()
        self.alignment = named(QComboBox(editable=True), "Alignment", minimumWidth=60)
        self.alignment.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.alignment.editTextChanged.connect(partial(self._write, "alignment"))
        for typed in (self.name, self.player, self.alignment, *self.texts.values()):
            passing_undo(typed)
        self.suggest = button("Suggest", self._suggest, name="Suggest a name")
        form.addRow("Name", row(self.name, self.suggest))
        form.addRow("Player", self.player)
        form.addRow("Alignment", self.alignment)
        for name, box in self.texts.items():
            box.textChanged.connect(lambda name=name, box=box: self._write(name, box.toPlainText()[:MAX_TEXT]))
            form.addRow(_TEXTS[name], box)
        hint = label("These print on the sheet. To keep one to yourself, hide it in the Sheet step.", "quiet", True)
        self.picture = label("No portrait", "quiet")
        self.picture.setFixedSize(144, 180)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setFrameShape(self.picture.Shape.StyledPanel)
        self.picture.setScaledContents(True)
        self.choose = button("Choose a portrait…", self._choose)
        self.clear = button(
            "Remove it", lambda: document.edit("Remove the portrait", replace(document.build, portrait=""))
        )
        area = scrolling(row(form, column(self.picture, self.choose, self.clear, STRETCH), grow=form))
        self.setLayout(column(area, hint, grow=area))
        self.setFocusProxy(self.name)
        self._portrait = ""

    def refresh(self, section: Section) -> None:
        build = self.character.build
        details = build.details
        for line, text in ((self.name, build.name), (self.player, details.player)):
            if line.text() != text:
                line.setText(text)
        advice = self.character.variant.suggest
        with QSignalBlocker(self.alignment):
            if not self.alignment.count():
                self.alignment.addItems(["", *(advice.alignments if advice else ())])
            if self.alignment.currentText() != details.alignment:
                self.alignment.setEditText(details.alignment)
        written = details.looks, details.personality, details.ideals, details.bonds, details.flaws, details.notes
        for box, text in zip(self.texts.values(), written, strict=True):
            if box.toPlainText() != text:
                with QSignalBlocker(box):
                    box.setPlainText(text)
        if self._portrait != (stored := build.portrait):
            self._portrait = stored
            if stored:
                self.picture.setPixmap(portrait_pixmap(stored))
            else:
                self.picture.setText("No portrait")
        self.clear.setVisible(bool(stored))

    def _suggest(self) -> None:
        if name := a_name(self.character, self.document.rng, [self.character.name]):
            self.document.edit("Suggest a name", replace(self.character.build, name=name))
        else:
            self.document.said.emit("The packs of this game suggest no names.")

    def _write(self, name: str, text: str) -> None:
        build, typed = self.character.build, dict[str, Any]({name: text})
        self.document.edit(f"Type the {name}", replace(build, details=replace(build.details, **typed)), run=name)

    def _choose(self) -> None:
        for path in choose_files(self, "Choose a portrait", Path.home(), f"Pictures (*{' *'.join(PICTURES)})")[:1]:
            try:
                set_portrait(self.document, path)
            except InputError as error:
                notify(self, "That picture cannot be used.", str(error))
