"""One open character: its build, its undo history, its file and its autosave."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import Opened, open_build
from nimblebuilder.files import InputError, Json, read_bytes
from nimblebuilder.gui.documents.autosave import Autosave
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Edit
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve

AUTOSAVES = "autosave"


class Document(QObject):
    changed = Signal()
    changed_on_disk = Signal()
    said = Signal(str)  # something for the status bar

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        super().__init__()
        self.character: Character = opened.character
        self.notices, self.differing = opened.notices, opened.differing
        self.rng = random.Random()
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.path: Path | None = None
        self._on_disk: bytes | None = None
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look_at_disk)
        self.autosave = Autosave(self, AUTOSAVES, self._unsaved)
        self.autosave.failed.connect(self.said)
        if path:
            self._remember(path)

    @property
    def build(self) -> Build:
        return self.character.build

    @property
    def title(self) -> str:
        return self.build.name.strip() or "Unnamed"

    @property
    def modified(self) -> bool:
        return not self.undo.isClean()

    def edit(self, text: str, make: Build | Callable[[], Build | None], run: str = "") -> bool:
        try:
            build = make if isinstance(make, Build) else make()
        except InputError as error:
            self.said.emit(str(error))
            return False
        if build is None or build == self.build:
            return False
        self.undo.push(Edit(self.show, text, self.build, build, run))
        return True

    def show(self, build: Build) -> None:
        self.character = resolve(build, self.character.library)
        self.autosave.soon()
        self.changed.emit()

    def use_library(self, library: Library, prefer_carried: Collection[str] = (), build: Build | None = None) -> None:
        opened = open_build(build or self.build, library, self.path or Path(self.title), prefer_carried)
        self.character, self.notices, self.differing = opened.character, opened.notices, opened.differing
        self.changed.emit()

    def _read_disk(self) -> bytes | None:
        try:
            return read_bytes(self.path) if self.path else None
        except InputError:
            return None

    def _remember(self, path: Path) -> None:
        self.path = path.resolve()
        self._on_disk = self._read_disk()
        if self._watcher.files():
            self._watcher.removePaths(self._watcher.files())
        self._watcher.addPath(str(self.path))

    def differs_on_disk(self) -> bool:
        return self._read_disk() != self._on_disk

    def _look_at_disk(self) -> None:
        if self.path and self.path.exists():
            self._watcher.addPath(str(self.path))  # an editor that replaces the file ends the old watch
        if self.differs_on_disk():
            self.changed_on_disk.emit()

    def accept_disk(self, character: Character) -> None:
        """Take what is in the file now. Undo brings back what was in the window."""
        assert self.path
        self.character = resolve(self.build, character.library)
        self.edit("Reload", character.build)
        self._remember(self.path)
        self.undo.setClean()

    def save(self, path: Path) -> None:
        write_build(with_homebrew(self.character), path)
        self._remember(path)
        self.undo.setClean()
        self.autosave.write()
        self.changed.emit()

    def _unsaved(self) -> Json | None:
        return (
            {"path": str(self.path or ""), "character": with_homebrew(self.character).as_json()}
            if self.modified
            else None
        )
