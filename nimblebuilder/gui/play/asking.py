"""Small questions of play: coins, experience and scars."""

from __future__ import annotations

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QDialog, QInputDialog, QWidget

from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.widgets.controls import button, combo, label, number_box, refill
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row
from nimblebuilder.play import counting

GAIN, LOSE = 2, 3  # how the dialog was closed


class AmountDialog(QDialog):
    """Asks for a number to add or to take away."""

    def __init__(self, parent: QWidget, title: str, has: str, lose: str) -> None:
        super().__init__(parent)
        self.amount, self.unit = number_box("How much", MAX_AMOUNT), combo("Coin")
        gain = button("Gain", partial(self.done, GAIN), "primary")
        buttons = row(STRETCH, button("Cancel", self.reject), button(lose, partial(self.done, LOSE)), gain)
        arrange(self, title, label(has, wrap=True), row(self.amount, self.unit, grow=self.amount), buttons)
        gain.setDefault(True)
        self.amount.setFocus()

    def change(self) -> int:
        """Below 0 for a loss, and 0 if nothing was said."""
        self.unit.setVisible(self.unit.count() > 0)
        answer = self.exec()
        self.deleteLater()
        return int(self.amount.text() or 0) * {GAIN: 1, LOSE: -1}.get(answer, 0)


def coins(parent: QWidget, controller: PlayController) -> None:
    character = controller.session.character
    purse = {coin: character.stats.get(coin) for coin in character.variant.coins}
    dialog = AmountDialog(
        parent, "Coins", f"You have {', '.join(f'{n:,} {coin}' for coin, n in purse.items())}.", "Pay"
    )
    prices = Counter(item.entry.gear.price.coin for item in character.items if item.entry.gear.price)
    usual = max(purse, key=lambda coin: (purse[coin] * character.variant.coins[coin], prices[coin]))
    refill(dialog.unit, [(character.stats.label(coin), coin) for coin in purse], usual)
    if change := dialog.change():
        step = partial(counting.change_coins, coin=dialog.unit.currentData(), change=change)
        controller.do("Coins", step, partial(step, overrule=True))


def experience(parent: QWidget, controller: PlayController) -> None:
    session = controller.session
    level, has = session.character.level, counting.experience_so_far(session)
    words = [f"You have {has:,}." if has == session.state.experience else f"Level {level} starts you at {has:,}."]
    words += [
        f"Level {level + 1} needs {needed:,}." for needed in session.character.variant.play.experience[level:][:1]
    ]
    dialog = AmountDialog(parent, "Experience", " ".join(words), "Take away")
    if change := dialog.change():
        controller.do("Experience", partial(counting.gain_experience, change=change))


def scar(parent: QWidget, controller: PlayController) -> None:
    text, given = QInputDialog.getText(parent, "A scar", "What mark does it leave?")
    if given and text.strip():
        controller.do("Take a scar", partial(counting.take_scar, text=text))
