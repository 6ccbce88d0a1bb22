"""5etools' defenses, speeds, spells by slot, items with a base, and the shapes of older files."""

import pytest

from tests.exchange.importing import data_of
from tests.exchange.test_fivetools_origins import made, read, thing, trait
from tests.helpers import choice, named, names

SELKIE = "--class fighter --ancestry Selkie"


def held(character):
    return {each.entry.id for each in character.holdings}


def test_defenses_are_given_or_chosen():
    race = thing("Selkie", resist=["cold", {"choose": {"from": ["acid", "fire"]}}], immune=["poison"])
    hero = made(SELKIE, race=[race | {"conditionImmune": ["disease"], "vulnerable": ["thunder"]}])
    assert {"resist-cold", "immune-poison", "immune-disease", "vulnerable-thunder"} <= held(hero)
    assert names(option.entry for option in hero.offers.options(choice(hero, "Resistance"))) == ["acid", "fire"]


def test_a_resistance_that_holds_only_sometimes_is_named():
    feat = thing("Wet Skin", entries=["Damp."], resist=[{"resist": ["fire"], "note": "in water"}])
    assert read(feat=[feat]).entries[0].unread == ["its resistance"]


@pytest.mark.parametrize(
    ("text", "resists"),
    [("It is warm to wear.", True), ("As an action, you gain resistance to cold for 1 hour.", False)],
)
def test_an_items_resistance(text, resists):
    cloak = thing("Seal Cloak", rarity="rare", resist=["cold"], entries=[text])
    assert ("resist-cold" in held(made("--class fighter --equip 'Seal Cloak'", item=[cloak]))) == resists


def test_a_conditional_speed_leaves_the_others():
    speed = {"walk": 35, "swim": 20, "fly": {"number": 30, "condition": "(while it rains)"}, "canHover": True}
    lists = {"race": [thing("Selkie", speed=speed)]}
    assert [made(SELKIE, **lists).stats.get(stat) for stat in ("speed", "swim_speed", "fly_speed")] == [35, 20, 0]
    shown = [rule["show"] for rule in data_of(read(**lists), "Selkie")["rules"] if "show" in rule]
    assert {"in": "senses", "label": "Fly", "text": "30 ft, while it rains"} in shown


@pytest.mark.parametrize(
    ("klass", "spells"),
    [("fighter:3", ["Light"]), ("cleric:1", ["Light", "Shield"]), ("warlock:3", ["Light", "Shield", "Blur"])],
)
def test_spells_that_come_with_a_level_of_slot(klass, spells):
    race = thing("Selkie", additionalSpells=[{"known": {"_": ["light#c"], "s1": ["shield"], "s2": ["blur"]}}])
    assert names(made(f"--class {klass} --ancestry Selkie", race=[race]).spells) == spells


@pytest.mark.parametrize(
    ("own", "damage", "kind"),
    [
        ({}, "1d8", "slashing"),
        ({"dmg1": "1d8", "dmgType": "S"}, "1d8", "slashing"),
        ({"dmg1": "2d6", "dmgType": "C"}, "2d6", "cold"),
    ],
)
def test_a_weapon_with_a_base_keeps_its_own_dice_and_the_bases_training(own, damage, kind):
    blade = thing("Ice Blade", baseItem="longsword|phb", type="M", rarity="rare", **own)
    use = named(made("--class rogue --equip 'Ice Blade'", item=[blade]).attacks, "Ice Blade")
    assert (str(use.damage), use.damage_type, use.to_hit) == (damage, kind, 2)


def test_armor_with_a_base_keeps_its_own_class():
    mail = thing("Pearl Mail", baseItem="chain mail|phb", type="HA", ac=19, rarity="rare")
    hero = made("--class fighter --equip 'Pearl Mail'", item=[mail])
    assert (hero.stats.get("ac"), hero.stats.get("speed")) == (19, 30)


def test_subraces_that_name_their_race_as_an_object_or_are_inside_it():
    apart = thing("Reef", race={"name": "Dwarf", "source": "PHB"}, speed=35)
    assert made("--class fighter --ancestry 'Dwarf (Reef)'", subrace=[apart]).stats.get("speed") == 35
    whole = thing("Selkie", speed=30, subraces=[{"name": "Deep", "darkvision": 120}])
    assert made("--class fighter --ancestry 'Selkie (Deep)'", race=[whole]).stats.get("darkvision") == 120


def test_subclasses_and_features_inside_a_class():
    features = [[{"name": "Sea Legs", "entries": ["Steady."]}], [{"name": "Calling", "gainSubclassFeature": True}]]
    features += [[], [{"name": "Calling feature", "gainSubclassFeature": True}]]
    groups = [
        [{"name": "Pilot", "entries": ["You steer.", trait("Soundings", "Deep.")]}],
        [{"entries": [trait("Stars", "High.")]}],
    ]
    sailor = thing(
        "Sailor", hd={"faces": 8}, classFeatures=features, subclasses=[{"name": "Pilot", "subclassFeatures": groups}]
    )
    for level, expected in ((2, ["Sea Legs", "Soundings"]), (4, ["Sea Legs", "Soundings", "Stars"])):
        assert sorted(names(made(f"--class Sailor:{level} --pick Pilot", **{"class": [sailor]}).talents)) == expected
