import json
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.library import built_in_packs
from tests.gui.author import Author, fill_in
from tests.gui.driver import Key, cells, click, click_cell, drop, keys, press, row_of, select, type_in
from tests.gui.forms import named_as
from tests.helpers import EXAMPLES, entry, hero, messages, named, pack_data, write

SRD = "SRD 5.1 (2014 rules)"
RING = entry("oak-ring", "item", {"modify": {"stat": "ac", "add": 1}})


@pytest.fixture
def author(player):
    made = Author(player)
    made.new_pack("Ours", SRD)
    return made


def installed(player, *entries):
    drop(player.window, write("ours.json", pack_data(*entries)))
    return player.window.library.packs["ours"].path


def manager(player):
    keys(player.window, "Ctrl+K")
    while player.window.manager.busy:
        QApplication.processEvents()
    return player.window.manager


def test_faults_and_live_values_appear_at_the_field(author):
    author.new("Feature", "Thick Skin")
    author.rule("modify", stat="AC", add="proficiency + 1", level=3, when="not worn('armor')")
    rules = author.editor.rules

    def note(place, text=None):
        fill_in(rules.form, {place: text} if text else {})
        author.editor.settle()
        return rules.form.notes[place].text()

    assert cells(rules.view) == [["At level 3, add proficiency + 1 to AC while not worn('armor')"]]
    assert note("modify.add") == "= 4 on the test character"
    assert "Did you mean proficiency?" in note("modify.add", "proficency")
    assert "is not a formula" in note("modify.add", "1 +")
    assert "whole number" in note("level", "three")
    note("level", "3"), note("modify.add", "ac")
    assert "refers to itself" in author.editor.faults.text()
    author.rule("grant", entries="Second Wnd")
    assert "second-wind" in note("grant.entries")


def test_names_and_formulas_complete(author):
    author.new("Feature", "Gift")
    for kind, place, typed, whole in (
        ("grant", "grant.entries", "Stealth, second wi", "Stealth, Second Wind"),
        ("modify", "modify.add", "1 + fighter_l", "1 + fighter_level"),
    ):
        author.rule(kind)
        type_in(line := author.editor.rules.form.fields[place], typed)
        for key in (Key.Key_Down, Key.Key_Return):
            QTest.keyClick(QApplication.activePopupWidget(), key)
        assert line.text() == whole
    assert author.editor.data["rules"][0] == {"grant": {"entries": ["stealth", "second-wind"]}}


def test_the_preview_tries_the_entry_under_each_variant(author, qtbot):
    author.new("Spell", "Zap", summary="{damage} lightning.", level=1, lists="Wizard", takes="action", damage="2d8")
    trying = author.editor.trying
    author.editor.settle()
    assert trying.result.text() == "Zap, 2 AP. 2d8 lightning."
    select(trying.variant, "Six Seconds")
    assert trying.result.text().startswith("Zap, 4 s.")
    qtbot.waitUntil(lambda: bool(trying.preview.pages.drawn.pages), timeout=20_000)


def test_json_and_forms_stay_in_step_and_undo(author):
    author.new("Gear", "Pebble", weight="0.5")
    tab = author.tab(author.editor.json)
    assert json.loads(tab.text.toPlainText())["weight"] == 0.5
    type_in(tab.text, '{"id": "pebble", "kind": "item", "name": "Rock"')
    assert "line 1" in tab.fault.text()
    QTest.keyClicks(tab.text, "}")
    assert author.tab(author.editor.form).fields["name"].text() == "Rock"
    author.editor.tree.view.setFocus()
    keys(author.editor, "Ctrl+Z")
    assert author.editor.form.fields["name"].text() == "Pebble"


def test_an_unfinished_pack_saves_with_its_unknown_fields(player):
    odd = {**RING, "x-art": {"by": "Kim"}, "rules": [{"summon": "owl"}, {"modify": {"stat": "ac", "add": "1 +"}}]}
    path = installed(player, odd, entry("good", "item"), "not an entry")
    author = Author(player)
    author.packs.edit(path)
    author.look_at("Oak Ring")
    author.details(name="Ash Ring")
    author.save()
    saved = json.loads(path.read_bytes())
    assert saved["entries"] == [{**odd, "name": "Ash Ring"}, entry("good", "item"), "not an entry"]
    assert (path.parent / saved["$schema"]).is_file()
    assert [found.id for found in player.window.library.packs["ours"].entries] == ["good"]
    click(author.editor.only_faulty)
    assert [row.name for group in author.editor.tree.model.groups for row in group] == ["Ash Ring", "Unnamed"]


def test_a_new_name_or_id_keeps_characters_working(player):
    asks = {"choose": {"id": "skill", "label": "Skill", "from": ["skill"]}}
    path = installed(player, entry("sage", "background", asks))
    before = hero("--background Sage --pick Arcana", player.window.library)
    author = Author(player)
    author.packs.edit(path)
    author.look_at("Sage")
    type_in(author.tab(author.editor.json).text, json.dumps(entry("scholar", "background", asks)))
    author.save()
    drop(player.window, write("hero.json", before.build.as_json()))
    assert (player.character.background, player.character.stats.get("skill_arcana")) == ("Scholar", 2)


def test_deleting_warns_of_what_refers_to_the_entry(author):
    author.new("Feature", "Gift")
    author.new("Background", "Heir")
    author.rule("grant", entries="Gift")
    author.look_at("Gift")
    author.dialogs.answer("Cancel")
    click(author.editor.delete)
    assert "taken out of Heir" in author.dialogs.said[0] and len(author.editor.document.draft.entries) == 2


