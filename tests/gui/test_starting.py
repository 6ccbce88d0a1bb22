"""A newcomer's first minutes."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.gui.documents.shelf import characters_folder
from nimblebuilder.gui.documents.shelf_model import ShelfModel
from nimblebuilder.gui.play.odds_page import axis_ticks
from nimblebuilder.gui.widgets.emblems import badge, emblem_of
from nimblebuilder.gui.widgets.progress import BusyNote
from nimblebuilder.model.words import Kind
from tests.gui.driver import cells, click, click_cell, keys, press, row_of, select, type_in
from tests.helpers import EDITIONS, LIBRARY, changed, filled, messages, names
from tests.sheet.reading import page_texts


def guided(player, variant, *picks, name=""):
    def answer(dialog):
        for tiles, pick in zip(dialog.tiles.values(), picks, strict=False):
            assert tiles.isVisible()
            click_cell(tiles, row_of(tiles, pick))
        if name:
            type_in(dialog.name, name)
        click(dialog.finish)

    player.dialogs.then(answer)
    click(player.window.start.guide_buttons[variant])


def test_a_printed_character_in_seven_clicks(player):
    guided(player, "nimble", "Ranger", "Elf", "Acolyte", name="Ash")  # five
    player.export("ash.pdf")  # and two
    [page] = page_texts(Path("ash.pdf").read_bytes())
    assert "Ash" in page and "High Elf · Acolyte · Ranger 1" in page and messages(player.character) == []
    player.choose("Background", "Deckhand")
    assert player.character.background == "Deckhand" and not player.view.notices.banners


@pytest.mark.parametrize("variant", LIBRARY.variants)
def test_the_defaults_alone_give_a_finished_character(player, variant):
    guided(player, variant)
    assert player.character.name and player.todo == ["Nothing left to do. This character is ready to print."]


def test_next_takes_the_highlighted_option(player):
    player.start("nimble")
    assert "Give your character a name." in player.todo
    player.find("Ancestry", "Gnome")
    click(player.view.next)
    click(player.view.next)  # the only kind of gnome
    assert player.character.ancestry == "Rock Gnome"


def test_like_questions_are_told_apart_and_gold_comes_last(player):
    guided(player, "classic", "Monk", "Human", "Acolyte")
    titles = {step.name: [section.title for section in step.sections] for step in player.view.model.steps}
    assert {"Language from Human", "Languages from Acolyte"} <= set(titles["Skills"])
    assert titles["Equipment"][-1] == "Take gold instead"


def test_details_are_typed_saved_and_printed(player):
    guided(player, "nimble", "Bard", "Elf", "Fence", name="Ash")
    page = player.go("Details")
    click(page.suggest)
    select(page.alignment, "Chaotic Good")
    type_in(page.texts["flaws"], "Bites.")
    player.save("a.json")
    player.export("a.pdf")
    [build] = read_builds(Path("a.json"))
    assert (build.details.alignment, build.details.flaws) == ("Chaotic Good", "Bites.") and build.name != "Ash"
    assert "Chaotic Good" in page_texts(Path("a.pdf").read_bytes())[0]


def test_one_banner_shows_at_a_time_and_undo_clears_old_words(player):
    guided(player, "nimble", "Fighter")
    click(player.view.level_button)
    player.export("a.pdf")
    assert [topic for topic, banner in player.view.notices.banners.items() if banner.isVisible()] == ["export"]
    player.window.say("Something old")
    keys(player.window, "Ctrl+Z")
    assert (player.view.notices.banners, player.window.statusBar().currentMessage()) == ({}, "")


def test_the_option_in_view_follows_a_choice_made_for_me(player):
    player.start("classic")
    page = player.go("Class")
    for _ in range(3):
        click(player.view.finish)
        assert (page.option.entry, page.choose.text()) == (page.question.picks[0], "Chosen")
        keys(player.window, "Ctrl+Z")
        assert not page.question.picks


def test_a_levels_banner_goes_when_its_choices_are_made(player):
    guided(player, "nimble", "Ranger")
    click(player.view.level_button)
    player.choose("Fighting style (level 2)", "Archery")
    assert "level" in player.view.notices.banners
    click(player.view.finish)
    assert not player.view.notices.banners


def test_the_first_window_of_a_run_is_in_our_own_type():
    script = """
from PySide6.QtWidgets import QApplication, QWidget
from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.packs.loading.library import Library
app = QApplication([])
window = MainWindow(Library.load())
window.show()
print({widget.font().family() for widget in window.findChildren(QWidget) if widget.isVisible()})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'Fira Sans Condensed'}\n"


