"""Blows, by the numbers of the SRDs' blocks and the variants' rules."""

from dataclasses import replace

import pytest

from nimblebuilder.files import InputError
from nimblebuilder.gm import acting, landing
from nimblebuilder.gm.encounter import with_foes
from nimblebuilder.gm.fight import begin, regenerate
from nimblebuilder.gm.landing import Question
from nimblebuilder.play.session import RefusedError
from nimblebuilder.play.using import UseOptions
from tests.gm.table import Table, fighter, wizard
from tests.helpers import hero, named


@pytest.mark.parametrize(("foe", "taken"), [("Ogre", 8), ("Bugbear", 5), ("Animated Armor", 4)])
def test_light_medium_and_heavy_armor(foe, taken):
    table = Table([fighter()], foe)
    table.act("Bran", "Longsword", 5, 1)
    assert len(table.fight.blows) == 1  # the second swing's 1 is a miss
    table.aim(foe)
    assert table.lost(foe) == taken


def test_a_crit_and_a_vulnerability_ignore_armor():
    table = Table([fighter()], "Animated Armor", "Earth Elemental")
    table.act("Bran", "Longsword", 8, 8, 1, 1)
    table.aim("Animated Armor")
    table.type("Earth Elemental", "5+3 thunder")
    assert (table.lost("Animated Armor"), table.lost("Earth Elemental")) == (20, 16)


@pytest.mark.parametrize(("use", "taken"), [("Longsword", 4), ("Longsword +1", 9)])
def test_only_a_magic_weapon_gets_past_resistance_to_the_nonmagical(use, taken):
    table = Table([fighter("classic", more="--equip 'Longsword +1'")], "Imp")
    table.act("Bran", use, 15, 5, 1)
    table.aim("Imp")
    assert table.lost("Imp") == taken


def test_a_roll_to_hit_is_held_against_each_targets_armor_class():
    table = Table([fighter("six-seconds")], "Ogre", "Bugbear")
    for foe in ("Ogre", "Bugbear"):
        table.act("Bran", "Longsword", 9, 4)  # 15 to hit
        table.aim(foe)
    assert (table.lost("Ogre"), table.lost("Bugbear")) == (7, 0)
    with pytest.raises(RefusedError, match="3 s"):
        table.act("Bran", "Longsword")


def test_an_area_rolls_each_save_and_ignores_armor():
    table = Table([wizard()], "Knight", "Ogre", "Fire Giant")
    table.act("Ash", "Fireball", *[3] * 8)
    table.aim("Knight", "Ogre", "Fire Giant", faces=[13, 15, 1])  # DC 14, and DEX +0 and −1
    assert [table.lost(name) for name in ("Knight", "Ogre", "Fire Giant")] == [24, 12, 0]


def test_a_hero_is_offered_block_once_a_round():
    table = Table([fighter()], "Ogre")
    table.act("Ogre", "Greatclub", 5, 6)
    table.aim("Bran")
    assert landing.question(table.fight) == Question.REACT
    table.react("Block/Dodge")
    table.act("Ogre", "Greatclub", 2, 2)
    table.aim("Bran")
    assert table.lost("Bran") == (15 - 8) + 8 and not table.fight.hits
    assert table["Bran"].session.turn.left(table["Bran"].session.cache.allowance) == 2


def test_shield_turns_a_hit_into_a_miss():
    table = Table([wizard("classic")], "Ogre")
    table.act("Ogre", "Greatclub", 8, 8, 8)  # 14, against AC 12 and then 17
    table.aim("Ash")
    table.react("Shield")
    assert table.lost("Ash") == 0 and table["Ash"].conditions == ["Shield"]


def test_a_multiattack_is_each_of_its_attacks_with_their_own_types():
    table = Table([fighter("classic", more="--ancestry Tiefling")], "Young Red Dragon")
    table.act("Young Red Dragon", "Multiattack", 10, 3, 4, 5, 1, 20, 1, 2, 3, 4)
    bite, claw = table.fight.blows
    assert [(part.total, part.type) for part in bite.parts] == [(13, "piercing"), (5, "fire")]
    assert (claw.is_crit, claw.total) == (True, 16)
    table.aim("Bran")
    assert table.lost("Bran") == 13 + 2


def test_a_hit_calls_for_its_save_and_inflicts_its_condition():
    table = Table([fighter("classic")], "Ghoul")
    table.act("Ghoul", "Claws", 15, 1, 1)
    table.aim("Bran", faces=[4])  # +5, against DC 10
    assert table["Bran"].conditions == ["Paralyzed"]


def test_players_may_roll_their_own_saves():
    table = Table([fighter("classic")], "Hell Hound")
    table.fight = replace(table.fight, players_roll=True)
    table.act("Hell Hound", "Fire Breath", *[3] * 6)
    table.aim("Bran")
    assert landing.question(table.fight) == Question.SAVE
    table.fight = landing.answer_save(table.fight, True, table.roller)
    assert table.lost("Bran") == 9


def test_a_breath_recharges_as_the_turn_starts():
    table = Table([fighter("classic")], "Hell Hound")
    table.to_the_turn_of("Hell Hound")
    table.act("Hell Hound", "Fire Breath")
    table.to_the_turn_of("Hell Hound", 4)
    with pytest.raises(RefusedError):
        table.act("Hell Hound", "Fire Breath")
    table.to_the_turn_of("Hell Hound", 5)
    table.act("Hell Hound", "Fire Breath")
    assert table.fight.blows[0].total == 12


