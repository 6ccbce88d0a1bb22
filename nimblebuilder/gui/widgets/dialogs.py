"""Questions, notices and file dialogs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from html import escape
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QFile, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHeaderView,
    QMessageBox,
    QPushButton,
    QTreeView,
    QWidget,
)

from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.controls import button, reader, restyle
from nimblebuilder.gui.widgets.layout import STRETCH, Child, column, row, size_window
from nimblebuilder.storage.earlier import KEPT_DAYS
from nimblebuilder.storage.litter import set_aside

_Answer = TypeVar("_Answer")
OVERWRITING = f"What you overwrite is kept for up to {KEPT_DAYS} days, under File, Earlier versions."


class Closing(Enum):
    """What to do with changes that are not saved."""

    SAVE = auto()
    DISCARD = auto()
    CANCEL = auto()


def ask(
    parent: QWidget, text: str, detail: str, answers: Mapping[_Answer, str], default: int = 0, warning: bool = True
) -> _Answer:
    """Wait for one of the `answers`, which has each one's caption. Enter gives the `default`, and Escape the last.

    They stand from right to left, as in every dialog of ours.
    """
    icon = QMessageBox.Icon.Warning if warning else QMessageBox.Icon.NoIcon
    box = QMessageBox(icon, "Nimble Builder", f"{text}\n\n{detail}".strip()[:3000], parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    role = QMessageBox.ButtonRole.ActionRole
    buttons = [box.addButton(caption, role) for caption in reversed([*answers.values()])][::-1]
    box.setDefaultButton(buttons[default])
    restyle(buttons[default], "role", "primary")
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, made in zip(answers, buttons, strict=True) if made is clicked), [*answers][-1])


def notify(parent: QWidget, text: str, detail: str = "", warning: bool = True) -> None:
    """Say something, and wait for OK."""
    ask(parent, text, detail, {None: "OK"}, warning=warning)


def confirm(parent: QWidget, question: str, detail: str, yes: str, no: str = "Cancel", risky: bool = False) -> bool:
    """Ask with two buttons. If it is `risky`, Enter says no."""
    return ask(parent, question, detail, {True: yes, False: no}, default=int(risky))


def ask_to_save(parent: QWidget, name: str, detail: str = "") -> Closing:
    answers = {Closing.SAVE: "Save", Closing.DISCARD: "Discard", Closing.CANCEL: "Cancel"}
    return ask(parent, f"Save the changes to {name}?", detail, answers)


def arrange(dialog: QDialog, title: str, *parts: Child) -> None:
    """A dialog's title, and its parts from top to bottom. Enter presses the focused or the default button."""
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(400)
    dialog.setLayout(layout := column(*parts))
    layout.setContentsMargins(14, 14, 14, 14)
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(False)


def show_lists(parent: QWidget, title: str, lists: dict[str, list[str]]) -> None:
    """A report that can stay open beside the work."""
    dialog, text = QDialog(parent), reader(title)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    items = {name: "".join(f"<li>{escape(line)}</li>" for line in lines) for name, lines in lists.items() if lines}
    text.setHtml("".join(f"<h3>{escape(name)}</h3><ul>{lines}</ul>" for name, lines in items.items()))
    dialog.setLayout(layout := column(text, row(STRETCH, button("Close", dialog.close))))
    layout.setContentsMargins(12, 12, 12, 12)
    size_window(dialog, 520, 560)
    dialog.show()


@contextmanager
def explaining(parent: QWidget, what: str) -> Iterator[None]:
    """Bad input ends the block, and is explained."""
    try:
        yield
    except InputError as error:
        notify(parent, what, str(error))
    except OSError as error:
        notify(parent, what, f"{error.filename or 'The file'}: {error.strerror}")


def move_to_trash(parent: QWidget, path: Path) -> bool:
    """Some drives have no trash. The file is then set aside in the user's folder."""
    if not QFile(str(path)).moveToTrash():
        set_aside(path)
    if is_there := os.path.lexists(path):
        notify(parent, "It could not be moved to the trash, so it is still where it was.", str(path))
    return not is_there


def dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def choose_files(parent: QWidget, title: str, start: Path, kinds: str, suffix: str = "") -> list[Path]:
    """Show a file dialog. With a suffix, one file to save; without, any number to open."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    size_window(dialog, 860, 520)
    for files in dialog.findChildren(QTreeView):  # a system's own dialog has none
        files.header().setStretchLastSection(False)
        files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    if suffix:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return [Path(name) for name in chosen]
