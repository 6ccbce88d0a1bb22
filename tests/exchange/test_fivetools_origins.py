"""5etools' copies, versions, subraces, prerequisites and added spells, from books of our own."""

import pytest

from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import choice, classic, messages, named, names

SCORES = "--abilities str=10,dex=10,con=10,int=10,wis=14,cha=10"


def thing(name, **fields):
    return {"name": name, "source": "Tide", **fields}


def trait(name, text, **fields):
    return {"type": "entries", "name": name, "entries": [text], **fields}


def read(**lists):
    return imported({"_meta": {"sources": [{"json": "Tide", "full": "The Tide Book"}]}, **lists}, name="tide.json")


def made(options, **lists):
    return classic(f"{options} {SCORES}", library_with(read(**lists)))


def copy_with(*changes):
    return thing("Heron", _copy={"name": "Gull", "source": "Tide", "_mod": {"entries": list(changes)}})


GULL = thing("Gull", entries=["One gull.", trait("Beak", "It pecks."), "Last."])


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({"mode": "appendArr", "items": "New."}, ["One gull.", "Beak. It pecks.", "Last.", "New."]),
        ({"mode": "appendIfNotExistsArr", "items": ["Last."]}, ["One gull.", "Beak. It pecks.", "Last."]),
        ({"mode": "prependArr", "items": "New."}, ["New.", "One gull.", "Beak. It pecks.", "Last."]),
        ({"mode": "insertArr", "index": 2, "items": "New."}, ["One gull.", "Beak. It pecks.", "New.", "Last."]),
        ({"mode": "removeArr", "names": "Beak"}, ["One gull.", "Last."]),
        ({"mode": "replaceArr", "replace": "Beak", "items": "New."}, ["One gull.", "New.", "Last."]),
        ({"mode": "replaceArr", "replace": {"index": 0}, "items": "New."}, ["New.", "Beak. It pecks.", "Last."]),
        (
            {"mode": "replaceTxt", "replace": "PECKS", "with": "stabs", "flags": "i"},
            ["One gull.", "Beak. It stabs.", "Last."],
        ),
    ],
)
def test_a_copy_with_changes(change, lines):
    assert data_of(read(feat=[GULL, copy_with(change)]), "Heron")["description"].splitlines() == lines


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"mode": "scalarAddDc"}, "scalarAddDc"), ({"mode": "replaceTxt", "replace": "(a+)+", "with": ""}, "pattern")],
)
def test_a_change_that_is_not_read_is_named(change, reason):
    result = read(feat=[GULL, copy_with(change)])
    assert names(made.entry for made in result.entries) == ["Gull"] and reason in result.batch.faults[0]


def test_versions_are_filled_in_from_their_template():
    template = {
        "name": "Eelkin ({{Water}})",
        "source": "Tide",
        "_mod": {"entries": {"mode": "appendArr", "items": trait("Home", 'You know the "{{water}}" ways.')}},
    }
    each = [{"_variables": {"water": "River"}, "resist": ["cold"]}, {"_variables": {"water": "Deep\\Sea"}, "speed": 25}]
    race = thing("Eelkin", speed=30, entries=[], _versions=[{"_abstract": template, "_implementations": each}])
    assert data_of(read(race=[race]), "Eelkin (Deep\\Sea)")["description"] == 'Home. You know the "Deep\\Sea" ways.'
    assert made("--class Fighter --ancestry 'Eelkin (Deep\\Sea)'", race=[race]).stats.get("speed") == 25


SELKIE = thing(
    "Selkie",
    speed=30,
    ability=[{"con": 2}],
    entries=[trait("Pelt", "You have resistance to cold damage."), trait("Song", "Seals heed you.")],
)


def subrace(name, race="Selkie", source="Tide", **fields):
    return thing(name, raceName=race, raceSource=source, **fields)


def test_a_subrace_adds_to_its_race():
    selkie = made(
        "--class Fighter --ancestry 'Selkie (Harbor)'", race=[SELKIE], subrace=[subrace("Harbor", ability=[{"cha": 1}])]
    )
    assert [selkie.stats.get(stat) for stat in ("con_score", "cha_score")] == [12, 11]
    assert {"Pelt", "Song"} <= set(names(selkie.talents))


