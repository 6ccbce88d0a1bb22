"""The 2024 conditions and effects, and what features give back. Expected values are worked out from the SRD."""

from functools import cache

import pytest

from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.notation.timing import Recharge
from nimblebuilder.play import effects, health, paying, using
from nimblebuilder.play.dice.checks import all_checks, net_stacks
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import make_check
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps, use_named
from tests.helpers import FIFTH, hero, messages, named, names

# With no ancestry or background, the modifiers are +3, +2, +2, +0, +1 and +2, and the speed is 30 ft.
SCORES = "--abilities str=16,dex=14,con=14,int=10,wis=12,cha=14"
FIGHTER = "Fighter:5 --equip Longsword --equip Shortbow"  # 44 HP, AC 12, +6 and 1d8+3 with the sword


@cache
def made(options, variant="classic"):
    return hero(f"--variant {variant} --edition 2024 {SCORES} --class {options}")


def threes(_):
    return 3


def played(options, steps, variant="classic"):
    table = PlaySession.of(made(options, variant))
    for step in filter(None, steps.split(", ")):
        table = play_step(table, step, threes)
    return table


def check(character, name):
    return named(all_checks(character), name)


@pytest.mark.parametrize("variant", FIFTH)
def test_every_effect_can_be_on(variant):
    table = PlaySession.of(made(FIGHTER, variant))
    before = messages(table.character)
    ours = [effect for effect in table.character.effects if effect.pack == "srd-2024" and not effect.switch.form]
    for effect in sorted(ours, key=lambda effect: "while-conscious" in effect.tags):
        table = effects.switch_on(table, effect)
    for each in all_checks(table.character):
        make_check(table.character, each, 0, threes)
    assert set(ours) == set(table.character.switched_on)
    assert len(set(names(ours))) == len(ours)
    assert messages(table.character) == before


@pytest.mark.parametrize(
    ("options", "steps", "numbers"),
    [
        (FIGHTER, "exhaustion:2", {"speed": 20, "save_str": 2, "check_dex": -2, "initiative": -2}),
        (FIGHTER, "exhaustion:2, rest:long", {"speed": 25}),
        ("Ranger:10", "exhaustion:1, rest:short", {"speed": 40}),
        (FIGHTER, "on:Haste", {"speed": 60, "ac": 14}),
        (FIGHTER, "on:Haste, on:Fly", {"fly_speed": 120}),
        (FIGHTER, "on:Haste, on:Potion of Flying", {"fly_speed": 60}),
        (FIGHTER, "on:Fly, on:Longstrider, on:Grappled", {"speed": 0, "fly_speed": 0}),
        (FIGHTER, "on:Stunned", {"speed": 30}),
        (FIGHTER, "on:Slow", {"speed": 15, "ac": 10, "save_dex": 0}),
        (FIGHTER, "on:Aid", {"hp": 49}),
        (FIGHTER, "on:Aid@4", {"hp": 59}),
        (FIGHTER, "on:Barkskin, on:Shield of Faith", {"ac": 17}),
        (FIGHTER, "on:Shield, on:Warding Bond", {"ac": 18, "save_wis": 2}),
        ("Wizard:1 --equip 'Bracers of Defense'", "on:Mage Armor", {"ac": 17}),
        ("Paladin:6", "on:Unconscious", {"saves": 0}),
        ("Rogue:1 --equip potion-of-giant-strength-fire", "use:potion-of-giant-strength-fire", {"str": 7}),
        ("Rogue:1 --equip 'Potion of Speed'", "use:Potion of Speed, rest:short", {"speed": 30}),
        ("Rogue:5 --ancestry Goliath", "use:Large Form", {"speed": 45}),
    ],
)
def test_numbers(options, steps, numbers):
    stats = played(options, steps).character.stats
    assert {name: stats.get(name) for name in numbers} == numbers


