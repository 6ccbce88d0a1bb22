import re

import pytest

from nimblebuilder import editing
from nimblebuilder.advice.compare import side_by_side
from nimblebuilder.files import InputError
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import (
    CLASSES,
    EDITIONS,
    FIFTH,
    LIBRARY,
    after,
    entry,
    filled,
    hero,
    messages,
    named,
    names,
    with_pack,
)

LEFTOVERS = {
    "nimble": (
        r"attack rolls?|natural 20|to hit\b(?!:)|\+\d+ to spell attacks|Dodge "
        r"action|\bDash\b|bonus.action|as an? (re)?action|Attack action|crit on a \d"
    ),
    "six-seconds": r"Extra Attack|bonus.action|as an? (re)?action|Attack action",
}


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("variant", LEFTOVERS)
def test_no_text_that_the_variant_makes_false(variant, edition):
    texts = [
        as_text(compose(Snapshot(filled(klass, level, edition, variant)))) for klass in CLASSES for level in (5, 20)
    ]
    character = filled("Cleric", 1, edition, variant)
    replaced = ("extra-attacks",) if variant == "six-seconds" else ()
    offered = [
        e
        for e in character.catalog.entries
        if e.kind in ("talent", "spell", "item", "subclass", "class") and e.tags.isdisjoint(replaced)
    ]
    texts += [f"{entry.name.replace('Extra Attack', '')}: {character.plain_summary(entry)}" for entry in offered]
    lines = {line for text in texts for line in text.splitlines()}
    assert sorted(line for line in lines if re.search(LEFTOVERS[variant], line, re.IGNORECASE)) == []


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("variant", LEFTOVERS)
def test_everything_done_in_a_turn_has_a_cost(variant, edition):
    for klass in CLASSES:
        character = filled(klass, 20, edition, variant)
        assert [use.name for use in character.uses if use.find("cost") is None and use.takes.type] == []
        assert variant != "nimble" or all(use.to_hit is None for use in character.uses)


@pytest.mark.parametrize(
    ("options", "name", "ap", "seconds"),
    [
        ("--class Fighter --equip Mace", "Mace", 1, 4),
        ("--class Fighter", "Second Wind", 1, 2),
        ("--class Barbarian", "Rage", 1, 2),
        ("--class Rogue:2", "Cunning Action", 0, 2),
        ("--class Rogue:5", "Uncanny Dodge", 1, 1),
        ("--class Rogue --equip Dagger --equip Dagger", "Two-Weapon Fighting", 0, 2),
        ("--class Wizard --pick 'Fire Bolt'", "Fire Bolt", 1, 4),
        ("--class Wizard --pick Sleep", "Sleep", 2, 4),
        ("--class Wizard --pick Shield", "Shield", 1, 1),
        ("--class Cleric --pick 'Healing Word'", "Healing Word", 1, 2),
        ("--class Wizard --pick Alarm", "Alarm", None, None),
        ("--class Paladin:2", "Divine Smite", 0, 0),
        ("--equip 'Potion of Healing'", "Potion of Healing", 1, 4),
    ],
)
def test_costs(options, name, ap, seconds):
    assert [named(hero(f"--variant {v} {options}").uses, name).find("cost") for v in FIFTH[:2]] == [ap, seconds]


@pytest.mark.parametrize(
    ("options", "block"), [("--equip Plate", 10), ("--abilities dex=14", 4), ("--abilities dex=3", 0)]
)
def test_block(options, block):
    assert hero(options).stats.get("block") == block


@pytest.mark.parametrize(
    ("options", "name", "damage", "crits"),
    [
        ("--class Fighter --abilities str=16", "Unarmed Strike", "1d4+3", 0),
        ("--class Monk --abilities dex=16", "Unarmed Strike", "1d4+3", 1),
        ("--class Fighter --equip Blowgun", "Blowgun", "1d4", 0),
        ("--class Wizard --equip Greataxe", "Greataxe", "1d12", 0),
        ("--class Fighter --equip 'Longsword +1'", "Longsword +1", "1d8+1", 1),
        ("--class Fighter --equip Longbow --pick Archery", "Longbow", "1d8+1", 1),
        ("--class Fighter --equip 'Longbow +3' --pick Archery", "Longbow +3", "1d8+4", 1),
        ("--class Wizard --pick 'Fire Bolt' --equip 'Wand of the War Mage +3'", "Fire Bolt", "1d10+2", 1),
    ],
)
def test_nimble_rulings_on_attacks(options, name, damage, crits):
    use = named(hero(options).attacks, name)
    assert (str(use.damage), use.find("crits")) == (damage, crits)


@pytest.mark.parametrize(("level", "extra"), [(3, 2), (15, 10)])
def test_better_crits_add_proficiency(level, extra):
    assert hero(f"--class Fighter:{level} --pick Champion --equip Mace").attacks[0].find("crit_damage") == extra


def test_six_seconds_features_come_at_level_5_and_replace_extra_attack():
    for klass, feature in (
        ("Barbarian", "Exerted Rage"),
        ("Ranger", "Tactical Momentum"),
        ("Paladin", "Prepared Smite"),
        ("Monk", "Faster Attack"),
    ):
        fourth, fifth = (names(filled(klass, level, variant="six-seconds").talents) for level in (4, 5))
        assert {feature, "Faster Attack"} <= set(fifth) - set(fourth)
        assert "Extra Attack" not in fifth


def test_homebrew_gets_costs_and_wording_from_its_tags():
    trick = entry(
        "trick",
        "item",
        {"action": {"takes": "bonus-action"}},
        {"modify": {"stat": "attacks", "base": 3}},
        summary="Again as a bonus action.",
    )
    nimble, timed = (hero(f"--variant {variant} --equip Trick", with_pack(trick)) for variant in FIFTH[:2])
    assert [
        (use.find("cost"), use.summary) for use in (named(nimble.actions, "Trick"), named(timed.actions, "Trick"))
    ] == [(1, "Again for 1 AP."), (2, "Again for 2 s.")]
    assert timed.attacks[0].find("cost") == 2


def test_modules_mix_and_conflicts_are_explained():
    mixed = hero("--variant six-seconds --module nimble-attacks=on --class Fighter:5 --equip Mace")
    assert (mixed.attacks[0].to_hit, mixed.attacks[0].find("cost")) == (None, 3)
    assert any("Armor Class" in warning for warning in messages(mixed, "warning"))
    assert sum("exclude each other" in m for m in messages(hero("--module six-seconds-time=on"))) == 1
    assert "Heroic reactions needs Action Points. Switch that on, or this off." in messages(
        hero("--module nimble-action-points=off")
    )


def test_a_pack_can_change_a_ruling():
    library = with_pack(entry("any-crit", "ruling", replaces="ruling-untrained-weapons"), requires=["nimble"])
    assert hero("--class Wizard --equip Greataxe", library).attacks[0].find("crits") == 1


def test_switching_variant_loses_no_choice():
    start = character = filled("Paladin", 11, variant="nimble")
    seen = []
    for variant in ("classic", "six-seconds", "nimble"):
        character = after(character, editing.set_variant(character, LIBRARY.variant(variant)))
        seen.append(character)
        assert messages(character) == []
    assert character.build == start.build
    assert dict(side_by_side(seen))["Lay on Hands"] == ["action", "4 s", "1 AP"]
    with pytest.raises(InputError, match="different game"):
        editing.set_variant(character, LIBRARY.variant("rules-light"))
