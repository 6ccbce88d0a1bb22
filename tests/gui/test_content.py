"""Importing content, switching books, and rewriting a line."""

import json
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from nimblebuilder.builds.store import read_builds
from nimblebuilder.gui.editor import import_dialog
from nimblebuilder.packs.loading.installed import packs_folder
from tests.exchange.aurora import TIDE_BOOK
from tests.exchange.books import ITEM, NEW_SPELL
from tests.gui.driver import (
    Key,
    activate,
    cells,
    click,
    click_cell,
    drop,
    keys,
    press,
    row_of,
    select,
    type_in,
    wait_until,
)
from tests.gui.test_party import made_party
from tests.helpers import named


def wait_for_reading(dialog):
    wait_until(lambda: dialog.keep.isEnabled() or "cannot be imported" in dialog.details.toPlainText())


def keep(dialog):
    wait_for_reading(dialog)
    click(dialog.keep)


def bring_in(player, text, name="Sea Book.md"):
    Path(name).write_text(text, encoding="utf-8")
    player.dialogs.then(keep)
    drop(player.window, name)


def test_pasted_text_is_shown_before_it_is_kept(player):
    def paste(dialog):
        type_in(dialog.book, "Sea Book")
        QApplication.clipboard().setText(NEW_SPELL)
        dialog.text.setFocus()
        keys(dialog, "Ctrl+V")
        wait_for_reading(dialog)
        assert cells(dialog.view) == [["Salt Lance", "Spell", "Converted"]]
        assert all(fact in dialog.details.toPlainText() for fact in ("CON", "5d8 cold", "+1d8", "Druid, Wizard"))
        assert not list(packs_folder().iterdir())
        click(dialog.keep)

    player.start("nimble")
    player.choose("Class", "Druid")
    player.dialogs.then(paste)
    keys(player.window, "Ctrl+Shift+I")
    assert player.character.catalog.named("Salt Lance", "spell").book == "Sea Book"


def test_a_second_import_goes_into_the_same_pack_and_books_can_be_switched(player):
    bring_in(player, NEW_SPELL)
    bring_in(player, ITEM, "Armory.txt")
    assert sorted(path.name for path in packs_folder().iterdir()) == ["my-books-2014.json", "my-books-2024.json"]
    player.start("classic")
    shop = player.go("Add items")
    select(shop.filters["Any source"], "Armory")
    assert cells(shop.view) == [["Harbor Knife"]]

    player.dialogs.then(toggle_book("Armory"))
    player.window.menus.actions["Books"].trigger()
    assert ["Harbor Knife"] not in cells(player.go("Add items").view)


def test_an_import_can_be_stopped(player, monkeypatch):
    monkeypatch.setattr(import_dialog, "PAINT_SECONDS", -1)

    def stop(dialog):
        dialog.bar.valueChanged.connect(lambda _: click(dialog.cancel))
        wait_until(lambda: dialog.status.text().startswith("Stopped"))
        assert not dialog.keep.isEnabled()
        click(dialog.cancel)

    Path("sea.md").write_text(NEW_SPELL, encoding="utf-8")
    player.dialogs.then(stop)
    drop(player.window, "sea.md")
    assert not list(packs_folder().iterdir())


@pytest.mark.parametrize(("column", "words"), [(1, lambda use: use.gist.text), (2, lambda use: use.summary)])
def test_a_player_rewrites_a_gist_or_a_line(player, column, words):
    player.start("classic")
    player.choose("Class", "Fighter")

    def rewrite(text):
        page = player.go("Sheet")
        activate(player.window)
        click_cell(page.view, row_of(page.view, "Second Wind").siblingAtColumn(0))
        for _ in range(column):
            QTest.keyClick(page.view, Key.Key_Right)
        QTest.keyClick(page.view, Key.Key_F2)
        box = next(box for box in page.view.findChildren(QLineEdit) if box.isVisible())
        type_in(box, text)
        QTest.keyClick(box, Key.Key_Return)
        QApplication.processEvents()
        return words(named(player.character.actions, "Second Wind"))

    before = words(named(player.character.actions, "Second Wind"))
    assert rewrite("Patch {me} up") == "Patch {me} up"
    player.export("ash.pdf")
    assert "Patch {me} up" in PdfReader("ash.pdf").pages[0].extract_text()
    assert rewrite("") == before


