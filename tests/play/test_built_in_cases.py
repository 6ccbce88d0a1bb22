"""Built-in rules that hold only in some cases, or on a trigger. Expected values are worked out from the SRD."""

from functools import cache

import pytest

from nimblebuilder.play import following, health, using
from nimblebuilder.play.dice.checks import all_checks, net_stacks
from nimblebuilder.play.dice.odds import crit_dice
from nimblebuilder.play.dice.rolls import make_check
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import play_step
from tests.helpers import hero, named

# With no ancestry or background, the modifiers are +3, +2, +2, +0, +1 and +2.
SCORES = "--abilities str=16,dex=14,con=14,int=10,wis=12,cha=14"
both_editions = pytest.mark.parametrize("edition", ["2014", "2024"])


@cache
def made(edition, options):
    return hero(f"--variant classic --edition {edition} {SCORES} --class {options}")


def threes(_):
    return 3


def played(edition, options, *steps):
    table = PlaySession.of(made(edition, options))
    for step in steps:
        table = play_step(table, step, threes)
    return table


def cases(use):
    return {case.words: case for case in use.situations}


def check_cases(character, name):
    return cases(named(all_checks(character), name).roll_context(character))


def gain(character, name, words):
    """What the case adds to a check: stacks of advantage, and to the total."""
    plain = named(all_checks(character), name)
    pair = plain, plain.within(check_cases(character, name)[words])
    stacks = [net_stacks(check.roll_context(character)) for check in pair]
    totals = [make_check(character, check, 0, threes).total for check in pair]
    return stacks[1] - stacks[0], totals[1] - totals[0]


def left(table, name):
    return table.left(named(table.pools(), name))


@both_editions
@pytest.mark.parametrize(("ancestry", "words"), [("Elf", "charmed"), ("Halfling", "frightened")])
def test_an_ancestry_gives_advantage_on_some_saves(edition, ancestry, words):
    character = made(edition, f"Fighter:1 --ancestry {ancestry}")
    assert gain(character, "WIS save", f"against being {words}") == (1, 0)


def test_gnome_cunning_is_only_for_saves_of_the_mind():
    gnome = made("2014", "Fighter:1 --ancestry Gnome")
    assert gain(gnome, "INT save", "against magic") == (1, 0)
    assert not check_cases(gnome, "DEX save")


@pytest.mark.parametrize(("options", "more"), [("Fighter:5", 6), ("Bard:5", 5)])
def test_stonecunning_brings_history_to_twice_proficiency(options, more):
    assert gain(made("2014", f"{options} --ancestry Dwarf"), "History", "about stonework") == (0, more)


def test_a_favored_terrain_doubles_only_a_proficiency_that_you_have():
    ranger = made("2014", "Ranger:5 --ancestry Elf")
    assert gain(ranger, "Perception", "about a favored terrain") == (0, 3)
    assert "about a favored terrain" not in check_cases(ranger, "Arcana")
    assert gain(ranger, "Survival", "to track a favored enemy") == (1, 0)


@both_editions
def test_evasion_leaves_half_or_nothing(edition):
    table = played(edition, "Rogue:7")
    wounds = [health.Wound(21, "fire", situations=(case,)) for case in health.situations(table.character)]
    assert [health.reduced(table, wound, (), threes)[0] for wound in (health.Wound(21, "fire"), *wounds)] == [21, 10, 0]


@both_editions
def test_sneak_attack_is_offered_once_a_turn(edition):
    table = using.count_turns(played(edition, "Rogue:3 --class Fighter:5 --equip Rapier"), on=True)
    rapier, one_swing = named(table.character.attacks, "Rapier"), using.UseOptions(strikes=1, overrule=True)
    table = using.use_it(table, rapier, threes, one_swing)
    table = following.add_to_hit(table, named(following.additions(table), "Sneak Attack"), threes)
    assert not following.additions(using.use_it(table, rapier, threes, one_swing))


@both_editions
def test_the_fiend_gives_temporary_hp_and_a_die(edition):
    table = played(edition, "Warlock:6 --fill", "use:Dark One's Blessing", "use:Dark One's Own Luck")
    assert table.state.temp_hp == 6 + table.character.work_out("cha")
    assert str(named(table.character.uses, "Dark One's Own Luck").other_dice) == "1d10"
    assert left(table, "Dark One's Own Luck") == named(table.pools(), "Dark One's Own Luck").size - 1


