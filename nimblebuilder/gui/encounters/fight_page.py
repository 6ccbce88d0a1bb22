"""Running a fight: the order of turns, the fighter who acts, what is to be settled, and the log."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSplitter, QWidget

from nimblebuilder.files import InputError
from nimblebuilder.gm import acting, landing
from nimblebuilder.gm.fight import Fighter, next_turn, set_initiative
from nimblebuilder.gm.typed import HOW, TypedHit, typed_hit
from nimblebuilder.gui.encounters.controller import EncounterController
from nimblebuilder.gui.encounters.fighter_pane import FighterPane
from nimblebuilder.gui.encounters.order import INITIATIVE, Order
from nimblebuilder.gui.encounters.prompts import Prompter
from nimblebuilder.gui.widgets.answers import Answers
from nimblebuilder.gui.widgets.controls import (
    Elided,
    button,
    combo,
    label,
    named,
    on_key,
    passing_undo,
    refill,
    restyle,
)
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, is_cramped, row
from nimblebuilder.notation.text import listed
from nimblebuilder.notation.units import in_units
from nimblebuilder.rules.uses import Use

_LOGGED = 40
_PROMPT_HEIGHT = 84  # so that the table does not move under the mouse
_WHAT_NEXT = "Click an action to roll it, or type a hit that was rolled at the table. Click anyone to act for them."


class FightPage(QWidget):
    """`marked` are those whom the area that is waiting is to catch."""

    def __init__(
        self, controller: EncounterController, add_foes: Callable[[], object], end: Callable[[], object]
    ) -> None:
        super().__init__()
        self._controller, self._end = controller, end
        self._looked_at, self._turn_of, self._is_held_up = "", "", False
        self._aimed_uses: list[Use] = []
        self._log: tuple[str, ...] | None = None
        self.marked: set[str] = set()
        self.round = Elided("heading")
        self.next = button("Next turn", self._next, "primary")
        self.next.setToolTip("Ctrl+N")
        self.players_roll = QCheckBox("Players roll their own saves")
        self.players_roll.clicked.connect(lambda on: controller.do("Saves", lambda f: replace(f, players_roll=on)))
        self.order = Order(self, self._set_initiative)
        self.order.view.clicked.connect(self._clicked)
        self.fighter = FighterPane(controller)
        self.question, self.answers = label(role="strong", wrap=True), Answers()
        self.prompt = framed(column(self.question, self.answers, STRETCH), "banner", 8)
        self.prompt.setMinimumHeight(_PROMPT_HEIGHT)
        self.log = named(QPlainTextEdit(readOnly=True), "The log", role="log")
        self.log.setFixedHeight(52 if is_cramped() else 118)
        left = column(self.prompt, self.order.view, self._make_typing(), self.log, grow=self.order.view)
        halves = QSplitter(childrenCollapsible=False, handleWidth=12)
        for half in (framed(left), self.fighter):
            halves.addWidget(half)
        halves.setSizes([660, 560])
        buttons = (self.players_roll, button("Add or remove foes…", add_foes), button("End the fight…", end), self.next)
        self.setLayout(column(row(self.round, *buttons, grow=self.round), halves, grow=halves))
        for widget in (self.order.view, self.fighter.view, self.next):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click, typing is still a hit
        self.setFocusProxy(self.typed)
        QShortcut(QKeySequence("Ctrl+N"), self, self.next.click)
        for key in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            on_key(self.order.view, key, lambda: self._clicked(self.order.view.currentIndex()))
        on_key(self.typed, Qt.Key.Key_Down, self._go_to_the_actions)

    def _make_typing(self) -> QWidget:
        self.typed = named(passing_undo(QLineEdit(placeholderText="C12")), "A hit that was rolled at the table")
        self.typed.setFixedWidth(130)
        self.typed.setToolTip("A typed hit spends nothing of the attacker's. Down goes to their actions, which do.")
        self.typed.textChanged.connect(self._preview)
        self.typed.returnPressed.connect(self._enter)
        self.typed_with = combo("What it was dealt with", chosen=self._preview)
        self.preview = label(role="quiet", wrap=True)
        self.preview.setMinimumHeight(2 * self.preview.fontMetrics().height())
        return framed(row(self.typed, self.typed_with, self.preview, grow=self.preview))

    @property
    def actor(self) -> Fighter:
        fight = self._controller.fight
        return fight[self._looked_at if self._looked_at in fight else fight.turn_of]

    def refresh(self) -> None:
        fight = self._controller.fight
        if fight.turn_of != self._turn_of:
            self._turn_of = self._looked_at = fight.turn_of
        if not (fight.blows and fight.blows[0].area):
            self.marked.clear()
        self.round.setText(f"Round {fight.round}: {fight[fight.turn_of].name}")
        self.players_roll.setChecked(fight.players_roll)
        self.order.show(fight, self.marked)
        self.order.view.selectRow([each.key for each in fight.fighters].index(self.actor.key))
        self._show_prompt()
        self._show_actor()
        if fight.log is not self._log:
            self._log = fight.log
            self.log.setPlainText("\n".join(map(in_units, fight.log[-_LOGGED:])))
            self.log.moveCursor(QTextCursor.MoveOperation.End)
        self._preview()

    def _show_prompt(self) -> None:
        prompt = Prompter(self._controller, self.marked, self._end).prompt()
        self.question.setText(prompt.text or _WHAT_NEXT)
        restyle(self.question, "role", "error" if self._controller.refusal else "strong" if prompt.text else "quiet")
        restyle(self.prompt, "role", "banner" if prompt.text else "card")
        self.answers.offer(prompt.answers)
        if self._is_held_up or self._controller.fight.blows:
            self.typed.setFocus()
        self._is_held_up = prompt.holds_up
        for widget in (self.next, self.fighter.view):
            widget.setEnabled(not prompt.holds_up)

    def _show_actor(self) -> None:
        """A typed hit is taken to be with their first attack, until the GM says otherwise."""
        actor = self.actor
        self.fighter.show_fighter(actor)
        uses = [use for use in acting.uses_of(actor) if use.damage]
        is_the_same = [use.key for use in uses] == [use.key for use in self._aimed_uses]
        self._aimed_uses = uses
        choices = [*((f"with {use.name[:24]}", place) for place, use in enumerate(uses)), ("with something else", -1)]
        refill(self.typed_with, choices, self.typed_with.currentData() if is_the_same else None)

    def _next(self) -> None:
        self._controller.do("Next turn", partial(next_turn, roller=self._controller.roller))
        self.typed.setFocus()

    def _set_initiative(self, key: str, number: int) -> None:
        self._controller.do("Initiative", partial(set_initiative, key=key, initiative=max(-99, min(99, number))))

    def _clicked(self, index: QModelIndex) -> None:
        controller = self._controller
        if not index.isValid() or (index.column() == INITIATIVE and not controller.fight.blows):
            return
        key, blows = self.order.model.rows[index.row()].subject, controller.fight.blows
        if blows and not self._is_held_up and not blows[0].area:
            controller.do(blows[0].name, partial(landing.aim, targets=[key], roller=controller.roller))
            return
        if blows and not self._is_held_up:
            self.marked ^= {key}
        else:
            self._looked_at = key
        self.refresh()

    def _typed_hit(self) -> TypedHit:
        place = self.typed_with.currentData()
        use = self._aimed_uses[place] if place is not None and place >= 0 else None
        return typed_hit(self.typed.text(), self._controller.fight, self.actor, use)

    def _go_to_the_actions(self) -> None:
        """Or to what is asked. That never takes the focus by itself, as a second Enter would answer it."""
        if self._is_held_up:
            self.answers.focus_first()
        else:
            self.fighter.view.setFocus()
            self.fighter.view.selectRow(max(0, self.fighter.view.currentIndex().row()))

    def _typed_targets(self) -> list[str]:
        """Letters alone aim the roll that is waiting."""
        fight, keys = self._controller.fight, self.typed.text().upper().replace(",", " ").split()
        are_wanted = fight.blows and not self._is_held_up and (fight.blows[0].area or len(keys) == 1)
        return [*dict.fromkeys(keys)] if are_wanted and all(key in fight for key in keys) else []

    def _preview(self) -> None:
        if self._is_held_up and not self.typed.text():
            self.preview.setText("Down goes to the answers.")
            return
        if targets := self._typed_targets():
            self.preview.setText(f"Enter aims it at {listed([self._controller.fight[key].name for key in targets])}.")
            return
        try:
            self.preview.setText(landing.foretold(self._controller.fight, (hit := self._typed_hit()).blow, hit.targets))
        except InputError as error:
            self.preview.setText(error.message if self.typed.text().strip() else HOW)

    def _enter(self) -> None:
        controller = self._controller
        if targets := self._typed_targets():
            self.typed.clear()
            controller.do(
                controller.fight.blows[0].name, partial(landing.aim, targets=targets, roller=controller.roller)
            )
            return
        try:
            hit = self._typed_hit()
        except InputError:
            return
        step = partial(landing.strike, blow=hit.blow, targets=hit.targets, roller=self._controller.roller)
        if self._controller.do(hit.blow.name, step):
            self.typed.clear()
