"""A row of buttons that changes with each step of play."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from nimblebuilder.gui.widgets.controls import button, literal
from nimblebuilder.gui.widgets.flow import Flow

Choices = dict[str, Callable[[], object]]


class Answers(QWidget):
    """They are made once and used again, as making one takes longer than a roll."""

    def __init__(self) -> None:
        super().__init__()
        self._flow = Flow()
        self._buttons = list[QPushButton]()
        self._actions = list[Callable[[], object]]()
        self.setLayout(self._flow)

    def offer(self, choices: Choices) -> None:
        self._actions = list(choices.values())
        while len(self._buttons) < len(choices):
            self._buttons.append(button("", partial(self._chosen, len(self._buttons))))
            self._buttons[-1].setAutoDefault(False)
            self._flow.addWidget(self._buttons[-1])
        for each, text in zip(self._buttons, choices, strict=False):
            each.setText(literal(text))
            each.setAccessibleName(text)
        for index, each in enumerate(self._buttons):
            each.setVisible(index < len(choices))
        self.setVisible(bool(choices))

    def focus_first(self) -> None:
        for first in self._buttons[: min(1, len(self._actions))]:
            first.setFocus()

    def _chosen(self, index: int) -> None:
        self._actions[index]()
