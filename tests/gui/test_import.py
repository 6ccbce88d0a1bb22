from PySide6.QtWidgets import QTextBrowser

from tests.exchange.actors import wren
from tests.gui.driver import drop, keys, press
from tests.helpers import write


def test_a_dropped_actor_becomes_a_new_character_with_a_report(player):
    drop(player.window, write("actor.json", wren()))
    assert (player.character.name, player.character.stats.get("hp")) == ("Wren", 39)
    assert player.view.document.modified and player.view.document.path is None
    press(player.view, "See the report")
    [report] = [t for t in player.window.findChildren(QTextBrowser) if t.accessibleName() == "Imported from actor.json"]
    assert "Kept as text\nBée-keeper (background)" in report.toPlainText()


def test_the_file_menu_imports_and_refuses(player):
    player.dialogs.file(write("ogre.json", wren() | {"type": "npc"}))
    player.dialogs.answer()
    keys(player.window, "Ctrl+I")
    assert not player.window.views and "monster" in player.dialogs.said[-1]
    player.dialogs.file(write("actor.json", wren()))
    keys(player.window, "Ctrl+I")
    assert player.character.classes() == "Cleric 4"