def test_undo_reaches_the_character_from_every_box_that_writes_to_it(player):
    guided(player, "nimble")
    page = player.go("Details")
    for box in (player.view.name, page.name, page.player, page.alignment, page.texts["notes"]):
        before = player.character.build
        type_in(box, "Ash")
        click(player.view.level_button)
        player.go("Details")
        box.setFocus()
        keys(player.window, "Ctrl+Z")
        assert len(player.character.build.levels) == 1 and player.character.build != before
        keys(player.window, "Ctrl+Z")
        assert player.character.build == before


def test_cancel_stands_left_of_the_answer(player):
    def look(dialog):
        order = sorted(dialog.findChildren(QAbstractButton), key=lambda button: button.x())
        assert [button.text() for button in order] == ["Cancel", "Discard", "Save"]
        press(dialog, "Discard")

    guided(player, "nimble")
    player.dialogs.then(look)
    keys(player.window, "Ctrl+W")
    assert not player.window.views


def test_a_long_word_does_not_widen_the_window(player):
    word = "W" * 300
    build = changed(changed(filled("Wizard", 1).build, "name", word), "details", {"alignment": word})
    build = changed(build, "invented", [{"id": "w", "kind": "talent", "name": word, "summary": word}])
    write_build(changed(build, "extras", ["own:w"]), Path(f"{word[:200]}.json"))
    player.open(f"{word[:200]}.json")
    player.export(f"{word[:200]}.pdf")
    for section in player.view.model.sections:
        player.go(section.title)
        assert player.window.minimumSizeHint().width() <= 1280, section.title


def test_a_search_finds_characters_that_are_not_read_yet(player, qtbot):
    for number in range(25):
        write_build(filled("Monk" if number else "Bard", 1).build, characters_folder() / f"{number}.json")
    start = player.window.start
    start.reload()
    type_in(start.search, "bard")
    qtbot.waitUntil(lambda: not start.model.unread)
    assert (start.proxy.rowCount(), start.searching.text()) == (1, "")


def test_the_next_run_knows_the_characters_that_have_not_changed(launch):
    same, edited = characters_folder() / "same.json", characters_folder() / "edited.json"
    for path in (same, edited):
        write_build(changed(filled("Monk", 1).build, "name", "Ash"), path)
    first = launch().window
    assert all("Monk 1" in first.start.model.index(row).data() for row in (0, 1))
    first.close()
    write_build(changed(filled("Bard", 2).build, "name", "Ash"), edited)
    model = ShelfModel(first, LIBRARY)
    model.show([same, edited])
    assert model.unread == [edited] and "Bard 2" in model.preview(edited).about


@pytest.mark.parametrize("damage", [b"", b"\xc1", b"\x93\x01\x02\x03", b"{}"])
def test_a_damaged_list_of_characters_is_made_again(launch, home, damage):
    write_build(filled("Monk", 1).build, characters_folder() / "monk.json")
    launch().window.close()
    [kept] = (home / "previews").iterdir()
    kept.write_bytes(damage)
    start = launch().window.start
    assert "Monk 1" in start.model.index(0).data()


def test_the_save_button_is_lit_only_while_there_is_something_to_save(player):
    guided(player, "nimble")
    player.dialogs.file("ash.json")
    click(player.view.save)
    assert not player.view.save.isEnabled()
    type_in(player.view.name, "Elm")
    click(player.view.save)
    assert [build.name for build in read_builds(Path("ash.json"))] == ["Elm"] and not player.view.save.isEnabled()


def test_a_note_says_what_holds_the_window_until_it_answers(player, qtbot):
    click(player.window.start.new_buttons["nimble"])
    assert "Opening a blank character…" in [note.text() for note in player.window.findChildren(BusyNote)]
    qtbot.waitUntil(lambda: not any(note.isVisible() for note in player.window.findChildren(BusyNote)))
    assert QApplication.overrideCursor() is None


def test_the_sheets_entries_can_be_searched(player):
    guided(player, "classic", "Fighter")
    page = player.go("Sheet")
    type_in(page.search, "second W")
    assert [line[0] for line in cells(page.view)] == ["Second Wind"]


def test_each_class_origin_and_school_has_a_drawing(player):
    for edition in EDITIONS:
        catalog = LIBRARY.catalog("fifth-edition", edition)
        classes = catalog.offered(Kind.CLASS)
        assert [*map(emblem_of, classes)] == [name.lower() for name in names(classes)]
        assert all(emblem_of(spell) == spell.spell.school for spell in catalog.offered(Kind.SPELL))
        for kind in (Kind.ANCESTRY, Kind.BACKGROUND):
            drawn = {emblem_of(each) for each in catalog.offered(kind) if each.name != "Custom Background"}
            assert kind not in drawn and not any(badge(name, 32).isNull() for name in drawn)


def test_the_charts_axis_has_round_numbers():
    assert [axis_ticks(n) for n in (0, 3.2, 12.97, 130)] == [[0, 1], [0, 1, 2, 3, 4], [0, 5, 10, 15], [0, 50, 100, 150]]
