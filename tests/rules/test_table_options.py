"""Extras, scrolls, the table's options, and copies of modules."""

import pytest

from nimblebuilder import editing
from nimblebuilder.builds.store import build_from
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.copying import with_copy
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft
from tests.helpers import LIBRARY, after, choice, classic, hero, messages, named, names

TENS = "--abilities str=10,dex=10,con=10,int=10,wis=14,cha=12"


def scores(character):
    return [character.stats.get(f"{ability.id}_score") for ability in character.abilities]


def offered(character, label):
    return [option.entry.name for option in character.offers.options(choice(character, label))]


def test_extras_of_every_sort():
    extras = "--extra Evasion --extra Bane --extra Stealth --extra Giant --extra Wisdom --extra Longbow"
    wizard = classic(f"--class Wizard {TENS} {extras} --equip Longbow")
    assert "Evasion" in names(wizard.talents) and "Giant" in names(wizard.held("language"))
    assert [wizard.stats.get("skill_stealth"), named(wizard.attacks, "Longbow").to_hit] == [2, 2]
    assert named(wizard.spells, "Bane").find("dc") == 10  # with the wizard's Intelligence
    fighter = classic(f"--class Fighter {TENS} {extras}")
    assert (named(fighter.spells, "Bane").find("dc"), fighter.stats.get("save_wis")) == (12, 4)
    assert build_from(fighter.build.as_json(), "a.json") == fighter.build


def test_an_extra_from_a_missing_pack_is_kept():
    build = build_from({"format": 4, "variant": "classic", "extras": ["gone:boon", "srd-2014:fighter"]}, "a.json")
    found = messages(after(classic(""), build))
    assert any('"gone:boon" is unknown' in message for message in found)
    assert any("Fighter is no feat" in message for message in found) and len(build.as_json()["extras"]) == 2


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_a_scroll_casts_its_spell_with_its_own_numbers(edition):
    scrolls = "--equip 'Scroll of Scorching Ray' --equip 'Scroll of Cone of Cold' --equip 'Spell Scroll (1st)'"
    fighter = classic(f"--edition {edition} --class Fighter:9 {TENS} {scrolls}")
    assert (named(fighter.spells, "Scorching Ray").to_hit, named(fighter.spells, "Cone of Cold").find("dc")) == (5, 17)
    assert "Spell Scroll (1st)" in [item.entry.name for item in fighter.items] and not fighter.meets("count('spell')")


def test_a_feat_at_level_1():
    rogue = classic("--class Rogue --abilities str=13 --module feat-at-level-1=on --pick Grappler")
    assert "Grappler" in names(rogue.talents) and offered(rogue, "Starting feat") == ["Grappler"]


def test_increases_placed_freely():
    free = f"--class Wizard {TENS} --module free-ability-increases=on"
    dwarf = classic(f"{free} --ancestry 'Hill Dwarf' --pick Intelligence --pick Dexterity --pick Intelligence")
    assert scores(dwarf) == [10, 11, 10, 12, 14, 12]
    assert scores(classic(f"{free} --ancestry Human")) == [11, 11, 11, 11, 15, 13]
    assert not messages(classic(f"{free} --ancestry Half-Elf --fill"))
    acolyte = classic(f"{free} --edition 2024 --background Acolyte")
    assert (
        len(offered(acolyte, "Raise two abilities by 1"))
        == len(offered(acolyte, "Raise one of them again, or a third"))
        == 6
    )


def test_a_human_with_a_feat_and_the_newer_feats():
    assert "Gifted Human" not in offered(classic(""), "Ancestry")
    assert offered(classic("--class Fighter:4"), "Ability increase or feat (level 4)") == [
        "Ability Score Improvement",
        "Grappler",
    ]
    modules = "--module human-with-a-feat=on --module newer-feats=on"
    human = classic(
        f"--class Fighter {TENS} {modules} --ancestry 'Variant Human' --pick Alert --pick Strength --pick Wisdom"
    )
    assert (scores(human), human.stats.get("initiative")) == ([11, 10, 10, 10, 15, 12], 2)
    assert not messages(
        classic(f"--class Wizard:19 {modules} --pick 'Magic Initiate' --pick 'Boon of Spell Recall' --fill")
    )


def test_a_books_feat_is_not_taken_for_a_table_option_of_its_name():
    assert BuiltInIndex("2014").feat("Alert") is None


@pytest.mark.parametrize("original", ["nimble-action-points", "nimble-reactions"])
def test_a_copy_of_a_module_serves_for_it(original):
    checked = CheckedDraft(PackDraft.new("Ours", ["fifth-edition"], []), LIBRARY)
    library = CheckedDraft(with_copy(checked, checked.catalog.get(original), "Our Way"), LIBRARY).library
    fighter = hero("--class Fighter --fill --module our-way=on", library)
    assert original not in [module.id for module in fighter.modules]
    assert not fighter.problems and named(fighter.actions, "Block/Dodge").find("cost") == 1
    back = after(fighter, editing.set_module(fighter, fighter.entry(original), True))
    assert back.build.modules == {}
