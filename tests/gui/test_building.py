from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from tests.gui.driver import Key, cells, click, click_cell, enter, keys, press, row_of, select, type_in
from tests.gui.forms import Form
from tests.helpers import EXAMPLES, messages, named, names, slots
from tests.sheet.reading import page_texts

DONE = ["Nothing left to do. This character is ready to print."]


def save_reopen_export(player):
    """The text of the one page."""
    assert not messages(player.character)
    build = player.character.build
    player.save("hero.json")
    keys(player.window, "Ctrl+W")
    assert not player.window.views
    player.open("hero.json")
    assert player.character.build == build
    player.export("hero.pdf")
    (text,) = page_texts(Path("hero.pdf").read_bytes())
    return text


def headline(player):
    return [button.text() for button in player.view.stat_buttons.values() if button.isVisible()]


def test_valukar(player):
    player.start("rules-light", "Valukar")
    player.choose("Ancestry", "Dragonborn")
    player.choose("Color", "Red")
    player.choose("Background", "Hermit")
    player.choose("Class", "Paladin")
    player.place(str="+2", dex="+0", arc="+1", cha="−1")
    player.choose("Armor", "Chainmail")
    player.choose("Weapon", "Greataxe")
    assert player.todo == DONE
    text = save_reopen_export(player)
    axe = named(player.character.attacks, "Greataxe")
    assert headline(player)[:2] == ["HP 9", "AC 13"]
    assert (axe.to_hit, str(axe.damage), len(player.character.talents)) == (4, "3", 3)
    assert all(word in text for word in ("Valukar", "Greataxe", "Hermit"))


def test_the_dwarf_druid_invents_a_deity_and_levels_up(player):
    player.start("rules-light", "Brenna")
    player.choose("Ancestry", "Dwarf")
    player.choose("Background", "Acolyte")

    def invent(dialog):
        type_in(dialog.page.name, "The <b>Tall</b> Grass")
        press(dialog, "OK")

    player.dialogs.then(invent)
    click(player.go("Deity").invent)
    player.choose("Class", "Druid")
    player.choose("Natural spell", "Mend Flesh")
    player.place(str="−1", dex="+1", arc="+2", cha="+0")
    assert headline(player)[:2] == ["HP 6", "AC 11"]
    player.choose("Item", "Spiked Shield")
    assert "The <b>Tall</b> Grass" in save_reopen_export(player)
    assert [player.character.stats.get(stat) for stat in ("str", "hp", "ac", "casts")] == [0, 6, 12, 1]
    click(player.view.level_button)
    click(player.go("Levels").roll)
    player.choose("Advance (level 2)", "Fog")
    assert 7 <= player.character.stats.get("hp") <= 12
    assert (player.character.stats.get("casts"), player.todo) == (2, DONE)


def test_a_level_5_nimble_fighter(player):
    player.start("nimble", "Grudge")
    player.choose("Ancestry", "Half-Orc")
    player.choose("Background", "Caravan Guard")
    player.choose("Class", "Fighter")
    player.place(str="15", dex="12", con="14", int="8", wis="13", cha="10")
    for _ in range(4):
        click(player.view.level_button)
    assert "Extra Attack" in player.view.notices.banners["level"].message.text()
    player.choose("Martial archetype (level 3)", "Champion")
    player.choose("Fighting style", "Dueling")
    player.choose("Ability increase or feat (level 4)", "Ability Score Improvement")
    player.choose("Abilities to raise (level 4)", "Strength", "Constitution")
    page = player.go("All skills")
    for skill in ("History", "Survival"):
        click_cell(page.view, row_of(page.view, skill), x=10)
    for title, name in (("Language", "Giant"), ("Armor", "Chain Mail"), ("Weapon", "Battleaxe"), ("Pack", "Explorer")):
        player.choose(title, name)
    player.choose("Shield or second weapon", "Shield")
    player.choose("Ranged weapon", "Two handaxes")
    text = save_reopen_export(player)
    assert headline(player) == ["HP 49", "AC 18", "Block 10", "AP 3", "Speed 30"]
    assert "1d8+6" in text and "to hit" not in text