def test_a_dropped_aurora_library_is_built_with_by_clicks(player):
    with zipfile.ZipFile("library.zip", "w") as archive:
        archive.writestr("books/tide.xml", TIDE_BOOK)
        archive.writestr("books/broken.xml", "<elements><element")
    player.dialogs.then(keep)
    drop(player.window, "library.zip")
    player.start("classic")
    player.choose("Ancestry", "Crabfolk")
    player.choose("Class", "Tidecaller")
    player.choose("Prepared tidecaller spells", "Brine Lash")
    assert [player.character.stats.get(name) for name in ("ac", "speed", "slots_1")] == [17, 25, 2]
    assert named(player.character.spells, "Brine Lash").entry.book == "Tide Book"


def toggle_book(name):
    def answer(dialog):
        click_cell(dialog.view, row_of(dialog.view, name), x=12)
        press(dialog, "Done")

    return answer


def test_a_partys_books_are_set_once_and_hold_for_no_one_else(player):
    def offered():
        return ["Harbor Knife"] in cells(player.go("Add items").view)

    bring_in(player, ITEM, "Armory.txt")
    party = made_party(player, "2")
    player.dialogs.then(toggle_book("Armory"))
    press(party, "Books for all…")
    assert [read_builds(path)[0].books_off for path in party.file.paths] == [("Armory",)] * 2
    player.start("nimble")
    assert offered()
    player.open(party.file.paths[0])
    assert not offered()
    player.dialogs.then(toggle_book("Armory"))
    press(player.go("Variant and modules"), "Books…")
    assert offered()
    keys(player.window, "Ctrl+Z")
    assert not offered()


def test_a_party_is_made_with_the_books_that_are_ticked(player):
    def answer(dialog):
        player.dialogs.then(toggle_book("Armory"))
        click(dialog.books)
        press(dialog, "Make them")

    bring_in(player, ITEM, "Armory.txt")
    player.dialogs.then(answer)
    press(player.window.start, "Make a party…")
    assert [each.build.books_off for each in player.window.party.characters] == [("Armory",)] * 4


def test_keeping_an_import_keeps_what_was_saved_to_the_pack_meanwhile(player):
    bring_in(player, NEW_SPELL)
    [path] = packs_folder().glob("*2014.json")

    def change_the_pack_and_keep(dialog):
        wait_for_reading(dialog)
        pack = json.loads(path.read_bytes())
        pack["entries"].append({"id": "knack", "kind": "talent", "name": "Knack"})
        path.write_text(json.dumps(pack))
        click(dialog.keep)

    Path("More.md").write_text(NEW_SPELL.replace("Salt Lance", "Brine Dart"), encoding="utf-8")
    player.dialogs.then(change_the_pack_and_keep)
    drop(player.window, "More.md")
    assert {entry["name"] for entry in json.loads(path.read_bytes())["entries"]} == {
        "Salt Lance",
        "Knack",
        "Brine Dart",
    }


def test_hidden_notes_stay_hidden_and_are_neither_printed_nor_carried(player):
    player.start("classic")
    player.choose("Class", "Fighter")
    type_in(player.go("Details").texts["notes"], "Spies for the duke")
    page = player.go("Sheet")
    click_cell(page.view, row_of(page.view, "Notes").siblingAtColumn(4), x=12)
    player.save("ash.json")
    keys(player.window, "Ctrl+W")
    player.open("ash.json")
    assert "notes" not in " ".join(player.todo).lower()
    player.export("ash.pdf")
    assert "duke" not in PdfReader("ash.pdf").pages[0].extract_text()
    assert (read_builds(Path("ash.pdf"))[0].details.notes, player.character.build.details.notes) == (
        "",
        "Spies for the duke",
    )
