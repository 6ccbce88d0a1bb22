"""The official fillable sheets, and Fight Club's characters."""

import re

import pytest

from nimblebuilder.files import InputError
from tests.exchange.beyond import pdf
from tests.exchange.other_tools import from_file
from tests.exchange.typed import fight_club, game_master, sheet_2014, sheet_2024
from tests.helpers import entry, named, names, with_pack


def numbers(character, *stats):
    return [character.stats.get(stat) for stat in stats]


def test_the_sheet_of_2014():
    result = from_file(pdf(sheet_2014()))
    orla = result.character
    assert (orla.build.edition, orla.classes(True), orla.background) == ("2014", "Cleric 4 (Life Domain)", "Acolyte")
    assert numbers(orla, "hp", "ac", "speed", "wis_score", "save_wis", "skill_medicine", "gp") == [
        39,
        17,
        25,
        18,
        6,
        6,
        31,
    ]
    assert result.report.adjusted == [] and orla.build.play.damage == 9
    assert {"Scale Mail", "Shield", "Torch", "Warhammer", "Grandmother's bell"} <= {i.entry.name for i in orla.items}
    assert {"Sacred Flame", "Guiding Bolt"} <= {*names(orla.spells)} and orla.holds(orla.entry("giant"))
    assert orla.build.details.ideals == "The bell must ring."


def test_the_sheet_of_2024():
    result = from_file(pdf(sheet_2024()))
    bram = result.character
    assert (bram.build.edition, bram.classes(True), result.report.adjusted) == ("2024", "Fighter 3 (Champion)", [])
    assert numbers(bram, "hp", "ac", "str_score", "skill_athletics", "gp") == [28, 18, 17, 5, 14]
    assert named(bram.attacks, "Longsword").to_hit == 5


@pytest.mark.parametrize(
    "written", ["cleric 4", "4 Cleric", "Cleric lvl 4", "CLERIC (Life) / 4", "Level 4 Cleric", "Cleeric 4"]
)
def test_ways_to_write_a_class(written):
    assert from_file(pdf(sheet_2014(ClassLevel=written))).character.classes() == "Cleric 4"


def test_scores_and_modifiers_may_be_in_each_others_boxes():
    swapped = sheet_2014(WIS="+4", WISmod="18", INT="-1", INTmod="")
    assert numbers(from_file(pdf(swapped)).character, "wis_score", "int_score") == [18, 8]


def test_words_where_a_number_belongs_are_named():
    assert from_file(pdf(sheet_2014(Initiative="ask Jo"))).report.unread == ['Initiative: "ask Jo" is no number.']


def test_numbers_from_before_the_last_level_are_explained_and_not_adjusted():
    """At level 5 the proficiency bonus is 3, and this sheet still has 2 everywhere."""
    result = from_file(pdf(sheet_2014(ClassLevel="Cleric 5", HPMax="48", **{"SlotsTotal 21": "2"})))
    orla = result.character
    assert (orla.casting_uses[0].find("dc"), orla.stats.get("save_wis"), result.report.adjusted) == (15, 7, [])
    assert any("14, which has the proficiency bonus of an earlier level" in note for note in result.report.notes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ClassLevel": ""}, "Class: should name a class"),
        ({"STR": "", "STRmod": ""}, "STR: has no score"),
        ({"ClassLevel": "Cleric 99 / Monk 5"}, "Class 2"),
        (dict.fromkeys(sheet_2014(), ""), "nothing filled in"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(InputError, match=f"hero.file.*{message}"):
        from_file(pdf(sheet_2014(**changes)))


def test_a_fight_club_character():
    result = from_file(fight_club())
    harl = result.character
    assert (harl.name, harl.classes(True), harl.background) == ("Harl", "Barbarian 3 (Path of the Ox)", "Drayman")
    assert numbers(harl, "str_score", "con_score", "hp", "ac", "speed", "gp") == [17, 15, 32, 13, 35, 9]
    assert numbers(harl, "skill_athletics", "skill_animal_handling") == [5, 3]
    assert (named(harl.attacks, "Greataxe").to_hit, named(harl.actions, "Yoke").takes.type) == (5, "bonus-action")
    assert (harl.build.play.damage, harl.build.play.experience, result.report.adjusted) == (12, 950, [])
    assert "Two carts." in harl.build.details.notes


def test_a_character_as_the_game_masters_app_keeps_it():
    result = from_file(game_master())
    assert (result.character.ancestry, result.character.classes()) == ("Half-Orc", "Barbarian 3")
    assert (numbers(result.character, "hp", "ac", "skill_athletics"), result.report.adjusted) == ([32, 13, 5], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<pc></pc>", "holds no character"),
        ("<compendium/>", "holds books"),
        (fight_club().replace("15,13", "150,13"), "abilities"),
        (fight_club()[:400], r"line \d+: is not well-formed"),
    ],
)
def test_fight_club_refusals(text, message):
    with pytest.raises(InputError, match=f"hero.file.*{message}"):
        from_file(text)


@pytest.mark.parametrize(
    "changes",
    [
        {"Equipment": "Scale Mail Medium Armor\nShield"},
        {"SpellSaveDC  2": "16", "SpellAtkBonus 2": "+6"},
        {"ST Strength": "13", "ST Dexterity": "12", "ST Constitution": "16", "ST Wisdom": "18", "ST Charisma": "10"},
    ],
)
def test_slips_that_need_no_adjustment(changes):
    result = from_file(pdf(sheet_2014(**changes)))
    assert numbers(result.character, "ac", "save_str", "save_wis") == [17, 1, 6] and result.report.adjusted == []
    assert result.character.casting_uses[0].find("dc") == 14


def test_a_bard_who_forgot_half_proficiency_keeps_the_rules_numbers():
    boxes = {name: text for name, text in sheet_2014().items() if re.fullmatch("[A-Z]{3}|Arcana|Initiative", name)}
    result = from_file(pdf(boxes | {"ClassLevel": "Bard 2", "HPMax": "", "STRmod": ""}))
    assert (numbers(result.character, "skill_arcana", "initiative"), result.report.adjusted) == ([0, 2], [])


def test_armor_and_a_feat_that_only_the_numbers_show():
    library = with_pack(entry("jumpy", "talent", {"modify": {"stat": "initiative", "add": 5}}, tags=["feat"]))
    result = from_file(pdf(sheet_2014(Equipment="Shield", AC="15", Initiative="+6")), library=library)
    orla = result.character
    assert orla.carried(orla.entry("studded-leather-armor")) and orla.holds(orla.entry("jumpy"))
    assert result.report.adjusted == []
