"""The builder says when a level is due, or an item waits to be attuned."""

from pathlib import Path

import pytest

from nimblebuilder.advice.hints import level_due
from nimblebuilder.play.counting import gain_experience
from nimblebuilder.play.session import PlaySession
from tests.gui.driver import click, press, type_in
from tests.gui.seat import Seat
from tests.helpers import after, changed, filled, hero


@pytest.mark.parametrize(
    ("level", "experience", "due"),
    [(1, 299, 0), (1, 300, 2), (1, 2700, 4), (5, 13_999, 0), (19, 355_000, 20), (20, 10**6, 0)],
)
def test_the_levels_that_experience_earns(level, experience, due):
    assert level_due(filled("Fighter", level, variant="nimble"), experience) == due


def test_experience_gives_notice_of_a_level(player):
    seat = Seat(player, filled("Fighter", 2), Path("hero.nimble"))
    player.dialogs.then(lambda dialog: (type_in(dialog.amount, 600), press(dialog, "Gain")))
    click(seat.view.vitals.experience)
    assert seat.view.vitals.experience.text() == "900 XP · level 3 is due"
    assert "enough for level 3" in seat.view.results.lines.text()
    click(seat.view.build)
    assert "You have the experience for level 3. Press Level up." in player.todo
    click(player.view.level_button)
    assert not any("experience" in line for line in player.todo)


def test_experience_is_taken_from_what_the_level_needs():
    assert gain_experience(PlaySession.of(filled("Fighter", 5)), -100).state.experience == 6400


def test_an_item_asks_to_be_attuned(player):
    wearer = hero("--variant classic --name Bo --class Fighter --fill --seed 1 --equip 'Ring of Protection'")
    ring = "items", "srd-2014:ring-of-protection", "attuned"
    seat = Seat(player, after(wearer, changed(wearer.build, *ring, False)), Path("bo.nimble"))
    click(seat.view.build)
    assert player.todo == ["Ring of Protection does nothing magical until you attune to it."]
    click(player.view.play_button)
    before = int(seat.figures["AC"])
    seat.use("Attune to Ring of Protection")
    assert int(seat.figures["AC"]) == before + 1
