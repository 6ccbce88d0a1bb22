"""Homebrew made by clicks, with no formula, id or tag typed, and then played in each variant."""

import json

import pytest
from PySide6.QtTest import QTest

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.matches import is_picked, matches_of
from nimblebuilder.files import bundled
from nimblebuilder.gui.widgets.manual import Manual, page_names
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.pack import read_pack
from nimblebuilder.rules import resolve
from tests.gui.author import Author, click_entry
from tests.gui.driver import LEFT, click, enter, keys, press, select, type_in
from tests.gui.forms import Form, find, named_as
from tests.helpers import EXAMPLES, FIFTH, LIBRARY, after, changed, hero, messages, named, names

SCORES = "--abilities str=16,dex=14,con=14,int=10,wis=12,cha=8"


@pytest.fixture
def author(player):
    made = Author(player)
    made.new_pack("Ours", "SRD 5.1 (2014 rules)")
    return made


def saved(author):
    """The library with the pack in it. The pack has no problem, and all of it opens in the gallery again."""
    path, checked = author.save(), author.editor.checked_draft
    assert review(read_pack(path), LIBRARY) == []
    for data in json.loads(path.read_bytes())["entries"]:
        context = Context(checked, data)
        assert all(is_picked(piece, context) for piece in matches_of(data, context))
    return author.packs.library


def in_each_variant(options, library):
    """Nimble, Six Seconds and classic."""
    return [hero(f"--variant {variant} {options}", library) for variant in FIFTH]


def senses(character):
    return {row.label: row.text for row in character.shown if row.panel == "senses"}


def make_ridgecat(form):
    form.fill({"Ability scores": {"Dexterity": 2, "Charisma": 1}, "Size": "Medium", "Speed": 30})
    form.fill({"Languages": ["Common", "Giant"]})
    form.effect("darkvision", "Darkvision")
    form.effect("skill", "Gain a skill", {"Skills": ["Stealth"]})
    form.new("trait", "Hooked Claws")
    form.fill({"Whole line": "You climb and slash with them."})
    form.effect("climb", "Climbing", {"Feet": 20})
    form.effect("claws", "Natural weapon", {"Damage": (1, "d6")})
    form.press("Back")


def assert_ridgecat(nimble, six_seconds, classic):
    for character in (nimble, six_seconds, classic):
        assert [character.stats.get(stat) for stat in ("dex_score", "cha_score", "skill_stealth")] == [16, 9, 5]
        assert senses(character).items() >= {"Climb": "20 ft", "Darkvision": "60 ft", "Size": "Medium"}.items()
        assert str(named(character.attacks, "Claws").damage) == "1d6+3" and "Darkvision" not in names(character.spells)
    claws = [named(character.attacks, "Claws") for character in (nimble, six_seconds, classic)]
    assert [(use.to_hit, use.find("cost")) for use in claws] == [(None, 1), (5, 4), (5, None)]


def test_a_climbing_clawed_ancestry_with_darkvision_and_a_skill(author):
    form = author.make("Ancestry", "Ridgecat")
    make_ridgecat(form)
    assert form.rows == ["Hooked Claws", "Darkvision 60 ft", "Proficient in Stealth"]
    assert_ridgecat(*in_each_variant(f"--ancestry Ridgecat --class Fighter {SCORES}", saved(author)))


def make_duelist(form):
    form.new("feature", "Duelist's Edge", level=3)
    form.fill({"Whole line": "Spend a die on a maneuver."})
    pool = {"Dice": {3: 4, 7: 5, 15: 6}, "Die": {3: "d8", 10: "d10", 18: "d12"}, "Options known": {3: 2, 7: 3}}
    form.effect("maneuvers", "A pool of dice", {**pool, "Save DCs use": "Strength or Dexterity"})
    for name, text, terms in (
        ("Leg Sweep", "On a hit, it falls prone if it fails.", {"Target saves with": "Strength"}),
        ("Counter", "When a foe misses you, attack it.", {"Takes": "A reaction"}),
        ("Lunge", "Reach 5 ft further.", {}),
    ):
        form.new("option", name)
        form.fill({"Whole line": text})
        form.change("Takes no action", {**terms, "The die is extra damage": True})
        form.press("Back")
    form.press("Back")


