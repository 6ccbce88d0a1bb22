"""A picker for each type of slot."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QMenu, QPlainTextEdit, QPushButton

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import Slot, SlotOption, SlotType
from nimblebuilder.gui.forms.amount_pickers import AmountPicker, DicePicker
from nimblebuilder.gui.forms.block_pickers import ItemsPicker, MakePicker, NumbersPicker
from nimblebuilder.gui.forms.inputs import Finder, ListBox, NumberBox
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.widgets.controls import button, label, literal, named
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.words import SHORTENED


class ChoicePicker(Picker):
    """A drop-down list for one of a slot's options."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        wanted = context.list_of(slot)
        options = [(option.label, option.value) for option in context.options(wanted)]
        blank = [(slot.none or ("–" if slot.optional else "Pick one…"), None)] if slot.optional or value is None else []
        self.box = ListBox(slot.label, blank + options, lambda: self.report(self.box.value))
        known = context.option(wanted, value)
        as_written = value if isinstance(value, str) else "As it is written"
        self.box.show_value(value, known.label if known else as_written)
        if slot.open:
            self.box.setEditable(True)
            self.box.setInsertPolicy(ListBox.InsertPolicy.NoInsert)
            self.box.setMinimumContentsLength(10)
            if line := self.box.lineEdit():
                line.setMaxLength(60)
                line.textEdited.connect(self._typed)
        self.setLayout(row(self.box, STRETCH))
        self.setFocusProxy(self.box)

    def _typed(self, text: str) -> None:
        known = self.box.findText(text.strip(), Qt.MatchFlag.MatchFixedString)
        self.report(self.box.values[known] if known >= 0 else slots.as_template(text.strip(), self.context) or None)


class ManyPicker(Picker):
    """Each pick is a chip, which a click takes away."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self._picks, self._wanted = slots.picks_in(slot, value), context.list_of(slot)
        self.finder = Finder("Add…", lambda: context.options(self._wanted))
        self.finder.setAccessibleName(f"{slot.label}: add")
        self.finder.found.connect(self._add)
        self._none, self._flow = label(slot.none, "quiet"), Flow()
        self.setLayout(self._flow)
        self._flow.addWidget(self._none)
        for pick in self._picks:
            self._add_chip(context.option(self._wanted, pick) or SlotOption(label=str(pick), value=pick))
        self._flow.addWidget(self.finder)
        self._none.setVisible(bool(slot.none) and not self._picks)
        self.setFocusProxy(self.finder)

    def _add_chip(self, option: SlotOption) -> None:
        chip = button(f"{option.label[:40]}  ✕", lambda: self._remove(option, chip), "chip", f"Remove {option.label}")
        chip.setAutoDefault(False)
        self._flow.addWidget(chip)

    def _add(self, option: SlotOption) -> None:
        if option.value not in self._picks:
            self._add_chip(option)
            self._flow.move_to_end(self.finder)
            self._set([*self._picks, option.value])

    def _remove(self, option: SlotOption, chip: QPushButton) -> None:
        self.finder.setFocus()
        chip.hide()
        chip.deleteLater()
        self._set([pick for pick in self._picks if pick != option.value])

    def _set(self, picks: list[Any]) -> None:
        self._picks = picks
        self._none.setVisible(bool(self.slot.none) and not picks)
        self.report(slots.value_of_picks(self.slot, picks))


class NumberPicker(Picker):
    """One below its lowest, an optional one has no value."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self._nothing = slot.low - slot.step if slot.optional else None
        low = slot.low if self._nothing is None else self._nothing
        self.box = NumberBox(slot.label, low, slot.high, self._read, slot.signed)
        self.box.setSingleStep(slot.step)
        self.box.setSuffix(slot.unit)
        self.box.first_step = slot.default if slot.optional else None
        self.box.setSpecialValueText((slot.none or "None") if slot.optional else "")
        self.box.show_value(value if type(value) is int else low)
        self.setLayout(row(self.box, STRETCH))
        self.setFocusProxy(self.box)

    def _read(self) -> None:
        self.report(None if self.box.value() < self.slot.low else self.box.value())


