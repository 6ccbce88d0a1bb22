"""What is open when the builder closes is there when it starts again."""

from pathlib import Path

import pytest

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli import main
from tests.gm.table import fighter, wizard
from tests.gui.driver import keys, wait_until
from tests.gui.seat import Seat


@pytest.fixture
def seat(player):
    """Ash is open at Details, and Bran has attacked once in his second turn."""
    write_build(wizard().build, Path("ash.nimble"))
    player.window.open(Path("ash.nimble"))
    player.go("Details")
    seat = Seat(player, fighter(), Path("bran.nimble"))
    seat.hit_points(5)
    seat.end_turn()
    seat.end_turn()
    seat.use("Unarmed Strike")
    return seat


def test_tabs_the_turn_and_the_log_come_back(seat, launch):
    log = seat.view.results.log.toPlainText()
    keys(seat.player.window, "Ctrl+Q")
    window = launch().window
    ash, bran = window.views
    assert (ash.title.text(), window.view, bran.is_playing) == ("Details", bran, True)
    play = bran.playing.view
    assert (play.turn_bar.purse.caption, play.turn_bar.purse.figure) == ("Turn 2", "2 AP")
    assert play.results.log.toPlainText() == log and "Unarmed Strike" in log
    assert not bran.document.modified


def test_they_come_back_after_a_crash_too(seat, launch, home):
    wait_until(lambda: (home / "open-tabs.json").exists() and b"Unarmed" in (home / "open-tabs.json").read_bytes())
    seat.player.window.open_tabs._lock.unlock()
    assert launch().view.playing.view.turn_bar.purse.figure == "2 AP"


def test_the_turn_is_forgotten_if_they_were_played_elsewhere(seat, launch):
    keys(seat.player.window, "Ctrl+Q")
    assert main(["play", "bran.nimble", "rest:long"]) == 0
    play = launch().view.playing.view
    assert (play.turn_bar.purse.caption, play.turn_bar.purse.figure) == ("Turn 1", "3 AP")


def test_a_second_window_does_not_open_them_too(seat, launch):
    seat.player.window.open_tabs.write()
    assert launch().window.views == []


def test_a_file_that_has_gone_is_passed_over(seat, launch):
    keys(seat.player.window, "Ctrl+Q")
    Path("bran.nimble").unlink()
    assert [view.document.title for view in launch().window.views] == ["Ash"]


@pytest.mark.parametrize("damaged", [b"", b"[3]", b'[{"path": "', b"\xff\xfe"])
def test_a_damaged_list_of_tabs_stops_nothing(launch, home, damaged):
    home.mkdir(exist_ok=True)
    (home / "open-tabs.json").write_bytes(damaged)
    assert launch().window.views == []
