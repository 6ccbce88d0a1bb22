"""Ask where a PDF goes and write it, starting each time from the folder that was used last."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets.dialogs import choose_files
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.names import file_name
from nimblebuilder.storage.saving import save_file

BACKUP = "Make the PDF a backup, with private notes and hidden entries inside"
ABOUT_BACKUPS = (
    "A PDF can always be opened here again, with the same numbers.\n"
    "Only a backup also carries what it does not print: notes, hidden entries and the text of your books."
)
IS_A_BACKUP = "It is a backup, with private notes and hidden entries inside, so do not hand it round."


def choose_pdf(parent: QWidget, title: str, name: str) -> Path | None:
    start = Path(str(settings().value("export_folder", Path.home()))) / file_name(name, ".pdf")
    return next(iter(choose_files(parent, title, start, "PDF (*.pdf)", "pdf")), None)


def save_pdf(path: Path, data: bytes) -> str:
    """Gives a warning, or nothing."""
    warning = save_file(path, data, FileKind.PDF)
    settings().setValue("export_folder", str(path.parent))
    return warning
