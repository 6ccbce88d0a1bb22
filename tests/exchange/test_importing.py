"""`import-pack`, importing again, books, and what is refused."""

import json
import zipfile
from pathlib import Path

import pytest

from nimblebuilder.cli import main
from nimblebuilder.exchange import sources
from nimblebuilder.packs.loading.installed import packs_folder, set_books_off
from tests.exchange.books import FEAT, ITEM, NEW_SPELL, OLD_SPELL


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert main([str(word) for word in words]) == status
        said = capsys.readouterr()
        return json.loads(said.out) if "json" in words else said.out + said.err

    return command


def text_file(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def zipped(files):
    with zipfile.ZipFile("books.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "books.zip"


def test_the_report_and_the_list(run):
    text_file("sea.md", OLD_SPELL + OLD_SPELL.replace("Salt Lance", "Fireball") + ITEM)
    report = run("import-pack", "sea.md", "-o", "sea.json", "--edition", "2024", "--format", "json")
    assert [report[key] for key in ("converted", "text_only", "skipped")] == [
        ["Harbor Knife"],
        ["Salt Lance"],
        ["Fireball"],
    ]
    assert run("check", "sea.json") == "No problems found.\n"
    spells = {
        row["name"]: row for row in run("list", "spell", "--pack", "sea.json", "--edition", "2024", "--format", "json")
    }
    facts = ("level", "takes", "range", "save", "damage", "concentration")
    assert [spells["Salt Lance"][fact] for fact in facts] == [3, "action", "self", "con", "5d8", True]
    assert [spells["Fire Bolt"][fact] for fact in facts] == [0, "action", "120 ft", None, "1d10", False]
    assert spells["Salt Lance"]["description"].startswith("The sea remembers")
    assert "Salt Lance" not in run("list", "spell", "--pack", "sea.json")


def test_a_folder_and_a_zip_give_the_same(run):
    files = {"shelf/sea.md": NEW_SPELL, "shelf/gear.txt": ITEM, "shelf/README.md": "# Thanks\nYou can share this."}
    for name, text in files.items():
        text_file(name, text)
    for source in ("shelf", zipped(files)):
        report = run("import-pack", source, "-o", "out.json", "--format", "json")
        assert (report["converted"], report["problems"]) == (["Harbor Knife", "Salt Lance"], [])


def test_importing_again_updates_and_loses_nothing(run):
    run("import-pack", text_file("sea.md", "\n".join([NEW_SPELL, ITEM, FEAT])), "-o", "sea.json")
    run(
        "new", "--pack", "sea.json", "--class", "Druid:5", "--pick", "Salt Lance", "--pick", "Deck Hand", "-o", "a.json"
    )
    pack = json.loads(Path("sea.json").read_bytes())
    next(entry for entry in pack["entries"] if entry["name"] == "Harbor Knife")["summary"] = "Mine."
    text_file("sea.json", json.dumps(pack))
    text_file("sea.md", NEW_SPELL.replace("5d8", "6d8") + ITEM)
    assert run("import-pack", "sea.md", "-o", "sea.json", "--format", "json")["edited"] == ["Harbor Knife"]
    druid = run("show", "a.json", "--pack", "sea.json", "--format", "json")
    assert next(spell["damage"] for spell in druid["spells"] if spell["name"] == "Salt Lance") == "6d8"
    assert "Deck Hand" in [talent["name"] for talent in druid["talents"]]
    assert "Mine." in run("list", "item", "--pack", "sea.json")
    assert "not on the 2024 rules" in run("import-pack", "sea.md", "-o", "sea.json", "--edition", "2024", status=2)


def test_a_book_that_is_off_is_not_offered_but_is_kept_by_who_has_it(run):
    run("import-pack", text_file("a.md", NEW_SPELL), "--book", "Sea Book", "-o", packs_folder() / "sea.json")
    run("new", "--class", "Druid:5", "--pick", "Salt Lance", "-o", "a.json")
    set_books_off(["sea book"])
    assert "Salt Lance" not in run("list", "spell")
    assert "Salt Lance" in [spell["name"] for spell in run("show", "a.json", "--format", "json")["spells"]]
    assert "no open choice" in run("new", "--class", "Druid:5", "--pick", "Salt Lance", "-o", "b.json", status=2)


def test_it_does_not_write_over_its_source_or_a_character(run):
    run("new", "-o", "a.json")
    for target in (text_file("sea.md", NEW_SPELL), "a.json"):
        before = Path(target).read_bytes()
        assert "so it is not replaced" in run("import-pack", "sea.md", "-o", target, status=2)
        assert Path(target).read_bytes() == before


@pytest.mark.parametrize("name", ["../sea.md", "/sea.md", "C:\\sea.md", "a\\..\\..\\sea.md"])
def test_a_path_that_leaves_the_zip(run, name):
    assert "leads out of the zip" in run("import-pack", zipped({name: NEW_SPELL}), "-o", "out.json", status=2)
    assert not Path("out.json").exists()


def test_an_oversized_zip(run, monkeypatch):
    assert "limit of 32 MB" in run("import-pack", zipped({"a.md": " " * (33 * 2**20)}), "-o", "out.json", status=2)
    monkeypatch.setattr(sources, "MAX_FILES", 2)
    assert "limit of 2 files" in run("import-pack", zipped({f"{n}.md": "" for n in range(3)}), "-o", "o.json", status=2)


def test_one_bad_file_does_not_stop_the_rest(run):
    Path("latin.txt").write_bytes("Épée".encode("latin-1"))
    Path("book.pdf").write_bytes(b"%PDF-1.4")
    said = run("import-pack", "latin.txt", "book.pdf", "gone.md", text_file("sea.md", NEW_SPELL), "-o", "out.json")
    assert all(
        part in said for part in ("1 converted", "latin.txt: holds no entry", "book.pdf: is a PDF", "gone.md: cannot")
    )
