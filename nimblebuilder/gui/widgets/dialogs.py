"""Questions, notices and file dialogs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFrame,
    QHeaderView,
    QMessageBox,
    QPushButton,
    QTreeView,
    QWidget,
)

from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.controls import button, label, reader, restyle
from nimblebuilder.gui.widgets.layout import STRETCH, Child, column, row
from nimblebuilder.storage.earlier import KEPT_DAYS

OVERWRITING = f"What you overwrite is kept for up to {KEPT_DAYS} days, under File, Earlier versions."


class Banner(QFrame):
    """A notice that waits without blocking. Any of its buttons dismisses it."""

    dismissed = Signal()

    def __init__(self, text: str, actions: dict[str, Callable[[], object] | None], all_well: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(text)
        self.setProperty("role", "banner")
        self.setProperty("all_well", all_well)
        self.message = label(text if len(text) < 700 else text[:700] + "…", wrap=True)
        buttons = [button(name, self.dismissed.emit) for name in actions]
        for made, action in zip(buttons, actions.values(), strict=True):
            if action:
                made.clicked.connect(lambda _=False, action=action: action())
        layout = row(self.message, *buttons, grow=self.message)
        layout.setContentsMargins(10, 5, 6, 5)
        self.setLayout(layout)


def ask(
    parent: QWidget,
    text: str,
    detail: str = "",
    answers: tuple[str, ...] = ("OK",),
    warning: bool = True,
    default: str = "",
) -> str:
    """The first answer is the default unless another is named, and the last is what Escape gives.

    They stand from right to left, as in every dialog of ours.
    """
    box = QMessageBox(
        QMessageBox.Icon.Warning if warning else QMessageBox.Icon.NoIcon,
        "Nimble Builder",
        f"{text}\n\n{detail}".strip()[:3000],
        parent=parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in reversed(answers)][::-1]
    box.setDefaultButton(usual := buttons[answers.index(default) if default else 0])
    restyle(usual, "role", "primary")
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, made in zip(answers, buttons, strict=True) if made is clicked), answers[-1])


def arrange(dialog: QDialog, title: str, *parts: Child) -> None:
    """A dialog's title, and its parts from top to bottom. Enter presses only the button that is made the default."""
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
    dialog.resize(520, 560)
    dialog.show()


@contextmanager
def explaining(parent: QWidget, what: str) -> Iterator[None]:
    """Bad input ends the block, and is explained."""
    try:
        yield
    except InputError as error:
        ask(parent, what, str(error))
    except OSError as error:
        ask(parent, what, f"{error.filename or 'The file'}: {error.strerror}")


def dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def choose_files(parent: QWidget, title: str, start: Path, kinds: str, suffix: str = "") -> list[Path]:
    """With a suffix, one file to save; without, any number to open."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.resize(860, 520)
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
