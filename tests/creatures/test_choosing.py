import pytest

from nimblebuilder.cli.report import as_json
from nimblebuilder.rulebook.articles import as_plain_text
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rules.creatures import creatures_of
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render, render_cards
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import EDITIONS, FIFTH, choice, classic, filled, hero, messages, names
from tests.sheet.reading import assert_sound, pages, text_of


def legal(character, label):
    return {option.entry.name for option in character.offers.options(choice(character, label)) if not option.why_not}


def block(name, options=""):
    character = hero(options)
    return as_plain_text(article_of(character, character.catalog.named(name, "creature")))


@pytest.mark.parametrize(
    ("edition", "level", "allowed", "barred"),
    [
        ("2014", 2, {"Wolf", "Cat"}, {"Black Bear", "Constrictor Snake", "Owl"}),
        ("2014", 4, {"Black Bear", "Crocodile"}, {"Brown Bear", "Owl", "Swarm of Rats"}),
        ("2014", 8, {"Brown Bear", "Giant Eagle"}, {"Giant Boar", "Imp", "Giant Fly"}),
        ("2024", 2, {"Wolf", "Constrictor Snake"}, {"Black Bear", "Owl"}),
        ("2024", 8, {"Brown Bear", "Owl"}, {"Giant Eagle", "Giant Boar"}),
    ],
)
def test_a_druid_picks_legal_forms(edition, level, allowed, barred):
    offered = legal(classic(f"--edition {edition} --class Druid:{level}"), "Wild Shape forms")
    assert allowed <= offered and offered.isdisjoint(barred)


def test_a_form_that_is_too_strong_is_taken_and_flagged():
    assert any("challenge rating" in text for text in messages(classic("--class Druid:2 --pick 'Brown Bear'")))


@pytest.mark.parametrize(("level", "count"), [(2, 4), (5, 6), (11, 8)])
def test_a_filled_2024_druid_knows_every_form_that_they_may(level, count):
    assert len(creatures_of(filled("Druid", level, "2024"))) == count


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_familiar_needs_only_the_spellbook_and_the_special_ones_a_pact(edition):
    wizard = classic(f"--edition {edition} --class Wizard --pick 'Find Familiar' --pick Owl")
    assert names(creatures_of(wizard)) == ["Owl"] and "Imp" not in legal(wizard, "Familiar")
    assert "Imp" in legal(classic(f"--edition {edition} --class Warlock:3 --pick 'Pact of the Chain'"), "Familiar")


def test_a_2014_steed_is_one_of_five():
    paladin = classic("--class Paladin:5 --pick 'Find Steed'")
    assert legal(paladin, "Steed") == {"Warhorse", "Pony", "Camel", "Elk", "Mastiff"}


def test_a_2024_steed_has_its_summoners_numbers():
    paladin = classic("--edition 2024 --class Paladin:5 --abilities cha=16 --pick 'Fey Steed'")
    [steed] = as_json(Snapshot(paladin), [])["creatures"]
    [slam] = steed["attacks"]
    assert (steed["ac"], steed["hp"], slam["to_hit"], slam["damage"]) == (12, 25, 3 + 3, "1d8+2")


def test_a_mount_comes_with_its_item_and_any_creature_can_be_an_extra():
    assert names(creatures_of(classic("--class Fighter --equip 'Riding Horse' --extra Griffon"))) == [
        "Griffon",
        "Riding Horse",
    ]


def test_the_owners_bonuses_do_not_reach_their_creatures():
    fighter = classic("--class Fighter:5 --abilities str=18 --pick Dueling --extra Wolf")
    [bite] = as_json(Snapshot(fighter), [])["creatures"][0]["attacks"]
    assert (bite["to_hit"], bite["damage"], bite["strikes"]) == (4, "2d4+2", 1)


@pytest.mark.parametrize(("name", "armor"), [("Wolf", "Light"), ("Giant Spider", "Medium"), ("Knight", "Heavy")])
def test_a_nimble_block_has_armor_and_no_bonus_to_hit(name, armor):
    text = block(name)
    assert f"{armor} armor" in text and "to hit" not in text and "AC" not in text.splitlines()[1]


def test_a_six_seconds_block_has_seconds():
    assert "Bite (4 s) +4 to hit, 2d4+2 piercing." in block("Wolf", "--variant six-seconds")
    assert "Claws (3 s) +5 to hit" in block("Brown Bear", "--variant six-seconds")


def test_a_summoned_block_with_no_summoner_makes_up_no_numbers():
    text = block("Fiendish Steed", "--variant classic --edition 2024")
    assert "25 HP" in text and "your spell attack to hit" in text and "DC 0" not in text


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("variant", FIFTH)
def test_every_creature_has_a_block(edition, variant):
    character = hero(f"--variant {variant} --edition {edition}")
    every = character.catalog.of_kind("creature")
    assert sum(entry.block.type == "beast" for entry in every) >= 84
    for entry in every:
        text = as_plain_text(article_of(character, entry))
        assert all(part.name in text for part in (*entry.block.traits, *entry.block.actions)), entry.id
        assert "{" not in text and (variant != "nimble" or "to hit" not in text), entry.id
        assert {*(name for action in entry.block.actions for name in action.makes)} <= {
            action.name.lower() for action in entry.block.actions
        }


def test_a_creature_prints_on_the_sheet_and_as_a_card():
    druid = hero("--class Druid:2 --pick Wolf")
    assert "Pack Tactics" in as_text(compose(Snapshot(druid)))
    first, cards = pages(render([druid], Options(cards=("creature",))).data)
    assert_sound(cards)
    assert all("2d4+2" in text_of(page) for page in (first, cards)) and "Crawl" in text_of(cards)


def test_a_form_is_printed_with_the_druids_own_numbers():
    options = "--class Druid:2 --abilities int=12,wis=16 --pick Wolf"
    older, newer = (block("Wolf", f"--edition {edition} {options}") for edition in EDITIONS)
    assert "11 HP · Light armor · Block 5" in older and "INT +1 WIS +3" in older
    assert "Your HP · Light armor · Block 4" in newer


@pytest.mark.parametrize("edition", EDITIONS)
def test_under_nimble_a_monster_has_no_action_points_and_no_block(edition):
    bear = block("Brown Bear", f"--edition {edition}")
    assert "Multiattack" in bear and "Light armor" in bear
    assert "AP" not in bear and "Block" not in bear and "to hit" not in bear
    ranger = hero(f"--edition {edition} --class Ranger --extra Mastiff")
    [mastiff] = creatures_of(ranger)
    assert (mastiff.body.budget, mastiff.body.stats.find("block"), ranger.stats.get("ap")) == (None, None, 3)


def test_a_card_bears_the_characters_name_only_if_it_is_theirs():
    character = hero("--name Quillon --class Fighter")

    def card(name, kind):
        article = article_of(character, character.catalog.named(name, kind))
        return text_of(pages(render_cards(character, [article], "letter").data)[0])

    assert "Quillon" in card("Second Wind", "talent")
    assert "Quillon" not in card("Wolf", "creature") + card("Fireball", "spell")
