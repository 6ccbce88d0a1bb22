"""One open character: its build, its undo history, its file and its autosave."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import build_from, write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import Opened, open_build
from nimblebuilder.files import InputError, Json, fingerprint, real_path
from nimblebuilder.gui.documents.autosave import OF_CHARACTERS, Autosave, saved_path
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Move
from nimblebuilder.gui.documents.shelf import note_recent, unused_path
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve

if TYPE_CHECKING:
    from nimblebuilder.exchange.characters.report import Report

PLAY_SAVED_MS = 100  # after the click has shown its result


class Document(QObject):
    changed = Signal()
    changed_on_disk = Signal()
    saved = Signal()
    said = Signal(str)  # something for the status bar
    section_wanted = Signal(str)
    books_wanted = Signal()
    file_wanted = Signal(Path)

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        super().__init__()
        self.usual = opened.character  # with no effect on. It may lag behind play, which `character` never does.
        self.build = opened.character.build
        self.record: Callable[[str, Build], object] | None = None  # takes the edits while the character is played
        self._played: Character | None = None
        self._play_unsaved = self._play_saved_before = False
        self._saving_play = QTimer(self, singleShot=True, interval=PLAY_SAVED_MS)
        self._saving_play.timeout.connect(self.save_play)
        self.notices, self.differing = opened.notices, opened.differing
        self.imported: tuple[Path, Report] | None = None  # from where, and with what result
        self._under_way: Character | None = None
        self.rng = random.Random()
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.path: Path | None = None
        self._on_disk: str | None = ""  # the fingerprint of the file that these edits began from, if it is known
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look_at_disk)
        self.autosave = Autosave(self, OF_CHARACTERS, self._unsaved)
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
    def character(self) -> Character:
        if self.usual.build is not self.build:
            self._become(resolve(self.build, self.library))
        return self.usual

    @property
    def played(self) -> Character:
        """With the effects that are on."""
        if not self.build.play.active:
            return self.character
        if not (self._played and self._played.build is self.build and self._played.library is self.library):
            self._played = resolve(self.build, self.library, played=True)
        return self._played

    @property
    def library(self) -> Library:
        return self.usual.library

    def _become(self, character: Character) -> None:
        self.usual, self.build = character, character.build

    @property
    def title(self) -> str:
        return "Unnamed" if is_blank(self.build.name) else self.build.name.strip()

    @property
    def modified(self) -> bool:
        return not self.undo.isClean() or (self._play_unsaved and not self._saving_play.isActive())

    def roller(self, sides: int) -> int:
        return self.rng.randint(1, sides)

    def edit(self, text: str, make: Build | Callable[[], Build | None], run: str = "") -> bool:
        try:
            build = make if isinstance(make, Build) else make()
        except InputError as error:
            self.said.emit(str(error))
            return False
        if build is None or build == self.build:
            return False
        if self.record:
            self.record(text, build)
        else:
            self.undo.push(Move(self._move, text, self.build, build, run))
        return True

    def _move(self, old: Build, new: Build) -> None:
        self._become(resolve(new if self.build is old else self.build.following(old, new), self.library))
        self.autosave.soon()
        self.changed.emit()

    def play(self, build: Build) -> None:
        """A step of play. The builder is not told, and the file is saved in a moment."""
        self.build, self._play_unsaved = build, True
        self._saving_play.start()

    def save_play(self) -> None:
        """One that has no file gets one in the user's folder. A file that another program changed is left alone."""
        self._saving_play.stop()
        if not self._play_unsaved:
            return
        try:
            if self.differs_on_disk():
                raise InputError("The file has changed on disk")
            is_new, path = self.path is None, self.path or unused_path(self.title)
            warning = self._write(path, keep_earlier=not self._play_saved_before)
        except (InputError, OSError) as error:
            self.said.emit(f"Play is not saved to the character's file, but is kept safe for now. {error}")
            self.autosave.write()
            self.saved.emit()
            return
        self._play_saved_before = True
        if is_new:
            note_recent(path)
        if is_new or warning:
            self.said.emit(f"Play is saved as you go, in {path}. {warning}".strip())

    def use_library(self, library: Library, prefer_carried: Collection[str] = (), build: Build | None = None) -> None:
        opened = open_build(build or self.build, library, self.path or Path(self.title), prefer_carried)
        self._become(opened.character)
        self.notices, self.differing = opened.notices, opened.differing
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
        self._become(resolve(self.build, character.library))
        self.edit("Reload", character.build)
        self._remember(self.path)
        self._play_unsaved = self._play_saved_before = False
        self.undo.setClean()

    def save(self, path: Path) -> str:
        """Gives a warning, or nothing."""
        warning = self._write(path, keep_earlier=True)
        self.changed.emit()
        return warning

    def _write(self, path: Path, keep_earlier: bool) -> str:
        warning = write_build(with_homebrew(self.character), path, keep_earlier)
        self._remember(path)
        self._play_unsaved = False
        self.undo.setClean()
        self.autosave.write()
        self.saved.emit()
        return warning

    def close(self) -> None:
        self._saving_play.stop()
        self.autosave.close()

    def keep_under_way(self, character: Character | None) -> None:
        """What an open dialog would make of it, to come back after a crash. None when the dialog has closed."""
        self._under_way = character
        self.autosave.soon()

    def _unsaved(self) -> Json | None:
        if not (self.modified or self._play_unsaved or self._under_way):
            return None
        character = with_homebrew(self._under_way or self.character).as_json()
        return {"path": str(self.path or ""), "began_from": self._on_disk, "character": character}
