"""One character's play: the session as it stands, its own undo history, and the step that was last refused."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.changes import apply_change
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Change
from nimblebuilder.play.companions import as_companion, as_themselves
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import Turn

Step = Callable[[PlaySession], PlaySession]


@dataclass(frozen=True)
class Refusal:
    """A step that the rules did not allow, and the way to take it `anyway`."""

    name: str
    reason: str
    anyway: Step | None


@dataclass(frozen=True)
class _Moment:
    """A session, and the document's build that it stands for. That may have effects on that have lost their source."""

    session: PlaySession
    build: Build


class PlayController(QObject):
    """The turn and the log last as long as the tab. All else is in the build, which the document saves."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document, self.roller = document, document.roller
        self.undo = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.refusal: Refusal | None = None
        self.stacks, self.extra = 0, 0  # the player's own advantage, and what helps, for the next roll
        self._now = _Moment(PlaySession.of(document.character, Turn()), document.build)
        document.reloaded.connect(self.undo.clear)  # its steps were taken in another version

    @staticmethod
    def of(document: Document) -> PlayController:
        """A document has one, which Play and the GM's fight share."""
        return document.findChild(PlayController) or PlayController(document)

    @property
    def session(self) -> PlaySession:
        """With whatever the builder has changed since."""
        old, document = self._now.session, self.document
        if self._now.build is not document.build or old.character.library is not document.library:
            session = as_themselves(old).with_build(document.build, document.library)
            if old.owner and old.build.creature:
                session = replace(as_companion(session, old.build.creature.key), turn=old.turn)
            self._now = _Moment(session, document.build)
        return self._now.session

    def do(self, name: str, step: Step, anyway: Step | None = None) -> bool:
        """Take a step of play, which can be undone.

        If the rules refuse it, the player is told why and may take `anyway` instead.
        """
        before = self.session
        try:
            after = step(before)
        except RefusedError as error:
            self.refusal = Refusal(name, str(error), anyway)
            self.changed.emit()
            return False
        if any(note.rolls for note in after.log[-1:]) and after.log is not before.log:
            self.stacks = self.extra = 0
        self.undo.push(Change(self._apply, name, self._now, _Moment(after, after.saved)))
        return True

    def follow(self, old: PlaySession, new: PlaySession) -> None:
        """Take a step that was made elsewhere, and that is undone there. What has been played here since stays."""
        now = as_themselves(self.session)
        if now.build is not old.build:
            new = replace(now.with_build(apply_change(now.build, old.build, new.build)), turn=new.turn)
        self._apply(self._now, _Moment(new, self._now.build if new.build is now.build else new.build))

    def overrule(self) -> None:
        if (refusal := self.refusal) and refusal.anyway:
            self.do(refusal.name, refusal.anyway)

    def dismiss(self) -> None:
        self.refusal = None
        self.changed.emit()

    def record(self, text: str, build: Build) -> None:
        """An edit from one of the builder's pages, such as loot, becomes a step of play."""
        self.do(text, lambda session: as_themselves(session).with_build(build).noted(text))
        self.document.changed.emit()

    def _apply(self, old: _Moment, new: _Moment) -> None:
        self._now, self.refusal = new, None
        if old.build is not new.build or self.document.path is None:
            self.document.play(old.build, new.build)
        self.changed.emit()
