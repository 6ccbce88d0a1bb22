"""Building and playing one character, by clicks: play saves only play, and neither undo takes the other's work."""

import json
from pathlib import Path

import pytest

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.storage import earlier
from tests.gui.driver import click, drop, keys, press, type_in
from tests.gui.seat import Seat
from tests.helpers import changed, classic, entry, pack_data, with_pack, write

FILE = Path("hero.json")
TOUGH = entry("tough", "talent", {"modify": {"stat": "hp", "add": 10}}, tags=["always-on"])


def ring(bonus):
    return entry("ring", "item", {"modify": {"stat": "ac", "add": bonus}})


@pytest.fixture
def seat(player):
    build = changed(classic("--name Ada --class Fighter:3").build, "coins", {"gp": 10})
    write_build(build, FILE)
    player.window.open(FILE)
    return Seat(player, path=FILE)


def test_play_saves_none_of_the_builders_unsaved_edits(player, seat):
    seat.hit_points(3)
    keys(player.window, "Ctrl+G")
    type_in(player.view.name, "Saved")
    keys(player.window, "Ctrl+S")
    type_in(player.view.name, "Unsaved")
    keys(player.window, "Ctrl+L")
    keys(player.window, "Ctrl+G")
    seat.hit_points(4)
    assert (seat.saved.name, len(seat.saved.levels), seat.saved.play.damage) == ("Saved", 3, 7)
    player.dialogs.answer("Discard")
    keys(player.window, "Ctrl+W")
    [asked] = player.dialogs.said
    assert asked.startswith("Save the changes to Unsaved?") and read_builds(FILE)[0].name == "Saved"


def test_play_goes_on_saving_after_keep_mine(player, seat, qtbot):
    seat.hit_points(3)
    write_build(changed(seat.saved, "name", "Theirs"), FILE)
    qtbot.waitUntil(lambda: "disk" in player.view.notices.banners)
    press(player.view, "Keep mine")
    seat.hit_points(4)
    assert (seat.saved.name, seat.saved.play.damage, player.view.document.modified) == ("Ada", 7, False)
    assert read_builds(earlier.versions()[0].copy)[0].name == "Theirs"


def test_the_copy_of_a_pack_waits_for_its_owner_and_their_choice_is_saved(launch, home):
    write_build(with_homebrew(classic("--class Fighter --equip Ring", with_pack(ring(1)))), FILE)
    (home / "packs").mkdir(parents=True)
    write(home / "packs" / "ours.json", pack_data(ring(5)))
    drop((player := launch()).window, FILE)
    seat = Seat(player, path=FILE)
    seat.hit_points(3)
    assert (seat.figures["AC"], seat.saved.packs[0]["entries"]) == ("15", [ring(1)])
    press(player.view, "Keep the character's copy")
    assert seat.figures["AC"] == "11"
    keys(player.window, "Ctrl+W")
    drop(player.window, FILE)
    assert (player.character.stats.get("ac"), player.view.notices.banners) == (11, {})
    press(player.go("Variant and modules"), "Use the installed pack")
    keys(player.window, "Ctrl+W")
    assert read_builds(FILE)[0].packs[0]["entries"] == [ring(5)]


def test_a_house_rule_whose_pack_is_gone_can_be_kept_and_taken_out(player):
    write_build(with_homebrew(classic("--class Fighter", with_pack(TOUGH))), FILE)
    drop(player.window, FILE)
    assert player.character.stats.get("hp") == 10
    press(player.view.notices.banners["pack:ours"], "Keep using them")
    assert player.character.stats.get("hp") == 20
    press(player.go("Variant and modules"), "Take out its house rules")
    assert player.character.stats.get("hp") == 10
    keys(player.window, "Ctrl+W")
    assert "packs" not in json.loads(FILE.read_bytes())


def test_a_character_out_of_a_pdf_never_replaces_the_original(player):
    write_build(changed(classic("--name Ada --class Fighter").build, "x-secret", "Sorrel"), FILE)
    before = FILE.read_bytes()
    drop(player.window, FILE)
    player.export("handout.pdf")
    click(player.go("Sheet").backup)
    player.export("backup.pdf")
    assert ["x-secret" in read_builds(Path(name))[0].unknown for name in ("handout.pdf", "backup.pdf")] == [False, True]
    keys(player.window, "Ctrl+W")
    drop(player.window, "handout.pdf")
    assert "stayed home" in player.view.notices.banners["file"].message.text()
    player.dialogs.file(FILE)
    player.dialogs.answer("Yes")
    player.dialogs.answer()
    keys(player.window, "Ctrl+S")
    assert "Save under a new name" in player.dialogs.said[-1] and FILE.read_bytes() == before
