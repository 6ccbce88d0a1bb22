"""The effects, conditions and play rules of the 2014 pack. Expected values are the SRD's."""

from functools import cache

import pytest

from nimblebuilder.play import effects, health, using
from nimblebuilder.play.dice.checks import all_checks, dying_roll, net_stacks
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import make_check
from nimblebuilder.play.paying import payments
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps, use_named
from tests.helpers import FIFTH, hero, messages, named

# A human adds 1 to each: STR 16, DEX 14, CON 14, INT 12, WIS 18, CHA 14.
SCORES = "--ancestry Human --abilities str=15,dex=13,con=13,int=11,wis=17,cha=13"
FIGHTER = "Fighter:3 --equip Longsword"


def highest(sides):
    return sides


@cache
def character(who, variant="classic"):
    return hero(f"--variant {variant} --edition 2014 {SCORES} --class {who}")


def played(who, steps="", variant="classic"):
    table = PlaySession.of(character(who, variant))
    for step in filter(None, steps.split("; ")):
        table = play_step(table, step, highest)
    return table


def check(table, name):
    return named(all_checks(table.character), name)


@pytest.mark.parametrize("variant", FIFTH)
def test_every_effect_can_be_on_without_a_problem(variant):
    table = played(FIGHTER, variant=variant)
    before = messages(table.character), messages(table.character, "warning")
    for effect in (effect for effect in table.character.effects if not effect.switch.form):
        table = effects.switch_on(table, effect)
    for each in all_checks(table.character):
        make_check(table.character, each, 0, highest)
    assert len(table.character.switched_on) > 150
    assert (messages(table.character), messages(table.character, "warning")) == before


@pytest.mark.parametrize(
    ("who", "steps", "stat", "value"),
    [
        ("Wizard --equip 'Bracers of Defense'", "on:Mage Armor", "ac", 17),
        ("Wizard", "on:Shield; on:Shield of Faith; on:Haste", "ac", 21),
        ("Wizard", "on:Barkskin; on:Shield of Faith", "ac", 16),
        ("Wizard", "on:Slow", "save_dex", 0),
        ("Wizard", "on:Longstrider; on:Haste", "speed", 80),
        ("Wizard", "on:Fly; on:Grappled", "fly_speed", 0),
        ("Wizard", "on:Aid@4", "hp", 23),
        ("Wizard", "exhaustion:2", "speed", 15),
        ("Wizard", "exhaustion:2; rest:long", "speed", 30),
        ("Wizard", "exhaustion:4", "hp", 4),
        ("Wizard", "exhaustion:5", "speed", 0),
        ("Wizard", "on:Back from the dead@4; rest:long", "save_str", 0),
        ("Wizard --equip 'Potion of Fire Giant Strength'", "use:Potion of Fire Giant Strength", "str_score", 25),
        ("Wizard --equip 'Potion of Speed'", "use:Potion of Speed; rest:short", "speed", 30),
        ("Wizard --equip 'Scroll of Mage Armor'", "cast:Mage Armor", "ac", 15),
        ("Paladin:6", "on:Ally's Aura of Protection@3", "saves", 3),
        ("Paladin:6", "on:Unconscious", "saves", 0),
    ],
)
def test_numbers(who, steps, stat, value):
    assert played(who, steps).character.stats.get(stat) == value


@pytest.mark.parametrize(
    ("who", "steps", "weapon", "to_hit", "damage", "stacks"),
    [
        ("Barbarian:2 --equip Maul", "use:Rage; use:Reckless Attack", "Maul", 5, "2d6+5", 1),
        ("Barbarian:2 --equip Longbow", "use:Rage; use:Reckless Attack", "Longbow", 4, "1d8+2", 0),
        ("Druid --pick Shillelagh --equip Club", "cast:Shillelagh", "Club", 6, "1d8+4", 0),
        ("Paladin:3 --pick Devotion --equip Maul", "use:Sacred Weapon", "Maul", 7, "2d6+3", 0),
        (FIGHTER, "on:Magic Weapon@4; on:Prone", "Longsword", 7, "1d8+5", -1),
        (FIGHTER, "on:Hunter's Mark; on:Invisible; on:Poisoned", "Longsword", 5, "1d8+1d6+3", 0),
        ("Fighter --equip 'Flame Tongue'", "on:Flame Tongue", "Flame Tongue", 5, "1d8+2d6+3", 0),
        ("Fighter --equip Defender", "on:Defender@2", "Defender", 6, "1d8+4", 0),
    ],
)
def test_attacks(who, steps, weapon, to_hit, damage, stacks):
    use = next(use for use in played(who, steps).character.attacks if use.name.startswith(weapon))
    assert (use.to_hit, str(use.damage), net_stacks(use)) == (to_hit, damage, stacks)


