"""Entries from outside in the window: whose rules they use, what is left, and picks and cases in Play."""

from pathlib import Path

from PySide6.QtTest import QTest

from nimblebuilder.builds.store import write_build
from nimblebuilder.editing.homebrew import with_homebrew
from tests.gui.driver import LEFT, click, click_cell, enter, press, row_of, select, type_in
from tests.gui.forms import row_of_list
from tests.gui.seat import Seat
from tests.helpers import classic
from tests.mechanics.books import BOOKS_2014, feat, library_with

FILE = Path("ada.json")
BOOKS = library_with(
    *BOOKS_2014,
    feat("Moonlit", "In moonlight, you gain a +2 bonus to AC."),
    feat(
        "Stout Heart",
        "Little scares you.",
        {"for": ["saving-throw"], "only": "against fear", "modify": {"stat": "roll_advantage", "add": 1}},
    ),
)


def opened(player, options):
    write_build(with_homebrew(classic(f"--name Ada --abilities str=16,dex=14,int=18,cha=18 {options}", BOOKS)), FILE)
    player.window.open(FILE)


def test_a_sentence_that_is_left_is_one_click_from_the_gallery(player):
    opened(player, "--class Fighter --extra Moonlit")
    player.go("Book rules")
    [row] = player.view.page.rows
    assert (row.lead, row.text) == ("Moonlit", "In moonlight, you gain a +2 bonus to AC.")

    def add(dialog):
        type_in(dialog.search, "armor class")
        click_cell(dialog.list, row_of_list(dialog.list, "Bonus to Armor Class"))
        enter(dialog.pickers["amount"].number, 2)
        select(dialog.during, "While switched on, until it is ended")
        click(dialog.ok)

    player.dialogs.then(add)
    click(row.buttons["Add a rule…"])
    assert player.view.page.verdict.text().startswith("Every sentence")
    seat = Seat(player, path=FILE)
    assert seat.figures["AC"] == "12"
    seat.use("Moonlit")
    assert (seat.on, seat.figures["AC"]) == (["Moonlit"], "14")


def test_the_builders_rules_can_be_switched_off(player):
    opened(player, "--class Wizard:2 --pick Bladesinging")
    player.go("Book rules")
    view = player.view.page.view
    assert row_of(view, "Bladesong").siblingAtColumn(1).data() == "The builder's"
    click_cell(view, row_of(view, "Bladesong").siblingAtColumn(2), x=10)
    assert row_of(view, "Bladesong").siblingAtColumn(1).data() == "Those it came with"
    assert "Bladesong" not in [use.name for use in player.character.actions]


def test_a_curse_asks_for_its_target(player):
    opened(player, "--class Warlock:5 --pick 'The Hexblade' --equip Dagger")
    seat = Seat(player, path=FILE)
    player.dialogs.then(lambda dialog: (QTest.keyClicks(dialog.focusWidget(), "Ogre"), press(dialog, "OK")))
    seat.use("Hexblade's Curse")
    assert seat.on == ["Hexblade's Curse: Ogre"] and "1d4+7" in seat.tile("Dagger").face.figures
    seat.use_with("Dagger", "Against someone else", 15, 3)
    assert seat.rolls[-1].total == 7


def test_an_infusion_is_put_on_an_item_in_play(player):
    opened(player, "--class Artificer:2 --equip 'Scale Mail' --equip Shield")
    seat = Seat(player, path=FILE)
    seat.use("Item for Enhanced Defense")
    seat.choose("Shield")
    assert seat.figures["AC"] == "19" and ("srd-2014:shield",) in seat.saved.choices.values()


def test_a_save_can_be_rolled_in_one_of_its_cases(player):
    opened(player, "--class Fighter --extra 'Stout Heart'")
    seat = Seat(player, path=FILE)
    seat.use("WIS save", 3, 17)
    assert seat.rolls[0].total == 3
    tile, seat.dice.faces = seat.tile("WIS save"), [3, 17]
    QTest.mouseClick(tile, LEFT, pos=tile.more_area.center())
    seat.choose("Against fear")
    assert seat.rolls[0].total == 17
