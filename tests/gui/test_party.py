from pathlib import Path

from pypdf import PdfReader
from PySide6.QtWidgets import QApplication

from nimblebuilder.builds.party import read_party
from nimblebuilder.builds.store import read_builds
from nimblebuilder.gui.documents.party import PartyFile, parties_folder
from nimblebuilder.gui.documents.shelf import character_files
from nimblebuilder.gui.widgets.notices import Banner
from nimblebuilder.storage import earlier
from tests.gui.driver import cells, click, click_cell, keys, press, row_of, select, type_in
from tests.sheet.reading import page_texts


def made_party(player, count="3"):
    def answer(dialog):
        type_in(dialog.name, "Tuesdays")
        select(dialog.count, count)
        select(dialog.level, "2")
        press(dialog, "Make them")

    player.dialogs.then(answer)
    press(player.window.start, "Make a party…")
    return player.window.party


def line(party, label):
    return next(row[1:] for row in cells(party.view) if row[0] == label)


def test_a_party_is_made_printed_and_there_next_time(player, launch):
    party = made_party(player)
    player.dialogs.file("party.pdf")
    press(party, "Export with all sheets")
    first, *sheets = page_texts(Path("party.pdf").read_bytes())
    assert "Tuesdays" in first and "Monster armor" in first and len(sheets) == 3
    assert all(each.level == 2 and each.name in first for each in party.characters)
    again = launch()
    press(again.window.start, "Your parties…")
    assert cells(again.window.party.view) == cells(party.view) and line(party, "AP") == ["3"] * 3


def test_the_variant_is_set_once_for_the_open_and_the_closed(player):
    party = made_party(player, "2")
    opened, closed = party.file.paths
    player.open(opened)
    select(party.variant, "Six Seconds")
    assert line(party, "Rules") == ["Six Seconds, 2014"] * 2
    assert (read_builds(closed)[0].variant, read_builds(opened)[0].variant) == ("six-seconds", "six-seconds")
    keys(player.window, "Ctrl+Z")
    keys(player.window, "Ctrl+Shift+Y")
    assert party.variant.currentText() == "Mixed"
    select(party.variant, "Classic")  # the undoing is not saved, so neither is this
    assert (read_builds(closed)[0].variant, read_builds(opened)[0].variant) == ("classic", "six-seconds")
    assert player.character.variant.id == "classic" and player.view.document.modified


def test_members_are_chosen_and_a_lost_one_is_named(player):
    def tick(*names):
        def answer(dialog):
            for name in names:
                click_cell(dialog.view, row_of(dialog.view, name))
            press(dialog, "OK")

        player.dialogs.then(answer)
        click(party.choose)

    press(player.window.start, "Your parties…")
    party = player.window.party
    tick("Glow", "Grudge")
    assert [each.name for each in party.characters] == ["Glow", "Grudge"] and len(character_files()) == 2
    party.file.paths[0].unlink()
    keys(player.window, "Ctrl+Shift+Y")
    assert "Glow.nimble has been moved" in line(party, "")[0]
    tick("Glow.nimble")
    assert [member.character.name for member in party.members] == ["Grudge"]
    player.dialogs.answer("Disband")
    press(party, "Disband")
    assert (party.members, len(character_files())) == ([], 1)


def test_a_damaged_party_is_told_of_and_left_alone(player):
    (path := parties_folder() / "party-1.json").write_text("{broken")
    assert len(made_party(player).characters) == 3 and path.read_text() == "{broken"
    select(player.window.party.parties, "party-1.json (damaged)")
    assert not player.window.party.members


def test_a_character_who_is_not_saved_yet_can_join(player):
    def tick(dialog):
        click_cell(dialog.view, row_of(dialog.view, "Ash"))
        press(dialog, "OK")

    player.start("classic", "Ash")
    keys(player.window, "Ctrl+Shift+Y")
    player.dialogs.answer("Save")
    player.dialogs.then(tick)
    click(player.window.party.choose)
    assert player.window.party.file.paths == character_files() == [player.view.document.path]
    assert read_builds(character_files()[0])[0].name == "Ash" and not player.view.document.modified


def test_two_windows_each_add_to_one_party(player, launch):
    def ticking(window, name):
        player.dialogs.then(lambda dialog: (click_cell(dialog.view, row_of(dialog.view, name)), press(dialog, "OK")))
        click(window.choose)

    first = made_party(player, "1")
    press((other := launch()).window.start, "Your parties…")
    stale = PartyFile(first.file.path, lambda _: None)
    ticking(first, "Glow")
    ticking(other.window.party, "Grudge")
    stale.rename("Fridays")
    party = read_party(first.file.path)
    assert (party.name, [Path(member).stem for member in party.members][1:]) == ("Fridays", ["Glow", "Grudge"])
    assert [len(read_party(version.copy).members) for version in earlier.versions()] == [3, 2, 1, 0]


def test_a_missing_member_is_named_when_the_party_changes_or_is_exported(player):
    def said():
        return [banner for banner in party.findChildren(Banner) if not banner.isHidden()][-1].message.text()

    party = made_party(player, "2")
    (lost := party.file.paths[0]).unlink()
    select(party.variant, "Classic")
    QApplication.processEvents()
    assert said().startswith(f"{lost.stem} is not changed") and "Everyone" not in said()
    player.dialogs.file("party.pdf")
    press(party, "Export the GM's page")
    QApplication.processEvents()
    assert f"It leaves out {lost.stem}" in said()


def test_the_export_has_cards_if_that_is_ticked(player):
    party = made_party(player, "2")
    click(party.cards)
    player.dialogs.file("party.pdf")
    press(party, "Export with all sheets")
    assert len(PdfReader("party.pdf").pages) >= 1 + 2 * 2