@pytest.mark.parametrize(
    ("options", "steps", "attack", "to_hit", "damage", "stacks"),
    [
        ("Barbarian:9", "use:Rage, on:Reckless Attack", "Greataxe", 7, "1d12+6", 1),
        ("Barbarian:2 --equip Shortbow", "use:Rage, on:Reckless Attack", "Shortbow", 4, "1d6+2", 0),
        (FIGHTER, "exhaustion:1, on:Prone", "Longsword", 4, "1d8+3", -1),
        (FIGHTER, "on:Magic Weapon@3, on:Invisibility", "Longsword", 8, "1d8+5", 1),
        (FIGHTER, "on:Enlarge", "Longsword", 6, "1d8+1d4+3", 0),
        (FIGHTER, "on:Hex", "Longsword", 6, "1d8+1d6+3", 0),
        ("Ranger:20", "cast:Hunter's Mark", "Longbow", 8, "1d8+1d10+2", 1),
        ("Paladin:3 --pick devotion", "use:Sacred Weapon", "Longsword", 7, "1d8+3", 0),
        ("Druid:5 --abilities wis=18 --pick Shillelagh", "cast:Shillelagh", "Quarterstaff", 7, "1d10+4", 0),
        ("Druid:11 --abilities wis=18 --pick Shillelagh", "cast:Shillelagh", "Quarterstaff", 8, "1d12+4", 0),
        ("Sorcerer:1 --pick 'Fire Bolt'", "use:Innate Sorcery", "Fire Bolt", 4, "1d10", 1),
        ("Fighter:1 --equip flame-tongue", "on:Flame Tongue", "Flame Tongue (Longsword)", 5, "1d8+2d6+3", 0),
    ],
)
def test_attacks(options, steps, attack, to_hit, damage, stacks):
    character = played(options, steps).character
    use = named(character.attacks, attack)
    assert (use.to_hit, str(use.damage), net_stacks(use)) == (to_hit, damage, stacks)
    assert "Shillelagh strike" not in names(character.attacks)


@pytest.mark.parametrize(("steps", "damage"), [("on:Bless", "1d8+1d4+3"), ("exhaustion:2", "1d8+1")])
def test_nimble_turns_accuracy_into_damage(steps, damage):
    assert str(named(played(FIGHTER, steps, "nimble").character.attacks, "Longsword").damage) == damage


@pytest.mark.parametrize(
    ("options", "steps", "name", "total", "stacks"),
    [
        (FIGHTER, "on:Bless, on:Potion of Heroism", "WIS save", 7, 0),
        (FIGHTER, "on:Bane", "WIS save", 1, 0),
        (FIGHTER, "on:Guidance", "Arcana", 6, 0),
        (FIGHTER, "on:Poisoned", "Initiative", 5, -1),
        (FIGHTER, "on:Restrained", "DEX save", 5, -1),
        (FIGHTER, "on:Glibness", "Deception", 17, 0),
        ("Barbarian:2", "", "DEX save", 5, 1),
        ("Barbarian:2", "on:Incapacitated", "DEX save", 5, 0),
        ("Barbarian:3", "use:Rage", "Stealth", 6, 1),
        ("Barbarian:18", "", "Strength check", 16, 0),
        ("Rogue:7 --pick Stealth", "", "Stealth", 15, 0),
        ("Rogue:1 --ancestry Gnome", "", "WIS save", 4, 1),
    ],
)
def test_checks_when_every_die_shows_3(options, steps, name, total, stacks):
    character = played(options, steps).character
    each = check(character, name)
    assert (make_check(character, each, 0, threes).total, net_stacks(each.roll_context(character))) == (total, stacks)


@pytest.mark.parametrize("condition", ["Paralyzed", "Petrified", "Stunned", "Unconscious"])
def test_the_helpless_fail_saves_and_stop_concentrating(condition):
    table = played("Ranger:1", f"cast:Hunter's Mark, on:{condition}")
    assert table.concentration is None
    assert make_check(table.character, check(table.character, "DEX save"), 0, threes).outcome == Outcome.CANNOT_PASS
    with pytest.raises(RefusedError, match="incapacitated"):
        play_step(table, "use:Longbow", threes)


@pytest.mark.parametrize(
    ("options", "steps", "lost", "temporary"),
    [
        ("Barbarian:3", "use:Rage, on:Stoneskin, damage:9:slashing", 4, 0),
        ("Barbarian:3 --ancestry Dwarf", "damage:9:poison, damage:9:fire", 13, 0),
        (FIGHTER, "on:Petrified, damage:10:force", 5, 0),
        (FIGHTER, "damage:20, use:Second Wind", 12, 0),
        ("Monk:2", "damage:10, use:Uncanny Metabolism", 5, 0),
        ("Rogue:5 --equip 'Potion of Healing'", "damage:20, use:Potion of Healing", 12, 0),
        ("Rogue:5 --ancestry Orc", "use:Adrenaline Rush", 0, 3),
        ("Druid:4", "use:Wild Shape", 0, 4),
        ("Sorcerer:3 --pick 'False Life'", "cast:False Life@2", 0, 15),
        ("Warlock:2 --pick 'Fiendish Vigor'", "cast:False Life", 0, 12),
    ],
)
def test_hit_points(options, steps, lost, temporary):
    table = PlaySession.of(made(options))
    for step in steps.split(", "):
        word, _, name = step.partition(":")
        if word == "use":
            table = using.use_it(table, use_named(table, name), threes)
        elif word == "cast" and "@" in name:
            use = use_named(table, name.partition("@")[0])
            way = next(way for way in paying.payments(table, use) if way.slot.level == int(name[-1]))
            table = using.use_it(table, use, threes, using.UseOptions(way))
        else:
            table = play_step(table, step, threes)
    assert (table.state.damage, table.state.temp_hp) == (lost, temporary)


