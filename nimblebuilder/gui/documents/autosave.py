"""Unsaved work is copied to the user's folder, under a lock that dies with the process."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nimblebuilder.files import InputError, Json, dump_json, home, make_folder, write_atomic

DELAY_MS = 700


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, folder: str, unsaved: Callable[[], Json | None]) -> None:
        """`unsaved` gives what to keep, or None when all is saved."""
        super().__init__(parent)
        self._unsaved = unsaved
        self._file = make_folder(home() / folder) / f"{uuid.uuid4().hex}.json"
        self._lock = QLockFile(f"{self._file}.lock")
        self._lock.tryLock(0)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)

    def soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def write(self) -> bool:
        try:
            if (data := self._unsaved()) is None:
                self._file.unlink(missing_ok=True)
            else:
                write_atomic(self._file, dump_json(data))
        except (InputError, OSError) as error:
            self.failed.emit(f"Autosave failed: {error}")
            return False
        return True

    def close(self) -> None:
        self._timer.stop()
        self._unsaved = lambda: None
        self.write()
        self._lock.unlock()


def orphans(folder: str) -> Iterator[Path]:
    """The autosaves that no running builder holds. Each is locked while the caller has it."""
    for file in sorted((home() / folder).glob("*.json")):
        lock = QLockFile(f"{file}.lock")
        lock.setStaleLockTime(0)
        if lock.tryLock(0):
            try:
                yield file
            finally:
                lock.unlock()
