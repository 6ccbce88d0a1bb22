"""A character's copy of a pack changes only at its owner's word, and a house rule goes when its pack does."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nimblebuilder.builds.store import read_builds
from nimblebuilder.cli import main
from nimblebuilder.editing.carried import follow_table, keep_copy
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build
from tests.helpers import LIBRARY, classic, entry, pack_data, with_pack, write

TOUGH = entry("tough", "talent", {"modify": {"stat": "hp", "add": 10}}, tags=["always-on"])
HEAVY_CLUB = entry("bat", "item", replaces="srd-2014:club", weapon={"attack": "melee", "damage": "1d12"})
NEW = ["new", "--variant", "classic", "--class", "Fighter", "-o", "a.json"]


def ring(bonus):
    return entry("ring", "item", {"modify": {"stat": "ac", "add": bonus}})


def reopened(build, library):
    return open_build(with_homebrew(open_build(build, library, Path("a.json")).character), library, Path("a.json"))


@pytest.fixture
def show(capsys):
    def shown(*words):
        capsys.readouterr()
        assert main(["show", *words, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return shown


def test_play_leaves_the_copy_alone(show):
    main([*NEW, "--equip", "Ring", "--pack", write("ours.json", pack_data(ring(1)))])
    assert main(["play", "a.json", "damage:1", "--pack", write("ours.json", pack_data(ring(5)))]) == 0
    assert (show("a.json")["stats"]["ac"], show("a.json")["play"]["hp"]) == (11, 9)


@pytest.mark.parametrize("rule", [TOUGH, HEAVY_CLUB])
def test_play_brings_no_house_rule_into_the_file(rule):
    main([*NEW, "--equip", "Club"])
    assert main(["play", "a.json", "damage:1", "--pack", write("house.json", pack_data(rule))]) == 0
    assert read_builds(Path("a.json"))[0].packs == ()


def test_a_house_rule_needs_its_pack_but_a_pdf_has_the_numbers_that_it_prints(show):
    house = ["--pack", write("house.json", pack_data(TOUGH))]
    main([*NEW, *house])
    main(["export", "a.json", "-o", "a.pdf", *house])
    assert [show(*words)["stats"]["hp"] for words in (["a.json", *house], ["a.json"], ["a.pdf"])] == [20, 10, 20]
    assert "house rules are not in use: Tough" in str(show("a.json")["problems"])


def test_the_owner_may_keep_a_house_rule_or_take_it_out():
    build = with_homebrew(classic("--class Fighter --equip Ring", with_pack(TOUGH, ring(1))))
    builds = build, keep_copy(build, "ours", LIBRARY), follow_table(build, "ours", LIBRARY)
    opened = [reopened(each, LIBRARY) for each in builds]
    assert [(each.character.stats.get("hp"), each.character.stats.get("ac")) for each in opened] == [
        (10, 11),
        (20, 11),
        (10, 11),
    ]
    assert [each.carried[0].asks for each in opened] == [True, False, False]


def test_a_house_rule_that_the_pack_has_dropped_is_gone():
    build = with_homebrew(classic("--class Fighter", with_pack(TOUGH)))
    library = with_pack(ring(1))
    assert reopened(build, library).character.stats.get("hp") == 10
    assert follow_table(build, "ours", library).packs == ()


def test_the_house_rules_of_a_chosen_variant_travel_with_it():
    library = with_pack(TOUGH, entry("gritty", "variant", based_on="classic"))
    build = with_homebrew(classic("--variant gritty --class Fighter", library))
    assert reopened(build, LIBRARY).character.stats.get("hp") == 20


def test_saving_keeps_the_copy_until_the_owner_chooses():
    build, newer = with_homebrew(classic("--equip Ring", with_pack(ring(1)))), with_pack(ring(5))
    undecided = reopened(build, newer)
    assert undecided.carried[0].asks and undecided.character.build.packs == build.packs
    for choose, armor_class in ((keep_copy, 11), (follow_table, 15)):
        chosen = reopened(choose(build, "ours", newer), newer)
        assert (chosen.character.stats.get("ac"), chosen.notices) == (armor_class, [])
    newest = reopened(keep_copy(build, "ours", newer), with_pack(ring(9)))
    assert (newest.character.stats.get("ac"), newest.carried[0].asks) == (11, True)


def test_steps_that_are_taken_at_the_same_time_all_count():
    main([*NEW, "--class", "Barbarian:5"])
    command = [sys.executable, "-m", "nimblebuilder", "play", "a.json", "damage:1"]
    with ThreadPoolExecutor(4) as pool:
        done = [*pool.map(lambda _: subprocess.run(command, capture_output=True).returncode, range(12))]
    assert (done, read_builds(Path("a.json"))[0].play.damage) == ([0] * 12, 12)