def test_a_level_5_nimble_cleric(player):
    player.start("nimble", "Glow")
    player.choose("Ancestry", "Dwarf")
    player.choose("Subrace", "Hill Dwarf")
    player.choose("Background", "Acolyte")
    player.choose("Class", "Cleric")
    player.choose("Divine domain", "Life")
    player.place(str="13", dex="10", con="14", int="8", wis="15", cha="12")
    enter(player.go("Levels").level, 5)
    player.choose("Ability increase or feat (level 4)", "Ability Score Improvement")
    player.choose("Abilities to raise (level 4)", "Wisdom", "Wisdom")
    player.choose("Armor", "Chain Mail")
    player.choose("Cleric cantrips", "Sacred Flame")
    player.choose("Prepared cleric spells", "Guiding Bolt", "Healing Word")
    assert player.view.progress.text() == "2 of 9"
    click(player.view.finish)
    text = save_reopen_export(player)
    assert headline(player)[:3] == ["HP 48", "AC 18", "Block 10"]
    assert slots(player.character) == [4, 3, 2]
    assert [named(player.character.spells, n).find("cost") for n in ("Guiding Bolt", "Healing Word")] == [2, 1]
    assert "DC 15" in text and "Spiritual Weapon" in text


def test_a_level_10_character_in_a_few_clicks(player):
    start = player.window.start
    select(start.quick_class, "Wizard")
    select(start.quick_level, "Level 10")
    click(start.quick)
    assert player.character.classes() == "Wizard 10" and not messages(player.character)


def test_an_option_says_what_it_would_change_and_why_it_is_barred(player):
    player.start("classic")
    player.choose("Class", "Wizard")
    assert "Speed 30 → 25" in player.find("Ancestry", "Halfling").details.toPlainText()
    page = player.find("Spellbook", "Fireball")
    assert "up to level 1" in page.details.toPlainText() and page.choose.text() == "Choose anyway"
    type_in(page.search, "")
    for name, value in (("Any level", "Level 1"), ("Any school", "Divination"), ("Any casting", "Ritual")):
        select(page.filters[name], value)
    assert [row[0] for row in cells(page.view)] == ["Comprehend Languages", "Detect Magic", "Identify"]


def test_a_to_do_item_jumps_to_its_fix_and_edits_undo(player):
    player.start("classic")
    click_cell(player.view.todo, row_of(player.view.todo, "Background"))
    assert player.view.title.text() == "Background"
    click(player.view.page.for_me)
    background = player.character.background
    keys(player.window, "Ctrl+Z")
    assert background and not player.character.background
    keys(player.window, "Ctrl+Shift+Z")
    assert player.character.background == background


def test_the_keyboard_alone_makes_a_character(player):
    window = player.window
    keys(window, "Ctrl+N")
    QTest.keyClick(window.focusWidget(), Key.Key_Backtab)  # from Start to Blank
    QTest.keyClick(window.focusWidget(), Key.Key_Space)
    keys(window, "Ctrl+F")
    QTest.keyClicks(window.focusWidget(), "tiefling\r")
    keys(window, "Ctrl+J")
    QTest.keyClick(window.focusWidget(), Key.Key_Space)
    assert (player.character.ancestry, player.character.background) == ("Tiefling", "Acolyte")
    keys(window, "Ctrl+R")
    assert not messages(player.character)


def test_point_buy_keeps_its_budget(player):
    player.start("classic")
    page = player.go("Abilities")
    select(page.method, "Point buy")
    enter(page.spins["str"], 15)
    enter(page.spins["dex"], 13)
    assert page.status.text() == "13 of 27 points left"


def test_multiclassing_and_removing_a_level(player):
    player.window.open(EXAMPLES / "glow.json")
    before = player.character.build
    click(player.view.level_button)
    press(player.view, "Take another class instead")
    assert "INT 13" in player.find("Multiclass", "Wizard").details.toPlainText()
    player.choose("Multiclass", "Druid")
    assert (player.character.classes(), slots(player.character)) == ("Cleric 5 / Druid 1", [4, 3, 3])
    click(player.view.finish)
    page = player.go("Levels")
    click_cell(page.view, row_of(page.view, "6"))
    click(page.remove)
    assert player.character.build == before