def test_shillelagh_takes_the_place_of_its_own_row():
    druid = "Druid --pick Shillelagh --equip Club"
    rows = [[use.name for use in played(druid, steps).character.attacks] for steps in ("", "cast:Shillelagh")]
    assert ["Shillelagh strike" in each for each in rows] == [True, False]


@pytest.mark.parametrize(
    ("who", "steps", "name", "stacks"),
    [
        ("Barbarian:7", "", "DEX save", 1),
        ("Barbarian:7", "on:Blinded", "DEX save", 0),
        ("Barbarian:7", "", "Initiative", 1),
        ("Barbarian:7", "use:Rage", "Athletics", 1),
        ("Monk:2", "use:Patient Defense", "DEX save", 1),
        ("Wizard", "exhaustion:1", "Initiative", -1),
        ("Wizard", "exhaustion:2", "WIS save", 0),
        ("Wizard", "exhaustion:3", "WIS save", -1),
        ("Wizard", "on:Restrained", "DEX save", -1),
        ("Wizard --equip 'Cloak of Elvenkind'", "", "Stealth", 0),
        ("Wizard --equip 'Cloak of Elvenkind'", "on:Cloak of Elvenkind", "Stealth", 1),
    ],
)
def test_advantage(who, steps, name, stacks):
    table = played(who, steps)
    assert net_stacks(check(table, name).roll_context(table.character)) == stacks


@pytest.mark.parametrize(
    ("who", "steps", "name", "total"),
    [
        ("Wizard", "on:Bless; on:Potion of Heroism", "STR save", 2 + 3 + 2),
        ("Wizard", "on:Bane", "STR save", 2 + 3 - 2),
        ("Wizard", "on:Guidance", "Strength check", 2 + 3 + 2),
        ("Rogue:11 --pick Stealth", "", "Stealth", 10 + 2 + 4),
        ("Barbarian:18", "", "Athletics", 16),
    ],
)
def test_checks_when_every_die_shows_two(who, steps, name, total):
    table = played(who, steps)
    assert make_check(table.character, check(table, name), 0, lambda _: 2).total == total


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
def test_the_helpless(condition):
    table = played("Cleric --pick Life", f"cast:Bless; on:{condition}")
    assert (table.concentration, table.character.stats.get("speed")) == (None, 0)
    assert make_check(table.character, check(table, "DEX save"), 0, highest).outcome == Outcome.CANNOT_PASS
    assert make_check(table.character, dying_roll(table.character), 0, highest).outcome != Outcome.CANNOT_PASS
    with pytest.raises(RefusedError, match=condition):
        play_step(table, "use:Unarmed Strike", highest)


def test_rage_leaves_no_room_for_spells():
    table = played("Barbarian --class Cleric --pick Life", "cast:Bless; use:Rage")
    assert table.concentration is None
    with pytest.raises(RefusedError, match="rage"):
        play_step(table, "cast:Cure Wounds", highest)