@pytest.mark.parametrize(
    ("options", "reaction", "left"),
    [
        ("Rogue:5", "Uncanny Dodge", 15),
        ("Monk:4", "Deflect Attacks", 21),
        ("Monk:4", "Slow Fall", 10),
        ("Rogue:1 --ancestry 'Stone Goliath'", "Stone's Endurance", 25),
    ],
)
def test_reactions_to_30_damage(options, reaction, left):
    table = PlaySession.of(made(options))
    assert health.reduced(table, health.Wound(30), [use_named(table, reaction)], threes)[0] == left


@pytest.mark.parametrize(
    ("options", "steps", "pool", "left"),
    [
        ("Barbarian:15", "use:Rage, use:Rage, use:Persistent Rage", "Rage", 5),
        ("Monk:2", "use:Flurry of Blows, use:Uncanny Metabolism", "Focus", 2),
        ("Sorcerer:5", "use:Font of Magic@3, use:Sorcerous Restoration", "Sorcery points", 2),
        ("Warlock:2 --pick Hex", "cast:Hex, cast:Hex, use:Magical Cunning", "Pact slots", 1),
        ("Warlock:20 --pick Hex", "cast:Hex, cast:Hex, cast:Hex, use:Magical Cunning", "Pact slots", 4),
        ("Druid:6 --pick land", "cast:Speak with Animals@3, use:Natural Recovery", "Level 3 slots", 3),
        ("Druid:6 --pick land", "cast:Speak with Animals@3, use:Free circle spell", "Level 3 slots", 2),
        ("Druid:5 --equip 'Pearl of Power'", "cast:Speak with Animals@3, use:Pearl of Power", "Level 3 slots", 2),
    ],
)
def test_what_comes_back(options, steps, pool, left):
    table = played(options, steps)
    assert table.left(named(table.pools(), pool)) == left


def test_a_human_wakes_inspired():
    assert played("Rogue:1 --ancestry Human", "rest:long").state.inspiration


@pytest.mark.parametrize(
    ("options", "steps", "why"),
    [
        ("Barbarian:1 --class Ranger:1", "use:Rage, cast:Hunter's Mark", "while you rage"),
        ("Barbarian:1 --equip 'Chain Mail'", "use:Rage", "heavy armor"),
        ("Rogue:5", "on:Slow, use:Uncanny Dodge", "slowed"),
    ],
)
def test_refusals(options, steps, why):
    with pytest.raises(RefusedError, match=why):
        played(options, steps)


@pytest.mark.parametrize("variant", FIFTH)
def test_haste_gives_one_more_attack(variant):
    character = played(FIGHTER, "on:Haste", variant).character
    _, steps = turn_steps(character, ["Longsword", "Hasted action", "Longsword", "Hasted action"])
    assert [bool(step.refused) for step in steps] == [False, False, False, True]
    assert (steps[2].attacks, steps[2].disadvantage) == (1, 0)


@pytest.mark.parametrize(("spell", "level", "strikes"), [("Magic Missile", 3, 5), ("Scorching Ray", 3, 4)])
def test_higher_slots_add_strikes(spell, level, strikes):
    use = named(made(f"Sorcerer:5 --pick '{spell}'").spells, spell)
    assert (use.strikes, use.raised_to(level).strikes) == (3, strikes)


def test_arrows_and_potions_are_used_up():
    table = played("Rogue:1 --equip 'Potion of Healing'", "use:Shortbow, use:Potion of Healing")
    carried = {item.entry.id: item.quantity for item in table.character.items}
    assert (carried["arrow"], carried.get("potion-of-healing-common", 0)) == (19, 0)


def test_the_program_can_read_every_recharge():
    entries = (entry for entry in made(FIGHTER).catalog.select(tag_filter("item|talent")) if entry.pack == "srd-2024")
    written = {rule["resource"]["per"] for e in entries for rule in e.source.get("rules", ()) if "resource" in rule}
    assert [per for per in written if not (Recharge(per).period or Recharge(per).after)] == []
