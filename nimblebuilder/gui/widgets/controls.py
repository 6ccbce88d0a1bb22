"""Labels, buttons and inputs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QRegularExpressionValidator, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QTextBrowser,
    QWidget,
)

from nimblebuilder.notation.text import cut_to
from nimblebuilder.notation.units import in_units

LEAST_WRAPPED = 60

_Widget = TypeVar("_Widget", bound=QWidget)


def named(widget: _Widget, name: str, **properties: object) -> _Widget:
    """Give a widget the name that a screen reader speaks, and any Qt properties."""
    widget.setAccessibleName(name)
    for key, value in properties.items():
        widget.setProperty(key, value)
    return widget


def literal(text: str) -> str:
    """Text that Qt will show as it is. For buttons, menus and tabs, where & would mark a shortcut."""
    return cut_to(in_units(text), 60).replace("&", "&&")


def tip(text: str) -> str:
    return f"<qt>{escape(in_units(text)).replace(chr(10), '<br>')}</qt>" if text else ""


class _Label(QLabel):
    """Plain text, in the units that the user has chosen."""

    def __init__(self, text: str = "") -> None:
        super().__init__(in_units(text), textFormat=Qt.TextFormat.PlainText)

    def setText(self, text: str) -> None:
        super().setText(in_units(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = _Label(text)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(LEAST_WRAPPED)  # or one long word would widen the window
    made.setProperty("role", role)
    return made


class Elided(_Label):
    """One line that gives way, however long its text."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def take_typing() -> None:
    """A number box, or a table's cell, holds what is typed until the focus leaves it. Make it hand that over now."""
    typing = QApplication.focusWidget()
    view = typing.parentWidget() if typing else None
    view = view.parentWidget() if view else None
    if typing and isinstance(view, QAbstractItemView):
        view.commitData(typing)
        view.closeEditor(typing, QAbstractItemDelegate.EndEditHint.NoHint)
    elif isinstance(typing, QAbstractSpinBox):
        typing.interpretText()


class _Button(QPushButton):
    """Enter presses the one that has the focus, as Space does."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object], role: str = "", name: str = "") -> QPushButton:
    made = named(_Button(literal(text)), name or text)
    made.setProperty("role", role)
    made.clicked.connect(take_typing)
    made.clicked.connect(lambda: clicked())
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class _PassingUndo(QObject):
    """Lets the keys for undo and redo go past a text box, to the document's own history."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        asking = event.type() == QEvent.Type.ShortcutOverride
        keys = QKeySequence.StandardKey
        return asking and isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))


def passing_undo(box: _Widget) -> _Widget:
    """A text box keeps Undo and Redo for its own text. This one leaves them to the window, for the whole work."""
    box.installEventFilter(_PassingUndo(box))
    return box


def search_box(name: str) -> QLineEdit:
    """Its button for clearing is made when there is something to clear, as Qt's own icon is slow to find."""
    made = named(passing_undo(QLineEdit(placeholderText="Search…")), name, role="search")
    made.textChanged.connect(lambda: made.setClearButtonEnabled(True))
    return made


def on_key(widget: QWidget, key: Qt.Key, pressed: Callable[[], object]) -> None:
    """Only while the widget has the focus. PySide ignores a context that is passed to the constructor by name."""
    QShortcut(key, widget, pressed).setContext(Qt.ShortcutContext.WidgetShortcut)


def down_leads_to(search: QLineEdit, found: QWidget) -> None:
    on_key(search, Qt.Key.Key_Down, found.setFocus)


def combo(name: str, items: Iterable[tuple[str, object]] = (), chosen: Callable[[], object] | None = None) -> QComboBox:
    """A drop-down list of (text, value). `chosen` hears only of the user's own picks."""
    made = named(QComboBox(maxVisibleItems=22), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    refill(made, items)
    if chosen:
        made.activated.connect(lambda _: chosen())
    return made


def refill(box: QComboBox, items: Iterable[tuple[str, object]], current: object = None) -> None:
    wanted = [(in_units(text)[:60], value) for text, value in items]
    with QSignalBlocker(box):
        if wanted != [(box.itemText(n), box.itemData(n)) for n in range(box.count())]:
            box.clear()
            for text, value in wanted:
                box.addItem(text, value)
        box.setCurrentIndex(next((n for n, (_, value) in enumerate(wanted) if value == current), 0))


def spin(name: str, low: int, high: int, changed: Callable[[int], object] | None = None) -> QSpinBox:
    made = named(QSpinBox(minimum=low, maximum=high), name, keyboardTracking=False)
    if changed:
        made.valueChanged.connect(changed)
    return made


def number_box(name: str, most: int) -> QLineEdit:
    """A large box for a whole number, which starts empty."""
    made = named(QLineEdit(placeholderText="0"), name, role="number")
    made.setValidator(QRegularExpressionValidator(f"[0-9]{{0,{len(str(most - 1))}}}", made))
    return made


def set_quietly(box: QSpinBox, value: int, low: int | None = None, high: int | None = None) -> None:
    with QSignalBlocker(box):
        if low is not None and high is not None:
            box.setRange(min(low, value), max(high, value))
        box.setValue(value)


class _Reader(QTextBrowser):
    """Rich text, in the units that the user has chosen. What is inside a tag, such as a link's target, stays."""

    def setHtml(self, text: str) -> None:
        super().setHtml("".join(part if part[:1] == "<" else in_units(part) for part in re.split("(<[^>]*>)", text)))


def reader(name: str) -> QTextBrowser:
    made = named(_Reader(openLinks=False), name)
    made.document().setDocumentMargin(12)
    return made
