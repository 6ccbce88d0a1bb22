"""Fight Club's compendiums. The scores are all 10, but for WIS 14."""

from functools import cache

import pytest

from nimblebuilder.files import InputError
from tests.exchange.importing import data_of, imported, library_with
from tests.exchange.typed import COMPENDIUM
from tests.helpers import choice, classic, named, names, slots

SCORES = "--abilities str=10,dex=10,con=10,int=10,wis=14,cha=10"


@cache
def book():
    return imported(COMPENDIUM, name="tide.xml")


def made(options):
    return classic(f"{options} {SCORES}", library_with(book()))


def offered(character, label):
    return names(option.entry for option in character.offers.options(choice(character, label)))


def test_the_report():
    result = book()
    assert result.batch.duplicates == ["Longsword +1", "Elf (High)"]
    assert result.batch.faults == [
        "tide.xml: Mystic: is left out, as it only adds to a class that is in no pack",
        "tide.xml: Gull is left out, as it lacks a name, AC or hit points",
    ]
    assert {made.entry.name: made.unread for made in result.text_only}["Deck Legs"] == ['the modifier "luck +1"']


def test_a_spell():
    spell = data_of(book(), "Salt Lance")
    facts = [spell[field] for field in ("level", "school", "save", "damage", "lists", "book")]
    assert facts == [1, "evocation", "con", "3d8", ["druid", "pilot"], "The Tide Book"]


def test_items():
    hero = made("--class fighter --equip 'Tidal Longsword' --equip 'Shell Coat'")
    sword = next(use for use in hero.attacks if "Tidal" in use.name)
    assert (sword.to_hit, str(sword.damage), hero.stats.get("ac")) == (2 + 2, "1d8+2", 15)
    assert [data_of(book(), "Tidal Longsword")[field] for field in ("price", "rarity", "attunement")] == [
        "125 sp",
        "rare",
        True,
    ]


def test_feats_and_options():
    assert made("--class fighter --extra 'Deck Legs'").stats.get("con_score") == 11
    assert data_of(book(), "Drowned Eyes")["tags"] == ["invocation"]


def test_an_ancestry_and_a_background():
    hero = made("--class fighter --ancestry 'Elf (Sea)' --background 'Ferry Hand'")
    stats = [hero.stats.get(stat) for stat in ("dex_score", "con_score", "speed", "skill_perception", "skill_insight")]
    assert stats == [12, 11, 35, 4, 4]
    assert all(hero.holds(hero.entry(id)) for id in ("resist-cold", "elvish"))
    assert "Free Passage" in names(hero.talents) and "Age" not in names(hero.talents)
    assert "Dice Set" in offered(hero, "Tools") and hero.proficient_with(hero.entry("water-vehicles"))


def test_a_subclass_and_an_optional_feature_of_a_built_in_class():
    assert names(made("--class cleric --pick 'Tide Domain'").spells) == ["Fog Cloud", "Salt Lance"]
    third = made("--class cleric:3 --pick 'Tide Domain'")
    assert "Blur" in names(third.spells) and named(third.actions, "Undertow").takes.type == "bonus-action"
    assert choice(third, "Optional: Second Bell").optional
    assert not [each for each in made("--class fighter:3").choices if "Second Bell" in each.label]


def test_a_whole_class():
    pilot = made("--class Pilot:4 --pick 'Harbor Master'")
    assert (pilot.stats.get("hp"), pilot.stats.get("save_wis"), slots(pilot)) == (8 + 3 * 5, 4, [4, 2])
    assert offered(pilot, "Pilot skills") == ["History", "Nature", "Survival"]
    assert (choice(pilot, "Prepared pilot spells").count, choice(pilot, "Pilot cantrips").count) == (2 + 2, 2)
    assert sorted(offered(pilot, "Prepared pilot spells")) == ["Salt Lance", "Shield"]
    assert (named(pilot.resources, "Soundings").uses, choice(pilot, "Invocations").count) == (2, 2)
    assert [each.level for each in pilot.choices if each.rule.for_any_feat] == [4]


def test_importing_again_changes_nothing():
    again = imported(COMPENDIUM, name="tide.xml", into=book().draft)
    assert again.draft.as_one() == book().draft.as_one()


def test_a_broken_file_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"tide.xml: line 7: is not well-formed"):
        imported(COMPENDIUM.replace("<name>Shield</name>", "<name>Shield</nam>"), name="tide.xml")
