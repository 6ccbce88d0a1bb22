"""What is carried: how many, what is worn, wielded and attuned; and coins."""

from __future__ import annotations

from functools import partial

from nimblebuilder import editing
from nimblebuilder.builds.build import Build
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, set_quietly, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.words import Stat, Tag
from nimblebuilder.rules.records import Carried


class InventoryPage(Page):
    """A table of the character's items, with the coins."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.model = TableModel(self, ["Item", "How many", "In use", "Attuned", "Both hands"])
        self.view = table_view("Carried items", self.model, [0, 9, 12, 8, 10])
        self.about = label(role="quiet", wrap=True)
        self.view.selectionModel().currentChanged.connect(self._describe)
        self.weight = label(role="quiet")
        self.drop = button("Drop", self._drop)
        self.coins = {
            coin: spin(self.character.stats.label(coin), 0, 9_999_999, partial(self._set_coins, coin))
            for coin in self.character.variant.coins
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
            (item for item in self.character.items if Tag.OPTIONAL_FEATURE not in item.entry.tags),
            key=lambda item: (not (item.entry.gear.weapon or item.entry.has_rules), item.entry.name),
        )
        self.model.show([self._line(item) for item in items])
        for index in (3, 4):
            self.view.setColumnHidden(index, all(line.cells[index].checked is None for line in self.model.rows))
        for coin, box in self.coins.items():
            set_quietly(box, stats.get(coin), 0, 9_999_999)
        self.weight.setText(f"{stats.get(Stat.WEIGHT)} lb in all" if stats.get(Stat.WEIGHT) else "")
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
        entry, gear = item.entry, item.entry.gear
        changed = partial(editing.change_item, self.character, entry)

        def edit(build: Build) -> None:
            self.document.edit(f"Change {entry.name}", build)

        usable = gear.weapon or entry.has_rules
        most = 1 if gear.slot else item.quantity
        if gear.weapon or gear.slot == Tag.SHIELD:
            worn = "wielded"
        elif gear.slot:
            worn = "worn"
        else:
            worn = "ready"
        count = TableCell(
            str(item.quantity), value=item.quantity, change=lambda n: edit(changed(quantity=max(0, min(9999, n))))
        )
        in_use = TableCell(
            worn if item.equipped else "",
            checked=bool(item.equipped),
            change=lambda on: edit(changed(equipped=most if on else 0)),
        )
        attuned = TableCell(checked=item.attuned, change=lambda on: edit(changed(attuned=on)))
        both_hands = TableCell(checked=item.two_hands, change=lambda on: edit(changed(two_hands=on)))
        cells = [
            TableCell(entry.name, bold=bool(usable and item.equipped)),
            count,
            in_use if usable else TableCell(),
            attuned if gear.attunement else TableCell(),
            both_hands if gear.weapon and gear.weapon.two_handed is not None else TableCell(),
        ]
        return TableRow(item, cells)

    def _drop(self) -> None:
        if item := self._item:
            self.document.edit(f"Drop {item.entry.name}", editing.change_item(self.character, item.entry, quantity=0))

    def _set_coins(self, coin: str, total: int) -> None:
        self.document.edit("Change coins", editing.set_coins(self.character, coin, total), run=f"coins {coin}")
