"""Rows, columns and frames."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
TITLE_BAR, ROOMY_SCREEN = 32, 1200  # pixels, after any scaling


Child = QWidget | QLayout | None


def _filled(layout: QBoxLayout, children: Iterable[Child], grow: QWidget | QLayout | None) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    for child in children:
        if child is STRETCH:
            layout.addStretch(1)
        elif isinstance(child, QWidget):
            layout.addWidget(child, int(child is grow))
        elif child is not None:
            layout.addLayout(child, int(child is grow))
    return layout


def row(*children: Child, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), children, grow)


def column(*children: Child, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), children, grow)


def framed(layout: QLayout, role: str = "", margin: int = 0) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(framed(layout))
    return area


def scrolling_down(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def room_for(window: QWidget) -> QSize:
    """What the screen has, less a title bar."""
    return window.screen().availableSize() - QSize(0, TITLE_BAR)


def size_window(window: QWidget, width: int, height: int) -> None:
    """Or as much of that as the screen has room for."""
    window.resize(QSize(width, height).boundedTo(room_for(window)))


def is_cramped() -> bool:
    """Whether the screen is as small as a laptop's is at 200%. Windows are then laid out more tightly."""
    return QApplication.primaryScreen().availableSize().width() < ROOMY_SCREEN


def two_ends(left: QLayout, right: QLayout) -> QBoxLayout:
    """At the two ends of a row or, on a small screen, of two."""
    return column(row(left, STRETCH), row(STRETCH, right)) if is_cramped() else row(left, STRETCH, right)
