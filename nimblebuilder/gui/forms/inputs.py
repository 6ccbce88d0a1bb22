"""Small inputs for a form that scrolls: the wheel moves the form, and never changes a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QSpinBox

from nimblebuilder.authoring.vocabulary import SlotOption
from nimblebuilder.gui.widgets.controls import named


class ListBox(QComboBox):
    """Its values are kept on the Python side, as Qt would turn a list or a dict into its own types."""

    def __init__(self, name: str, items: Iterable[tuple[str, Any]], chosen: Callable[[], object]) -> None:
        super().__init__(maxVisibleItems=22)
        named(self, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.values: list[Any] = []
        for text, value in items:
            self.add(text, value)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(340)
        self.activated.connect(lambda _: chosen())

    def add(self, text: str, value: Any) -> None:
        self.addItem(text[:70])
        self.values.append(value)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: Any, otherwise: str = "") -> None:
        if value not in self.values:
            self.add(otherwise or str(value), value)
        with QSignalBlocker(self):
            self.setCurrentIndex(self.values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberBox(QSpinBox):
    """A spin box that ignores the wheel, and can show a sign."""

    _signed = False  # Qt asks for its text while it is being made
    first_step: int | None = None  # where the first step up from having no value leads

    def __init__(self, name: str, low: int, high: int, changed: Callable[[], object], signed: bool = False) -> None:
        super().__init__(minimum=low, maximum=high)
        self._signed = signed
        named(self, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(lambda _: changed())

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setRange(min(value, self.minimum()), max(value, self.maximum()))
            self.setValue(value)

    def stepBy(self, steps: int) -> None:
        if self.first_step is not None and steps > 0 and self.value() == self.minimum():
            self.setValue(self.first_step)
        else:
            super().stepBy(steps)

    def textFromValue(self, value: int) -> str:
        return f"{value:+d}" if self._signed and value else str(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Finder(QLineEdit):
    """A click lists the options, typing narrows them, and Enter takes the best match."""

    found = Signal(object)

    def __init__(self, name: str, options: Callable[[], list[SlotOption]]) -> None:
        super().__init__(placeholderText=name)
        named(self, name).setFixedWidth(190)
        self._options = options
        self._by_label: dict[str, SlotOption] = {}
        self._list = QCompleter(self, filterMode=Qt.MatchFlag.MatchContains, maxVisibleItems=14)
        self._list.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._list.setWidget(self)
        self._list.activated.connect(self._take)
        self.textEdited.connect(self._offer)

    def _offer(self) -> None:
        if not self._by_label:
            self._by_label = {option.label: option for option in self._options()}
            self._list.setModel(QStringListModel(list(self._by_label), self._list))
        self._list.setCompletionPrefix(self.text().strip())
        self._list.complete(self.rect().adjusted(0, 0, 130, 0))

    def _take(self, label: str) -> None:
        self.clear()
        if popup := self._list.popup():
            popup.hide()
        self.found.emit(self._by_label[label])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._offer()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, typed = self._list.popup(), self.text().strip().casefold()
        is_open = bool(popup and popup.isVisible())
        if event.key() == Qt.Key.Key_Down and not is_open:
            self._offer()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif popup and is_open and popup.currentIndex().isValid():
            self._take(popup.currentIndex().data())
        elif matches := [label for label in self._by_label if typed and typed in label.casefold()]:
            self._take(min(matches, key=lambda label: (not label.casefold().startswith(typed), len(label))))
