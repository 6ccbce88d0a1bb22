"""The entry as JSON, in step with the forms."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nimblebuilder.files import InputError, dump_json, parse_json
from nimblebuilder.gui.widgets.controls import label, named
from nimblebuilder.gui.widgets.layout import column


class JsonTab(QWidget):
    edited = Signal(object, str)

    def __init__(self) -> None:
        super().__init__()
        self.text = named(QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False), "JSON")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.textChanged.connect(self._read)
        self.fault = label(role="error", wrap=True)
        layout = column(self.text, self.fault)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def load(self, data: Any) -> None:
        with QSignalBlocker(self.text):
            self.text.setPlainText(dump_json(data).decode())
        self.fault.clear()

    def _read(self) -> None:
        try:
            data = parse_json(self.text.toPlainText().encode(errors="replace"), "")
            if not isinstance(data, dict):
                raise InputError("it should be one object in { }")
        except InputError as error:
            self.fault.setText(f"Not taken yet: {error}. The forms keep the last sound version.")
            return
        self.fault.clear()
        self.edited.emit(data, "json")