def test_inventing_a_subclass(player):
    player.start("classic")
    player.choose("Class", "Cleric")

    def invent(dialog):
        form = Form(dialog.page, player.dialogs)
        form.name("Door Domain")
        form.effect("armor class", "Bonus to Armor Class")
        press(dialog, "OK")

    player.dialogs.then(invent)
    click(player.go("Divine domain").invent)
    assert player.character.classes(subclasses=True) == "Cleric 1 (Door Domain)"
    assert player.character.stats.get("ac") == 13


def test_shopping_wearing_and_attuning(player):
    player.window.open(EXAMPLES / "grudge.json")
    gold = player.character.stats.get("gp")
    click(player.find("Add items", "Dagger").buy)
    player.choose("Add items", "Ring of Protection")
    page = player.go("Carried")
    assert (page.coins["gp"].value(), player.character.stats.get("ac")) == (gold - 2, 18)
    click_cell(page.view, row_of(page.view, "Ring of Protection").siblingAtColumn(3), x=10)
    assert player.character.stats.get("ac") == 19
    click_cell(page.view, row_of(page.view, "Shield").siblingAtColumn(2), x=10)
    assert player.character.stats.get("ac") == 17


def test_a_number_explains_itself_and_can_be_overridden(player):
    player.window.open(EXAMPLES / "grudge.json")
    button = player.view.stat_buttons["ac"]
    assert "Chain Mail 16 + Shield 2" in button.toolTip()
    player.dialogs.then(lambda dialog: (type_in(dialog.value, 21), click(dialog.set)))
    click(button)
    assert headline(player)[1:3] == ["AC 21*", "Block 13"]


def test_switching_variant_and_modules(player):
    player.window.open(EXAMPLES / "grudge.json")
    choices = player.character.build.choices
    assert ["Second Wind", "1 AP", "bonus action", "2 s"] in cells(player.go("Compare variants").view)
    select(player.view.variant, "Six Seconds")
    assert "Faster Attack" in names(player.character.talents) and player.character.build.choices == choices
    press(player.go("Variant and modules"), "Action Points")
    assert any("exclude each other" in line for line in player.todo)


def test_odds_and_rolls(player):
    player.window.open(EXAMPLES / "glow.json")
    page = player.go("Attacks and odds")
    assert ["Guiding Bolt", "4d6", "16.7%", "16.7%", "12.78", "12.78", "8.28"] in cells(page.view)
    click_cell(page.view, row_of(page.view, "Guiding Bolt"))
    click(page.roll)
    assert "(primary)" in page.tray.result.text()


def test_the_preview_follows(player, qtbot):
    player.start("nimble")
    preview = player.view.preview
    qtbot.waitUntil(lambda: not preview.busy, timeout=20_000)
    before = preview.pages.image(0)
    player.choose("Class", "Monk")
    qtbot.waitUntil(lambda: not preview.busy, timeout=20_000)
    assert preview.pages.image(0) != before


@pytest.mark.parametrize("example", ["glow", "valukar"])
def test_every_page_fits_a_small_screen_with_sound_models_and_names(player, qtmodeltester, example):
    from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QLineEdit, QSpinBox

    player.window.open(EXAMPLES / f"{example}.json")
    for section in {section.page: section for section in player.view.model.sections}.values():
        page = player.go(section.title)
        assert player.window.minimumSizeHint().width() <= 1280 and player.window.minimumSizeHint().height() <= 720
        for kind in (QAbstractItemView, QComboBox, QLineEdit, QSpinBox):
            for widget in page.findChildren(kind):
                if widget.isVisible() and not isinstance(widget, QHeaderView):
                    assert widget.accessibleName() or widget.parent().accessibleName()
                    if kind is QAbstractItemView:
                        qtmodeltester.check(widget.model())
    qtmodeltester.check(player.view.model)
    qtmodeltester.check(player.window.start.model)
