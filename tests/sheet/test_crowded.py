"""How a full page gives way, and the pages that hold the rest."""

import re

import pytest

from nimblebuilder.builds.build import CARD_SETS
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import EDITIONS, FIFTH, after, changed, entry, filled, hero, named, names, with_pack
from tests.sheet.crowded import prose, veteran
from tests.sheet.reading import assert_sound, page_texts, pages, printed_uses, runs, squeezed, text_of


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("variant", FIFTH)
def test_crowded_pages_are_sound_and_report_what_they_lack(variant, edition):
    for klass, level, count, paper in (("Cleric", 8, 3, "a4"), ("Rogue", 12, 9, "letter"), ("Wizard", 20, 30, "a4")):
        character = veteran(klass, level, count, variant, edition)
        export = render([character], Options(paper))
        [page], [losses] = pages(export.data), export.losses
        assert_sound(page)
        text = squeezed(text_of(page))
        assert not re.search("…|,†", text)
        cut = names([*losses.trimmed, *losses.shortened, *losses.left_off])
        whole = [use for use in character.spells if use.name.startswith("Charm") and use.name not in cut]
        assert all(squeezed(use.gist.text).lower() in text.lower() for use in whole)
        things = [*printed_uses(character), *(item.entry for item in character.items)]
        assert {thing.name for thing in things if squeezed(thing.name) not in text} <= {*names(losses.left_off)}


def test_what_is_used_keeps_its_row_while_scrolls_and_story_give_way():
    character = veteran("Cleric", 8, 5)
    [losses] = (export := render([character])).losses
    lost = {named.name: named.kind for named in (*losses.shortened, *losses.left_off)}
    assert lost["Scroll 0"] == "item" and "Notes" in names([*losses.trimmed, *losses.left_off])
    assert not {"attack", "action", "spell"} & {*lost.values()} and not losses.rules_left_off
    text = squeezed(page_texts(export.data)[0]).lower()
    assert squeezed(named(character.spells, "Bless").gist.text).lower() in text
    assert not [run for run in runs(pages(export.data)[0]) if run.text == "NOTES"]


def test_a_long_passive_gives_way_before_a_short_one():
    long = [entry(f"saga-{n}", "talent", summary=prose(2, n), gist=prose(1, n)[:78]) for n in range(90)]
    granted = [entry("calm", "talent", summary="You never sneeze."), *long]
    library = with_pack(entry("hoard", "item", {"grant": [e["id"] for e in granted]}), *granted)
    export = render([hero("--class Fighter --equip Hoard", library)])
    assert export.losses[0].shortened and "You never sneeze" in page_texts(export.data)[0]


def test_a_line_that_was_stored_broken_off_ends_at_its_last_full_stop():
    library = with_pack(entry("fife", "item", summary="It plays itself. When it is dropped, the…"))
    text = page_texts(render([hero("--equip Fife", library)]).data)[0]
    assert "It plays itself.†" in text and "dropped" not in text


@pytest.mark.parametrize("variant", FIFTH)
def test_each_panel_stands_whole_and_what_is_used_keeps_its_place(variant):
    titles = ["SKILLS", "ATTACKS", "ON YOUR TURN", "SPELLS"]
    grown = [filled("Warlock", level, variant=variant) for level in (1, 5, 11, 20)]
    for character in (*grown, veteran("Warlock", 11, 6, variant)):
        [page] = pages(render([character]).data)
        found = [run for run in runs(page) if run.text in titles]
        found.sort(key=lambda run: (run.box[0] > 150, -run.box[3]))
        assert [(run.text, run.box[0] > 150) for run in found] == [(t, n > 0) for n, t in enumerate(titles)]
        assert "CONTINUED" not in text_of(page) and "IN BRIEF" in text_of(page)


@pytest.mark.parametrize("options", [Options(cards=("shortened",)), Options("a4", reference=True)])
def test_each_dagger_names_the_page_that_holds_the_rest(options):
    character = veteran("Cleric", 8, 6)
    export = render([character], options)
    first, *later = map(squeezed, page_texts(export.data))
    assert not re.search(r"†(?!\d|moreonthatpage)", first)
    pointers = re.findall(r"(Scroll\d)‡?†(\d)", first)
    assert len(pointers) == 6 and all(name in later[int(number) - 2] for name, number in pointers)
    for page in pages(export.data):
        assert_sound(page)


@pytest.mark.parametrize("paper", ["letter", "a4"])
def test_cards_are_nine_to_a_page_and_hold_the_full_text(paper):
    character = veteran("Cleric", 5, 3)
    _, *cards = pages(render([character], Options(paper, cards=CARD_SETS)).data)
    feet = [
        [run for run in runs(page) if re.match(r"(SPELL|FEATURE|ITEM|ABOUT|ACTION)(,|$)", run.text)] for page in cards
    ]
    assert {len(found) for found in feet[:-1]} == {9}
    for page in cards:
        assert_sound(page)
    text = squeezed("".join(map(text_of, cards)))
    across = re.sub(r"(?<=\.)FEATURE,\dOF\dTest(?:page\d)?Knack2", "", text)
    assert squeezed(prose(21, 2)) in across


def test_a_card_has_the_characters_numbers_and_the_variants_costs():
    spell = entry(
        "nettle",
        "spell",
        level=0,
        save="dex",
        damage="{cantrip_dice}d6",
        damage_type="poison",
        lists=["cleric"],
        summary="It stings.",
        description="Nettles rise. You can move them as a bonus action.",
    )
    options = "--variant six-seconds --class Cleric:5 --abilities wis=16 --pick Nettle"
    text = page_texts(render([hero(options, with_pack(spell))], Options(cards=("spell",))).data)[1]
    assert all(words in text for words in ("4 s", "DEX 14", "2d6 poison", "move them for 2 s"))


def test_the_rules_in_brief_can_be_turned_off():
    fighter = filled("Fighter", 1, variant="nimble")
    without = after(fighter, changed(fighter.build, "sheet", "hide_rules", True))
    assert ["IN BRIEF" in page_texts(render([one]).data)[0] for one in (fighter, without)] == [True, False]


def test_a_long_story_is_trimmed_and_does_not_shrink_the_type():
    fighter = filled("Fighter", 1)
    wordy = after(fighter, changed(fighter.build, "details", {"notes": "\n".join(prose(2, n) for n in range(40))}))
    [page] = pages(render([wordy]).data)
    assert squeezed(prose(2)) in squeezed(text_of(page)) and "†" in text_of(page)
    assert next(run.size for run in runs(page) if run.text == "Second Wind") >= 8
