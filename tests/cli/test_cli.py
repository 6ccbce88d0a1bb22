import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from nimblebuilder.cli import main
from nimblebuilder.editing.homebrew import with_homebrew
from tests.helpers import EXAMPLES, entry, pack_data, write
from tests.sheet.crowded import veteran
from tests.sheet.reading import page_texts, pages


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(shlex.split(line.replace(str(EXAMPLES), EXAMPLES.as_posix()))) == status
        run.out, run.err = capsys.readouterr()
        return json.loads(run.out) if "--format json" in line and run.out else run.out

    return run


def test_new_then_show(run):
    run(
        "new --name Grudge --ancestry human --class FIGHTER:5 --abilities str=15,con=13 "
        "--equip 'chain mail' --equip shield --equip battleaxe -o g.json"
    )
    assert "g.json: error: Fighting style: choose one." in run.err
    shown = run("show g.json --format json")
    assert (shown["name"], shown["variant"], shown["level"]) == ("Grudge", "nimble", 5)
    assert {"hp": 44, "ac": 18, "block": 10, "ap": 3, "str": 3, "str_score": 16}.items() <= shown["stats"].items()
    assert {"name": "Battleaxe", "damage": "1d8+3", "cost": 1}.items() <= shown["attacks"][0].items()
    assert "to_hit" not in shown["attacks"][0]
    assert {"name": "Second Wind", "summary": "Regain 1d10+5 HP."} in shown["talents"]
    before = Path("g.json").read_bytes()
    assert run("show g.json --variant classic --format json")["attacks"][0]["to_hit"] == 6
    assert Path("g.json").read_bytes() == before
    assert run("show g.json --format markdown").startswith("# Grudge")


@pytest.mark.parametrize(
    ("name", "stats"),
    [
        ("valukar", {"hp": 9, "ac": 13, "str": 3}),
        ("brenna", {"hp": 6, "ac": 12, "casts": 1}),
        ("grudge", {"hp": 49, "ac": 18, "block": 10}),
        ("glow", {"hp": 48, "ac": 18, "slots_3": 2}),
    ],
)
def test_the_examples(run, name, stats):
    assert run(f"check {EXAMPLES}/{name}.json --format json") == []
    assert stats.items() <= run(f"show {EXAMPLES}/{name}.json --format json")["stats"].items()


def test_export_and_open_again(run):
    run(f"export {EXAMPLES}/glow.json {EXAMPLES}/valukar.json -o both.pdf --paper A4")
    assert [round(page.get_width()) for page in pages(Path("both.pdf").read_bytes())] == [595, 595]
    run(f"export {EXAMPLES}/glow.json -o glow.pdf")
    assert run("show glow.pdf --format json") == run(f"show {EXAMPLES}/glow.json --format json")


def test_a_failed_export_leaves_the_old_pdf(run):
    Path("old.pdf").write_text("old")
    write("c.json", {"format": 1, "variant": "nimble", "portrait": "AAAA"})
    run("export c.json -o old.pdf", 2)
    assert "c.json: portrait: the picture is damaged" in run.err
    run(f"export {EXAMPLES}/glow.json -o nowhere/out.pdf", 2)
    assert f"{Path('nowhere/out.pdf')}: cannot be written" in run.err
    run("export c.json -o c.json", 2)
    assert Path("old.pdf").read_text() == "old"
    assert json.loads(Path("c.json").read_text())["format"] == 1


def test_check(run):
    run("new --class Rogue -o open.json")
    assert {"file": "open.json", "severity": "error", "message": "Ancestry: choose one."} in run(
        "check open.json --format json", 1
    )
    write("good.json", pack_data(entry("charm", "item")))
    write("bad.json", pack_data(entry("charm", "item", {"grant": "nothing"})))
    assert run("check good.json") == "No problems found.\n"
    assert 'bad.json: error: Charm: rules[0].grant: there is no entry "nothing"' in run("check bad.json", 1)
    assert run("check absent.json --format json", 2)[0]["file"] == "absent.json"


def test_list(run):
    write("p.json", pack_data(entry("charm", "item", summary="+{proficiency} AC.")))
    assert {
        "id": "charm",
        "name": "Charm",
        "summary": "Add your proficiency bonus to AC.",
        "gist": "Add your proficiency bonus to AC",
        "pack": "ours",
        "description": "Add your proficiency bonus to AC.",
        "book": None,
    } in run("--pack p.json list item --format json")
    assert len(run("list spell --variant classic --edition 2014 --format json")) == 319
    assert len(run("list CLASS --variant rules-light").splitlines()) == 12


