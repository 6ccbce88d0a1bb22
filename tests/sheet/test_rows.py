"""Rows with gists, what is left unsaid, and the three layouts."""

import json
import re
from pathlib import Path

import pytest

from nimblebuilder.builds.store import read_builds
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import CLASSES, EDITIONS, FIFTH, after, changed, classic, entry, filled, hero, named, with_pack
from tests.sheet.crowded import prose, veteran
from tests.sheet.reading import assert_sound, page_texts, pages, printed_uses, runs, squeezed

CONTENT = Path(__file__).parents[2] / "content"


def text_of(character, **options):
    return " ".join(page_texts(render([character], Options(**options)).data))


def size_of(page, words):
    return next(run.size for run in runs(page) if run.text == words)


def worded(value):
    """Every object with a line, at any depth."""
    if isinstance(value, dict):
        yield from [value] if "summary" in value else []
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        yield from worded(child)


def test_every_long_built_in_line_has_a_short_gist():
    files = [path for path in CONTENT.rglob("*.json") if path.name != "pack.json"]
    found = [each for path in files for each in worded(json.loads(path.read_text(encoding="utf-8")))]
    gists = [re.sub(r"\{[^}]*\}", "00", each.get("gist", each["summary"])) for each in found]
    assert len(gists) > 3000 and [gist for gist in gists if len(gist) > 80] == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_no_gist_speaks_of_rules_that_nimble_lacks(edition):
    character = hero(f"--variant nimble --edition {edition}")
    entries = (entry for kind in ("spell", "talent", "item") for entry in character.catalog.offered(kind))
    gists = {entry.name: character.plain_gist(entry) for entry in entries}
    odd = r"bonus action|attack roll|\d to hit|natural 20|[{}]"
    assert {name: gist for name, gist in gists.items() if re.search(odd, gist)} == {}


def test_a_spells_row_has_its_numbers_and_then_a_gist():
    wizard = filled("Wizard", 9, variant="nimble")
    text = text_of(after(wizard, changed(wizard.build, "extras", ["srd-2014:fireball"])))
    assert re.search(r"2 AP Fireball 150 ft DEX \d\d 8d6 fire 20 ft radius, half on a save ↑ \+1d6", text)


@pytest.mark.parametrize("variant", FIFTH)
@pytest.mark.parametrize("klass", CLASSES)
def test_up_to_level_12_type_is_easy_to_read_and_nothing_in_use_is_cut(klass, variant):
    character = filled(klass, 12, "2024", variant)
    export = render([character])
    [page], [losses] = pages(export.data), export.losses
    assert size_of(page, "Passive Perception") >= 8 and not losses.rules_left_off
    stock = {use.name for use in character.actions if use.entry.kind == "module"}  # everyone has these
    cut = [each for each in (*losses.shortened, *losses.left_off) if each.name not in stock]
    assert not {"attack", "action"} & {each.kind for each in cut}


def test_whole_lines_come_only_with_large_type():
    def line_and_size(character):
        [page] = pages(render([character]).data)
        has_the_line = squeezed(named(character.actions, "Rage").summary) in squeezed(text_of(character))
        return has_the_line, size_of(page, "Rage") >= 9

    assert line_and_size(classic("--class Barbarian")) == (True, True)
    assert line_and_size(veteran("Barbarian", 12, 12, "classic")) == (False, False)


def test_what_says_nothing_is_not_printed():
    warlock = classic("--class Warlock:5 --pick 'Eldritch Blast' --pick 'Agonizing Blast' --abilities cha=16")
    text = text_of(after(warlock, changed(warlock.build, "details", {"alignment": "Chaotic Good"})))
    assert "1d10+3 force ×2" in text and "Warlock 5 · Chaotic Good" in text
    assert not re.search("Alignment|includes|Beams|2 attacks", text)
    fighter = text_of(hero("--variant rules-light --class Fighter --equip Greatsword"))
    assert fighter.lower().count("two-handed") == 1 and "3 damage" not in fighter


def test_an_item_that_is_rarely_used_is_gear():
    text = text_of(classic("--class Rogue --equip 'Potion of Healing' --equip 'Immovable Rod'"))
    assert re.search("GEAR.*Immovable Rod.*ON YOUR TURN.*Potion of Healing", text)
    assert text.count("Immovable Rod") == 1


