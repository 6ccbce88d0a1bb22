"""Files of each released format. Every later release must open them whole, so never edit or remove one."""

import json
from pathlib import Path

import pytest
from pypdf import PdfWriter

from nimblebuilder.builds.store import build_from, read_builds, write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build, open_file
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.pack import pack_from, read_pack
from nimblebuilder.play.opening import open_with_boxes
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import resolve
from nimblebuilder.rules.creatures import creatures_of
from tests.helpers import LIBRARY, classic, entry, messages, named, pack_data, slots, write

HERE = Path(__file__).parent


def in_current_format(name):
    return json.loads((HERE / name).read_bytes()) | {"format": 8}


def test_a_format_1_pack():
    pack = read_pack(HERE / "pack-1.json")
    library = LIBRARY.with_packs([pack])
    assert (len(pack.entries), [f for f in review(pack, library) if f.severity == "error"]) == (5, [])
    warden = classic("--ancestry Bogfolk --class Warden:3 --pick Leech", library)
    assert [warden.stats.get(stat) for stat in ("hp", "ac", "speed")] == [10 + 6 + 6 + 3, 10 + 2, 25]
    assert named(warden.spells, "Leech").summary == "2d6 necrotic."


def test_a_format_1_character_with_its_pack_inside():
    [opened] = open_file(HERE / "character-1.json", LIBRARY)
    character = opened.character
    assert (character.name, character.classes(), messages(character)) == ("Żofia", "Fighter 2 / Warden 3", [])
    # AC: scale mail 14, DEX 1, its +1, Defense 1, the ring 1, two wards.
    wanted = {"hp": 10 + 3 + 10 + 5 + 6 + 5 * 3, "ac": 20, "speed": 35, "initiative": 2, "skill_nature": 3, "ap": 3}
    assert {stat: character.stats.get(stat) for stat in wanted} == wanted
    assert (slots(character), named(character.resources, "Mud Slide").uses) == ([3], 3)
    write_build(with_homebrew(character), Path("again.json"))
    wanted = in_current_format("character-1.json")
    wanted["packs"][0]["format"] = 2
    assert json.loads(Path("again.json").read_bytes()) == wanted


@pytest.mark.parametrize("file", ["overrides-1.json", "overrides-1.pdf", "overrides-2.json"])
def test_overrides_of_every_sort(file):
    [opened] = open_file(HERE / file, LIBRARY)
    assert_overridden(opened.character)
    write_build(opened.character.build, Path("again.json"))
    assert json.loads(Path("again.json").read_bytes()) == in_current_format("overrides-2.json")


def assert_overridden(character):
    assert (character.stats.get("ac"), str(named(character.attacks, "Warhammer").damage)) == (23, "1d8+7")
    assert (
        named(character.attacks, "Unarmed Strike").find("damage"),
        named(character.actions, "Help").find("cost"),
    ) == (6, 2)
    assert (named(character.spells, "Sacred Flame").find("dc"), character.casting_uses[0].find("dc")) == (19, 17)
    assert (named(character.resources, "Breath Weapon").uses, named(character.actions, "Breath Weapon").find("dc")) == (
        5,
        21,
    )


def test_a_format_1_field_of_the_users_own_whose_name_format_2_has_taken():
    charm = entry("charm", "item", {"action": {"takes": "free", "of": "The Old King"}}, dice="lucky ones")
    pack = pack_from(pack_data(charm), Path("ours.json"))
    assert [finding.severity for finding in pack.findings] == ["warning"]
    assert named(classic("--equip Charm", LIBRARY.with_packs([pack])).actions, "Charm")
    build = build_from({"format": 1, "variant": "nimble", "rolled": "by hand", "invented": [charm]}, "old.json")
    assert (build.as_json()["x-rolled"], build.invented[0].source["x-dice"]) == ("by hand", "lucky ones")


def test_format_3_keeps_what_an_import_left_blank():
    [opened] = open_file(HERE / "left-blank-3.json", LIBRARY)
    assert (opened.character.stats.get("hp"), messages(opened.character)) == (10 + 6 + 2 * 2, [])
    write_build(opened.character.build, Path("again.json"))
    assert json.loads(Path("again.json").read_bytes()) == in_current_format("left-blank-3.json")


