"""The options of one step of the guide."""

from __future__ import annotations

from functools import partial
from itertools import groupby

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from nimblebuilder.advice.printings import by_name, shelf_of
from nimblebuilder.gui.models.cards import CARD, SCROLL_BAR, Card
from nimblebuilder.gui.models.options import source
from nimblebuilder.gui.models.tiles import TileDelegate
from nimblebuilder.gui.play.acting import offer_steps
from nimblebuilder.gui.widgets import emblems
from nimblebuilder.gui.widgets.controls import named, tip
from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.text import fold
from nimblebuilder.rules import Character

LEAST_TILE_WIDTH = 240
SLACK = 4  # Qt wraps a row that would fill the view exactly


class Tiles(QListWidget):
    """A tile for each name, under the heading of its book. One that has several printings asks which."""

    picked = Signal(object)

    def __init__(self, name: str, entries: list[Entry], character: Character) -> None:
        super().__init__()
        named(self, name, role="tiles", isWrapping=True, mouseTracking=True)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.entries, self._character, self._delegate = entries, character, TileDelegate(self)
        self.setItemDelegate(self._delegate)
        self._rows: list[list[Entry]] = []  # the printings of each tile, and none for a heading
        names = sorted(by_name(entries), key=lambda alike: shelf_of(alike[0]))
        for book, shelf in groupby(names, key=lambda alike: shelf_of(alike[0])):
            if book:
                self._add([], Card(book, minor=True)).setFlags(Qt.ItemFlag.NoItemFlags)
            for alike in shelf:
                text, aside = character.plain_summary(alike[0]), f"{len(alike)} printings" if alike[1:] else ""
                card = Card(alike[0].printed_name, text, aside, emblem=emblems.emblem_of(alike[0]))
                self._add(alike, card).setToolTip(tip(text))
        self.itemClicked.connect(lambda item: self._pick(self.row(item)))

    def _add(self, printings: list[Entry], card: Card) -> QListWidgetItem:
        self._rows.append(printings)
        self.addItem(item := QListWidgetItem(card.title))
        item.setData(CARD, card)
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, card.text)
        return item

    def _pick(self, row: int) -> None:
        printings = self._rows[row]
        if printings[1:]:
            steps = [(source(self._character, each), partial(self.picked.emit, each)) for each in printings]
            offer_steps(self, steps, self.viewport().mapToGlobal(self.visualItemRect(self.item(row)).center()))
        elif printings:
            self.picked.emit(printings[0])

    def mark(self, chosen: Entry | None) -> None:
        for number, printings in enumerate(self._rows):
            item = self.item(number)
            item.setData(CARD, structs.replace(item.data(CARD), mark="radio-on" if chosen in printings else ""))

    def go_to(self, chosen: Entry | None) -> None:
        self.setCurrentRow(next((number for number, each in enumerate(self._rows) if chosen in each), 0))

    def narrow(self, text: str) -> None:
        """A heading goes with the last of its tiles."""
        has_any = False
        for number, printings in reversed([*enumerate(self._rows)]):
            is_found = any(fold(text) in fold(f"{each.name} {each.book}") for each in printings)
            self.setRowHidden(number, not (is_found if printings else has_any))
            has_any = bool(printings) and (has_any or is_found)
            if is_found and text:
                self.setCurrentRow(number)
        self._line_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentRow() >= 0:
            self._pick(self.currentRow())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self._delegate.room = max(LEAST_TILE_WIDTH, self.width() - SCROLL_BAR - SLACK)
        self._delegate.width = room // max(1, room // LEAST_TILE_WIDTH)
        self._line_up()
        super().resizeEvent(event)

    def _line_up(self) -> None:
        """The tiles of one row are as tall as the tallest."""
        delegate, shown = self._delegate, (number for number in range(self.count()) if not self.isRowHidden(number))
        across = max(1, delegate.room // delegate.width)
        for are_tiles, numbers in groupby(shown, key=lambda number: bool(self._rows[number])):
            shelf = [*numbers] if are_tiles else []
            for first in range(0, len(shelf), across):
                line = shelf[first : first + across]
                tallest = max(delegate.height_for(self.item(number).data(CARD)) for number in line)
                delegate.heights |= dict.fromkeys(line, tallest)
        self.doItemsLayout()
