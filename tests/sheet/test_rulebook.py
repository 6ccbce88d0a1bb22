import io
import re

import pytest
from pypdf import PdfReader

from nimblebuilder.notation.reading import read_out
from nimblebuilder.rulebook.articles import as_plain_text
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rulebook.lookup import Lookup
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import CLASSES, EDITIONS, FIFTH, LIBRARY, classic, entry, hero, names, with_pack
from tests.sheet.reading import assert_sound, pages, squeezed, text_of

NOT_UNDER = {
    "nimble": r"bonus action|attack roll|[+−]\d+ to hit|natural 20|(?:Disengage|Dash|Hide) for 1 AP",
    "six-seconds": r"bonus action",
    "classic": r"\bAP\b|Primary Die",
}


def page(character, name, kind):
    return as_plain_text(article_of(character, character.catalog.named(name, kind)))


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_spell_and_condition_has_its_whole_rule(edition):
    entries = LIBRARY.packs[f"srd-{edition}"].entries
    assert [e.id for e in entries if e.kind in ("spell", "condition") and not e.description] == []
    assert [e.id for e in entries if e.kind == "spell" and not (e.spell.takes and e.spell.range)] == []
    assert [e.id for e in entries if re.search(r"\band more\b(?! than)", e.summary)] == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_each_phrase_that_an_entry_changes_is_in_its_text(edition):
    for each in LIBRARY.packs[f"srd-{edition}"].entries:
        text = str({name: value for name, value in each.source.items() if name != "under"}).lower()
        text = f"{text} {each.summary} {each.description}".lower()
        assert [phrase for phrases in each.under.values() for phrase in phrases if phrase not in text] == [], each.id


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("variant", FIFTH)
def test_no_text_has_a_formula_or_another_variants_words(variant, edition):
    character = hero(f"--variant {variant} --edition {edition}")
    kinds = ("spell", "item", "talent", "condition")
    entries = [each for kind in kinds for each in character.catalog.of_kind(kind) if each.pack == f"srd-{edition}"]
    texts = {each.id: f"{character.plain_summary(each)} {character.description(each)}" for each in entries}
    wrong = rf"[\[\]{{}}_\x02]|ceil\(|max\(|{NOT_UNDER[variant]}"
    assert {key: found[0] for key, text in texts.items() if (found := re.search(wrong, text))} == {}


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("Regain 1d10+{fighter_level} HP.", "Regain 1d10 + your fighter level HP."),
        ("+{ceil(proficiency / 2)} to checks.", "Add half your proficiency bonus (rounded up) to checks."),
        ("Take {5 * monk_level} less damage.", "Take less damage equal to 5 × your monk level."),
        ("A DC {dc} WIS save, or move {speed // 2} ft.", "A WIS save, or move half your speed."),
        ("{step(level, 1, 2, 5, 3)}d{die} + {max(1, cha)}", "2d8 + CHA"),
        ("{1 // 0} or {oops", "A number that varies or {oops"),
    ],
)
def test_a_formula_reads_as_words(template, words):
    assert read_out(template, {"die": 8}.get) == words


def test_a_list_gives_the_dice_that_the_character_would_roll():
    splash = hero("").catalog.named("Acid Splash", "spell")
    assert [hero(f"--class Fighter:{level}").plain_summary(splash)[:3] for level in (1, 5)] == ["1d6", "2d6"]


@pytest.mark.parametrize(("variant", "cost"), [("nimble", "2 AP"), ("six-seconds", "4 s"), ("classic", "action")])
def test_a_spell_that_nobody_has_gives_its_cost_range_and_save(variant, cost):
    assert (
        f"{cost} · range 150 ft · DEX save".lower() in page(hero(f"--variant {variant}"), "Fireball", "spell").lower()
    )


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_class_page_lists_its_training_and_each_level(edition):
    character = classic(f"--edition {edition}")
    for klass in CLASSES:
        text = page(character, klass, "class")
        assert all(f"\n{label}:" in text for label in ("Saving throws", "Armor", "Weapons", "Level 1", "Level 20"))
    fighter = page(character, "Fighter", "class")
    assert "Saving throws: Strength, Constitution." in fighter and re.search(r"Armor: .*Heavy armor", fighter)
    assert re.search(r"Weapons: .*Martial weapons", fighter) and re.search(r"Level 5: .*Extra Attack", fighter)


@pytest.mark.parametrize(
    ("options", "typed", "first"),
    [
        ("", "PRONE ", "Prone"),
        ("", "half cov", "Half cover"),
        ("", "interpose", "Interpose"),
        ("--edition 2024", "topple", "Topple"),
        ("--variant six-seconds", "guard ally", "Guard Ally"),
        ("", "what does restrained do?", "Restrained"),
        ("", "paladin level 6", "Paladin"),
        ("", "pack tactics", "Baboon"),
    ],
)
def test_one_search_finds_any_rule(options, typed, first):
    assert Lookup(hero(options)).search(typed)[0].name == first


def test_the_search_leaves_out_another_variants_rules():
    assert "Interpose" not in names(Lookup(classic("")).search("interpose"))


def test_an_entry_can_say_how_it_reads_under_a_module():
    aim = entry("aim", "talent", summary="+2 to hit.", under={"nimble-attacks": {"+2 To Hit": "+1 damage"}})
    library = with_pack(aim)
    talents = (hero(f"--variant {variant} --extra Aim", library).talents[-1] for variant in ("nimble", "classic"))
    assert [talent.summary for talent in talents] == ["+1 damage.", "+2 to hit."]


def test_reference_pages_explain_the_terms_that_they_name_and_link_to_them():
    cleric = classic("--edition 2024 --class Cleric:3 --pick 'Hold Person' --equip Scimitar")
    data = render([cleric], Options(reference=True)).data
    _, *more = pages(data)
    for each in more:
        assert_sound(each)
    text = squeezed("".join(map(text_of, more)))
    for name, kind in (("Paralyzed", "condition"), ("Finesse", "term"), ("Hold Person", "spell")):
        assert squeezed(cleric.description(cleric.catalog.named(name, kind)))[:40] in text
    notes = [note.get_object() for each in PdfReader(io.BytesIO(data)).pages[1:] for note in each.get("/Annots", ())]
    assert any(note["/Subtype"] == "/Link" for note in notes)
