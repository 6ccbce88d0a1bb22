"""The sheet as it will print, laid out in another thread as the character changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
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
    from nimblebuilder.sheet.layout.marks import PageArea, PrintedPage
    from nimblebuilder.sheet.layout.measured import Measured

PAD = 10
LEAST_CLOSE_UP, CLOSE_UP = 700, 830  # pixels across a page, at which its smallest type can be read
PAGE_WIDTH = 612  # in points; near enough for either paper


class _Drawn(NamedTuple):
    """A finished layout. `notice` says what the page does without. There is a `pdf` only if it was asked for."""

    pages: list[PrintedPage]
    ink_saving: bool
    notice: str
    pdf: bytes = b""


@cache
def _measured() -> Measured:
    """All previews share one, as they are laid out one at a time."""
    from nimblebuilder.sheet.layout.measured import Measured

    return Measured()


def _draw(build: Build, library: Library, with_pdf: bool) -> _Drawn:
    from nimblebuilder.sheet.layout import fonts
    from nimblebuilder.sheet.layout.pages import Attach, Options, lay_out

    character, options, pdf = resolve(build, library), Options(attach=Attach.NOTHING), b""
    try:
        with fonts.IN_USE:
            laid = lay_out(character, options, _measured())
        if with_pdf:
            from nimblebuilder.sheet.output.pdf import render

            pdf = render([character], options).data
    except InputError as error:
        return _Drawn([], False, f"The sheet cannot be drawn: {error}.")
    return _Drawn(laid.pages, laid.ink_saving, laid.losses.in_brief, pdf)


class _Pages(QWidget):
    """Paints the pages that were last laid out, each when it is first seen."""

    clicked = Signal()
    dragged = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("The printed sheet")
        self.drawn = _Drawn([], False, "")
        self._images: dict[int, QImage] = {}
        self._pressed = self._last = QPoint()

    def show_pages(self, drawn: _Drawn) -> None:
        self.drawn, self._images = drawn, {}

    def image(self, number: int) -> QImage:
        from nimblebuilder.gui.widgets.painting import page_image

        width = max(100, round((self.width() - 2 * PAD) * self.devicePixelRatioF()))
        width *= 2 if width < LEAST_CLOSE_UP else 1  # very small type is smoother when it is scaled down
        if number not in self._images or self._images[number].width() != width:
            self._images[number] = page_image(self.drawn.pages[number], self.drawn.ink_saving, width)
        return self._images[number]

    def rects(self, width: int) -> list[QRect]:
        rects, top = [], PAD
        for page in self.drawn.pages:
            rects.append(QRect(PAD, top, width - 2 * PAD, round((width - 2 * PAD) * page.size[1] / page.size[0])))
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
        for number, rect in enumerate(self.rects(self.width())):
            if not rect.intersects(event.rect()):
                continue
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.fillRect(rect, theme.color("paper"))
            if theme.is_dark():  # white paper would glare
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.drawImage(rect, self.image(number))


class Preview(QWidget):
    """Shows a character's sheet, and draws it again when asked."""

    drawn = Signal()

    def __init__(self, character: Callable[[], Character], title: str = "Your sheet") -> None:
        super().__init__(minimumWidth=240)
        self._character = character
        self._drawing = False
        self._stale = True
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
        self._parts, self._in_view = parts, None
        self.zoom.setVisible(bool(parts))
        if not parts:
            self._area.verticalScrollBar().setValue(0)
        self._fit()

    def _zoomed(self, on: bool) -> None:
        settings().setValue("preview/zoom", on)
        self._in_view = None
        self._area.verticalScrollBar().setValue(0)
        self._fit()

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
        scrolls = len(self.pages.drawn.pages) > 1 or self._area.width() > self._area.height() * 0.72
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
            self._drawing = True
            worker().run(partial(_draw, character.build, character.library, self._is_read), self, self._show)

    @property
    def _is_read(self) -> bool:
        return self.reader is not None and self.reader.isVisible()

    def _show(self, job: Future[_Drawn]) -> None:
        self._drawing = False
        self.pages.show_pages(drawn := job.result())
        self._follow(drawn.pages[0].areas if drawn.pages else {})
        self.warning.setText(drawn.notice)
        restyle(self.warning, "role", "quiet" if drawn.pages else "error")
        self.warning.setVisible(bool(drawn.notice))
        if self.reader and drawn.pdf:
            self.reader.show_pdf(self._character().name, drawn.pdf)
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
        self.reader.show()
        self.reader.raise_()
        self.reader.activateWindow()
        self.request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._in_view = None
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
