"""After a crash: the work comes back, newer work is not overwritten, and the builder starts whatever it finds."""

import json
import os
import shutil
from pathlib import Path

import pytest

from nimblebuilder.packs.loading.pack import read_pack
from tests.gui.driver import cells, click, drop, keys, type_in
from tests.helpers import EXAMPLES, entry, link, named, names, pack_data, write

FORMATS = Path(__file__).parents[1] / "formats"


def crash(window, home):
    """Leave the autosaves behind, with nobody holding them."""
    documents = [view.document for view in window.views] + [editor.document for editor in window.packs.editors]
    for document in documents:
        document.autosave.write()
    left = {path: path.read_bytes() for path in (home / "autosave").rglob("*.json")}
    for document in documents:
        document.autosave.close()
    for widget in (window, *window.packs.editors):
        widget.hide()
    window.packs.blockSignals(True)
    for path, data in left.items():
        path.write_bytes(data)


def autosaved(home, data, name="a.json"):
    (home / "autosave" / name).parent.mkdir(parents=True, exist_ok=True)
    write(home / "autosave" / name, data)


@pytest.mark.parametrize("changed_since", [True, False])
def test_recovered_work_asks_before_it_replaces_a_newer_file(launch, home, changed_since):
    player = launch()
    drop(player.window, shutil.copy(EXAMPLES / "grudge.json", "hero.json"))
    type_in(player.view.name, "Mine")
    crash(player.window, home)
    if changed_since:
        write("hero.json", {**json.loads(Path("hero.json").read_bytes()), "name": "Newer"})
    player = launch()
    assert (player.character.name, "disk" in player.view.notices.banners) == ("Mine", changed_since)
    if changed_since:
        player.dialogs.answer("Cancel")
    keys(player.window, "Ctrl+S")
    assert json.loads(Path("hero.json").read_bytes())["name"] == ("Newer" if changed_since else "Mine")


def test_autosaves_of_format_1(launch, home):
    character = json.loads((FORMATS / "overrides-1.json").read_bytes())
    autosaved(home, {"path": str(Path(write("hero.json", character)).resolve()), "character": character})
    autosaved(home, {"path": "", "pack": pack_data(entry("ring", "item")), "files": [""]}, "packs/a.json")
    player = launch()
    assert str(named(player.character.attacks, "Warhammer").damage) == "1d8+7"
    assert player.window.packs.editors[0].document.draft.ids == {"ring"}
    player.dialogs.answer("Cancel")  # they do not say what the file held, so we ask
    keys(player.window, "Ctrl+S")


@pytest.mark.parametrize("same_file", [False, True])
def test_a_recovered_folder_pack_leaves_newer_files_alone(launch, home, same_file):
    (folder := home / "packs" / "ours").mkdir(parents=True)
    write(folder / "pack.json", pack_data())
    for name in "ab":
        write(folder / f"{name}.json", [entry(name, "item")])
    player = launch()
    editor = player.window.packs.edit(folder)
    editor.look_at(0)
    type_in(editor.page.name, "Mine")
    crash(player.window, home)
    write(folder / "added.json", [entry("added", "item")])
    write(folder / ("a.json" if same_file else "b.json"), [entry("a" if same_file else "b", "item", name="Newer")])
    player = launch()
    if same_file:
        player.dialogs.answer("Cancel")
    click(player.window.packs.editors[0].save_button)
    assert names(read_pack(folder).entries) == (["Newer", "Added", "B"] if same_file else ["Mine", "Added", "Newer"])


@pytest.mark.parametrize(
    "line", ["geometry=abc", "recent=@Point(1 2)", "theme=@ByteArray(x)", "builder\\splitter=1, 2", "no equals sign"]
)
def test_damaged_settings_are_set_aside(launch, dialogs, home, line):
    home.mkdir(exist_ok=True)
    (home / "settings.ini").write_text(f"[General]\nedition=2024\n{line}\n")
    dialogs.answer()
    player = launch()
    player.start("nimble")
    assert "The settings file was damaged" in dialogs.said[0] and player.character.build.edition == "2024"
    assert line in next((home / "set-aside").iterdir()).read_text()
    launch()  # and nothing more is said


def test_recent_files_that_cannot_be_read(launch, home):
    home.mkdir(exist_ok=True)
    link("loop.json", "loop.json")
    Path("binary.json").write_bytes(bytes(range(256)))
    paths = [Path.cwd() / name for name in ("x" * 300 + ".json", "loop.json", "binary.json")]
    (home / "settings.ini").write_text(f"[General]\nrecent={', '.join(map(str, paths))}\n")
    assert cells(launch().window.start.view)[0][0].startswith("binary.json")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", []),
        ("a.json", {"character": {"format": 1, "variant": "gone"}}),
        ("a.json", {"character": {"format": 1, "variant": "nimble", "levels": 3}}),
        ("packs/a.json", {"pack": pack_data(), "files": 7}),
        ("packs/a.json", {"pack": 7}),
    ],
)
def test_a_damaged_autosave_is_set_aside(launch, dialogs, home, name, data):
    autosaved(home, data, name)
    dialogs.answer()
    launch()
    assert "has been set aside" in dialogs.said[0]
    assert [json.loads(path.read_bytes()) for path in (home / "set-aside").iterdir()] == [data]
    launch()


@pytest.mark.parametrize("path", [7, ["x"], "a\0b", "x" * 300])
def test_work_comes_back_even_if_its_path_is_damaged(launch, home, path):
    autosaved(home, {"path": path, "character": {"format": 1, "variant": "nimble", "name": "Ash"}})
    autosaved(home, {"path": path, "pack": pack_data(entry("ring", "item")), "files": []}, "packs/a.json")
    (home / "autosave" / "a.json.lock").touch()
    player = launch()
    assert (player.character.name, player.view.document.path) == ("Ash", None)
    assert player.window.packs.editors[0].document.draft.ids == {"ring"}


def test_what_a_killed_run_left_is_cleared_away(launch, home):
    (home / "autosave").mkdir(parents=True)
    stale, lock, fresh = (home / "autosave" / name for name in (f".{'a' * 32}.tmp", "b.json.lock", f".{'c' * 32}.tmp"))
    for path in (stale, lock, fresh):
        path.touch()
    os.utime(stale, (0, 0))
    launch()
    assert list((home / "autosave").glob("*.*")) == [fresh]


def test_an_invention_that_was_being_written_comes_back(launch, home):
    player, left = launch(), {}

    def write_and_crash(dialog):
        type_in(dialog.page.name, "Beekeeper")
        dialog.settle()
        player.view.document.autosave.write()
        left.update({path: path.read_bytes() for path in (home / "autosave").glob("*.json")})
        dialog.accept()

    player.start("classic")
    player.dialogs.then(write_and_crash)
    click(player.go("Background").invent)
    crash(player.window, home)
    for path, data in left.items():
        path.write_bytes(data)
    assert launch().character.background == "Beekeeper"
