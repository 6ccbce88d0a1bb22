"""Switch imported books on and off."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QDialog

from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, search_box
from nimblebuilder.gui.widgets.dialogs import explaining
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.entry import Book
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.installed import books_off, switch_books

HINT = "What is in a book that is off is not offered. A character who has it already keeps it."
NO_BOOKS = "You have no books yet. Bring some in with Packs, Import content."


class BooksDialog(QDialog):
    """Each tick is stored at once, and takes effect when the dialog closes."""

    def __init__(self, packs: Packs) -> None:
        super().__init__(packs.window)
        self.setWindowTitle("Books")
        self.resize(680, 560)
        books = {fold(book.name): book for pack in packs.library.packs.values() for book in pack.books.values()}
        self._books = sorted(books.values(), key=lambda book: (book.playtest, book.name.casefold()))
        self.search = search_box("Search the books")
        self.search.textChanged.connect(self._list)
        self.model = TableModel(self, ["Book", "Published", "Kind"])
        self.view = table_view("Books", self.model, [0, 11, 9])
        buttons = [
            button("All on", lambda: self._switch(self._shown(), True)),
            button("All off", lambda: self._switch(self._shown(), False)),
            button("No playtests", lambda: self._switch([book for book in self._books if book.playtest], False)),
            button("Done", self.accept, "primary"),
        ]
        for made in buttons:
            made.setAutoDefault(False)
        hint = label(HINT if books else NO_BOOKS, "quiet", wrap=True)
        self.setLayout(layout := column(hint, self.search, self.view, row(*buttons[:3], STRETCH, buttons[3])))
        layout.setContentsMargins(14, 14, 14, 14)
        self.finished.connect(lambda _: packs.reload() if books_off() != packs.library.books_off else None)
        self._list()

    def _shown(self) -> list[Book]:
        return [book for book in self._books if fold(self.search.text()) in fold(book.name)]

    def _list(self) -> None:
        off, rows = books_off(), []
        for book in self._shown():
            name = TableCell(book.name, checked=fold(book.name) not in off, change=partial(self._switch, [book]))
            facts = (book.published, "Playtest" if book.playtest else "")
            rows.append(TableRow(book, [name, *(TableCell(fact, color="quiet") for fact in facts)]))
        self.model.show(rows)

    def _switch(self, books: list[Book], on: bool) -> None:
        with explaining(self, "That could not be remembered."):
            switch_books([book.name for book in books], on)
        self._list()
