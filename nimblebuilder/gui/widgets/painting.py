"""Paint a sheet's pages with Qt, from the same marks as the PDF: for the preview, and for a printer."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QByteArray, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage, QPainter, QPen

from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.colors import as_painted, palette
from nimblebuilder.sheet.layout.faces import FACES, font_file
from nimblebuilder.sheet.layout.marks import Picture, PrintedPage, Shape, Text
from nimblebuilder.sheet.layout.portrait import SIZE

EM = 100  # Qt sizes a font in whole pixels, so text is set this large and scaled down


@cache
def _own_faces() -> dict[str, QFont]:
    return {face: _font(font_file(face).read_bytes(), face) for face in FACES}


def _faces_for(page: PrintedPage) -> dict[str, QFont]:
    fallback = fonts.fallback_for([page])
    return _own_faces() | ({fonts.FALLBACK: _font(fallback[1])} if fallback else {})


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


def paint_page(painter: QPainter, page: PrintedPage, ink_saving: bool) -> None:
    """The painter's unit is a point."""
    faces = _faces_for(page)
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


def page_image(page: PrintedPage, ink_saving: bool, width: int) -> QImage:
    scale = width / page.size[0]
    image = QImage(width, round(page.size[1] * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        paint_page(painter, page, ink_saving)
    return image
