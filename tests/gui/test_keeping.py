"""What is typed is taken, and what is saved over can be had back."""

import gc
import json
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QAbstractItemModel, QObject
from shiboken6 import isValid

from nimblebuilder.editing.opening import open_file
from nimblebuilder.gui.widgets.notices import Banner
from nimblebuilder.storage import earlier
from tests.gui.driver import cells, click, click_cell, click_tab, drop, keys, press, type_in
from tests.helpers import EXAMPLES, LIBRARY, entry, pack_data, write


@pytest.fixture
def grudge(player):
    drop(player.window, shutil.copy(EXAMPLES / "grudge.json", "hero.json"))
    return player


def saved():
    return open_file(Path("hero.json"), LIBRARY)[0].character


def test_a_number_still_being_typed_is_saved(grudge):
    type_in(grudge.go("Carried").coins["gp"], 777)
    keys(grudge.window, "Ctrl+S")
    assert saved().stats.get("gp") == 777


def test_a_cell_still_being_typed_is_saved(grudge):
    page = grudge.go("Carried")
    name = page.model.rows[0].subject.entry.name
    click_cell(page.view, page.model.index(0, 1))
    keys(grudge.window, "F2")
    type_in(grudge.window.focusWidget(), 42)
    keys(grudge.window, "Ctrl+S")
    assert [item.quantity for item in saved().items if item.entry.name == name] == [42]


def test_closing_asks_about_a_number_still_being_typed(grudge):
    type_in(grudge.go("Carried").coins["gp"], 777)
    grudge.dialogs.answer("Save")
    grudge.window.close()
    assert saved().stats.get("gp") == 777


def test_json_that_does_not_parse_is_kept_and_asked_about(launch, home):
    (home / "packs").mkdir(parents=True)
    path = write(home / "packs" / "ours.json", pack_data(entry("a", "item"), entry("b", "item")))
    player = launch()
    editor = player.window.packs.edit(path)
    editor.look_at(0)
    click_tab(editor.tabs, editor.tabs.indexOf(editor.json))
    type_in(editor.json.text, '{"half": ')
    editor.look_at(1)
    for shortcut in ("Ctrl+W", "Ctrl+S"):
        player.dialogs.answer("Go back to it")
        keys(editor, shortcut)
        assert editor.isVisible() and editor.json.text.toPlainText() == '{"half": '
    editor.document.autosave.write()
    assert "half" in next((home / "autosave" / "packs").glob("*.json")).read_text()
    click(editor.json.discard)
    keys(editor, "Ctrl+W")
    assert not player.window.packs.editors


def test_a_pdf_under_any_name_opens_as_a_new_character(grudge):
    grudge.export("a.pdf")
    before = Path("a.pdf").rename("a.pdf.download").read_bytes()
    drop(grudge.window, "a.pdf.download")
    assert grudge.view.document.path is None
    grudge.save("copy.json")
    assert Path("a.pdf.download").read_bytes() == before and "Grudge" in Path("copy.json").read_text()


def test_restoring_an_earlier_version(grudge):
    def restore_it(dialog):
        assert "Name Later → Grudge" in dialog.about.text()
        press(dialog, "Restore")

    type_in(grudge.view.name, "Later")
    keys(grudge.window, "Ctrl+S")
    grudge.dialogs.then(restore_it)
    grudge.window.menus.actions["Earlier versions"].trigger()
    assert (grudge.character.name, saved().name, grudge.view.document.modified) == ("Grudge", "Grudge", False)
    assert [json.loads(version.copy.read_bytes())["name"] for version in earlier.versions()] == ["Later", "Grudge"]


def test_a_clash_of_packs_is_told_on_the_start_page(launch, home):
    (home / "packs").mkdir(parents=True)
    for name, version in (("ours.json", "2"), ("ours (1).json", "3")):
        write(home / "packs" / name, pack_data() | {"version": version})
    window = launch().window
    assert "ours (1).json is used" in window.start.findChild(Banner).message.text()
    press(window.start, "Manage packs")
    assert [row[:2] for row in cells(window.manager.view)[:2]] == [["Ours", "3"], ["Ours (not in use)", "2"]]


def test_no_object_of_the_window_is_collected_on_the_previews_thread(grudge, qtbot):
    for section in grudge.view.model.sections:
        grudge.view.go(section.key)
    models = [found for found in gc.get_objects() if issubclass(type(found), QAbstractItemModel) and isValid(found)]
    assert models and all(QObject.parent(model) for model in models if type(model).__module__.startswith("nimble"))
    threads, thresholds = set(), gc.get_threshold()
    gc.callbacks.append(lambda *_: threads.add(threading.current_thread()))
    gc.set_threshold(50)
    try:
        type_in(grudge.view.name, "Again")
        qtbot.waitUntil(lambda: not grudge.view.preview.busy and gc.isenabled(), timeout=60_000)
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*thresholds)
    assert threads == {threading.main_thread()} and gc.isenabled()


def test_closing_a_character_while_its_preview_is_drawn(grudge, qtbot):
    qtbot.waitUntil(lambda: not gc.isenabled())
    keys(grudge.window, "Ctrl+W")
    qtbot.waitUntil(gc.isenabled, timeout=60_000)
    assert not grudge.window.views


def test_the_level_banner_goes_when_another_version_is_loaded(player, qtbot):
    player.start("classic")
    player.choose("Class", "Fighter")
    player.save("hero.json")
    first = Path("hero.json").read_bytes()
    keys(player.window, "Ctrl+L")
    assert "level" in player.view.notices.banners
    Path("hero.json").write_bytes(first + b" ")
    qtbot.waitUntil(lambda: "disk" in player.view.notices.banners and player.view.notices.banners["disk"].isVisible())
    press(player.view, "Load that version")
    assert (player.character.level, [*player.view.notices.banners]) == (1, [])


def test_undo_works_from_the_search_box(player):
    player.start("classic")
    player.choose("Class", "Fighter")
    player.go("Ancestry").search.setFocus()
    keys(player.window, "Ctrl+Z")
    assert not player.character.build.levels
