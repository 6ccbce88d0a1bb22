"""The entry as JSON, in step with the forms."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nimblebuilder.files import InputError, Json, dump_json, parse_json
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.layout import column, row


class JsonTab(QWidget):
    """A text box that takes an edit only once it is valid JSON."""

    edited = Signal(object, str)
    untaken = Signal(object)  # the text if it does not parse, and otherwise None

    def __init__(self) -> None:
        super().__init__()
        self.text = named(QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False), "JSON")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.textChanged.connect(self._read)
        self.fault = label(role="error", wrap=True)
        self.discard = button("Discard this text", self._discard)
        self._data: Any = {}
        layout = column(self.text, row(self.fault, self.discard, grow=self.fault))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def load(self, data: Any, untaken: str | None = None) -> None:
        self._data = data
        text = dump_json(data).decode() if untaken is None else untaken
        if text != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
        self._parse()

    def _parse(self) -> Json | None:
        try:
            data = parse_json(self.text.toPlainText().encode(errors="replace"), "")
            if not isinstance(data, dict):
                raise InputError("it should be one object in { }")
        except InputError as error:
            self.fault.setText(f"Not taken yet: {error}. The entry stays as it last was without a fault.")
            self.discard.show()
            return None
        self.fault.clear()
        self.discard.hide()
        return data

    def _read(self) -> None:
        data = self._parse()
        self.untaken.emit(self.text.toPlainText() if data is None else None)
        if data is not None:
            self._data = data
            self.edited.emit(data, "json")

    def _discard(self) -> None:
        self.untaken.emit(None)
        self.load(self._data)
