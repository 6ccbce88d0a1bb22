"""Undo and redo."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QAction, QKeySequence, QUndoCommand, QUndoGroup, QUndoStack
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets.controls import literal

UNDO_LIMIT = 1000


class Change(QUndoCommand):
    """Calls `apply` with the state before and the state after; to undo, with the two swapped.

    Changes with the same `run`, such as keystrokes in one field, undo together.
    """

    def __init__(
        self, apply: Callable[[Any, Any], None], text: str, before: object, after: object, run: str = ""
    ) -> None:
        super().__init__(literal(text))
        self._apply = apply
        self.before = before
        self.after = after
        self.run = run

    def id(self) -> int:
        return 1 if self.run else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        """Join a run of typing into one undo.

        Not if something else, such as a step of play, has come between the two.
        """
        if not isinstance(other, Change) or other.run != self.run or other.before != self.after:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._apply(self.before, self.after)

    def undo(self) -> None:
        self._apply(self.after, self.before)


def undo_actions(history: QUndoGroup | QUndoStack, parent: QWidget) -> list[QAction]:
    undo = history.createUndoAction(parent, "&Undo")
    redo = history.createRedoAction(parent, "&Redo")
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    return [undo, redo]
