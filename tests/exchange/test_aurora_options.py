"""Aurora's options. Orla's scores before any increase are 13 12 14 8 15 10, and her level 4 gives WIS +2."""

import pytest

from tests.exchange.other_tools import aurora, from_file
from tests.helpers import named

SUBRACE = '<element type="Sub Race" name="Subrace" registered="ID_SUB_RACE_HILL_DWARF" />'
ATTACK = '<attack name="Clapper" attack="+3 vs AC" damage="1d6+1 bludgeoning" />'


def moved(*increases):
    made = '<element type="Ability Score Improvement" name="Custom Ability Score Increase" registered="{}" />'
    return "".join(made.format(f"ID_WOTC_TCOE_OPTION_CUSTOMIZED_ASI_{each}") for each in increases)


def scores(result):
    return [result.character.stats.get(f"{ability}_score") for ability in ("str", "dex", "con", "wis", "cha")]


@pytest.mark.parametrize(
    ("of_race", "expected"),
    [
        (["CHARISMA_INCREASE_2"], [13, 12, 14, 18, 12]),
        (["STRENGTH_INCREASE_1", "DEXTERITY_INCREASE_1"], [14, 13, 14, 18, 10]),
    ],
)
def test_increases_that_were_moved(of_race, expected):
    """A dwarf's CON +2 goes where the player put it. The subrace keeps its WIS +1."""
    result = from_file(aurora().replace(SUBRACE, moved(*of_race) + SUBRACE).replace(ATTACK, ""))
    assert scores(result) == expected and not result.report.adjusted


def test_a_weapon_uses_the_ability_that_its_row_names():
    row = '<attack name="Clapper" attack="+6 vs AC" damage="1d6+4 bludgeoning" ability="Wisdom" />'
    result = from_file(aurora().replace(ATTACK, row))
    clapper = named(result.character.attacks, "Clapper")
    assert (clapper.to_hit, str(clapper.damage), result.report.adjusted) == (4 + 2, "1d6+4", [])


def test_training_with_a_weapon_that_no_pack_has():
    trained = '<element type="Proficiency" name="Weapon Proficiency (Harbor Pistol)" id="ID_PROFICIENCY_PISTOL" />'
    row = '<attack name="Harbor Pistol" range="30/90" attack="+3 vs AC" damage="1d10+1 piercing" ability="Dexterity" />'
    text = aurora().replace(SUBRACE, SUBRACE + trained).replace(ATTACK, row)
    result = from_file(
        text.replace("</equipment>", '<item name="Harbor Pistol" id="ID_X_WEAPON_PISTOL" /></equipment>')
    )
    pistol = named(result.character.attacks, "Harbor Pistol")
    assert (pistol.to_hit, str(pistol.damage), result.report.adjusted) == (1 + 2, "1d10+1", [])
