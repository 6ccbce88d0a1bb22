"""The lines of a form that are an effect of the gallery, with its pickers in a row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.lines import match_on, score_matches
from nimblebuilder.authoring.matches import GalleryMatch
from nimblebuilder.authoring.vocabulary import Line, SlotType, gallery
from nimblebuilder.gui.forms.inputs import NumberBox
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.forms.pickers import is_shown, picker_for
from nimblebuilder.gui.widgets.controls import label
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row
from nimblebuilder.model.words import Kind


class EffectLine(QWidget):
    """Its first picker, or its level, switches the effect on and off. The others show only while it is on."""

    changed = Signal()

    def __init__(self, line: Line, matches: Sequence[GalleryMatch], context: Context) -> None:
        super().__init__()
        effect, match = gallery().effect(line.effect), match_on(line, matches)
        by_id = {slot.id: slot for slot in effect.slots if is_shown(slot, context)}
        self._usual = dict(match.values) if match else {s.id: slots.usual_value(s, context) for s in effect.slots}
        self.pickers: dict[str, Picker] = {}
        self.level: NumberBox | None = None
        shown, layout = [by_id[name] for name in line.order or by_id], column()
        if line.by_level:
            self.level = NumberBox(line.label, 0, 20, self._report)
            self.level.setSpecialValueText("None")
            self.level.show_value(max(1, match.level) if match else 0)
            layout.addLayout(row(self.level, STRETCH))
        else:
            first = structs.replace(shown.pop(0), optional=True, label=line.label)
            self.pickers[first.id] = picker_for(first, match.values[first.id] if match else None, context)
            layout.addWidget(self.pickers[first.id])
        rest = column()
        for slot in shown:
            picker = self.pickers[slot.id] = picker_for(slot, self._usual[slot.id], context)
            title = [] if slot.type == SlotType.FLAG else [label(slot.label, "quiet")]
            rest.addLayout(row(*title, picker, grow=picker))
        self._rest = framed(rest)
        layout.addWidget(self._rest)
        self.setLayout(layout)
        self._has_rest = bool(shown)
        self._rest.setVisible(self._has_rest and match is not None)
        for picker in self.pickers.values():
            picker.changed.connect(self._report)

    @property
    def values(self) -> dict[str, Any] | None:
        """None while it is off."""
        is_on = self.level.value() if self.level else next(iter(self.pickers.values())).value is not None
        return self._usual | {name: picker.value for name, picker in self.pickers.items()} if is_on else None

    def _report(self) -> None:
        self._rest.setVisible(self._has_rest and self.values is not None)
        self.changed.emit()


class ScoresLine(QWidget):
    """What is added to each ability."""

    def __init__(
        self, line: Line, matches: Sequence[GalleryMatch], context: Context, changed: Callable[[str, int], None]
    ) -> None:
        super().__init__()
        self.boxes: dict[str, NumberBox] = {}
        scores = context.options(context.list_of(gallery().effect(line.effect).slots[0]))
        given, flow = score_matches(line, matches), Flow()
        for ability, score in zip(context.catalog.of_kind(Kind.ABILITY), scores, strict=True):

            def report(stat: str = score.value, name: str = score.label) -> None:
                changed(stat, self.boxes[name].value())

            box = self.boxes[score.label] = NumberBox(score.label, -9, 9, report, signed=True)
            box.show_value(given[score.value].values["amount"] if score.value in given else 0)
            pair = column(label(ability.short_name, "quiet"), box)
            pair.setSpacing(0)
            flow.addWidget(framed(pair))
        self.setLayout(flow)
