"""Meters and kilograms, on screen and on paper."""

import re
from pathlib import Path

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli import main
from tests.gui.seat import Seat
from tests.helpers import hero
from tests.sheet.reading import page_texts

IMPERIAL = re.compile(r"\d[\s-]?(ft|feet|foot|lb)")


def dwarf():
    return hero("--name Odda --variant six-seconds --ancestry 'Hill Dwarf' --class Cleric:5 --fill --seed 1")


def test_the_window_changes_at_once_and_remembers(player, launch):
    seat = Seat(player, dwarf(), Path("odda.nimble"))
    player.window.menus.actions["Meters and kilograms"].trigger()
    assert (seat.figures["Speed"], seat.purse.figure) == ("7.5 m", "6 s · 7.5 m")
    player.view.toggle_play()
    assert player.view.stat_buttons["speed"].text() == "Speed 7.5 m"
    about = player.find("Add items", "Longbow").details
    player.view.page._describe()
    assert "45/180 m" in about.toPlainText() and not IMPERIAL.search(about.toPlainText())
    assert not player.view.document.modified
    assert launch().window.menus.actions["Meters and kilograms"].isChecked()


def test_no_page_has_feet_or_pounds():
    write_build(dwarf().build, Path("odda.nimble"))
    assert main(["export", "odda.nimble", "-o", "odda.pdf", "--units", "metric", "--cards", "--reference"]) == 0
    pages = page_texts(Path("odda.pdf").read_bytes())
    assert "Darkvision 18 m" in pages[0] and "SPEED 7.5 m" in pages[0]
    assert [page for page in pages if IMPERIAL.search(page)] == []
