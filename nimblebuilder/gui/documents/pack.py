"""One open pack: its draft, its undo history, its file and its autosave."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.files import InputError, Json, read_bytes
from nimblebuilder.gui.documents.autosave import Autosave
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Edit
from nimblebuilder.packs.draft import Draft, DraftEntry
from nimblebuilder.packs.installed import free_path
from nimblebuilder.packs.pack import pack_files

AUTOSAVES = "autosave/packs"
HEAD = -1  # in place of an entry's index: the pack's own name and details


class PackDocument(QObject):
    """`index` is the entry being looked at. Undo returns to the entry that it changes."""

    changed = Signal()

    def __init__(self, draft: Draft, path: Path | None = None) -> None:
        super().__init__()
        self.draft, self.path, self.index = draft, path, HEAD
        self.saved_ids: set[str] = set()  # those that a character may have used
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.autosave = Autosave(self, AUTOSAVES, self._unsaved)
        self._remember()
        if path is None:
            self.undo.resetClean()

    @staticmethod
    def recovered(data: Json, file: Path) -> PackDocument:
        draft, homes = Draft.of(data.get("pack"), file), data.get("files", [])
        entries = tuple(DraftEntry(entry.data, home) for entry, home in zip(draft.entries, homes, strict=False))
        path = Path(data["path"]) if data.get("path") else None
        others = Draft.read(path).others if path and path.is_dir() else {}
        entries = tuple(entry if entry.file in others else DraftEntry(entry.data) for entry in entries)
        document = PackDocument(Draft(draft.head, entries, others), path)
        document.undo.resetClean()
        return document

    @property
    def modified(self) -> bool:
        return not self.undo.isClean()

    def _unsaved(self) -> Json | None:
        files = [entry.file for entry in self.draft.entries]
        return {"path": str(self.path or ""), "pack": self.draft.as_one(), "files": files} if self.modified else None

    def edit(self, text: str, draft: Draft, index: int | None = None, run: str = "") -> None:
        after = draft, self.index if index is None else index
        self.undo.push(Edit(self._show, text, (self.draft, self.index), after, run))

    def _show(self, state: tuple[Draft, int]) -> None:
        self.draft, self.index = state
        self.autosave.soon()
        self.changed.emit()

    def _read_disk(self) -> list[bytes]:
        try:
            return [read_bytes(file) for file in pack_files(self.path)] if self.path else []
        except InputError:
            return []

    def _remember(self) -> None:
        self._on_disk = self._read_disk()
        self.saved_ids |= self.draft.ids if self.path else set()

    def differs_on_disk(self) -> bool:
        return bool(self.path and self.path.exists()) and self._read_disk() != self._on_disk

    def reload(self) -> None:
        """Take what is on disk. Undo brings back what was in the window."""
        assert self.path
        draft = Draft.read(self.path)
        self.edit("Reload", draft, min(self.index, len(draft.entries) - 1))
        self._remember()
        self.undo.setClean()

    def save(self) -> None:
        path = self.path or free_path(self.draft.id or "pack")
        self.draft.save(path)
        self.path = path
        self._remember()
        self.undo.setClean()
        self.autosave.write()
