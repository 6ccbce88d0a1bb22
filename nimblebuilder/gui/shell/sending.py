"""Export for a phone or for Foundry, and bring play back from the phone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QWidget

from nimblebuilder.exchange.sending import Destination
from nimblebuilder.files import InputError, decoded, read_bytes
from nimblebuilder.gui.builder.view import BuilderView
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.widgets.controls import button, label, named, restyle
from nimblebuilder.gui.widgets.dialogs import arrange, choose_files, confirm, explaining
from nimblebuilder.gui.widgets.exporting import export_folder, remember_folder
from nimblebuilder.gui.widgets.layout import STRETCH, row, size_window
from nimblebuilder.gui.widgets.progress import busy, counting
from nimblebuilder.notation.text import listed
from nimblebuilder.play import carrying
from nimblebuilder.play.companions import as_themselves
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character

_TITLES = {Destination.PHONE: "Export for a phone", Destination.FOUNDRY: "Export for Foundry"}
_KINDS = {Destination.PHONE: "Web page (*.html)", Destination.FOUNDRY: "Foundry actor (*.json)"}
_WHAT_NEXT = {
    Destination.PHONE: "Send it to the player, who opens it in their phone's browser.",
    Destination.FOUNDRY: "In Foundry, make a character, right-click it and choose Import Data.",
}
_FAILED = "It could not be written. Any earlier file is whole."


def export_one(view: BuilderView, destination: Destination) -> None:
    window, character = view.window(), view.document.character
    start = export_folder() / destination.name_for(character)
    for path in choose_files(window, _TITLES[destination], start, _KINDS[destination], destination.value[1:]):
        busy(window, "Working out the numbers…")
        with explaining(window, _FAILED):
            warnings = destination.write(character, path)
            remember_folder(path.parent)
            opening = {"Open it": partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(path)))}
            actions: dict[str, Callable[[], object] | None] = {
                **(opening if destination == Destination.PHONE else {}),
                "OK": None,
            }
            view.notices.announce(
                "export", " ".join([f"Exported to {path}.", _WHAT_NEXT[destination], *warnings]), actions, not warnings
            )


def export_each(parent: QWidget, characters: Sequence[Character], destination: Destination) -> str:
    """Into a folder. Gives what to tell the user, or nothing if they thought better of it."""
    dialog = QFileDialog(parent, f"{_TITLES[destination]}: a folder for their files", str(export_folder()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    folder = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    paths = [*destination.paths_in(folder, characters)] if folder else []
    there = [path.name for path in paths if path.exists()]
    if not folder or (there and not confirm(parent, "Replace what is there?", listed(there), "Replace")):
        return ""
    with explaining(parent, _FAILED):
        pairs = counting(parent, "Working out the numbers…", [*zip(characters, paths, strict=True)])
        warnings = [warning for character, path in pairs for warning in destination.write(character, path)]
        remember_folder(folder)
        return " ".join([f"Each has a file in {folder}.", _WHAT_NEXT[destination], *warnings])
    return ""


class CodeDialog(QDialog):
    """Shows what a code would change before it does."""

    def __init__(self, parent: QWidget, controller: PlayController) -> None:
        super().__init__(parent)
        self._controller = controller
        self.code = named(QPlainTextEdit(placeholderText="NB1.…", tabChangesFocus=True), "The code")
        self.code.textChanged.connect(self._preview)
        self.changes, self.bring = label(wrap=True), button("Bring it in", self._bring, "primary")
        hint = label("Paste the code from the foot of their page, or open the file that it saved.", wrap=True)
        buttons = row(button("Open a file…", self._open), STRETCH, button("Cancel", self.reject), self.bring)
        arrange(self, "Bring in play from a phone", hint, self.code, self.changes, buttons)
        size_window(self, 520, 340)
        self._preview()

    def _step(self, session: PlaySession) -> PlaySession:
        return carrying.carry_in(as_themselves(session), carrying.read_code(self.code.toPlainText()))

    def _preview(self) -> None:
        try:
            words, is_sound = " ".join(self._step(self._controller.session).log[-1].lines), True
        except InputError as error:
            words, is_sound = error.message if self.code.toPlainText().strip() else "", False
        self.changes.setText(words)
        restyle(self.changes, "role", "strong" if is_sound else "error")
        self.bring.setEnabled(is_sound)

    def _open(self) -> None:
        for path in choose_files(self, "Open a code", export_folder(), "Text (*.txt)")[:1]:
            with explaining(self, "That file cannot be read."):
                self.code.setPlainText(decoded(read_bytes(path), path)[: carrying.MAX_CODE + 1])

    def _bring(self) -> None:
        self._controller.do("From the phone", self._step)
        self.accept()


def bring_in(view: BuilderView) -> None:
    """It is a step of play, and is shown and undone there."""
    dialog = CodeDialog(view.window(), PlayController.of(view.document))
    if dialog.exec() and not view.is_playing:
        view.toggle_play()
    dialog.deleteLater()
