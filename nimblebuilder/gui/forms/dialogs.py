"""The forms' small dialogs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from nimblebuilder.gui.forms.tree import EntryTree, Listing, sort_of
from nimblebuilder.gui.widgets.controls import button, combo, label, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.loading.library import Library

Choices = Mapping[str, Sequence[tuple[str, object]]]
SEPARATOR = ("", None)


class NameDialog(QDialog):
    """Asks for a name if there is a hint for one, and for one pick from each list."""

    def __init__(self, parent: QWidget, title: str, hint: str, choices: Choices) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(400)
        self.name = named(QLineEdit(placeholderText=hint, maxLength=300), "Name")
        self.boxes: dict[str, QComboBox] = {text: combo(text, items) for text, items in choices.items()}
        form = QFormLayout()
        for text, box in self.boxes.items():
            form.addRow(text, box)
            if (gap := box.findText("")) >= 0:
                box.removeItem(gap)
                box.insertSeparator(gap)
        self.ok = button("OK", self.accept, "primary")
        if hint:
            form.addRow("Name", self.name)
            self.ok.setEnabled(False)
            self.name.textChanged.connect(lambda text: self.ok.setEnabled(not is_blank(text)))
        layout = column(form, row(STRETCH, button("Cancel", self.reject), self.ok))
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.ok.setDefault(True)
        if hint:
            self.name.setFocus()


def ask_name(
    parent: QWidget, title: str, hint: str, choices: Choices | None = None, usual: Mapping[str, object] | None = None
) -> list[str]:
    """The name and then each pick; nothing if the user cancels."""
    dialog = NameDialog(parent, title, hint, choices or {})
    for name, box in dialog.boxes.items():
        box.setCurrentIndex(max(0, box.findData((usual or {}).get(name))))
    answers = (
        [dialog.name.text().strip(), *(box.currentData() for box in dialog.boxes.values())] if dialog.exec() else []
    )
    dialog.deleteLater()
    return answers


class StartFromDialog(QDialog):
    """Asks for an entry to start from. `how` is left at copy or replace, with `entry`; or empty."""

    def __init__(self, parent: QWidget, entries: list[Entry], library: Library, may_replace: bool = True) -> None:
        super().__init__(parent)
        self.setWindowTitle("Start from an existing entry")
        size_window(self, 620, 560)
        self.how, self._entries = "", entries
        self.tree = EntryTree("Existing entries")
        packs = library.packs
        self.tree.show_rows([Listing(n, sort_of(e.source), e.name, packs[e.pack].name) for n, e in enumerate(entries)])
        self.tree.chosen.connect(self._describe)
        self.about = label("Pick an entry.", "quiet", wrap=True)
        self.copy = button("Make a copy", lambda: self._finish("copy"), "primary")
        self.replace = button("Replace it", lambda: self._finish("replace"))
        explanation = "A copy stands beside the original. A replacement takes its place wherever this pack is in use."
        buttons = row(STRETCH, button("Cancel", self.reject), self.replace, self.copy)
        explanation = explanation if may_replace else "The copy takes the place of what the form holds now."
        layout = column(self.tree, self.about, label(explanation, wrap=True), buttons, grow=self.tree)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.replace.setVisible(may_replace)
        self.copy.setDefault(True)
        self._describe()
        self.tree.search.setFocus()

    @property
    def entry(self) -> Entry | None:
        return None if self.tree.current is None else self._entries[self.tree.current]

    def _describe(self) -> None:
        self.about.setText(self.entry.plain_summary[:300] if self.entry else "Pick an entry.")
        for widget in (self.copy, self.replace):
            widget.setEnabled(self.entry is not None)

    def _finish(self, how: str) -> None:
        self.how = how
        self.accept()
