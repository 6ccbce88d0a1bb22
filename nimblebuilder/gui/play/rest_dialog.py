"""A rest in which there is something to decide: hit dice to spend, or a feature to use."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.gui.play import acting
from nimblebuilder.gui.play.session import Session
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

    def __init__(self, parent: QWidget, session: Session, rest: Rest) -> None:
        super().__init__(parent)
        self._session, self._rest, self._began = session, rest, session.undo.index()
        table = session.table
        self.hp, self.said = label(role="strong"), label(role="quiet", wrap=True)
        self._pools = table.pools(PoolKind.HIT_DICE) if rest.hit_dice else []
        self.faces = {pool: spin(f"Your own roll of a d{pool.level}", 0, pool.level) for pool in self._pools}
        self.dice = {
            pool: button("", partial(self._spend, pool), name=f"Spend a d{pool.level}") for pool in self._pools
        }
        for box in self.faces.values():
            box.setSpecialValueText("or type your own roll")
            box.setPrefix("I rolled ")
        self.features = {
            use: button(f"Use {use.name}", partial(acting.take, self, session, use, UseOptions(untimed=True)))
            for use in resting.offered_at(table.character, rest)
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
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session, table = self._session, self._session.table
        self.hp.setText(f"{table.hp} of {table.max_hp} hit points")
        for pool, each in self.dice.items():
            each.setText(f"Spend a d{pool.level} hit die ({table.left(pool)} left)")
            each.setEnabled(table.left(pool) > 0)
        for use, each in self.features.items():
            each.setEnabled(not using.plan(table, use, UseOptions(untimed=True)).step.refused)
        notes = table.log[-1:] if session.undo.index() > self._began else ()
        latest = [". ".join([*map(roll_text, note.rolls)]) or str(note) for note in notes]
        self.said.setText(session.refusal.reason if session.refusal else "".join(latest))

    def _spend(self, pool: Pool) -> None:
        face = self.faces[pool].value() or None
        self._session.do("Hit die", partial(resting.spend_hit_die, roller=self._session.roller, pool=pool, face=face))
        self.faces[pool].setValue(0)

    def _finish(self) -> None:
        self._session.do(self._rest.name, partial(resting.take_rest, rest=self._rest, roller=self._session.roller))
        self.accept()

    def reject(self) -> None:
        self._session.undo.setIndex(self._began)
        super().reject()


def take_rest(parent: QWidget, session: Session, rest: Rest) -> None:
    table = session.table
    session.refusal = None
    if (rest.hit_dice and table.pools(PoolKind.HIT_DICE)) or resting.offered_at(table.character, rest):
        dialog = RestDialog(parent, session, rest)
        dialog.exec()
        dialog.deleteLater()
    else:
        session.do(rest.name, partial(resting.take_rest, rest=rest, roller=session.roller))
