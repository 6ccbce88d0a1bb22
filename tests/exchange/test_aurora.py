from functools import cache
from pathlib import Path

import pytest

from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build
from nimblebuilder.files import InputError
from tests.exchange.aurora import CRABFOLK, HARDY, TIDE_BOOK, book, element, grant, rules, sheet, stat
from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import FIFTH, LIBRARY, choice, classic, hero, messages, named, names, slots

SCORES = "--abilities str=14,dex=10,con=10,int=10,wis=16,cha=10"


def aurora(*texts, **more):
    return imported(*texts, name="tide.xml", **more)


@cache
def tides():
    return library_with(aurora(TIDE_BOOK))


def offered(character, label):
    return {option.entry.name for option in character.offers.options(choice(character, label)) if not option.why_not}


def test_a_race_gives_its_scores_speed_and_armor():
    crab = classic(f"--class Fighter --ancestry Crabfolk {SCORES}", tides())
    assert [crab.stats.get(name) for name in ("str_score", "speed", "ac")] == [16, 25, 17]


@pytest.mark.parametrize(
    ("level", "uses", "line"), [(3, 2, "Add 2 to a roll. DC 12."), (7, 3, "Add 4 to a roll. DC 13.")]
)
def test_a_subclass_joins_our_class_and_its_numbers_are_filled_in(level, uses, line):
    corsair = classic(f"--class Fighter:{level} --pick Corsair {SCORES}", tides())
    swagger = named(corsair.actions, "Swagger")
    assert (swagger.summary, swagger.takes) == (line, named(corsair.actions, "Second Wind").takes)
    assert named(corsair.resources, "Swagger").uses == uses
    assert sum(asked.count for asked in corsair.choices if asked.title.startswith("Trick")) == (1 if level == 3 else 2)


def test_a_selection_offers_what_supports_it_and_meets_its_requirements():
    third, seventh = (classic(f"--class Fighter:{n} --pick Corsair {SCORES}", tides()) for n in (3, 7))
    assert offered(third, "Trick (level 3)") == {"Parry", "Feint"}
    assert offered(seventh, "Trick (level 7)") == {"Parry", "Feint", "Keelhaul"}


def test_a_class_casts_from_its_own_table_and_list_with_our_spells_linked():
    caller = classic(f"--class Tidecaller:4 {SCORES}", tides())
    assert slots(caller) == [3, 1] and caller.stats.get("hp") == 8 + 3 * 5
    assert choice(caller, "Prepared tidecaller spells").count == 3 + 2
    assert offered(caller, "Prepared tidecaller spells") == {"Brine Lash", "Fog Cloud", "Shield"}
    assert sorted(aurora(TIDE_BOOK).batch.duplicates) == ["Fog Cloud", "Shield"]


def test_multiclassing_has_its_prerequisite_its_own_training_and_shared_slots():
    both = classic(f"--class Sorcerer:2 --class Tidecaller:3 {SCORES}", tides())
    assert slots(both) == [4, 3, 2]
    assert both.stats.get("save_wis") == 3
    assert classic(f"--class Tidecaller {SCORES}", tides()).stats.get("save_wis") == 5
    unwise = classic(f"--class Fighter --class Tidecaller {SCORES.replace('16', '12')}", tides())
    assert any("Wisdom 13" in message for message in messages(unwise))


def test_a_feat_changes_its_stat():
    assert classic(f"--class Fighter:4 --pick 'Sea Hardy' {SCORES}", tides()).stats.get("hp") == 10 + 3 * 6 + 4


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize("variant", FIFTH)
def test_a_filled_character_is_whole_even_where_the_pack_is_missing(edition, variant):
    library = library_with(aurora(TIDE_BOOK, edition=edition))
    options = f"--class Tidecaller:3 --ancestry Crabfolk --pick 'Brine Lash' {SCORES.replace('16', '12')} --fill"
    character = hero(f"--variant {variant} --edition {edition} {options}", library)
    elsewhere = open_build(with_homebrew(character), LIBRARY, Path("crab.json")).character
    assert messages(character) == messages(elsewhere) == []
    assert "Brine Lash" in names(elsewhere.spells)


def test_what_cannot_be_converted_is_listed_and_the_rest_of_the_entry_works():
    odd = element("Odd", "Feat", "ID_ODD", sheet("Odd.") + rules(stat("hp", "moon:phase"), stat("initiative", 2)))
    result = aurora(book(odd, HARDY))
    assert result.converted == ["Sea Hardy"] and "moon:phase" in result.text_only[0].unread[0]
    assert data_of(result, "Odd")["rules"] == [{"modify": {"stat": "initiative", "add": 2}}]


def test_features_that_grant_each_other_do_not_loop():
    first = element("First", "Feat", "ID_A", sheet("A.") + rules(grant("Feat Feature", "ID_B")))
    second = element("Second", "Feat Feature", "ID_B", sheet("B.") + rules(grant("Feat", "ID_A")))
    library = library_with(aurora(book(first, second)))
    assert messages(classic("--class Fighter:4 --pick First --fill", library)) == []


