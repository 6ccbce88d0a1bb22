"""A PDF carries the same numbers as its character, and no words that it does not print, unless it is a backup."""

import json
from pathlib import Path

import pypdf
import pytest

from nimblebuilder.cli import main
from tests.helpers import entry, hero, pack_data, with_pack, write
from tests.sheet.reading import page_texts

WARD = {"modify": {"stat": "ac", "add": 1}}
BOOK = [
    entry(
        "owlfolk",
        "ancestry",
        {"grant": ["talons", "rue-curse"]},
        {"level": 9, "grant": "soaring"},
        description="Quince lore.",
    ),
    entry("talons", "talent", WARD, summary="Sharp feet.", description="Medlar prose.", **{"x-page": "Sorrel"}),
    entry("soaring", "talent", summary="Fennel wings.", description="Lovage prose."),
    entry("rue-curse", "talent", {"when": "has('rue-curse')", **WARD}),
    entry("betony-charm", "item", WARD, summary="Chervil glows."),
]
INVENTED = [
    entry(
        "pact-with-borage",
        "talent",
        {"modify": {"stat": "hp", "add": "7 + pact_with_borage_gift", "label": "Comfrey"}},
        {"modify": {"stat": "pact_with_borage_gift", "base": 1}},
        {"action": {"name": "Call Hyssop", "takes": "reaction, when catmint rings", "summary": "Angelica answers."}},
        {"resource": {"uses": 2, "per": "long-rest"}},
        {"for": ["weapon"], "modify": {"stat": "damage", "add": 2}},
        summary="I serve Tansy.",
    ),
    entry("yarrow-fury", "effect", WARD, started_by=["pact-with-borage"], summary="Woodruff rises."),
    entry("mugwort", "talent", summary="Never taken."),
]
HIDDEN = ["own:pact-with-borage", "ours:betony-charm", "ours:rue-curse", "srd-2014:ring-of-protection"]
SECRETS = """
    quince medlar sorrel fennel lovage betony chervil borage comfrey hyssop catmint angelica tansy yarrow woodruff
    curse mugwort ring-of-protection marjoram savory caraway anise
""".split()  # noqa: SIM905


@pytest.fixture
def run(capsys):
    def command(*words):
        capsys.readouterr()
        assert main(words) == 0
        return capsys.readouterr()

    return command


@pytest.fixture(autouse=True)
def files():
    write("ours.json", pack_data(*BOOK))
    options = "--name Ash --class Fighter:3 --ancestry Owlfolk --equip 'Betony Charm' --equip 'Ring of Protection'"
    data = hero(f"{options} --fill --seed 1", with_pack(*BOOK)).build.as_json()
    diary = "We met at the ford.\n" + "It rained all day, and we walked on. " * 400 + "Marjoram is the traitor."
    data |= {"invented": INVENTED, "extras": ["own:pact-with-borage"], "x-gm": "Savory"}
    data |= {"details": {"notes": diary, "looks": "Tall.", "x-aside": "Caraway"}}
    data |= {"sheet": {"hidden": HIDDEN, "lines": {"ours:betony-charm": "Anise hums."}}}
    data |= {"play": {"spent": {"own:pact-with-borage": 1}, "active": [{"entry": "own:yarrow-fury"}]}}
    write("ash.json", data)


def attached(name):
    return b"".join(data for [data] in pypdf.PdfReader(name).attachments.values()).decode()


def numbers(run, *words):
    shown = json.loads(run("show", *words, "--format", "json").out)
    attacks = [(attack["name"], attack["damage"]) for attack in shown["attacks"]]
    stats = [shown["stats"][stat] for stat in ("ac", "hp", "save_str", "block")]
    return stats, attacks, [(each["uses"], each["left"]) for each in shown["resources"]], shown["play"]["hp"]


@pytest.mark.parametrize("command", [["export"], ["party", "--sheets"]])
def test_nothing_private_goes_round_the_table(run, command):
    run(*command, "ash.json", "--pack", "ours.json", "-o", "ash.pdf")
    everything = (attached("ash.pdf") + " ".join(page_texts(Path("ash.pdf").read_bytes()))).lower()
    assert [word for word in SECRETS if word in everything] == []
    assert all(words in attached("ash.pdf") for words in ("Sharp feet.", "Tall.", "We met at the ford."))
    original = numbers(run, "ash.json", "--pack", "ours.json")
    assert numbers(run, "ash.pdf") == numbers(run, "ash.pdf", "--pack", "ours.json") == original


def test_opening_one_says_what_stayed_home_and_takes_the_words_of_an_installed_pack(run):
    run("export", "ash.json", "--pack", "ours.json", "-o", "ash.pdf")
    said = run("show", "ash.pdf", "--pack", "ours.json").err
    assert all(words in said for words in ("stayed home", "notes and story", "hidden entries", "full text", "fields"))
    assert "differs" not in said and "Curse" not in run("show", "ash.pdf", "--pack", "ours.json").out
    run("export", "ash.pdf", "--pack", "ours.json", "--cards", "-o", "again.pdf")
    assert "Medlar prose." in " ".join(page_texts(Path("again.pdf").read_bytes()))


def test_what_later_pages_print_is_carried(run):
    run("export", "ash.json", "--pack", "ours.json", "--reference", "-o", "ash.pdf")
    assert [word for word in SECRETS if word in attached("ash.pdf").lower()] == ["medlar", "marjoram"]


@pytest.mark.parametrize("command", ["export", "party"])
def test_a_backup_carries_everything(run, command):
    run(command, "ash.json", "--pack", "ours.json", "--attach-all", "-o", "ash.pdf")
    carried = json.loads(attached("ash.pdf"))
    assert {name: value for name, value in carried.items() if name != "packs"} == json.loads(
        Path("ash.json").read_text()
    )
    assert carried["packs"][0]["entries"] == BOOK and "stayed home" not in run("show", "ash.pdf").err


def test_a_hidden_entry_keeps_its_key_if_a_number_depends_on_that(run):
    data = hero("--class Wizard --ancestry 'High Elf' --equip Longsword").build.as_json()
    write("elf.json", data | {"sheet": {"hidden": ["srd-2014:longsword"]}, "variant": "classic"})
    run("export", "elf.json", "-o", "elf.pdf")
    before, after = (json.loads(run("show", name, "--format", "json").out) for name in ("elf.json", "elf.pdf"))
    assert [attack["to_hit"] for attack in after["attacks"]] == [attack["to_hit"] for attack in before["attacks"]]