def assert_duelist(nimble, six_seconds, classic):
    """At level 3, with Strength 16."""
    for character, costs in ((nimble, [0, 1]), (six_seconds, [0, 1]), (classic, [None, None])):
        sweep, counter = (named(character.actions, name) for name in ("Leg Sweep", "Counter"))
        pool = character.pays_for(counter)
        assert (pool.uses, str(pool.per), str(counter.damage), sweep.find("dc")) == (4, "short-rest", "1d8", 13)
        assert [sweep.find("cost"), counter.find("cost")] == costs and "reaction" in counter.tags
        assert "Lunge" not in names(character.actions)


def test_a_fighter_subclass_with_a_growing_dice_pool(author):
    form = author.make("Subclass", "Duelist")
    form.fill({"Of the class": "Fighter"})
    make_duelist(form)
    library, picks = saved(author), f"{SCORES} --pick Duelist --pick 'Leg Sweep' --pick Counter"
    assert_duelist(*in_each_variant(f"--class Fighter:3 {picks}", library))
    for veteran in in_each_variant(f"--class Fighter:10 {picks} --pick Lunge", library):
        sweep = named(veteran.actions, "Leg Sweep")
        assert (veteran.pays_for(sweep).uses, str(sweep.damage), sweep.find("dc")) == (5, "1d10", 15)
        assert "d10" in named(veteran.talents, "Duelist's Edge").summary


def test_a_patron_with_extra_spells_and_charisma_for_one_handed_weapons(author):
    form = author.make("Subclass", "The Grey Blade")
    form.fill({"Of the class": "Warlock"})
    form.effect("expanded spell list", "Extra spells", {"Spells": ["Shield", "Blur"]})
    form.new("feature", "Blade Bond", level=1)
    form.effect("charisma weapons", "Use another ability", {"Ability": "Charisma", "With": "One-handed weapons"})
    options = "--class Warlock:3 --abilities str=8,dex=10,cha=16 --pick 'The Grey Blade' --pick Blur"
    characters = in_each_variant(f"{options} --equip Mace --equip Greatclub", saved(author))
    for character, to_hit, cost in zip(characters, (None, 5, 5), (2, 4, None), strict=True):
        mace, greatclub = named(character.attacks, "Mace"), named(character.attacks, "Greatclub")
        assert (str(mace.damage), mace.to_hit, str(greatclub.damage)) == ("1d6+3", to_hit, "1d8-1")
        assert named(character.spells, "Blur").find("cost") == cost and "Shield" not in names(character.spells)
        assert not [message for message in messages(character) if "Blur" in message]


def test_a_feat_with_a_choice_of_1(author):
    form = author.make("Feat", "Light Step")
    form.effect("score", "An ability score", {"Ability": "Dexterity"}, "Add a prerequisite…")
    form.effect("+1 choose ability", "Choose an ability to raise by 1", {"Among": ["Dexterity", "Wisdom"]})
    form.effect("faster", "Walk faster", {"Feet": 5, "Applies": "While not in heavy armor"})
    library = saved(author)
    for character in in_each_variant(f"--class Rogue:4 {SCORES} --pick 'Light Step' --pick Wisdom", library):
        assert (character.stats.get("wis_score"), character.stats.get("speed")) == (13, 35)
        asked = next(choice for choice in character.choices if choice.owner.entry.name == "Light Step")
        assert [option.entry.name for option in character.offers.options(asked)] == ["Dexterity +1", "Wisdom +1"]
    clumsy = hero("--class Rogue:4 --abilities dex=12 --pick 'Light Step'", library)
    assert any("It needs Dexterity 13." in message for message in messages(clumsy))


def test_a_feat_that_trades_accuracy_for_damage(author):
    author.make("Feat", "Heavy Hand").effect("-5", "Trade accuracy", {"With": "Heavy weapons"})
    characters = in_each_variant("--class Fighter --extra 'Heavy Hand' --equip Maul --equip Mace", saved(author))
    offers = [[shown.text for _, shown in named(each.attacks, "Maul").additions] for each in characters]
    assert offers == [["(disadvantage, for +10 damage)"], *[["(−5 to hit, for +10 damage)"]] * 2]
    assert not named(characters[0].attacks, "Mace").additions


def test_a_number_is_put_in_the_text_by_a_click(author):
    form = author.make("Feature", "Glare")
    form.fill({"Whole line": "Frighten a foe: DC"})
    text = form.page.inputs["Whole line"]
    text.menu.popup(text.mapToGlobal(text.insert.pos()))
    offered = {action.text(): action for action in text.menu.actions()}
    QTest.mouseClick(text.menu, LEFT, pos=text.menu.actionGeometry(offered["A save DC that uses Wisdom"]).center())
    assert "Its save DC" not in offered
    assert named(hero(f"{SCORES} --extra Glare", saved(author)).talents, "Glare").summary == "Frighten a foe: DC 11"


