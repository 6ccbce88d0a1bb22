"""A rest in which there is something to decide: hit dice to spend, or a feature to use."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.gui.play import acting
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.widgets.controls import button, label, spin
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row
from nimblebuilder.model.play import Rest
from nimblebuilder.play import resting, using
from nimblebuilder.play.dice.rolls import roll_text
from nimblebuilder.play.pools import Pool, PoolKind
from nimblebuilder.play.using import UseOptions


class RestDialog(QDialog):
    """Each die is a step of play at once. Cancelling takes them all back."""

    def __init__(self, parent: QWidget, controller: PlayController, rest: Rest) -> None:
        super().__init__(parent)
        self._controller, self._rest, self._began = controller, rest, controller.undo.index()
        session = controller.session
        self.hp, self.said = label(role="strong"), label(role="quiet", wrap=True)
        self._pools = session.pools(PoolKind.HIT_DICE) if rest.hit_dice else []
        self.faces = {pool: spin(f"Your own roll of a d{pool.level}", 0, pool.level) for pool in self._pools}
        self.dice = {
            pool: button("", partial(self._spend, pool), name=f"Spend a d{pool.level}") for pool in self._pools
        }
        for box in self.faces.values():
            box.setSpecialValueText("or type your own roll")
            box.setPrefix("I rolled ")
        self.features = {
            use: button(f"Use {use.name}", partial(acting.take, self, controller, use, UseOptions(untimed=True)))
            for use in resting.offered_at(session.character, rest)
        }
        self.finish = button("Finish the rest", self._finish, "primary")
        arrange(
            self,
            rest.name,
            self.hp,
            *(row(self.dice[pool], self.faces[pool]) for pool in self._pools),
            *self.features.values(),
            self.said,
            row(STRETCH, button("Cancel", self.reject), self.finish),
        )
        self.finish.setDefault(True)
        controller.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        controller, session = self._controller, self._controller.session
        self.hp.setText(f"{session.hp} of {session.max_hp} hit points")
        for pool, each in self.dice.items():
            each.setText(f"Spend a d{pool.level} hit die ({session.left(pool)} left)")
            each.setEnabled(session.left(pool) > 0)
        for use, each in self.features.items():
            each.setEnabled(not using.plan(session, use, UseOptions(untimed=True)).step.refused)
        notes = session.log[-1:] if controller.undo.index() > self._began else ()
        latest = [". ".join([*map(roll_text, note.rolls)]) or str(note) for note in notes]
        self.said.setText(controller.refusal.reason if controller.refusal else "".join(latest))

    def _spend(self, pool: Pool) -> None:
        face = self.faces[pool].value() or None
        self._controller.do(
            "Hit die", partial(resting.spend_hit_die, roller=self._controller.roller, pool=pool, face=face)
        )
        self.faces[pool].setValue(0)

    def _finish(self) -> None:
        self._controller.do(
            self._rest.name, partial(resting.take_rest, rest=self._rest, roller=self._controller.roller)
        )
        self.accept()

    def reject(self) -> None:
        self._controller.undo.setIndex(self._began)
        super().reject()


def take_rest(parent: QWidget, controller: PlayController, rest: Rest) -> None:
    session = controller.session
    controller.refusal = None
    if (rest.hit_dice and session.pools(PoolKind.HIT_DICE)) or resting.offered_at(session.character, rest):
        dialog = RestDialog(parent, controller, rest)
        dialog.exec()
        dialog.deleteLater()
    else:
        controller.do(rest.name, partial(resting.take_rest, rest=rest, roller=controller.roller))