@pytest.mark.parametrize(
    ("who", "steps", "lost", "temp"),
    [
        ("Barbarian", "use:Rage; on:Stoneskin; damage:9:slashing", 4, 0),
        ("Barbarian --equip 'Plate Armor'", "use:Rage; damage:9:slashing", 9, 0),
        ("Monk:10", "damage:9:poison", 0, 0),
        ("Wizard --equip 'Ring of Warmth'", "damage:6:cold", 3, 0),
        (FIGHTER, "damage:20; use:Second Wind", 7, 0),
        ("Fighter:3 --equip 'Potion of Healing'", "damage:20; use:Potion of Healing", 10, 0),
        ("Monk:6 --pick 'Open Hand'", "damage:20; use:Wholeness of Body", 2, 0),
        ("Sorcerer:3 --pick 'False Life'", "cast:False Life@2", 0, 13),
    ],
)
def test_hit_points(who, steps, lost, temp):
    table = PlaySession.of(character(who))
    for step in steps.split("; "):
        word, _, name = step.partition(":")
        if word == "use":
            table = using.use_it(table, use_named(table, name), highest)
        elif word == "cast":
            use = use_named(table, name.partition("@")[0])
            table = using.use_it(table, use, highest, using.UseOptions(payment=payments(table, use)[-1]))
        else:
            table = play_step(table, step, highest)
    assert (table.state.damage, table.state.temp_hp) == (lost, temp)


@pytest.mark.parametrize(
    ("who", "reaction", "taken"),
    [("Rogue:5", "Uncanny Dodge", 15), ("Monk:4", "Deflect Missiles", 30 - 16), ("Monk:4", "Slow Fall", 10)],
)
def test_reactions_that_lessen_damage(who, reaction, taken):
    table = played(who)
    assert health.reduced(table, health.Wound(30), [use_named(table, reaction)], highest)[0] == taken


@pytest.mark.parametrize(
    ("who", "steps", "pool", "left"),
    [
        ("Druid:3 --pick Land --pick Moonbeam", "cast:Moonbeam; use:Natural Recovery", "Level 2 slots", 2),
        ("Cleric --pick Life --equip 'Pearl of Power'", "cast:Bless; use:Pearl of Power", "Level 1 slots", 2),
        ("Sorcerer:20", "use:Font of Magic@5; rest:short", "Sorcery points", 20 - 7 + 4),
        ("Warlock:20 --pick 'Hold Person'", "cast:Hold Person; use:Eldritch Master", "Pact slots", 4),
    ],
)
def test_what_comes_back(who, steps, pool, left):
    table = played(who, steps)
    assert table.left(named(table.pools(), pool)) == left


@pytest.mark.parametrize(("spell", "level", "strikes"), [("Magic Missile", 3, 5), ("Scorching Ray", 4, 5)])
def test_a_higher_slot_gives_more_strikes(spell, level, strikes):
    assert named(character(f"Sorcerer:7 --pick '{spell}'").spells, spell).raised_to(level).strikes == strikes


@pytest.mark.parametrize(
    ("gear", "step", "item"),
    [
        ("--equip Longbow --equip Arrow", "use:Longbow", "Arrow"),
        ("--equip 'Potion of Flying'", "use:Potion of Flying", "Potion of Flying"),
        ("--equip 'Scroll of Mage Armor'", "cast:Mage Armor", "Scroll of Mage Armor"),
    ],
)
def test_things_are_used_up(gear, step, item):
    def count(steps):
        return sum(each.quantity for each in played(f"Wizard {gear}", steps).character.items if each.entry.name == item)

    assert count(step) == count("") - 1


@pytest.mark.parametrize(("variant", "cost"), [("classic", 0), ("nimble", 1), ("six-seconds", 0)])
def test_haste_gives_one_more_attack_a_turn(variant, cost):
    hasted = played("Fighter:5 --equip Longsword", "on:Haste", variant).character
    *_, attack, again = turn_steps(hasted, ["Longsword", "Hasted action", "Longsword", "Hasted action"])[1]
    assert (attack.refused, attack.attacks, attack.cost, attack.disadvantage) == (None, 1, cost, 0)
    assert again.refused


@pytest.mark.parametrize("variant", FIFTH)
def test_slow_allows_one_attack_and_nothing_more(variant):
    slowed = played("Fighter:5 --equip Longsword", "on:Slow", variant).character
    attack, *others = turn_steps(slowed, ["Longsword", "Longsword", "Second Wind", "Opportunity Attack"])[1]
    assert (attack.refused, attack.attacks) == (None, 1)
    assert all(step.refused for step in others)
