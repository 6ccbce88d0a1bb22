"""Tick which imported books are on: for every character, for a party, or for one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.advice.printings import is_core
from nimblebuilder.builds.build import Build
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, search_box
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row, size_window
from nimblebuilder.model.entry import Book
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character

HINT = (
    "What is in a book that is off is not offered. A character who has it already keeps it. "
    "Playtests, optional gear and older printings start off."
)
NO_BOOKS = "You have no books here. Bring some in with Packs, Import content, or switch them on with Packs, Books."


class BooksDialog(QDialog):
    """Asks which books are in use. `off` holds the books' names. One that is not listed stays as it was."""

    def __init__(self, parent: QWidget, title: str, books: Sequence[Book], off: Iterable[str]) -> None:
        super().__init__(parent)
        self.off = {fold(name): name for name in off}
        self._books = sorted(books, key=lambda book: (book.playtest, not is_core(book.name), book.name.casefold()))
        self.search = search_box("Search the books")
        self.search.textChanged.connect(self._list)
        self.model = TableModel(self, ["Book", "Published", "Kind"])
        self.view = table_view("Books", self.model, [0, 11, 9])
        buttons = row(
            button("All on", lambda: self._switch(self._shown(), True)),
            button("All off", lambda: self._switch(self._shown(), False)),
            button("Core only", self._keep_the_core),
            button("No playtests", lambda: self._switch([book for book in books if book.playtest], False)),
            STRETCH,
            button("Cancel", self.reject),
            button("Done", self.accept, "primary"),
        )
        hint = label(HINT if books else NO_BOOKS, "quiet", wrap=True)
        arrange(self, title, label(title, "heading"), hint, self.search, self.view, buttons)
        size_window(self, 680, 560)
        self._list()

    def _keep_the_core(self) -> None:
        self._switch([book for book in self._books if not is_core(book.name)], False)
        self._switch([book for book in self._books if is_core(book.name) and not book.starts_off], True)

    def _shown(self) -> list[Book]:
        return [book for book in self._books if fold(self.search.text()) in fold(book.name)]

    def _list(self) -> None:
        rows = []
        for book in self._shown():
            name = TableCell(book.name, checked=fold(book.name) not in self.off, change=partial(self._switch, [book]))
            facts = (book.published, "Playtest" if book.playtest else "Optional" if book.optional else "")
            rows.append(TableRow(book, [name, *(TableCell(fact, color="quiet") for fact in facts)]))
        self.model.show(rows)

    def _switch(self, books: list[Book], on: bool) -> None:
        for book in books:
            if on:
                self.off.pop(fold(book.name), None)
            else:
                self.off[fold(book.name)] = book.name
        self._list()


def choose_books(parent: QWidget, title: str, books: Sequence[Book], off: Iterable[str]) -> tuple[str, ...] | None:
    """The names of those that are to be off. None if the user thought better of it."""
    dialog = BooksDialog(parent, title, books, off)
    chosen = tuple(sorted(dialog.off.values())) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class BookChoice(NamedTuple):
    """The books that are `off`, of those that were `asked` about."""

    off: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()

    def onto(self, build: Build) -> Build:
        return replace(build, books_off=self.off, books_asked=self.asked)


def off_for(character: Character) -> tuple[str, ...]:
    return character.library.off_for(character.build.books_off, character.build.books_asked)


def choose_own_books(parent: QWidget, title: str, library: Library, off: Iterable[str]) -> BookChoice | None:
    """For a character or a party, among the books that are on for all."""
    books = library.books(only_on=True)
    chosen = choose_books(parent, title, books, off)
    return None if chosen is None else BookChoice(chosen, tuple(sorted(book.name for book in books)))


def books_in_words(character: Character) -> str:
    off = {*map(fold, off_for(character))} - character.library.books_off
    return f"{len(off)} {'book is' if len(off) == 1 else 'books are'} off" if off else ""
