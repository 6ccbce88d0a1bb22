from pathlib import Path

from tests.gui.driver import cells, click, drop, enter, select
from tests.helpers import EXAMPLES
from tests.sheet.reading import page_texts


def test_a_game_with_no_classes_from_start_to_sheet(player):
    drop(player.window, EXAMPLES / "packs" / "low-tide.json")
    player.start("low-tide", "Pell")
    assert not player.view.level_button.isVisible()
    page = player.go("Abilities")
    click(page.reroll)
    enter(page.spins["brawn"], 12)
    enter(page.rolled["hp"], 7)
    click(page.roll_buttons["shells"])
    for title, name in (("Trade", "Shipwright"), ("Home", "Gullstack"), ("Knack", "Barnacle Hide")):
        player.choose(title, name)
    assert (player.character.problems, player.character.stats.get("hp")) == ((), 7 + 2)
    page = player.go("Checks")
    assert cells(page.view)[0] == ["Brawn check", "12", "60%"]
    click(page.roll)
    assert page.tray.rolls[0].outcome == ("Success" if page.tray.rolls[0].total <= 12 else "Failure")
    assert [row[-1] for row in cells(player.go("Attacks and odds").view)] == ["4.50", "2.50"]
    player.export("pell.pdf")
    assert "Gullstack" in page_texts(Path("pell.pdf").read_bytes())[0]


def test_making_one_in_a_hurry(player):
    drop(player.window, EXAMPLES / "packs" / "low-tide.json")
    select(player.window.start.quick_variant, "Low Tide")
    click(player.window.start.quick)
    assert (player.character.problems, player.character.build.levels) == ((), ())
