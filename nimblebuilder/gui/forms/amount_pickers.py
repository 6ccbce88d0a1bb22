"""Pickers for an amount and for dice. Each ends with a way to type a formula."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.amounts import PickedAmount, PickedDice, Steps, written_count
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import Slot, SlotOption, SlotType
from nimblebuilder.gui.forms.inputs import ListBox, NumberBox
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row

NUMBER = "+number"
BY_LEVEL = "+by level"
FORMULA = "+formula"
NOTHING = "+nothing"
MOST_STEPS = 20


def _pairs(options: list[SlotOption]) -> list[tuple[str, Any]]:
    return [(option.label, option.value) for option in options]


def _formula_line(name: str, hint: str, edited: Callable[[Any], None]) -> QLineEdit:
    line = named(QLineEdit(placeholderText=hint, maxLength=200), f"{name}, typed", minimumWidth=220)
    line.textEdited.connect(lambda text: edited(text.strip() or None))
    return line


class StepsEdit(QWidget):
    """A value from each of some levels on."""

    def __init__(self, sides: list[tuple[str, Any]], changed: Callable[[], None]) -> None:
        super().__init__()
        self._sides, self._changed = sides, changed
        self.rows: list[tuple[NumberBox, NumberBox | ListBox]] = []
        self._lines = Flow()
        self.add = button("Add a level", self._add, "small")
        self.add.setAutoDefault(False)
        self.setLayout(column(self._lines, row(self.add, STRETCH)))

    @property
    def steps(self) -> Steps:
        found = {level.value(): box.value if isinstance(box, ListBox) else box.value() for level, box in self.rows}
        return tuple(sorted(found.items()))

    def show_steps(self, steps: Steps) -> None:
        empty(self._lines)
        self.rows = []
        for number, (level, value) in enumerate(steps):
            start = NumberBox("From level", 1, 20, self._changed)
            box = (
                ListBox("Die", self._sides, self._changed) if self._sides else NumberBox("It is", 0, 200, self._changed)
            )
            start.show_value(level)
            box.show_value(value)
            remove = button("✕", partial(self._remove, number), "small", "Remove this level")
            remove.setEnabled(len(steps) > 1)
            self.rows.append((start, box))
            remove.setAutoDefault(False)
            self._lines.addWidget(framed(row(label("From level"), start, label("it is"), box, remove), "item", 4))
        self.add.setEnabled(len(steps) < MOST_STEPS)

    def _add(self) -> None:
        level, value = self.steps[-1]
        larger = [sides for _, sides in self._sides if sides > value]
        free = [n for n in (level + 4, *range(level + 1, 21), *range(1, 21)) if n <= 20 and n not in dict(self.steps)]
        self.show_steps((*self.steps, (free[0], next(iter(larger), value) if self._sides else value + 1)))
        self.rows[-1][0].setFocus()
        self.rows[-1][0].selectAll()
        self._changed()

    def _remove(self, number: int) -> None:
        del self.rows[number]
        self.show_steps(self.steps)
        self._changed()


class AmountPicker(Picker):
    """A number, one of the character's numbers plus a number, a number by level, or a formula."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        sides = _pairs(context.named_list("sides")) if slot.sides else []
        bases = [] if slot.type == SlotType.COUNT or slot.sides else _pairs(context.named_list("amounts"))
        ways = [*(sides or [("A number", NUMBER)]), ("By level…", BY_LEVEL), *bases, ("A formula…", FORMULA)]
        self.way = ListBox(slot.label, [("None", NOTHING), *ways] if slot.optional else ways, self._switch)
        self.number = NumberBox(f"{slot.label}: number", slot.low, slot.high, self._read, slot.signed)
        self.number.setSingleStep(slot.step)
        self.plus = NumberBox(f"{slot.label}: plus", -99, 99, self._read)
        self._plus_label = label("plus")
        self.table = StepsEdit(sides, self._read)
        self.formula = _formula_line(slot.label, "Such as: 2 * Wisdom + level", self.report)
        self.setLayout(column(Flow(self.way, self.number, self._plus_label, self.plus, self.formula), self.table))
        self.setFocusProxy(self.way)
        amount = slots.amount_in(slot, value, context) if value is not None else PickedAmount(plus=max(1, slot.low))
        self._by = amount.base if amount and amount.steps else context.level_stat
        if amount is None:
            self.formula.setText(str(value))
            self.way.show_value(FORMULA)
        elif amount.steps:
            self.table.show_steps(amount.steps)
            self.way.show_value(BY_LEVEL)
        else:
            (self.plus if amount.base else self.number).show_value(amount.plus)
            plain = amount.plus if slot.sides else NUMBER
            self.way.show_value(NOTHING if value is None and slot.optional else amount.base or plain, f"d{amount.plus}")
        self._arrange()

    def _arrange(self) -> None:
        way = self.way.value
        is_base = isinstance(way, str) and not way.startswith("+")
        self.number.setVisible(way == NUMBER)
        self._plus_label.setVisible(is_base)
        self.plus.setVisible(is_base)
        self.table.setVisible(way == BY_LEVEL)
        self.formula.setVisible(way == FORMULA)

    def _switch(self) -> None:
        if self.way.value == BY_LEVEL and not self.table.rows:
            self.table.show_steps(((1, self.value if isinstance(self.value, int) else self.number.value()),))
        if self.way.value == FORMULA and not isinstance(self.value, dict | None):
            self.formula.setText(str(self.value))
        self._arrange()
        self._read()

    def _read(self) -> None:
        way = self.way.value
        if way in (FORMULA, NOTHING):
            self.report(self.formula.text().strip() or None if way == FORMULA else None)
            return
        if way == BY_LEVEL:
            amount = PickedAmount(self._by, steps=self.table.steps)
        elif way == NUMBER or isinstance(way, int):
            amount = PickedAmount(plus=self.number.value() if way == NUMBER else way)
        else:
            amount = PickedAmount(way, self.plus.value())
        self.report(written_count(amount) if self.slot.type == SlotType.COUNT else amount.written(self.slot.low))


