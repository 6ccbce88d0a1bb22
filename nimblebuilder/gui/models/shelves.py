"""A long list of cards under headings, each as tall as its words need."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem, QTableView

from nimblebuilder.gui.models.cards import CARD, CardDelegate, card_height, draw_lines, lines_needed
from nimblebuilder.gui.models.table import Index
from nimblebuilder.gui.widgets import theme

CORE = "Core rules"
HEADING = 28
MOST_LINES = 4  # the whole text is beside the list


class Shelves(CardDelegate):
    """A row is measured when it comes into view, so that a list of thousands opens at once. A click resizes none."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._table, self._measured, self._width = view, set[int](), 0
        view.setItemDelegate(self)
        view.verticalHeader().setDefaultSectionSize(card_height(view.font(), 3))
        view.verticalScrollBar().valueChanged.connect(self._measure)
        view.model().modelReset.connect(self._start_again)
        view.selectionModel().currentChanged.connect(self._keep_in_view)
        view.viewport().installEventFilter(self)

    def heading(self, index: Index) -> str:
        """Only the first row of a shelf has one."""
        shelf = index.data(CARD).shelf
        before = index.sibling(index.row() - 1, 0).data(CARD).shelf if index.row() else ""
        return "" if shelf == before else shelf or CORE

    def card_area(self, index: Index, row: QRect) -> QRect:
        return row.adjusted(0, HEADING if self.heading(index) else 0, 0, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if heading := self.heading(index):
            draw_lines(painter, option.rect.adjusted(8, 8, -4, 0), heading, theme.font(10, bold=True), "accent")
        self.paint_card(painter, option, index, self.card_area(index, option.rect))

    def _start_again(self) -> None:
        self._measured.clear()
        self._measure()

    def _measure(self) -> None:
        table = self._table
        row = max(0, table.rowAt(0))
        while row < table.model().rowCount() and table.rowViewportPosition(row) < table.viewport().height():
            if row not in self._measured:
                self._measured.add(row)
                index = table.model().index(row, 0)
                lines = max(2, lines_needed(index.data(CARD), table.font(), table.viewport().width(), MOST_LINES))
                table.setRowHeight(row, card_height(table.font(), lines) + HEADING * bool(self.heading(index)))
            row += 1

    def _keep_in_view(self, index: Index) -> None:
        """Not under the mouse, where a second click may follow."""
        if index.isValid() and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._table.scrollTo(index)
            self._table.scrollTo(index)  # the rows that have been measured meanwhile may have pushed it out

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            if self._width != (width := self._table.viewport().width()):
                self._width = width
                self._measured.clear()
            self._measure()
        return False
