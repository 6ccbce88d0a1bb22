"""Send a sheet to a printer. Qt's print support is slow to load, so import this only when it is wanted."""

from __future__ import annotations

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPageRanges, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.preview import page_images
from nimblebuilder.rules import Character
from nimblebuilder.sheet.pdf import render

PRINT_WIDTH = 2550  # 300 dots an inch


def print_sheet(parent: QWidget, character: Character) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    a4 = character.build.sheet.paper == "a4"
    printer.setPageSize(QPageSize(QPageSize.PageSizeId.A4 if a4 else QPageSize.PageSizeId.Letter))
    printer.setDocName(character.name)
    dialog = QPrintDialog(printer, parent)
    accepted = dialog.exec()
    dialog.deleteLater()
    if accepted:
        send(printer, character)


def send(printer: QPrinter, character: Character) -> None:
    """The sheet has margins of its own, so it is drawn over the whole paper."""
    printer.setFullPage(True)
    printer.setPageMargins(QMarginsF())
    images, painter = page_images(render([character]).data, PRINT_WIDTH), QPainter()
    if printer.printRange() == QPrinter.PrintRange.PageRange and not (wanted := printer.pageRanges()).isEmpty():
        count, images = len(images), [image for number, image in enumerate(images, 1) if wanted.contains(number)]
        if not images:
            raise InputError(f"It ends at page {count}, so it has none of the pages that you asked for.")
        printer.setPrintRange(QPrinter.PrintRange.AllPages)  # or the print system would pick from these again
        printer.setPageRanges(QPageRanges())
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
