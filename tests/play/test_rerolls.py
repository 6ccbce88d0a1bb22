"""Features that roll dice again. Odds are checked by hand, and against every way in which the dice can fall."""

from fractions import Fraction

import pytest

from nimblebuilder.notation.dice import parse_dice
from nimblebuilder.play import using
from nimblebuilder.play.dice.checks import kept_roll_odds, saving_throw
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.dice.primary import primary_odds
from nimblebuilder.play.dice.rolls import make_check, roll_primary, roll_use
from nimblebuilder.play.dice.weights import Rerolls
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import Turn
from tests.helpers import hero, named
from tests.play.test_play import loaded

FIGHTER = "--class Fighter:5 --abilities str=16 --equip Greatsword --equip Longsword"
GREAT = "--pick 'Great Weapon Fighting'"
SAVAGE = "--edition 2024 --extra 'Savage Attacker'"


def fighter(options, variant="classic"):
    return hero(f"--variant {variant} {FIGHTER} {options}")


def damage(character, weapon, *faces):
    return roll_use(character, named(character.attacks, weapon), 0, loaded(*faces))[-1]


@pytest.mark.parametrize(("edition", "die"), [("2014", Fraction(25, 6)), ("2024", Fraction(4))])
def test_great_weapon_fighting_raises_the_mean_of_each_die(edition, die):
    character = fighter(f"--edition {edition} {GREAT}")
    odds = attack_odds(character, named(character.attacks, "Greatsword"))
    # +6 against AC 15: 9 to 19 hit, and 20 crits.
    assert odds.mean["ac-15"] == Fraction(11, 20) * (2 * die + 3) + Fraction(1, 20) * (4 * die + 3)


def test_great_weapon_fighting_in_a_roll():
    older, newer = fighter(GREAT), fighter(f"--edition 2024 {GREAT}")
    assert damage(older, "Greatsword", 15, 2, 5, 1).total == 1 + 5 + 3  # the new roll stands
    assert damage(newer, "Greatsword", 15, 2, 5).total == 3 + 5 + 3
    assert damage(newer, "Longsword", 15, 1).total == 1 + 3  # in one hand


def test_the_primary_die_settles_a_miss_before_any_reroll():
    character = fighter(GREAT, "nimble")
    assert damage(character, "Greatsword", 1, 6).outcome == "miss"
    rerolled = damage(character, "Greatsword", 2, 4, 6)
    assert (rerolled.outcome, rerolled.total) == ("hit", 6 + 4 + 3)


def test_savage_attacker_keeps_the_higher_of_two_rolls():
    character = fighter(SAVAGE)
    odds = attack_odds(character, named(character.attacks, "Longsword"))
    higher_d8 = Fraction(sum(max(a, b) for a in range(1, 9) for b in range(1, 9)), 64)
    two = [a + b for a in range(1, 9) for b in range(1, 9)]
    higher_2d8 = Fraction(sum(max(a, b) for a in two for b in two), 64**2)
    assert odds.mean["ac-15"] == Fraction(11, 20) * (higher_d8 + 3) + Fraction(1, 20) * (higher_2d8 + 3)
    assert damage(character, "Longsword", 15, 2, 7).total == 7 + 3


def test_savage_attacker_acts_on_one_hit_a_turn():
    table = PlaySession.of(fighter(SAVAGE, "nimble"), Turn())
    sword = named(table.character.attacks, "Longsword")

    def attack(*faces):
        return using.use_it(table, sword, loaded(*faces))

    table = attack(1, 3, 7)  # the first swing misses, so the second has it
    assert [roll.total for roll in table.log[-1].rolls] == [0, 7 + 3]
    table = attack(4, 5, 7)  # rushed: the 5 is dropped, and nothing is rolled twice
    assert [roll.total for roll in table.log[-1].rolls] == [4 + 3]
    table = using.end_turn(table, loaded())
    assert [roll.total for roll in attack(2, 6, 3, 7).log[-1].rolls] == [6 + 3, 3 + 3]


def test_a_halfling_rerolls_a_one():
    halfling = fighter("--ancestry Lightfoot")
    assert make_check(halfling, saving_throw(halfling, halfling.abilities[4]), 0, loaded(1, 14)).total == 14
    assert attack_odds(halfling, named(halfling.attacks, "Longsword")).crit == Fraction(1, 20) + Fraction(1, 400)
    nimble = fighter("--ancestry Lightfoot", "nimble")
    assert attack_odds(nimble, named(nimble.attacks, "Longsword")).miss == Fraction(1, 64)


@pytest.mark.parametrize(("stacks", "keep"), [(1, max), (-1, min)])
def test_of_two_d20s_only_one_is_rerolled(stacks, keep):
    counted = dict.fromkeys(range(1, 21), Fraction(0))
    for first in counted:
        for second in counted:
            low, high = sorted((first, second))
            for again in counted:
                counted[keep(again if low == 1 else low, high)] += Fraction(1, 8000)
    assert kept_roll_odds(dict.fromkeys(counted, Fraction(1, 20)), stacks, rerolls_ones=True) == counted


class NeedsAnotherDie(Exception):
    pass


def every_roll(roll, faces=(), chance=Fraction(1)):
    left = list(faces)

    def roller(sides):
        if not left:
            raise NeedsAnotherDie(sides)
        return left.pop(0)

    try:
        yield roll(roller), chance
    except NeedsAnotherDie as needed:
        [sides] = needed.args
        for face in range(1, sides + 1):
            yield from every_roll(roll, (*faces, face), chance / sides)


@pytest.mark.parametrize("stacks", [-1, 0, 1])
@pytest.mark.parametrize(
    "rerolls", [Rerolls(up_to=2), Rerolls(at_least=3, twice=True), Rerolls(ones=True), Rerolls(up_to=1, ones=True)]
)
def test_primary_odds_agree_with_every_way_that_the_dice_can_fall(rerolls, stacks):
    dice = parse_dice("2d4+1")
    rolls = list(every_roll(lambda roller: roll_primary(dice, stacks, roller, crits=False, rerolls=rerolls)))
    odds = primary_odds(dice, stacks, {"light": lambda on_dice, bonus: on_dice + bonus}, False, rerolls=rerolls)
    assert odds.miss == sum(chance for roll, chance in rolls if roll.outcome == "miss")
    assert odds.mean["light"] == sum(roll.total * chance for roll, chance in rolls)
