"""A count to click: pips if there are few, and else a number between a minus and a plus."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QInputDialog, QWidget

from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import tip
from nimblebuilder.gui.widgets.layout import column

MAX_PIPS = 7
PITCH = 22
STEP = 28
NUMBER = 72
_CENTER = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Count:
    """Something that is counted in play. `size` is None for what has no most, such as arrows."""

    key: str
    name: str
    value: int
    size: int | None
    set: Callable[[int], object] = field(compare=False)
    note: str = ""
    color: str = "accent"


class Tally(QWidget):
    """Paints one `Count`, and lets the player change it."""

    def __init__(self, count: Count) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(30)
        self.count = count
        self._describe()

    def show_count(self, count: Count) -> None:
        old, self.count = self.count, count
        if old != count:
            self._describe()
            self.update()

    def _describe(self) -> None:
        count = self.count
        self.setAccessibleName(f"{count.name}: {count.value}" + ("" if count.size is None else f" of {count.size}"))
        self.setToolTip(tip(f"{self.accessibleName()}\n{count.note}".strip()))

    @property
    def areas(self) -> list[QRect]:
        """Each pip; or the minus, the number and the plus."""
        widths = [PITCH] * self._pips if self._pips else [STEP, NUMBER, STEP]
        lefts = [self.width() - sum(widths[index:]) for index in range(len(widths))]
        return [QRect(left, 0, width, self.height()) for left, width in zip(lefts, widths, strict=True)]

    @property
    def _pips(self) -> int:
        most = max(self.count.size or 0, self.count.value)
        return most if self.count.size is not None and most <= MAX_PIPS else 0

    def _set(self, value: int) -> None:
        if 0 <= value <= MAX_AMOUNT and value != self.count.value:
            self.count.set(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A full pip takes one away, and an empty one gives one back."""
        value = self.count.value
        index = next((n for n, area in enumerate(self.areas) if area.contains(event.position().toPoint())), None)
        if index is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if self._pips:
            self._set(value - 1 if index < value else value + 1)
        elif index == 1:
            self._ask()
        else:
            self._set(value + index - 1)

    def _ask(self) -> None:
        value, given = QInputDialog.getInt(self, self.count.name, "How many are left?", self.count.value, 0, MAX_AMOUNT)
        if given:
            self._set(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Left, keys.Key_Minus):
            self._set(self.count.value - 1)
        elif event.key() in (keys.Key_Right, keys.Key_Plus):
            self._set(self.count.value + 1)
        elif event.key() in (keys.Key_Return, keys.Key_Space) and not self._pips:
            self._ask()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, count, areas = QPainter(self), self.count, self.areas
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.hasFocus():
            painter.fillRect(self.rect(), theme.color("chosen"))
        painter.setFont(theme.font(12))
        painter.setPen(theme.color("text"))
        name = painter.fontMetrics().elidedText(count.name, Qt.TextElideMode.ElideRight, areas[0].left() - 4)
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, name)
        if self._pips:
            for index, area in enumerate(areas):
                full = index < count.value
                painter.setPen(QPen(theme.color(count.color if full else "quiet"), 1.5))
                painter.setBrush(theme.color(count.color if full else "base"))
                painter.drawEllipse(QPointF(QRectF(area).center()), 8, 8)
            return
        painter.setFont(theme.font(13, bold=True))
        painter.drawText(areas[1], _CENTER, str(count.value) + ("" if count.size is None else f"/{count.size}"))
        for area, sign in ((areas[0], "−"), (areas[2], "+")):
            painter.setPen(theme.color("line"))
            painter.setBrush(theme.color("base"))
            painter.drawRoundedRect(QRectF(area).adjusted(1, 2, -1, -2), 5, 5)
            painter.setPen(theme.color("text"))
            painter.drawText(area, _CENTER, sign)


class Tallies(QWidget):
    """A column of them, each with its name."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, Tally] = {}
        self._column = column()
        self._column.setSpacing(0)
        self.setLayout(self._column)

    def show_counts(self, counts: Sequence[Count]) -> None:
        wanted = {count.key: count for count in counts}
        for key in [key for key in self.rows if key not in wanted]:
            gone = self.rows.pop(key)
            gone.hide()
            self._column.removeWidget(gone)
            gone.deleteLater()
        for index, count in enumerate(wanted.values()):
            if count.key not in self.rows:
                self.rows[count.key] = Tally(count)
                self._column.insertWidget(index, self.rows[count.key])
            self.rows[count.key].show_count(count)
        self.setVisible(bool(counts))
