"""On Linux a text box takes Ctrl+E, Ctrl+D and Ctrl+K for editing. Where a menu has those keys, it comes first."""

from __future__ import annotations

from typing import cast

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QMenuBar, QPlainTextEdit, QWidget


class MenusFirst(QObject):
    """Watches each text box of the menu bar's window, from when it first has the focus. Undo is not a menu's own."""

    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self._bar = bar
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._watch)

    def _watch(self, before: QWidget | None, now: QWidget | None) -> None:
        is_for_typing = isinstance(now, QLineEdit | QPlainTextEdit | QAbstractSpinBox | QComboBox)
        if now and is_for_typing and now.window() is self._bar.window():
            now.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        keys = QKeySequence(event.keyCombination())
        own = (action for action in self._bar.findChildren(QAction) if not action.shortcut().isEmpty())
        return any(action.shortcut() == keys for action in own)
