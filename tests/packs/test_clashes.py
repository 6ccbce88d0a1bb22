"""Packs that clash, and faults that used to pass in silence."""

from pathlib import Path

import pytest

from nimblebuilder.cli import main
from nimblebuilder.packs.loading.library import Library
from tests.helpers import after, entry, filled, hero, messages, pack_data, with_pack, write


@pytest.fixture
def install(home):
    (home / "packs").mkdir(parents=True)
    return lambda name, data: write(home / "packs" / name, data)


def ring(bonus, version):
    return {**pack_data(entry("ring", "item", {"modify": {"stat": "ac", "add": bonus}})), "version": version}


@pytest.mark.parametrize(("plain", "copy", "ac"), [(2, 3, 12), ("3", "2", 11), ("1.9", "1.10", 12)])
def test_the_higher_version_is_used_and_both_files_are_named(install, plain, copy, ac):
    install("ours.json", ring(1, plain))
    install("ours (1).json", ring(2, copy))
    library = Library.load()
    [finding] = library.findings
    assert "ours.json (version" in finding.message and "ours (1).json (version" in finding.message
    assert hero("--equip ours:ring", library).stats.get("ac") == ac


def test_a_pack_that_is_asked_for_comes_before_an_installed_one(install):
    install("ours.json", ring(1, 9))
    assert hero("--equip ours:ring", Library.load([Path(write("old.json", ring(2, 1)))])).stats.get("ac") == 12


@pytest.mark.parametrize(("requires", "told"), [(["srd-2014"], 2), (["srd-2014", "a"], 0)])
def test_two_packs_replace_one_entry(install, requires, told, capsys):
    install("a.json", pack_data(entry("cudgel", "item", replaces="club"), id="a"))
    path = install("b.json", pack_data(entry("bat", "item", replaces="srd-2014:club"), id="b", requires=requires))
    library = Library.load()
    assert ["both replace srd-2014:club. Bat is used" in f.message for f in library.findings] == [True] * told
    assert library.catalog("fifth-edition", "2014").get("club").name == "Bat"
    assert main(["check", str(path)]) == 0 and ("both replace" in capsys.readouterr().out) == bool(told)


def test_a_pack_with_our_id_is_laid_over_ours(install, capsys):
    path = install(
        "mine.json",
        pack_data(entry("owlfolk", "ancestry"), entry("club", "item", name="Bat"), id="srd-2014", requires=[]),
    )
    library = Library.load()
    assert "is the id of a built-in pack" in library.findings[0].message
    character = hero("--class Wizard --equip club", library)
    character = after(character, character.build.with_answers("ancestry", ["srd-2014:owlfolk"]))
    assert (character.ancestry, character.classes(), character.items[0].entry.name) == ("Owlfolk", "Wizard 1", "Bat")
    assert main(["check", str(path)]) == 0 and "built-in pack" in capsys.readouterr().out


def test_a_variant_with_the_id_of_another(install):
    install("mine.json", pack_data(entry("nimble", "variant", based_on="classic")))
    assert "used in place of that variant" in Library.load().findings[0].message


def test_a_number_past_the_limit_is_reported(capsys):
    rule = {"modify": {"stat": "hp", "multiply": "999999999*999999999"}}
    assert main(["check", write("p.json", pack_data(entry("x", "item", rule)))]) == 1
    assert "rules[0].modify.multiply: it comes to more than the limit" in capsys.readouterr().out
    for amount in ("999999999*999999999", "999999999"):
        library = with_pack(entry("x", "item", {"modify": {"stat": "hp", "multiply": amount}}))
        assert any("more than the limit" in message for message in messages(hero("--class Wizard --equip x", library)))


@pytest.mark.parametrize("name", ["\u200b\u200d", "\ufeff \u2060", "\u3164"])
def test_an_invisible_name_fails_the_check(name, capsys):
    character = filled("Fighter", 1).build.as_json() | {"name": name}
    for data in (pack_data(entry("x", "item", name=name)), pack_data() | {"name": name}, character):
        assert main(["check", write("file.json", data)]) == 1
        assert "only invisible characters" in capsys.readouterr().out
