"""The bestiary: its filters, its list, and the block of the monster that is selected."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QSplitter, QTextBrowser, QWidget

from nimblebuilder.gm.bestiary import Bestiary, Monster, Wanted
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.widgets.controls import button, combo, down_leads_to, label, reader, refill, search_box, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, is_cramped, row
from nimblebuilder.gui.widgets.richtext import paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.rulebook.book import article_of

_SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
_ARMOR_BANDS = (("AC up to 13", (0, 13)), ("AC 14 to 17", (14, 17)), ("AC 18 and up", (18, 999)))
_MOST_AT_ONCE = 30


def show_block(view: QTextBrowser, bestiary: Bestiary, entry: Entry) -> None:
    view.setHtml(text.whole(bestiary.rules, article_of(bestiary.rules, entry)).replace("<a href", "<a name"))
    view.moveCursor(QTextCursor.MoveOperation.Start)


class BestiaryPane(QWidget):
    """`add` is told of each monster that is wanted, and how many."""

    def __init__(self, add: Callable[[Entry, int], object]) -> None:
        super().__init__()
        self._add = add
        self._bestiary: Bestiary | None = None
        self.search = search_box("Search the bestiary")
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._add_selected)
        names = ("Lowest challenge", "Highest challenge", "Type", "Size", "Armor")
        self.lowest, self.highest, self.type, self.size_box, self.armor = (combo(n, chosen=self._list) for n in names)
        self.model = TableModel(self, ["Monster", "CR", "Type", "Armor", "HP"])
        self.view = table_view("Monsters", self.model, [0, 4, 11, 7, 4])
        self.view.selectionModel().currentRowChanged.connect(self._show)
        self.view.activated.connect(self._add_selected)
        down_leads_to(self.search, self.view)
        self.block = reader("The monster's block")
        self.count = spin("How many", 1, _MOST_AT_ONCE)
        self.add = button("Add to the encounter", self._add_selected, "primary")
        self.found = label(role="quiet")
        boxes = row(self.lowest, self.highest, self.type, self.size_box, self.armor)
        filters = column(self.search, boxes) if is_cramped() else row(self.search, boxes, grow=self.search)
        self.view.setColumnHidden(2, is_cramped())
        halves = QSplitter(childrenCollapsible=False, handleWidth=8)
        halves.addWidget(framed(column(self.view, self.found)))
        halves.addWidget(framed(column(self.block, row(STRETCH, self.count, self.add))))
        halves.setSizes([450, 420])
        self.setLayout(column(filters, halves, grow=halves))

    def use(self, bestiary: Bestiary) -> None:
        if bestiary is self._bestiary:
            return
        self._bestiary, blocks = bestiary, [monster.block for monster in bestiary.monsters]
        ratings = sorted({(block.challenge, str(block.cr)) for block in blocks if block.cr != ""})
        for box, word in ((self.lowest, "From"), (self.highest, "To")):
            refill(box, [(f"{word} any CR", None), *((f"{word} CR {cr}", value) for value, cr in ratings)])
            box.setVisible(bool(ratings))
        types = sorted({block.type for block in blocks} - {""})
        refill(self.type, [("Any type", ""), *((name.capitalize(), name) for name in types)])
        refill(self.size_box, [("Any size", ""), *((size.capitalize(), size) for size in _SIZES)])
        kinds = sorted((each.from_ac, each.name) for each in bestiary.rules.targets if each.from_ac is not None)
        tops = [*(start - 1 for start, _ in kinds[1:]), 999]
        bands = [(f"{name} armor", (start, top)) for (start, name), top in zip(kinds, tops, strict=False)]
        refill(self.armor, [("Any armor", None), *(bands or _ARMOR_BANDS)])
        self.view.setColumnHidden(1, not ratings)
        self._list()

    @property
    def wanted(self) -> Wanted:
        lowest, highest, armor = self.lowest.currentData(), self.highest.currentData(), self.armor.currentData()
        return Wanted(
            self.search.text(),
            None if lowest is highest is None else (lowest or 0, 99 if highest is None else highest),
            self.type.currentData() or "",
            self.size_box.currentData() or "",
            (armor[0], armor[1]) if armor else None,
        )

    @property
    def listed(self) -> list[Monster]:
        return [each.subject for each in self.model.rows]

    @property
    def selected(self) -> Monster | None:
        place = self.view.currentIndex().row()
        return self.listed[place] if 0 <= place < len(self.model.rows) else None

    def _list(self) -> None:
        wanted, typed = self.wanted, self.search.text().strip().casefold()
        found = [each for each in self._bestiary.monsters if wanted.fits(each)] if self._bestiary else []
        found.sort(
            key=lambda monster: (monster.name.casefold() != typed, not monster.name.casefold().startswith(typed))
        )
        self.model.show([_row(monster) for monster in found])
        self.found.setText(f"{len(found):,} {'monster' if len(found) == 1 else 'monsters'}")
        with QSignalBlocker(self.view.selectionModel()):
            self.view.setCurrentIndex(self.model.index(0, 0))
        self._show()

    def _show(self) -> None:
        monster = self.selected
        self.add.setEnabled(monster is not None)
        if monster and self._bestiary:
            show_block(self.block, self._bestiary, monster.entry)
        else:
            self.block.setHtml(paragraph("No monster fits. Packs, Import content brings in your own.", "quiet"))

    def _add_selected(self) -> None:
        if monster := self.selected:
            self._add(monster.entry, self.count.value())
            self.count.setValue(1)


def _row(monster: Monster) -> TableRow:
    block = monster.block
    facts = (str(block.cr), block.type.capitalize(), monster.armor_in_words, str(block.hp))
    return TableRow(monster, [TableCell(monster.name), *(TableCell(fact, color="quiet") for fact in facts)])
