"""Small shared widgets. Everything here shows users' text as text, never as markup."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QDropEvent, QKeySequence, QPainter, QPaintEvent, QUndoGroup, QUndoStack
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from nimblebuilder.files import InputError, home

STRETCH = None
Child = QWidget | QLayout | None
_Widget = TypeVar("_Widget", bound=QWidget)


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def named(widget: _Widget, name: str, **properties: object) -> _Widget:
    """Give a widget the name that a screen reader speaks, and any Qt properties."""
    widget.setAccessibleName(name)
    for key, value in properties.items():
        widget.setProperty(key, value)
    return widget


def literal(text: str) -> str:
    """For buttons, menus and tabs, where & would mark a shortcut."""
    return (text if len(text) <= 60 else text[:59] + "…").replace("&", "&&")


def tip(text: str) -> str:
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


class Elided(QLabel):
    """One line that gives way, however long its text."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def button(text: str, clicked: Callable[[], object], role: str = "", name: str = "") -> QPushButton:
    made = named(QPushButton(literal(text)), name or text)
    made.setProperty("role", role)
    made.clicked.connect(lambda: clicked())
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def search_box(name: str) -> QLineEdit:
    return named(QLineEdit(placeholderText="Search…", clearButtonEnabled=True), name)


def combo(name: str, items: Iterable[tuple[str, object]] = (), chosen: Callable[[], object] | None = None) -> QComboBox:
    """`chosen` hears only of the user's own picks."""
    made = named(QComboBox(maxVisibleItems=22), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    refill(made, items)
    if chosen:
        made.activated.connect(lambda _: chosen())
    return made


def refill(box: QComboBox, items: Iterable[tuple[str, object]], current: object = None) -> None:
    wanted = [(text[:60], value) for text, value in items]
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


def set_quietly(box: QSpinBox, value: int, low: int | None = None, high: int | None = None) -> None:
    with QSignalBlocker(box):
        if low is not None and high is not None:
            box.setRange(min(low, value), max(high, value))
        box.setValue(value)


def reader(name: str) -> QTextBrowser:
    made = named(QTextBrowser(openLinks=False), name)
    made.document().setDocumentMargin(12)
    return made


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


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


class Banner(QFrame):
    """A notice that waits without blocking. Any of its buttons dismisses it."""

    dismissed = Signal()

    def __init__(self, text: str, actions: dict[str, Callable[[], object] | None]) -> None:
        super().__init__()
        self.setAccessibleName(text)
        self.setProperty("role", "banner")
        self.message = label(text if len(text) < 700 else text[:700] + "…", wrap=True)
        buttons = [button(name, self.dismissed.emit) for name in actions]
        for made, action in zip(buttons, actions.values(), strict=True):
            if action:
                made.clicked.connect(lambda _=False, action=action: action())
        layout = row(self.message, *buttons, grow=self.message)
        layout.setContentsMargins(10, 5, 6, 5)
        self.setLayout(layout)


def ask(parent: QWidget, text: str, detail: str = "", answers: tuple[str, ...] = ("OK",), warning: bool = True) -> str:
    """The first answer is the default, and the last is what Escape gives."""
    box = QMessageBox(
        QMessageBox.Icon.Warning if warning else QMessageBox.Icon.NoIcon,
        "Nimble Builder",
        f"{text}\n\n{detail}".strip()[:3000],
        parent=parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, made in zip(answers, buttons, strict=True) if made is clicked), answers[-1])


def show_lists(parent: QWidget, title: str, lists: dict[str, list[str]]) -> None:
    """A report that can stay open beside the work."""
    dialog, text = QDialog(parent), reader(title)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    items = {name: "".join(f"<li>{escape(line)}</li>" for line in lines) for name, lines in lists.items() if lines}
    text.setHtml("".join(f"<h3>{escape(name)}</h3><ul>{lines}</ul>" for name, lines in items.items()))
    dialog.setLayout(layout := column(text, row(STRETCH, button("Close", dialog.close))))
    layout.setContentsMargins(12, 12, 12, 12)
    dialog.resize(520, 560)
    dialog.show()


@contextmanager
def explaining(parent: QWidget, what: str) -> Iterator[None]:
    """Bad input ends the block, and is explained."""
    try:
        yield
    except InputError as error:
        ask(parent, what, str(error))


def undo_actions(history: QUndoGroup | QUndoStack, parent: QWidget) -> list[QAction]:
    undo, redo = history.createUndoAction(parent, "&Undo"), history.createRedoAction(parent, "&Redo")
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    return [undo, redo]


def dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def choose_files(parent: QWidget, title: str, start: Path, kinds: str, suffix: str = "") -> list[Path]:
    """With a suffix, one file to save; without, any number to open."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    if suffix:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return [Path(name) for name in chosen]
