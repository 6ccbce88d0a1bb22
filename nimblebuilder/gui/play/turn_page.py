"""Click through a turn and watch the budget run down."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QProgressBar

from nimblebuilder.advice.compare import cost_text
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


class TurnPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._taken: list[Use | None] = []  # None ends a turn
        self._planned_for: Character | None = None
        self.budget, self.feet = (
            named(QProgressBar(), "Left to spend"),
            named(QProgressBar(), "Movement left"),
        )
        self.status, self.refusal = label(role="strong"), label(role="error", wrap=True)
        self.model, self.log = TableModel(self, ["Click to take it", "Now"]), TableModel(self, ["Taken", "Paid"])
        self.view, log_view = (
            table_view("What you can do", self.model, [0, 0]),
            table_view("Steps taken", self.log, [0, 0]),
        )
        self.view.clicked.connect(self._take)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            QShortcut(
                key, self.view, lambda: self._take(self.view.currentIndex()), context=Qt.ShortcutContext.WidgetShortcut
            )
        self.log.modelReset.connect(log_view.scrollToBottom)
        self.back, self.restart = (
            button("Take back", lambda: self._plan(self._taken[:-1])),
            button("Start over", lambda: self._plan([])),
        )
        self.end = button("End turn", lambda: self._plan([*self._taken, None]), "primary")
        buttons = row(self.status, STRETCH, self.back, self.restart, self.end)
        self.setLayout(column(row(self.budget, self.feet), row(self.view, log_view), self.refusal, buttons))
        self.setFocusProxy(self.view)

    def refresh(self, section: Section) -> None:
        if self._planned_for is not self.character:
            self._planned_for = self.character
            self._plan([])

    def _take(self, index: QModelIndex) -> None:
        if index.isValid():
            use = self.model.rows[index.row()].subject
            if reason := self.turn.preview(use).refused:
                self.refusal.setText(f"{use.name} is refused. {reason}")
            else:
                self._plan([*self._taken, use])

    def _plan(self, taken: list[Use | None]) -> None:
        self._taken, self.turn = taken, Turn(self.character)
        turn = self.turn
        steps = [turn.take(use) if use else turn.end() for use in taken]
        self.log.show(
            [
                TableRow(step, [TableCell(step.name, bold=True), TableCell(turn.describe(step), turn.describe(step))])
                for step in steps
            ]
        )
        lines = []
        for use in self.character.uses:
            step = turn.preview(use)
            now = (
                cost_text(self.character, use) if step.refused or turn.describe(step) == "done" else turn.describe(step)
            )
            lines.append(
                TableRow(
                    use,
                    [
                        TableCell(use.name, use.summary, "quiet" if step.refused else "", bold=not step.refused),
                        TableCell(now, step.refused or now, "quiet"),
                    ],
                )
            )
        self.model.show(lines)
        left = turn.full - turn.debt if turn.between_turns else turn.left
        for bar, value, full, unit in (
            (self.budget, left, turn.full, turn.unit),
            (self.feet, turn.feet, turn.full_feet, "ft"),
        ):
            bar.setVisible(full > 0)
            bar.setRange(0, max(1, full, value))
            bar.setValue(value)
            bar.setFormat(f"{value} of {full} {unit}")
        self.status.setText(turn.status)
        self.refusal.clear()
        for widget in (self.back, self.restart):
            widget.setEnabled(bool(taken))