def test_a_save_spell_that_scales(author):
    form = author.make("Spell", "Glass Rain")
    form.fill({"Level": "2nd level", "School": "Evocation", "Range": "60 ft", "Spell lists": ["Warlock"]})
    form.fill({"Whole line": "10 ft radius; half on a save.", "Saving throw": "Dexterity"})
    form.fill({"Damage": (3, "d8"), "Damage type": "Slashing", "Each slot level adds": (1, "d8")})
    form = author.make("Spell", "Sting")
    form.fill({"Level": "Cantrip", "Spell lists": ["Warlock"], "Saving throw": "Wisdom"})
    form.fill({"Damage": (1, "d6", "Grows as a cantrip does", "+ Its ability modifier")})
    options = "--class Warlock:5 --abilities cha=16 --pick Sting --pick Darkness --pick 'Glass Rain'"
    for character, costs in zip(in_each_variant(options, saved(author)), ([2, 1], [4, 4], [None, None]), strict=True):
        rain, sting = named(character.spells, "Glass Rain"), named(character.spells, "Sting")
        assert (rain.find("dc"), str(rain.damage), str(rain.raised_to(3).damage)) == (14, "3d8", "4d8")
        assert str(sting.damage) == "2d6+3" and [rain.find("cost"), sting.find("cost")] == costs


def test_a_wand_with_charges(author):
    form = author.make("Magic item", "Ember Wand")
    form.fill({"Rarity": "Rare", "Requires attunement": True, "Whole line": "It is always warm."})
    form.effect("charges", "Charges")
    form.effect("wand", "Cast a spell from an item", {"Spells": ["Fireball"], "Charges spent": 3, "Save DC": 15})
    form.effect("wand", "Cast a spell from an item", {"Spells": ["Burning Hands"]})
    options = "--class Wizard:5 --abilities int=16 --equip 'Ember Wand' --pick Fireball"
    for character, cost in zip(in_each_variant(options, saved(author)), (2, 4, None), strict=True):
        charges = named(character.resources, "Ember Wand")
        assert (charges.uses, str(charges.per.regains), charges.per.period) == (7, "1d6+1", "dawn")
        rows = {(use.name, use.notes, use.find("dc"), use.find("cost")) for use in character.spells}
        assert rows == {
            ("Burning Hands", ("Ember Wand: 1 charge",), 14, cost),
            ("Fireball", ("Ember Wand: 3 charges",), 15, cost),
            ("Fireball", (), 14, cost),
        }


def test_a_rules_light_class(player):
    author = Author(player)
    author.new_pack("Ours", "Rules-light")
    form = author.make("Class", "Hedge Knight")
    form.fill({"In a line": "A sword, a charm and no fixed home.", "Best abilities": ["Strength", "Arcana"]})
    form.fill({"Weapons": ["Stabbing weapons"], "Item to choose": ["Spear", "Dagger"], "Spell list": "Natural"})
    form.new("talent", "Hedge Luck")
    form.fill({"Whole line": "Reroll one die."})
    form.effect("limited uses", "Limited uses", {"Uses": 2, "Regained each": "Day"})
    form.effect("ac", "Bonus to Armor Class", {"Applies": "While wearing no armor"})
    options = "--class 'Hedge Knight' --abilities str=2,dex=1,arc=0,cha=-1 --pick Dagger --pick Bramble"
    knight = hero(f"--variant rules-light {options}", saved(author))
    assert [knight.stats.get(stat) for stat in ("hp", "ac", "casts")] == [8, 12, 1]
    assert (named(knight.attacks, "Dagger").to_hit, named(knight.resources, "Hedge Luck").uses) == (3, 2)


