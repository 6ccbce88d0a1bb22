import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QProgressDialog

from nimblebuilder.files import InputError
from nimblebuilder.gui.shell import printing
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.preview import _Drawn
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.pdf import render
from tests.gui.driver import click, click_cell, click_tab, drop, keys, press, row_of, type_in
from tests.helpers import EXAMPLES, entry, pack_data, write
from tests.sheet.reading import page_texts


def own_copy(player, name="grudge"):
    shutil.copy(EXAMPLES / f"{name}.json", "hero.json")
    drop(player.window, "hero.json")


def test_closing_asks_about_unsaved_work(player):
    player.start("nimble", "Ash")
    player.dialogs.answer("Cancel")
    keys(player.window, "Ctrl+Q")
    assert player.window.isVisible()
    player.dialogs.answer("Save")
    player.dialogs.file("ash.json")
    keys(player.window, "Ctrl+W")
    assert not player.window.views and json.loads(Path("ash.json").read_text())["name"] == "Ash"


KILLED = """
import os
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from nimblebuilder.files import home
from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.packs.loading.library import Library
app = QApplication([])
window = MainWindow(Library.load())
window.start.new_buttons["nimble"].click()
QTest.keyClicks(window.view.name, "Phoenix")
while not list((home() / "autosave").glob("*.json")):
    QTest.qWait(20)
os._exit(9)
"""


def test_work_comes_back_after_the_process_dies(launch):
    assert subprocess.run([sys.executable, "-c", KILLED], timeout=120).returncode == 9
    player = launch()
    assert player.character.name == "Phoenix" and player.view.document.modified
    assert not launch().window.views  # a second builder leaves the first one's work alone


def test_a_change_on_disk_is_noticed_and_never_overwritten_unasked(player, qtbot):
    own_copy(player)
    type_in(player.view.name, "Mine")
    write("hero.json", {**json.loads(Path("hero.json").read_text()), "name": "Theirs"})
    qtbot.waitUntil(lambda: "disk" in player.view.notices.banners)
    player.dialogs.answer("Cancel")
    keys(player.window, "Ctrl+S")
    assert "Theirs" in Path("hero.json").read_text()
    press(player.view, "Load that version")
    assert player.character.name == "Theirs"
    player.window.menus.actions["Undo"].trigger()
    assert player.character.name == "Mine"