def test_a_field_of_the_users_own_makes_way_for_format_3():
    build = build_from({"format": 2, "variant": "nimble", "left_blank": "on purpose"}, "a.json")
    assert build.as_json() == {"format": 8, "variant": "nimble", "x-left_blank": "on purpose"}
    build = build_from({"format": 2, "variant": "nimble", "sheet": {"cards": "in my bag"}}, "a.json")
    assert build.as_json()["sheet"] == {"x-cards": "in my bag"}


def test_format_3_keeps_the_sheets_cards():
    data = {"format": 3, "variant": "nimble", "sheet": {"cards": ["spell"], "hide_rules": True}}
    assert build_from(data, "a.json").as_json() == data | {"format": 8}


def test_format_4_keeps_extras():
    [build] = read_builds(HERE / "extras-4.json")
    character = resolve(build, LIBRARY)
    assert [spell.name for spell in character.spells] == ["Bless", "Fireball"]
    assert character.stats.get("skill_stealth") == 4


def test_fields_of_the_users_own_make_way_for_format_4():
    wand = {"id": "wand", "kind": "item", "name": "Wand", "rules": [{"grant": {"entries": ["bless"], "dc": "mine"}}]}
    build = build_from({"format": 3, "variant": "nimble", "extras": "a hat", "invented": [wand]}, "a.json")
    assert build.as_json()["x-extras"] == "a hat" and build.invented[0].source["rules"][0]["grant"]["x-dc"] == "mine"
    pack = pack_from({"format": 2, "id": "ours", "name": "Ours", "entries": [wand]}, Path("ours.json"))
    assert [entry.id for entry in pack.entries] == ["wand"]


def test_format_5_keeps_play():
    [build] = read_builds(HERE / "play-5.json")
    table = PlaySession.of(resolve(build, LIBRARY))
    assert (table.hp, table.character.stats.get("ac"), table.concentration.name) == (20 - 7, 15, "Bless")
    assert build.as_json() == in_current_format("play-5.json")


def test_fields_of_the_users_own_make_way_for_format_5():
    charm = {"id": "charm", "kind": "item", "name": "Charm", "lasts": 3, "levels": "many"}
    build = build_from({"format": 4, "variant": "nimble", "play": "Tuesdays", "invented": [charm]}, "a.json")
    assert (build.as_json()["x-play"], build.invented[0].source["x-lasts"]) == ("Tuesdays", 3)


def test_format_6_holds_a_form_and_a_companion():
    [build] = read_builds(HERE / "creatures-6.json")
    table = PlaySession.of(resolve(build, LIBRARY))
    assert (table.character.shape.name, table.hp, table.state.damage) == ("Wolf", 11 - 4, 1)
    assert [PlaySession.of(each.body).hp for each in creatures_of(table.character) if not each.forms] == [5 - 2]
    assert build.as_json() == in_current_format("creatures-6.json")


def test_fields_of_the_users_own_make_way_for_format_6():
    play = {"companions": "Rex", "active": [{"entry": "srd-2014:prone", "form": 3, "damage": "none"}]}
    charm = {"id": "charm", "kind": "item", "name": "Charm", "under": "the bed", "block": 2}
    data = {"format": 5, "variant": "nimble", "creature": "owl", "play": play, "invented": [charm]}
    saved = build_from(data, "a.json").as_json()
    assert (saved["creature"], saved["play"]["x-companions"], saved["play"]["active"][0]["x-form"]) == ("owl", "Rex", 3)
    assert (saved["invented"][0]["x-under"], saved["invented"][0]["x-block"]) == ("the bed", 2)


def test_format_7_holds_alignment_ideals_bonds_and_flaws():
    [build] = read_builds(HERE / "details-7.json")
    assert (build.details.alignment, build.details.bonds) == ("Lawful Good", "Her brother's forge.")
    assert build.as_json() == in_current_format("details-7.json")


