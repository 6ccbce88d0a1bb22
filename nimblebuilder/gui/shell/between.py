"""Between fights: experience, a level or a rest for everyone, and the party's loot."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QMenu, QWidget

from nimblebuilder.authoring.vocabulary import SlotOption
from nimblebuilder.builds.party import Loot
from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.files import InputError
from nimblebuilder.gm import between
from nimblebuilder.gm.between import Company
from nimblebuilder.gui.documents.company import change_company, read_company
from nimblebuilder.gui.documents.party import PartyFile
from nimblebuilder.gui.forms.inputs import Finder
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.play.asking import AmountDialog
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.controls import button, combo, label, literal, number_box, restyle, spin
from nimblebuilder.gui.widgets.dialogs import arrange, confirm
from nimblebuilder.gui.widgets.layout import STRETCH, Child, row, size_window
from nimblebuilder.model.words import Kind
from nimblebuilder.rules import Character

Change = Callable[[Company], Company]
Doing = Callable[[Change, str], object]  # makes the change, and then says that it is done
_THE_PARTY = "The party's loot"


def fill_menu(menu: QMenu, parent: QWidget, like: Character, do: Doing) -> None:
    """With what everyone can be given under these rules."""
    menu.clear()
    if like.variant.play.challenges:
        menu.addAction("Give experience…", partial(_experience, parent, do))
    menu.addAction("Give a level…", partial(_level, parent, do))
    menu.addSeparator()
    for rest in like.rests:
        change = partial(between.rest, rest_id=rest.id, roller=partial(random.Random().randint, 1))
        spending = " To spend hit dice, open a character and press Play." if rest.hit_dice else ""
        menu.addAction(literal(rest.name), partial(do, change, f"{rest.name}: done for everyone.{spending}"))


def _experience(parent: QWidget, do: Doing) -> None:
    if each := AmountDialog(parent, "Experience", "How much for each of them?", "Take away").change():
        do(
            partial(between.give_experience, each=each),
            f"Everyone has {'gained' if each > 0 else 'lost'} {abs(each):,} XP.",
        )


def _level(parent: QWidget, do: Doing) -> None:
    detail = "Each gains one in the class that they took last, and then makes its choices in Build."
    if confirm(parent, "Give everyone a level?", detail, "Give it"):
        do(between.give_a_level, "Everyone has gained a level. Open each to make its choices.")


class LootDialog(QDialog):
    """The party's common purse and loot, and passing an item from anyone to anyone. Each change is saved at once."""

    def __init__(self, parent: QWidget, window: CharacterTabs, file: PartyFile) -> None:
        super().__init__(parent)
        self._window, self._file = window, file
        self._company = read_company(file, window.library, window.all_documents())
        self._like = next(iter(self._company.heroes.values()))
        coins = [(self._like.stats.label(coin), coin) for coin in self._like.variant.coins]
        self.purse, self.amount, self.coin = (
            label(role="strong", wrap=True),
            number_box("How many", MAX_AMOUNT),
            combo("Coin", coins),
        )
        self.coin.setCurrentIndex(min(1, len(coins) - 1))
        self.split = button("Split evenly", self._split)
        counting = (button("Add", partial(self._coins, 1)), button("Spend", partial(self._coins, -1)), self.split)
        purse: list[Child] = [
            label("Coins", "section"),
            self.purse,
            row(self.amount, self.coin, *counting, grow=self.amount),
        ]
        holders = [(_THE_PARTY, None), *((hero.name or "Unnamed", path) for path, hero in self._company.heroes.items())]
        self.giver, self.taker = combo("From", holders, self._list), combo("To", holders)
        self.taker.setCurrentIndex(1)
        self.finder = Finder("Add to the party's loot…", self._items)
        self.finder.found.connect(self._found)
        self.model = TableModel(self, ["Item", "Count"])
        self.view = table_view("Items", self.model, [0, 7])
        self.count = spin("How many to pass", 1, between.MAX_COUNT)
        self.give, self.discard = button("Pass it", self._pass, "primary"), button("Discard", self._discard)
        self.said = label(wrap=True)
        arrange(
            self,
            "Loot and coins",
            *(purse if coins else []),
            label("Items", "section"),
            row(label("From"), self.giver, self.finder, grow=self.finder),
            self.view,
            row(self.discard, STRETCH, self.count, label("to"), self.taker, self.give),
            row(self.said, button("Close", self.accept), grow=self.said),
        )
        size_window(self, 600, 560)
        self._list()

    def _split(self) -> None:
        count = len(self._company.heroes)
        shares = ", ".join(f"{total // count:,} {coin}" for coin, total in self._company.party.coins.items())
        self._do(between.split_coins, f"Each gets {shares}. What does not divide stays here.")

    def _list(self) -> None:
        party, giver = self._company.party, self.giver.currentData()
        held = ", ".join(f"{count:,} {coin}" for coin, count in party.coins.items())
        self.purse.setText(f"The party's purse has {held}." if held else "The party's purse is empty.")
        self.split.setEnabled(bool(held))
        lines = _carried(self._company.heroes[giver]) if giver else party.loot
        self.model.show(
            [TableRow(each, [TableCell(each.name or each.item), TableCell(str(each.count))]) for each in lines]
        )
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)
        self.give.setEnabled(bool(lines))
        self.discard.setVisible(giver is None and bool(lines))

    def _items(self) -> list[SlotOption]:
        items = {entry.name: entry.key for entry in self._like.catalog.offered(Kind.ITEM) if entry.display != "hidden"}
        return [SlotOption(label=name, value=items[name]) for name in sorted(items, key=str.casefold)]

    def _do(self, change: Change, done: str) -> None:
        window, fault = self._window, ""
        try:
            change_company(self._file, window.library, window.all_documents(), change)
            self._company = read_company(self._file, window.library, window.all_documents())
        except (InputError, OSError) as error:
            fault = f"Nothing has changed. {error}"
        self.said.setText(fault or done)
        restyle(self.said, "role", "error" if fault else "quiet")
        self._list()

    def _coins(self, sign: int) -> None:
        if amount := int(self.amount.text() or 0):
            self._do(partial(between.with_coins, coin=self.coin.currentData(), change=sign * amount), "")
            self.amount.clear()

    def _found(self, option: SlotOption) -> None:
        if entry := self._like.entry(option.value):
            loot = between.as_loot(self._like, self._like.catalog.usable(entry), 1)
            self.giver.setCurrentIndex(0)
            self._do(partial(between.add_loot, loot=loot), f"{loot.name} is in the party's loot.")

    def _selected(self, sign: int = 1) -> Loot | None:
        place = self.view.currentIndex().row()
        return replace(self.model.rows[place].subject, count=sign * self.count.value()) if place >= 0 else None

    def _pass(self) -> None:
        giver: Path | None = self.giver.currentData()
        if (loot := self._selected()) and giver != (taker := self.taker.currentData()):
            done = f"{loot.name} has gone to {self.taker.currentText() if taker else _THE_PARTY.lower()}."
            self._do(partial(between.pass_item, loot=loot, giver=giver, taker=taker), done)

    def _discard(self) -> None:
        if loot := self._selected(-1):
            self._do(partial(between.add_loot, loot=loot), f"{loot.name} is discarded.")


def _carried(hero: Character) -> list[Loot]:
    items = (item for item in hero.items if item.entry.display != "hidden" and item.quantity > 0)
    return sorted((between.as_loot(hero, item.entry, item.quantity) for item in items), key=lambda each: each.name)
