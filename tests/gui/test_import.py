from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.exchange.actors import wren
from tests.exchange.beyond import pdf, tamsin, tamsin_boxes
from tests.exchange.other_tools import aurora, roll20
from tests.gui.driver import drop, keys, press
from tests.helpers import write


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
    follow(player, "import this character again")
    assert [view.document.title for view in player.window.views] == ["Tamsin"]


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
