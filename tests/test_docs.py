"""The manual's examples work, and its lists agree with the packs."""

import json
import re
import shlex
from pathlib import Path

import pytest

from nimblebuilder.builds.store import build_from
from nimblebuilder.cli import main
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.rules import resolve
from tests.exchange.actors import wren
from tests.exchange.books import NEW_SPELL
from tests.helpers import LIBRARY, hero, named, names, write

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_pack_examples():
    head, *entries = map(json.loads, blocks("pack-format", "json"))
    pack = pack_from({**head, "entries": head["entries"] + entries}, Path("manual.json"))
    library = LIBRARY.with_packs([pack])
    assert review(pack, library) == []
    options = "--class Cleric:2 --class Druid:3 --abilities dex=14,wis=16 --pick 'Grove Domain' --pick 'Thorn Dart'"
    cleric = hero(f"{options} --pick Gold --pick Survival --equip 'Bark Charm' --equip 'War Fan'", library)
    step = named(cleric.actions, "Root Step")
    assert (step.summary, step.find("cost"), named(cleric.resources, "Root Step").uses) == (
        "Move 10 ft through soil.",
        1,
        3,
    )
    assert (cleric.stats.get("ac"), str(named(cleric.attacks, "War Fan").damage)) == (13, "1d6+3")
    assert named(cleric.spells, "Thorn Dart").summary == "2d8 piercing." and "Entangle" in names(cleric.spells)
    assert hero("--variant gritty --class Barbarian", library).stats.get("hp") == 6


def test_the_character_example():
    [text] = blocks("character-format", "json")
    character = resolve(build_from(json.loads(text), "manual.json"), LIBRARY)
    assert [character.stats.get(stat) for stat in ("hp", "ac", "str_score")] == [12, 17, 17]


def test_the_commands():
    write("actor.json", wren())
    Path("spells.md").write_text(NEW_SPELL, encoding="utf-8")
    [text] = blocks("command-line", "sh")
    assert [main(shlex.split(line)[1:]) for line in text.splitlines()] == [0] * 16


@pytest.mark.parametrize("pack", ["nimble", "six-seconds", "rules-light"])
def test_every_ruling_is_in_the_manual(pack):
    text = " ".join(page(pack).split())
    rulings = [entry for entry in LIBRARY.packs[pack].entries if entry.kind == "ruling"]
    assert rulings and [entry.name for entry in rulings if entry.summary not in text] == []


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(path, link) for path in pages for link in re.findall(r"\]\(([^)#]+)", path.read_text(encoding="utf-8"))]
    assert links and [link for path, link in links if not (path.parent / link).exists()] == []
