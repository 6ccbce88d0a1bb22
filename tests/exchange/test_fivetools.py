from functools import cache

import pytest

from nimblebuilder.exchange.fivetools.text import plain
from nimblebuilder.files import InputError
from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import choice, classic, messages, named, slots

SCORES = "--abilities str=14,dex=10,con=10,int=10,wis=16,cha=10"


def thing(name, **fields):
    return {"name": name, "source": "Tide", **fields}


def feature(name, level, *entries):
    return thing(name, className="Tidecaller", classSource="Tide", level=level, entries=list(entries))


LASH = thing(
    "Brine Lash",
    level=1,
    school="V",
    time=[{"number": 1, "unit": "bonus"}],
    range={"type": "point", "distance": {"type": "feet", "amount": 60}},
    components={"v": True},
    duration=[{"type": "instant"}],
    classes={"fromClassList": [{"name": "Tidecaller", "source": "Tide"}]},
    entries=["One creature must succeed on a Dexterity saving throw or take {@damage 3d6} cold damage."],
)
TIDECALLER = thing(
    "Tidecaller",
    hd={"number": 1, "faces": 8},
    proficiency=["wis", "con"],
    spellcastingAbility="wis",
    casterProgression="1/2",
    preparedSpells="<$level$> / 2 + <$wis_mod$>",
    startingProficiencies={"armor": ["light"], "skills": [{"choose": {"from": ["nature", "survival"], "count": 1}}]},
    multiclassing={"requirements": {"wis": 13}},
    optionalfeatureProgression=[{"name": "Shanties", "featureType": ["SH"], "progression": {"2": 1, "9": 2}}],
    classTableGroups=[{"colLabels": ["Surges"], "rows": [[2]] * 4 + [[3]] * 16}],
    classFeatures=[
        "Surge|Tidecaller|Tide|1",
        "Ability Score Improvement|Tidecaller|Tide|4",
        "Extra Attack|Fighter||5",
    ],
)
TIDE = {
    "_meta": {"sources": [{"json": "Tide", "full": "The Tide Book", "abbreviation": "TB"}]},
    "spell": [LASH],
    "class": [TIDECALLER],
    "classFeature": [
        feature(
            "Surge",
            1,
            "As a bonus action, you move 10 feet. You can do so as often as the Surges column shows. "
            "You regain all expended uses when you finish a long rest.",
        )
    ],
    "subclass": [
        thing(
            "Corsair", shortName="Corsair", className="Fighter", subclassFeatures=["Sea Legs|Fighter||Corsair|Tide|3"]
        )
    ],
    "subclassFeature": [
        thing(
            "Sea Legs",
            className="Fighter",
            subclassShortName="Corsair",
            subclassSource="Tide",
            level=3,
            entries=["Your speed increases by 10 feet while you aren't wearing heavy armor."],
        )
    ],
    "optionalfeature": [
        thing("Haul Away", featureType=["SH"], entries=["Sing."]),
        thing("Last Watch", featureType=["SH"], prerequisite=[{"level": 9}], entries=["Hum."]),
    ],
    "race": [
        thing(
            "Crabfolk",
            speed={"walk": 25, "swim": True},
            ability=[{"str": 2}],
            darkvision=60,
            additionalSpells=[{"ability": "wis", "innate": {"3": {"daily": {"1": ["fog cloud"]}}}}],
            entries=[{"name": "Shell", "entries": ["Under all those barnacles, your AC is 17."]}],
        )
    ],
    "background": [thing("Deckhand", skillProficiencies=[{"athletics": True}], entries=["You scrubbed."])],
    "feat": [thing("Steady", savingThrowProficiencies=[{"int": True}], entries=["You keep your head."])],
    "item": [thing("Gaff", baseItem="spear|phb", rarity="rare", bonusWeapon="+2", entries=["A hooked spear."])],
}


def fivetools(data):
    return imported(data, name="tide.json")


@cache
def tides():
    return library_with(fivetools(TIDE))


def test_all_of_it_converts_and_keeps_its_book():
    result = fivetools(TIDE)
    assert not result.text_only and not result.batch.faults
    assert {made.stored["book"] for made in result.entries} == {"The Tide Book"}


