"""Rules that borrow a weapon's dice, or change how its attack is rolled."""

from fractions import Fraction

import pytest

from nimblebuilder.play import paying, using
from nimblebuilder.play.dice.checks import kept_roll_odds
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.dice.rolls import roll_use
from nimblebuilder.play.session import PlaySession
from tests.helpers import classic, entry, named, with_pack
from tests.play.test_play import left, loaded


def archer(*rules, more=(), options=""):
    library = with_pack(entry("knack", "talent", *rules), *more)
    return classic(f"--class Wizard --abilities dex=16 --equip 'Light Crossbow' --extra Knack {options}", library)


@pytest.mark.parametrize(("own", "damage"), [({}, "1d8+3"), ({"damage": "1d{weapon_die}"}, "1d8")])
def test_an_action_may_use_a_weapons_dice_without_attacking(own, damage):
    action = {"takes": "free", "with": ["weapon", "ranged"], "tags": ["no-attack"], **own}
    use = named(archer({"action": action}).actions, "Knack")
    assert (str(use.damage), use.damage_type, use.to_hit) == (damage, "piercing", None)


def test_further_dice_come_only_with_advantage():
    elf = archer({"for": ["attack-roll"], "modify": {"stat": "advantage_dice", "add": 1}})
    bow = named(elf.attacks, "Light Crossbow")
    assert roll_use(elf, bow, 1, loaded(2, 3, 17, 4))[0].total == 22
    assert [attack_odds(elf, bow, stacks).crit for stacks in (0, 1)] == [Fraction(1, 20), 1 - Fraction(19, 20) ** 3]


def test_the_highest_of_three_with_a_one_rolled_again():
    coin = {1: Fraction(1, 2), 2: Fraction(1, 2)}
    assert kept_roll_odds(coin, 2, rerolls_ones=True) == {1: Fraction(1, 16), 2: Fraction(15, 16)}


def test_a_d20_to_hit_may_count_as_at_least_ten():
    steady = archer({"for": ["attack-roll"], "modify": {"stat": "roll_at_least", "base": 10}})
    bow = named(steady.attacks, "Light Crossbow")
    assert roll_use(steady, bow, 0, loaded(1, 4))[0].total == 15
    assert attack_odds(steady, bow).mean["ac-15"] == Fraction(19, 20) * Fraction(15, 2) + Fraction(12, 20)


def test_a_weapon_may_need_no_ammunition():
    endless = archer({"for": ["weapon"], "reword": {"tags": ["needs-no-ammunition"]}})
    assert paying.ammunition(PlaySession.of(endless), named(endless.attacks, "Light Crossbow")) == ("", None)


def test_another_books_feature_of_the_same_name_pays():
    breath = entry("gem-breath", "talent", {"resource": {"uses": 3, "per": "long-rest"}}, name="Breath Weapon")
    roar = {"action": {"takes": "action", "spends": "1 use", "paid_from": "breath-weapon"}}
    table = PlaySession.of(archer(roar, {"grant": "gem-breath"}, more=[breath]))
    assert left(using.use_it(table, named(table.character.actions, "Knack"), loaded()))["Breath Weapon"] == 2


def test_what_a_spell_does_later_rolls_as_a_spell():
    later = {"action": {"id": "sizzle", "name": "Sizzle", "takes": "free", "damage": "1d4", "damage_type": "acid"}}
    spell = entry("etch", "spell", later, level=0)
    adept = {"for": ["spell", "acid"], "modify": {"stat": "die_at_least", "base": 2}}
    wizard = archer(adept, {"grant": "etch"}, more=[spell])
    assert roll_use(wizard, named(wizard.actions, "Sizzle"), 0, loaded(1))[0].total == 2


@pytest.mark.parametrize(("spell", "total"), [("Ice Storm", 12), ("Magic Missile", 3)])
def test_every_die_of_a_spell_may_count_as_two(spell, total):
    adept = {"for": ["spell"], "modify": {"stat": "die_at_least", "base": 2}}
    wizard = archer(adept, options=f"--extra '{spell}'")
    assert roll_use(wizard, named(wizard.spells, spell), 0, lambda _: 1)[0].total == total


def test_dice_that_are_added_to_a_weapon_have_a_least_of_their_own():
    rules = [{"stat": "damage", "dice": "1d6"}, {"stat": "added_die_at_least", "base": 2}]
    wizard = archer(*({"for": ["weapon"], "modify": rule} for rule in rules))
    assert roll_use(wizard, named(wizard.attacks, "Light Crossbow"), 0, loaded(10, 1, 1))[1].total == 1 + 2 + 3


def test_one_rule_may_change_both_what_a_spell_takes_and_its_range():
    swift = {"for": ["use:spare-the-dying"], "reword": {"takes": "bonus-action", "range": "30 ft"}}
    spell = named(archer(swift, {"grant": "spare-the-dying"}).spells, "Spare the Dying")
    assert (spell.takes.type, spell.range) == ("bonus-action", "30 ft")
