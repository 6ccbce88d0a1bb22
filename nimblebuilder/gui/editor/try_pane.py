"""The entry at work on a test character, under any variant."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nimblebuilder.advice.compare import attack_text, cost_text
from nimblebuilder.gui.forms.hints import FieldHints
from nimblebuilder.gui.widgets.controls import combo, label, refill, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.gui.widgets.preview import Preview
from nimblebuilder.model.words import Kind


class TryPane(QWidget):
    """The side of the pack editor that shows what the entry does."""

    asked = Signal()

    def __init__(self, hints: Callable[[], FieldHints]) -> None:
        super().__init__()
        self._hints = hints
        self.variant = combo("Variant to try it under", chosen=self.asked.emit)
        self.level = spin("Level of the test character", 1, 20)
        self.level.setValue(5)
        self.level.valueChanged.connect(lambda _: self.asked.emit())
        self.result = label(wrap=True)
        self.preview = Preview(lambda: self._character, "On a test character")
        self._character = hints().character
        top = row(self.variant, label("Level"), self.level, STRETCH)
        self.setLayout(column(top, self.result, self.preview, grow=self.preview))

    def try_out(self, index: int) -> None:
        """Give the entry at this place to the test character, and show what it does."""
        hints = self._hints()
        library, own = hints.checked_draft.library, hints.checked_draft.entries.get(index)
        is_variant = own is not None and own.kind == Kind.VARIANT
        wanted = own.id if own and is_variant else self.variant.currentData()
        refill(self.variant, [(v.name, v.id) for v in hints.checked_draft.variants or [library.variant()]], wanted)
        self.variant.setEnabled(not is_variant)
        hints.try_out(index, library.variant(self.variant.currentData()), self.level.value())
        character = self._character = hints.character
        uses = [use for use in character.uses if hints.entry and use.entry is hints.entry][:4]
        lines = [
            f"{use.name}, {cost_text(character, use)}. {attack_text(use) if 'weapon' in use.tags else use.summary}"
            for use in uses
        ]
        self.result.setText("\n".join(lines)[:500])
        self.result.setVisible(bool(lines))
        self.preview.request()
