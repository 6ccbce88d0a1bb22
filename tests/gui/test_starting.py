"""A newcomer's first minutes."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.gui.documents.shelf import characters_folder
from nimblebuilder.gui.play.odds_page import axis_ticks
from nimblebuilder.gui.widgets.emblems import badge, emblem_of
from nimblebuilder.model.words import Kind
from tests.gui.driver import click, click_cell, keys, press, row_of, select, type_in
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
    assert player.character.background == "Deckhand" and not player.view.banners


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
    assert [topic for topic, banner in player.view.banners.items() if banner.isVisible()] == ["export"]
    player.window.say("Something old")
    keys(player.window, "Ctrl+Z")
    assert (player.view.banners, player.window.statusBar().currentMessage()) == ({}, "")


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


def test_each_class_ancestry_and_school_has_a_drawing_of_its_own(player):
    for edition in EDITIONS:
        catalog = LIBRARY.catalog("fifth-edition", edition)
        classes = catalog.offered(Kind.CLASS)
        assert [*map(emblem_of, classes)] == [name.lower() for name in names(classes)]
        assert all(emblem_of(spell) == spell.spell.school for spell in catalog.offered(Kind.SPELL))
        drawn = {emblem_of(each) for each in catalog.offered(Kind.ANCESTRY)}
        assert "ancestry" not in drawn and not any(badge(name, 32).isNull() for name in drawn)


def test_the_charts_axis_has_round_numbers():
    assert [axis_ticks(n) for n in (0, 3.2, 12.97, 130)] == [[0, 1], [0, 1, 2, 3, 4], [0, 5, 10, 15], [0, 50, 100, 150]]