def test_stock_actions_share_a_line():
    assert "Dash, Disengage, Dodge, Help, Hide, Ready, Search" in text_of(classic("--class Fighter"))


def test_defenses_and_senses_print_on_the_fullest_page():
    monk = veteran("Monk", 20, 30)
    text = text_of(after(monk, changed(monk.build, "choices", "ancestry", ["srd-2014:tiefling"])))
    assert all(words in text for words in ("Darkvision 60 ft", "Resists fire", "being poisoned", "disease"))


def test_a_rewritten_line_never_keeps_the_old_gist():
    rule = {"for": ["srd-2014:fireball"], "reword": {"summary": "A damp squib."}}
    library = with_pack(entry("damp", "talent", rule, tags=["always-on"]))
    assert named(classic("--class Wizard:5 --extra Fireball", library).spells, "Fireball").gist.text == "A damp squib"


def test_the_footer_credits_the_srd_only_for_its_own():
    library = with_pack(entry("fife", "item", summary="It plays itself."))
    plain, mixed = (text_of(hero(f"--class Bard {more}", library)) for more in ("", "--equip Fife"))
    assert "entries, reworded" in plain and "their authors'" not in plain and "their authors'" in mixed


@pytest.mark.parametrize("paper", ["letter", "a4"])
def test_the_back_has_whole_lines_gear_and_story(paper, tmp_path):
    cleric = filled("Cleric", 8, variant="nimble")
    cleric = after(cleric, changed(cleric.build, "details", {"notes": prose(12)}))
    data = render([cleric], Options(paper, layout="two-pages")).data
    front, back = map(squeezed, page_texts(data))
    assert "GEAR" in back and "GEAR" not in front and squeezed(prose(1)) in back and squeezed(prose(1)) not in front
    assert squeezed(named(cleric.spells, "Spiritual Weapon").summary) in back
    for page in pages(data):
        assert_sound(page)
    (tmp_path / "two.pdf").write_bytes(data)
    assert read_builds(tmp_path / "two.pdf")[0].details.notes == prose(12)


def test_two_pages_are_two_however_much_there_is():
    export = render([veteran("Wizard", 20, 40)], Options(layout="two-pages"))
    front, back = pages(export.data)
    assert_sound(front)
    assert_sound(back)
    assert "No room for" in page_texts(export.data)[1]


@pytest.mark.parametrize("variant", ["rules-light", *FIFTH])
def test_large_print_cuts_nothing(variant):
    character = filled("Druid", 11, variant=variant)
    character = after(character, changed(character.build, "details", {"notes": prose(60)}))
    export = render([character], Options(layout="large-print"))
    text, [losses] = squeezed(" ".join(page_texts(export.data))), export.losses
    assert [use.name for use in printed_uses(character) if squeezed(use.name) not in text] == []
    assert not (losses.shortened or losses.left_off or losses.trimmed)
    for page in pages(export.data):
        assert_sound(page)
        sizes = sorted(run.size for run in runs(page))
        assert sizes[0] >= 7.5 and sizes[len(sizes) // 2] >= 12


def test_a_condition_does_nothing_to_one_who_is_immune():
    def disadvantage(options):
        character = classic(options)
        build = changed(character.build, "play", {"active": [{"entry": "srd-2014:poisoned"}]})
        return resolve(build, character.library, played=True).attacks[0].find("disadvantage") or 0

    assert [disadvantage(f"--class Monk:{level}") for level in (9, 10)] == [1, 0]


def test_what_a_player_looks_for_when_hit_is_where_they_look():
    assert "With Rage, resists bludgeoning, piercing and slashing" in text_of(classic("--class Barbarian"))
    text = text_of(hero("--variant nimble --class Wizard --extra srd-2014:shield-spell"))
    assert re.search("REACTIONS.*Under spells: Shield.*SPELLS", text)


def test_the_back_gives_the_full_text_of_an_excerpt_if_it_has_room():
    knack = entry("knack", "talent", tags=["always-on"], summary="It hums.†", description=prose(4))
    _, back = page_texts(render([hero("--class Fighter", with_pack(knack))], Options(layout="two-pages")).data)
    assert squeezed(prose(4)) in squeezed(back)


def test_an_action_for_play_alone_leaves_its_feature_one_line():
    text = text_of(filled("Druid", 5, "2024", "classic"))
    assert "Slot for a Shape" not in text and re.search("Wild Resurgence Trade a slot.*?per long rest", text)
