"""Ask for stat blocks, to print as cards. Nothing is kept: importing them into a pack does that."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from nimblebuilder.booktext.stat_blocks import creatures_in
from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import row, size_window
from nimblebuilder.model.entry import Entry
from nimblebuilder.rules import Character


class StatBlockDialog(QDialog):
    """A box to paste into. `creatures` are those that were read from it."""

    def __init__(self, parent: QWidget, character: Character) -> None:
        super().__init__(parent)
        self._edition, self.creatures = character.build.edition, list[Entry]()
        hint = "One stat block or several, of either edition, each from its name on."
        self.text = named(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), "Stat blocks")
        self.fault = label(role="error", wrap=True)
        keep = label("To keep them for later, paste them under Packs, Import content instead.", "quiet", wrap=True)
        self.ok = button("Make cards", self._read, "primary")
        buttons = row(self.fault, button("Cancel", self.reject), self.ok, grow=self.fault)
        arrange(self, "Paste a stat block", self.text, keep, buttons)
        size_window(self, 640, 520)

    def _read(self) -> None:
        try:
            self.creatures = creatures_in(self.text.toPlainText(), "The text", self._edition)
        except InputError as error:
            self.fault.setText(str(error))
        else:
            self.accept()


def ask_creatures(parent: QWidget, character: Character) -> list[Entry]:
    dialog = StatBlockDialog(parent, character)
    dialog.exec()
    dialog.deleteLater()
    return dialog.creatures