class DicePicker(Picker):
    """So many of a die, with something added. The count may grow with level."""

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        name, plain = slot.label, slot.plain
        dice = [*_pairs(context.named_list("sides")), ("A flat number", 0), ("Type it…", FORMULA)]
        self.die = ListBox(name, [("None", NOTHING), *dice] if slot.optional else dice, self._switch)
        self.count = NumberBox(f"{name}: how many dice", 1, 100, self._read)
        growths = [("Does not grow", NUMBER), *_pairs(context.named_list("dice-counts")), ("Grows by level…", BY_LEVEL)]
        self.growth = ListBox(f"{name}: growth", growths, self._switch)
        bonuses = [(f"+ {text}", stat) for text, stat in _pairs([] if plain else context.named_list("dice-bonuses"))]
        self.bonus = ListBox(f"{name}: added", [("+ nothing", NOTHING), ("+ a number", NUMBER), *bonuses], self._switch)
        self.number = NumberBox(f"{name}: number", -99, 999, self._read)
        self.table = StepsEdit([], self._read)
        self.formula = _formula_line(name, "Such as: 2d8 + WIS", self.report)
        first = Flow(self.count, self.die, self.bonus, self.number, self.growth, self.formula)
        self.setLayout(column(first, self.table))
        self.setFocusProxy(self.die)
        self._by = context.level_stat
        roll = PickedDice() if value is None else slots.roll_in(slot, value, context)
        if roll is None or roll.bonus.steps or (roll.bonus.base and (roll.bonus.plus or not roll.sides)):
            self.formula.setText(str(value))
            self.die.show_value(FORMULA)
        elif value is not None:
            self._show(roll)
        self._arrange()

    def _show(self, roll: PickedDice) -> None:
        self.die.show_value(roll.sides, f"d{roll.sides}")
        self.count.show_value(roll.count.plus or 1)
        self.growth.show_value(BY_LEVEL if roll.count.steps else roll.count.base or NUMBER)
        if roll.count.steps:
            self._by = roll.count.base
            self.table.show_steps(roll.count.steps)
        self.bonus.show_value(roll.bonus.base or (NUMBER if roll.bonus.plus else NOTHING))
        self.number.show_value(roll.bonus.plus)

    def _arrange(self) -> None:
        rolls = isinstance(self.die.value, int) and self.die.value > 0
        self.count.setVisible(rolls and self.growth.value == NUMBER)
        self.growth.setVisible(rolls and not self.slot.plain)
        self.bonus.setVisible(rolls)
        self.number.setVisible(self.die.value == 0 or (rolls and self.bonus.value == NUMBER))
        self.table.setVisible(rolls and self.growth.value == BY_LEVEL)
        self.formula.setVisible(self.die.value == FORMULA)

    def _switch(self) -> None:
        if self.growth.value == BY_LEVEL and not self.table.rows:
            self.table.show_steps(((1, self.count.value()),))
        if self.die.value == FORMULA and self.value is not None:
            self.formula.setText(str(self.value))
        if (self.bonus.value == NUMBER or self.die.value == 0) and not self.number.value():
            self.number.show_value(1)
        self._arrange()
        self._read()

    def _read(self) -> None:
        die, growth, added = self.die.value, self.growth.value, self.bonus.value
        if die in (FORMULA, NOTHING):
            self.report(self.formula.text().strip() or None if die == FORMULA else None)
            return
        count = PickedAmount(plus=self.count.value()) if growth == NUMBER else PickedAmount(growth)
        count = PickedAmount(self._by, steps=self.table.steps) if growth == BY_LEVEL else count
        if die == 0 or added == NUMBER:
            bonus = PickedAmount(plus=self.number.value() if die else max(0, self.number.value()))
        else:
            bonus = PickedAmount() if added == NOTHING else PickedAmount(added)
        self.report(PickedDice(count, die, bonus).written())