class WeightPicker(Picker):
    """A number of pounds, which may have a fraction."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self.box = named(QDoubleSpinBox(maximum=99_999, suffix=" lb"), slot.label, specialValueText="None")
        self.box.setValue(min(value, 99_999) if type(value) in (int, float) else 0)
        self.box.valueChanged.connect(lambda weight: self.report((int(weight) if weight % 1 == 0 else weight) or None))
        self.setLayout(row(self.box, STRETCH))


class FlagPicker(Picker):
    """A box to tick."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self.box = QCheckBox(literal(slot.label))
        self.box.setChecked(bool(value))
        self.box.clicked.connect(lambda: self.report(self.box.isChecked() or None))
        self.setLayout(row(self.box, STRETCH))


class TextPicker(Picker):
    """One line of text."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self.box = named(QLineEdit(placeholderText=slot.hint, maxLength=300), slot.label, minimumWidth=170)
        self.box.setText(slots.as_typed(str(value or "")))
        self.box.setCursorPosition(0)
        self.box.textEdited.connect(lambda text: self.report(slots.as_template(text.strip(), context) or None))
        self.setLayout(row(self.box))
        self.setFocusProxy(self.box)


class ProsePicker(Picker):
    """Several lines. In prose, but not in a long text, a number of the character's can be put in."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self._is_prose = slot.type == SlotType.PROSE
        text = str(value or "")
        self.box = QPlainTextEdit(slots.as_typed(text) if self._is_prose else text, tabChangesFocus=True)
        height = 72 if self._is_prose else 130
        named(self.box, slot.label, placeholderText=slot.hint).setFixedHeight(50 if slot.plain else height)
        self.box.textChanged.connect(self._read)
        self.insert = QPushButton("Put in a number", autoDefault=False)
        self.insert.setProperty("role", "small")
        self.menu = QMenu(self.insert)
        self.menu.aboutToShow.connect(self._list_numbers)
        self.insert.setMenu(self.menu)
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        self.box.verticalScrollBar().setValue(0)
        is_cut = self._is_prose and SHORTENED in text
        mark = [label(f"{SHORTENED} says that the full text has more.", "quiet")] if is_cut else []
        layout = column(self.box, row(*mark, STRETCH, self.insert))
        layout.setSpacing(2)
        self.setLayout(layout)
        self.insert.setVisible(self._is_prose and not slot.plain)
        self.setFocusProxy(self.box)

    def _list_numbers(self) -> None:
        self.menu.clear()
        for option in self.context.numbers_for_text():
            self.menu.addAction(literal(option.label), partial(self._put_in, option))

    def _put_in(self, option: SlotOption) -> None:
        follows_word = self.box.toPlainText()[: self.box.textCursor().position()][-1:].isalpha()
        self.box.insertPlainText(f" {option.value}" if follows_word else option.value)
        self.box.setFocus()

    def _read(self) -> None:
        text = self.box.toPlainText().strip()
        self.report((slots.as_template(text, self.context) if self._is_prose else text) or None)


_PICKERS: dict[SlotType, MakePicker] = {
    SlotType.CHOICE: ChoicePicker,
    SlotType.MANY: ManyPicker,
    SlotType.NUMBER: NumberPicker,
    SlotType.WEIGHT: WeightPicker,
    SlotType.AMOUNT: AmountPicker,
    SlotType.COUNT: AmountPicker,
    SlotType.DICE: DicePicker,
    SlotType.FLAG: FlagPicker,
    SlotType.TEXT: TextPicker,
    SlotType.PROSE: ProsePicker,
    SlotType.LONG_TEXT: ProsePicker,
    SlotType.NUMBERS: NumbersPicker,
    SlotType.ITEMS: lambda slot, value, context: ItemsPicker(slot, value, context, picker_for),
}


def is_shown(slot: Slot, context: Context) -> bool:
    return slot.type in _PICKERS and context.offers(slot)


def picker_for(slot: Slot, value: Any, context: Context) -> Picker:
    return _PICKERS[slot.type](slot, value, context)
