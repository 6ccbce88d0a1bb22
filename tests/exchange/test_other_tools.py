import json
from pathlib import Path

import pytest

from nimblebuilder import editing
from nimblebuilder.cli import main
from nimblebuilder.files import InputError
from tests.exchange.actors import imported, wren
from tests.exchange.beyond import tamsin
from tests.exchange.other_tools import aurora, from_file, roll20
from tests.helpers import after, choice, entry, messages, named, names, slots, with_pack, write


@pytest.mark.parametrize(
    "wrap", [lambda data: data, lambda data: {"schema_version": 3, "type": "character", "character": data}]
)
def test_roll20(wrap):
    result = imported(wrap(roll20()))
    harl = result.character
    assert (harl.ancestry, harl.classes(), result.report.adjusted, messages(harl)) == (
        "Half-Orc",
        "Barbarian 2",
        [],
        [],
    )
    assert [harl.stats.get(stat) for stat in ("hp", "ac", "skill_athletics", "skill_nature", "gp")] == [
        23,
        13,
        5,
        -1,
        9,
    ]
    whip = named(harl.attacks, "Cart Whip")
    assert (whip.to_hit, str(whip.damage)) == (5, "1d4+3")
    assert (named(harl.resources, "Whistle").uses, named(harl.actions, "Whistle").takes.type) == (2, "bonus-action")
    assert harl.build.details.flaws == "Sings to horses."


def test_roll20s_totals_are_stated():
    result = imported(roll20(ac="19", **{"repeating_attack_-g_atkbonus": "+6"}))
    assert [(a.label, a.stated, a.computed) for a in result.report.adjusted] == [
        ("AC", 19, 13),
        ("Greataxe to hit", 6, 5),
    ]
    assert (result.character.stats.get("ac"), named(result.character.attacks, "Greataxe").to_hit) == (19, 6)


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"npc": "1"}, "monster"), ({"class": ""}, "another game"), ({"base_level": "0"}, "base_level")],
)
def test_roll20_refusals(change, reason):
    with pytest.raises(InputError, match=reason):
        imported(roll20(**change))


def test_aurora():
    result = from_file(aurora().replace("\n", "\r\n"))
    orla = result.character
    assert (orla.ancestry, orla.classes(True), result.report.adjusted) == ("Hill Dwarf", "Cleric 4 (Life Domain)", [])
    assert [orla.stats.get(stat) for stat in ("hp", "ac", "wis_score", "skill_medicine", "gp")] == [36, 18, 18, 6, 7]
    assert (slots(orla), names(choice(orla, "Prepared cleric spells").picks)) == ([4, 3], ["Command"])
    assert (str(named(orla.attacks, "Clapper").damage), result.report.kept_as_text) == ("1d6+1", [])
    assert orla.build.portrait.startswith("/9j/")  # a JPEG
    assert (orla.build.details.bonds, orla.build.details.notes) == (
        "The bell must ring.",
        "Backstory: Raised by bell-ringers.",
    )


def test_auroras_ids_find_what_was_imported_from_its_books():
    domain = entry(
        "xy-archetype-knell",
        "subclass",
        {"for": ["spell"], "modify": {"stat": "dc", "add": 1}},
        name="Bell Domain",
        parent="cleric",
    )
    data = aurora("ID_XY_ARCHETYPE_KNELL", dc=15)
    result = from_file(data, library=with_pack(domain, requires=["srd-2014"]))
    assert (result.character.classes(True), result.report.adjusted) == ("Cleric 4 (Bell Domain)", [])
    assert [(a.stat, a.stated, a.computed) for a in from_file(data).report.adjusted] == [("spell_dc", 15, 14)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<character><attributes/></character>", "not an Aurora or a Fight Club character"),
        (aurora()[:900], "line \\d+: is not well-formed"),
        (aurora().replace("<character ", "<!DOCTYPE c><character "), "DOCTYPE"),
        (aurora().replace(">15<", ">many<"), "abilities/wisdom"),
        ("", "is empty"),
    ],
)
def test_aurora_refusals(text, reason):
    with pytest.raises(InputError, match=reason):
        from_file(text)


def test_what_the_file_leaves_blank_is_a_warning_until_more_is_asked():
    result = imported(wren())
    wren_4 = result.character
    assert "Cleric cantrips: choose 2 more." in result.report.left_open
    assert messages(wren_4) == []
    assert "Cleric cantrips: you may still choose 2 more. The imported file left it blank." in messages(
        wren_4, "warning"
    )
    # WIS 4 and level 5 prepare nine, of which the file had one.
    assert messages(after(wren_4, editing.set_level(wren_4, 5))) == ["Prepared cleric spells: choose 8 more."]


def test_a_party_goes_into_a_folder_and_one_bad_file_does_not_stop_it(capsys):
    Path("orla.dnd5e").write_text(aurora(), encoding="utf-8")
    files = [write("a.json", tamsin()), write("bad.json", {}), "orla.dnd5e", write("b.json", tamsin())]
    assert main(["import", *files, "-o", "party", "--format", "json"]) == 2
    out, error = capsys.readouterr()
    assert [Path(each["output"]).name for each in json.loads(out)] == ["Tamsin.json", "Orla.json", "Tamsin 2.json"]
    assert "bad.json: is not a character from" in error
    assert main(["check", "party/Tamsin.json", "party/Orla.json"]) == 0
    assert main(["import", "a.json", "b.json", "-o", "one.json"]) == 2
    assert "should be a folder" in capsys.readouterr().err
