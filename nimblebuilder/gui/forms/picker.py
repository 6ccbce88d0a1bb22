"""What every picker has."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import Slot
from nimblebuilder.gui.widgets.controls import named


class Picker(QWidget):
    """The base of the inputs for a slot.

    `value` is the JSON for its slot, or None. It stays just as it was given until the user changes it.
    """

    changed = Signal()

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__()
        self.slot, self.value, self.context = slot, value, context
        named(self, slot.label)

    def report(self, value: Any) -> None:
        self.value = value
        self.changed.emit()
