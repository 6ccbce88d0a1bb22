"""Options from other books, with the values that their rules give."""

import pytest

from nimblebuilder.cli.report import as_json
from nimblebuilder.play import using
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.snapshot import Snapshot
from tests.helpers import hero, named
from tests.mechanics.books import BOOKS_2014, BOOKS_2024, library_with
from tests.play.test_play import left, loaded, played

BOOKS = {"2014": library_with(*BOOKS_2014), "2024": library_with(*BOOKS_2024, edition="2024")}


def table(options, steps="", edition="2014", variant="classic"):
    return played(PlaySession.of(hero(f"--variant {variant} --edition {edition} {options}", BOOKS[edition])), steps)


def shown(session):
    return as_json(Snapshot(session.character), [])


def attack(session, name):
    return next(row for row in shown(session)["attacks"] if row["name"] == name)


def test_bladesong():
    options = "--class Wizard:14 --pick Bladesinging --abilities dex=14,int=18 --equip Dagger"
    for steps, numbers in (("", (12, 30, "1d4+2")), ("use:Bladesong", (16, 40, "1d4+6"))):
        session = table(options, steps)
        stats = shown(session)["stats"]
        assert (stats["ac"], stats["speed"], attack(session, "Dagger")["damage"]) == numbers
    assert left(session)["Bladesong"] == 4  # of the proficiency bonus, 5


HEXBLADE = "--pick 'The Hexblade' --abilities cha=18,str=10 --extra 'Martial Weapons'"


def test_a_curse_counts_against_its_target_alone():
    session = table(f"--class Warlock:5 {HEXBLADE} --equip Longsword", "use:Hexblade's Curse@Ogre")
    row, sword = attack(session, "Longsword"), named(session.character.attacks, "Longsword")
    assert (row["damage"], row["riders"]) == ("1d8+4", [{"name": "Hexblade's Curse", "damage": "3"}])
    aimed, other = (using.plan(session, sword, using.UseOptions(situations=cases)).now for cases in (None, ()))
    assert (str(aimed.damage), aimed.find("crit_range")) == ("1d8+7", 19)
    assert (str(other.damage), other.find("crit_range")) == ("1d8+4", 20)


def test_a_pact_weapon_is_one_weapon():
    options = f"--class Warlock:3 {HEXBLADE} --pick 'Pact of the Blade' --equip Greatsword --equip Glaive"
    session = table(options, "use:Pact of the Blade@Glaive, use:Pact of the Blade@Greatsword")
    sword = attack(session, "Greatsword")
    assert (sword["to_hit"], sword["damage"], attack(session, "Glaive")["damage"]) == (6, "2d6+4", "1d10")


def test_polearm_master_in_a_rage():
    session = table("--class Barbarian:5 --abilities str=18 --extra 'Polearm Master' --equip Glaive", "use:Rage")
    row = attack(session, "Polearm Master attack")
    assert (row["takes"], row["damage"], row["damage_type"]) == ("bonus-action", "1d4+6", "bludgeoning")


ARCHER = "--class Fighter:5 --abilities dex=18 --pick Archery --extra Sharpshooter --equip Longbow"


def test_sharpshooter_is_a_switch():
    off, on = (attack(table(ARCHER, steps), "Longbow") for steps in ("", "on:Sharpshooter"))
    assert (off["to_hit"], off["damage"], on["to_hit"], on["damage"]) == (9, "1d8+4", 4, "1d8+14")


def test_under_nimble_it_costs_disadvantage_and_speaks_of_no_roll_to_hit():
    character = table(ARCHER, "on:Sharpshooter", variant="nimble").character
    bow = named(character.attacks, "Longbow")
    assert (str(bow.damage), bow.find("disadvantage")) == ("1d8+15", 1)  # Archery is +1 damage
    assert "to hit" not in named(character.talents, "Sharpshooter").summary


