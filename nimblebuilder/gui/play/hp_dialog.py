"""Take damage, with the reactions that could lessen it; or heal; or gain temporary hit points."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.gui.play.controller import PlayController, Step
from nimblebuilder.gui.play.faces import cost_of
from nimblebuilder.gui.widgets.controls import button, combo, label, literal, number_box, tip
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row
from nimblebuilder.model.words import UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.play import health, reacting, using
from nimblebuilder.play.dice.rolls import Roller
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.uses import Use

MAX_REACTIONS = 8


def _offer(session: PlaySession, use: Use) -> QCheckBox:
    """A box to tick for a reaction that would lessen the damage."""
    planned, blocked = using.plan(session, use), use.added_to(UseStat.DAMAGE_BLOCKED)
    if blocked.highest > 0:
        does = f"−{blocked}"
    elif use.find(UseStat.DAMAGE_HALVED):
        does = "half"
    else:
        does = ""
    does = does or (f"stay at {kept} HP" if (kept := use.find(UseStat.HP_KEPT)) else "")
    facts = ", ".join(
        filter(
            None,
            [
                does,
                cost_of(session, planned) if session.character.budget else "",
                planned.payment.label if planned.payment else "",
            ],
        )
    )
    box = QCheckBox(
        literal(f"{use.name} ({facts})" if facts else use.name)
        + (f". {planned.step.refused}" if planned.step.refused else "")
    )
    box.setAccessibleName(use.name)
    box.setToolTip(tip(use.summary))
    box.setProperty("refused", bool(planned.step.refused))
    return box


class HitPointsDialog(QDialog):
    """Asks for damage, healing or temporary hit points. It is accepted if it took a step of play."""

    def __init__(self, parent: QWidget, controller: PlayController, set_maximum: Callable[[], object]) -> None:
        super().__init__(parent)
        self._controller, session = controller, controller.session
        self._set_maximum = set_maximum
        types = session.character.variant.play.damage_types
        self.amount = number_box("How many hit points", MAX_AMOUNT)
        self.type = combo(
            "Damage type", [("Which type?", ""), *((name.capitalize(), name) for name in types)], self._preview
        )
        softer = health.softer_types(session.character)
        resisting = label(f"You take less {listed(softer)} damage, so name the type.", "warning", wrap=True)
        self.critical = QCheckBox("It was a critical hit")
        self.situations = {
            each: QCheckBox(literal(f"It is {each.words} ({each.source.name})"))
            for each in health.situations(session.character)[:MAX_REACTIONS]
        }
        usual = health.usual_situations(session.character)
        for each, box in self.situations.items():
            box.setChecked(each in usual)
        self.reactions = {use: _offer(session, use) for use in reacting.on_offer(session.character)[:MAX_REACTIONS]}
        self.last_stands = {use: _offer(session, use) for use in reacting.last_stands(session.character)}
        self.result_line = label(role="strong", wrap=True)
        self.damage = button("Take damage", self._hurt, "danger")
        self.heal = button("Heal", lambda: self._finish("Heal", partial(health.heal, amount=self._amount)))
        self.temp = button(
            "Temporary HP",
            lambda: self._finish("Temporary hit points", partial(health.gain_temp_hp, amount=self._amount)),
        )
        self.missed = button("It misses now", self._missed)
        maximum = button("Set the maximum…", self._override, "small")
        arrange(
            self,
            f"{session.hp} of {session.max_hp} hit points",
            row(self.amount, self.type, grow=self.amount),
            *([resisting] if softer else []),
            self.critical,
            *self.situations.values(),
            *([label("React", "caption")] if self.reactions else []),
            *self.reactions.values(),
            *self.last_stands.values(),
            self.result_line,
            row(self.damage, self.missed, self.heal, self.temp),
            row(maximum, STRETCH, button("Cancel", self.reject, "small")),
        )
        dying = session.character.dying
        self.type.setVisible(bool(types))
        self.critical.setVisible(bool(dying and dying.damage_fails and not session.hp))
        self.setMinimumWidth(520)
        self.damage.setDefault(True)
        self.amount.textChanged.connect(self._preview)
        for box in (*self.reactions.values(), *self.last_stands.values(), *self.situations.values()):
            box.toggled.connect(self._preview)
        self.amount.setFocus()
        self._preview()

    @property
    def _amount(self) -> int:
        return min(MAX_AMOUNT, int(self.amount.text() or 0))

    def _wounding(self, boxes: Mapping[Use, QCheckBox]) -> partial[PlaySession]:
        cases = tuple(each for each, box in self.situations.items() if box.isChecked())
        wound = health.Wound(self._amount, self.type.currentData(), self.critical.isChecked(), cases)
        return partial(reacting.take_hit, wound=wound, reactions=self._ticked(boxes))

    def _ticked(self, boxes: Mapping[Use, QCheckBox]) -> list[Use]:
        return [use for use, box in boxes.items() if box.isChecked() and box.isVisibleTo(self)]

    def _outcome(self, boxes: Mapping[Use, QCheckBox], roller: Roller) -> PlaySession:
        return self._wounding(boxes)(self._controller.session, roller=roller, overrule=True)

    def _preview(self) -> None:
        for each in (self.damage, self.heal, self.temp):
            each.setEnabled(self._amount > 0)
        for box in self.last_stands.values():
            box.setVisible(self._controller.session.hp > 0 and not self._outcome(self.reactions, lambda _: 1).hp)
        boxes = self.reactions | self.last_stands
        best, worst = self._outcome(boxes, lambda sides: sides), self._outcome(boxes, lambda _: 1)
        left = str(best.hp) if best.hp == worst.hp else f"{worst.hp} to {best.hp}"
        words = f"As damage, it leaves you {left} of {best.max_hp}." if self._amount else "Type a number."
        before = self._controller.session.character
        guarded = reacting.react(
            self._controller.session, self._ticked(self.reactions), lambda _: 1, overrule=True
        ).character
        raised = [
            f"Your {before.stats.label(stat)} becomes {now}."
            for stat in before.variant.headline
            if (now := guarded.stats.get(stat)) > before.stats.get(stat)
        ]
        self.missed.setVisible(bool(raised) and before.rolls_to_hit)
        self.result_line.setText(" ".join([*raised, words]))

    def _missed(self) -> None:
        step = partial(reacting.react, reactions=self._ticked(self.reactions), roller=self._controller.roller)
        self._finish("React", step, partial(step, overrule=True))

    def _hurt(self) -> None:
        step = partial(self._wounding(self.reactions | self.last_stands), roller=self._controller.roller)
        self._finish("Take damage", step, partial(step, overrule=True))

    def _finish(self, name: str, step: Step, anyway: Step | None = None) -> None:
        self._controller.do(name, step, anyway)
        self.accept()

    def _override(self) -> None:
        self.reject()
        self._set_maximum()
