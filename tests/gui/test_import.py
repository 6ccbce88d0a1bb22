from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from nimblebuilder.builds.store import read_builds
from nimblebuilder.rules import resolve
from tests.exchange.actors import wren
from tests.exchange.beyond import pdf, tamsin, tamsin_boxes
from tests.exchange.other_tools import aurora, roll20
from tests.exchange.test_updating import later, spent
from tests.gui.driver import click, drop, keys, press, wait_for_saving
from tests.helpers import LIBRARY, write


def follow(player, words):
    """Click the report's link that has these words."""
    text = player.view.page.text
    found = text.document().find(words)
    while not found.charFormat().isAnchor():
        assert not found.isNull()
        found = text.document().find(words, found)
    found.setPosition(found.selectionStart() + 1)
    text.setTextCursor(found)
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=text.cursorRect(found).center() + QPoint(2, 0))


def test_a_dropped_actor_opens_on_its_report_which_leads_to_what_is_open(player):
    drop(player.window, write("actor.json", wren() | {"name": "<b>Wren</b>"}))
    assert (player.character.name, player.character.stats.get("hp")) == ("<b>Wren</b>", 39)
    assert player.view.document.modified and player.view.document.path is None
    report = player.view.page.text.toPlainText()
    assert "Cleric cantrips: 3 to go." in report and "Background: Bée-keeper" in report
    follow(player, "Choose")
    assert player.view.section.question.choices[0].open
    press(player.view, "Choose the rest for me")
    player.go("Import report")
    assert "Every choice is answered" in player.view.page.text.toPlainText()


def test_a_number_that_differs_can_be_given_back_to_the_rules(player):
    Path("sheet.pdf").write_bytes(pdf(tamsin_boxes() | {"MaxHP": "99"}))
    drop(player.window, "sheet.pdf")
    assert "HP: the file has 99, and the rules give 54." in player.view.page.text.toPlainText()
    follow(player, "Use 54")
    assert player.character.stats.get("hp") == 54
    follow(player, "Use 99")
    assert player.character.stats.get("hp") == 99
    player.dialogs.answer("Set the maximum…")
    player.dialogs.then(lambda dialog: press(dialog, "Use the rules' number"))
    press(player.view, "HP 99")
    assert player.character.stats.get("hp") == 54


def test_importing_again_takes_the_place_of_an_untouched_import(player):
    drop(player.window, write("tamsin.json", tamsin()))
    drop(player.window, "tamsin.json")
    assert [view.document.title for view in player.window.views] == ["Tamsin"]


def test_a_fresh_export_updates_the_saved_character_and_asks_about_a_clash(player, launch):
    drop(player.window, write("actor.json", wren()))
    player.view.document.edit("Spend", spent(player.character, 26))
    player.save("wren.json")
    keys(player.window, "Ctrl+W")

    def answer(dialog):
        assert "Cleric 5" in dialog.changes.toPlainText() and "90" not in dialog.changes.toPlainText()
        click(next(each for each in dialog.findChildren(QRadioButton) if each.text().startswith("Take the file's")))
        assert "90" in dialog.changes.toPlainText()
        press(dialog, "Update")

    player.dialogs.then(answer)
    drop(player.window, write("again.json", later(gp=90)))
    assert [view.document.path for view in player.window.views] == [Path("wren.json").resolve()]
    saved = resolve(read_builds(Path("wren.json"))[0], LIBRARY)
    assert (saved.level, saved.stats.get("gp")) == (5, 90)
    keys(player.window, "Ctrl+Z")
    assert (player.character.level, player.character.stats.get("gp")) == (4, 5)


def test_a_fresh_export_may_be_another_character_after_all(player):
    drop(player.window, write("actor.json", wren()))
    player.dialogs.answer("Import as a new character")
    drop(player.window, write("again.json", later()))
    assert [view.document.character.level for view in player.window.views] == [4, 5]


def test_the_report_stays_with_the_character_until_it_is_dismissed(player):
    drop(player.window, write("actor.json", wren()))
    player.save("wren.json")
    keys(player.window, "Ctrl+W")
    player.open("wren.json")
    player.go("Import report")
    assert "Background: Bée-keeper" in player.view.page.text.toPlainText()
    press(player.view, "Dismiss the report")
    keys(player.window, "Ctrl+S")
    wait_for_saving(player.view.document)
    assert read_builds(Path("wren.json"))[0].import_report is None


def test_a_party_comes_in_at_once_and_what_is_refused_is_told_once(player):
    Path("orla.dnd5e").write_text(aurora(), encoding="utf-8")
    files = [write("ogre.json", wren() | {"type": "npc"}), write("t.json", tamsin()), "orla.dnd5e"]
    player.dialogs.answer()
    drop(player.window, *files, write("other.json", {"ancestry": "Leshy"}), write("h.json", roll20()))
    assert [view.document.title for view in player.window.views] == ["Tamsin", "Orla", "Harl"]
    [said] = player.dialogs.said
    assert "ogre.json: type: is a monster" in said and "other.json: is not a character from D&D Beyond" in said


def test_the_file_menu_and_the_start_page_import(player):
    player.dialogs.file(write("tamsin.json", tamsin()))
    press(player.window, "Import characters…")
    assert player.character.classes() == "Fighter 5"
    player.dialogs.file(write("actor.json", wren()))
    keys(player.window, "Ctrl+I")
    assert player.character.classes() == "Cleric 4"