def test_one_bad_file_or_element_does_not_stop_the_rest():
    result = aurora("<elements>\n<element></elements>", book('<element name="Nameless"/>', *CRABFOLK))
    assert "Crabfolk" in result.converted
    assert "tide.xml" in result.batch.faults[0] and "line 2" in result.batch.faults[0]
    assert "Nameless" in result.batch.faults[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE e [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><elements>&b;</elements>', "entities"),
        ("<elements>" + "<p>" * 100 + "</p>" * 100 + "</elements>", "limit of 60 levels"),
        ("<elements>" + "<p/>" * 300_001 + "</elements>", "limit of 300,000 tags"),
        ("<elements><element", "not well-formed"),
        ("<character/>", "neither Aurora's elements nor"),
    ],
    ids=["entities", "deep", "long", "cut short", "other"],
)
def test_bad_xml_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        aurora(text)


def test_untidy_xml_gives_the_same_pack():
    untidy = "\ufeff\n" + TIDE_BOOK.replace("\n", "\r\n").replace('type="Race"', 'TYPE=" race "').replace(
        "ID_TRAIT", "id_trait", 1
    )
    assert aurora(untidy).draft.as_one() == aurora(TIDE_BOOK).draft.as_one()


def test_importing_again_updates_a_character():
    first = aurora(TIDE_BOOK)
    build = with_homebrew(classic("--class Fighter --ancestry Crabfolk", library_with(first)))
    again = aurora(TIDE_BOOK.replace('value="25"', 'value="20"'), into=first.draft)
    assert len(again.draft.entries) == len(first.draft.entries)
    assert open_build(build, library_with(again), Path("crab.json")).character.stats.get("speed") == 20


def test_the_feature_that_was_not_picked_comes_later():
    ebb, flow = (element(name, "Archetype Feature", f"ID_{name.upper()}", sheet("Sail.")) for name in ("Ebb", "Flow"))
    both = rules(
        '<select type="Archetype Feature" name="Tide" supports="ID_EBB|ID_FLOW" level="3"/>',
        grant("Archetype Feature", "ID_EBB", 'level="7" requirements="ID_FLOW"'),
        grant("Archetype Feature", "ID_FLOW", 'level="7" requirements="ID_EBB"'),
    )
    pilot = element("Pilot", "Archetype", "ID_PILOT", f"<supports>Martial Archetype</supports>{both}")
    character = classic("--class Fighter:7 --pick Pilot --fill", library_with(aurora(book(pilot, ebb, flow))))
    assert messages(character) == [] and {"Ebb", "Flow"} <= {held.entry.name for held in character.holdings}


def test_a_body_with_claws_and_no_room_for_armor():
    claws = "A nip is an unarmed strike, and deals 1d6 plus your Strength modifier slashing damage."
    texts = {"Pincers": claws, "Wide": "You can't wear armor.", "Scuttle": "As a bonus action, you move 5 feet."}
    traits = [element(n, "Racial Trait", f"ID_{n}", f"<description><p>{t}</p></description>") for n, t in texts.items()]
    race = element("Crabfolk", "Race", "ID_CRAB", rules(*(grant("Racial Trait", f"ID_{name}") for name in texts)))
    crab = classic(f"--class Paladin --ancestry Crabfolk {SCORES}", library_with(aurora(book(race, *traits))))
    pincers = named(crab.attacks, "Pincers")
    assert (pincers.to_hit, str(pincers.damage), pincers.damage_type) == (4, "1d6+2", "slashing")
    assert [item.equipped for item in crab.items if item.entry.name == "Chain Mail"] == [0]
    assert named(crab.actions, "Scuttle").takes == named(classic("--class Fighter").actions, "Second Wind").takes


def test_a_fighting_style_is_offered_only_to_its_classes():
    def style(name, classes, source):
        return element(name, "Class Feature", f"ID_{name}", f"<supports>Fighting Style, {classes}</supports>", source)

    asks = rules('<select type="Class Feature" name="Fighting Style" supports="Fighting Style, Paladin"/>')
    core = "Player’s Handbook"
    paladin = element("Paladin", "Class", "ID_PALADIN", asks, core)
    library = library_with(aurora(book(paladin, style("Dueling", "Paladin", core), style("Zeal", "Paladin", "Tide"))))
    assert "Zeal" in offered(classic("--class Paladin:2", library), "Fighting style (level 2)")
    assert "Zeal" not in offered(classic("--class Fighter", library), "Fighting style")


def test_an_option_that_is_named_after_an_ability_is_printed_under_its_features_name():
    wise = element("Wisdom", "Feat Feature", "ID_WISE", "<supports>Touch</supports>" + sheet("Hear the sea."))
    feat = element("Sea Touched", "Feat", "ID_SEA", rules('<select type="Feat Feature" name="By" supports="Touch"/>'))
    assert "Sea Touched (Wisdom)" in aurora(book(feat, wise)).converted


def test_a_races_feat_cannot_be_an_ability_increase():
    race = element("Drifter", "Race", "ID_RACE_DRIFTER", rules('<select type="Feat" name="Knack"/>'))
    drifter = classic(f"--class Fighter --ancestry Drifter {SCORES}", library_with(aurora(book(race))))
    assert offered(drifter, "Knack") == {"Grappler"}