def test_a_subrace_that_overwrites_is_an_ancestry_of_its_own():
    lost = subrace(
        "Peltless",
        ability=[{"dex": 2}],
        overwrite={"ability": True},
        entries=[trait("Longing", "You dream of water.", data={"overwrite": "Pelt"})],
    )
    selkie = made("--class Fighter --ancestry 'Selkie (Peltless)'", race=[SELKIE], subrace=[lost])
    assert [selkie.stats.get(stat) for stat in ("con_score", "dex_score")] == [10, 12]
    assert {"Pelt", "Song", "Longing"} & set(names(selkie.talents)) == {"Song", "Longing"}


def test_a_variant_of_a_built_in_ancestry_keeps_what_it_does_not_replace():
    salt = subrace(
        "Saltblood",
        "Tiefling",
        "PHB",
        ability=[{"wis": 2}],
        entries=[trait("Brine", "You taste of salt.", data={"overwrite": "Infernal Legacy"})],
    )
    tiefling = made("--class Fighter --ancestry 'Tiefling (Saltblood)'", subrace=[salt])
    assert [tiefling.stats.get(stat) for stat in ("wis_score", "cha_score", "darkvision")] == [16, 10, 60]
    assert tiefling.spells == ()


def test_a_subrace_without_its_race_is_named():
    assert (
        'its race, "Kelpie", is in no pack' in read(race=[SELKIE], subrace=[subrace("Loch", "Kelpie")]).batch.faults[0]
    )


@pytest.mark.parametrize(
    ("prerequisite", "meets", "fails"),
    [
        ({"level": 4}, "--class Fighter:4", "--class Fighter:3"),
        ({"spellcasting": True}, "--class Wizard --pick Light", "--class Fighter"),
        ({"proficiency": [{"armor": "heavy"}]}, "--class Fighter", "--class Wizard"),
        ({"race": [{"name": "dwarf"}]}, "--class Monk --ancestry 'Hill Dwarf'", "--class Monk --ancestry Human"),
        ({"pact": "Blade"}, "--class Warlock:3 --pick 'Pact of the Blade'", "--class Warlock:3"),
        ({"ability": [{"wis": 15}, {"str": 11}]}, "--class Monk --ancestry Human", "--class Monk"),
    ],
)
def test_prerequisites(prerequisite, meets, fails):
    feat = thing("Sea Legs", prerequisite=[prerequisite], entries=["You keep your feet."])
    able, unable = (made(options, feat=[feat]) for options in (meets, fails))
    assert able.unmet(able.catalog.named("Sea Legs", "talent")) == ""
    assert unable.unmet(unable.catalog.named("Sea Legs", "talent")).startswith("It needs")


def test_a_prerequisite_that_cannot_be_checked_is_reported():
    [feat] = read(feat=[thing("Sea Legs", prerequisite=[{"other": "A year at sea"}], entries=["Steady."])]).text_only
    assert feat.unread == ['the prerequisite "A year at sea"'] and "requires" not in feat.stored


def test_a_race_chooses_its_scores_its_spell_and_the_ability_for_it():
    spells = {"ability": {"choose": ["int", "wis"]}, "known": {"1": [{"choose": "level=0|class=Druid|school=C"}]}}
    race = thing("Tidekin", ability=[{"choose": {"from": ["str", "con"], "amount": 2}}], additionalSpells=[spells])
    picks = "--pick 'Constitution +2' --pick Wisdom --pick 'Poison Spray'"
    tidekin = made(f"--class Fighter --ancestry Tidekin {picks}", race=[race])
    assert (tidekin.stats.get("con_score"), named(tidekin.spells, "Poison Spray").find("dc")) == (12, 8 + 2 + 2)
    offered = tidekin.offers.options(choice(tidekin, "Tidekin cantrip"))
    assert {option.entry.name for option in offered} == {"Poison Spray", "Produce Flame"}
    assert not [message for message in messages(tidekin) if "Tidekin" in message]


def test_free_casts_follow_the_proficiency_bonus():
    spells = {"ability": "wis", "innate": {"3": {"daily": {"pb": ["fog cloud"]}}}}
    race = thing("Tidekin", additionalSpells=[spells])
    young, grown = (made(f"--class Fighter:{level} --ancestry Tidekin", race=[race]) for level in (2, 5))
    assert (young.spells, named(grown.resources, "Fog Cloud").uses) == ((), 3)
