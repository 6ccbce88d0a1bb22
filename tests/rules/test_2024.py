"""Where the 2024 rules differ. Scores are final: these characters have no background unless one is named."""

import pytest

from nimblebuilder import editing
from nimblebuilder.advice.questions import choice_questions
from nimblebuilder.files import InputError
from nimblebuilder.rules import resolve
from tests.helpers import LIBRARY, after, changed, choice, classic, filled, hero, messages, named, names, slots


def modern(options):
    return classic(f"--edition 2024 {options}")


def test_the_pack_is_whole():
    catalog = LIBRARY.catalog("fifth-edition", "2024")
    species = [entry for entry in catalog.of_kind("ancestry") if not entry.parent]
    feats = [entry for entry in catalog.of_kind("talent") if "feat" in entry.tags]
    assert [len(species), len(feats)] == [9, 17]
    assert [len(catalog.of_kind(kind)) for kind in ("class", "subclass", "spell", "background")] == [12, 12, 339, 17]


@pytest.mark.parametrize(
    ("options", "stat", "value"),
    [
        ("--class Bard:2 --abilities dex=14", "initiative", 2),
        ("--class Bard:2 --abilities dex=14", "skill_stealth", 3),
        ("--class Fighter:5 --background Criminal --abilities dex=14", "initiative", 5),
        ("--class Fighter --ancestry Dwarf --abilities str=12 --equip 'Chain Mail'", "speed", 20),
        ("--class Fighter:5 --ancestry Dwarf", "hp", 34 + 5),
        ("--class Fighter --ancestry 'Wood Elf'", "speed", 35),
        ("--class Fighter --ancestry Drow", "darkvision", 120),
        ("--class Sorcerer:3 --pick 'Draconic Sorcery' --abilities dex=14,cha=16", "ac", 15),
        ("--class Sorcerer:3 --class Fighter:2 --pick 'Draconic Sorcery'", "hp", 14 + 12 + 3),
        ("--class Barbarian:20 --abilities str=20", "str_score", 24),
        ("--class Monk:20 --abilities wis=20", "wis_score", 24),
        ("--class Fighter:5 --class Ranger:5", "attacks", 2),
        ("--class Fighter --background Soldier --abilities str=15 --pick Strength --pick Strength", "str_score", 17),
    ],
)
def test_numbers(options, stat, value):
    assert modern(options).stats.get(stat) == value


@pytest.mark.parametrize(
    ("classes", "expected"),
    [("Paladin:1", [2]), ("Paladin:3 Sorcerer:1", [4, 2]), ("Paladin:5 Fighter:2", [4, 2]), ("Ranger:1 Wizard:1", [3])],
)
def test_half_casters_round_up(classes, expected):
    assert slots(modern(" ".join(f"--class {name}" for name in classes.split()))) == expected


def test_prepared_spells_come_from_the_table_and_not_the_ability():
    for wisdom in (8, 20):
        assert choice(modern(f"--class Cleric:5 --abilities wis={wisdom}"), "Prepared cleric spells").count == 9


def test_a_mastery_shows_only_on_a_mastered_weapon():
    fighter = modern("--class Fighter --pick Greataxe --equip Greataxe --equip Longsword")
    assert "Cleave" in named(fighter.attacks, "Greataxe").summary
    assert "Sap" not in named(fighter.attacks, "Longsword").summary


def test_the_same_name_has_each_edition_s_rule():
    options = "--class Cleric --abilities wis=16 --pick 'Cure Wounds'"
    assert "2d8+3" in named(modern(options).spells, "Cure Wounds").summary
    assert "1d8+3" in named(classic(options).spells, "Cure Wounds").summary


def test_editions_do_not_mix():
    with pytest.raises(InputError, match="no ancestry called"):
        modern("--ancestry Half-Orc")
    strayed = resolve(changed(classic("--class Fighter").build, "edition", "2024"), LIBRARY)
    assert any('its pack "srd-2014" is not in use' in message for message in messages(strayed))


def test_the_variants_replace_2024_features_too():
    paladin = hero("--edition 2024 --variant six-seconds --class Paladin:5")
    assert "Faster Attack" in names(paladin.talents) and "Extra Attack" not in names(paladin.talents)


def test_true_strike_uses_the_casting_ability():
    wizard = modern("--class Wizard:5 --abilities int=18 --pick 'True Strike' --pick Gold --equip Quarterstaff")
    strike = named(wizard.attacks, "True Strike attack")
    assert (strike.to_hit, str(strike.damage), strike.takes.type) == (7, "1d6+1d6+4", "action")


@pytest.mark.parametrize(("level", "secrets"), [(9, False), (10, True), (12, True)])
def test_a_bard_swaps_one_spell_a_level_and_from_the_wider_lists_with_magical_secrets(level, secrets):
    bard = filled("Bard", level, "2024")
    (swap,) = [asked for asked in bard.choices if asked.among]
    bard = after(bard, editing.pick(bard, swap, swap.among[0]))
    spells = next(question for question in choice_questions(bard) if question.title == "Bard spells")
    shield = bard.catalog.named("Shield", "spell")
    assert (shield in [option.entry for option in spells.options() if not option.why_not]) == secrets
    assert not bard.offers.offers(choice(bard, "Bard spells (level 9)"), shield)
    if secrets:
        bard = after(bard, spells.pick(shield))
        assert "Shield" in names(bard.spells) and not messages(bard)
