"""Show progress for work that cannot be cancelled, if it turns out to be slow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QDeadlineTimer, QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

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
    """`total` is for things that have no length."""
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
