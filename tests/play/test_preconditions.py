"""What needs another effect works only while that is on, and what always changes a roll does so."""

import pytest

from nimblebuilder import editing
from nimblebuilder.play import following, using
from nimblebuilder.play.dice.checks import net_stacks
from nimblebuilder.play.dice.odds import crit_dice
from tests.helpers import named
from tests.play.test_play import loaded, on, played
from tests.play.test_sources import rebuilt

EDITIONS = pytest.mark.parametrize("edition", ["2014", "2024"])
BERSERKER = "--edition 2024 --class Barbarian:9 --pick Berserker --equip Greataxe"


def attack(table, name):
    return named(table.character.attacks, name)


def without_item(table, item):
    return rebuilt(table, lambda own: editing.change_item(own, own.entry(item), quantity=0))


@pytest.mark.parametrize(
    ("steps", "offered"),
    [
        ("", {}),
        ("use:Rage", {}),
        ("on:Reckless Attack", {"Brutal Strike": "1d10"}),
        ("use:Rage, on:Reckless Attack", {"Brutal Strike": "1d10", "Frenzy": "3d6"}),
        ("use:Rage, on:Reckless Attack, off:Reckless Attack", {}),
    ],
)
def test_frenzy_and_brutal_strike_need_reckless_attack(steps, offered):
    table = played(BERSERKER, steps)
    table = using.use_it(table, attack(table, "Greataxe"), loaded(15, 15))
    assert {each.name: str(each.dice) for each in following.additions(table)} == offered


def test_the_fresh_row_still_lists_both():
    assert {"Frenzy", "Brutal Strike"} <= {shown.label for _, shown in attack(played(BERSERKER), "Greataxe").additions}


@pytest.mark.parametrize(
    ("steps", "feet"), [("", 0), ("use:Dragon Wings", 30), ("use:Dragon Wings, off:Dragon Wings", 0)]
)
def test_dragon_wings_fly_only_while_they_are_out(steps, feet):
    assert played("--class Sorcerer:14 --pick 'Draconic Bloodline'", steps).character.stats.get("fly_speed") == feet


@EDITIONS
def test_a_helm_of_brilliance_sets_a_weapon_alight_until_it_is_gone(edition):
    table = played(f"--edition {edition} --class Fighter --equip Longsword --equip 'Helm of Brilliance'")
    assert on(played(table, "cast:Daylight")) == []
    table = played(table, "use:Blazing weapon")
    assert str(attack(table, "Longsword").damage) == "1d8+1d6+3"
    assert str(attack(without_item(table, "helm-of-brilliance"), "Longsword").damage) == "1d8+3"


def test_a_cloak_of_the_bat_flies_only_while_it_is_worn():
    table = played("--edition 2024 --class Fighter --equip 'Cloak of the Bat'", "on:Cloak of the Bat")
    assert table.character.stats.get("fly_speed") == 40
    assert without_item(table, "cloak-of-the-bat").character.stats.get("fly_speed") == 0


@pytest.mark.parametrize(("boon", "lost"), [("--extra 'Boon of the Night Spirit'", 4), ("", 8)])
def test_shadowy_form_needs_its_boon(boon, lost):
    table = played(f"--edition 2024 --class Fighter:19 {boon}", "on:Shadowy Form, damage:8:fire")
    assert table.max_hp - table.hp == lost


@EDITIONS
@pytest.mark.parametrize(
    ("who", "steps", "stacks"),
    [
        ("Barbarian:6 --pick Berserker", "on:Frightened", -1),
        ("Barbarian:6 --pick Berserker", "on:Frightened, use:Rage", 0),
        ("Barbarian:5 --pick Berserker", "on:Frightened, use:Rage", -1),
        ("Paladin:9", "on:Frightened", -1),
        ("Paladin:10", "on:Frightened", 0),
        ("Paladin:10", "on:Poisoned", -1),
        ("Fighter", "on:Heroism, on:Frightened", 0),
        ("Fighter", "on:Heroes' Feast, on:Frightened, on:Poisoned", 0),
        ("Fighter --equip 'Periapt of Proof against Poison'", "on:Poisoned", 0),
        ("Druid:10 --pick 'Circle of the Land'", "on:Poisoned", 0),
    ],
)
def test_a_condition_does_not_hinder_whoever_is_immune(edition, who, steps, stacks):
    assert net_stacks(attack(played(f"--edition {edition} --equip Dagger --class {who}", steps), "Dagger")) == stacks


@pytest.mark.parametrize(("level", "stacks"), [(9, -1), (10, 0)])
def test_purity_of_body(level, stacks):
    assert net_stacks(attack(played(f"--class Monk:{level} --equip Dagger", "on:Poisoned"), "Dagger")) == stacks


@pytest.mark.parametrize(
    ("edition", "weapon", "dice"),
    [
        ("2014", "Mace of Smiting", "4d6+4"),
        ("2024", "Mace of Smiting", "2d6+11"),
        ("2024", "Sword of Sharpness", "2d8+17"),
    ],
)
def test_a_natural_twenty_with_a_magic_weapon(edition, weapon, dice):
    table = played(f"--edition {edition} --class Fighter --equip '{weapon}'")
    use = next(use for use in table.character.attacks if weapon in use.name)
    assert str(crit_dice(use)) == dice


def test_a_champions_nineteen_is_no_natural_twenty():
    table = played("--edition 2024 --class Fighter:3 --pick Champion --equip 'Mace of Smiting'")
    rolls = using.use_it(table, attack(table, "Mace of Smiting"), loaded(19, 3, 3)).log[-1].rolls
    assert rolls[-1].total == 3 + 3 + 4


@EDITIONS
@pytest.mark.parametrize(("item", "healed"), [("", 5), ("--equip 'Periapt of Wound Closure'", 10)])
def test_a_periapt_of_wound_closure_doubles_hit_dice(edition, item, healed):
    table = played(f"--edition {edition} --class Fighter:5 {item}", "damage:20, hit-die:3")
    assert table.max_hp - table.hp == 20 - healed
