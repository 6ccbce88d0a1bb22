from fractions import Fraction as F
from itertools import product

import pytest

from nimblebuilder.notation.dice import DiceError, parse_dice
from nimblebuilder.play.dice.checks import band_odds
from nimblebuilder.play.dice.odds import armors, attack_odds
from nimblebuilder.play.dice.primary import primary_odds
from nimblebuilder.play.dice.rolls import roll_primary, roll_use
from tests.helpers import classic, hero, named

ARMORS = armors(hero(""))


@pytest.mark.parametrize(
    ("dice", "stacks", "miss", "crit", "means"),
    [
        ("1d8+3", 0, F(1, 8), F(1, 8), (7.643, 5.393, 5.018)),
        ("1d8+3", 1, F(1, 64), F(15, 64), (9.955, 7.705, 7.033)),
        ("1d4+3", 0, F(1, 4), F(1, 4), (5.333, 3.833, 4.083)),
        ("1d4+3", -1, F(7, 16), F(1, 16), (3.333, 1.833, 2.146)),
        ("1d4+3", -2, F(37, 64), F(1, 64), (2.302, 1.083, 1.380)),
        ("2d6+3", 0, F(1, 6), F(1, 6), (9.450, 7.450, 6.283)),
        ("2d6+3", -1, F(7, 27), F(1, 36), (6.945, 4.806, 3.881)),
        ("2d6+3", 1, F(1, 36), F(7, 27), (12.339, 10.200, 8.626)),
        ("4d6", 0, F(1, 6), F(1, 6), (12.783, 12.783, 8.283)),
        ("1d6−1", 0, F(1, 6), F(1, 6), (3.200, 3.200, 2.533)),
        ("1d4+2d6+3", 0, F(1, 4), F(1, 4), (10.583, 9.083, 7.583)),
    ],
)
def test_the_table_of_odds(dice, stacks, miss, crit, means):
    odds = primary_odds(parse_dice(dice), stacks, ARMORS)
    assert (odds.miss, odds.crit) == (miss, crit)
    assert [float(mean) for mean in odds.mean.values()] == pytest.approx(means, abs=0.00051)


@pytest.mark.parametrize(
    ("count", "sides", "flat", "stacks"), [(3, 4, 2, 2), (3, 4, -7, -2), (2, 3, 0, 3), (4, 2, 1, -1), (1, 4, -9, 0)]
)
def test_odds_agree_with_counting_every_roll(count, sides, flat, stacks):
    rolls, heavy = list(product(range(1, sides + 1), repeat=count + abs(stacks))), 0.0
    for roll in rolls:
        kept = list(roll)
        for _ in range(abs(stacks)):
            kept.remove(min(kept) if stacks > 0 else max(kept))
        total = sum(kept) + flat
        if kept[0] == sides:
            heavy += sum(
                max(0, total + sides * n + face) / sides ** (n + 1) for n in range(60) for face in range(1, sides)
            )
        elif kept[0] > 1:
            heavy += max(0, -(-total // 2))
    assert float(primary_odds(parse_dice(f"{count}d{sides}{flat:+d}"), stacks, ARMORS).mean["heavy"]) == pytest.approx(
        heavy / len(rolls)
    )


@pytest.mark.parametrize(
    "text", ["0d6", "1d1", "1d0", "999999d6", "100d100", "d", "", "5", "1d6-1d4", "1d6 2", "1d" + "9" * 5000]
)
def test_nonsense_dice_are_refused(text):
    with pytest.raises(DiceError):
        primary_odds(parse_dice(text), 0, ARMORS)


def loaded(*faces):
    queue = list(faces)
    return lambda sides: queue.pop(0)


@pytest.mark.parametrize(
    ("dice", "faces", "total", "outcome"),
    [
        ("1d8+3", (8, 8, 1), 20, "crit"),
        ("4d6", (6, 5, 3, 1, 4), 19, "crit"),
        ("4d6", (1, 6, 6, 6), 0, "miss"),
        ("1d4+2d6", (4, 6, 6, 2), 18, "crit"),
    ],
)
def test_the_table_of_rolls(dice, faces, total, outcome):
    roll = roll_primary(parse_dice(dice), 0, loaded(*faces))
    assert (roll.total, roll.outcome, len(roll.dice)) == (total, outcome, len(faces))


def test_a_save_spell_never_explodes():
    cleric = hero("--class Cleric --pick 'Sacred Flame'")
    [roll] = roll_use(cleric, named(cleric.spells, "Sacred Flame"), -1, loaded(8))
    assert (roll.total, roll.outcome) == (8, None)


def test_ties_drop_the_leftmost():
    assert [die.role for die in roll_primary(parse_dice("2d6"), -1, loaded(5, 2, 5)).dice] == [
        "dropped",
        "primary",
        "plain",
    ]


def test_crit_features_and_attacks_that_cannot_crit():
    champion = hero(
        "--ancestry Half-Orc --class Fighter:3 --pick Champion --abilities str=14 --equip Battleaxe --equip Net"
    )
    assert attack_odds(champion, champion.attacks[0]).mean["light"] == F(45, 8) + (8 + F(36, 7) + 3 + F(9, 2) + 2) / 8
    assert attack_odds(champion, named(champion.attacks, "Unarmed Strike")).mean["light"] == F(5 + 6 + 7, 4)
    net = attack_odds(champion, named(champion.attacks, "Net"))
    assert (net.miss, net.mean["light"]) == (F(1, 4), 0)


def test_a_d20_attack():
    fighter = classic("--class Fighter --abilities str=16 --equip Longsword")
    assert attack_odds(fighter, fighter.attacks[0]).mean["ac-15"] == F(10, 20) * F(15, 2) + F(1, 20) * 12
    assert [roll.total for roll in roll_use(fighter, fighter.attacks[0], 1, loaded(3, 20, 2, 7))] == [25, 12]
    light = hero("--variant rules-light --class Wizard --abilities str=2 --equip Sword")
    assert attack_odds(light, light.attacks[0]).mean["armor"] == F(9, 20) * 2  # only above AC 13


@pytest.mark.parametrize(("bonus", "percents"), [(2, [25, 35, 25, 15]), (-1, [40, 35, 25, 0]), (5, [10, 35, 25, 30])])
def test_the_four_bands(bonus, percents):
    assert [chance * 100 for chance in band_odds(hero("--variant rules-light"), bonus).values()] == percents


def test_the_bands_with_advantage():
    assert list(band_odds(hero("--variant rules-light"), 2, 1).values()) == [
        F(25, 400),
        F(119, 400),
        F(145, 400),
        F(111, 400),
    ]
