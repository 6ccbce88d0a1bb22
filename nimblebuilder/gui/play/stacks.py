"""What the player adds to a roll: stacks of advantage, and whatever helps a check."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from nimblebuilder.gui.widgets.controls import refill
from nimblebuilder.play.dice.checks import ways_to_help
from nimblebuilder.rules import Character


def stacks_in_words(stacks: int) -> str:
    times = f" ×{abs(stacks)}" if abs(stacks) > 1 else ""
    if not stacks:
        return ""
    return f"Advantage{times}" if stacks > 0 else f"Disadvantage{times}"


def stack_choices(most: int) -> list[tuple[str, int]]:
    order = sorted(range(-most, most + 1), key=lambda stacks: (stacks < 0, abs(stacks)))
    return [(stacks_in_words(stacks) or "No advantage", stacks) for stacks in order]


class HelpBox(QComboBox):
    """Asks what helps a check. It is hidden in a game where nothing can."""

    def __init__(self, name: str, chosen: Callable[[], object]) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)
        self._ways: list[tuple[str, int]] = [("", 0)]
        self.activated.connect(lambda _: chosen())

    def offer(self, character: Character) -> None:
        self._ways = ways_to_help(character)
        refill(self, [(words, index) for index, (words, _) in enumerate(self._ways)], self.currentData())
        self.setVisible(len(self._ways) > 1)

    @property
    def added(self) -> int:
        return self._ways[max(0, self.currentIndex())][1]
