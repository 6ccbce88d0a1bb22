"""Entries as large tiles: an emblem, a name and a few lines."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nimblebuilder.gui.models.cards import CARD, Card, draw_lines, wrapped
from nimblebuilder.gui.models.table import Index
from nimblebuilder.gui.widgets import emblems, theme

EMBLEM, PAD, EDGE = 48, 10, 3
LEAST_LINES, MOST_LINES = 4, 12


class TileDelegate(QStyledItemDelegate):
    """The view sets `width` and `heights`, so that its tiles line up. A `minor` card is a heading across the `room`."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.width = self.room = 240
        self.heights: dict[int, int] = {}  # by row

    def height_for(self, card: Card) -> int:
        """With all of its words."""
        title, text = theme.font(13, bold=True), theme.font(11)
        room = self.width - 2 * EDGE - EMBLEM - 3 * PAD
        above = len(wrapped(card.title, title, room, 3)) * QFontMetrics(title).height()
        lines = max(LEAST_LINES, len(wrapped(card.text, text, room, MOST_LINES)))
        return 2 * PAD + above + lines * QFontMetrics(text).height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if index.data(CARD).minor:
            return QSize(self.room, QFontMetrics(theme.font(13)).height() + 2 * PAD)
        return QSize(self.width, self.heights.get(index.row(), 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card: Card = index.data(CARD)
        if card.minor:
            draw_lines(painter, option.rect.adjusted(4, PAD + 4, 0, 0), card.title, theme.font(13, bold=True), "accent")
            return
        area, is_on = option.rect.adjusted(EDGE, EDGE, -EDGE, -EDGE), card.mark.endswith("-on")
        is_lit = bool(option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.color("accent" if is_on or is_lit else "line"), 2 if is_on else 1))
        painter.setBrush(theme.color("chosen" if is_on else "base"))
        painter.drawRoundedRect(area, 7, 7)
        painter.drawPixmap(area.left() + PAD, area.top() + PAD, emblems.badge(card.emblem, EMBLEM))
        line = QFontMetrics(theme.font(13)).height()
        box = QRect(area.left() + EMBLEM + 2 * PAD, area.top() + PAD - 4, area.width() - EMBLEM - 3 * PAD, line)
        title = theme.font(13, bold=True)
        draw_lines(painter, box, card.title, title, "text", 3)
        above = len(wrapped(card.title, title, box.width(), 3))
        draw_lines(painter, box.translated(0, above * line), card.text, theme.font(11), "quiet", MOST_LINES)
        below = QRect(area.left(), area.top() + EMBLEM + PAD + 2, EMBLEM + 2 * PAD, 2 * line)
        painter.setFont(theme.font(9))
        painter.drawText(below, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, card.aside)
        painter.restore()
