"""The real PDF, redrawn in another thread as the character changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtPdf import QPdfDocument
from PySide6.QtWidgets import QApplication, QCheckBox, QScrollArea, QWidget

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, label, named, restyle
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.model.variant import PanelType
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve

if TYPE_CHECKING:
    from nimblebuilder.gui.widgets.reader import Reader
    from nimblebuilder.sheet.layout.marks import PageArea

PAD = 10
LEAST_CLOSE_UP, CLOSE_UP = 700, 830  # pixels across a page, at which its smallest type can be read
PAGE_WIDTH = 612  # in points; near enough for either paper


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


class _Drawn(NamedTuple):
    """A finished preview. `notice` says what the page does without."""

    pdf: bytes
    images: list[QImage]
    notice: str
    areas: Mapping[PanelType | None, PageArea]


def _draw(build: Build, library: Library, width: int) -> _Drawn:
    from nimblebuilder.sheet.layout.pages import Attach, Options
    from nimblebuilder.sheet.output.pdf import render

    try:
        export = render([resolve(build, library)], Options(attach=Attach.NOTHING))
    except InputError as error:
        return _Drawn(b"", [], f"The sheet cannot be drawn: {error}.", {})
    return _Drawn(export.data, page_images(export.data, width), export.losses[0].in_brief, export.areas)


class _Pages(QWidget):
    """Paints the pages that were last drawn."""

    clicked = Signal()
    dragged = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("The printed sheet")
        self.images: list[QImage] = []
        self._pressed = self._last = QPoint()

    def rects(self, width: int) -> list[QRect]:
        rects, top = [], PAD
        for image in self.images:
            rects.append(QRect(PAD, top, width - 2 * PAD, (width - 2 * PAD) * image.height() // image.width()))
            top = rects[-1].bottom() + PAD
        return rects

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.globalPosition().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        now = event.globalPosition().toPoint()
        self.dragged.emit(now - self._last)
        self._last = now

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        moved = (event.globalPosition().toPoint() - self._pressed).manhattanLength()
        if event.button() == Qt.MouseButton.LeftButton and moved < QApplication.startDragDistance():
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for image, rect in zip(self.images, self.rects(self.width()), strict=True):
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.fillRect(rect, theme.color("paper"))
            if theme.is_dark():  # white paper would glare
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.drawImage(rect, image)


class Preview(QWidget):
    """Shows a character's sheet, and draws it again when asked."""

    drawn = Signal()

    def __init__(self, character: Callable[[], Character], title: str = "Your sheet") -> None:
        super().__init__(minimumWidth=240)
        self._character = character
        QPdfDocument(self)  # Qt shuts PDFium down when the last document goes, and each restart leaks memory
        self._drawing = False
        self._stale, self._pdf = True, b""
        self.reader: Reader | None = None
        self.pages, self._area = _Pages(), named(QScrollArea(), "Preview")
        self._area.setProperty("role", "desk")
        self._area.setWidget(self.pages)
        self.warning = label(role="quiet", wrap=True)
        self.warning.hide()
        self.pages.clicked.connect(self.open_reader)
        self.read = button("Full size", self.open_reader)
        self.pages.dragged.connect(self._drag)
        self.zoom = QCheckBox("Zoom")
        self.zoom.setToolTip(
            "Show the part of the sheet that this step changes, large enough to read. Drag to move it."
        )
        self.zoom.setChecked(bool(settings().value("preview/zoom", True, bool)))
        self.zoom.toggled.connect(self._zoomed)
        self.zoom.hide()
        self._parts: Sequence[PanelType | None] = ()
        self._areas: Mapping[PanelType | None, PageArea] = {}
        self._in_view: PageArea | None = None
        self.buttons = row(self.zoom, self.read)
        self.setLayout(
            column(row(label(title, "strong"), STRETCH, self.buttons), self._area, self.warning, grow=self._area)
        )
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._stale or self._drawing

    def request(self) -> None:
        self._stale = True
        self._timer.start()

    def look_at(self, parts: Sequence[PanelType | None]) -> None:
        """Zoom to the first of these panels that page 1 has, where None is the heading. No parts are the whole page."""
        before, self._parts, self._in_view = self._width(), parts, None
        self.zoom.setVisible(bool(parts))
        if not parts:
            self._area.verticalScrollBar().setValue(0)
        self._fit()
        if self._width() > before and before < LEAST_CLOSE_UP:
            self.request()

    def _zoomed(self, on: bool) -> None:
        settings().setValue("preview/zoom", on)
        self._in_view = None
        self._area.verticalScrollBar().setValue(0)
        self._fit()
        self.request()

    def _drag(self, by: QPoint) -> None:
        for bar, step in ((self._area.horizontalScrollBar(), by.x()), (self._area.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() - step)

    @property
    def _is_close_up(self) -> bool:
        return bool(self._parts) and self.zoom.isChecked()

    @property
    def _part(self) -> PageArea | None:
        return next((self._areas[part] for part in self._parts if part in self._areas), self._areas.get(None))

    def _follow(self, areas: Mapping[PanelType | None, PageArea]) -> None:
        """Of the parts that this step can change, one that has gained or lost an entry comes first."""
        before, self._areas = self._areas, areas

        def is_as_it_was(part: PanelType | None) -> bool:
            return not (before and part in areas) or (part in before and before[part].names == areas[part].names)

        self._parts = sorted(self._parts, key=is_as_it_was)

    def _width(self) -> int:
        if self._is_close_up:
            room, part = self._area.width() - 18, self._part
            fitting = round((room - 2 * PAD) * PAGE_WIDTH / part.width) if part else CLOSE_UP
            return max(room, min(CLOSE_UP, max(LEAST_CLOSE_UP, fitting)) + 2 * PAD)
        scrolls = len(self.pages.images) > 1 or self._area.width() > self._area.height() * 0.72
        return self._area.width() - (18 if scrolls else 2)

    def _scroll_to_the_part(self) -> None:
        """Only when the part has moved, so that the user can look elsewhere."""
        part = self._part
        has_moved = part and (self._in_view is None or self._in_view[:2] != part[:2])
        if part and has_moved and self._is_close_up:
            scale, view = (self._width() - 2 * PAD) / PAGE_WIDTH, self._area.viewport().size()
            above = max(PAD, (view.height() - part.height * scale) / 3)
            self._area.horizontalScrollBar().setValue(round(part.x * scale))
            self._area.verticalScrollBar().setValue(round(PAD + part.y * scale - above))
        self._in_view = part

    def _start(self) -> None:
        if not self._drawing and self._stale and (self.isVisible() or self._is_read):
            self._stale = False
            character = self._character()
            width = max(self._width() - 2 * PAD, CLOSE_UP if self._is_close_up else 0) * self.devicePixelRatioF()
            pixels = max(100, round(width * (1 if width > 800 else 1.5)))
            self._drawing = True
            worker().run(partial(_draw, character.build, character.library, pixels), self, self._show)

    @property
    def _is_read(self) -> bool:
        return self.reader is not None and self.reader.isVisible()

    def _show(self, job: Future[_Drawn]) -> None:
        self._drawing = False
        self._pdf, self.pages.images, notice, areas = job.result()
        self._follow(areas)
        self.warning.setText(notice)
        restyle(self.warning, "role", "quiet" if self._pdf else "error")
        self.warning.setVisible(bool(notice))
        if self.reader and self._is_read:
            self.reader.show_pdf(self._character().name, self._pdf)
        self._fit()
        self.drawn.emit()
        self._start()

    def _fit(self) -> None:
        rects = self.pages.rects(self._width())
        self.pages.resize(self._width(), rects[-1].bottom() + PAD if rects else 0)
        self._scroll_to_the_part()
        self.pages.update()

    def open_reader(self) -> None:
        from nimblebuilder.gui.widgets.reader import Reader

        self.reader = self.reader or Reader(self)
        self.reader.show_pdf(self._character().name, self._pdf)
        self.reader.show()
        self.reader.raise_()
        self.reader.activateWindow()
        self._timer.start()  # a preview that is out of sight has not kept up

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._in_view = None
        self._fit()
        self.request()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
