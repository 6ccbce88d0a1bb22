"""Actions that are made with a weapon, and bonuses that have to reach a row."""

import re

import pytest

from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import EDITIONS, classic, hero, named, names


def made_with(character, name):
    usual = named(character.attacks, name)
    return [(use.weapon.name, str(use.damage)) for use in (usual, *character.alternatives_to(usual))]


def test_frenzy_is_made_with_the_best_melee_weapon_and_offered_with_the_rest():
    barbarian = classic("--class Barbarian:3 --abilities str=16 --pick Berserker --equip Greataxe --equip Shortbow")
    assert made_with(barbarian, "Frenzy") == [("Greataxe", "1d12+3"), ("Javelin", "1d6+3")]
    assert "With Greataxe, or Javelin 1d6+3" in as_text(compose(Snapshot(barbarian)))


def test_an_action_is_once_a_round_whichever_weapon_it_is_made_with():
    barbarian = hero("--class Barbarian:3 --abilities str=16 --pick Berserker --equip Greataxe")
    _, steps = turn_steps(barbarian, ["Rage", "end", "Frenzy", "Frenzy (Javelin)"])
    assert [step.refused for step in steps[2:]] == [None, "Only once a round."]


def test_true_strike_is_offered_with_every_weapon_that_the_caster_is_trained_in():
    weapons = "--equip Dagger --equip 'Light Crossbow' --equip Greatsword"
    wizard = classic(f"--edition 2024 --class Wizard:5 --abilities int=16,dex=16 --pick 'True Strike' {weapons}")
    offered = [("Light Crossbow", "1d8+1d6+3"), ("Quarterstaff", "1d6+1d6+3"), ("Dagger", "1d4+1d6+3")]
    assert made_with(wizard, "True Strike attack") == offered


def test_the_off_hand_has_the_lesser_weapon():
    fighter = classic("--class Fighter --abilities dex=16 --equip Shortsword --equip Dagger")
    assert made_with(fighter, "Two-Weapon Fighting")[0] == ("Dagger", "1d4")


BLADE = "--class Warlock:5 --pick 'Pact of the Blade' --pick 'Thirsting Blade' --equip Shortbow --equip Mace"


@pytest.mark.parametrize("edition", EDITIONS)
def test_thirsting_blade_doubles_only_the_pact_weapon(edition):
    warlock = classic(f"--edition {edition} {BLADE} --pick Halberd")
    strikes = {name: named(warlock.attacks, name).strikes for name in ("Halberd", "Mace", "Shortbow", "Unarmed Strike")}
    assert strikes == {"Halberd": 2, "Mace": 1, "Shortbow": 1, "Unarmed Strike": 1}
    assert "proficient" in named(warlock.attacks, "Halberd").tags
    timed = hero(f"--variant six-seconds --edition {edition} {BLADE} --pick Halberd")
    assert [named(timed.attacks, name).find("cost") for name in ("Halberd", "Shortbow")] == [3, 4]


@pytest.mark.parametrize("edition", EDITIONS)
def test_until_it_is_named_the_pact_weapon_is_any_melee_weapon(edition):
    warlock = classic(f"--edition {edition} {BLADE}")
    assert [named(warlock.attacks, name).strikes for name in ("Mace", "Shortbow", "Unarmed Strike")] == [2, 1, 1]


def test_a_carried_weapon_can_be_the_pact_weapon_and_is_not_given_again():
    warlock = classic(f"--edition 2024 {BLADE} --abilities cha=16 --equip 'Longsword +1' --pick 'Longsword +1'")
    assert [item.quantity for item in warlock.items if "Longsword" in item.entry.name] == [1]
    sword, mace = named(warlock.attacks, "Longsword +1"), named(warlock.attacks, "Mace")
    assert (sword.to_hit, str(sword.damage), str(mace.damage)) == (3 + 3 + 1, "1d8+4", "1d6")


def test_potent_spellcasting_reaches_the_thrown_flame():
    picks = "--pick 'Potent Spellcasting' --pick 'Produce Flame'"
    flame = named(
        classic(f"--edition 2024 --class Druid:7 --abilities wis=16 {picks}").attacks, "Produce Flame, thrown"
    )
    assert (str(flame.damage), flame.included) == ("2d8+3", ["Potent Spellcasting"])