def test_a_fifth_edition_class(author):
    form = author.make("Class", "Lamplighter")
    form.fill({"Hit die": "d10", "Saving throws": ["Constitution", "Wisdom"], "Skills": (2, ["Insight", "Religion"])})
    form.fill({"Spell slots": ("Full caster", "Wisdom"), "Or prepared": ("Wisdom", "Class level", "Cleric")})
    form.fill({"Subclass at level": (3, "Flame")})
    find(form.page.inputs["Features"], "Evasion")
    enter(form.row("Evasion").before, 4)
    library = saved(author)
    third, fourth = (hero(f"--class Lamplighter:{level} {SCORES}", library) for level in (3, 4))
    assert [fourth.stats.get(stat) for stat in ("hp", "save_wis", "slots_2")] == [36, 3, 3]
    asked = {choice.label: choice.count for choice in fourth.choices if choice.owner.klass}
    assert asked == {"Lamplighter skills": 2, "Prepared spells": 5, "Flame": 1, "Ability increase or feat": 1}
    assert (names(third.talents), names(fourth.talents)) == ([], ["Evasion"])


def test_a_weapon_and_armor(author):
    form = author.make("Weapon", "Hook Sword")
    form.fill({"Category": "Martial", "Damage": (1, "d8"), "Damage type": "Slashing", "Properties": ["Finesse"]})
    form = author.make("Armor", "Coin Coat")
    form.fill({"Category": "Medium", "Armor Class": (15, "Dexterity, at most 2"), "Disadvantage on Stealth": True})
    fighter = hero(
        "--variant classic --class Fighter --abilities dex=18 --equip 'Hook Sword' --equip 'Coin Coat'", saved(author)
    )
    sword = named(fighter.attacks, "Hook Sword")
    assert (sword.to_hit, str(sword.damage), sword.summary, fighter.stats.get("ac")) == (6, "1d8+4", "finesse", 17)


def inventing(player, question, steps):
    def answer(dialog):
        steps(Form(dialog.page, player.dialogs), dialog)
        click(dialog.ok)

    player.dialogs.then(answer)
    click(player.go(question).invent)


def as_each_variant(character):
    return [after(character, changed(character.build, "variant", variant)) for variant in FIFTH]


def test_the_same_forms_invent_an_ancestry_and_a_subclass_that_then_move_into_a_pack(player):
    player.start("nimble")
    player.view.document.edit("Start", hero(f"--class Fighter:3 {SCORES}").build)
    inventing(player, "Ancestry", lambda form, _: (make_ridgecat(form), form.name("Ridgecat")))
    inventing(player, "Martial archetype (level 3)", lambda form, _: (form.name("Duelist"), make_duelist(form)))
    player.choose("Maneuvers (level 3)", "Leg Sweep", "Counter")
    assert_ridgecat(*as_each_variant(player.character))
    assert_duelist(*as_each_variant(player.character))
    player.dialogs.then(named_as("", Move="Duelist", Into="A new pack"))
    player.window.menus.actions["Move an invented entry into a pack"].trigger()
    assert names(player.character.build.invented) == ["Ridgecat", "Hooked Claws"]
    assert_duelist(*as_each_variant(player.character))


def test_a_variant_human_is_invented_from_the_human(player):
    def steps(form, _):
        form.name("Knacked Human")
        player.dialogs.then(lambda dialog: (click_entry(dialog.tree, "Human"), click(dialog.copy)))
        form.press("Copy from…")
        every = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
        form.fill({"Ability scores": dict.fromkeys(every, 0), "Scores to choose": (2, [], True)})
        form.effect("extra feat", "An extra feat")

    player.start("classic")
    player.view.document.edit("Start", hero(f"--variant classic --class Fighter {SCORES}").build)
    inventing(player, "Ancestry", steps)
    player.choose("Knacked Human feat", "Grappler")
    player.choose("Ability to raise", "Strength")
    assert not player.find("Ability to raise", "Strength").choose.isEnabled()
    assert [player.character.stats.get(stat) for stat in ("str_score", "dex_score", "speed")] == [17, 14, 30]


def test_a_magic_weapon_is_invented_in_the_shop_and_changed_later(player):
    def steps(form, dialog):
        select(dialog.kind, "Magic item")
        form.name("Dawn")
        form.fill({"It is": "Longsword"})
        form.effect("+1 weapon", "Bonus to hit and damage", {"With": "This weapon"})

    player.window.open(EXAMPLES / "grudge.json")
    inventing(player, "Add items", steps)
    before = named(player.character.attacks, "Dawn").damage.flat
    player.dialogs.then(lambda dialog: (Form(dialog.page, player.dialogs).change("This", {"By": 3}), click(dialog.ok)))
    click(player.find("Add items", "Dawn").change)
    reopened = resolve(changed(player.character.build, "name", "Again"), LIBRARY)
    assert named(reopened.attacks, "Dawn").damage.flat == before + 2


