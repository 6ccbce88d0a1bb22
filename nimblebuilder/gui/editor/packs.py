"""The installed packs, kept up to date with the disk, and the editors that are open on them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from nimblebuilder.files import InputError, make_folder, real_path
from nimblebuilder.gui.documents.autosave import OF_PACKS, Autosave, recover_all
from nimblebuilder.gui.documents.shelf import changed_at
from nimblebuilder.gui.widgets.dialogs import explaining, move_to_trash
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.installed import free_path, packs_folder, set_books_off, set_enabled
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import pack_files, read_pack
from nimblebuilder.storage import earlier

if TYPE_CHECKING:
    from nimblebuilder.gui.documents.pack import PackDocument
    from nimblebuilder.gui.documents.roster import KnownCharacter, OpenDocuments
    from nimblebuilder.gui.editor.window import PackEditor
    from nimblebuilder.packs.drafts.draft import PackDraft

RELOAD_MS = 300
PROGRESS_STEP = 500


def _stamps() -> dict[str, int]:
    paths = [make_folder(packs_folder()), *packs_folder().rglob("[!.]*")]
    shown = (path for path in paths if not any(part.startswith(".") for part in path.relative_to(paths[0]).parts))
    return {str(path): 0 if os.path.isdir(path) else changed_at(path) for path in shown if os.path.exists(path)}


class Packs(QObject):
    """Owns the library of the main window, and signals when it is loaded anew."""

    changed = Signal()

    def __init__(self, parent: QWidget, library: Library, documents: OpenDocuments) -> None:
        super().__init__(parent)
        self.library, self.window, self.documents = library, parent, documents
        self.in_front = parent
        self.editors: list[PackEditor] = []
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=RELOAD_MS)
        self._timer.timeout.connect(self._look_at_disk)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda _: self._timer.start())
        self._watch()

    def _watch(self) -> None:
        self._stamps = _stamps()
        self._watcher.addPaths(list(self._stamps))

    def _look_at_disk(self) -> None:
        if _stamps() != self._stamps:
            self.reload()

    def reload(self, in_front: QWidget | None = None) -> None:
        """Any progress is shown over the window that is `in_front`, or the main window would come before it."""
        self.in_front = in_front or QApplication.activeWindow() or self.window
        busy(self.in_front, "Reading the packs…")
        self._watch()
        self.library = self.library.reloaded()
        for editor in self.editors:
            editor.library_changed()
        self.changed.emit()

    def enable(self, path: Path, enabled: bool) -> None:
        with explaining(self.window, "That could not be remembered."):
            set_enabled(path, enabled)
        self.reload()

    def ask_about_new_books(self, before: Library) -> None:
        """Playtests and what is optional start off, whatever the answer. One plain book needs no question."""
        known = {fold(book.name) for book in before.books()}
        new = [book for book in self.library.books() if fold(book.name) not in known]
        if off := [book.name for book in new if book.starts_off]:
            with explaining(self.window, "That could not be remembered."):
                set_books_off([*self.library.books_off, *off])
            self.reload()
        if off or new[1:]:
            self.switch_books("Which books does your table play?")

    def switch_books(self, title: str = "Books for every character") -> None:
        from nimblebuilder.gui.forms.books import choose_books

        off = choose_books(self.window, title, self.library.books(), self.library.books_off)
        if off is not None:
            with explaining(self.window, "That could not be remembered."):
                set_books_off(off)
            self.reload()

    def users(self, pack_id: str) -> list[KnownCharacter]:
        from nimblebuilder.gui.documents.roster import everyone

        return [each for each in everyone(self.documents()) if each.uses(pack_id)]

    def install(self, path: Path) -> str:
        """The pack's name, if it went in. It replaces an older copy, for the characters who use that too."""
        from nimblebuilder.gui.editor.pack_update import PackUpdateDialog, take_up
        from nimblebuilder.packs.drafts.draft import PackDraft

        with explaining(self.window, "This cannot be installed. It has not been changed."):
            busy(self.window, f"Checking {path.name}…")
            pack = read_pack(path)
            if (known := self.library.packs.get(pack.id)) and known.built_in:
                raise InputError(f'its id "{pack.id}" is that of a built-in pack', path)
            draft = PackDraft.read(pack.path)
            old = next((each for each in self.library.installed if each.pack and each.pack.id == pack.id), None)
            if old is None or old.pack is None:
                draft.export(target := free_path(pack.id))
                before = self.library
                self.enable(target, True)
                self.ask_about_new_books(before)
                return pack.name
            if real_path(old.path) == real_path(pack.path):
                return pack.name
            users = self.users(pack.id)
            dialog = PackUpdateDialog(self.window, old.pack, pack, self.library, users)
            is_wanted = dialog.exec()
            dialog.deleteLater()
            if is_wanted and self._replace(old.path, draft):
                take_up(self.window, pack.id, self.library, users)
                return pack.name
        return ""

    def _replace(self, old: Path, draft: PackDraft) -> bool:
        draft.export(target := free_path(draft.id))
        earlier.keep(old, pack_files(old) if old.is_dir() else ())
        if not self.trash(old):
            target.unlink()
            return False
        self.enable(target, True)
        return True

    def trash(self, path: Path) -> bool:
        self._watcher.removePaths(self._watcher.directories())  # Windows does not move a folder that is watched
        moved = move_to_trash(self.window, path)
        self.reload()
        return moved

    def new(self, name: str, requires: Sequence[str]) -> PackEditor:
        from nimblebuilder.gui.documents.pack import PackDocument
        from nimblebuilder.packs.drafts.draft import PackDraft

        taken = {*self.library.packs, *(each.pack.id for each in self.library.installed if each.pack)}
        taken |= {editor.document.draft.id for editor in self.editors}
        return self._open(PackDocument(PackDraft.new(name, list(requires), taken)))

    def edit(self, path: Path) -> PackEditor | None:
        """Raise the pack's editor, or open one. None if it cannot be opened or the user cancels."""
        from nimblebuilder.gui.documents.pack import PackDocument
        from nimblebuilder.packs.drafts.checked_draft import checked
        from nimblebuilder.packs.drafts.draft import PackDraft

        if known := next((editor for editor in self.editors if editor.document.path == path), None):
            known.raise_()
            known.activateWindow()
            return known
        with explaining(self.window, "This pack cannot be opened. It has not been changed."):
            busy(self.window, f"Reading {path.name}…")
            draft = PackDraft.read(path)
            bar = QProgressDialog("Checking the entries…", "Cancel", 0, len(draft.entries), self.window)
            bar.setWindowModality(Qt.WindowModality.ApplicationModal)
            bar.setMinimumDuration(200)
            for done, entry in enumerate(draft.entries):
                checked(entry)
                if done % PROGRESS_STEP == 0:
                    bar.setValue(done)
                    if bar.wasCanceled():
                        break
            editor = None if bar.wasCanceled() else self._open(PackDocument(draft, path))
            bar.reset()
            bar.deleteLater()
            return editor
        return None

    def _open(self, document: PackDocument) -> PackEditor:
        busy(self.window, "Opening the editor…")
        from nimblebuilder.gui.editor.window import PackEditor

        editor = PackEditor(document, lambda: self.library, self.users)
        editor.saved.connect(lambda: self.reload(editor))
        editor.closed.connect(lambda: self._forget(editor))
        self.editors.append(editor)
        editor.show()
        return editor

    def _forget(self, editor: PackEditor) -> None:
        if editor in self.editors:
            self.editors.remove(editor)
            editor.deleteLater()

    def recover(self) -> list[str]:
        """Gives a message for each autosave that is damaged."""
        return recover_all(OF_PACKS, self._bring_back)

    def _bring_back(self, data: Any, file: Path) -> Autosave:
        from nimblebuilder.gui.documents.pack import PackDocument

        document = PackDocument.recovered(data, file)
        try:
            editor = self._open(document)
        except Exception:
            document.autosave.close()
            raise
        editor.statusBar().showMessage("This unsaved work was recovered from the last time that the builder ran.")
        return document.autosave