def test_tactical_mind_spends_a_second_wind_and_heals_nothing():
    table = played("2024", "Fighter:2", "damage:10", "use:Tactical Mind")
    assert (left(table, "Second Wind"), table.hp) == (1, 10)
    assert str(named(table.character.uses, "Tactical Mind").other_dice) == "1d10"


@both_editions
def test_survivor_heals_five_and_constitution(edition):
    hurt = played(edition, "Fighter:18 --fill", "damage:100")
    assert play_step(hurt, "use:Survivor", threes).hp == hurt.hp + 5 + hurt.character.work_out("con")


def test_sorcery_incarnate_starts_innate_sorcery_for_two_points():
    table = played("2024", "Sorcerer:7", "use:Sorcery Incarnate")
    assert (left(table, "Sorcery points"), left(table, "Innate Sorcery")) == (5, 2)
    assert named(table.character.switched_on, "Innate Sorcery")


@both_editions
def test_freedom_of_movement_keeps_you_moving(edition):
    assert played(edition, "Fighter:1", "on:Restrained").character.numbers["speed"] == 0
    assert played(edition, "Fighter:1", "on:Freedom of Movement", "on:Restrained").character.numbers["speed"] == 30


@both_editions
def test_a_dragon_slayer_adds_its_dice_only_against_dragons(edition):
    character = made(edition, "Fighter:1 --equip 'Dragon Slayer Longsword'")
    sword = next(attack for attack in character.attacks if attack.situations)
    assert str(sword.damage) == "1d8+4"
    assert str(sword.within([cases(sword)["against a dragon"]]).damage) == "1d8+3d6+4"


def test_a_vicious_greatsword_rolls_two_more_dice_on_a_crit():
    character = made("2014", "Fighter:1 --equip 'Vicious Greatsword'")
    assert str(crit_dice(named(character.attacks, "Vicious Greatsword"))) == "6d6+3"


@pytest.mark.parametrize(
    ("steps", "lost"),
    [(["on:Stoneskin"], 4), (["use:Rage", "on:Stoneskin"], 4), ([], 9)],
)
def test_resistance_in_some_cases_never_counts_twice(steps, lost):
    table = played("2014", "Barbarian:1", *steps)
    wound = health.Wound(9, "slashing", situations=tuple(health.situations(table.character)))
    assert health.take_damage(table, wound, threes).state.lost == lost


def test_stoneskin_of_2014_does_nothing_against_magic():
    table = played("2014", "Fighter:3", "on:Stoneskin")
    assert play_step(table, "damage:9:slashing", threes).state.lost == 4
    assert health.take_damage(table, health.Wound(9, "slashing", situations=()), threes).state.lost == 9


def test_a_monk_dodges_only_for_focus():
    monk = played("2024", "Monk:10")
    uses = (named(monk.character.uses, f"{name} Defense") for name in ("Patient", "Focused"))
    free, paid = (using.use_it(monk, use, threes) for use in uses)
    assert [left(table, "Focus") for table in (free, paid)] == [10, 9]
    assert [table.state.temp_hp for table in (free, paid)] == [0, 6]
    saves = [named(all_checks(table.character), "DEX save").roll_context(table.character) for table in (free, paid)]
    assert [net_stacks(save) for save in saves] == [0, 1]


def test_a_druid_trades_shapes_and_slots():
    table = played("2024", "Druid:5 --extra 'Cure Wounds'", "cast:Cure Wounds", "use:Wild Resurgence")
    assert (left(table, "Wild Shape"), left(table, "Level 1 slots")) == (1, 4)
    table = play_step(table, "use:Slot for a Shape", threes)
    assert (left(table, "Wild Shape"), left(table, "Level 1 slots")) == (2, 3)


def test_a_rage_buys_another_intimidating_presence():
    table = played("2024", "Barbarian:14 --pick Berserker", "use:Intimidating Presence", "use:Restore Presence")
    assert (left(table, "Intimidating Presence"), left(table, "Rage")) == (1, 4)
