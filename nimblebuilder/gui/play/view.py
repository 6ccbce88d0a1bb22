"""The Play view: one character at the table, filling the window."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from nimblebuilder.gui.play.board import Board
from nimblebuilder.gui.play.effects_dialog import EffectsDialog
from nimblebuilder.gui.play.rest_dialog import take_rest
from nimblebuilder.gui.play.results import Results
from nimblebuilder.gui.play.session import Session
from nimblebuilder.gui.play.turn_bar import TurnBar
from nimblebuilder.gui.play.vitals import Vitals
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import Elided, button
from nimblebuilder.gui.widgets.layout import column, empty, row
from nimblebuilder.model.play import Rest
from nimblebuilder.model.words import Mode


class PlayView(QWidget):
    """What needs one of the builder's pages is asked for by a signal."""

    builder_wanted = Signal()
    hp_wanted = Signal()
    gear_wanted = Signal()
    spells_wanted = Signal()
    invention_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setFont(theme.font(12))
        self.vitals, self.turn_bar, self.board, self.results = (
            Vitals(session),
            TurnBar(session),
            Board(session),
            Results(session),
        )
        self.vitals.hp_wanted.connect(self.hp_wanted)
        self.vitals.effects_wanted.connect(self._pick_effect)
        self.name = Elided("title")
        self.take_back = button("Undo", session.undo.undo)
        self.prepare, self.gear = (
            button("Prepare spells", self.spells_wanted.emit),
            button("Gear and loot", self.gear_wanted.emit),
        )
        self._rests: tuple[Rest, ...] = ()
        self.rests: dict[str, QPushButton] = {}
        self._rest_row = row()
        self.build = button("← Build", self.builder_wanted.emit, name="Back to the builder")
        purse = self.vitals.experience, self.vitals.coins
        head = row(
            self.build, self.name, self.take_back, *purse, self.prepare, self.gear, self._rest_row, grow=self.name
        )
        middle = column(self.turn_bar, self.board, grow=self.board)
        body = row(self.vitals, middle, self.results, grow=middle)
        body.setSpacing(14)
        self.setLayout(column(head, body, grow=body))
        self.setFocusProxy(self.board.tabs)
        session.changed.connect(self.refresh)
        session.undo.canUndoChanged.connect(self.take_back.setEnabled)
        self.take_back.setEnabled(session.undo.canUndo())

    def refresh(self) -> None:
        if not self.isVisibleTo(self.window()):
            return
        character = self.session.table.character
        self.name.setText(self.session.document.title)
        self.prepare.setVisible(any(choice.mode == Mode.PREPARED for choice in character.choices))
        if self._rests != character.variant.play.rests:
            self._rests = character.variant.play.rests
            empty(self._rest_row)
            self.rests = {
                rest.id: button(rest.name, partial(take_rest, self, self.session, rest)) for rest in self._rests
            }
            for each in self.rests.values():
                self._rest_row.addWidget(each)
        for part in (self.vitals, self.turn_bar, self.board, self.results):
            part.refresh()

    def _pick_effect(self) -> None:
        dialog = EffectsDialog(self, self.session, self.invention_wanted.emit)
        dialog.exec()
        dialog.deleteLater()
