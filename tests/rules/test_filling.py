"""What is chosen for the player is what a player would choose."""

import random

import pytest

from nimblebuilder.advice.hints import a_name
from nimblebuilder.advice.making import make_party, on_offer
from nimblebuilder.cli.shared import blank_character
from tests.helpers import CLASSES, EDITIONS, FIFTH, LIBRARY, classic, entry, hero, messages, names, with_pack

MAIN = dict(
    zip(CLASSES, ["str", "cha", "wis", "wis", "str", "dex", "str", "dex", "dex", "cha", "cha", "int"], strict=True)
)
STAPLES = {
    "Bard": {"Vicious Mockery", "Healing Word"},
    "Cleric": {"Sacred Flame", "Healing Word", "Spirit Guardians"},
    "Druid": {"Produce Flame", "Healing Word"},
    "Paladin": {"Bless"},
    "Ranger": {"Hunter's Mark"},
    "Sorcerer": {"Fire Bolt", "Shield", "Fireball"},
    "Warlock": {"Eldritch Blast"},
    "Wizard": {"Fire Bolt", "Shield", "Fireball"},
}


def worn(character):
    return {item.entry.name for item in character.items if item.equipped}


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("klass", CLASSES)
def test_picks_fit_one_another(klass, edition):
    for seed in range(4):
        made = classic(f"--edition {edition} --class {klass}:12 --fill --seed {seed}")
        held = {each.entry.name for each in made.holdings}
        assert (messages(made), made.stats.get(f"{MAIN[klass]}_score")) == ([], 20)
        assert STAPLES.get(klass, set()) <= set(names(made.spells))
        assert "Shield" in worn(made) or not (held & {"Dueling", "Protection"} or klass == "Paladin")
        assert "Greatsword" in worn(made) or "Great Weapon Fighting" not in held
        assert "Armor of Shadows" not in held or not any("Armor" in name for name in worn(made))


@pytest.mark.parametrize("seed", range(5))
def test_a_2014_fighter_takes_the_shield(seed):
    assert "Shield" in worn(classic(f"--class Fighter --fill --seed {seed}"))


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_rest_is_chosen_to_fit_the_players_own_picks(edition):
    def made(options):
        return classic(f"--edition {edition} {options} --fill --seed 1")

    heavy, archer = made("--class Fighter --pick 'Great Weapon Fighting'"), made("--class Fighter --pick Archery")
    assert "Greatsword" in worn(heavy) and "Shield" not in worn(heavy) and "Longbow" in worn(archer)
    warlock = made("--class Warlock:2 --pick 'Armor of Shadows'")
    assert warlock.stats.get("ac") == 13 + warlock.stats.get("dex")


def test_homebrew_gives_hints_and_names_too():
    hints = {"first": ["protection"], "avoid": ["shield"], "names": ["Moss"]}
    library = with_pack(entry("bog-folk", "ancestry", suggest=hints))
    made = hero("--ancestry 'Bog Folk' --class Barbarian --equip Shield --fill --seed 1", library)
    assert "Shield" in worn(made)  # as the player said
    assert a_name(made, random.Random(1)) == "Moss" != a_name(made, random.Random(1), ["Moss"])


@pytest.mark.parametrize(
    ("variant", "edition"), [*zip(FIFTH, ["2014", "2024", "2014"], strict=True), ("rules-light", "")]
)
def test_a_party_is_named_different_and_legal(variant, edition):
    party = [*make_party(blank_character(LIBRARY, variant, edition), 8, 3, random.Random(1))]
    assert [(each.level, messages(each)) for each in party] == [(3, [])] * 8
    for trait in (lambda c: c.name, lambda c: c.classes(), lambda c: c.ancestry):
        assert len(set(filter(None, map(trait, party)))) == 8


def test_a_party_takes_nothing_from_a_playtest():
    trial = entry("trial", "class", book="Draft", hit_die=8)
    library = with_pack(trial, books=[{"name": "Draft", "playtest": True}], format=2)
    blank = blank_character(library, "nimble")
    assert "Trial" in names(on_offer(blank, "class"))
    assert len({each.classes() for each in make_party(blank, 13, 1, random.Random(1))}) == 12


@pytest.mark.parametrize("seed", range(5))
def test_a_cleric_takes_a_crossbow_and_not_a_second_mace(seed):
    assert {"Mace", "Light Crossbow"} <= set(
        names(classic(f"--class Cleric --ancestry Human --fill --seed {seed}").attacks)
    )


def test_a_paladins_shield_comes_with_no_two_handed_weapon():
    for seed in range(20):
        made = classic(f"--class Paladin --fill --seed {seed}")
        assert "Shield" in worn(made) and messages(made, "note") == []
