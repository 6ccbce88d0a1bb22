"""Large buttons in a grid. A tile renews its words only when it is seen, so a long list costs a click nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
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

from nimblebuilder.gui.models.cards import wrapped
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import label, tip
from nimblebuilder.notation.units import Units, chosen_units, in_units

GAP, PAD, TOP, MORE = 8, 10, 7, 34
MOST_LINES = 6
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

    outgrown = Signal()

    def __init__(self, parent: QWidget, offer: Offer) -> None:
        super().__init__(parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.offer, self.small = offer, False
        self._face: Face | None = None
        self._sized_for: Face | None = None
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
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.offer.more and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.offer.more(self.mapToGlobal(self.more_area.center()))
        else:
            self.click()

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
        badge_color = "quiet" if face.refused else "accent"
        if self.small:
            area = self.rect().adjusted(PAD, 0, -PAD, 0)
            area.setRight(area.right() - _write(painter, area, face.badge, 13, badge_color, _RIGHT, True))
            area.setRight(area.right() - _write(painter, area, face.warning, 10, "warn", _RIGHT))
            fits = _width(self.offer.name, 12) - GAP <= area.width()
            _write(painter, area, self.offer.name, 12 if fits else 10, ink, _LEFT)
            return
        room, top = self.width() - 2 * PAD, TOP
        _write(painter, QRect(PAD, top, room, line(13)), face.badge, 12, badge_color, _RIGHT, True)
        _write(painter, QRect(PAD, top + line(13), room, line(12)), face.count, 11, "quiet", _RIGHT, True)
        for each in self.lines(face, self.width()):
            area = QRect(PAD, top, room, line(each.points))
            _write(painter, area, each.text, each.points, each.color, _LEFT, each.bold)
            top += area.height()
        if self.offer.more:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("quiet"))
            for step in (-6, 0, 6):
                painter.drawEllipse(QRectF(self.width() - 21 + step, self.height() - 16, 3.5, 3.5))
        self._sized_for = face
        if top + TOP > self.height():
            self.outgrown.emit()

    def lines(self, face: Face, width: int) -> tuple[Line, ...]:
        return _lines(self.offer.name, face, width - 2 * PAD, bool(self.offer.more), chosen_units())

    def height_at(self, width: int) -> int:
        """For the words that it last showed, as working out the present ones of every tile would slow each click."""
        if self.small:
            return line(13) + 16
        self._sized_for = self._sized_for or self.face
        needed = sum(line(each.points) for each in self.lines(self._sized_for, width))
        return max(needed, line(13) + line(12) + line(10)) + 2 * TOP


class Line(NamedTuple):
    """One line of a large tile."""

    text: str
    points: int
    color: str
    bold: bool = False


@lru_cache(maxsize=2000)
def _lines(name: str, face: Face, room: int, has_more: bool, _units: Units) -> tuple[Line, ...]:
    """The name leaves room for the badge, and the rest for the count and the dots."""
    ink = "quiet" if face.refused else "text"
    title = wrapped(name, theme.font(13, True), room - _width(face.badge, 12, True), 3)
    beside = max(_width(face.count, 11, True), (MORE - PAD) * has_more)
    body = ((face.figures, 12, ink, 3), (face.warning, 10, "warn", 2), (face.text, 10, "quiet", MOST_LINES))
    return (
        *(Line(text, 13, ink, bold=True) for text in title),
        *(
            Line(text, points, color)
            for words, points, color, most in body
            for text in wrapped(words, theme.font(points), room - beside, most)
        ),
    )


@cache
def line(points: int) -> int:
    return QFontMetrics(theme.font(points)).height()


def _width(text: str, points: int, bold: bool = False) -> int:
    """With a gap."""
    return QFontMetrics(theme.font(points, bold)).horizontalAdvance(in_units(text)) + GAP if text else 0


def _write(
    painter: QPainter, area: QRect, text: str, points: int, color: str, side: Qt.AlignmentFlag, bold: bool = False
) -> int:
    """Gives the width that it took, with a gap."""
    if not text:
        return 0
    painter.setFont(theme.font(points, bold))
    painter.setPen(theme.color(color))
    words = " ".join(in_units(text[:300]).split())
    shown = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, area.width() + 1)
    return painter.drawText(area, side, shown).width() + GAP


class TileGrid(QWidget):
    """Tiles are kept by their keys, and only moved when the groups change."""

    def __init__(self, comes_after: QWidget) -> None:
        """Tab leads from `comes_after` to the first tile."""
        super().__init__()
        self._comes_after = comes_after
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
                self.tiles[offer.key].outgrown.connect(self._place, Qt.ConnectionType.QueuedConnection)
        shape = [(group.title, group.small, [offer.key for offer in group.offers]) for group in groups]
        if shape != self._shape:
            self._shape = shape
            self._place()

    def focus_first(self) -> None:
        for _, _, keys in self._shape[:1]:
            self.tiles[keys[0]].setFocus(Qt.FocusReason.TabFocusReason)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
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
            for first in range(0, len(keys), columns):
                tiles = [self.tiles[key] for key in keys[first : first + columns]]
                for tile in tiles:
                    tile.small = small
                height = max(tile.height_at(width - GAP) for tile in tiles)
                for index, tile in enumerate(tiles):
                    tile.setGeometry(index * width, top, width - GAP, height)
                placed += tiles
                top += height + GAP - 2
            top += 4
        shown = set(placed)
        for widget in (*self.tiles.values(), *self._headings.values()):
            widget.setVisible(widget in shown)
        buttons = [widget for widget in placed if isinstance(widget, Tile)]
        for earlier, later in pairwise([self._comes_after, *buttons]):
            self.setTabOrder(earlier, later)
        self.setMinimumHeight(top)
