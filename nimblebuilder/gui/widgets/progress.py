"""Show progress for work that cannot be cancelled: a bar for many steps, and a note for one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QDeadlineTimer, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog, QWidget

from nimblebuilder.notation.text import cut_to

PATIENCE_MS = 80

_Thing = TypeVar("_Thing")


@contextmanager
def progress_bar(parent: QWidget, text: str, total: int) -> Iterator[QProgressDialog]:
    bar = QProgressDialog(text, "", 0, total, parent, minimumDuration=PATIENCE_MS, autoReset=False)
    bar.setCancelButton(None)
    bar.setWindowTitle("Nimble Builder")
    bar.setWindowModality(Qt.WindowModality.WindowModal)
    bar.setValue(0)
    try:
        yield bar
    finally:
        bar.reset()
        bar.deleteLater()


def counting(parent: QWidget, text: str, things: Iterable[_Thing], total: int = 0) -> Iterator[_Thing]:
    """Yield each thing, with a progress bar. `total` is for things that have no length."""
    with progress_bar(parent, text, len(things) if isinstance(things, Sized) else total) as bar:
        for done, thing in enumerate(things, 1):
            yield thing
            bar.setValue(done)


def show_now(bar: QProgressDialog) -> None:
    """Before one long call, during which nothing can be painted."""
    bar.show()
    deadline = QDeadlineTimer(PATIENCE_MS)
    while not (bar.windowHandle().isExposed() or deadline.hasExpired()):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    bar.repaint()


class BusyNote(QLabel):
    """A few words over the window, while it cannot answer."""

    def __init__(self, window: QWidget, text: str) -> None:
        super().__init__(cut_to(text, 80), window, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "busy")
        self.adjustSize()
        self.move(0, window.height() - self.height())


def busy(widget: QWidget, text: str) -> None:
    """Say what is about to hold the window, at its foot. The note goes as soon as the window answers again."""
    window = widget.window()
    if window.isVisible():
        note = BusyNote(window, text)
        note.show()
        note.repaint()
        QTimer.singleShot(0, note, note.close)
        note.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        QTimer.singleShot(0, QApplication.restoreOverrideCursor)
