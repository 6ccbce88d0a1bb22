"""House rules made by clicks, with no formula, id or tag typed, and then played and printed."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from nimblebuilder.builds.store import read_builds
from nimblebuilder.rules import resolve
from tests.gui.driver import click, click_cell, drop, enter, keys, press, select, type_in
from tests.gui.forms import find, row_of_list
from tests.gui.seat import Seat
from tests.gui.test_party import line, made_party
from tests.helpers import hero, named
from tests.sheet.reading import page_texts

FIGHTER = "--class Fighter --name Bran --fill --seed 1 --equip 'Potion of Healing' --equip Longsword"


def fill(dialog, words, title, answers):
    type_in(dialog.search, words)
    click_cell(dialog.list, row_of_list(dialog.list, title))
    for label, answer in answers.items():
        QApplication.processEvents()
        widget = dialog.form.inputs[label]
        if isinstance(answer, list):
            find(widget, *answer)
        else:
            (select if isinstance(answer, str) else enter)(widget, answer)
    dialog.show_effect()
    effect = dialog.effect.text()
    click(dialog.add)
    return effect


def in_house_rules(player, work, opener=None):
    def answer(dialog):
        work(dialog)
        press(dialog, "Close")

    player.dialogs.then(answer)
    if opener:
        press(opener, "House rules…")
    else:
        player.window.menus.actions["House rules"].trigger()


def four_ap_and_free_potions(dialog):
    assert "3 → 4" in fill(dialog, "AP", "AP or seconds", {"AP a turn": 4})
    assert "0 AP" in fill(dialog, "potion", "What something costs", {"What": "Potions", "Costs, in AP": 0})
    assert len(dialog.rows) == 2


def test_four_ap_and_potions_at_0_ap_reach_play_and_the_sheet(player):
    seat = Seat(player, hero(f"--variant nimble {FIGHTER}"), Path("bran.json"))
    in_house_rules(player, four_ap_and_free_potions)
    assert seat.purse.figure == "4 AP"
    seat.use("Potion of Healing")
    assert seat.purse.figure == "4 AP"
    seat.use("Longsword")
    assert seat.purse.figure == "3 AP"
    player.dialogs.file("bran.pdf")
    keys(player.window, "Ctrl+E")
    (page,) = page_texts(Path("bran.pdf").read_bytes())
    assert "Everyone has 4 AP a turn" in page and "Drinking a potion. House rule: It costs 0 AP" in page


def test_a_5_second_action(player):
    seat = Seat(player, hero(f"--variant six-seconds {FIGHTER}"), Path("bran.json"))
    answers = {"What": "An action", "Costs, in seconds": 5}
    in_house_rules(player, lambda dialog: fill(dialog, "seconds", "What something costs", answers))
    seat.use("Longsword")
    assert seat.purse.figure.startswith("1 s")
    assert named(player.character.uses, "Second Wind").find("cost") == 2


def test_a_rule_is_removed_and_that_is_undone(player):
    Seat(player, hero(f"--variant nimble {FIGHTER}"), Path("bran.json"))

    def work(dialog):
        fill(dialog, "AP", "AP or seconds", {"AP a turn": 4})
        click(dialog.rows[0].buttons["Remove"])
        assert player.character.stats.get("ap") == 3
        click(dialog.take_back)

    in_house_rules(player, work)
    assert player.character.stats.get("ap") == 4


def test_a_partys_rules_are_its_own_and_print_on_the_gms_page(player):
    party = made_party(player, "2")
    in_house_rules(player, four_ap_and_free_potions, party)
    assert line(party, "AP") == ["4", "4"]
    library = player.window.library
    assert resolve(read_builds(party.file.paths[0])[0], library).stats.get("ap") == 4
    assert hero(f"--variant nimble {FIGHTER}", library).stats.get("ap") == 3
    player.dialogs.file("party.pdf")
    press(party, "Export with all sheets")
    assert "Drinking a potion House rule: It costs 0 AP" in page_texts(Path("party.pdf").read_bytes())[0]


def test_house_rules_are_shared_as_a_pack(player, launch, monkeypatch, tmp_path):
    def work(dialog):
        four_ap_and_free_potions(dialog)
        player.dialogs.file("rules.json")
        click(dialog.share)

    in_house_rules(player, work)
    monkeypatch.setenv("NIMBLEBUILDER_HOME", str(tmp_path / "second"))
    friend = launch()
    assert hero(f"--variant nimble {FIGHTER}", friend.window.library).stats.get("ap") == 3
    drop(friend.window, "rules.json")
    assert hero(f"--variant nimble {FIGHTER}", friend.window.library).stats.get("ap") == 4


def test_a_banned_spell_is_refused_in_play(player):
    seat = Seat(player, hero("--variant nimble --class Wizard --pick 'Fire Bolt' --fill --seed 1"), Path("ash.json"))
    in_house_rules(player, lambda dialog: fill(dialog, "ban", "Banned", {"Not allowed": ["Fire Bolt (spell)"]}))
    seat.use("Fire Bolt")
    assert "Your table does not allow it" in seat.asked


def test_a_rule_that_is_half_typed_is_kept_and_enter_uses_it(player):
    def work(dialog):
        click_cell(dialog.list, row_of_list(dialog.list, "A rule in your own words"))
        QApplication.processEvents()
        type_in(dialog.form.inputs["Name"], "Flanking")
        click_cell(dialog.list, row_of_list(dialog.list, "Block"))
        click_cell(dialog.list, row_of_list(dialog.list, "A rule in your own words"))
        QApplication.processEvents()
        type_in(dialog.form.inputs["The rule"], "It gives advantage.")
        keys(dialog, "Return")
        assert [row.lead for row in dialog.rows] == ["Flanking"]

    in_house_rules(player, work)
