"""Nothing is written over another kind of file, and whatever is replaced is kept."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nimblebuilder import files
from nimblebuilder.cli import main
from nimblebuilder.files import InputError
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.drafts.restore import restore
from nimblebuilder.packs.loading.installed import free_path
from nimblebuilder.packs.loading.pack import read_pack
from nimblebuilder.storage import earlier
from nimblebuilder.storage.names import file_name
from tests.exchange.actors import tinkerer
from tests.helpers import EXAMPLES, entry, names, pack_data, write


@pytest.fixture
def folder():
    shutil.copy(EXAMPLES / "grudge.json", "a.json")
    shutil.copy(EXAMPLES / "glow.json", "b.json")
    shutil.copy(EXAMPLES / "glow.json", "character.pdf")
    write("p.json", pack_data(entry("ring", "item")))
    write("actor.json", tinkerer())
    Path("cut-pack.json").write_text('{"id": "x", "entries": [{},]}')
    Path("notes.txt").write_text("Ask about the %PDF of the map" * 2)
    Path("sheet.json").write_bytes(b"%PDF-1.7 and so on")


@pytest.mark.parametrize(
    ("command", "there"),
    [
        ("export a.json -o b.json", "a character"),
        ("export a.json -o a.json", "a character"),
        ("export a.json -o character.pdf", "a character"),
        ("export a.json -o notes.txt", "some other kind of file"),
        ("new --pack p.json -o p.json", "a content pack"),
        ("new -o cut-pack.json", "a content pack"),
        ("new -o sheet.json", "a PDF"),
        ("new -o notes.txt", "some other kind of file"),
        ("import actor.json -o actor.json", "a Foundry VTT actor"),
    ],
)
def test_another_kind_of_file_is_never_replaced(folder, command, there, capsys):
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert main(command.split()) == 2
    assert f"{target}: is {there}, so it is not replaced" in capsys.readouterr().err
    assert target.read_bytes() == before


@pytest.mark.parametrize("command", ["new --name New -o b.json", "export a.json -o sheet.json"])
def test_like_replaces_like_and_can_be_restored(folder, command):
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert main(command.split()) == main(command.split()) == 0
    after = target.read_bytes()
    [version] = earlier.versions()  # the second run changed nothing
    restore(version, version.original)
    assert target.read_bytes() == before != after
    assert earlier.versions()[0].copy.read_bytes() == after


def test_an_empty_file_may_be_written():
    Path("made-by-mktemp").touch()
    assert (main(["new", "-o", "made-by-mktemp"]), earlier.versions()) == (0, [])


def test_versions_are_kept_for_30_days(folder, monkeypatch):
    main(["new", "-o", "a.json"])
    now = time.time()
    for days, left in ((29, 1), (31, 0)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        earlier.forget_old()
        assert len(earlier.versions()) == left


def test_a_script_still_works_where_nothing_can_be_kept(folder, home, capsys):
    home.write_text("a file, where the folder should be")
    assert main(["new", "--name", "New", "-o", "a.json"]) == 0
    assert "could not be kept" in capsys.readouterr().err and "New" in Path("a.json").read_text()


def folder_pack(word):
    Path("pack/more").mkdir(parents=True)
    write("pack/pack.json", pack_data(entry("a", "item", name=word)))
    for name in ("b", "more/c"):
        write(f"pack/{name}.json", [entry(name[-1], "item", name=word)])


KILLED = """
import os, sys
from pathlib import Path
from nimblebuilder.packs.drafts.draft import PackDraft as Draft
draft = Draft.read(Path("pack"))
for index, entry in enumerate(draft.entries):
    draft = draft.with_entry(index, {**entry.data, "name": "New"})
left = int(sys.argv[1])
def die(event, args):
    global left
    if event in ("open", "os.rename", "os.remove", "os.rmdir") and f"pack{os.sep}." in str(args[0]):
        if (left := left - 1) < 0:
            os._exit(9)
sys.addaudithook(die)
draft.save(Path("pack"), ["", "b.json", "more/c.json"])
"""


def test_a_folder_pack_is_saved_whole_wherever_the_process_dies():
    outcomes, status = [], 9
    while status == 9:
        shutil.rmtree("pack", ignore_errors=True)
        folder_pack("Old")
        status = subprocess.call([sys.executable, "-c", KILLED, str(len(outcomes))])
        outcomes.append(" ".join(names(read_pack(Path("pack")).entries)))
    assert status == 0 and len(outcomes) > 8 and set(outcomes) == {"Old Old Old", "New New New"}


def test_a_folder_pack_can_be_restored():
    folder_pack("Old")
    draft = PackDraft.read(Path("pack"))
    draft.with_entry(1, entry("b", "item", name="New")).save(Path("pack"), ["b.json"])
    restore(earlier.versions()[0], Path("pack"))
    assert names(read_pack(Path("pack")).entries) == ["Old"] * 3


def test_a_folder_pack_leaves_other_tools_files_alone():
    folder_pack("Old")
    Path("pack/.vscode").mkdir()
    write("pack/.vscode/settings.json", {"editor.tabSize": 2})
    assert (read_pack(Path("pack")).findings, len(PackDraft.read(Path("pack")).entries)) == ([], 3)


@pytest.mark.parametrize("name", ["Con", "aux", "NUL.old", "com1 ", "a/b:c?", "...", "\u200b", "é" * 300])
def test_names_that_we_make_are_legal_on_windows(name, monkeypatch):
    monkeypatch.setattr(files, "WINDOWS", True)
    files.write_atomic(Path(file_name(name, ".json")), b"{}")
    assert len(list(Path().glob("*.json"))) == 1 and free_path("aux").name != "aux.json"


def test_windows_refusals_say_why(monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(files, "WINDOWS", True)
    with pytest.raises(InputError, match="Windows keeps names such as CON, AUX"):
        files.write_atomic(Path("Con.json"), b"{}")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="such as a PDF viewer, close it"):
        files.write_atomic(Path("sheet.pdf"), b"%PDF")
    assert list(Path().glob(".*.tmp")) == []


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["show", str(EXAMPLES / "glow.json")], ["list", "spell"], ["odds", "1d6"]])
def test_output_that_cannot_be_written(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "nimblebuilder", *words], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.strip()) == (
        2,
        b"nimblebuilder: the output cannot be written (No space left on device)",
    )


def test_earlier_versions_stay_within_their_limit_and_the_largest_go_first(monkeypatch):
    monkeypatch.setattr(earlier, "KEPT_MB", 8)
    Path("hero.json").write_text("small")
    earlier.keep(Path("hero.json"))
    for number in range(5):
        Path("books.json").write_bytes(str(number).encode() * 3 * 2**20)
        earlier.keep(Path("books.json"))
    assert [version.copy.read_bytes()[:1] for version in earlier.versions()] == [b"4", b"3", b"s"]