def test_copying_a_class_and_replacing_a_ruling(author):
    author.start_from("Fighter", copy="Brawler")
    author.start_from("Action Points")
    rules = author.tab(author.editor.rules)
    click_cell(rules.view, row_of(rules.view, "Start AP from 3"))
    fill_in(rules.form, {"modify.base": 5})
    author.save()
    character = hero("--class Brawler:2", author.packs.library)
    assert named(character.talents, "Second Wind").summary == "Regain 1d10+2 HP."
    assert character.stats.get("ap") == 5 and named(character.actions, "Block/Dodge")


def test_an_invention_moves_into_a_pack(player):
    player.start("classic")
    player.dialogs.then(lambda dialog: (type_in(dialog.page.name, "Beekeeper"), press(dialog, "OK")))
    click(player.go("Background").invent)
    player.dialogs.then(named_as("", Into="A new pack"))
    player.window.menus.actions["Move an invented entry into a pack"].trigger()
    assert player.character.build.choices["background"] == ("our-table:beekeeper",)
    assert player.character.background == "Beekeeper" and not player.character.build.invented


def test_unsaved_editing_is_recovered(launch):
    author = Author(launch())
    author.new_pack("Ours", SRD)
    author.new("Gear", "Pebble")
    autosave = author.editor.document.autosave
    autosave.write()
    autosave._lock.unlock()  # as when the process dies
    assert launch().window.packs.editors[0].document.draft.ids == {"pebble"}


def test_disabling_a_pack_and_enabling_it_loses_nothing(player):
    installed(player, RING)
    shutil.copy(EXAMPLES / "grudge.json", "hero.json")
    drop(player.window, "hero.json")
    player.choose("Add items", "Oak Ring")
    keys(player.window, "Ctrl+S")
    packs = manager(player)
    assert "Grudge" in packs.details.toPlainText()
    for enabled in (False, True):
        click_cell(packs.view, row_of(packs.view, "Ours"), x=10)
        assert ("ours" in player.window.library.packs) == enabled
        assert player.character.stats.get("ac") == 19 and not messages(player.character)


def test_the_manager_installs_exports_and_trashes(player, home, qtbot):
    Path("folder").mkdir()
    write("folder/pack.json", pack_data())
    write("folder/rings.json", [RING, entry("lost", "item", {"grant": "nothing-at-all"})])
    packs = manager(player)
    player.dialogs.file("folder/pack.json")
    click(packs.install)
    click_cell(packs.view, row_of(packs.view, "Ours"))
    qtbot.waitUntil(lambda: not packs.busy)
    assert cells(packs.view)[0] == ["Ours", "1", "ours.json", "1"] and "nothing-at-all" in packs.details.toPlainText()
    player.dialogs.file("shared.json")
    click(packs.export)
    player.dialogs.answer("Replace it")
    drop(packs, "shared.json")
    assert len(json.loads(Path("shared.json").read_bytes())["entries"]) == 2
    assert len(list((home / "packs").iterdir())) == 1
    click(packs.trash)
    assert "ours" not in player.window.library.packs and not list((home / "packs").iterdir())


def test_a_pack_edited_outside_is_reloaded(player, qtbot):
    path = installed(player, RING)
    editor = player.window.packs.edit(path)
    write(path, pack_data(RING, entry("ash-ring", "item")))
    qtbot.waitUntil(lambda: len(player.window.library.packs["ours"].entries) == 2)
    assert editor.document.draft.ids == {"oak-ring", "ash-ring"}


def shape_of(data):
    """Its fields and rules, without their words and numbers."""
    if isinstance(data, dict):
        return frozenset((name, shape_of(value)) for name, value in data.items() if name not in ("aliases", "weight"))
    return frozenset(map(shape_of, data)) if isinstance(data, list) else type(data)


@pytest.mark.parametrize("pack", [pack for pack in built_in_packs() if not pack.dormant], ids=lambda pack: pack.id)
def test_every_shape_of_built_in_entry_opens_and_saves_back_unchanged(player, qtmodeltester, pack):
    shutil.copytree(pack.path, "copy")
    before = {path: path.read_bytes() for path in Path("copy").rglob("*.json") if path.name != "pack.json"}
    editor = player.window.packs.edit(Path("copy"))
    editor.hide()
    shapes = {shape_of(slot.data): index for index, slot in enumerate(editor.document.draft.entries)}
    for index in shapes.values():
        editor.document.index, slot = index, editor.document.draft.entries[index]
        editor.load()
        assert editor.page.name.text() == slot.data["name"] and editor.faults.text() == ""
        editor.rules.load(editor.data)
        assert len(cells(editor.rules.view)) == len(slot.data.get("rules", ()))
        assert editor.data == slot.data
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.sendPostedEvents()  # Qt searches the queue for each widget that it deletes
    assert not editor.document.modified
    editor.document.save()
    assert {path: path.read_bytes() for path in before} == before
    assert [slot.data for slot in PackDraft.read(Path("copy")).entries] == [found.source for found in pack.entries]
    qtmodeltester.check(editor.tree.model)


def test_a_list_that_widens_is_made_in_the_form(author):
    author.new("Class", "Dabbler")
    widens = {"widens.level": "6", "widens.from": "spell, cantrip"}
    author.rule("choose", label="Tricks", count="1 at 1, 1 at 6", **{"from": "spell, bard-spell"}, **widens)
    assert author.editor.data["rules"][-1]["choose"]["widens"] == {"level": 6, "from": ["spell", "cantrip"]}
    assert cells(author.editor.rules.view)[-1][0].endswith("; from level 6, from spell, cantrip")
