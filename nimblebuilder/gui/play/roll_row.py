"""One roll, large: its total, what each armor takes of it, and every die."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.play.dice_tray import face_color
from nimblebuilder.gui.widgets import theme
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import DieRole, Roll, roll_text

_ALIGN = Qt.AlignmentFlag
_WORDS: dict[Outcome | None, str] = {Outcome.CRIT: "Critical hit!", Outcome.HIT: "", Outcome.MISS: ""}
_TONES: dict[Outcome | None, str] = {
    Outcome.CRIT: "good",
    Outcome.PASSED: "good",
    Outcome.MISS: "bad",
    Outcome.FAILED: "bad",
    Outcome.CANNOT_PASS: "bad",
}
TOTAL, TOP = 78, 26


class RollRow(QWidget):
    """Paints one `Roll`."""

    def __init__(self) -> None:
        super().__init__()
        self.roll, self._ruled = Roll("", ()), False

    def show_roll(self, roll: Roll, ruled: bool) -> None:
        """A rule above it sets one attack off from the last."""
        self.roll, self._ruled = roll, ruled
        self.setAccessibleName(roll_text(roll))
        self.setFixedHeight(84 if roll.against else 56)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, roll = QPainter(self), self.roll
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._ruled:
            painter.fillRect(0, 0, self.width(), 1, theme.color("quiet"))
        missed, tone = roll.outcome == Outcome.MISS, theme.color(_TONES.get(roll.outcome, "text"))
        total = "Miss" if missed else str(max(0, roll.total) if roll.against else roll.total)
        painter.setFont(theme.font(30 if len(total) < 3 else 22, bold=True))
        painter.setPen(tone)
        painter.drawText(QRect(0, 0, TOTAL - 8, 54), _ALIGN.AlignCenter, total)
        outcome = _WORDS.get(roll.outcome, roll.result)
        painter.setFont(theme.font(12, bold=bool(outcome)))
        painter.setPen(tone if outcome else theme.color("quiet"))
        words = painter.fontMetrics().elidedText(
            outcome or roll.label, Qt.TextElideMode.ElideRight, self.width() - TOTAL
        )
        painter.drawText(QRect(TOTAL, 0, self.width(), TOP - 2), _ALIGN.AlignVCenter, words)
        self._paint_dice(painter)
        width = self.width() / max(1, len(roll.against))
        for index, (name, damage) in enumerate(roll.against):
            area = QRectF(index * width, 56, width - 4, 26)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("chosen"))
            painter.drawRoundedRect(area, 6, 6)
            painter.setPen(theme.color("text"))
            painter.setFont(theme.font(10))
            painter.drawText(area.adjusted(7, 0, 0, 0), _ALIGN.AlignVCenter, name)
            painter.setFont(theme.font(14, bold=True))
            painter.drawText(area.adjusted(0, 0, -7, 0), _ALIGN.AlignVCenter | _ALIGN.AlignRight, str(damage))

    def _paint_dice(self, painter: QPainter) -> None:
        """The Primary Die is filled, one that was dropped is struck out, and one that exploded has a warm edge.

        What a die showed before it was rolled again stands small in its corner.
        """
        roll, left = self.roll, float(TOTAL)
        pitch = min(29.0, (self.width() - TOTAL - 36) / max(1, len(roll.dice)))
        if pitch >= 14:
            for die in roll.dice:
                box = QRectF(left, TOP, pitch - 3, 25)
                primary = die.role == DieRole.PRIMARY
                dropped = die.role == DieRole.DROPPED
                edge = {
                    DieRole.PRIMARY: "accent",
                    DieRole.EXPLOSION: "warn",
                    DieRole.DROPPED: "line",
                    DieRole.LESS: "bad",
                }.get(die.role, "quiet")
                painter.setPen(QPen(theme.color(edge), 1.5))
                painter.setBrush(theme.color("accent" if primary else "base"))
                painter.drawRoundedRect(box, 5, 5)
                painter.setFont(theme.font(11 if pitch > 22 else 8, bold=True))
                painter.setPen(theme.color(face_color(die.role)))
                painter.drawText(box, _ALIGN.AlignCenter, f"−{die.face}" if die.role == DieRole.LESS else str(die.face))
                if die.first_face:
                    painter.setFont(theme.font(7))
                    painter.drawText(box.adjusted(2, 0, 0, 0), _ALIGN.AlignTop | _ALIGN.AlignLeft, str(die.first_face))
                if dropped:
                    painter.drawLine(box.bottomLeft(), box.topRight())
                left += pitch
        painter.setFont(theme.font(12))
        painter.setPen(theme.color("text"))
        many = f"{len(roll.dice)} dice " if pitch < 14 else ""
        bonus = f"{roll.bonus:+d}".replace("-", "−") if roll.bonus and roll.dice else ""
        painter.drawText(QRectF(left + 2, TOP, self.width(), 25), _ALIGN.AlignVCenter, many + bonus)
