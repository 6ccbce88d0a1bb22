"""Show a roll die by die."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import label
from nimblebuilder.gui.widgets.layout import column
from nimblebuilder.play.dice.rolls import Die, DieRole, Roll, roll_text

_CAPTIONS = {
    DieRole.PRIMARY: "Primary",
    DieRole.DROPPED: "dropped",
    DieRole.EXPLOSION: "explodes",
    DieRole.LESS: "minus",
}


class _Dice(QWidget):
    """Paints the dice of one roll."""

    def __init__(self) -> None:
        super().__init__(minimumHeight=56)
        self.dice: list[Die] = []

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pitch = min(56, self.width() / max(1, len(self.dice)))
        big, small = QFont(self.font()), QFont(self.font())
        big.setPixelSize(max(6, round(min(20, pitch * 0.45))))
        big.setWeight(QFont.Weight.DemiBold)
        small.setPixelSize(12)
        for index, die in enumerate(self.dice):
            side = min(36, pitch - 3)
            box = QRectF(index * pitch + (pitch - side) / 2, 2, side, side)
            primary = die.role == DieRole.PRIMARY
            edge = {DieRole.PRIMARY: "accent", DieRole.EXPLOSION: "warn", DieRole.DROPPED: "line"}.get(
                die.role, "quiet"
            )
            painter.setPen(QPen(theme.color(edge), 2))
            painter.setBrush(theme.color("accent" if primary else "base"))
            painter.drawRoundedRect(box, 6, 6)
            big.setStrikeOut(die.role == DieRole.DROPPED)
            painter.setFont(big)
            painter.setPen(theme.color(face_color(die.role)))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(die.face))
            if pitch > 40:
                painter.setFont(small)
                painter.setPen(theme.color("quiet"))
                caption = f"d{die.sides}" if primary and die.sides == 20 else _CAPTIONS.get(die.role, f"d{die.sides}")
                caption = f"was {die.first_face}" if die.first_face else caption
                painter.drawText(QRectF(index * pitch, 39, pitch, 16), Qt.AlignmentFlag.AlignCenter, caption)


class DiceTray(QWidget):
    """The latest rolls of the Odds and Checks pages."""

    def __init__(self) -> None:
        super().__init__()
        self.rolls: list[Roll] = []
        self._dice, self.result = _Dice(), label(role="strong", wrap=True)
        self.setLayout(column(self._dice, self.result))
        self.hide()

    def show_rolls(self, name: str, rolls: list[Roll]) -> None:
        self.rolls, self._dice.dice = rolls, [die for roll in rolls for die in roll.dice]
        self.result.setText(f"{name}. " + ". ".join(map(roll_text, rolls)))
        self.show()
        self._dice.update()


def face_color(role: DieRole) -> str:
    """The name of the color for the number on a die."""
    return {DieRole.PRIMARY: "on_accent", DieRole.DROPPED: "quiet"}.get(role, "text")