def test_legendary_actions_and_resistance():
    dragon = "Adult Red Dragon"
    table = Table([wizard("classic")], dragon)
    table.to_the_turn_of(dragon)
    table.to_the_turn_of("Ash")
    table.act(dragon, "Wing Attack")
    table.act(dragon, "Tail Attack", 10)
    assert table.fight.blows[0].name == "Tail"
    with pytest.raises(RefusedError):
        table.act(dragon, "Detect")
    table.act("Ash", "Fireball")
    table.aim(dragon, faces=[1])
    assert landing.question(table.fight) == Question.RESIST
    table.fight = landing.answer_resistance(table.fight, True, table.roller)
    assert landing.resistances_left(table[dragon]) == 2
    table.to_the_turn_of(dragon)
    table.act(dragon, "Wing Attack")


def test_a_mage_casts_with_its_slots_its_dc_and_its_level():
    table = Table([fighter("classic")], "Mage")
    assert str(named(acting.uses_of(table["Mage"]), "Fire Bolt").damage) == "2d10"
    table.act("Mage", "Cone of Cold")
    assert (table.fight.blows[0].dc, table.fight.blows[0].half) == (14, True)
    with pytest.raises(RefusedError):
        table.act("Mage", "Cone of Cold")


def test_a_troll_regenerates_if_the_gm_says_so():
    table = Table([fighter("classic")], "Troll")
    table.type("Troll", "25")
    table.to_the_turn_of("Troll")
    assert table.fight.may_regenerate
    table.fight = regenerate(table.fight, True)
    assert table.lost("Troll") == 15


def test_each_of_several_has_its_own_wounds_and_those_who_are_down_have_no_turn():
    table = Table([fighter("classic")], "Goblin", "Goblin")
    table.type("Goblin 1", "9")
    assert (table.lost("Goblin 1"), table.lost("Goblin 2")) == (7, 0)
    with pytest.raises(AssertionError, match="no turn"):
        table.to_the_turn_of("Goblin 1")


@pytest.mark.parametrize(("text", "taken"), [("9", 6), (" 5+4", 5), ("9!", 9), ("9 POI", 6), ("+3", 0)])
def test_a_typed_hit_knows_the_modifier_of_its_weapon(text, taken):
    table = Table([fighter()], "Bugbear")
    table.type("Bugbear", text, "Bran", "Longsword")
    assert table.lost("Bugbear") == taken


@pytest.mark.parametrize(("text", "said"), [("", "Type a letter"), ("z9", "Nobody has"), ("9 f", "short for several")])
def test_a_mistyped_hit_says_why(text, said):
    with pytest.raises(InputError, match=said):
        Table([fighter()], "Bugbear").type("Bugbear", text)


def test_in_rules_light_sides_alternate_and_a_hit_must_be_above_the_armor():
    table = Table([light := hero("--variant rules-light --name Odda --class Fighter --fill --seed 1")], "Toll Goose")
    assert [each.name for each in table.fight.fighters] == ["Odda", "Toll Goose"]
    action = table["Toll Goose"].block.actions[0]
    for more in (0, 1):
        table.act("Toll Goose", action.name, light.stats.get("ac") - action.to_hit + more)
        table.aim("Odda")
        assert table.lost("Odda") == more * action.damage


@pytest.mark.parametrize(("variant", "edition"), [("nimble", "2014"), ("six-seconds", "2024")])
def test_every_monster_can_do_all_that_its_block_has(variant, edition):
    table = Table([fighter(variant, edition)])
    for monster in table.bestiary.monsters:
        joined = with_foes(table.fight, [monster.entry], table.bestiary, table.roller)
        (foe,) = joined.foes
        uses, spells = acting.uses_of(foe), {spell.id for casting in monster.block.casting for spell in casting.spells}
        assert {action.name for action in monster.block.actions} <= {use.written_name for use in uses}
        assert spells <= {use.entry.id for use in uses}, monster.name
        for use in (use for use in uses if use.entry.block):
            fight = acting.act(joined, foe.key, use, table.roller, UseOptions(overrule=True))
            assert fight.blows or not (use.damage or use.action.makes), (monster.name, use.name)


def test_under_nimble_shield_is_taken_with_block():
    """AC 12 blocks 4, and 9 with Shield."""
    table = Table([wizard()], "Ogre")
    table.type("Ash", "12")
    table.react("Shield", "Block/Dodge")
    assert table.lost("Ash") == 3


@pytest.mark.parametrize("variant", ["classic", "six-seconds"])
def test_shield_before_the_first_turn_ends_as_that_starts(variant):
    table = Table([wizard(variant)], "Goblin")
    table.faces = [1, 20]
    table.fight = begin(table.fight, table.roller) if table.fight.fighters[0].is_hero else table.fight
    table.act("Goblin", "Scimitar", 12, 3)  # 16 to hit
    table.aim("Ash")
    table.react("Shield")
    table.to_the_turn_of("Ash")
    assert (table.lost("Ash"), table["Ash"].session.state.active) == (0, ())


def test_shield_is_not_offered_where_it_would_not_help():
    table = Table([wizard("classic")], "Goblin")
    table.act("Goblin", "Scimitar", 13, 3)  # 17 to hit
    table.aim("Ash")
    assert table.lost("Ash") == 5


def test_a_roll_waits_while_another_is_made():
    table = Table([fighter()], "Ogre")
    table.act("Ogre", "Greatclub", 3, 3)
    table.act("Ogre", "Javelin", 2, 2)
    assert [blow.total for blow in table.fight.blows] == [8, 10]
