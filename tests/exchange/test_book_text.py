"""Book text and spreadsheets."""

import pytest

from nimblebuilder.booktext.summary import short_line
from nimblebuilder.files import InputError, bundled
from tests.exchange.books import FEAT, FROM_A_PDF, ITEM, NEW_SPELL, OLD_SPELL
from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import classic, hero, messages, named

TEMPLATES = bundled("resources") / "templates"


@pytest.mark.parametrize("text", [OLD_SPELL, NEW_SPELL, FROM_A_PDF, "\ufeff" + OLD_SPELL.replace("\n", "  \r\n")])
def test_a_spell_in_any_layout(text):
    spell = data_of(imported(text), "Salt Lance")
    facts = ("level", "school", "takes", "components", "duration", "concentration", "save", "damage", "damage_type")
    assert [spell[fact] for fact in facts] == [
        3,
        "evocation",
        "action",
        "VSM 50 gp",
        "1 min",
        True,
        "con",
        "5d8",
        "cold",
    ]
    assert (spell["upcast"], spell["book"]) == ({"dice": "1d8"}, "Sea Book")
    assert spell["summary"].startswith("60 ft line.") and "insult" not in spell["summary"]


def test_an_imported_spell_costs_what_ours_do():
    library = library_with(imported(NEW_SPELL))
    for variant in ("nimble", "six-seconds"):
        wizard = hero(f"--variant {variant} --class Wizard:5 --pick 'Salt Lance' --pick Fireball", library)
        spells = [*wizard.spells, *wizard.unprepared]
        assert named(spells, "Salt Lance").find("cost") == named(spells, "Fireball").find("cost") > 0


def test_a_chapter_of_several_kinds_works_on_a_character():
    result = imported("\n".join([NEW_SPELL, ITEM, FEAT]))
    assert result.converted == ["Salt Lance", "Harbor Knife", "Deck Hand"]
    options = "--class Wizard:4 --abilities str=10,dex=14,con=13 --pick 'Deck Hand' --equip 'Harbor Knife'"
    wizard = classic(options, library_with(result))
    knife = named(wizard.attacks, "Harbor Knife")
    assert (knife.to_hit, str(knife.damage)) == (6, "1d4+4")
    assert (wizard.stats.get("con_score"), wizard.stats.get("skill_athletics")) == (14, 2)
    assert str(named(wizard.actions, "Deck Hand").takes) == "reaction"
    assert [named(wizard.resources, name).uses for name in ("Harbor Knife", "Deck Hand")] == [4, 1]
    clumsy = classic("--class Wizard:4 --abilities dex=12 --pick 'Deck Hand'", library_with(result))
    assert any("Dexterity 13" in message for message in messages(clumsy))


def test_what_is_built_in_is_not_doubled():
    result = imported(OLD_SPELL.replace("Salt Lance", "Fireball") + NEW_SPELL)
    assert (result.converted, result.batch.duplicates) == (["Salt Lance"], ["Fireball"])


def test_a_bonus_that_holds_only_sometimes_is_not_guessed():
    result = imported("Fog Cloak\nWondrous item, rare\nYou gain a +2 bonus to AC against ranged attacks.")
    assert "rules" not in data_of(result, "Fog Cloak")
    assert ["+2 bonus to AC against ranged attacks" in text for text in result.text_only[0].unread] == [True]


def test_one_bad_spell_does_not_stop_the_rest():
    result = imported("Half Spell\n1st-level illusion\nCasting Time: 1 action\nIt fades.\n\n" + NEW_SPELL)
    assert result.converted == ["Salt Lance"] and "line 1: Half Spell" in result.batch.faults[0]


def test_text_with_nothing_in_it_says_what_is_wanted():
    with pytest.raises(InputError, match="holds no entry that can be read"):
        imported("dear diary, it rained")


def test_the_templates_import_whole():
    result = imported(*(path.read_text() for path in sorted(TEMPLATES.iterdir())), name="sheet.csv")
    assert len(result.converted) == 6
    options = "--class Wizard:5 --abilities dex=14 --equip 'Eelskin Coat' --pick 'Cinder Snap'"
    wizard = classic(options, library_with(result))
    assert (wizard.stats.get("ac"), str(named(wizard.spells, "Cinder Snap").damage)) == (14, "2d8")


def test_a_title_may_stand_above_the_columns():
    assert imported("Our spells,,\n,,\nName,Level,Classes\nDrip,1,Druid", name="a.csv").converted == ["Drip"]


@pytest.mark.parametrize("gap", [",", ";", "\t"])
def test_a_bad_row_is_named_and_the_rest_come_in(gap):
    rows = [" NAME ,Level,School,Classes,Damage", "Drip,1st,Conjuration,Druid,2d4", "Flood,high,Conjuration,Druid,"]
    result = imported("\r\n".join(rows).replace(",", gap))
    assert data_of(result, "Drip")["damage"] == "2d4"
    assert 'row 3: Flood is left out, as the level "high"' in result.batch.faults[0]


@pytest.mark.parametrize(
    ("text", "own", "line"),
    [
        ("You have advantage on Wisdom saving throws.", "", "You have advantage on WIS saves."),
        ("The wind loves you. Your speed increases by 10 feet.", "", "Your speed increases by 10 ft.†"),
        ("Starting at 3rd level, you regain 5 hit points each dawn.", "", "You regain 5 HP each dawn."),
        ("A long tale. " * 30, "Swim 30 feet", "Swim 30 ft.†"),
        ("You have a swimming speed of 30 feet.", "Swim 30 feet", "Swim 30 ft."),
    ],
)
def test_the_short_line(text, own, line):
    assert short_line(text, own) == line


def test_the_short_line_ends_with_a_sentence_and_is_marked():
    line = short_line("You can push one creature 5 feet away from you. " * 20)
    assert line.endswith("from you.†") and len(line) < 240
