"""Send a sheet to a printer, as text and lines. Qt's print support is slow to load, so import this late."""

from __future__ import annotations

from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPageRanges, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.painting import paint_page
from nimblebuilder.rules import Character
from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.marks import PrintedPage
from nimblebuilder.sheet.layout.pages import Options, lay_out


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
    with fonts.IN_USE:
        laid, painter = lay_out(character, Options()), QPainter()
        pages = _wanted(printer, laid.pages)
    if not painter.begin(printer):
        raise InputError("The printer did not accept the job.")
    paper = printer.paperRect(QPrinter.Unit.DevicePixel)
    width, height = pages[0].size
    scale = min(paper.width() / width, paper.height() / height)
    painter.scale(scale, scale)
    for index, page in enumerate(pages):
        if index:
            printer.newPage()
        paint_page(painter, page, laid.ink_saving)
    painter.end()


def _wanted(printer: QPrinter, pages: list[PrintedPage]) -> list[PrintedPage]:
    if printer.printRange() != QPrinter.PrintRange.PageRange or (numbers := printer.pageRanges()).isEmpty():
        return pages
    if not (wanted := [page for number, page in enumerate(pages, 1) if numbers.contains(number)]):
        raise InputError(f"It ends at page {len(pages)}, so it has none of the pages that you asked for.")
    printer.setPrintRange(QPrinter.PrintRange.AllPages)  # or the print system would pick from these again
    printer.setPageRanges(QPageRanges())
    return wanted
