"""Entries as large tiles: an emblem, a name and a few lines."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nimblebuilder.gui.models.cards import CARD, Card, draw_lines
from nimblebuilder.gui.models.table import Index
from nimblebuilder.gui.widgets import emblems, theme

EMBLEM, PAD, LINES = 48, 10, 5


class TileDelegate(QStyledItemDelegate):
    """The view sets `width`, so that its tiles fill each row. A card that is `minor` is a heading across the `room`."""

    width = room = 240

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if index.data(CARD).minor:
            return QSize(self.room, QFontMetrics(theme.font(13)).height() + 2 * PAD)
        return QSize(
            self.width, 2 * PAD + QFontMetrics(theme.font(13)).height() + LINES * QFontMetrics(theme.font(11)).height()
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card: Card = index.data(CARD)
        if card.minor:
            draw_lines(painter, option.rect.adjusted(4, PAD + 4, 0, 0), card.title, theme.font(13, bold=True), "accent")
            return
        area, is_on = option.rect.adjusted(3, 3, -3, -3), card.mark.endswith("-on")
        is_lit = bool(option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.color("accent" if is_on or is_lit else "line"), 2 if is_on else 1))
        painter.setBrush(theme.color("chosen" if is_on else "base"))
        painter.drawRoundedRect(area, 7, 7)
        painter.drawPixmap(area.left() + PAD, area.top() + PAD, emblems.badge(card.emblem, EMBLEM))
        line = QFontMetrics(theme.font(13)).height()
        box = QRect(area.left() + EMBLEM + 2 * PAD, area.top() + PAD - 4, area.width() - EMBLEM - 3 * PAD, line)
        painter.setFont(theme.font(13, bold=True))
        painter.setPen(theme.color("text"))
        painter.drawText(box, 0, painter.fontMetrics().elidedText(card.title, Qt.TextElideMode.ElideRight, box.width()))
        draw_lines(painter, box.translated(0, line), card.text, theme.font(11), "quiet", LINES)
        below = QRect(area.left(), area.top() + EMBLEM + PAD + 2, EMBLEM + 2 * PAD, 2 * line)
        painter.setFont(theme.font(9))
        painter.drawText(below, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, card.aside)
        painter.restore()