def test_fields_of_the_users_own_make_way_for_format_7():
    folk = {"id": "folk", "kind": "ancestry", "name": "Folk", "suggest": {"names": "short ones"}}
    data = {"format": 6, "variant": "nimble", "details": {"alignment": 3}, "invented": [folk]}
    saved = build_from(data, "a.json").as_json()
    assert (saved["details"], saved["invented"][0]["suggest"]) == ({"x-alignment": 3}, {"x-names": "short ones"})
    pack = pack_from({"format": 2, "id": "ours", "name": "Ours", "entries": [folk]}, Path("ours.json"))
    assert [entry.id for entry in pack.entries] == ["folk"]


def test_format_8_holds_books_that_are_off_and_a_field_of_that_name_makes_way():
    [build] = read_builds(HERE / "books-8.json")
    assert build.books_off == ("The Salt Almanac",)
    assert build.as_json() == in_current_format("books-8.json")
    assert build_from({"format": 7, "variant": "nimble", "books_off": 2}, "a.json").as_json()["x-books_off"] == 2


@pytest.mark.parametrize("number", range(1, 9))
def test_a_documented_field_works_in_a_file_of_any_format(number):
    typed = {
        "variant": "classic",
        "levels": [{"class": "srd-2014:fighter"}],
        "extras": ["srd-2014:bless"],
        "play": {"damage": 3, "companions": {"srd-2014:mastiff": {"damage": 1}}},
        "books_off": ["The Salt Almanac"],
        "details": {"alignment": "Neutral"},
        "sheet": {"cards": ["spell"], "lines": {"srd-2014:bless": "Mine."}},
    }
    build = build_from({"format": number, **typed}, "a.json")
    table = PlaySession.of(resolve(build, LIBRARY))
    assert (table.hp, [spell.name for spell in table.character.spells]) == (7, ["Bless"])
    assert build.as_json() == {"format": 8, **typed}


def test_a_field_that_makes_way_is_told_of_and_takes_no_others_place():
    build = build_from({"format": 2, "variant": "nimble", "extras": "a hat", "x-extras": "a coat"}, "a.json")
    assert (build.as_json()["x-extras"], build.as_json()["x-x-extras"]) == ("a coat", "a hat")
    [notice] = open_build(build, LIBRARY, Path("a.json")).notices
    assert notice.message.startswith("extras: should be a list")


def test_a_format_1_pack_is_saved_in_the_current_format():
    write("old.json", pack_data(entry("charm", "item", dice="lucky ones")))
    PackDraft.read(Path("old.json")).export(Path("new.json"))
    pack = read_pack(Path("new.json"))
    assert (pack.format, pack.findings, pack.entries[0].source["x-dice"]) == (2, [], "lucky ones")


@pytest.mark.parametrize("marked", [True, False])
def test_a_filled_in_sheet_whose_boxes_have_only_labels(marked):
    """A level 5 paladin with 44 hit points, four level 1 slots and one use of Divine Sense."""
    writer = PdfWriter(clone_from=HERE / "boxes-8.pdf")
    if not marked:
        for box in writer.pages[0]["/Annots"]:
            del box.get_object()["/TM"]
    writer.write("sheet.pdf")
    [opened] = open_with_boxes(Path("sheet.pdf"), LIBRARY)
    session = PlaySession.of(opened.character)
    left = {pool.name: session.left(pool) for pool in session.pools()}
    assert [left[name] for name in ("Level 1 slots", "Hit dice d10", "Divine Sense", "Lay on Hands")] == [2, 4, 0, 12]
    state, character = session.state, session.character
    assert (session.hp, state.temp_hp, state.experience, state.inspiration, state.failures) == (23, 5, 6500, 1, 1)
    assert [effect.name for effect in character.switched_on] == ["Exhaustion", "Prone"]
    assert (session.concentration.name, character.stats.get("gp")) == ("Bless", 12)
    assert character.carried(character.entry("arrow")).quantity == 9
    assert character.build.details.notes == "Conditions: muddy"
