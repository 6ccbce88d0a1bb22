"""Work in the background, without Qt's objects ever meeting another thread.

Python's garbage collector runs on whichever thread happens to allocate, and would destroy the window's objects
there. So it is held off while the worker is busy. The worker is given no Qt object and sends no signal: the window's
thread looks for the result.
"""

from __future__ import annotations

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

POLL_MS = 3
REST_MS = 50  # before garbage is collected again, so that a result is painted first
MOST_UNCOLLECTED = 50_000  # objects, for when jobs come with no rest between them

_Result = TypeVar("_Result")


class Worker(QObject):
    """Runs jobs on another thread, and hands each result back on the window's own."""

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self._thread = ThreadPoolExecutor(1, "preview")
        self._jobs: dict[Future[Any], tuple[QObject, Callable[[Any], None]]] = {}
        self._timer = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._deliver)
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(gc.enable)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def run(self, work: Callable[[], _Result], owner: QObject, then: Callable[[Future[_Result]], None]) -> None:
        """Do the work on the other thread.

        `then` is called on the window's thread, unless `owner` is gone by that time.
        """
        if not self._jobs and gc.get_count()[0] > MOST_UNCOLLECTED:
            gc.collect()
        gc.disable()
        self._resting.stop()
        self._jobs[self._thread.submit(work)] = owner, then
        self._timer.start()

    def finish(self) -> None:
        """Wait for what is under way, and drop it."""
        wait(self._jobs)
        self._jobs.clear()
        self._deliver()
        gc.enable()

    def _deliver(self) -> None:
        done = [(job, *self._jobs.pop(job)) for job in list(self._jobs) if job.done()]
        if not self._jobs:
            self._timer.stop()
            self._resting.start()
        for job, owner, then in done:
            if isValid(owner):
                then(job)


@cache
def worker() -> Worker:
    return Worker()