def test_odds_and_turn(run):
    odds = run("odds 1d8+3 --advantage 2 --disadvantage 2 --format json")
    assert (odds["miss"], odds["crit"], odds["mean"]) == (
        0.125,
        0.125,
        pytest.approx({"light": 7.643, "medium": 5.393, "heavy": 5.018}, abs=0.001),
    )
    run("new --class Rogue --equip Dagger -o r.json")
    steps = run("turn r.json dagger DAGGER move dagger --format json", 1)["steps"]
    assert [(step["cost"], step["disadvantage"], step["refused"]) for step in steps[:3]] == [
        (1, 0, None),
        (1, 1, None),
        (1, 0, None),
    ]
    assert steps[3]["refused"] == "It costs 1 AP, and you have 0 AP left."
    assert run("turn r.json dagger shove --variant six-seconds") == "Dagger: 4 s\nShove: 10 ft\n2 s and 20 ft left.\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new --class Figter -o c.json", "Did you mean Fighter?"),
        ("new --class Fighter:0 -o c.json", "from 1 to 20"),
        ("new --class Fighter --pick Archry -o c.json", "Did you mean Archery?"),
        ("new --abilities str=high -o c.json", "write each as str=NUMBER"),
        ("new --abilities luck=3 -o c.json", 'no ability called "luck"'),
        ("new --module nimble-attacks -o c.json", "ID=on or ID=off"),
        ("new --edition 1999 -o c.json", "is not installed"),
        ("new --class Fighter", "required: -o"),
        ("odds 0d6", "rolls no dice"),
        ("odds 1d6 --advantage 99", "limit of 10"),
        ("shwo", "Did you mean show?"),
        ("list spell --pack absent.json", "absent.json: cannot be read"),
    ],
)
def test_bad_usage(run, line, message):
    run(line, 2)
    assert message in run.err
    assert not Path("c.json").exists()


def test_commands_never_import_qt():
    script = (
        f"import sys; from nimblebuilder.cli import main; main(['export', "
        f"r'{EXAMPLES / 'glow.json'}', '-o', 'g.pdf']); sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", script]) == 0
    assert Path("g.pdf").exists()


def test_what_the_launcher_imports_needs_no_library():
    root = Path(__file__).parents[2]
    lines = (root / "packaging" / "start.py").read_text().splitlines()
    imports = [line.strip() for line in lines if line.strip().startswith("from nimblebuilder")]
    assert imports and subprocess.call([sys.executable, "-S", "-c", "\n".join(imports)], cwd=root) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_builder_points_to_export():
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run([sys.executable, "-m", "nimblebuilder"], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no display" in done.stderr and "export" in done.stderr


def test_export_reports_what_was_shortened(run):
    write("old.json", with_homebrew(veteran("Cleric", 8, 5)).as_json())
    run("new --class Fighter --fill -o young.json")
    old, young = run("export old.json young.json -o both.pdf --format json")
    assert (young["file"], young["shortened"], young["left_off"]) == ("young.json", [], [])
    assert old["file"] == "old.json" and {"name": "Scroll 0", "kind": "item"} in old["shortened"]
    run("export young.json -o cards.pdf --cards --no-rules")
    sheet, cards = page_texts(Path("cards.pdf").read_bytes())
    assert "IN BRIEF" not in sheet and "Second Wind" in cards


def test_play_saves_all_of_its_steps_or_none(run):
    run("new -o a.json --variant classic --class Wizard:3 --abilities dex=14,con=14 --extra 'Mage Armor' --extra Bless")
    run("play a.json damage:7 temp:5 'cast:Mage Armor' cast:Bless@2 exhaustion:2 hit-die:1 on:Prone")
    before = Path("a.json").read_bytes()
    run("play a.json heal:1 cast:Bless@2 cast:Bless@2", 1)
    assert "no level 2 slots left" in run.err and Path("a.json").read_bytes() == before
    run("play a.json heal:1 dance:3", 2)
    shown = run("show a.json --format json")
    expected = {"hp": 20 - 7 + 3, "temp_hp": 5, "hit_dice": 2, "slots": {"1": 3, "2": 1}, "pact_slots": 0}
    expected |= {"active": ["Mage Armor", "Bless", "Exhaustion", "Prone"], "concentration": "Bless"}
    assert {name: shown["play"][name] for name in expected} == expected
    assert (shown["stats"]["ac"], shown["stats"]["speed"], shown["resources"][0]["left"]) == (15, 15, 1)
    assert "Armor Class 12" in run("show a.json") and "Hit points 16/20 · Armor Class 15" in run(
        "show a.json --as-played"
    )
    for flag, printed in (("", False), ("--as-played", True)):
        run(f"export a.json -o a.pdf {flag}")
        assert ("Mage Armor, Bless, Prone" in page_texts(Path("a.pdf").read_bytes())[0]) == printed
    run("play a.pdf heal:1", 2)


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_list_conditions(run, edition):
    assert len(run(f"list condition --edition {edition} --format json")) == 15
