"""The large figures: hit points, and numbers such as Armor Class."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nimblebuilder.gui.widgets import theme

_ALIGN = Qt.AlignmentFlag


class _Card(QAbstractButton):
    """A large button that paints itself."""

    def __init__(self, height: int) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(height)

    def _painter(self, fill: str = "base") -> QPainter:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QPen(theme.color("accent" if self.hasFocus() or self.underMouse() else "line"), 1 + self.hasFocus())
        )
        painter.setBrush(theme.color(fill))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
        return painter


class HitPoints(_Card):
    """Hit points as a figure and a bar. A click asks for damage or healing."""

    def __init__(self) -> None:
        super().__init__(104)
        self.values = (0, 0, 0)
        self.setAccessibleName("Hit points")

    def show_values(self, hp: int, most: int, temporary: int) -> None:
        if self.values != (hp, most, temporary):
            self.values = hp, most, temporary
            self.setAccessibleName(
                f"Hit points: {hp} of {most}" + (f", and {temporary} temporary" if temporary else "")
            )
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = self._painter()
        hp, most, temporary = self.values
        if hp * 2 > most:
            tone = "good"
        elif hp * 4 > most:
            tone = "warn"
        else:
            tone = "bad"
        area = QRect(14, 8, self.width() - 28, 66)
        painter.setFont(theme.font(11))
        painter.setPen(theme.color("quiet"))
        painter.drawText(area, _ALIGN.AlignRight | _ALIGN.AlignTop, "Hit points")
        if temporary:
            painter.setFont(theme.font(14, bold=True))
            painter.setPen(theme.color("accent"))
            painter.drawText(area.adjusted(0, 22, 0, 0), _ALIGN.AlignRight | _ALIGN.AlignTop, f"+{temporary} temp")
        painter.setFont(theme.font(42 if hp < 100 else 34, bold=True))
        painter.setPen(theme.color("text" if tone == "good" else tone))
        painter.drawText(area.left(), 66, str(hp))
        left = area.left() + painter.fontMetrics().horizontalAdvance(str(hp)) + 4
        painter.setFont(theme.font(16))
        painter.setPen(theme.color("quiet"))
        painter.drawText(left, 66, f"/ {most}")
        bar, whole = QRectF(14, 80, self.width() - 28, 12), max(1, most, hp + temporary)
        painter.setPen(Qt.PenStyle.NoPen)
        for color, share in (("line", whole), ("accent", hp + temporary if temporary else 0), (tone, hp)):
            painter.setBrush(theme.color(color))
            painter.drawRoundedRect(QRectF(bar.left(), bar.top(), bar.width() * share / whole, bar.height()), 6, 6)


class NumberTile(_Card):
    """One that an effect has changed is tinted."""

    def __init__(self) -> None:
        super().__init__(64)
        self.shown = ("", "", False)

    def show_figure(self, name: str, value: str, changed: bool) -> None:
        if self.shown != (name, value, changed):
            self.shown = name, value, changed
            self.setAccessibleName(f"{name} {value}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        name, value, changed = self.shown
        painter = self._painter("chosen" if changed else "base")
        painter.setFont(theme.font(21, bold=True))
        painter.setPen(theme.color("accent" if changed else "text"))
        painter.drawText(QRect(0, 3, self.width(), 38), _ALIGN.AlignCenter, value)
        painter.setFont(theme.font(10))
        painter.setPen(theme.color("quiet"))
        short = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self.width() - 4)
        painter.drawText(QRect(0, 39, self.width(), 20), _ALIGN.AlignCenter, short)
