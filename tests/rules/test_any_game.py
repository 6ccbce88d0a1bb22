"""A pack's own game: no classes or levels, rolled numbers, roll-under checks, and no roll to hit."""

from fractions import Fraction
from pathlib import Path

import pytest

from nimblebuilder.cli import main
from nimblebuilder.model import words
from nimblebuilder.model.variant import PanelType, StepPage
from nimblebuilder.notation.timing import ActionType, Period
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.pack import pack_from, read_pack
from nimblebuilder.play.dice.checks import chance_under
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.dice.rolls import roll_check
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.output.pdf import render
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import EXAMPLES, LIBRARY, after, entry, hero, messages, named, pack_data
from tests.sheet.reading import page_texts

LOW_TIDE = EXAMPLES / "packs" / "low-tide.json"


def scavenger(options="--fill --seed 1"):
    return hero(f"--variant low-tide {options}", LIBRARY.with_packs([read_pack(LOW_TIDE)]))


def bare_game(**fields):
    """As little as a game can say."""
    game = entry(
        "bare", "variant", {"grant": "stick"}, steps=[{"id": "abilities", "name": "Abilities", "page": "abilities"}]
    )
    game["abilities"] = {"methods": [{"id": "roll", "name": "Roll", "roll": {"dice": 3, "sides": 6}}]}
    entries = [
        game | fields,
        entry("stick", "item", weapon={"damage": "1d6"}),
        *(entry(a, "ability") for a in ("arm", "eye", "wit")),
    ]
    return pack_from({**pack_data(*entries, requires=[]), "format": 2, "game": "bare"}, Path("bare.json"))


@pytest.mark.parametrize("seed", range(8))
def test_the_example_game_fills_legally(seed):
    character = scavenger(f"--fill --seed {seed}")
    assert character.problems == () and character.build.levels == ()
    assert len(character.build.scores) == 3 and all(3 <= score <= 18 for score in character.build.scores.values())
    assert 3 <= character.build.rolled["hp"] <= 8
    assert all(use.to_hit is None for use in character.attacks)


def test_it_checks_and_prints_even_where_its_pack_is_missing(capsys):
    options = (
        "--variant low-tide --name Pell --abilities brawn=12,wits=9,nerve=15 --background Shipwright --pick Gullstack"
    )
    assert main(["new", "--pack", str(LOW_TIDE), *options.split(), "--fill", "-o", "pell.json"]) == 0
    assert main(["check", str(LOW_TIDE), "pell.json"]) == 0
    assert main(["check", "pell.json"]) == main(["export", "pell.json", "-o", "pell.pdf"]) == 0
    [page] = page_texts(Path("pell.pdf").read_bytes())
    page = " ".join(page.split())
    assert all(text in page for text in ("Shipwright · Gullstack", "BRAWN 12", "NERVE 15", "At or under", "1d8"))
    assert not any(text in page.lower() for text in ("to hit", "+12", "class", "unfinished"))


def test_a_blank_sheet_asks_for_the_games_own_header():
    [page] = page_texts(render([scavenger("")], Options(blank=True)).data)
    assert "TRADE" in page and "HOME" in page and "CLASS" not in page


def test_what_is_open_and_what_is_illegal():
    assert messages(scavenger(""))[:2] == [
        "Roll your abilities.",
        "Hit points: roll 1d6+2, or type in what you rolled.",
    ]
    laden = scavenger("--equip Maul --equip 'Hatch Lid' --equip 'Mud Sledge' --fill --seed 1")
    cheat = after(laden, laden.build.with_rolled("hp", 9).with_scores({"brawn": 19, "wits": 9, "nerve": 9}))
    assert set(messages(cheat)) == {
        "You can carry two bulky things at most.",
        "Hit points: 1d6+2 cannot roll 9.",
        "The dice give scores from 3 to 18.",
        "abilities.values.brawn: An ability runs from 3 to 18.",
    }


def test_rolling_under():
    character = scavenger()
    chances = [chance_under(character, 12, stacks) for stacks in (0, 1, -1)]
    assert chances == [Fraction(12, 20), 1 - Fraction(8, 20) ** 2, Fraction(12, 20) ** 2]
    faces = iter([12, 13, 17, 4, 17, 4])
    rolls = [roll_check(character, "", 12, stacks, lambda _: next(faces)) for stacks in (0, 0, 1, -1)]
    assert [(roll.total, roll.outcome) for roll in rolls] == [
        (12, "Success"),
        (13, "Failure"),
        (4, "Success"),
        (17, "Failure"),
    ]
    odds = attack_odds(character, named(character.attacks, "Fists"))
    assert (odds.miss, *odds.mean.values()) == (0, Fraction(5, 2))


def test_a_game_that_declares_little_still_fills_and_prints():
    library = LIBRARY.with_packs([bare_game(hit_points={"die": "6", "first": "roll + 10"})])
    character = hero("--variant bare --fill --seed 3", library)
    assert character.problems == () and 11 <= character.stats.get("hp") <= 16
    text = as_text(compose(Snapshot(character)))
    assert all(word in text for word in ("Hit points", "Arm", "Eye", "Wit", "Stick")) and "to hit" not in text


def test_an_unknown_schema_name_is_reported():
    pack = bare_game(schema="build-ours")
    assert ['there is no schema "build-ours"' in finding.message for finding in review(pack, LIBRARY)] == [True]
    assert '"build-ours"' in messages(hero("--variant bare", LIBRARY.with_packs([pack])), "warning")[0]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"$ref": "other.json"}, "may only point inside"),
        ({"properties": {"name": {"$ref": "#/$defs/gone"}}}, "does not have"),
        ({"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}}, "larger than the limit"),
        ({"enum": list(range(3000))}, "larger than the limit"),
        ({"properties": {"name": {"$dynamicRef": "#x"}}}, "not allowed"),
        ({"type": "wrong"}, "not a JSON Schema"),
        ({"properties": {"name": {"pattern": "(a+)+\\1"}}}, "not a JSON Schema"),
    ],
)
def test_a_schema_past_the_limits_is_refused(schema, cause):
    [finding] = bare_game(schema=schema).findings
    assert cause in finding.message and "(Bare): schema" in finding.message


def test_every_word_that_the_program_knows_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "words.md").read_text(encoding="utf-8")
    lists = (words.Kind, words.Mode, words.Stat, words.UseStat, words.Local, words.Tag, words.Area, words.Family)
    known = [word.replace("{}", "ID") for some in (*lists, ActionType, Period, StepPage, PanelType) for word in some]
    assert [word for word in known if f"`{word}`" not in manual] == []


def test_the_checks_panel_of_a_game_that_rolls_under():
    pack = bare_game(dice={"check": "3d6", "under": True}, sheet={"panels": [{"type": "checks"}]})
    character = hero("--variant bare --abilities arm=10,eye=11,wit=12", LIBRARY.with_packs([pack]))
    text = as_text(compose(Snapshot(character)))
    assert "Arm · up to 10" in text and "Roll 3d6. At or under" in text
    assert (chance_under(character, 10), character.problems) == (Fraction(1, 2), ())
