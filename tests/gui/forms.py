"""Fill in an entry's form and the gallery as a GM would. Only names and numbers are typed."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.gui.forms.amount_pickers import AmountPicker, DicePicker
from nimblebuilder.gui.forms.effect_lines import EffectLine, ScoresLine
from nimblebuilder.gui.forms.pickers import ChoicePicker, FlagPicker, ManyPicker
from tests.gui.driver import Key, click, click_cell, enter, select, type_in


def named_as(name, **picks):
    def answer(dialog):
        for box, text in picks.items():
            select(dialog.boxes[box], text)
        if name:
            type_in(dialog.name, name)
        click(dialog.ok)

    return answer


def find(finder, name):
    type_in(finder, name)
    QTest.keyClick(QApplication.activePopupWidget() or finder, Key.Key_Return)
    assert finder.text() == ""


def by_level(table, steps):
    for number, (level, value) in enumerate(steps.items()):
        if number:
            click(table.add)
        QApplication.processEvents()
        start, box = table.rows[number]
        enter(start, level)
        (select if isinstance(value, str) else enter)(box, value)


def pick(picker, value):
    """A list is several picks, a dict is by level, and a tuple is a count, a die and what else is picked for it."""
    QApplication.processEvents()
    if isinstance(picker, ChoicePicker):
        select(picker.box, value)
    elif isinstance(picker, ManyPicker):
        for name in value:
            find(picker.finder, name)
    elif isinstance(picker, FlagPicker):
        click(picker.box)
    elif isinstance(picker, AmountPicker):
        select(picker.way, {dict: "By level…", int: "A number"}.get(type(value), value))
        if isinstance(value, dict):
            by_level(picker.table, value)
        elif isinstance(value, int):
            enter(picker.number, value)
    elif isinstance(picker, DicePicker):
        count, die, *others = value
        select(picker.die, die)
        enter(picker.count, count)
        for other in others:
            select(picker.bonus if other.startswith("+") else picker.growth, other)
    elif isinstance(picker, ScoresLine):
        for ability, amount in value.items():
            enter(picker.boxes[ability], amount)
    elif isinstance(picker, EffectLine):
        values = list(value) if isinstance(value, tuple) else [value]
        if picker.level:
            enter(picker.level, values.pop(0))
        for inner, each in zip(picker.pickers.values(), values, strict=False):
            pick(inner, each)
    else:
        enter(picker.box, value)


class Form:
    def __init__(self, page, dialogs):
        self.page, self.dialogs = page, dialogs

    def name(self, text):
        QApplication.processEvents()
        type_in(self.page.name, text)

    def fill(self, values):
        for label, value in values.items():
            pick(self.page.inputs[label], value)

    def press(self, text):
        click(self.page.buttons[text])
        QApplication.processEvents()

    def row(self, start):
        return next(row for row in self.page.rows if (row.lead or row.text).startswith(start))

    @property
    def rows(self):
        return [row.lead or row.text for row in self.page.rows]

    def _answer(self, values, words="", name=""):
        def answer(dialog):
            if words:
                type_in(dialog.search, words)
                click_cell(dialog.list, row_of_list(dialog.list, name))
            for label, value in values.items():
                if label == "From level":
                    enter(dialog.level, value)
                elif label == "Applies":
                    select(dialog.when, value)
                else:
                    pick(next(picker for picker in dialog.pickers.values() if picker.slot.label == label), value)
            click(dialog.ok)

        self.dialogs.then(answer)

    def effect(self, words, name, values=None, button="Add an effect…"):
        """Search for the words, and take the effect of that name."""
        self._answer(values or {}, words, name)
        self.press(button)

    def change(self, start, values):
        self._answer(values)
        click(self.row(start).buttons["Edit"])

    def new(self, noun, name, level=0):
        self.dialogs.then(named_as(name, **({"Level": str(level)} if level else {})))
        self.press(f"New {noun}…")

    def paste(self, text):
        def answer(dialog):
            QApplication.clipboard().setText(text)
            dialog.text.paste()
            click(dialog.ok)

        self.dialogs.waiting.insert(0, answer)
        self.press("Paste its text…")


def row_of_list(view, text):
    return next(index for n in range(view.count()) if (index := view.model().index(n, 0)).data().startswith(text))
