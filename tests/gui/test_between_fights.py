"""Experience, levels, rests and loot for a whole party."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from nimblebuilder import editing
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.files import InputError
from nimblebuilder.gui.widgets.notices import Banner
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.rules import resolve
from nimblebuilder.storage import together
from nimblebuilder.storage.kinds import FileKind
from tests.gm.table import fighter, wizard
from tests.gui.driver import LEFT, click, click_cell, keys, press, row_of, select, type_in
from tests.gui.forms import find
from tests.gui.gm import party_of, saved
from tests.gui.test_party import line
from tests.helpers import LIBRARY, after, entry

RING = entry("oak-ring", "item", {"modify": {"stat": "ac", "add": 1}})


@pytest.fixture
def file():
    bran = fighter()
    play = PlayState(damage=5, active=(Ongoing("srd-2014:prone"),))
    build = replace(bran.build, play=play, invented=(entry_from(RING, "own"),))
    return party_of([after(bran, editing.add_item(after(bran, build), build.invented[0])), wizard()])


@pytest.fixture
def party(file, player):
    keys(player.window, "Ctrl+Shift+Y")
    return player.window.party


def for_everyone(party, text):
    menu = party.everyone.menu()
    menu.popup(party.everyone.mapToGlobal(party.everyone.rect().bottomLeft()))
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def gain(player, amount):
    player.dialogs.then(lambda dialog: (type_in(dialog.amount, amount), press(dialog, "Gain")))


def test_the_party_shows_how_everyone_is_and_rests_them(party, player, file):
    assert line(party, "Hit points now") == ["39 of 44", "32 of 32"] and line(party, "Conditions") == ["Prone", ""]
    player.window.open(file.paths[0])
    for_everyone(party, "Long rest")
    assert line(party, "Hit points now")[0] == "44 of 44" and player.character.build.play.damage == 0
    assert not player.view.document.modified


def test_experience_and_a_level_for_all(party, player, file):
    gain(player, 300)
    for_everyone(party, "Give experience…")
    player.dialogs.answer("Give it")
    for_everyone(party, "Give a level…")
    assert [(len(saved(file, name).levels), saved(file, name).play.experience) for name in ("Bran", "Ash")] == [
        (6, 6500 + 300)  # level 5 starts at 6,500
    ] * 2


def test_if_one_file_cannot_be_written_none_changes(party, player, file, monkeypatch):
    def save(path, *others):
        if path == file.paths[1]:
            raise InputError("cannot be written", path)
        return really(path, *others)

    really, before = together.save_file, [path.read_bytes() for path in file.paths]
    monkeypatch.setattr(together, "save_file", save)
    gain(player, 300)
    for_everyone(party, "Give experience…")
    assert [path.read_bytes() for path in file.paths] == before
    assert "Nobody has changed" in party.findChildren(Banner)[-1].message.text()


def test_a_change_that_was_cut_short_is_undone_at_the_next_start(file, launch, monkeypatch):
    def die_at_the_second(path, data, _):
        if path == file.paths[1]:
            patched.setattr(together, "_put_back", lambda: None)
            raise SystemExit
        path.write_bytes(data)

    before = file.paths[0].read_bytes()
    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(together, "save_file", die_at_the_second)
        together.save_together(dict.fromkeys(file.paths, (b"{}", FileKind.CHARACTER)))
    assert file.paths[0].read_bytes() == b"{}"
    launch()
    assert file.paths[0].read_bytes() == before


def test_coins_are_split_and_items_are_passed(party, player, file):
    def work(dialog):
        type_in(dialog.amount, 25)
        press(dialog, "Add")
        click(dialog.split)
        find(dialog.finder, "Potion of Healing")
        select(dialog.giver, "Bran")
        click_cell(dialog.view, row_of(dialog.view, "Oak Ring"))
        select(dialog.taker, "Ash")
        click(dialog.give)
        press(dialog, "Close")

    player.dialogs.then(work)
    press(party, "Loot and coins…")
    bran, ash = (resolve(saved(file, name), LIBRARY) for name in ("Bran", "Ash"))
    file.read_again()
    assert (bran.build.coins, ash.build.coins, file.party.coins) == ({"gp": 12}, {"gp": 12}, {"gp": 1})
    assert [each.name for each in file.party.loot] == ["Potion of Healing"]
    assert (bran.stats.get("ac"), ash.stats.get("ac")) == (16, 13)
