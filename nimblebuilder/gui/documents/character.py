"""One open character: its build, its undo history, its file and its autosave.

The builder's edits wait for Save, and steps of play are saved at once. So there are two builds: the one in the window,
and the stored one, which is the last that was saved with every step of play since. Play writes only the stored one.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.changes import apply_change
from nimblebuilder.builds.store import build_from
from nimblebuilder.editing.homebrew import with_homebrew, with_new_homebrew
from nimblebuilder.editing.opening import Opened, open_build, open_file
from nimblebuilder.files import InputError, Json
from nimblebuilder.gui.documents.autosave import OF_CHARACTERS, Autosave, saved_path
from nimblebuilder.gui.documents.character_file import CharacterFile
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Change
from nimblebuilder.gui.documents.shelf import note_recent, unused_path
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.renamed import with_current_ids
from nimblebuilder.storage.locking import locked

PLAY_SAVED_MS = 100  # after the click has shown its result

PackChoice = Callable[[Build, str, Library], Build]  # `keep_copy` or `follow_table`


class Document(QObject):
    """What every view of one character shares. Each edit goes through it, and it signals the change."""

    changed = Signal()
    changed_on_disk = Signal()
    notices_changed = Signal()
    reloaded = Signal()
    saved = Signal()
    said = Signal(str)  # something for the status bar
    section_wanted = Signal(str)
    books_wanted = Signal()
    house_rules_wanted = Signal()
    import_wanted = Signal()  # of this character's file, again

    def __init__(self, opened: Opened, path: Path | None = None) -> None:
        super().__init__()
        self.usual = opened.character  # with no effect on. It may lag behind play, which `character` never does.
        self.build = self._stored = opened.character.build
        self.notices, self.carried = opened.notices, opened.carried
        self._installed = opened.installed or opened.character.library
        self.record: Callable[[str, Build], object] | None = None  # takes the edits while the character is played
        self.imported_from: Path | None = None  # known only while the tab is open
        self.exports_backup = False  # never saved, so that no later PDF is a backup by surprise
        self.is_closed = False
        self.rng = random.Random()
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self._played: Character | None = None
        self._under_way: Character | None = None
        self._file = CharacterFile(self, path)
        self._file.changed.connect(self.changed_on_disk)
        self._stored_is_in_no_file = False
        self._play_unsaved = False
        self._file_holds_only_play = False  # then it needs no earlier version when play writes it again
        self._saving_play = QTimer(self, singleShot=True, interval=PLAY_SAVED_MS)
        self._saving_play.timeout.connect(self.save_play)
        self.autosave = Autosave(self, OF_CHARACTERS, self._unsaved)
        self.autosave.failed.connect(self.said)

    @staticmethod
    def recovered(data: Any, file: Path, library: Library) -> Document:
        """From what `_unsaved` gave."""
        data = data if isinstance(data, dict) else {}
        opened = open_build(build_from(data.get("character"), file), library, file)
        stored = build_from(data["stored"], file) if "stored" in data else None
        document = Document(opened, saved_path(data.get("path")))
        document._resume(stored, data.get("began_from"))
        return document

    def _resume(self, stored: Build | None, began_from: str | None) -> None:
        self._stored, self._file.seen = stored or self._stored, began_from
        self.mark_unsaved()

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

    @property
    def path(self) -> Path | None:
        return self._file.path

    @property
    def title(self) -> str:
        return "Unnamed" if is_blank(self.build.name) else self.build.name.strip()

    @property
    def modified(self) -> bool:
        """Whether closing would lose anything."""
        is_play_stuck = self._play_unsaved and not self.is_about_to_save
        return self._stored_is_in_no_file or is_play_stuck or not _same_decisions(self.build, self._stored)

    @property
    def is_about_to_save(self) -> bool:
        """Whether a step of play is waiting for its moment to be written."""
        return self._saving_play.isActive()

    def roller(self, sides: int) -> int:
        return self.rng.randint(1, sides)

    # Changing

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
            self.undo.push(Change(self._apply_edit, text, self.build, build, run))
        return True

    def _apply_edit(self, old: Build, new: Build) -> None:
        build = apply_change(self.build, old, new)
        if (old.packs, old.own_copies) == (new.packs, new.own_copies):
            self._become(resolve(build, self.library))
        else:
            self._reopen(build)
        self.autosave.soon()
        self.changed.emit()

    def play(self, old: Build, new: Build) -> None:
        """A step of play, or its undoing. The builder is not told, and the file is saved in a moment."""
        self._store(old, new)
        self.build = apply_change(self.build, old, new)

    def choose_for_pack(self, text: str, choice: PackChoice, pack_id: str) -> None:
        """The owner's word on a carried copy. It is saved at once, as a step of play is."""
        build = choice(self.build, pack_id, self._installed)
        self.undo.push(Change(self._apply_choice, text, self.build, build))

    def _apply_choice(self, old: Build, new: Build) -> None:
        if self.path:
            self._store(old, new)
        self._apply_edit(old, new)

    def _store(self, old: Build, new: Build) -> None:
        if _same_decisions(self.build, self._stored) and self.build.packs == self._stored.packs:
            self._stored = apply_change(self.build, old, new)
        else:
            self._stored = apply_change(self._stored, old, new, insist=True)
        self._play_unsaved = True
        self._saving_play.start()

    def use_library(self, library: Library) -> None:
        """The character first takes a copy of what they used, so a pack that has gone or changed costs nothing."""
        installed, stored = self._installed, with_new_homebrew(resolve(self._stored, self.library))
        self._installed = library
        try:
            self._reopen(with_new_homebrew(self.character))
        except InputError:
            self._installed = installed
            raise
        self._stored = with_current_ids(stored, self.usual.catalog)
        self.changed.emit()

    def resolve_again(self) -> None:
        """So that every view works its words out afresh."""
        self._become(resolve(replace(self.build), self.library))
        self.changed.emit()

    def _become(self, character: Character) -> None:
        self.usual, self.build = character, character.build

    def _reopen(self, build: Build) -> None:
        """Weigh its copies against the installed packs again."""
        opened = open_build(replace(build, set_aside=()), self._installed, self.path or Path(self.title))
        self._become(opened.character)
        self.notices, self.carried = opened.notices, opened.carried
        self.notices_changed.emit()

    # The file

    def save(self, path: Path) -> str:
        """Write everything to the file. Returns a warning if no earlier version could be kept."""
        self._stored, warning = self._write_all(path)
        self._become(resolve(self._stored, self.library))
        self._file_holds_only_play = False
        self.undo.setClean()  # so that typing before and after it undo apart
        self._note_saved()
        self.changed.emit()
        return warning

    def _write_all(self, path: Path) -> tuple[Build, str]:
        play = self.played.build.play  # without any effect whose source has gone
        build = replace(with_homebrew(self.character), play=play)
        return build, self._file.write(build, path)

    def save_play(self) -> None:
        """Write only what play has changed.

        One that has no file gets one in the user's folder. A file that another program changed is left alone.
        """
        self._saving_play.stop()
        if not self._play_unsaved:
            return
        is_new = self.path is None
        try:
            if self.path is None:
                self._stored, warning = self._write_all(unused_path(self.title))
                self.build = self._stored
            else:
                stored = with_new_homebrew(resolve(self._stored, self.library))
                warning = self._file.write(stored, self.path, not self._file_holds_only_play, only_if_unchanged=True)
                self._stored = stored
        except (InputError, OSError) as error:
            self.said.emit(f"Play is not saved to the character's file, but is kept safe for now. {error}")
            self.autosave.write()
            self.saved.emit()
            return
        self._file_holds_only_play = True
        self._note_saved()
        if is_new and self.path:
            note_recent(self.path)
        if is_new or warning:
            self.said.emit(f"Play is saved as you go, in {self.path}. {warning}".strip())

    def _note_saved(self) -> None:
        self._play_unsaved = self._stored_is_in_no_file = False
        self.autosave.write()
        self.saved.emit()

    def mark_unsaved(self) -> None:
        """Closing will ask, though nothing was edited: no file holds this character as they are."""
        self._stored_is_in_no_file = True
        self.autosave.soon()
        self.saved.emit()

    def differs_on_disk(self) -> bool:
        return self._file.has_changed()

    def keep_mine(self) -> None:
        """What another program wrote gives way at the next save, and becomes an earlier version."""
        assert self.path
        self._file.follow(self.path)
        self._file_holds_only_play = False
        self.mark_unsaved()
        self.save_play()

    def reload(self) -> None:
        """Take what is in the file now. Undo in the builder brings back what was in the window."""
        assert self.path
        with locked(self.path):
            build = open_file(self.path, self._installed)[0].character.build
            self._file.follow(self.path)
        if build != self.build:
            self.undo.push(Change(self._apply_edit, "Reload", self.build, build))
        self._stored, self._file_holds_only_play = self.build, False
        self._note_saved()
        self.reloaded.emit()

    def close(self) -> None:
        self.is_closed = True
        self._saving_play.stop()
        self.autosave.close()

    def keep_under_way(self, character: Character | None) -> None:
        """What an open dialog would make of it, to come back after a crash. None when the dialog has closed."""
        self._under_way = character
        self.autosave.soon()

    def _unsaved(self) -> Json | None:
        if not (self.modified or self._play_unsaved or self._under_way):
            return None
        return {
            "path": str(self.path or ""),
            "began_from": self._file.seen,
            "character": with_homebrew(self._under_way or self.character).as_json(),
            "stored": self._stored.as_json(),
        }


def _same_decisions(first: Build, second: Build) -> bool:
    """Copies of packs are left out, as they follow from the decisions."""
    return first is second or replace(first, packs=()) == replace(second, packs=())
