"""By keyboard alone, on a small screen, and with nothing moving or cut off."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFileOpenEvent, QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from nimblebuilder.builds.store import write_build
from nimblebuilder.gui.shell.drops import OpenedFromFinder
from tests.gm.table import fighter, wizard
from tests.gui.driver import Key, keys, type_in, wait_until
from tests.gui.gm import GM, party_of
from tests.gui.seat import Seat
from tests.helpers import EXAMPLES, hero

ROOT = Path(__file__).parents[2]


def test_every_window_fits_a_laptop_at_200_percent():
    shutil.copy(ROOT / "tests" / "screen.json", ".")
    settings = os.environ | {"QT_SCALE_FACTOR": "2", "PYTHONPATH": str(ROOT)}
    said = subprocess.check_output([sys.executable, "-m", "tests.gui.small_screen"], env=settings, text=True)
    assert set(said.splitlines()) == {"fits"} and said.count("fits") > 30


def test_menus_and_lists_are_in_our_type(player):
    """Even where the system has a font of its own for them."""
    player.start("nimble")
    for kind in ("QMenuBar", "QMenu", "QAbstractItemView", "QStatusBar"):
        QApplication.setFont(QFont("Serif"), kind)
    shown = (player.window.menuBar(), player.window.findChild(QMenu), player.view.todo, player.window.statusBar())
    for each in shown:
        each.ensurePolished()
    families = {each.font().family() for each in shown}
    QApplication.setFont(QApplication.font())  # which forgets those of each kind
    assert families == {"Fira Sans Condensed"}


def test_a_menus_keys_work_from_a_search_box(player):
    player.start("nimble")
    type_in(search := player.go("Class").search, "wiz")
    player.dialogs.file("sheet.pdf")
    keys(player.window, "Ctrl+E")
    assert Path("sheet.pdf").exists() and search.text() == "wiz"


def test_a_banner_moves_nothing_and_f6_reaches_it(player):
    player.window.open(EXAMPLES / "glow.json")
    QApplication.processEvents()
    before = player.view.splitter.geometry()
    player.export("glow.pdf")
    QApplication.processEvents()
    banner = player.view.notices.banners["export"]
    assert player.view.splitter.geometry() == before
    assert player.view.childAt(banner.geometry().topLeft() + banner.message.geometry().center()) is banner.message
    keys(player.window, "F6")
    assert banner.isAncestorOf(player.window.focusWidget())
    keys(player.window, "Escape")
    assert player.view.notices.banners == {}


def test_a_spell_is_cast_at_a_higher_level_by_keys(player):
    mage = hero("--class Wizard:5 --pick 'Magic Missile' --pick 'Magic Missile' --fill --seed 1")
    seat = Seat(player, mage, Path("mage.nimble"))
    keys(player.window, "Ctrl+F")
    QTest.keyClicks(player.window.focusWidget(), "magic missile")
    keys(player.window, "Down")
    QTest.keyClick(player.window.focusWidget(), Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    menu = QApplication.activePopupWidget()
    for _ in menu.actions():
        QTest.keyClick(menu, Key.Key_Down)
        if "level 3" in menu.activeAction().text().lower():
            break
    QTest.keyClick(menu, Key.Key_Return)
    assert seat.counts["Level 3 slots"] == 1


def test_tiles_have_room_for_all_their_words(player):
    board = Seat(player, wizard(), Path("ash.nimble")).view.board
    for tab in (0, 1):
        board.tabs.setCurrentIndex(tab)
        QApplication.processEvents()
        for tile in (tile for tile in board.grid.tiles.values() if tile.isVisible() and not tile.small):
            words = " ".join([tile.offer.name, tile.face.figures, tile.face.warning, tile.face.text]).split()
            assert " ".join(line.text for line in tile.lines(tile.face, tile.width())).split() == words
            assert tile.height() >= tile.height_at(tile.width())


def test_a_file_from_finder_opens(player):
    write_build(wizard().build, path := Path("ash.nimble").resolve())
    finder = OpenedFromFinder(player.window)
    assert finder.eventFilter(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(str(path))))
    wait_until(lambda: player.window.views)
    assert player.character.name == "Ash"


def test_enter_presses_the_button_that_has_the_focus(player):
    keys(player.window, "Ctrl+N")
    player.dialogs.answer("Finish")
    keys(player.window, "Return")
    assert len(player.window.views) == 1


def test_the_turn_ends_and_a_rest_is_taken_by_keys(player):
    seat = Seat(player, fighter(), Path("bran.nimble"))
    seat.hit_points(5)
    keys(player.window, "Ctrl+T")
    assert seat.purse.caption.startswith("Between turns")
    keys(player.window, "Ctrl+Shift+R")
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    assert seat.hp[0] == seat.hp[1]


def test_a_foe_attacks_by_keys(player):
    party_of([fighter()])
    gm = GM(player)
    gm.add("Goblin")
    gm.dice.faces = [1, 20]
    keys(gm.window, "Ctrl+Return")
    assert gm.page.round.text() == "Round 1: Goblin"
    gm.dice.faces = [3]
    for key in ("Down", "Return"):
        keys(gm.window, key)
    gm.type("Bran", "")
    keys(gm.window, "Return")
    assert gm.hp("Bran") == 44
    keys(gm.window, "Down")
    assert gm.window.focusWidget().text() == "Take 5"  # a scimitar's 1d6+2
    keys(gm.window, "Return")
    assert gm.hp("Bran") == 44 - 5 and gm.window.focusWidget() is gm.page.typed
