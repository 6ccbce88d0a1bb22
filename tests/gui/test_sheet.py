"""Reading, exporting and printing the sheet from the window."""

from pathlib import Path

from PySide6.QtPrintSupport import QPrinter

from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.gui.shell import printing
from tests.gui.driver import activate, click, click_cell, drop, keys, press, row_of, select, type_in
from tests.helpers import EXAMPLES, after, changed, filled, write
from tests.sheet.crowded import veteran
from tests.sheet.reading import page_texts, pages


def test_the_sheet_opens_at_full_size_and_follows_the_character(player, qtbot):
    drop(player.window, EXAMPLES / "glow.json")
    preview = player.view.preview
    click(preview.read)
    qtbot.waitUntil(lambda: not preview.busy, timeout=20_000)
    reader = preview.reader
    assert reader.isVisible() and "Glow" in reader.document.getAllText(0).text()
    press(reader, "Larger")
    assert reader.view.horizontalScrollBar().maximum() > 0
    type_in(player.view.name, "Ember")
    qtbot.waitUntil(lambda: not preview.busy, timeout=20_000)
    assert "Ember" in reader.document.getAllText(0).text()
    keys(reader, "Esc")
    assert not reader.isVisible()
    click(preview.pages)
    assert reader.isVisible()


def test_exporting_a_full_page_offers_the_rest(player):
    drop(player.window, write("old.json", with_homebrew(veteran("Cleric", 8, 5)).as_json()))
    player.export("old.pdf")
    assert len(pages(Path("old.pdf").read_bytes())) == 1
    press(player.view.notices.banners["export"], "Add cards for them")
    _, *cards = page_texts(Path("old.pdf").read_bytes())
    assert "Scroll 0" in " ".join(cards) and player.go("Sheet").cards["shortened"].isChecked()
    assert "†" not in player.view.notices.banners["export"].message.text()


def test_choosing_cards_and_leaving_off_the_rules(player):
    drop(player.window, EXAMPLES / "glow.json")
    page = player.go("Sheet")
    click(page.cards["spell"])
    click(page.rules)
    player.export("glow.pdf")
    first, second, *_ = page_texts(Path("glow.pdf").read_bytes())
    assert "IN BRIEF" not in first and second.count("SPELL") == 9


def test_printing_sends_text_and_no_picture(qapp):
    printer, cleric = QPrinter(), filled("Cleric", 5)
    printer.setOutputFileName("printed.pdf")
    printing.send(printer, after(cleric, changed(cleric.build, "name", "Ash 龍")))
    data = Path("printed.pdf").read_bytes()
    [text] = page_texts(data)
    assert "Ash 龍" in text and "Channel Divinity" in text and b"/Subtype /Image" not in data


def test_the_preview_zooms_to_what_a_step_changes_and_widens(player, qtbot):
    drop(player.window, write("sage.json", filled("Wizard", 5).build.as_json()))
    preview = player.view.preview

    def corner_in_view(step):
        player.go(step)
        qtbot.waitUntil(lambda: not preview.busy, timeout=20_000)
        return -preview.pages.x(), -preview.pages.y()

    (spells_x, spells_y), (abilities_x, abilities_y) = corner_in_view("Spellbook"), corner_in_view("Abilities")
    assert preview.pages.width() > 800 and spells_x > abilities_x + 150 and spells_y > abilities_y
    page = player.go("Sheet")
    activate(player.window)
    click_cell(page.view, row_of(page.view, player.character.spells[-1].name))
    assert -preview.pages.x() > abilities_x + 150
    click(preview.zoom)
    assert preview.pages.width() <= preview.width()
    player.go("Spellbook")
    narrow = preview.width()
    press(preview, "Wider")
    assert preview.width() > narrow + 50
    press(preview, "Narrower")
    assert preview.width() == narrow


def test_choosing_two_pages(player):
    drop(player.window, EXAMPLES / "glow.json")
    select(player.go("Sheet").pages, "Two pages")
    player.export("glow.pdf")
    front, back = page_texts(Path("glow.pdf").read_bytes())
    assert "GEAR" in back and "GEAR" not in front
