"""Undo and redo."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QAction, QKeySequence, QUndoCommand, QUndoGroup, QUndoStack
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets.controls import literal

UNDO_LIMIT = 1000


class Edit(QUndoCommand):
    """Swaps one whole state for another. Edits with the same `run`, such as keystrokes in one field, undo together."""

    def __init__(self, show: Callable[[Any], None], text: str, before: object, after: object, run: str) -> None:
        super().__init__(literal(text))
        self._show, self._before, self.after, self.run = show, before, after, run

    def id(self) -> int:
        return 1 if self.run else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other.run != self.run:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._show(self.after)

    def undo(self) -> None:
        self._show(self._before)


class Move(QUndoCommand):
    """Hands over both ends of a change, so that it can be made to a build that the other history has changed too."""

    def __init__(
        self, move: Callable[[Any, Any], None], text: str, before: object, after: object, run: str = ""
    ) -> None:
        super().__init__(literal(text))
        self._move, self.before, self.after, self.run = move, before, after, run

    def id(self) -> int:
        return 2 if self.run else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Move) or other.run != self.run or other.before is not self.after:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._move(self.before, self.after)

    def undo(self) -> None:
        self._move(self.after, self.before)


def undo_actions(history: QUndoGroup | QUndoStack, parent: QWidget) -> list[QAction]:
    undo, redo = history.createUndoAction(parent, "&Undo"), history.createRedoAction(parent, "&Redo")
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    return [undo, redo]
