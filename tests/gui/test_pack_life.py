"""A pack through a campaign: made, shared, changed, cut down and taken up, all by clicks."""

import json
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.rules import resolve
from tests.exchange import brew
from tests.gui.author import Author
from tests.gui.driver import activate, click, drop, keys, press, select
from tests.gui.forms import Form
from tests.helpers import classic, entry, names, slots, with_pack
from tests.sheet.reading import page_texts


@pytest.fixture
def author(player):
    made = Author(player)
    made.new_pack("Embers", "SRD 5.1 (2014 rules)")
    form = made.make("Ancestry", "Emberkin")
    form.fill({"Speed": 30})
    form.new("trait", "Cinder Hide")
    form.fill({"Whole line": "Your skin is hard."})
    form.effect("armor class", "Bonus to Armor Class")
    form.press("Back")
    return made


def ids(author):
    return sorted(author.editor.document.draft.ids)


def share(author, name):
    author.save()
    author.dialogs.file(name)
    keys(author.editor, "Ctrl+E")


def test_a_pack_is_shared_changed_cut_down_and_taken_up(author, launch, monkeypatch, tmp_path, home):
    share(author, "first.json")
    form = Form(author.editor.page, author.dialogs)
    form.fill({"Speed": 35})
    author.look_at("Cinder Hide")
    author.dialogs.answer("Delete")
    click(author.editor.delete)
    share(author, "second.json")

    monkeypatch.setenv("NIMBLEBUILDER_HOME", str(tmp_path / "second"))
    friend = launch()
    drop(friend.window, "first.json")
    friend.start("classic", "Ash")
    friend.choose("Ancestry", "Emberkin")
    friend.choose("Class", "Wizard")
    friend.save("ash.json")
    before = friend.character.stats.get("ac")
    assert "Cinder Hide" in names(friend.character.talents)

    def look(dialog):
        told = dialog.changes.toPlainText()
        assert "Gone: Cinder Hide" in told and "Changed: Emberkin" in told and "Ash" in told and "30 → 35" in told
        press(dialog, "Replace it")

    friend.dialogs.then(look)
    drop(friend.window, "second.json")
    keys(friend.window, "Ctrl+S")
    for character in (friend.character, resolve(read_builds(Path("ash.json"))[0], friend.window.library)):
        assert (character.stats.get("ac"), character.stats.get("speed")) == (before - 1, 35)
        assert "Cinder Hide" not in names(character.talents)
    assert "cinder-hide" not in Path("ash.json").read_text(encoding="utf-8")


def test_deleting_names_what_uses_the_entry_mends_it_and_is_undone(author):
    def look(dialog):
        assert "Emberkin" in dialog.text()
        press(dialog, "Delete")

    author.look_at("Cinder Hide")
    author.dialogs.then(look)
    click(author.editor.delete)
    assert "cinder-hide" not in json.dumps([each.data for each in author.editor.document.draft.entries])
    keys(author.editor, "Ctrl+Z")
    assert ids(author) == ["cinder-hide", "emberkin"] and not author.editor.checked_draft.faults(0)


def test_a_removed_trait_leaves_no_orphan(author):
    click(Form(author.editor.page, author.dialogs).row("Cinder Hide").buttons["Remove"])
    assert ids(author) == ["emberkin"]


def test_the_editor_stays_in_front_when_it_saves(author):
    author.player.start("classic")
    activate(author.editor)
    author.save()
    QApplication.processEvents()
    assert QApplication.activeWindow() is author.editor


def test_an_invention_is_deleted_and_comes_back(player):
    def invent(dialog):
        form = Form(dialog.page, player.dialogs)
        form.name("Door Domain")
        form.effect("armor class", "Bonus to Armor Class")
        press(dialog, "OK")

    player.start("classic")
    player.choose("Class", "Cleric")
    player.dialogs.then(invent)
    click(player.go("Divine domain").invent)
    player.dialogs.answer("Delete")
    click(player.find("Divine domain", "Door Domain").delete)
    assert (player.character.build.invented, player.character.stats.get("ac")) == ((), 12)
    keys(player.window, "Ctrl+Z")
    assert player.character.classes(subclasses=True) == "Cleric 1 (Door Domain)"


def test_a_shared_character_names_the_book_that_she_lacks(player):
    asking = {"choose": {"id": "tricks", "label": "Tricks", "from": ["trick"], "count": {"3": 1, "4": 1}}}
    library = with_pack(
        entry("duelist", "subclass", asking, parent="fighter", book="Blades of Tarn"),
        *(entry(name, "talent", tags=["trick"], book="Blades of Tarn") for name in ("feint", "lunge", "trip")),
    )
    character = classic("--class Fighter:3 --pick Duelist --fill --seed 1", library)
    write_build(with_homebrew(character), Path("duelist.json"))
    player.open("duelist.json")
    click(player.view.level_button)
    page = player.go("Tricks (level 4)")
    assert page.lacking.isVisible() and "Blades of Tarn" in page.lacking.text()

    def invent(dialog):
        Form(dialog.page, player.dialogs).name("Riposte")
        press(dialog, "OK")

    player.dialogs.then(invent)
    press(page, "Invent the pick…")
    assert "Riposte" in names(player.character.talents) and not page.lacking.isVisible()


def test_a_pack_is_exported_as_a_booklet_in_the_variants_terms(author):
    form = author.make("Spell", "Ember Dart")
    form.fill({"Level": "1st level"})

    def choose(dialog):
        select(dialog.variant, "Nimble")
        press(dialog, "Export…")

    author.dialogs.then(choose)
    author.dialogs.file("embers.pdf")
    actions = (action for menu in author.editor.menuBar().actions() for action in menu.menu().actions())
    next(action for action in actions if "booklet" in action.text()).trigger()
    text = " ".join(page_texts(Path("embers.pdf").read_bytes()))
    assert all(words in text for words in ("Embers", "Emberkin", "Cinder Hide", "Ember Dart", "2 AP"))


def test_a_pasted_class_brings_its_slots_and_its_subclass(author):
    form = author.make("Class", "New")
    form.paste(brew.fenwitch())
    author.save()
    assert slots(classic("--class Fenwitch:3 --pick 'Calling of Mist'", author.packs.library)) == [4, 2]
