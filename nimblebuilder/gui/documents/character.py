"""One open character: its build, its undo history, its file and its autosave."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import build_from, write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import Opened, open_build
from nimblebuilder.files import InputError, Json, fingerprint, real_path
from nimblebuilder.gui.documents.autosave import Autosave, saved_path
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Edit
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve

if TYPE_CHECKING:
    from nimblebuilder.exchange.characters.report import Report

AUTOSAVES = "autosave"


class Document(QObject):
    changed = Signal()
    changed_on_disk = Signal()
    said = Signal(str)  # something for the status bar
    section_wanted = Signal(str)
    books_wanted = Signal()
    file_wanted = Signal(Path)

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        super().__init__()
        self.character: Character = opened.character
        self.notices, self.differing = opened.notices, opened.differing
        self.imported: tuple[Path, Report] | None = None  # from where, and with what result
        self._under_way: Character | None = None
        self.rng = random.Random()
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.path: Path | None = None
        self._on_disk: str | None = ""  # the fingerprint of the file that these edits began from, if it is known
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look_at_disk)
        self.autosave = Autosave(self, AUTOSAVES, self._unsaved)
        self.autosave.failed.connect(self.said)
        if path:
            self._remember(path)

    @staticmethod
    def recovered(data: Any, file: Path, library: Library) -> Document:
        data = data if isinstance(data, dict) else {}
        opened = open_build(build_from(data.get("character"), file), library, file)
        document = Document(opened, saved_path(data.get("path")))
        document._on_disk = data.get("began_from")
        document.undo.resetClean()
        return document

    @property
    def build(self) -> Build:
        return self.character.build

    @property
    def title(self) -> str:
        return "Unnamed" if is_blank(self.build.name) else self.build.name.strip()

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

    def _remember(self, path: Path) -> None:
        self.path = real_path(path)
        self._on_disk = fingerprint(self.path)
        if self._watcher.files():
            self._watcher.removePaths(self._watcher.files())
        if os.path.exists(self.path):
            self._watcher.addPath(str(self.path))

    def differs_on_disk(self) -> bool:
        return self.path is not None and fingerprint(self.path) != self._on_disk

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

    def save(self, path: Path) -> str:
        """Gives a warning, or nothing."""
        warning = write_build(with_homebrew(self.character), path)
        self._remember(path)
        self.undo.setClean()
        self.autosave.write()
        self.changed.emit()
        return warning

    def keep_under_way(self, character: Character | None) -> None:
        """What an open dialog would make of it, to come back after a crash. None when the dialog has closed."""
        self._under_way = character
        self.autosave.soon()

    def _unsaved(self) -> Json | None:
        if not (self.modified or self._under_way):
            return None
        character = with_homebrew(self._under_way or self.character).as_json()
        return {"path": str(self.path or ""), "began_from": self._on_disk, "character": character}
