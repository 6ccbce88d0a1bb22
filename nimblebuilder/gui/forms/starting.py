"""Start an entry afresh, from pasted text or from another entry."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from nimblebuilder.authoring import parts
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.pasting import Pasted, pasted
from nimblebuilder.authoring.vocabulary import form_of
from nimblebuilder.files import InputError, Json
from nimblebuilder.gui.forms.dialogs import StartFromDialog
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.dialogs import notify
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.packs.drafts.draft import PackDraft

MOST_NOTED = 8


class PasteDialog(QDialog):
    """Asks for a book's text, to make an entry from."""

    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Paste the text: {context.form.name}")
        size_window(self, 640, 520)
        self._context = context
        self.read: Pasted | None = None
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "The text")
        self.text.setPlaceholderText("Its name on the first line, and then the rest, as the book prints it.")
        self.fault = label(role="error", wrap=True)
        self.ok = button("Fill in the form", self._finish, "primary")
        about = label(
            "What is plainly stated is filled in, and all of the text is kept. Check it afterwards.", wrap=True
        )
        layout = column(
            about, self.text, self.fault, row(STRETCH, button("Cancel", self.reject), self.ok), grow=self.text
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.ok.setDefault(True)

    def _finish(self) -> None:
        try:
            self.read = pasted(self.text.toPlainText(), self._context)
        except InputError as error:
            self.fault.setText(str(error))
        else:
            self.accept()


def from_text(parent: QWidget, context: Context, index: int, kept: Json) -> PackDraft | None:
    dialog = PasteDialog(parent, context)
    dialog.exec()
    dialog.deleteLater()
    if not (read := dialog.read):
        return None
    if read.unread:
        lines = [f"• {line}" for line in read.unread[:MOST_NOTED]]
        notify(
            parent,
            "This is kept as text only. Add an effect for any that should change a number.",
            "\n".join(lines),
            warning=False,
        )
    return parts.replaced_by(context.checked, index, read.entries, kept)


def from_entry(parent: QWidget, context: Context, index: int, kept: Json) -> PackDraft | None:
    own = context.checked.in_play(index)
    alike = context.catalog.of_kind(context.data.get("kind", ""))
    entries = [entry for entry in alike if entry is not own and form_of(entry.source) is context.form]
    dialog = StartFromDialog(parent, entries, context.checked.library, may_replace=False)
    dialog.exec()
    dialog.deleteLater()
    return parts.started_from(context.checked, index, dialog.entry, kept) if dialog.how and dialog.entry else None
