"""The Play view: one character at the table, filling the window."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from nimblebuilder.gui.play.acting import offer_steps
from nimblebuilder.gui.play.board import Board
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.effects_dialog import EffectsDialog
from nimblebuilder.gui.play.rest_dialog import take_rest
from nimblebuilder.gui.play.results import Results
from nimblebuilder.gui.play.turn_bar import TurnBar
from nimblebuilder.gui.play.vitals import Vitals
from nimblebuilder.gui.rulebook.window import show_rulebook
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import Elided, button, combo, refill
from nimblebuilder.gui.widgets.layout import column, empty, row
from nimblebuilder.model.play import Rest
from nimblebuilder.model.words import Mode
from nimblebuilder.play.companions import as_themselves, companions, is_down, switch_to


class PlayView(QWidget):
    """What needs one of the builder's pages is asked for by a signal."""

    builder_wanted = Signal()
    hp_wanted = Signal()
    gear_wanted = Signal()
    spells_wanted = Signal()
    invention_wanted = Signal(object)

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self.controller = controller
        self.setFont(theme.font(12))
        self.vitals = Vitals(controller)
        self.turn_bar = TurnBar(controller)
        self.board = Board(controller)
        self.results = Results(controller)
        self.vitals.hp_wanted.connect(self.hp_wanted)
        self.vitals.effects_wanted.connect(self._pick_effect)
        self.name = Elided("title")
        self.take_back = button("Undo", controller.undo.undo)
        self.prepare = button("Prepare spells", self.spells_wanted.emit)
        self.gear = button("Gear and loot", self.gear_wanted.emit)
        self._rests: tuple[Rest, ...] = ()
        self.rests: dict[str, QPushButton] = {}
        self._rest_row = row()
        self.build = button("← Build", self.builder_wanted.emit, name="Back to the builder")
        self.playing = combo("Whom you play", chosen=self._switch)
        self.rules = button("Rules", lambda: show_rulebook(self, controller.session.character), name="Look up a rule")
        purse = self.vitals.experience, self.vitals.coins
        head = row(
            self.build,
            self.playing,
            self.name,
            self.take_back,
            self.rules,
            *purse,
            self.prepare,
            self.gear,
            self._rest_row,
            grow=self.name,
        )
        middle = column(self.turn_bar, self.board, grow=self.board)
        body = row(self.vitals, middle, self.results, grow=middle)
        body.setSpacing(14)
        self.setLayout(column(head, body, grow=body))
        self.setFocusProxy(self.board.tabs)
        controller.changed.connect(self.refresh)
        controller.undo.canUndoChanged.connect(self.take_back.setEnabled)
        self.take_back.setEnabled(controller.undo.canUndo())

    def refresh(self) -> None:
        if not self.isVisibleTo(self.window()):
            return
        character = self.controller.session.character
        self._show_who()
        self.gear.setVisible(self.controller.session.owner is None)
        self.prepare.setVisible(any(choice.mode == Mode.PREPARED for choice in character.choices))
        if self._rests != character.rests:
            self._rests = character.rests
            empty(self._rest_row)
            self.rests = {
                rest.id: button(rest.name, partial(take_rest, self, self.controller, rest)) for rest in self._rests
            }
            for each in self.rests.values():
                self._rest_row.addWidget(each)
        for part in (self.vitals, self.turn_bar, self.board, self.results):
            part.refresh()

    def end_turn(self) -> None:
        self.turn_bar.end.click()

    def offer_rests(self) -> None:
        steps = [(each.text(), each.click) for each in self.rests.values()]
        offer_steps(self, steps, self.mapToGlobal(self.rect().center()))

    def _show_who(self) -> None:
        session, title = self.controller.session, self.controller.document.title
        kept, shape = companions(as_themselves(session).character), session.character.shape
        if shape:
            title = shape.name if session.owner else f"{title}, as {shape.name}"
        self.name.setText(title)
        listed = [
            ("Yourself", ""),
            *((each.name + (" (down)" if is_down(session, each) else ""), each.key) for each in kept),
        ]
        refill(self.playing, listed, shape.key if shape and session.owner else "")
        self.playing.setVisible(bool(kept))

    def _switch(self) -> None:
        kept = companions(as_themselves(self.controller.session).character)
        wanted = next((each for each in kept if each.key == self.playing.currentData()), None)
        self.board.search.clear()
        self.controller.do(f"Play {wanted.name if wanted else 'yourself'}", partial(switch_to, creature=wanted))

    def _pick_effect(self) -> None:
        dialog = EffectsDialog(self, self.controller, self.invention_wanted.emit)
        dialog.exec()
        dialog.deleteLater()
