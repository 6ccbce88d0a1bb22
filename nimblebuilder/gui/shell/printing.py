"""Send a sheet to a printer, as text and lines. Qt's print support is slow to load, so import this late."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QByteArray, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage, QPageRanges, QPageSize, QPainter, QPen
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from nimblebuilder.files import InputError
from nimblebuilder.rules import Character
from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.colors import as_painted, palette
from nimblebuilder.sheet.layout.faces import FACES, font_file
from nimblebuilder.sheet.layout.marks import Picture, PrintedPage, Shape, Text
from nimblebuilder.sheet.layout.pages import Options, lay_out
from nimblebuilder.sheet.layout.portrait import SIZE

EM = 100  # Qt sizes a font in whole pixels, so text is set this large and scaled down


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
        faces = {face: _font(font_file(face).read_bytes(), face) for face in FACES}
        if fallback := fonts.fallback_for(pages):
            faces[fonts.FALLBACK] = _font(fallback[1])
    if not painter.begin(printer):
        raise InputError("The printer did not accept the job.")
    paper = printer.paperRect(QPrinter.Unit.DevicePixel)
    width, height = pages[0].size
    scale = min(paper.width() / width, paper.height() / height)
    painter.scale(scale, scale)
    for index, page in enumerate(pages):
        if index:
            printer.newPage()
        _paint(painter, page, laid.ink_saving, faces)
    painter.end()


def _wanted(printer: QPrinter, pages: list[PrintedPage]) -> list[PrintedPage]:
    if printer.printRange() != QPrinter.PrintRange.PageRange or (numbers := printer.pageRanges()).isEmpty():
        return pages
    if not (wanted := [page for number, page in enumerate(pages, 1) if numbers.contains(number)]):
        raise InputError(f"It ends at page {len(pages)}, so it has none of the pages that you asked for.")
    printer.setPrintRange(QPrinter.PrintRange.AllPages)  # or the print system would pick from these again
    printer.setPageRanges(QPageRanges())
    return wanted


@cache
def _font(data: bytes, face: str = "") -> QFont:
    """With no kerning or ligatures, as the page was measured without them."""
    font = QFont(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(QByteArray(data)))[0])
    font.setWeight(QFont.Weight.DemiBold if face == "SemiBold" else QFont.Weight.Normal)
    font.setItalic(face == "Italic")
    font.setPixelSize(EM)
    font.setKerning(False)
    font.setFeature(QFont.Tag("liga"), 0)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _paint(painter: QPainter, page: PrintedPage, ink_saving: bool, faces: dict[str, QFont]) -> None:
    colors = {name: QColor(code) for name, code in palette(page.accent, ink_saving).items()}
    for mark in page.marks:
        if isinstance(mark, Shape):
            _shape(painter, as_painted(mark, ink_saving), colors)
        elif isinstance(mark, Picture):
            image = QImage.fromData(mark.jpeg)
            top, whole = mark.uncropped(SIZE[1] / SIZE[0])
            pixels = image.height() / whole
            shown = QRectF(0, (mark.y - top) * pixels, image.width(), mark.height * pixels)
            painter.drawImage(QRectF(mark.x, mark.y, mark.width, mark.height), image, shown)
    for run in (run for mark in page.marks if isinstance(mark, Text) for run in fonts.runs(mark)):
        painter.save()
        painter.translate(run.x, run.y)
        painter.scale(run.size / EM, run.size / EM)
        painter.setFont(faces[run.font])
        painter.setPen(colors[run.color])
        painter.drawText(QPointF(), run.text)
        painter.restore()


def _shape(painter: QPainter, shape: Shape, colors: dict[str, QColor]) -> None:
    area = QRectF(shape.x, shape.y, shape.width, shape.height)
    pen = QPen(colors[shape.stroke], shape.weight) if shape.stroke in colors else QPen(Qt.PenStyle.NoPen)
    painter.setPen(pen)
    painter.setBrush(colors.get(shape.fill, Qt.BrushStyle.NoBrush))
    if area.isEmpty():
        painter.drawLine(QLineF(area.topLeft(), area.bottomRight()))
    else:
        painter.drawRoundedRect(area, shape.radius, shape.radius)
