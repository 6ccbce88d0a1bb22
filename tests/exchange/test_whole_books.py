"""Ancestries, backgrounds, classes and subclasses, from a book of Markdown."""

import pytest

from nimblebuilder.booktext.level_table import level_table
from nimblebuilder.booktext.lines import plain_lines
from nimblebuilder.files import InputError
from tests.exchange import brew
from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import choice, classic, named, names, slots

SCORES = "--abilities str=10,dex=10,con=10,int=10,wis=14,cha=10"


def kinds(result, *wanted):
    return {made.stored["name"] for made in result.entries if made.stored["kind"] in wanted}


@pytest.mark.parametrize("text", [brew.RACES, "\ufeff" + brew.RACES.replace("\n", " \r\n")])
def test_an_ancestry_has_its_subraces_and_no_talent_called_age(text):
    result = imported(text)
    assert kinds(result, "ancestry") == {"Reedfolk", "Salt Reedfolk", "Reedfolk (Skimmer)"}
    assert kinds(result, "talent") == {"Darkvision", "Brine Blood", "Low Tide"}
    options = f"--ancestry 'Salt Reedfolk' --background 'Eel Catcher' --class Fighter {SCORES}"
    reedfolk = classic(options, library_with(result))
    stats = reedfolk.stats
    assert reedfolk.holds(reedfolk.entry("resist-poison"))
    wanted = {"wis_score": 16, "con_score": 11, "str_score": 11, "speed": 35, "darkvision": 60, "skill_stealth": 2}
    assert {stat: stats.get(stat) for stat in wanted} == wanted


@pytest.mark.parametrize("table", [brew.IN_MARKDOWN, brew.IN_HTML])
def test_a_class_has_its_table_its_slots_and_its_subclass(table):
    library = library_with(imported(brew.fenwitch(table)))
    witch = classic(f"--class Fenwitch:5 {SCORES} --pick 'Calling of Mist' --pick Mudskin", library)
    assert slots(witch) == [4, 3, 2] and witch.stats.get("hp") == 8 + 4 * 5
    assert (witch.stats.get("ac"), witch.stats.get("save_wis")) == (11, 5) and witch.holds(witch.entry("resist-fire"))
    assert named(witch.resources, "Marsh Light").uses == 3
    assert {"Fog Cloud", "Blur", "Gaseous Form"} <= set(names(witch.spells)) and "Thick Air" not in names(witch.talents)
    counts = {label: sum(c.count for c in witch.choices if c.rule.id == label) for label in ("cantrips", "spells")}
    assert counts == {"cantrips": 3, "spells": 6} and named(witch.attacks, "Dagger").to_hit == 3
    cantrips = next(each for each in witch.choices if each.rule.id == "cantrips")
    assert names(witch.catalog.select(cantrips.rule.options)) == ["Chill Touch", "Dancing Lights", "Guidance"]
    assert choice(witch, "Calling (level 3)").picks


def test_a_subclass_alone_finds_its_class():
    result = imported(brew.MONK)
    assert data_of(result, "Way of the Heron")["parent"] == "monk"
    monk = classic("--class Monk:6 --pick 'Way of the Heron'", library_with(result))
    assert {"Still Leg", "Long Beak"} <= set(names(monk.talents)) and "Wide Wing" not in names(monk.talents)


def test_a_subclass_of_no_class_is_named_as_left_out():
    result = imported(brew.MONK.replace("Way of the Heron", "The Heron") + brew.RACES)
    assert any("The Heron is left out" in fault for fault in result.batch.faults)


def test_an_ancestry_that_only_shares_a_name_with_ours_is_kept():
    assert "Dwarf (homebrew)" in kinds(imported(brew.RACES.replace("Reedfolk", "Dwarf")), "ancestry")


def test_a_comment_is_no_part_of_a_name():
    assert kinds(imported(brew.MONSTER), "creature") == {"Bog Lurker"}


def test_a_table_copied_from_a_pdf():
    text = "Level Bonus Features Cantrips Known Spells Known 1st 2nd 3rd 4th 5th\n"
    table = level_table(plain_lines(text + "\n".join(" ".join([*row[:3], *row[4:]]) for row in brew.rows())))
    assert table.slots[4][:4] == [4, 3, 2, 0] and table.numbers("cantrips")[3] == 3 and table.level_of("Fen Craft") == 2


def test_a_part_of_a_class_is_not_taken_for_feats():
    with pytest.raises(InputError, match="Hit Dice"):
        imported("## Damp\nYou gain a +1 bonus to AC.\n\n| Fighter Level | Spells Known |\n|--|--|\n| 3rd | 3 |")
