"""Large buttons in a grid. A tile asks for its words only when it is seen, so a long list costs a click nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import label, tip

GAP, PAD, MORE = 8, 10, 34
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


@dataclass(frozen=True)
class Face:
    """What a tile says.

    `badge` is its cost or bonus, `count` what is left of it, and `warning` a hindrance such as being rushed.
    """

    badge: str = ""
    figures: str = ""
    text: str = ""
    count: str = ""
    warning: str = ""
    refused: bool = False
    on: bool = False


@dataclass(frozen=True)
class Offer:
    """One thing that the character can do. `more` opens the other ways to use it, at a place on the screen."""

    key: str
    name: str
    face: Callable[[], Face]
    take: Callable[[], object]
    explain: Callable[[], str]
    more: Callable[[QPoint], object] | None = None


@dataclass(frozen=True)
class Group:
    """Tiles under one heading."""

    title: str
    offers: Sequence[Offer]
    small: bool = False


class Tile(QAbstractButton):
    """The button for one `Offer`."""

    def __init__(self, parent: QWidget, offer: Offer) -> None:
        super().__init__(parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.offer, self.small = offer, False
        self._face: Face | None = None
        self.setAccessibleName(offer.name)
        self.clicked.connect(lambda: self.offer.take())

    @property
    def face(self) -> Face:
        self._face = self._face or self.offer.face()
        return self._face

    def renew(self, offer: Offer) -> None:
        seen, self.offer, self._face = self._face, offer, None
        if seen and not self.visibleRegion().isEmpty() and self.face == seen:
            return
        self.update()

    @property
    def more_area(self) -> QRect:
        if self.offer.more is None:
            return QRect()
        top = 0 if self.small else self.height() - MORE
        return QRect(self.width() - MORE, top, MORE, self.height() - top)

    def hitButton(self, place: QPoint) -> bool:
        return self.rect().contains(place) and not self.more_area.contains(place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.offer.more and self.more_area.contains(event.position().toPoint()):
            self.offer.more(event.globalPosition().toPoint())
        else:
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.offer.more:
            self.offer.more(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ToolTip, QEvent.Type.FocusIn):
            self.setToolTip(tip(words := self.offer.explain()))
            self.setAccessibleDescription(words)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, face = QPainter(self), self.face
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marked = self.hasFocus() or face.on
        painter.setPen(QPen(theme.color("accent" if marked or self.underMouse() else "line"), 2 if marked else 1))
        at_rest = "window" if face.refused else "base"
        painter.setBrush(theme.color("chosen" if self.isDown() or face.on else at_rest))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
        ink = "quiet" if face.refused else "text"
        top = self.rect().adjusted(PAD, 0, -PAD, 0) if self.small else QRect(PAD, 6, self.width() - 2 * PAD, line(13))
        top.setRight(
            top.right()
            - _write(
                painter, top, face.badge, 13 if self.small else 12, "quiet" if face.refused else "accent", _RIGHT, True
            )
        )
        if self.small:
            top.setRight(top.right() - _write(painter, top, face.warning, 10, "warn", _RIGHT))
        _write(painter, top, self.offer.name, 12 if self.small else 13, ink, _LEFT, not self.small)
        if not self.small:
            self._paint_body(painter, face, QRect(PAD, top.bottom() + 1, self.width() - 2 * PAD, line(12)), ink)

    def _paint_body(self, painter: QPainter, face: Face, middle: QRect, ink: str) -> None:
        bottom = QRect(PAD, middle.bottom() + 1, middle.width() - (MORE - PAD if self.offer.more else 0), line(10) + 2)
        middle.setRight(middle.right() - _write(painter, middle, face.count, 11, "quiet", _RIGHT, True))
        rest = face.text
        if face.figures:
            _write(painter, middle, face.figures, 12, ink, _LEFT)
        else:
            first, rest = _split(face.text, QFontMetrics(theme.font(10)), middle.width())
            _write(painter, middle, first, 10, "quiet", _LEFT)
        _write(painter, bottom, face.warning or rest, 10, "warn" if face.warning else "quiet", _LEFT)
        if self.offer.more:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("quiet"))
            for step in (-6, 0, 6):
                painter.drawEllipse(QRectF(self.width() - 21 + step, bottom.center().y() - 1, 3.5, 3.5))


def line(points: int) -> int:
    return QFontMetrics(theme.font(points)).height()


def _split(text: str, metrics: QFontMetrics, width: int) -> tuple[str, str]:
    fitting = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    first = text if fitting == text else fitting.rpartition(" ")[0]
    return first, text[len(first) :].strip()


def _write(
    painter: QPainter, area: QRect, text: str, points: int, color: str, side: Qt.AlignmentFlag, bold: bool = False
) -> int:
    """Gives the width that it took, with a gap."""
    if not text:
        return 0
    painter.setFont(theme.font(points, bold))
    painter.setPen(theme.color(color))
    shown = painter.fontMetrics().elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, area.width())
    return painter.drawText(area, side, shown).width() + GAP


class TileGrid(QWidget):
    """Tiles are kept by their keys, and only moved when the groups change."""

    def __init__(self) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}
        self._headings: dict[str, QLabel] = {}
        self._shape: list[tuple[str, bool, list[str]]] = []

    def show_groups(self, groups: Sequence[Group]) -> None:
        groups = [group for group in groups if group.offers]
        for offer in (offer for group in groups for offer in group.offers):
            if offer.key in self.tiles:
                self.tiles[offer.key].renew(offer)
            else:
                self.tiles[offer.key] = Tile(self, offer)
        shape = [(group.title, group.small, [offer.key for offer in group.offers]) for group in groups]
        if shape != self._shape:
            self._shape = shape
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        """Set the tiles in as many columns as fit, and hide those that are not wanted."""
        top, placed = 0, list[QWidget]()
        for title, small, keys in self._shape:
            if title not in self._headings:
                self._headings[title] = label(title, "caption")
                self._headings[title].setParent(self)
            placed.append(heading := self._headings[title])
            heading.setGeometry(2, top, self.width(), line(11) + 6)
            top += heading.height()
            columns = max(1, (self.width() + GAP) // (line(13) * (9 if small else 12)))
            width = (self.width() + GAP) // columns
            height = line(13) + 16 if small else line(13) + line(12) + line(10) + 16
            for index, key in enumerate(keys):
                placed.append(tile := self.tiles[key])
                tile.small = small
                tile.setGeometry(
                    index % columns * width, top + index // columns * (height + GAP - 2), width - GAP, height
                )
            top += math.ceil(len(keys) / columns) * (height + GAP - 2) + 4
        shown = set(placed)
        for widget in (*self.tiles.values(), *self._headings.values()):
            widget.setVisible(widget in shown)
        buttons = [widget for widget in placed if isinstance(widget, Tile)]
        for earlier, later in pairwise(buttons):
            self.setTabOrder(earlier, later)
        self.setMinimumHeight(top)
