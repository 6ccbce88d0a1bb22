"""Export sheets from the window to a PDF."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from nimblebuilder.gui.widgets.dialogs import choose_files
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.rules import Character
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.names import file_name
from nimblebuilder.storage.saving import save_file


class _Cancelled(Exception):
    pass


def export(parent: QWidget, characters: Sequence[Character], blank: bool = False) -> tuple[Path, list[str]] | None:
    """The file and any warnings; None if the user thought better of it."""
    from nimblebuilder.sheet.pdf import Options, render

    name = characters[0].name if len(characters) == 1 else "Party"
    if blank:
        name = f"Blank {characters[0].variant.name} sheet"
    start = Path(str(settings().value("export_folder", Path.home()))) / file_name(name, ".pdf")
    paths = choose_files(parent, "Export a PDF", start, "PDF (*.pdf)", "pdf")
    if not paths:
        return None
    bar = QProgressDialog("Writing the sheets…", "Cancel", 0, len(characters), parent, minimumDuration=300)
    bar.setWindowTitle("Export")
    bar.setWindowModality(Qt.WindowModality.WindowModal)

    def progress(done: int) -> None:
        if bar.wasCanceled():
            raise _Cancelled
        bar.setValue(done)

    try:
        result = render(characters, Options(blank=blank), progress)
    except _Cancelled:
        return None
    finally:
        bar.reset()
        bar.deleteLater()
    warning = save_file(paths[0], result.data, FileKind.PDF)
    settings().setValue("export_folder", str(paths[0].parent))
    return paths[0], [*result.warnings, warning]
