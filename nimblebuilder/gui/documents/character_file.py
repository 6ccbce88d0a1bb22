"""The file of a character who is open in the window."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import write_build
from nimblebuilder.files import InputError, fingerprint, real_path
from nimblebuilder.storage.locking import locked


class CharacterFile(QObject):
    """Knows where it is and what it held when we last read or wrote it, and tells when something else changes it.

    `path` is None until the character is first saved. `seen` is a fingerprint, or None if that is not known.
    """

    changed = Signal()

    def __init__(self, parent: QObject, path: Path | None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.seen: str | None = ""
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look)
        if path:
            self.follow(path)

    def follow(self, path: Path) -> None:
        """From now on this is the file, and what it holds now is no news."""
        self.path = real_path(path)
        self.seen = fingerprint(self.path)
        if self._watcher.files():
            self._watcher.removePaths(self._watcher.files())
        if os.path.exists(self.path):
            self._watcher.addPath(str(self.path))

    def has_changed(self) -> bool:
        return self.path is not None and fingerprint(self.path) != self.seen

    def write(self, build: Build, path: Path, keep_earlier: bool = True, only_if_unchanged: bool = False) -> str:
        """Write the build, and watch that file from now on. Returns a warning if no earlier version could be kept."""
        with locked(path):
            if only_if_unchanged and self.has_changed():
                raise InputError("The file has changed on disk")
            if build.stayed_home and real_path(path) != self.path and fingerprint(path) and path.stat().st_size:
                message = (
                    "was not replaced. This character came out of a PDF and lacks what stayed home, "
                    "which that file may still have. Save under a new name"
                )
                raise InputError(message, path)
            warning = write_build(build, path, keep_earlier)
            self.follow(path)
        return warning

    def _look(self) -> None:
        if self.path and self.path.exists():
            self._watcher.addPath(str(self.path))  # an editor that replaces the file ends the old watch
        if self.has_changed():
            self.changed.emit()
