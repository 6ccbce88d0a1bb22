"""What is carried: how many, what is worn, wielded and attuned; and coins."""

from __future__ import annotations

from functools import partial

from nimblebuilder import editing
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, set_quietly, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.rules.model import Carried


class InventoryPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.model = TableModel(["Item", "How many", "In use", "Attuned", "Both hands"])
        self.view = table_view("Carried items", self.model, [0, 9, 12, 8, 10])
        self.about = label(role="quiet", wrap=True)
        self.view.selectionModel().currentChanged.connect(self._describe)
        self.weight = label(role="quiet")
        self.drop = button("Drop", self._drop)
        self.coins = {
            coin: spin(self.character.stats.label(coin), 0, 9_999_999, partial(self._set_coins, coin))
            for coin in self.character.variant.get("coins", ())
        }
        for coin, box in self.coins.items():
            box.setSuffix(f" {coin}")
        self.setLayout(
            column(
                row(*self.coins.values(), STRETCH), self.view, row(self.about, self.weight, self.drop, grow=self.about)
            )
        )
        self.setFocusProxy(self.view)

    @property
    def _item(self) -> Carried | None:
        index = self.view.currentIndex()
        return self.model.rows[index.row()].subject if index.isValid() else None

    def refresh(self, section: Section) -> None:
        stats = self.character.stats
        items = sorted(
            self.character.items,
            key=lambda item: (not (item.entry.get("weapon") or item.entry.written_rules), item.entry.name),
        )
        self.model.show([self._line(item) for item in items])
        for index, field in ((3, "attunement"), (4, "weapon")):
            self.view.setColumnHidden(
                index,
                all(line.cells[index].checked is None for line in self.model.rows if line.subject.entry.get(field)),
            )
        for coin, box in self.coins.items():
            set_quietly(box, stats.get(coin), 0, 9_999_999)
        self.weight.setText(f"{stats.get('weight')} lb in all" if stats.get("weight") else "")
        self._describe()

    def _describe(self) -> None:
        item = self._item
        hint = (
            "Double-click a number to change it."
            if self.model.rows
            else "Nothing yet. Pick your starting items, or add some."
        )
        self.about.setText(self.character.summary(item.held)[:300] if item else hint)
        self.drop.setEnabled(item is not None)

    def _line(self, item: Carried) -> TableRow:
        entry = item.entry

        def tick(field: str, on: bool, text: str, when_on: object = True) -> TableCell:
            return TableCell(
                text if on else "",
                checked=on,
                change=lambda now: self._change(item, **{field: when_on if now else type(when_on)()}),
            )

        usable = entry.get("weapon") or entry.written_rules
        worn = (
            "wielded"
            if entry.get("weapon") or entry.get("slot") == "shield"
            else "worn"
            if entry.get("slot")
            else "ready"
        )
        return TableRow(
            item,
            [
                TableCell(entry.name, bold=bool(usable and item.equipped)),
                TableCell(
                    str(item.quantity),
                    value=item.quantity,
                    change=lambda count: self._change(item, quantity=max(0, min(9999, count))),
                ),
                tick("equipped", bool(item.equipped), worn, 1 if entry.get("slot") else item.quantity)
                if usable
                else TableCell(),
                tick("attuned", item.attuned, "") if entry.get("attunement") else TableCell(),
                tick("two_hands", item.two_hands, "") if "two_handed" in entry.get("weapon", {}) else TableCell(),
            ],
        )

    def _change(self, item: Carried, **changes: object) -> None:
        self.document.edit(f"Change {item.entry.name}", editing.change_item(self.character, item.entry, **changes))

    def _drop(self) -> None:
        if item := self._item:
            self.document.edit(f"Drop {item.entry.name}", editing.change_item(self.character, item.entry, quantity=0))

    def _set_coins(self, coin: str, total: int) -> None:
        self.document.edit("Change coins", editing.set_coins(self.character, coin, total), run=f"coins {coin}")
