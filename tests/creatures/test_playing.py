from pathlib import Path

import pytest

from nimblebuilder.builds.store import build_from
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build
from nimblebuilder.play import health, using
from nimblebuilder.play.companions import as_themselves
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps
from nimblebuilder.rules import resolve
from tests.helpers import EDITIONS, LIBRARY, classic, entry, hero, messages, named, names, with_pack

DRUID = (
    "--class Druid:8 --abilities str=8,dex=12,con=14,int=12,wis=16 --pick Wolf --pick 'Brown Bear' --pick Perception"
)


def threes(_sides):
    return 3


def played(character, *steps):
    table = character if isinstance(character, PlaySession) else PlaySession.of(character)
    for step in steps:
        table = play_step(table, step, threes)
    return table


def numbers(table, *stats):
    return [table.character.stats.get(stat) for stat in stats]


def test_a_2014_wild_shape_has_the_beasts_body_and_hit_points():
    table = played(classic(f"{DRUID} --ancestry 'High Elf' --equip Shield"), "damage:5", "use:Wild Shape@Wolf")
    assert (table.hp, table.max_hp, table.character.shape.name) == (11, 11, "Wolf")
    assert numbers(table, "ac", "speed", "str_score", "dex_score", "wis_score", "darkvision") == [13, 40, 12, 15, 16, 0]
    assert numbers(table, "skill_perception", "skill_stealth", "save_wis") == [3 + 3, 4, 3 + 3]
    assert [(use.name, use.to_hit, str(use.damage)) for use in table.character.attacks] == [("Bite", 4, "2d4+2")]
    assert messages(table.character) == messages(resolve(table.build, LIBRARY))


def test_damage_past_the_forms_hit_points_is_the_druids_own():
    whole = 8 + 7 * 5 + 8 * 2
    table = played(classic(DRUID), "damage:5", "use:Wolf", "damage:4")
    assert (table.hp, played(table, "off:Wolf").hp) == (7, whole - 5)
    after = played(table, "damage:10")
    assert (after.character.shape, after.hp) == (None, whole - 5 - 3)


def test_a_2024_wild_shape_keeps_the_druids_hit_points():
    druid = classic(f"--edition 2024 {DRUID} --ancestry Dwarf")
    whole = 8 + 7 * 5 + 8 * 2 + 8
    table = played(druid, "use:Wild Shape@Wolf")
    assert (table.hp, table.state.temp_hp, *numbers(table, "ac", "con_score", "darkvision")) == (whole, 8, 12, 12, 60)
    after = played(table, "damage:20:poison")
    assert (after.hp, after.character.shape.name) == (whole - 12, "Wolf")  # a species' resistance is not kept
    with pytest.raises(RefusedError, match="known forms"):
        played(druid, "use:Wild Shape@Cat")


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_form_casts_no_spells_but_keeps_concentration_and_effects(edition):
    druid = classic(f"--edition {edition} {DRUID} --pick Entangle")
    table = played(druid, "cast:Entangle", "on:Longstrider", "use:Wolf")
    assert (table.concentration.name, *numbers(table, "speed")) == ("Entangle", 50)
    with pytest.raises(RefusedError, match="in this form"):
        played(table, "cast:Entangle")


def test_a_form_that_is_not_legal_is_refused_and_costs_nothing():
    with pytest.raises(RefusedError, match="flies"):
        played(classic("--class Druid:4"), "use:Wild Shape@Owl")


def test_wild_shape_lasts_half_the_druids_level_in_hours():
    table = played(classic("--class Druid:4 --pick Wolf"), "use:Wild Shape", "rest:short")
    assert table.character.shape.name == "Wolf" and played(table, "rest:short").character.shape is None


def test_rage_acts_in_a_beasts_form():
    table = played(classic("--class Druid:2 --class Barbarian --pick Wolf"), "use:Wolf", "use:Rage")
    assert str(named(table.character.attacks, "Bite").damage) == "2d4+4"


def test_2014_polymorph_keeps_nothing():
    table = played(classic("--class Fighter:7 --abilities int=14 --equip Longsword"), "on:Polymorph@Giant Ape")
    assert (table.hp, *numbers(table, "int_score", "save_con", "ac")) == (157, 7, 4, 12)
    assert "Second Wind" not in names(using.usable(table.character))
    assert [use.strikes for use in table.character.attacks] == [1, 1]


def test_2024_polymorph_lasts_while_its_temporary_hit_points_do():
    fighter = classic("--edition 2024 --class Fighter:2")
    table = played(fighter, "on:Polymorph@Wolf")
    assert (table.hp, table.state.temp_hp) == (16, 11)
    assert played(table, "off:Polymorph").state.temp_hp == 0
    after = played(table, "damage:13")
    assert (after.character.shape, after.hp) == (None, 14)


def test_multiattack_rolls_each_attack():
    table = played(hero(DRUID), "use:Brown Bear")
    rolled = using.use_it(table, named(table.character.actions, "Multiattack"), threes)
    assert [roll.total for roll in rolled.log[-1].rolls] == [3 + 4, 3 + 3 + 4]


def test_a_companion_has_its_own_wounds_until_a_long_rest():
    table = played(classic("--class Fighter --extra Mastiff"), "on:Bless", "as:Mastiff", "damage:2", "on:Prone")
    assert (table.hp, names(table.character.switched_on)) == (3, ["Prone"])
    own = as_themselves(table)
    assert (own.hp, names(own.character.switched_on)) == (10, ["Bless"])
    saved = PlaySession.of(resolve(build_from(own.build.as_json(), "a.json"), LIBRARY))
    assert played(saved, "as:Mastiff").hp == 3
    assert played(saved, "rest:long", "as:Mastiff").hp == 5


def test_a_steed_grows_with_the_slot_that_called_it():
    paladin = classic("--edition 2024 --class Paladin:13 --pick 'Celestial Steed'")
    table = played(paladin, "cast:Find Steed@4", "as:Celestial Steed")
    assert (table.hp, *numbers(table, "ac", "fly_speed")) == (45, 14, 60)


def test_a_slow_creature_is_slow():
    assert numbers(played(classic(DRUID), "use:Wild Shape@Giant Eagle"), "speed", "fly_speed") == [10, 80]


def test_a_companion_makes_no_death_saves():
    table = played(classic("--class Fighter --extra Mastiff"), "as:Mastiff", "damage:5")
    assert not health.is_dying(table) and not table.character.switched_on and "It is down" in str(table.log[-1])


def test_a_beast_has_no_true_strike():
    druid = classic("--edition 2024 --class Druid:2 --extra 'True Strike' --pick Wolf")
    assert [use.name for use in played(druid, "use:Wolf").character.attacks] == ["Bite"]


def test_under_nimble_only_the_first_attack_is_a_multiattack():
    _, steps = turn_steps(played(hero(DRUID), "use:Brown Bear").character, ["Bite", "Multiattack", "Claws"])
    assert [(bool(step.refused), step.cost) for step in steps[::2]] == [(False, 1)] * 2 and steps[1].refused


def test_a_character_carries_the_homebrew_form_that_they_are_in():
    library = with_pack(entry("moss-hound", "creature", block={"type": "beast", "cr": "1/4", "hp": 9}))
    table = played(classic("--class Fighter", library), "on:Polymorph@Moss Hound")
    opened = open_build(with_homebrew(table.character), LIBRARY, Path("ash.json"))
    assert PlaySession.of(opened.character).hp == 9