def test_a_full_disk_leaves_the_old_file_and_the_work(player, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    own_copy(player)
    before = Path("hero.json").read_bytes()
    type_in(player.view.name, "Mine")
    monkeypatch.setattr(os, "fsync", full)
    player.dialogs.answer()
    keys(player.window, "Ctrl+S")
    assert "No space left" in player.dialogs.said[0]
    assert Path("hero.json").read_bytes() == before and not list(Path().glob(".*.tmp"))
    assert player.character.name == "Mine" and player.view.document.modified


def test_a_broken_file_gets_a_message(player):
    Path("cut.json").write_text('{"format": 1, "name": "A')
    player.dialogs.answer()
    drop(player.window, "cut.json")
    assert "cut.json: line 1" in player.dialogs.said[0] and not player.window.views


def test_an_unexpected_error_is_logged_and_the_character_kept(player, home):
    player.start("nimble", "Ash")
    player.dialogs.answer()
    player.window.report_crash(KeyError, KeyError("oops"), None)
    assert "oops" in (home / "errors.log").read_text()
    assert "Ash" in next((home / "autosave").glob("*.json")).read_text() and player.character.name == "Ash"


def test_carried_homebrew_works_without_its_pack_and_a_difference_is_put_to_the_player(launch, home):
    def install(bonus):
        (home / "packs").mkdir(parents=True, exist_ok=True)
        write(home / "packs/ours.json", pack_data(entry("oak-ring", "item", {"modify": {"stat": "ac", "add": bonus}})))

    install(1)
    player = launch()
    own_copy(player)
    player.choose("Add items", "Oak Ring")
    keys(player.window, "Ctrl+S")
    player.window.close()
    (home / "packs/ours.json").unlink()
    drop((player := launch()).window, "hero.json")
    assert player.character.stats.get("ac") == 19
    player.window.close()
    install(3)
    drop((player := launch()).window, "hero.json")
    assert player.character.stats.get("ac") == 21
    press(player.view, "Keep the character's copy")
    assert player.character.stats.get("ac") == 19


def test_the_start_page_searches_duplicates_and_trashes(player, home):
    start = player.window.start
    type_in(start.search, "cleric")
    assert start.proxy.rowCount() == 1
    click_cell(start.view, start.proxy.index(0, 0))
    click(start.duplicate)
    assert [path.name for path in (home / "characters").iterdir()] == ["Glow (copy).nimble"]
    click(start.trash)
    assert not list((home / "characters").iterdir())
    if sys.platform == "linux":  # elsewhere the trash is not ours to look into
        assert list(Path(os.environ["XDG_DATA_HOME"]).glob("Trash/files/Glow*"))


def test_a_portrait_a_party_pdf_and_opening_it_again(player):
    Image.new("RGB", (300, 300), "teal").save("face.png")
    own_copy(player)
    drop(player.window, "face.png")
    player.window.open(EXAMPLES / "glow.json")
    page = player.go("Sheet")
    click_cell(page.view, row_of(page.view, "Stonecunning").siblingAtColumn(4), x=10)
    player.dialogs.file("party.pdf")
    player.window.menus.actions["Export all open characters"].trigger()
    texts = page_texts(Path("party.pdf").read_bytes())
    assert len(texts) == 2 and "Stonecunning" not in texts[1] and "Dwarven Resilience" in texts[1]
    drop(player.window, "party.pdf")
    click_tab(player.window.tabs, 3)
    assert player.character.name == "Grudge" and player.character.build.portrait


def test_cancelling_an_export_writes_nothing(player, monkeypatch):
    def cancel_first(*args):
        [bar] = player.window.findChildren(QProgressDialog)
        bar.show()
        press(bar, "Cancel")
        return compose(*args)

    for name in ("glow", "grudge"):
        player.window.open(EXAMPLES / f"{name}.json")
    monkeypatch.setattr("nimblebuilder.gui.widgets.preview._draw", lambda *_: _Drawn([], False, ""))
    worker().finish()
    monkeypatch.setattr("nimblebuilder.sheet.layout.pages.compose", cancel_first)
    player.dialogs.file("party.pdf")
    player.window.menus.actions["Export all open characters"].trigger()
    assert not Path("party.pdf").exists() and "export" not in player.view.notices.banners


def test_printing(player):
    own_copy(player)
    printer = QPrinter()
    printer.setOutputFileName("printed.pdf")
    printing.send(printer, player.character)
    assert len(page_texts(Path("printed.pdf").read_bytes())) == 1


def test_printing_a_range_of_pages(player):
    own_copy(player, "glow")
    click(player.go("Sheet").reference)
    printer = QPrinter()
    printer.setOutputFileName("printed.pdf")
    printer.setPrintRange(QPrinter.PrintRange.PageRange)
    printer.setFromTo(1, 1)
    printing.send(printer, player.character)
    assert len(page_texts(Path("printed.pdf").read_bytes())) == 1 < len(page_texts(render([player.character]).data))
    printer.setPrintRange(QPrinter.PrintRange.PageRange)
    printer.setFromTo(40, 41)
    with pytest.raises(InputError, match="none of the pages"):
        printing.send(printer, player.character)


def test_the_theme_is_remembered(launch):
    launch().window.menus.actions["Dark"].trigger()
    theme.choose("light")
    theme.restyle_all()
    launch()
    assert theme.colors == theme.DARK


def test_where_there_is_no_trash_a_character_is_set_aside(player, home, monkeypatch):
    monkeypatch.setattr("nimblebuilder.gui.widgets.dialogs.QFile", lambda _: SimpleNamespace(moveToTrash=lambda: False))
    click(player.window.start.duplicate)
    click(player.window.start.trash)
    assert [len([*(home / folder).iterdir()]) for folder in ("characters", "set-aside")] == [0, 1]
