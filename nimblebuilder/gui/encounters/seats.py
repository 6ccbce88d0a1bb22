"""A party's heroes in play. One who has a tab is played through it, and any other through a document of our own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.party import OpenDocument, PartyFile
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play.companions import as_themselves
from nimblebuilder.play.session import PlaySession


class Seats(QObject):
    """Heroes go by how the party's file names them. `faults` says why any is missing."""

    changed = Signal()
    said = Signal(str)

    def __init__(self, parent: QObject, opened: OpenDocument, library: Callable[[], Library]) -> None:
        super().__init__(parent)
        self._opened, self._library = opened, library
        self._paths: dict[str, Path] = {}
        self._own: dict[Path, Document] = {}
        self._controllers: dict[str, PlayController] = {}
        self._last: dict[str, PlaySession] = {}
        self.faults: dict[str, str] = {}

    def seat(self, party: PartyFile | None) -> None:
        """Everyone is read afresh."""
        self.leave()
        self._paths = dict(zip(party.party.members, party.paths, strict=True)) if party else {}
        self.faults = {}

    def sessions(self) -> dict[str, PlaySession]:
        found = {}
        for member in (member for member in self._paths if member not in self.faults):
            try:
                found[member] = as_themselves(self._controller(member).session)
            except InputError as error:
                self.faults[member] = str(error)
        self._last = found
        return found

    def follow(self, member: str, old: PlaySession, new: PlaySession) -> None:
        if member in self._last:
            self._controller(member).follow(old, new)

    def _controller(self, member: str) -> PlayController:
        """When a hero's tab opens or closes, their turn goes on in the other document."""
        document, known = self._document(self._paths[member]), self._controllers.get(member)
        if known is None or not isValid(known) or known.document is not document:
            known = self._controllers[member] = PlayController.of(document)
            if (last := self._last.get(member)) and not known.undo.count():
                known.follow(known.session, replace(known.session, turn=last.turn))
            for signal in (known.changed, document.changed):
                signal.connect(self.changed)
        return known

    def _document(self, path: Path) -> Document:
        if shown := self._opened(path):
            self._close(path)
            return shown
        if path not in self._own:
            document = self._own[path] = Document(open_file(path, self._library())[0], path)
            document.setParent(self)
            document.said.connect(self.said)
            document.changed_on_disk.connect(lambda: self._read_again(document))
        return self._own[path]

    def _read_again(self, document: Document) -> None:
        try:
            if not document.modified:
                document.reload()
        except InputError as error:
            self.said.emit(str(error))

    def _close(self, path: Path) -> None:
        """One whose play could not be saved keeps its autosave, and comes back at the next start."""
        if document := self._own.pop(path, None):
            document.save_play()
            if not document.modified:
                document.close()
                document.deleteLater()

    def leave(self) -> None:
        for path in [*self._own]:
            self._close(path)
