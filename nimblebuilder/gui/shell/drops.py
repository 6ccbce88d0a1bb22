"""Files that are dropped on the main window, or opened from Finder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent

from nimblebuilder.gui.documents.pictures import PICTURES, set_portrait
from nimblebuilder.gui.shell.actions import WindowActions
from nimblebuilder.gui.widgets.dialogs import explaining


def take_dropped(window: WindowActions, paths: Sequence[Path]) -> None:
    """A picture becomes the open character's portrait, books are imported, and anything else is opened."""
    from nimblebuilder.exchange.sources import is_content

    content, others = [], []
    for path in paths:
        if path.suffix.lower() in PICTURES and window.tabs.currentWidget() in window.views:
            with explaining(window, "That picture cannot be used."):
                set_portrait(window.view.document, path)
        elif is_content(path):
            content.append(path)
        else:
            others.append(path)
    window.open(*others)
    if content:
        window.import_content(content)


class OpenedFromFinder(QObject):
    """macOS does not name files on the command line. It sends the application an event for each."""

    def __init__(self, window: WindowActions) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            QTimer.singleShot(0, self, partial(take_dropped, self._window, [Path(event.file())]))
            return True
        return False
