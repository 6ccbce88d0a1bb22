"""The real PDF, redrawn in another thread as the character changes."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtPdf import QPdfDocument
from PySide6.QtWidgets import QScrollArea, QWidget

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve

PAD = 10
ZOOMED = 900


def page_images(pdf: bytes, width: int) -> list[QImage]:
    buffer, document = QBuffer(), QPdfDocument()
    buffer.setData(QByteArray(pdf))
    buffer.open(QIODevice.OpenModeFlag.ReadOnly)
    document.load(buffer)
    sizes = [document.pagePointSize(page) for page in range(document.pageCount())]
    images = [
        document.render(page, QSize(width, round(width * size.height() / size.width())))
        for page, size in enumerate(sizes)
    ]
    document.close()
    return images


def _draw(build: Build, library: Library, width: int) -> tuple[list[QImage], list[str]]:
    from nimblebuilder.sheet.pdf import render  # reportlab is slow to import, and the window need not wait

    try:
        export = render([resolve(build, library)])
    except InputError as error:
        return [], [f"The sheet cannot be drawn: {error}."]
    return page_images(export.data, width), export.warnings


class _Pages(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The printed sheet")
        self.images: list[QImage] = []

    def rects(self, width: int) -> list[QRect]:
        rects, top = [], PAD
        for image in self.images:
            rects.append(QRect(PAD, top, width - 2 * PAD, (width - 2 * PAD) * image.height() // image.width()))
            top = rects[-1].bottom() + PAD
        return rects

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for image, rect in zip(self.images, self.rects(self.width()), strict=True):
            painter.fillRect(rect, Qt.GlobalColor.white)
            painter.drawImage(rect, image)


class Preview(QWidget):
    drawn = Signal()

    def __init__(self, character: Callable[[], Character], title: str = "Your sheet") -> None:
        super().__init__(minimumWidth=240)
        self._character = character
        QPdfDocument(self)  # Qt shuts PDFium down when the last document goes, and each restart leaks memory
        self._drawing = False
        self._stale, self._zoomed = True, False
        self.pages, self._area = _Pages(), named(QScrollArea(), "Preview")
        self._area.setProperty("role", "desk")
        self._area.setWidget(self.pages)
        self.warning = label(role="error", wrap=True)
        self.warning.hide()
        self._zoom = button("Zoom in", self._toggle_zoom)
        self.setLayout(
            column(row(label(title, "strong"), STRETCH, self._zoom), self._area, self.warning, grow=self._area)
        )
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._stale or self._drawing

    def request(self) -> None:
        self._stale = True
        self._timer.start()

    def _width(self) -> int:
        return (
            ZOOMED
            if self._zoomed
            else self._area.width()
            - (18 if len(self.pages.images) > 1 or self._area.width() > self._area.height() * 0.72 else 2)
        )

    def _start(self) -> None:
        if not self._drawing and self._stale and self.isVisible():
            self._stale = False
            character, width = self._character(), (self._width() - 2 * PAD) * self.devicePixelRatioF()
            pixels = max(100, round(width * (1 if width > 800 else 1.5)))
            self._drawing = True
            worker().run(partial(_draw, character.build, character.library, pixels), self, self._show)

    def _show(self, job: Future[tuple[list[QImage], list[str]]]) -> None:
        self._drawing = False
        self.pages.images, warnings = job.result()
        text = " ".join(warnings)
        self.warning.setText(text if len(text) < 400 else text[:400] + "…")
        self.warning.setVisible(bool(warnings))
        self._fit()
        self.drawn.emit()
        self._start()

    def _fit(self) -> None:
        rects = self.pages.rects(self._width())
        self.pages.resize(self._width(), rects[-1].bottom() + PAD if rects else 0)
        self.pages.update()

    def _toggle_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._zoom.setText("Whole page" if self._zoomed else "Zoom in")
        self._fit()
        self.request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        self.request()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
