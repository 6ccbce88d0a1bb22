import json
import re
from collections import Counter
from pathlib import Path

import jsonschema
import pytest

from nimblebuilder import schemas
from nimblebuilder.files import InputError, bundled
from nimblebuilder.notation.formula import fill
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import pack_from, read_pack
from tests.helpers import EDITIONS, LIBRARY, entry, hero, link, messages, names, pack_data, with_pack, write


@pytest.mark.parametrize("pack_id", LIBRARY.packs)
def test_built_in_packs_pass_the_checks_that_homebrew_gets(pack_id):
    checked = read_pack(LIBRARY.packs[pack_id].path)
    assert review(checked, LIBRARY) == []
    assert [e.source for e in checked.entries] == [e.source for e in LIBRARY.packs[pack_id].entries]
    assert [e.name for e in checked.entries if not e.summary] == []


def test_the_schemas_are_schemas():
    for name in ["entry", "pack", *schemas.build_names()]:
        jsonschema.Draft202012Validator.check_schema(
            json.loads((bundled("resources") / "schemas" / f"{name}.schema.json").read_text("utf-8"))
        )
    assert all(variant.schema in schemas.build_names() for variant in LIBRARY.variants.values())


def test_srd_2014_is_complete():
    counts = Counter(e.kind for e in LIBRARY.packs["srd-2014"].entries)
    assert [counts[kind] for kind in ("ancestry", "background", "class", "subclass", "spell")] == [14, 14, 12, 12, 319]


@pytest.mark.parametrize("edition", EDITIONS)
def test_summaries_are_short(edition):
    lengths = [len(fill(e.summary, lambda _: 10)) for e in LIBRARY.packs[f"srd-{edition}"].entries]
    assert sum(length < 140 for length in lengths) > 0.8 * len(lengths)
    assert max(lengths) < 200


def test_no_game_content_is_named_in_python():
    content = {
        e.id
        for pack in LIBRARY.packs.values()
        for e in pack.entries
        if e.kind in ("class", "ancestry", "variant", "module")
    }
    sources = Path(schemas.__file__).parent.rglob("*.py")
    assert [
        (s.name, word) for s in sources for word in re.findall(r'"([a-z-]+)"', s.read_text("utf-8")) if word in content
    ] == []


def test_the_smallest_pack():
    ring = entry("oak-ring", "item", {"modify": {"stat": "ac", "add": "proficiency"}}, summary="+{proficiency} AC.")
    character = hero("--class Fighter:5 --equip 'oak ring'", with_pack(ring))
    assert (character.stats.get("ac"), character.summary(character.items[0].held)) == (13, "+3 AC.")


def test_a_pack_stays_in_its_own_game():
    library = with_pack(entry("charm", "item"))
    assert library.catalog("fifth-edition", "2014").get("charm")
    assert not library.catalog("rules-light").get("charm")
    assert with_pack(entry("charm", "item"), requires=[]).catalog("rules-light").get("charm")


def test_two_packs_may_use_one_id():
    packs = [
        pack_from(pack_data(entry("charm", "item", {"modify": {"stat": "ac", "add": n}}), id=f"p{n}"), Path("p"))
        for n in (1, 2)
    ]
    assert hero("--equip p1:charm --equip p2:charm", LIBRARY.with_packs(packs)).stats.get("ac") == 13


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"id": "x", "kind": "item"}, '"name" is missing'),
        ({"id": "x", "kind": "thing", "name": "X"}, "kind: should be one of ancestry"),
        (
            entry("x", "item", {"modify": {"stat": "ac", "add": "1 +"}}),
            r'rules\[0\].modify.add: "1 \+" is not a formula',
        ),
        (entry("x", "item", {"modify": {"stat": "ac", "add": "__import__('os')"}}), "is not allowed in a formula"),
        (entry("x", "item", {"modfy": {}}), "exactly one of grant"),
        (entry("x", "spell", damage="0d6"), "rolls no dice"),
        (entry("good", "item"), "same id"),
        (7, "should be an object"),
    ],
)
def test_one_bad_entry_is_set_aside(bad, message):
    pack = read_pack(Path(write("p.json", pack_data(entry("good", "item"), bad))))
    assert names(pack.entries) == ["Good"]
    assert re.search(rf"entries\[1\].*{message}", pack.findings[0].message)
    assert pack.findings[0].file == "p.json"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([entry("x", "item", {"grant": "fire-blot"})], 'there is no entry "fire-blot". Did you mean fire-bolt'),
        (
            [entry("x", "item", summary="{profiency}")],
            'summary: there is no stat "profiency". Did you mean proficiency',
        ),
        ([entry("x", "item", sumary="")], "sumary: this field means nothing"),
        ([entry("a", "talent", {"grant": "b"}), entry("b", "talent", {"grant": "a"})], "grant each other in a cycle"),
        ([entry("x", "item", {"modify": {"stat": "dex_score", "add": "ac"}})], "a formula refers to itself"),
    ],
)
def test_review(entries, message):
    [finding] = review(pack_from(pack_data(*entries), Path("p.json")), LIBRARY)
    assert message in finding.message


def test_a_pack_typed_by_hand():
    text = (
        '\ufeff{"Format": 1, "ID": " Ours", "name": "Ours", "Requires": ["SRD-2014 "],\r\n'
        '"Entries": [{"id": "Ring", "Kind": " Item", "name": " Ring ", '
        '"rules": [{"Modify": {"stat": "AC", "add": " Proficiency "}}]}]}'
    )
    Path("p.json").write_bytes(text.encode())
    assert hero("--equip ring", Library.load([Path("p.json")])).stats.get("ac") == 12


def test_installed_packs_that_are_broken_do_not_stop_the_rest(home):
    (home / "packs" / "folder").mkdir(parents=True)
    write(home / "packs" / "folder" / "pack.json", pack_data())
    write(home / "packs" / "folder" / "charm.json", entry("charm", "item"))
    (home / "packs" / "folder" / "cut.json").write_text('{"entries": [')
    link(home / "packs" / "folder" / "link.json", Path(write("outside.json", entry("secret", "item"))).resolve())
    write(home / "packs" / "orphan.json", pack_data(id="orphan", requires=["absent"]))
    write(home / "packs" / "newer.json", {**pack_data(id="newer"), "format": 3})
    library = Library.load()
    assert names(library.packs["ours"].entries) == ["Charm"]
    assert sorted(Path(finding.file).name for finding in library.findings) == [
        "cut.json",
        "link.json",
        "newer.json",
        "orphan.json",
    ]
    with pytest.raises(InputError, match=r"newer\.json: format: this file is format 3"):
        read_pack(home / "packs" / "newer.json")


def test_a_dollar_word_outside_each_is_a_fault_and_not_a_crash():
    rules = [{"when": "$id", "grant": "darkvision-60"}, {"modify": {"stat": "ac", "add": "$stat"}}]
    library = with_pack(entry("charm", "item", *rules))
    assert len([f for f in review(library.packs["ours"], library) if "is not a formula" in f.message]) == 2
    assert any("Charm: the formula" in message for message in messages(hero("--equip Charm", library)))
