"""Draw a row as a card: a mark or a picture, a title, and a line beneath."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nimblebuilder.gui.models.table import Index, Role
from nimblebuilder.gui.widgets import theme

CARD = int(Role.UserRole) + 1
MARK_WIDTH = 34


@dataclass(frozen=True)
class Card:
    """`mark` is radio, check, either with -on, done, a count, or a dot."""

    title: str
    text: str = ""
    aside: str = ""
    mark: str = ""
    tone: str = ""
    minor: bool = False
    picture: QPixmap | None = None


def _fonts(base: QFont, minor: bool) -> tuple[QFont, QFont]:
    title, small = QFont(base), QFont(base)
    title.setWeight(QFont.Weight.Normal if minor else QFont.Weight.DemiBold)
    small.setPointSizeF(base.pointSizeF() * 0.9)
    return title, small


def card_height(font: QFont, lines: int = 2) -> int:
    return QFontMetrics(font).height() * lines + (8 if lines > 1 else 12)


class CardDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        card: Card = index.data(CARD)
        return QSize(
            100, card_height(option.font, 2 if card.text else 1) - 4 * card.minor + 14 * (card.picture is not None)
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Setting text is slow and most cards outlast an edit, so each is drawn once."""
        card, size, ratio = index.data(CARD), option.rect.size(), painter.device().devicePixelRatioF()
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        key = repr((card, size.toTuple(), ratio, selected, option.font.key(), theme.colors["text"]))
        if not QPixmapCache.find(key, picture := QPixmap()):
            picture = QPixmap(size * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as own:
                _draw(own, card, QRect(QPoint(), size), option.font, selected)
            QPixmapCache.insert(key, picture)
        painter.drawPixmap(option.rect.topLeft(), picture)


def _draw(painter: QPainter, card: Card, area: QRect, font: QFont, selected: bool) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    if selected:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color("chosen"))
        painter.drawRoundedRect(area, 4, 4)
    left = area.left() + 14 * card.minor + MARK_WIDTH
    title, small = _fonts(font, card.minor)
    if card.picture is not None:
        frame = QRect(area.left() + 6, area.top() + 4, (area.height() - 8) * 4 // 5, area.height() - 8)
        painter.drawPixmap(frame, card.picture)
        left = frame.right() + 12
    else:
        painter.setFont(small)
        _mark(painter, card, QPointF(left - MARK_WIDTH / 2, area.center().y() + 1))
    line = QFontMetrics(title).height()
    box = QRect(left, area.center().y() - (line - 1 if card.text else line // 2 - 1), area.right() - left - 8, line)
    aside = QFontMetrics(small).horizontalAdvance(card.aside[:30])
    _text(painter, box.adjusted(0, 0, -aside - 6 * bool(aside), 0), card.title, title, card.tone or "text")
    _text(painter, box.adjusted(box.width() - aside - 2, 0, 0, 0), card.aside[:30], small, "quiet")
    _text(painter, box.translated(0, line - 1), card.text, small, "bad" if card.tone == "bad" else "quiet")


def _text(painter: QPainter, box: QRect, text: str, font: QFont, color: str) -> None:
    if text:
        painter.setFont(font)
        painter.setPen(theme.color(color))
        line = painter.fontMetrics().elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, line)


def _mark(painter: QPainter, card: Card, middle: QPointF) -> None:
    mark, box = card.mark, QRectF(middle.x() - 8, middle.y() - 8, 16, 16)
    on = mark.endswith("-on")
    painter.setPen(QPen(theme.color("accent" if on else "quiet"), 1.3))
    painter.setBrush(theme.color("accent" if on else "base"))
    if mark.startswith("radio"):
        painter.drawEllipse(box)
    elif mark.startswith("check"):
        painter.drawRoundedRect(box, 3, 3)
    elif mark.isdigit() or mark == "dot":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color("warn"))
        painter.drawEllipse(middle, *((3.5, 3.5) if mark == "dot" else (9.5, 9.5)))
        painter.setPen(theme.color("base"))
        painter.drawText(box.adjusted(-4, -4, 4, 4), Qt.AlignmentFlag.AlignCenter, mark if mark.isdigit() else "")
    if on or mark == "done":
        painter.setPen(QPen(theme.color("on_accent" if on else "good"), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([middle + QPointF(-4, 0), middle + QPointF(-1, 3.2), middle + QPointF(4.2, -3.2)])
