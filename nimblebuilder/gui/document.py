"""One open character: its build, its undo history, its file and its autosave."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import write_build
from nimblebuilder.files import InputError, Json, home, make_folder, read_bytes
from nimblebuilder.gui.autosave import Autosave
from nimblebuilder.gui.widgets import literal
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.carry import Opened, open_build, with_homebrew

AUTOSAVES = "autosave"
UNDO_LIMIT = 1000


def characters_folder() -> Path:
    return make_folder(home() / "characters")


def file_name(name: str, suffix: str) -> str:
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', " ", name).encode()[:100].decode(errors="ignore").strip(" .")
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    return f"{' '.join(stem.split()) or 'Character'}{' character' if reserved else ''}{suffix}"


class Edit(QUndoCommand):
    """Swaps one whole state for another. Edits with the same `run`, such as keystrokes in one field, undo together."""

    def __init__(self, show: Callable[[Any], None], text: str, before: object, after: object, run: str) -> None:
        super().__init__(literal(text))
        self._show, self._before, self._after, self._run = show, before, after, run

    def id(self) -> int:
        return 1 if self._run else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other._run != self._run:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)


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
            {"path": str(self.path or ""), "character": with_homebrew(self.character).data} if self.modified else None
        )