def test_cancelling_an_invention_asks_first(player):
    def answer(dialog):
        Form(dialog.page, player.dialogs).name("Half done")
        for text in ("Keep working", "Discard"):
            player.dialogs.answer(text)
            press(dialog, "Cancel")

    player.start("classic")
    player.dialogs.then(answer)
    click(player.go("Background").invent)
    assert len(player.dialogs.said) == 2 and not player.character.build.invented


def test_pasted_text_fills_the_form_and_undoes(author):
    form = author.make("Ancestry", "New")
    form.paste(
        "Reedfolk\nAbility Score Increase. Your Wisdom score increases by 2.\nSize. Your size is Small.\n"
        "Speed. Your walking speed is 25 feet, and you have a swimming speed of 30 feet.\n"
        "Marsh Blood. You have resistance to poison damage.\nLanguages. You speak Common and Sylvan."
    )
    assert form.page.name.text() == "Reedfolk" and form.rows == ["Marsh Blood", "Swimming speed: 30 ft"]
    reed = hero(f"--ancestry Reedfolk --class Fighter {SCORES}", saved(author))
    assert (reed.stats.get("wis_score"), reed.stats.get("speed"), senses(reed)["Resists"]) == (14, 25, "poison")
    author.editor.tree.view.setFocus()
    keys(author.editor, "Ctrl+Z")
    assert author.editor.document.draft.ids == {"new"}


def test_a_built_in_trait_is_copied_before_it_is_changed(author):
    author.start_from("Half-Orc", copy="Deep Orc")
    form = Form(author.editor.page, author.dialogs)
    click(form.row("Darkvision").buttons["Edit"])
    form.change("Darkvision 60 ft", {"Range": 120})
    library = saved(author)
    assert [hero(f"--ancestry '{name}'", library).stats.get("darkvision") for name in ("Deep Orc", "Half-Orc")] == [
        120,
        60,
    ]


def test_a_fault_names_what_is_on_the_screen(author):
    form = author.make("Feat", "Wild Swing")
    form.effect("penalty to hit", "Bonus or penalty to hit", {"With": "Heavy weapons", "By": -5})
    author.editor.settle()
    assert author.editor.faults.text().startswith("“Heavy weapons: −5 to hit”: there is no roll to hit in Nimble")
    form.change("Heavy weapons", {"Applies": "Only under rules that roll to hit"})
    author.editor.settle()
    assert author.editor.faults.text() == ""
    author.rule("modify", stat="Climbing speed", add="Charisma", for_="weapon, not two-handed")
    author.editor.settle()
    assert author.editor.data["rules"][1]["for"] == ["weapon", "!two-handed"]
    assert author.editor.faults.text().startswith('Rule 2, Number: nothing shows or uses the number "climbing_speed"')


def test_anything_is_added_outside_any_choice(player):
    player.window.open(EXAMPLES / "grudge.json")
    player.choose("Add anything", "Grappler", "Misty Step", "Arcana", "Elvish", "Ability Score Improvement")
    player.choose("Abilities to raise", "Charisma", "Charisma")
    character = player.character
    assert "Grappler" in names(character.talents) and names(character.spells) == ["Misty Step"]
    assert character.stats.get("skill_arcana") == character.stats.get("int") + 3 and not messages(character)
    click(player.find("Add anything", "Ability Score Improvement").remove)
    assert player.character.stats.get("cha_score") == character.stats.get("cha_score") - 2


def test_a_scroll_names_its_spell(player):
    player.window.open(EXAMPLES / "grudge.json")
    page = player.find("Add items", "Spell Scroll (3rd)")
    click(page.choose)
    select(page.base, "Fly")
    click(page.name_spell)
    type_in(page.search, "scroll of fireball")
    click(page.choose)
    scrolls = {item.entry.name for item in player.character.items if "Scroll" in item.entry.name}
    assert scrolls == {"Scroll of Fireball", "Scroll of Fly"}
    assert named(player.character.spells, "Fireball").find("dc") == 15


def test_the_manual_opens_from_help(player):
    player.window.menus.actions["Making homebrew"].trigger()
    manual = player.window.findChild(Manual)
    assert manual.isVisible() and manual.text.toPlainText().startswith("Homebrew")
    type_in(manual.search, "Primary Die")
    assert manual.text.textCursor().selectedText().lower() == "primary die"
    assert {"README", *page_names()} == {path.stem for path in bundled("docs").glob("*.md")}
