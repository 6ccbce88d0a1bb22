"""One open pack: its draft, its undo history, its files and its autosave."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field, structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.files import InputError, Json, digest, fingerprint
from nimblebuilder.gui.documents.autosave import OF_PACKS, Autosave, saved_path
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Change
from nimblebuilder.packs.drafts.draft import EditedEntry, PackDraft, field_of
from nimblebuilder.packs.loading.installed import free_path
from nimblebuilder.packs.loading.pack import pack_files

HEAD = -1  # in place of an entry's index: the pack's own name and details


class _Autosaved(Struct):
    """An unsaved pack, as its autosave has it.

    `files` names the file of each entry. Format 1 had none of the last three.
    """

    pack: Json
    path: Any = ""
    files: list[str] = field(default_factory=list)
    began_from: dict[str, str] | None = None
    written: dict[str, str] = field(default_factory=dict)
    untaken: dict[str, str] = field(default_factory=dict)


class PackDocument(QObject):
    """One pack that is open in the editor, with its undo history.

    `index` is the entry being looked at. Undo returns to the entry that it changes. A save writes only the files that
    have been edited here, so it cannot undo a change to any other.
    """

    changed = Signal()

    def __init__(self, draft: PackDraft, path: Path | None = None) -> None:
        super().__init__()
        self.draft, self.path, self.index = draft, path, HEAD
        self.saved_ids: set[str] = set()  # those that a character may have used
        self.untaken: dict[str, str] = {}  # text of the JSON tab that does not parse, by `place`
        self._written: dict[str, str] | None = None
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.autosave = Autosave(self, OF_PACKS, self._unsaved)
        self._remember()
        if path is None:
            self.undo.resetClean()

    @staticmethod
    def recovered(data: Any, file: Path) -> PackDocument:
        kept = msgspec.convert(data, _Autosaved)
        draft, path = PackDraft.of(kept.pack, file), saved_path(kept.path)
        homes = kept.files if len(kept.files) == len(draft.entries) else [""] * len(draft.entries)
        entries = [EditedEntry(entry.data, home) for entry, home in zip(draft.entries, homes, strict=True)]
        if path and path.is_dir():
            draft, path = _rejoined(replace(draft, entries=tuple(entries)), path, {*homes, *kept.written})
        elif any(homes) or (path and not path.exists()):
            path = None
        document = PackDocument(draft, path)
        document._resume(kept)
        return document

    def _resume(self, kept: _Autosaved) -> None:
        """Go on from the files as they were before the crash, so that any change since is noticed."""
        known = {"", *kept.files, *kept.written}
        self._on_disk |= {name: (kept.began_from or {}).get(name, "") for name in known}
        self._written = {
            name: kept.written.get(name, "") if name in known else now for name, now in self._contents().items()
        }
        self.untaken = kept.untaken
        self.undo.resetClean()

    @property
    def modified(self) -> bool:
        return not self.undo.isClean()

    @property
    def place(self) -> str:
        """Names the entry that is being looked at, in a way that outlasts adding and deleting others."""
        return "" if self.index == HEAD else field_of(self.draft.entries[self.index].data, "id") or f"#{self.index}"

    def hold_text(self, text: str | None) -> None:
        """None: there is no longer any for this entry."""
        if text is None:
            self.untaken.pop(self.place, None)
        else:
            self.untaken[self.place] = text
        self.autosave.soon()

    def _unsaved(self) -> Json | None:
        if not (self.modified or self.untaken):
            return None
        files = [entry.file for entry in self.draft.entries]
        kept = _Autosaved(
            self.draft.as_one(), str(self.path or ""), files, self._on_disk, self._last_written(), self.untaken
        )
        return structs.asdict(kept)

    def edit(self, text: str, draft: PackDraft, index: int | None = None, run: str = "") -> None:
        after = draft, self.index if index is None else index
        self.undo.push(Change(self._show, text, (self.draft, self.index), after, run))

    def _show(self, _: tuple[PackDraft, int], state: tuple[PackDraft, int]) -> None:
        self.draft, self.index = state
        self.autosave.soon()
        self.changed.emit()

    def _fingerprints(self) -> dict[str, str]:
        """Of each file on disk, by the name that `Draft.files` gives it."""
        if self.path is None:
            return {}
        try:
            first, *others = pack_files(self.path)
        except InputError:
            return {}
        return {
            "": fingerprint(first),
            **{file.relative_to(self.path).as_posix(): fingerprint(file) for file in others},
        }

    def _contents(self, draft: PackDraft | None = None) -> dict[str, str]:
        files = (draft or self.draft).files(self.path) if self.path else {}
        return {name: digest(data) for name, data in files.items()}

    def _remember(self) -> None:
        self._on_disk, self._as_saved = self._fingerprints(), self.draft
        self._written = None
        self.saved_ids |= self.draft.ids if self.path else set()

    def _last_written(self) -> dict[str, str]:
        """A digest of each of the draft's files, as of the last save. A large pack opens sooner without it."""
        if self._written is None:
            self._written = self._contents(self._as_saved)
        return self._written

    def _edited(self) -> list[str]:
        return [name for name, now in self._contents().items() if now != self._last_written().get(name)]

    def differs_on_disk(self) -> bool:
        return bool(self.path and self.path.exists()) and self._fingerprints() != self._on_disk

    def would_overwrite(self) -> list[str]:
        """The files that a save would write, and that something else has changed."""
        if self.path is None or not self.differs_on_disk():
            return []
        now, folder = self._fingerprints(), self.path.is_dir()
        names = [
            name
            for name in (self._edited() if folder else [""])
            if now.get(name, "") not in ("", self._on_disk.get(name))
        ]
        return [name or ("pack.json" if folder else self.path.name) for name in names]

    def reload(self) -> None:
        """Take what is on disk. Undo brings back what was in the window."""
        assert self.path
        draft = PackDraft.read(self.path)
        self.edit("Reload", draft, min(self.index, len(draft.entries) - 1))
        self._remember()
        self.undo.setClean()

    def save(self) -> str:
        """Write the pack. Returns a warning if no earlier version could be kept."""
        if self.path is None or (self.path.suffix.lower() != ".json" and not self.path.is_dir()):
            self.path, self._on_disk = free_path(self.draft.id or "pack"), {}
        edited = self._edited() if self.path.is_dir() else [""]
        before = self._on_disk
        warning = self.draft.save(self.path, edited)
        self._remember()
        self._on_disk = {**before, **{name: now for name, now in self._on_disk.items() if name in edited}}
        self.undo.setClean()
        self.autosave.write()
        return warning


def _rejoined(draft: PackDraft, folder: Path, known: Set[str]) -> tuple[PackDraft, Path | None]:
    """A recovered draft, with the files that its folder has gained since. If the folder is no pack now, it is new."""
    try:
        disk = PackDraft.read(folder)
    except InputError:
        return replace(draft, entries=tuple(EditedEntry(entry.data) for entry in draft.entries)), None
    gone: dict[str, Any] = {name: [] for name in known - {""} if name not in disk.others}
    added = [entry for entry in disk.entries if entry.file not in known and entry.file]
    return PackDraft(draft.head, (*draft.entries, *added), {**disk.others, **gone}, disk.unread), folder
