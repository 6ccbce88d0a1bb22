import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.carried import keep_copy
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build, open_file
from nimblebuilder.files import MAX_BYTES, InputError, write_atomic
from tests.helpers import EXAMPLES, LIBRARY, entry, hero, link, messages, names, with_pack, write

GRUDGE = (EXAMPLES / "grudge.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GRUDGE[:200].encode(), r"line \d+, column \d+: not valid JSON \(the file ends too early"),
        (b'{"format": 1,, }', "line 1, column 14: not valid JSON"),
        (b'{"format": 1,\n}', "line [12].*a comma stands before the closing bracket|trailing comma"),
        (b'// mine\n{"format": 1}', "comments and ``` marks are not allowed"),
        (b"[1]", "is not a character"),
        (b'{"format": 9, "variant": "nimble"}', "format: this file is format 9"),
        (b'{"format": 1, "variant": "nimble", "levels": [{"class": 3}]}', r"levels\[0\].class: should be text"),
        (b'{"format": 1, "variant": "nimbel"}', "variant: There is no rule variant.*Did you mean nimble"),
        (b'{"format": 1, "variant": "nimble", "edition": "1974"}', "edition: .*not installed"),
        (b'{"format": 1, "name": "a", "name": "b"}', '"name" is given twice'),
        (b'{"format": 1, "name": "\\ud800"}', "half of a character"),
        (b'{"format": NaN}', "not a usable number"),
        (b"[" * 100 + b"]" * 100, "nested deeper"),
        (b"[" * 100_000, "nested deeper"),
        (b"%PDF-1.4 other", "holds no character"),
    ],
    ids=lambda value: None if isinstance(value, str) else "",
)
def test_bad_files_are_explained_and_left_alone(content, message):
    (path := Path("bad.json")).write_bytes(content)
    with pytest.raises(InputError, match=f"^bad.json: .*{message}"):
        open_file(path, LIBRARY)
    assert path.read_bytes() == content


def test_an_oversized_file_is_refused():
    with open("big.json", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 32 MB"):
        read_builds(Path("big.json"))


@pytest.mark.parametrize(
    "content",
    [
        GRUDGE.encode("utf-8-sig"),
        GRUDGE.encode("utf-16"),
        GRUDGE.replace("\n", "\r\n").encode(),
        GRUDGE.upper().replace("GRUDGE", "Grudge").replace('": "', ' ": " ').encode(),
    ],
    ids=["mark", "utf-16", "crlf", "case and spaces"],
)
def test_files_as_people_save_them(content):
    Path("c.json").write_bytes(content)
    assert read_builds(Path("c.json")) == read_builds(EXAMPLES / "grudge.json")


def test_an_unknown_entry_is_named_with_its_place_and_kept():
    write("c.json", json.loads(GRUDGE.replace("srd-2014:champion", "srd-2014:champignon")))
    [opened] = open_file(Path("c.json"), LIBRARY)
    assert str(opened.character.problems[0]).startswith(
        'choices.srd-2014:fighter/subclass[0]: "srd-2014:champignon" is unknown'
    )
    assert "champignon" in json.dumps(with_homebrew(opened.character).as_json())


@pytest.mark.parametrize(
    ("variant", "score", "fault"),
    [
        ("rules-light", 15, "at most 2"),
        ("nimble", -1, "at least 1"),
        ("classic", 31, "at most 30"),
        ("six-seconds", 0, "at least 1"),
    ],
)
def test_each_variant_applies_its_own_schema(variant, score, fault):
    write("c.json", {"format": 1, "variant": variant, "abilities": {"values": {"str": score}}})
    assert [str(notice) for notice in open_file(Path("c.json"), LIBRARY)[0].notices] == [
        f"abilities.values.str: should be {fault}, not {score}."
    ]


OLD = '{"format": 1, "variant": "classic"}'


def test_a_full_disk_leaves_the_old_file_whole(monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("c.json").write_text(OLD)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"c\.json: cannot be written \(No space"):
        write_build(hero("").build, Path("c.json"))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir() if path.is_file()] == [("c.json", OLD)]


def test_a_kill_during_a_save_leaves_the_old_file_whole():
    Path("c.json").write_text(OLD)
    script = (
        "import os, pathlib, nimblebuilder.files as f; "
        "os.fsync = lambda _: os._exit(9); f.write_atomic(pathlib.Path('c.json'), b'new')"
    )
    assert subprocess.call([sys.executable, "-c", script]) == 9
    assert Path("c.json").read_text() == OLD


def test_saving_through_a_link_keeps_the_link():
    Path("real.json").write_text("old")
    link("link.json", "real.json")
    write_atomic(Path("link.json"), b"new")
    assert (Path("link.json").is_symlink(), Path("real.json").read_text()) == (True, "new")


def brew(bonus):
    gift = entry("gift", "talent", {"modify": {"stat": "ac", "add": bonus}})
    return with_pack(
        entry("owlfolk", "ancestry", {"grant": "gift"}, {"grant": "later", "level": 9}),
        gift,
        entry("later", "talent"),
        entry("unused", "item"),
    )


def test_a_character_carries_its_homebrew():
    build = with_homebrew(hero("--ancestry Owlfolk", brew(2)))
    assert [e["id"] for e in build.packs[0]["entries"]] == ["owlfolk", "gift", "later"]
    elsewhere = open_build(build, LIBRARY, Path("c.json")).character
    assert (elsewhere.stats.get("ac"), names(elsewhere.talents)) == (12, ["Gift"])
    assert with_homebrew(elsewhere) == build


def test_the_player_chooses_when_the_installed_pack_differs():
    build = with_homebrew(hero("--ancestry Owlfolk", brew(2)))
    assert open_build(build, brew(2), Path("c.json")).notices == []
    kept = keep_copy(build, "ours", brew(5))
    installed, carried = (open_build(each, brew(5), Path("c.json")) for each in (build, kept))
    assert ([names(pack.entries) for pack in installed.carried], carried.notices) == ([["Gift"]], [])
    assert (installed.character.stats.get("ac"), carried.character.stats.get("ac")) == (15, 12)


def test_a_stat_that_carried_homebrew_reads_is_still_a_stat_where_the_pack_is_missing():
    library = with_pack(
        entry("owlfolk", "ancestry", {"modify": {"stat": "speed", "base": "25 + tailwind + skald_level"}}),
        entry("gust", "talent", {"modify": {"stat": "tailwind", "add": 5}}),
        entry("skald", "class", hit_die=8),
        entry("unrelated", "talent"),
    )
    build = with_homebrew(hero("--class Fighter --ancestry Owlfolk --fill", library))
    elsewhere = open_build(build, LIBRARY, Path("owl.json")).character
    assert messages(elsewhere) == [] and elsewhere.stats.get("speed") == 25
    assert "unrelated" not in json.dumps(build.as_json())
