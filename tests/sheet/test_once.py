"""Each thing is printed once, with the numbers that the table needs."""

import re

import pytest

from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import FIFTH, classic, entry, filled, hero, with_pack


def text_of(character):
    return as_text(compose(Snapshot(character)))


def line(character, name):
    return next(line for line in text_of(character).splitlines() if re.match(rf" +(\(.*?\) )?{name}\b", line))


def attack_lines(character):
    return text_of(character).partition("ATTACKS")[2].partition("\n\n")[0].splitlines()[1:]


@pytest.mark.parametrize("variant", FIFTH)
def test_attacks_made_another_way_are_printed_once(variant):
    options = "--class Rogue:3 --class Wizard --equip Dagger --equip Dagger --pick Dagger --pick 'True Strike'"
    character = hero(f"--variant {variant} --edition 2024 {options} --pick 'Fire Bolt'")
    text = text_of(character)
    assert [text.count(name) for name in ("True Strike", "Two-Weapon Fighting", "Nick", "Fire Bolt")] == [1, 1, 1, 1]


def test_swings_and_quantities_are_told_apart():
    fighter = classic("--class Fighter:5 --equip Javelin --equip Javelin --equip Javelin")
    assert "2 attacks" in line(fighter, "Javelin") and "3 carried" in line(fighter, "Javelin")
    assert "×" not in line(fighter, "Javelin")


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize(
    ("options", "weapon", "adds"),
    [
        ("--class Barbarian:9 --abilities str=16 --equip Dagger --equip Greataxe", "Greataxe", "Rage +3"),
        ("--class Rogue:5 --abilities dex=16 --equip Club --equip Shortsword", "Shortsword", "Sneak Attack +3d6"),
        ("--class Paladin:2 --abilities str=16 --equip Javelin --equip Longsword", "Longsword", "Divine Smite +2d8"),
    ],
)
def test_the_main_weapon_is_first_and_shows_what_is_added(options, weapon, adds, edition):
    first, *others = attack_lines(classic(f"--edition {edition} {options}"))
    shared = next((line for line in others if "Each weapon above" in line), "")
    assert weapon in first and adds in first + shared


def test_nothing_is_added_where_the_rules_do_not_allow_it():
    assert "Sneak" not in line(classic("--class Rogue:5 --equip Club"), "Club")
    assert "Rage" not in line(classic("--class Barbarian --abilities str=12,dex=16 --equip Rapier"), "Rapier")


def test_pact_spells_are_shown_at_the_level_of_the_slot():
    warlock = classic("--class Warlock:5 --pick 'Hellish Rebuke' --pick 'Hold Person' --pick Shatter")
    under = text_of(warlock).partition("slots, level 3")[2]
    assert all(name in under for name in ("Hellish Rebuke", "Hold Person", "Shatter"))
    assert "4d10 fire" in line(warlock, "Hellish Rebuke") and "4d8" in line(warlock, "Shatter")
    assert "+1 target at this level" in line(warlock, "Hold Person")
    assert {use.name: str(use.damage) for use in warlock.spells}["Hellish Rebuke"] == "2d10"


def test_a_spells_dice_print_though_its_summary_omits_them():
    spell = entry(
        "scald", "spell", level=1, lists=["sorcerer"], damage="3d6", damage_type="fire", summary="Steam rises."
    )
    sorcerer = classic("--class Sorcerer --pick Scald", with_pack(spell))
    assert "3d6 fire Steam rises." in line(sorcerer, "Scald")


def test_there_is_room_for_play():
    wanted = ["Temp HP", "Exhaustion ○○○○○○", "Inspiration ○", "Experience", "Conditions"]
    archer, cleric = text_of(hero("--class Fighter --equip Longbow")), text_of(filled("Cleric", 1))
    assert all(words in archer and words in cleric for words in wanted)
    assert ("Ammunition ___" in archer, "Concentrating" in archer, "Concentrating" in cleric) == (True, False, True)
    assert "Exhaustion" not in text_of(filled("Cleric", 1, variant="rules-light"))
