"""The parts of a form that list things: features, effects, and an effect's own options."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from nimblebuilder.gui.widgets.controls import button
from nimblebuilder.gui.widgets.layout import row

REMOVE = "Remove"  # the action that is shown as a cross
MOST_TEXT = 300


class ListRow(QFrame):
    """A paragraph with a bold lead, as a book prints a feature, and buttons beside it."""

    def __init__(
        self, lead: str, text: str, actions: Mapping[str, Callable[[], object]], before: QWidget | None = None
    ) -> None:
        super().__init__()
        self.setProperty("role", "item")
        self.lead, self.text, self.before = lead, text, before
        short = text if len(text) <= MOST_TEXT else f"{text[:MOST_TEXT]}…"
        words = QLabel(
            f'<span style="font-weight: 600">{escape(lead)}.</span> {escape(short)}' if lead else escape(short),
            wordWrap=True,
        )
        words.setTextFormat(Qt.TextFormat.RichText)
        words.setMinimumWidth(120)
        self.buttons: dict[str, QPushButton] = {}
        for name, action in actions.items():
            shown = "✕" if name == REMOVE else name
            self.buttons[name] = button(shown, action, "small", f"{name}: {(lead or text)[:60]}")
            self.buttons[name].setAutoDefault(False)
        layout = row(*filter(None, [before]), words, *self.buttons.values(), grow=words)
        layout.setContentsMargins(8, 5, 6, 5)
        self.setLayout(layout)