def test_crossbow_expert():
    session = table("--class Fighter:5 --extra 'Crossbow Expert' --equip 'Hand Crossbow'")
    assert [attack(session, name)["strikes"] for name in ("Hand Crossbow", "Crossbow Expert shot")] == [2, 1]


@pytest.mark.parametrize(
    ("options", "weapon", "damage"),
    [
        ("Fighter:5 --extra 'Great Weapon Master'", "Glaive", "1d10+7"),
        ("Fighter --extra Dueling", "Longsword", "1d8+6"),
    ],
)
def test_feats_of_2024(options, weapon, damage):
    session = table(f"--class {options} --abilities str=18 --equip {weapon}", edition="2024")
    assert attack(session, weapon)["damage"] == damage


def test_booming_blade_is_the_weapons_attack():
    session = table("--class Wizard:5 --abilities dex=14,int=18 --pick 'Booming Blade' --equip Dagger")
    row = attack(session, "Booming Blade attack")
    assert (row["to_hit"], row["damage"], row["riders"][0]["damage"]) == (5, "1d4+1d8+2", "2d8")


@pytest.mark.parametrize(
    ("steps", "ac"),
    [
        ("", 18),
        ("on:Enhanced Defense@Shield", 20),
        ("on:Enhanced Defense@Shield, on:Enhanced Defense@Scale Mail", 20),
        ("on:Enhanced Defense@Shield, off:Enhanced Defense", 18),
    ],
)
def test_an_infusion_is_on_one_item(steps, ac):
    session = table("--class Artificer:10 --abilities dex=14 --equip 'Scale Mail' --equip Shield", steps)
    assert shown(session)["stats"]["ac"] == ac


def test_a_steel_defender_follows_its_maker():
    [defender] = shown(table("--class Artificer:5 --class Fighter:2 --abilities int=18"))["creatures"]
    [rend] = defender["attacks"]
    assert (defender["ac"], defender["hp"], rend["to_hit"], rend["damage"]) == (15, 31, 7, "1d8+3")


def test_a_moon_druid_may_be_a_bear_as_a_bonus_action():
    session = table("--class Druid:2 --pick 'Circle of the Moon'", "use:Wild Shape@Brown Bear")
    assert (session.character.shape.name, left(session)["Wild Shape"]) == ("Brown Bear", 1)
    assert named(session.character.actions, "Wild Shape").takes.type == "bonus-action"
    with pytest.raises(RefusedError, match="challenge"):
        table("--class Druid:2", "use:Wild Shape@Brown Bear")


def test_a_moon_druid_of_2024():
    options = "--class Druid:6 --abilities wis=18 --pick 'Circle of the Moon'"
    session = table(options, "use:Wild Shape@Wolf, cast:Moonbeam", "2024")
    assert (shown(session)["stats"]["ac"], session.state.temp_hp, session.concentration.name) == (17, 18, "Moonbeam")
    assert [left(each)["Wild Shape"] for each in (session, played(session, "rest:short"))] == [2, 3]


def test_a_free_spell_can_then_be_cast_with_slots():
    session = table("--class Wizard:4 --extra 'Fey Touched'", "use:Misty Step, use:Misty Step")
    assert (left(session)["Misty Step"], left(session)["Level 2 slots"]) == (0, 2)


def test_a_short_rest_gives_one_psionic_die_back():
    session = table("--class Fighter:5 --pick 'Psi Warrior'", "use:Protective Field, use:Protective Field", "2024")
    assert [left(each)["Psionic Energy dice"] for each in (session, played(session, "rest:short"))] == [4, 5]


def test_a_maneuver_spends_its_die_and_rolls_it():
    session = table("--class Fighter:3 --pick 'Battle Master' --abilities str=16 --equip Longsword")
    for name, faces in (("Longsword", (15, 4)), ("Maneuver: Trip Attack", (7,))):
        session = using.use_it(session, named(session.character.uses, name), loaded(*faces))
    assert ([roll.total for roll in session.log[-1].rolls], left(session)["Superiority dice"]) == ([7], 3)
    assert "DC 13 STR save." in session.log[-1].lines
