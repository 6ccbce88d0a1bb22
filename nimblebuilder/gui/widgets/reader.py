"""The sheet in a window of its own, large enough to read and to play from."""

from __future__ import annotations

from PySide6.QtCore import QBuffer, QByteArray, QEvent, QIODevice, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QWheelEvent
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, row

WIDTH = 1240  # pixels, at which 7 pt type is as large as a window's
ZOOM_STEP = 1.2
ZOOM_LIMITS = (0.4, 4)


class Reader(QDialog):
    """A PDF viewer with zoom."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(None, Qt.WindowType.Window)  # with a parent, it would stay on top of the builder
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        owner.destroyed.connect(self.deleteLater)
        self.document, self._data = QPdfDocument(self), QBuffer(self)
        self.view = named(QPdfView(self), "The sheet")
        self.view.setDocument(self.document)
        self.view.setPageMode(QPdfView.PageMode.MultiPage)
        self.view.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self._count = label(role="quiet")
        tools = (
            button("Smaller", lambda: self.zoom(1 / ZOOM_STEP)),
            button("Larger", lambda: self.zoom(ZOOM_STEP)),
            button("Fit the width", lambda: self.view.setZoomMode(QPdfView.ZoomMode.FitToWidth)),
            button("Close", self.close),
        )
        for tool in tools:
            tool.setAutoDefault(False)
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the keys go on scrolling
        self.view.viewport().installEventFilter(self)
        layout = column(row(*tools[:-1], self._count, STRETCH, tools[-1]), self.view, grow=self.view)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        QShortcut(QKeySequence.StandardKey.ZoomIn, self, tools[1].click)
        QShortcut(QKeySequence.StandardKey.ZoomOut, self, tools[0].click)
        screen = self.screen().availableSize()
        self.resize(min(WIDTH, screen.width()), screen.height() * 9 // 10)
        self.view.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 120))
            return True
        return super().eventFilter(watched, event)

    def show_pdf(self, name: str, pdf: bytes) -> None:
        """The place that is being read is kept."""
        place, before, self._data = self.view.verticalScrollBar().value(), self._data, QBuffer(self)
        self._data.setData(QByteArray(pdf))
        self._data.open(QIODevice.OpenModeFlag.ReadOnly)
        self.document.load(self._data)
        before.deleteLater()
        self.view.verticalScrollBar().setValue(place)
        self.setWindowTitle(name[:60] or "The sheet")
        self._count.setText(f"{count} pages" if (count := self.document.pageCount()) > 1 else "")

    def zoom(self, factor: float) -> None:
        now = self.view.zoomFactor()
        if self.view.zoomMode() != QPdfView.ZoomMode.Custom and self.document.pageCount():
            pixels = self.document.pagePointSize(0).width() * self.screen().logicalDotsPerInch() / 72
            now = self.view.viewport().width() / pixels
        self.view.setZoomMode(QPdfView.ZoomMode.Custom)
        self.view.setZoomFactor(max(ZOOM_LIMITS[0], min(ZOOM_LIMITS[1], now * factor)))
