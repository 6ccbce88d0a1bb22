import pytest

from nimblebuilder.play.dice.chat import Tabletop, check_formula, use_formula
from nimblebuilder.play.dice.checks import skill_checks
from tests.gm.table import SCORES, fighter
from tests.helpers import hero, named

ROLL20, FOUNDRY = Tabletop


@pytest.mark.parametrize(
    ("weapon", "stacks", "tabletop", "formula"),
    [
        ("Longsword", 0, ROLL20, "/r 1d8! + 3 [Longsword. The first die misses on 1]"),
        ("Greatsword", 0, FOUNDRY, "/r 1d6x + 1d6 + 3 # Greatsword. The first die misses on 1"),
        ("Longsword", -2, FOUNDRY, "/r 3d8kl1x + 3 # Longsword. The first die that is kept misses on 1"),
        (
            "Greatsword",
            1,
            ROLL20,
            "/r 3d6kh2 + 3 [Greatsword. The first die that is kept misses on 1. On 6, add an exploding d6]",
        ),
    ],
)
def test_the_primary_die_explodes(weapon, stacks, tabletop, formula):
    assert use_formula(named(fighter(more="--equip Greatsword").attacks, weapon), tabletop, stacks) == formula


def test_a_d20_and_then_damage():
    bran = fighter("classic", more="--equip Greatsword --pick 'Great Weapon Fighting'")
    lines = use_formula(named(bran.attacks, "Greatsword"), FOUNDRY, 1).splitlines()
    assert lines == ["/r 2d20kh1 + 6 # Greatsword to hit", "/r 2d6r<=2 + 3 # Greatsword: slashing damage"]


def test_a_check():
    wren = hero(f"--variant classic --ancestry 'Lightfoot Halfling' --class Fighter {SCORES} --equip 'Chain Mail'")
    assert check_formula(wren, named(skill_checks(wren), "Stealth"), ROLL20) == "/r 2d20ro<1kl1 + 3 [Stealth]"


@pytest.mark.parametrize("tabletop", Tabletop)
def test_a_name_cannot_roll_or_command(tabletop):
    line = tabletop.line("1d4", "]] [[9d9]] @{hp} %{x|y} #macro\n/w gm <b>")
    assert not set(line.removeprefix("/r 1d4 ")[1:-1]) & set("[]@%{}#/<>\n")
