from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from nimblebuilder.builds.store import write_build
from nimblebuilder.gui.rulebook.window import Rulebook
from nimblebuilder.rules.creatures import creatures_of
from tests.creatures.test_stat_blocks import OLDER
from tests.gui.driver import LEFT, Key, cells, click, enter, keys, press, select, type_in
from tests.gui.seat import Seat
from tests.helpers import hero, names
from tests.sheet.reading import pages, text_of


def click_link(page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center() + QPoint(1, 0))


def look_up(player, words):
    keys(player.window, "Ctrl+Shift+F")
    book = player.window.findChild(Rulebook)
    type_in(book.search, words)
    return book


def test_one_search_finds_a_rule_and_its_terms_lead_on(player):
    book = look_up(player, "hold pers")
    assert "2 AP · range 60 ft · WIS save" in book.page.toPlainText()
    click_link(book.page, "paralyzed")
    assert book.page.toPlainText().startswith("Paralyzed")
    click(book.back)
    select(book.rules, "Six Seconds 2024")
    assert "4 s · range 60 ft" in book.page.toPlainText()


def test_a_term_in_the_chooser_opens_its_rule(player):
    player.start("nimble")
    player.choose("Class", "Druid")
    page = player.find("Add anything", "Entangle")
    click_link(page.details, "restrained")
    assert player.window.findChild(Rulebook).page.toPlainText().startswith("Restrained")


def test_a_gm_pastes_a_monster_and_exports_its_card(player):
    def paste(dialog):
        type_in(dialog.text, "Hello")
        click(dialog.ok)
        assert "no stat block" in dialog.fault.text()
        dialog.text.setPlainText(OLDER.replace("Marsh", "<b>Marsh"))
        click(dialog.ok)

    book = look_up(player, "wolf")
    click(book.add_card)
    player.dialogs.then(paste)
    click(book.paste)
    assert "Medium armor" in book.page.toPlainText()
    player.dialogs.file("cards.pdf")
    click(book.save_cards)
    [page] = pages(Path("cards.pdf").read_bytes())
    assert "Pack Tactics" in text_of(page) and "Marsh Stalker" in text_of(page)


def test_a_druid_takes_a_form_fights_in_it_and_is_knocked_out_of_it(player):
    seat = Seat(
        player, hero("--name Fern --class Druid:2 --abilities con=14 --pick Wolf --pick Cat"), Path("fern.json")
    )

    def pick(dialog):
        assert [row[0] for row in cells(dialog.view)[:2]] == ["Wolf", "Cat"] and "Owl" not in str(cells(dialog.view))
        QTest.keyClick(dialog.search, Key.Key_Return)

    player.dialogs.then(pick)
    seat.use("Wild Shape")
    assert (seat.view.name.text(), seat.hp[:2], seat.figures["AC"]) == ("Fern, as Wolf", (11, 11), "13")
    seat.use("Bite", 3, 2)
    assert seat.rolls[0].total == 3 + 2 + 2
    seat.hit_points("13")
    assert (seat.view.name.text(), seat.hp[:2], seat.saved.play.damage) == ("Fern", (17 - 2, 17), 2)


def test_a_companion_is_played_and_saved_and_undone(player):
    seat = Seat(player, hero("--name Ash --class Fighter --extra Mastiff"), Path("ash.json"))
    select(seat.view.playing, "Mastiff")
    seat.hit_points("2")
    assert seat.hp[:2] == (3, 5) and [state.damage for state in seat.saved.play.companions.values()] == [2]
    select(seat.view.playing, "Yourself")
    assert seat.hp[:2] == (10, 10)
    for _ in range(2):
        click(seat.view.take_back)
    assert seat.hp[:2] == (5, 5) and not seat.saved.play.companions


def test_a_familiar_is_invented_in_the_creature_form(player):
    def fill_in(dialog):
        page = dialog.page
        type_in(page.name, "Moth")
        enter(page.inputs["Hit points"].box, "3")
        type_in(page.inputs["Speeds"].finder, "fly")
        QTest.keyClick(page.inputs["Speeds"].finder, Key.Key_Return)
        click(page.inputs["Actions"].add)
        action = page.inputs["Actions"].items[0]
        type_in(action["name"].box, "Dust")
        type_in(action["damage"].box, "1d4")
        click(dialog.ok)

    write_build(hero("--class Wizard --pick 'Find Familiar'").build, Path("wizard.json"))
    player.open("wizard.json")
    player.dialogs.then(fill_in)
    press(player.go("Familiar"), "Invent your own…")
    [moth] = creatures_of(player.character)
    body = moth.body
    assert (moth.name, body.stats.get("hp"), body.stats.get("fly_speed")) == ("Moth", 3, 30)
    assert names(body.attacks) == ["Dust"] and player.character.build.as_json()["format"] == 8
