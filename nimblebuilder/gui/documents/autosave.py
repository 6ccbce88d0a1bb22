"""Unsaved work is copied to the user's folder, under a lock that dies with the process."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nimblebuilder.files import InputError, Json, dump_json, home, make_folder, read_json, write_atomic
from nimblebuilder.storage.litter import remove, set_aside

DELAY_MS = 700
OF_CHARACTERS, OF_PACKS = "autosave", "autosave/packs"  # in the user's folder


class Autosave(QObject):
    """Keeps one document's copy up to date, a moment after each change."""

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


def _seize(lock_file: Path) -> QLockFile | None:
    """None while a running builder holds it. The system does not let a lock that is held be removed."""
    lock = QLockFile(str(lock_file))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)) else None


def clear_locks(folder: Path) -> None:
    for lock_file in folder.glob("*.lock"):
        if os.path.isfile(lock_file) and (lock := _seize(lock_file)):
            lock.unlock()


def recover_all(folder: str, bring_back: Callable[[Any, Path], Autosave]) -> list[str]:
    """Open each autosave that no running builder holds. Gives a message for each that is damaged."""
    faults = []
    for file in sorted((home() / folder).glob("*.json")):
        if not os.path.isfile(file) or not (lock := _seize(Path(f"{file}.lock"))):
            continue
        try:
            if bring_back(read_json(file), file).write():
                remove(file)
        except Exception as error:  # whatever is in the file, the builder must start
            cause = error.detail if isinstance(error, InputError) else str(error)
            faults.append(f"Some unsaved work could not be opened: {cause.rstrip('.')}. {set_aside(file)}")
        finally:
            lock.unlock()
    clear_locks(home() / folder)
    return faults


def saved_path(written: object) -> Path | None:
    """The file that an autosave belongs to. If that part is damaged, the work comes back as a new file."""
    from pathvalidate import is_valid_filename

    if not isinstance(written, str) or not is_valid_filename(Path(written).name, platform="auto"):
        return None
    try:
        Path(written).stat()
    except FileNotFoundError:
        pass
    except (OSError, ValueError):
        return None
    return Path(written)