@pytest.mark.parametrize(("edition", "cure"), [("2014", 8 + 3 + 3), ("2024", 16 + 3 + 3)])
def test_supreme_healing_and_disciple_of_life_reach_the_healing(edition, cure):
    cleric = classic(f"--edition {edition} --class Cleric:17 --abilities wis=16 --pick Life --pick 'Mass Heal'")
    wounds = named(cleric.spells, "Cure Wounds")
    assert (str(wounds.heal), wounds.included) == (str(cure), ["Disciple of Life", "Supreme Healing"])
    assert re.search(r"700 .* 11 more", named(cleric.spells, "Mass Heal").summary)
    assert (
        len(re.findall(r"(?:Disciple of Life|Supreme Healing):.*\(counted in\)", as_text(compose(Snapshot(cleric)))))
        == 2
    )


@pytest.mark.parametrize(
    ("options", "ac"),
    [
        ("--class Barbarian --class Monk", 14),
        ("--class Monk --class Barbarian", 15),
        ("--class Wizard --class Barbarian --class Monk", 14),
        ("--edition 2024 --class Barbarian --class Monk", 15),
    ],
)
def test_unarmored_defense_is_gained_once_in_2014(options, ac):
    assert classic(f"{options} --abilities str=13,dex=14,con=14,wis=16").stats.get("ac") == ac


def test_each_edition_has_its_own_limit_on_spells_under_nimble():
    options = "--class Cleric:3 --pick 'Healing Word'"
    older, newer = (as_text(compose(Snapshot(hero(f"--edition {edition} {options}")))) for edition in EDITIONS)
    assert "Only cantrips can share" in older and "one slot a turn" not in older
    assert "only one slot a turn" in newer and "Only cantrips" not in newer


def test_only_the_2024_action_surge_is_not_for_magic():
    surges = (named(hero(f"--edition {edition} --class Fighter:2").actions, "Action Surge") for edition in EDITIONS)
    assert ["not for magic" in surge.summary for surge in surges] == [False, True]


def test_the_two_shoves_of_2024_six_seconds_are_told_apart():
    fighter = hero("--variant six-seconds --edition 2024 --class Fighter")
    assert "as this attack" in named(fighter.attacks, "Unarmed Strike").summary
    assert named(fighter.actions, "Shove").summary.startswith("No attack")


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_wand_costs_what_its_spell_does_and_more_charges_raise_it(edition):
    wizard = hero(f"--edition {edition} --class Wizard --pick Light --equip 'Wand of Fireballs'")
    fireball = named(wizard.spells, "Fireball")
    assert (fireball.find("cost"), fireball.find("dc"), str(fireball.damage)) == (2, 15, "8d6")
    assert "Wand of Fireballs" not in names(wizard.actions)
    table = play_step(PlaySession.of(wizard), "cast:Fireball@5", max)
    assert (str(table.log[-1].use.damage), [table.left(pool) for pool in table.pools("uses")][-1]) == ("10d6", 4)
    with pytest.raises(RefusedError):
        play_step(play_step(table, "cast:Fireball@5", max), "cast:Fireball@4", max)


def test_a_staff_casts_at_its_own_level_and_pays_for_its_own_actions():
    wizard = classic("--class Wizard --equip 'Staff of Power'")
    assert (named(wizard.spells, "Fireball").level, str(named(wizard.spells, "Fireball").damage)) == (5, "10d6")
    table = play_step(play_step(PlaySession.of(wizard), "cast:Fireball", max), "use:Power Strike", max)
    assert table.left(next(pool for pool in table.pools("uses") if pool.name == "Staff of Power")) == 20 - 5 - 1


@pytest.mark.parametrize(("score", "raised"), [(16, 20), (18, 20), (20, 22)])
def test_an_ioun_stone_stops_at_20_though_a_tome_goes_past_it(score, raised):
    wizard = classic(f"--abilities int={score} --equip 'Ioun Stone of Intellect' --equip 'Tome of Clear Thought'")
    assert wizard.stats.get("int_score") == raised


@pytest.mark.parametrize("edition", EDITIONS)
def test_demon_armors_claws_slash(edition):
    claws = named(classic(f"--edition {edition} --class Fighter --equip 'Demon Armor'").attacks, "Unarmed Strike")
    assert (str(claws.damage), claws.damage_type) == ("1d8+1", "slashing")
