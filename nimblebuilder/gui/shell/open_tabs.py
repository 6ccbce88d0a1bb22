"""Keep the open tabs, with Play's turn and its log, from one run to the next."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from PySide6.QtCore import QLockFile, QObject, QTimer

from nimblebuilder.files import InputError, digest, home, make_folder, read_bytes, write_atomic
from nimblebuilder.gui.shell.opening import open_files
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.storage.litter import remove

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.view import BuilderView

DELAY_MS = 500


class _Play(Struct, frozen=True):
    """What a character's file does not hold. It is only for the `state` of play whose digest this is."""

    state: str
    turn: msgspec.Raw
    log: list[list[str]]  # each is a title, and then its lines
    save_due: int
    scar_due: bool


class _Tab(Struct, frozen=True):
    path: str
    section: str
    is_playing: bool
    is_shown: bool
    play: _Play | None


class OpenTabs(QObject):
    """Of several windows that run at once, only the first has the tabs."""

    def __init__(self, window: CharacterTabs) -> None:
        super().__init__(window)
        self._window, self._file = window, make_folder(home()) / "open-tabs.json"
        self._lock = QLockFile(f"{self._file}.lock")
        self._lock.setStaleLockTime(0)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)
        window.tab_changed.connect(self._timer.start)
        window.undo.indexChanged.connect(lambda _: self._timer.start())
        window.closing.connect(self.close)

    def write(self) -> None:
        if self._lock.isLocked():
            with suppress(InputError):
                tabs = [self._tab(view) for view in self._window.views if view.document.path]
                write_atomic(self._file, msgspec.json.encode(tabs))

    def close(self) -> None:
        self.write()
        self._lock.unlock()

    def _tab(self, view: BuilderView) -> _Tab:
        is_shown = self._window.tabs.currentWidget() is view
        return _Tab(str(view.document.path), view.section.key, view.is_playing, is_shown, _play_of(view))

    def reopen(self) -> None:
        if not self._lock.tryLock(0):
            return
        try:
            tabs = msgspec.json.decode(read_bytes(self._file), type=list[_Tab])
        except (InputError, msgspec.MsgspecError, UnicodeError):
            return  # the characters themselves are on the start page
        remove(self._file)  # so that a character who stops the program does not stop it at every start
        window = self._window
        open_files(window, [Path(tab.path) for tab in tabs if os.path.isfile(tab.path)])
        views = {str(view.document.path): view for view in window.views}
        for tab in tabs:
            if view := views.get(tab.path):
                _restore(view, tab)
        if tabs:
            shown = next((views.get(tab.path) for tab in tabs if tab.is_shown), None)
            window.tabs.setCurrentWidget(shown or window.start)


def _state_of(view: BuilderView) -> str:
    return digest(msgspec.json.encode(view.document.build.as_json().get("play"), order="sorted"))


def _play_of(view: BuilderView) -> _Play | None:
    from nimblebuilder.gui.play.controller import PlayController
    from nimblebuilder.play.companions import as_themselves

    if (controller := view.document.findChild(PlayController)) is None:
        return None
    session = as_themselves(controller.session)
    turn, log = msgspec.Raw(msgspec.json.encode(session.turn)), [[note.title, *note.in_words] for note in session.log]
    return _Play(_state_of(view), turn, log, session.save_due, session.scar_due)


def _restore(view: BuilderView, tab: _Tab) -> None:
    """The log always comes back. The turn does not if the character has been played elsewhere since."""
    from nimblebuilder.gui.play.controller import PlayController
    from nimblebuilder.play.session import LogEntry
    from nimblebuilder.play.turn import Turn

    if any(section.key == tab.section for section in view.model.sections):
        view.go(tab.section)
    if play := tab.play:
        controller = PlayController.of(view.document)
        session = replace(
            controller.session, log=tuple(LogEntry(note[0], tuple(note[1:])) for note in play.log if note)
        )
        if play.state == _state_of(view):
            with suppress(msgspec.MsgspecError):
                turn = msgspec.json.decode(play.turn, type=Turn | None)
                session = replace(session, turn=turn, save_due=play.save_due, scar_due=play.scar_due)
        controller.follow(controller.session, session)
    if tab.is_playing:
        view.toggle_play()
