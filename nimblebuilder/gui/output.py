"""Get sheets out of the window: to a PDF or a printer."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QProgressDialog, QWidget

from nimblebuilder.files import InputError, write_atomic
from nimblebuilder.gui.document import file_name
from nimblebuilder.gui.preview import page_images
from nimblebuilder.gui.widgets import choose_files, settings
from nimblebuilder.rules import Character

PRINT_WIDTH = 2550  # 300 dots an inch


class _Cancelled(Exception):
    pass


def export(parent: QWidget, characters: Sequence[Character], blank: bool = False) -> tuple[Path, list[str]] | None:
    """The file and any warnings; None if the user thought better of it."""
    from nimblebuilder.sheet.pdf import Options, render

    name = (
        f"Blank {characters[0].variant.name} sheet"
        if blank
        else characters[0].name
        if len(characters) == 1
        else "Party"
    )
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
    write_atomic(paths[0], result.data)
    settings().setValue("export_folder", str(paths[0].parent))
    return paths[0], result.warnings


def print_sheet(parent: QWidget, character: Character) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    a4 = character.build.get("sheet", "paper") == "a4"
    printer.setPageSize(QPageSize(QPageSize.PageSizeId.A4 if a4 else QPageSize.PageSizeId.Letter))
    printer.setDocName(character.name)
    if QPrintDialog(printer, parent).exec():
        send(printer, character)


def send(printer: QPrinter, character: Character) -> None:
    """The sheet has margins of its own, so it is drawn over the whole paper."""
    from nimblebuilder.sheet.pdf import render

    printer.setFullPage(True)
    printer.setPageMargins(QMarginsF())
    images, painter = page_images(render([character]).data, PRINT_WIDTH), QPainter()
    if not painter.begin(printer):
        raise InputError("The printer did not accept the job.")
    for index, image in enumerate(images):
        if index:
            printer.newPage()
        paper = printer.paperRect(QPrinter.Unit.DevicePixel)
        painter.drawImage(
            QRectF(paper.topLeft(), image.size().toSizeF().scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio)),
            image,
        )
    painter.end()
