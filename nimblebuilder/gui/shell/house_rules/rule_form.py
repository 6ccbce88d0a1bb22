"""The pickers of one house rule."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from nimblebuilder.authoring.house_rules.forms import Answer, Slot
from nimblebuilder.authoring.house_rules.writing import HouseRule
from nimblebuilder.authoring.vocabulary import SlotOption
from nimblebuilder.gui.forms.gallery import labelled_rows
from nimblebuilder.gui.forms.inputs import Finder, NumberBox
from nimblebuilder.gui.widgets.controls import button, combo, label, named
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.loading.catalog import Catalog

MOST_PICKS = 200


class RuleForm(QWidget):
    """`rule` holds the answers so far, and `inputs` each picker by its label."""

    changed = Signal()
    entered = Signal()
    rule: HouseRule
    _catalog: Catalog

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[str, QWidget] = {}
        self._holder = column()
        self.setLayout(self._holder)

    def load(self, rule: HouseRule, catalog: Catalog) -> None:
        self.rule, self._catalog = rule, catalog
        self._lay_out()
        self.changed.emit()

    def _lay_out(self, focus: str = "") -> None:
        form, self.inputs = labelled_rows(), {}
        for slot in self.rule.slots:
            self._add(form, slot)
        empty(self._holder)
        self._holder.addWidget(framed(form))
        if focus in self.inputs:
            self.inputs[focus].setFocus()

    def _add(self, form: QFormLayout, slot: Slot) -> None:
        answer, title = self.rule.answers[slot.id], label(slot.label, "term")
        if isinstance(answer, list):
            finder = self.inputs[slot.label] = Finder("Type a name…", partial(self._entries, slot))
            finder.found.connect(lambda option: self._pick(slot, option.value))
            picked = filter(None, map(self._catalog.get, answer))
            chips = [button(f"{e.name}  ✕", partial(self._drop, slot, e), "small", f"Remove {e.name}") for e in picked]
            for chip in chips:
                chip.setAutoDefault(False)
            form.addRow(title, Flow(*chips, finder))
        elif slot.options:
            box = combo(slot.label, [(option.label, option.id) for option in slot.options])
            box.setCurrentIndex(box.findData(answer))
            box.activated.connect(lambda _: self._answer(slot, box.currentData()))
            form.addRow(title, row(box, STRETCH))
            self.inputs[slot.label] = box
        elif slot.longest:
            line = self.inputs[slot.label] = named(QLineEdit(str(answer), maxLength=slot.longest), slot.label)
            line.textEdited.connect(partial(self._answer, slot))
            line.returnPressed.connect(self.entered)
            form.addRow(title, line)
        else:
            number = NumberBox(slot.label, slot.least, slot.most, lambda: self._answer(slot, number.value()))
            number.show_value(int(answer))
            form.addRow(title, row(number, STRETCH))
            self.inputs[slot.label] = number

    def _entries(self, slot: Slot) -> list[SlotOption]:
        """A list of several kinds says which each is. Of features, only those that are used have a cost."""
        found = (entry for entry in self._catalog.select(tag_filter(*slot.entries)) if self._catalog.is_on(entry))
        usable = [entry for entry in found if slot.many or entry.kind != Kind.TALENT or entry.has_rules]
        names = {f"{entry.name} ({_sort_of(entry)})" if slot.many else entry.name: entry.key for entry in usable}
        return [SlotOption(label=name, value=names[name]) for name in sorted(names, key=str.casefold)]

    def _picks(self, slot: Slot) -> list[str]:
        answer = self.rule.answers[slot.id]
        return answer if isinstance(answer, list) else []

    def _pick(self, slot: Slot, key: str) -> None:
        self._answer(slot, [*dict.fromkeys([*self._picks(slot), key])][:MOST_PICKS] if slot.many else [key])

    def _drop(self, slot: Slot, entry: Entry) -> None:
        self._answer(slot, [key for key in self._picks(slot) if self._catalog.get(key) is not entry])

    def _answer(self, slot: Slot, answer: Answer) -> None:
        asked, self.rule = self.rule.slots, self.rule.with_answer(slot, answer)
        if slot.entries or asked != self.rule.slots:
            self._lay_out(focus=slot.label)
        self.changed.emit()


def _sort_of(entry: Entry) -> str:
    return "feat or option" if entry.kind == Kind.TALENT else entry.kind
