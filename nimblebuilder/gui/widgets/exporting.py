"""Ask where a PDF goes and write it, starting each time from the folder that was used last."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets.dialogs import choose_files
from nimblebuilder.gui.widgets.notices import Notices
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.notation.text import listed
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.names import file_name
from nimblebuilder.storage.saving import save_file

if TYPE_CHECKING:
    from nimblebuilder.rules import Character

BACKUP = "Make the PDF a backup, with everything inside: hidden notes and entries too"
ABOUT_BACKUPS = (
    "A PDF can always be opened here again, with the same numbers.\n"
    "Only a backup also carries what it does not print: notes, hidden entries and the text of your books."
)
_IS_A_BACKUP = "It is a backup, with hidden notes and entries inside, so do not hand it round."


def about_backup(characters: Sequence[Character]) -> str:
    """What to say once a backup of these characters is written."""
    lacking = [character.name.strip() or "Unnamed" for character in characters if character.build.stayed_home]
    if not lacking:
        return _IS_A_BACKUP
    return (
        f"{_IS_A_BACKUP} {listed(lacking)} came out of a PDF, so what stayed home then is still only in the original."
    )


def tell(notices: Notices, text: str, pdf: Path | None = None, all_well: bool = False) -> None:
    """Show one notice in place of any before it, with a button that opens the PDF."""
    opening = {"Open it": partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(pdf)))} if pdf else {}
    notices.announce("", text, {**opening, "OK": None}, all_well)


def export_folder() -> Path:
    return Path(str(settings().value("export_folder", Path.home())))


def remember_folder(folder: Path) -> None:
    settings().setValue("export_folder", str(folder))


def choose_pdf(parent: QWidget, title: str, name: str) -> Path | None:
    start = export_folder() / file_name(name, ".pdf")
    return next(iter(choose_files(parent, title, start, "PDF (*.pdf)", "pdf")), None)


def save_pdf(path: Path, data: bytes) -> str:
    """Write the PDF, and remember its folder. Returns a warning if no earlier version could be kept."""
    warning = save_file(path, data, FileKind.PDF)
    remember_folder(path.parent)
    return warning
