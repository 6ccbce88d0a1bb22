"""Rows, columns and frames."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = None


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
