"""What is left of the turn, the button that ends it, and the player's own advantage for the next roll."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.stacks import HelpBox, stack_choices
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, combo, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.words import Stat
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.notation.units import in_units
from nimblebuilder.play import using
from nimblebuilder.play.session import PlayCache, PlaySession

MAX_BLOCKS = 12
_PARTS = {
    "Action": {ActionType.ACTION, ActionType.ATTACK},
    "Bonus action": {ActionType.BONUS},
    "Reaction": {ActionType.REACTION},
}


class Purse(QWidget):
    """A block for each point of the turn or, where there are none, for each kind of action. Those left are filled."""

    def __init__(self) -> None:
        super().__init__(minimumHeight=58, minimumWidth=200)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.caption, self.figure, self.blocks = "", "", list[tuple[str, bool]]()

    def show_turn(self, session: PlaySession) -> None:
        """Work out what to paint, and repaint only if it has changed."""
        turn, allowance, before = session.turn, session.cache.allowance, (self.caption, self.figure, self.blocks)
        self.caption, self.figure, self.blocks = "Turns are not being counted.", "", []
        if turn:
            owed = (
                f" · {turn.debt} {allowance.unit} borrowed from your next turn" if turn.debt and not turn.over else ""
            )
            self.caption = turn.status(allowance) if turn.over else f"Turn {turn.number}{owed}"
            coming = turn.over and not allowance.keeps_unspent
            left = allowance.full - turn.debt if coming else turn.left(allowance)
            feet = "" if allowance.feet is None or turn.over else in_units(f"{turn.feet_left(allowance)} ft")
            self.figure = " · ".join(filter(None, [f"{left} {allowance.unit}" if allowance.unit else "", feet]))
            self.blocks = [("", index < left) for index in range(min(MAX_BLOCKS, max(left, allowance.full)))]
            kinds = {use.takes.type for use in session.character.uses}
            if not allowance.unit:
                for name, types in _PARTS.items():
                    if ActionType.ACTION in types or ActionType.REACTION in kinds:
                        taken = any(not types.isdisjoint(tags) for tags in turn.history)
                        self.blocks.append((name, not taken and (ActionType.REACTION in types or not turn.over)))
        if before != (self.caption, self.figure, self.blocks):
            self.setAccessibleName(f"{self.caption} {self.figure}".strip())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, left = QPainter(self), 1.0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(11))
        painter.setPen(theme.color("quiet"))
        painter.drawText(QRectF(1, 0, self.width(), 22), Qt.AlignmentFlag.AlignVCenter, self.caption)
        painter.setFont(theme.font(12, bold=True))
        for name, unspent in self.blocks:
            if name:
                width = painter.fontMetrics().horizontalAdvance(name) + 20
            elif len(self.blocks) < 6:
                width = 30
            else:
                width = 20
            block = QRectF(left, 25, width, 30)
            painter.setPen(QPen(theme.color("accent" if unspent else "line"), 2))
            painter.setBrush(theme.color("accent" if unspent else "window"))
            painter.drawRoundedRect(block, 7, 7)
            painter.setPen(theme.color("on_accent" if unspent else "quiet"))
            painter.drawText(block, Qt.AlignmentFlag.AlignCenter, name)
            left += width + 6
        painter.setFont(theme.font(20, bold=True))
        painter.setPen(theme.color("text"))
        painter.drawText(QRectF(left + 6, 22, self.width(), 36), Qt.AlignmentFlag.AlignVCenter, self.figure)


class TurnBar(QWidget):
    """The strip above the tiles."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller, self.purse = controller, Purse()
        self._for: PlayCache | None = None
        self.end = button("End turn", self._end, "large")
        self.counting = QCheckBox("Count turns")
        self.counting.setToolTip("Switch this off outside a fight, and nothing costs time.")
        self.counting.toggled.connect(lambda on: controller.do("Count turns", partial(using.count_turns, on=on)))
        self.stacks = combo("Advantage on the next roll", chosen=self._choose)
        self.extra = HelpBox("What helps the next check", self._choose)
        self.options = row(self.stacks, self.extra, STRETCH, self.counting)
        self.setLayout(column(row(self.purse, self.end, grow=self.purse), self.options))

    def _choose(self) -> None:
        self._controller.stacks = self.stacks.currentData()
        self._controller.extra = self.extra.added

    def _end(self) -> None:
        controller, turn = self._controller, self._controller.session.turn
        controller.do(
            self.end.text(),
            partial(using.start_turn if turn and turn.over else using.end_turn, roller=controller.roller),
        )

    def refresh(self) -> None:
        controller, session = self._controller, self._controller.session
        self.purse.show_turn(session)
        self.end.setText("Start turn" if session.turn and session.turn.over else "End turn")
        self.end.setAccessibleName(self.end.text())
        self.end.setEnabled(session.turn is not None)
        with QSignalBlocker(self.counting):
            self.counting.setChecked(session.turn is not None)
        if session.cache is not self._for:
            self._for = session.cache
            most = 3 if session.character.stats.get(Stat.PRIMARY_DIE) else 1
            refill(self.stacks, stack_choices(most), controller.stacks)
            self.extra.offer(session.character)
        for box, value in ((self.stacks, controller.stacks), (self.extra, controller.extra)):
            if not value:
                box.setCurrentIndex(0)
