import shlex
from pathlib import Path

import pytest

from nimblebuilder.builds.party import Party, read_party
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.cli import main
from nimblebuilder.files import InputError
from nimblebuilder.sheet.content.party import member_row
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render_party
from nimblebuilder.snapshot import Snapshot
from tests.helpers import after, changed, hero, write
from tests.sheet.reading import page_texts

CLERIC = (
    "--name Odda --ancestry 'Hill Dwarf' --class Cleric:5 --abilities str=13,dex=12,con=14,int=8,wis=15,cha=10 "
    "--pick Insight --pick 'Scale Mail'"
)


def pages_for(*characters, title="Ours"):
    return [" ".join(page.split()) for page in page_texts(render_party(characters, title, Options(), False).data)]


def test_a_members_numbers():
    odda = member_row(Snapshot(hero(CLERIC)))
    assert odda.numbers == {
        "": {"HP": "48", "AC": "17", "Block": "9", "AP": "3", "Speed": "25"},
        "Passive": {"Perception": "13", "Insight": "16", "Investigation": "9"},
        "Saves": {"STR": "+1", "DEX": "+1", "CON": "+3", "INT": "−1", "WIS": "+6", "CHA": "+3"},
    }
    assert (odda.initiative, odda.facts["Languages"]) == ("+1", "Common, Dwarvish")
    assert odda.facts["Save DCs"].startswith("14 (Cleric") and odda.facts["Senses and traits"].startswith(
        "Darkvision 60 ft"
    )


@pytest.mark.parametrize(("edition", "way"), [("2014", "Way"), ("2024", "Warrior")])
def test_a_dc_that_belongs_to_no_action(edition, way):
    monk = hero(f"--edition {edition} --class Monk:3 --abilities wis=14 --pick '{way} of the Open Hand'")
    assert member_row(Snapshot(monk)).facts["Save DCs"].startswith("12 (")


@pytest.mark.parametrize(
    ("variant", "has", "lacks"),
    [("nimble", "Monster armor", "Half cover"), ("classic", "Half cover", "BLOCK"), ("six-seconds", "is 6 s", "BLOCK")],
)
def test_the_rules_are_the_variants(variant, has, lacks):
    [page] = pages_for(hero(f"--variant {variant} {CLERIC}"))
    assert has in page and lacks not in page and "INITIATIVE" in page


def test_long_text_stays_text_and_a_crowd_takes_more_pages():
    odda = hero(CLERIC)
    loud = after(odda, changed(odda.build, "name", "<b>&amp;" + "W" * 990))
    [page] = pages_for(*[loud] * 8, title="<i>" * 200)
    assert page.count("<b>&amp;") >= 8
    crowd = pages_for(*[odda] * 40)
    assert len(crowd) > 1 and sum(page.count("Hill Dwarf") for page in crowd) == 40


def test_the_command(capsys):
    write_build(hero(CLERIC).build, Path("odda.json"))
    assert main(shlex.split("party odda.json -o gm.pdf --variant classic")) == 0
    [page] = page_texts(Path("gm.pdf").read_bytes())
    assert "Odda" in page and "CLASSIC" in page
    assert main(shlex.split("party --make 8 --level 2 --seed 1 -o all.pdf")) == 0
    first, *sheets = page_texts(Path("all.pdf").read_bytes())
    made = [build.name for build in read_builds(Path("all.pdf"))]
    assert len(made) == 8 and all(name in first and name in sheet for name, sheet in zip(made, sheets, strict=True))
    for wrong, words in (("", "Name the party's"), ("--make 9", "from 1 to 8"), ("--make 2 --level 21", "1 to 20")):
        assert main(shlex.split(f"party {wrong} -o no.pdf")) == 2 and words in capsys.readouterr().err


def test_a_party_file():
    Path("p.json").write_bytes(
        b'\xef\xbb\xbf{"Format": 1,\r\n "name": "Ours", "members": ["../Odda B.json"], "day": 2}'
    )
    assert read_party(Path("p.json")) == Party("Ours", members=("../Odda B.json",), unknown={"day": 2})
    for wrong in ([], {"format": 2}, {"format": 1, "members": [3]}, {"format": 1, "members": ["a\0"]}):
        with pytest.raises(InputError, match=r"p\.json"):
            read_party(Path(write("p.json", wrong)))


def test_a_partys_export_can_have_cards():
    write_build(hero("--class Cleric --pick Bless --fill --seed 1").build, Path("cleric.json"))
    assert main(["party", "cleric.json", "-o", "party.pdf", "--cards"]) == 0
    _gm, _sheet, *cards = page_texts(Path("party.pdf").read_bytes())
    assert any("Bless" in page for page in cards)
