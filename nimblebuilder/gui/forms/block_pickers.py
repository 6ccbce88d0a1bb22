"""Pickers for the parts of a stat block: named numbers, and lists of traits or actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import Slot, SlotOption, SlotType
from nimblebuilder.files import Json
from nimblebuilder.gui.forms.inputs import Finder, NumberBox
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.widgets.controls import button, label
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row
from nimblebuilder.packs.drafts.draft import put, value_at

MakePicker = Callable[[Slot, Any, Context], Picker]


class NumbersPicker(Picker):
    """A number for each of some options, such as speeds or skills. `boxes` are by option.

    With no list of its own, the options are the names of the block's attacks.
    """

    def __init__(self, slot: Slot, value: Any, context: Context) -> None:
        super().__init__(slot, value, context)
        self.boxes: dict[str, NumberBox] = {}
        self._flow = Flow()
        self.finder = Finder("Add…", self._options)
        self.finder.setAccessibleName(f"{slot.label}: add")
        self.finder.setFixedWidth(110)
        self.finder.found.connect(self._add)
        self.setLayout(self._flow)
        names = {option.value: option.label for option in self._options()}
        for key, number in self._numbers.items():
            self._show(key, names.get(key, key), number)
        self._flow.addWidget(self.finder)
        self.finder.setVisible(slot.optional or len(self.boxes) < len(names))
        self.setFocusProxy(next(iter(self.boxes.values()), self.finder))

    @property
    def _numbers(self) -> Json:
        return self.value if isinstance(self.value, dict) else {}

    def _options(self) -> list[SlotOption]:
        if self.slot.own or self.slot.list:
            return self.context.options(self.context.list_of(self.slot))
        actions = value_at(self.context.data, ("block", "actions"))
        attacks = (each for each in actions if value_at(each, ("attack",))) if isinstance(actions, list) else ()
        return [
            SlotOption(label=name, value=name.lower()) for each in attacks if isinstance(name := each.get("name"), str)
        ]

    def _show(self, key: str, name: str, number: Any) -> None:
        slot = self.slot
        box = NumberBox(f"{slot.label}: {name}", slot.low, slot.high, lambda: self._set(key, box.value()), slot.signed)
        box.setSuffix(slot.unit)
        box.setSingleStep(slot.step)
        box.show_value(number if type(number) is int else 0)
        self.boxes[key] = box
        remove = button("✕", lambda: self._remove(key, pair), "small", f"Remove {name}")
        remove.setAutoDefault(False)
        pair: QWidget = framed(row(label(name[:30]), box, *([remove] if slot.optional else [])))
        pair.setContentsMargins(0, 0, 10, 0)
        self._flow.addWidget(pair)
        pair.show()

    def _set(self, key: str, number: int | None) -> None:
        self.report(put(self._numbers, (key,), number) or None)

    def _add(self, option: SlotOption) -> None:
        if option.value not in self.boxes:
            self._show(option.value, option.label, self.slot.default)
            self._flow.move_to_end(self.finder)
            self._set(option.value, self.slot.default)
        self.boxes[option.value].setFocus()
        self.boxes[option.value].selectAll()

    def _remove(self, key: str, pair: QWidget) -> None:
        self.finder.setFocus()
        pair.hide()
        pair.deleteLater()
        del self.boxes[key]
        self._set(key, None)


class ItemsPicker(Picker):
    """A list of things that each have the slot's `parts`. `items` holds the pickers of each, by field."""

    def __init__(self, slot: Slot, value: Any, context: Context, make: MakePicker) -> None:
        super().__init__(slot, value, context)
        self._make, self._cards = make, column()
        self.items: list[dict[str, Picker]] = []
        self.add = button(slot.none, self._add, "small")
        self.add.setAutoDefault(False)
        self.setLayout(column(self._cards, row(self.add, STRETCH)))
        for item in self._items:
            self._show(item)
        self.setFocusProxy(self.add)

    @property
    def _items(self) -> list[Any]:
        return self.value if isinstance(self.value, list) else []

    def _show(self, item: Any) -> None:
        pickers = {part.id: self._make(part, value_at(item, (part.id,)), self.context) for part in self.slot.parts}
        self.items.append(pickers)
        for name, picker in pickers.items():
            picker.changed.connect(partial(self._set, pickers, name))
        first, *rest = pickers.values()
        remove = button("✕", lambda: self._remove(pickers, card), "small", f"Remove from {self.slot.label}")
        remove.setAutoDefault(False)
        wide = [picker for picker in rest if picker.slot.type in (SlotType.PROSE, SlotType.LONG_TEXT, SlotType.NUMBERS)]
        short = [framed(row(label(picker.slot.label, "quiet"), picker)) for picker in rest if picker not in wide]
        lines = [row(label(p.slot.label, "quiet"), p, grow=p) if p.slot.type == SlotType.NUMBERS else p for p in wide]
        card: QWidget = framed(
            column(row(first, remove, grow=first), *([Flow(*short)] if short else []), *lines), "item", 8
        )
        self._cards.addWidget(card)
        card.show()

    def _set(self, pickers: dict[str, Picker], name: str) -> None:
        self.report(put(self._items, (self.items.index(pickers), name), pickers[name].value))

    def _add(self) -> None:
        self._show(self.slot.default)
        self.report([*self._items, self.slot.default])
        next(iter(self.items[-1].values())).setFocus()

    def _remove(self, pickers: dict[str, Picker], card: QWidget) -> None:
        place = self.items.index(pickers)
        del self.items[place]
        self.add.setFocus()
        card.hide()
        card.deleteLater()
        self.report(put(self._items, (place,), None) or None)
