"""Draw a row as a card: a mark or a picture, a title, and a line beneath."""

from __future__ import annotations

from msgspec import Struct
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen, QPixmap, QPixmapCache
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from nimblebuilder.gui.models.table import Index, Role
from nimblebuilder.gui.widgets import emblems, theme
from nimblebuilder.notation.units import chosen_units, in_units

CARD = int(Role.UserRole) + 1
SCROLL_BAR = 16
MARK_WIDTH, EMBLEM, LARGE_EMBLEM = 34, 32, 42


class Card(Struct, frozen=True):
    """What one row of a list shows. `mark` is radio, check, either with -on, done, a count, or a dot."""

    title: str
    text: str = ""
    aside: str = ""
    mark: str = ""
    tone: str = ""
    minor: bool = False
    picture: QPixmap | None = None
    emblem: str = ""
    large: bool = False
    shelf: str = ""  # the heading that it stands under, if not the first


def _fonts(base: QFont, minor: bool) -> tuple[QFont, QFont]:
    title, small = QFont(base), QFont(base)
    title.setWeight(QFont.Weight.Normal if minor else QFont.Weight.DemiBold)
    small.setPointSizeF(base.pointSizeF() * 0.9)
    return title, small


def card_height(font: QFont, lines: int = 2) -> int:
    return QFontMetrics(font).height() * lines + (8 if lines > 1 else 12)


class CardDelegate(QStyledItemDelegate):
    """Paints each row of a list as its `Card`.

    With a view to `fit`, a title that is too long for it takes two lines.
    """

    def __init__(self, view: QAbstractItemView, fit: bool = False) -> None:
        super().__init__(view)
        self._view, self._fit = view, fit

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        card: Card = index.data(CARD)
        lines = 2 if card.text else 1
        if self._fit:
            lines += _title_lines(card, option.font, self._view.width() - SCROLL_BAR) - 1
        return QSize(100, card_height(option.font, lines) - 4 * card.minor + 14 * card.large)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self.paint_card(painter, option, index, option.rect)

    def paint_card(self, painter: QPainter, option: QStyleOptionViewItem, index: Index, area: QRect) -> None:
        """Setting text is slow and most cards outlast an edit, so each is drawn once."""
        card = index.data(CARD)
        size = area.size()
        ratio = painter.device().devicePixelRatioF()
        selected = self._view.selectionModel().isSelected(index)
        key = repr((card, size.toTuple(), ratio, selected, option.font.key(), theme.colors["text"], chosen_units()))
        if not QPixmapCache.find(key, picture := QPixmap()):
            picture = QPixmap(size * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as own:
                _draw(own, card, QRect(QPoint(), size), option.font, selected)
            QPixmapCache.insert(key, picture)
        painter.drawPixmap(area.topLeft(), picture)


def _is_step(card: Card) -> bool:
    """Its emblem comes first, and the mark of how it stands comes last."""
    return bool(card.emblem) and not (card.large or card.mark.startswith(("radio", "check")))


def _text_starts(card: Card) -> int:
    if _is_step(card) or not card.emblem:
        return 14 * card.minor + MARK_WIDTH
    return (MARK_WIDTH - 4 if card.mark else 8) + (LARGE_EMBLEM if card.large else EMBLEM) + 10


def _aside_width(card: Card, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(card.aside[:30]) + 6 if card.aside else 0


def _title_lines(card: Card, font: QFont, width: int) -> int:
    title, small = _fonts(font, card.minor)
    room = width - _text_starts(card) - 9 - _aside_width(card, small)
    return 2 if QFontMetrics(title).horizontalAdvance(card.title[:200]) > room else 1


def lines_needed(card: Card, font: QFont, width: int, most: int) -> int:
    """For its title, and for up to `most` lines of its text."""
    text = wrapped(card.text, _fonts(font, card.minor)[1], width - _text_starts(card) - 9, most)
    return _title_lines(card, font, width) + len(text)


def _draw(painter: QPainter, card: Card, area: QRect, font: QFont, selected: bool) -> None:
    """The text takes as many lines as the card has room for."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    if selected:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color("chosen"))
        painter.drawRoundedRect(area, 4, 4)
    title, small = _fonts(font, card.minor)
    left = _text_starts(card)
    middle = area.center().y() + 1
    painter.setFont(small)
    _mark(painter, card, QPointF(area.right() - 18 if _is_step(card) else 14 * card.minor + MARK_WIDTH / 2, middle))
    size = LARGE_EMBLEM if card.large else EMBLEM
    if card.picture is not None:
        painter.drawPixmap(QRect(left - 10 - size, 4, size, area.height() - 8), card.picture)
    elif _is_step(card):
        painter.drawPixmap(7, middle - 10, emblems.plain(card.emblem, 20, "accent"))
    elif card.emblem:
        painter.drawPixmap(left - 10 - size, middle - size // 2, emblems.badge(card.emblem, size))
    line = QFontMetrics(title).height()
    aside = _aside_width(card, small)
    width = area.right() - left - 8
    above = min(_title_lines(card, font, area.width()), max(1, area.height() // line - bool(card.text)))
    below = wrapped(card.text, small, width, max(1, (area.height() - 4) // line - above))
    box = QRect(left, middle - (above * line + len(below) * (line - 2)) // 2, width, line)
    draw_lines(painter, box.adjusted(0, 0, -aside, 0), card.title, title, card.tone or "text", above)
    draw_lines(painter, box.adjusted(width - aside + 4, 1, 4, 0), card.aside[:30], small, "quiet")
    tone = "bad" if card.tone == "bad" else "quiet"
    draw_lines(painter, box.translated(0, above * line), card.text, small, tone, len(below))


def wrapped(text: str, font: QFont, width: int, most: int) -> list[str]:
    """The last line is cut short if it must be."""
    metrics, rest, lines = QFontMetrics(font), in_units(text[:600]).split(), list[str]()
    while rest and len(lines) < most - 1:
        count = 1
        while count < len(rest) and metrics.horizontalAdvance(" ".join(rest[: count + 1])) <= width:
            count += 1
        lines.append(" ".join(rest[:count]))
        rest = rest[count:]
    return [
        metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in (*lines, " ".join(rest)) if line
    ]


def draw_lines(painter: QPainter, first: QRect, text: str, font: QFont, color: str, most: int = 1) -> None:
    painter.setFont(font)
    painter.setPen(theme.color(color))
    for number, line in enumerate(wrapped(text, font, first.width(), most)):
        area = first.translated(0, number * painter.fontMetrics().height())
        painter.drawText(area, Qt.TextFlag.TextDontClip, line)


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