def test_a_class_has_its_table_spells_and_options():
    caller = classic(f"--class Tidecaller:5 --pick 'Brine Lash' {SCORES}", tides())
    assert slots(caller) == [4, 2] and caller.stats.get("attacks") == 2
    assert named(caller.resources, "Surge").uses == 3
    assert choice(caller, "Prepared tidecaller spells").count == 2 + 3
    shanties = caller.offers.options(choice(caller, "Shanties (level 2)"))
    assert [option.entry.name for option in shanties if not option.why_not] == ["Haul Away"]
    assert named(caller.spells, "Brine Lash").takes == named(classic("--class Fighter").actions, "Second Wind").takes
    assert messages(classic("--class Tidecaller --fill", tides())) == []


@pytest.mark.parametrize(("armor", "speed"), [("Leather Armor", 40), ("Ring Mail", 30)])
def test_a_subclass_joins_our_class_with_the_rule_in_its_sentence(armor, speed):
    corsair = classic(f"--class Fighter:3 --ancestry Human --pick Corsair --equip '{armor}' {SCORES}", tides())
    assert corsair.stats.get("speed") == speed


def test_a_race_a_background_a_feat_and_an_item():
    options = "--class Fighter:4 --ancestry Crabfolk --background Deckhand --pick Steady --equip Gaff"
    crab = classic(f"{options} {SCORES}", tides())
    stats = {"str_score": 16, "swim_speed": 25, "darkvision": 60, "ac": 17, "skill_athletics": 5, "save_int": 2}
    assert {name: crab.stats.get(name) for name in stats} == stats
    assert named(crab.spells, "Fog Cloud").entry.pack == "srd-2014"
    assert named(crab.attacks, "Gaff").to_hit == 2 + 3 + 2


def test_a_copy_is_resolved_with_its_changes():
    change = {"entries": {"mode": "replaceTxt", "replace": "cold", "with": "fire"}}
    copy = thing("Steam Lash", level=2, _copy={"name": "Brine Lash", "source": "Tide", "_mod": change})
    steam = data_of(fivetools({"spell": [copy, LASH]}), "Steam Lash")
    assert steam["level"] == 2 and "take 3d6 fire damage" in steam["description"]


def test_bad_things_are_named_and_do_not_stop_the_rest():
    circle = thing("Circle", _copy={"name": "Circle", "source": "Tide"})
    orphan = thing("Orphan", _copy={"name": "Gone", "source": "Tide"})
    result = fivetools({"spell": [circle, orphan, thing("Bare"), 7, LASH]})
    assert result.converted == ["Brine Lash"]
    faults = "\n".join(result.batch.faults)
    assert all(words in faults for words in ("copy of itself", '"Gone"', "Bare", "spell 4"))


def test_other_json_is_refused():
    with pytest.raises(InputError, match="not 5etools"):
        fivetools({"shopping": []})


@pytest.mark.parametrize(
    ("tagged", "words"),
    [
        ("{@spell fireball|phb}", "fireball"),
        ("{@item chain mail|phb|a mail shirt}", "a mail shirt"),
        ("{@b {@dc 15} or {@hit 4}}", "DC 15 or +4"),
        ("{@filter wizard spells|spells|class=wizard}", "wizard spells"),
    ],
)
def test_tags_become_plain_words(tagged, words):
    assert plain(tagged) == words


@pytest.mark.parametrize(
    ("sentence", "stat", "value"),
    [
        ("You gain proficiency in Wisdom saving throws.", "save_wis", 3 + 2),
        ("At 4th level, you also have training in Arcana, if you don't already have it.", "skill_arcana", 2),
        ("At 5th level, you gain proficiency in the Arcana skill.", "skill_arcana", 0),
        ("Starting at 5th level, you gain a +1 bonus to AC.", "ac", 14),
        ("You gain a +1 bonus to AC while you are wearing heavy armor.", "ac", 14 + 1),
        ("You gain a +1 bonus to AC while you are wearing light armor.", "ac", 14),
        ("You gain a +1 bonus to AC until the end of your turn.", "ac", 14),
    ],
)
def test_a_sentence_that_always_holds_becomes_a_rule(sentence, stat, value):
    library = library_with(fivetools({"feat": [thing("Knack", entries=[sentence])]}))
    assert classic(f"--class Fighter:4 --pick Knack --equip 'Ring Mail' {SCORES}", library).stats.get(stat) == value


def test_a_companions_increase_is_not_the_characters():
    bond = thing("Bond", entries=["Each spring, the gull can increase one ability score of your choice by 2."])
    assert "rules" not in data_of(fivetools({"feat": [bond]}), "Bond")


def test_a_subclass_of_our_class_does_not_join_a_namesake():
    result = fivetools({**TIDE, "class": [thing("Fighter", hd={"number": 1, "faces": 6})]})
    assert data_of(result, "Corsair")["parent"] == "fighter"
