"""Ask who is in a party, or what party to make."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from nimblebuilder.advice.making import MAX_PARTY
from nimblebuilder.gui.documents.shelf_model import ShelfFilter, ShelfModel, shelf_paths, shelf_widgets
from nimblebuilder.gui.forms.books import BookChoice, choose_own_books
from nimblebuilder.gui.widgets.controls import button, combo, label, named, on_key, refill
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row, size_window
from nimblebuilder.packs.loading.library import Library

USUAL_SIZE = 4


class MembersDialog(QDialog):
    """Asks which characters are in the party. `chosen` is in the order of choosing."""

    def __init__(self, parent: QWidget, library: Library, members: Sequence[Path]) -> None:
        super().__init__(parent)
        self.model = ShelfModel(self, library)
        self.chosen = self.model.ticked = [*members]
        self.model.show([*dict.fromkeys([*members, *shelf_paths()])])
        self._proxy = ShelfFilter(self.model)
        self.search, self.view = shelf_widgets(self._proxy)
        self.view.clicked.connect(self._toggle)
        on_key(self.view, Qt.Key.Key_Space, lambda: self._toggle(self.view.currentIndex()))
        hint = label("Tick those who are in it.", "quiet")
        buttons = row(STRETCH, button("Cancel", self.reject), button("OK", self.accept, "primary"))
        arrange(self, "Who is in the party?", hint, self.search, self.view, buttons)
        size_window(self, 560, 600)

    def _toggle(self, index: QModelIndex) -> None:
        if path := self._proxy.path(index):
            if path in self.chosen:
                self.chosen.remove(path)
            else:
                self.chosen.append(path)
            self.view.update(index)


class MakePartyDialog(QDialog):
    """Asks how many characters to make, at what level and under which rules."""

    def __init__(self, parent: QWidget, library: Library, edition: str) -> None:
        super().__init__(parent)
        self._library, self._edition = library, edition
        self.name = named(QLineEdit("New party", maxLength=100), "Name")
        self.count = combo("Characters", [(str(count), count) for count in range(1, MAX_PARTY + 1)])
        self.count.setCurrentIndex(USUAL_SIZE - 1)
        self.level = combo("Level", [(str(level), level) for level in range(1, 21)])
        variants = [(variant.name, variant.id) for variant in library.variants.values()]
        self.variant = combo("Rules", variants, self._offer_editions)
        self.edition = combo("Edition")
        self._form = QFormLayout()
        for widget in (self.name, self.count, self.level, self.variant, self.edition):
            self._form.addRow(widget.accessibleName(), widget)
        self.book_choice = BookChoice()
        self.books = button("All that are on…", self._choose_books, name="Books")
        self._form.addRow("Books", self.books)
        self._form.setRowVisible(self.books, bool(library.books(only_on=True)))
        make = button("Make them", self.accept, "primary")
        hint = label("Each has a different class and a name, and is saved with your characters.", "quiet", wrap=True)
        arrange(self, "Make a party", hint, self._form, row(STRETCH, button("Cancel", self.reject), make))
        make.setDefault(True)
        self.name.selectAll()
        self._offer_editions()

    def _choose_books(self) -> None:
        if choice := choose_own_books(self, "Books for this party", self._library, self.book_choice.off):
            self.book_choice, count = choice, len(choice.asked)
            self.books.setText(f"{count - len(choice.off)} of {count}…" if choice.off else "All that are on…")

    def _offer_editions(self) -> None:
        editions = self._library.editions(self._library.game_of(self._library.variant(self.variant.currentData())))
        refill(self.edition, [(f"{edition} rules", edition) for edition in editions], self._edition)
        self._form.setRowVisible(self.edition, len(editions) > 1)
