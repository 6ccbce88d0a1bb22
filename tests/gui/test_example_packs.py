"""Each example pack is made through the forms alone, compared with the one that ships, and played."""

import json

from PySide6.QtTest import QTest

from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.pack import read_pack
from tests.gui.author import Author
from tests.gui.driver import Key, cells, click, click_cell, enter, select, type_in
from tests.gui.forms import named_as
from tests.gui.seat import Seat
from tests.helpers import EXAMPLES, LIBRARY, messages, named, slots

SRD = "SRD 5.1 (2014 rules)"


def finish(author):
    path = author.save()
    assert review(read_pack(path), LIBRARY) == []
    assert json.loads(path.read_bytes()) == json.loads((EXAMPLES / "packs" / path.name).read_bytes())
    author.editor.close()


def test_a_rules_light_ancestry_and_class(player):
    author = Author(player)
    author.new_pack("Lantern Road", "Rules-light")
    author.details(summary="An ancestry and a class for rules-light.")
    author.new("Feature", "Drawn to Light", summary="You always know the way to the nearest flame.")
    author.new("Ancestry", "Mothfolk", summary="Soft, dusty night-walkers who find lamps very persuasive.")
    author.rule("modify", stat="DEX", add=1)
    author.rule("grant", entries="Drawn to Light")
    author.new("Gear", "Wick Pole", summary="A long hooked pole with a flame at the end.", tags="lamp-gear, stabbing")
    author.details(weapon__damage=2)
    author.new("Class", "Lampwarden", summary="You keep the road lit, and know what waits where it is not.")
    author.rule("grant", entries="Stabbing weapons")
    author.rule("choose", label="Item", from_="lamp-gear", step="Items")
    author.feature("Lampwarden", 1, "Last Light", summary="Once a day, light a flame that no monster will come near.")
    author.rule("resource", uses=1, per="day")
    finish(author)

    player.start("rules-light", "Taper")
    player.choose("Ancestry", "Mothfolk")
    player.choose("Background", "Hermit")
    player.choose("Class", "Lampwarden")
    player.choose("Item", "Wick Pole")
    player.place(str="+1", dex="+2", arc="+0", cha="−1")
    pole = named(player.character.attacks, "Wick Pole")
    assert (player.character.stats.get("ac"), pole.to_hit, str(pole.damage)) == (13, 2, "2")
    assert named(player.character.resources, "Last Light").uses == 1 and not messages(player.character)


def test_a_half_caster_with_a_resource_and_a_subclass(player):
    author = Author(player)
    author.new_pack("The Runewright", SRD)
    author.details(summary="A half caster of 20 levels, with a resource and a subclass of its own.")
    author.new("Class", "Runewright", summary="A soldier who cuts spells into steel.", hit_die=10)
    author.details(suggest__abilities="Intelligence, Strength, Constitution")
    click(author.tab(author.editor.rules).remove)  # a new class starts with its ability increases
    author.rule("grant", entries="Constitution, Intelligence", when="first_class")
    author.rule("grant", entries="Light armor, Medium armor, Shields, Simple weapons, Martial weapons")
    author.rule("grant", entries="Scale Mail, Warhammer", when="first_class")
    author.rule("choose", label="Runewright skills", from_="skill", count=2, step="Skills", when="first_class")
    author.rule("choose", label="Script", from_="subclass", level=3)
    improvements = "1 at level 4, 1 at level 8, 1 at level 12, 1 at level 16, 1 at level 19"
    author.rule("choose", label="Ability increase or feat", from_="feat", count=improvements)
    spells = {"from_": "spell, leveled, wizard-spell", "count": "max(1, int + class_level // 2)", "as_": "Prepared"}
    author.rule("choose", label="Prepared runes", max_level="spell_cap", step="Spells", **spells)
    author.rule("grant", entries="Extra Attack (extra-attack)", level=5)
    table = author.tab(author.editor.levels)
    select(table.progression, "Half caster, rounding up")
    select(table.ability, "with Intelligence")
    player.dialogs.then(named_as("Sparks"))
    click(table.add)
    for level, sparks in ((1, 2), (6, 3), (11, 4), (17, 5)):
        click_cell(table.view, table.model.index(level - 1, 3))
        QTest.keyClick(table.view, Key.Key_F2)
        type_in(box := table.view.focusWidget(), sparks)
        QTest.keyClick(box, Key.Key_Return)
    author.feature("Runewright", 1, "Kindle Rune", summary="Your next hit deals 1d6+{int} more fire damage.")
    assert cells(table.view)[10][2:] == ["4 / 3 / 3", "4"]
    author.rule("action", takes="bonus-action")
    author.rule("resource", uses="sparks", per="short-rest")
    author.feature("Runewright", 11, "Tempered", summary="+1 AC while you wear armor.")
    author.rule("modify", stat="AC", add=1, when="worn('armor')")
    author.feature("Runewright", 20, "Living Script", summary="Rolling initiative gives back one use of Kindle Rune.")
    author.new("Feature", "Warding Mark", summary="Cut the damage to an ally within 30 ft by {runewright_level + int}.")
    author.rule("action", takes="reaction")
    author.new("Subclass", "Script of Warding", summary="Runes that keep others alive.", parent="Runewright")
    author.rule("grant", entries="Warding Mark")
    finish(author)

    player.start("nimble", "Edda")
    player.choose("Class", "Runewright")
    enter(player.go("Levels").level, 3)
    player.choose("Script (level 3)", "Script of Warding")
    player.choose("Multiclass", "Wizard")
    assert slots(player.character) == [4, 2]  # half of 3, rounded up, and 1 more

    def costs():
        return [
            named(player.character.uses, name).find("cost") for name in ("Kindle Rune", "Warding Mark", "Warhammer")
        ]

    click(player.view.finish)
    assert costs() == [1, 1, 1]
    player.start("six-seconds", "Orm")
    player.choose("Class", "Runewright")
    enter(player.go("Levels").level, 20)
    click(player.view.finish)
    assert costs() == [2, 1, 3] and slots(player.character) == [4, 3, 3, 3, 2]
    assert named(player.character.resources, "Kindle Rune").uses == 5 and not messages(player.character)


def test_a_house_variant_with_4_ap_and_a_new_reaction(player):
    author = Author(player)
    author.new_pack("Thursday Table", "Fifth edition, any edition")
    author.details(summary="House rules: Nimble with 4 Action Points, a weaker Block and one more reaction.")
    author.start_from("Nimble", copy="Thursday Nimble")
    author.details(summary="Nimble as our table plays it.")
    author.rule("modify", stat="AP", set=4)
    author.rule("modify", stat="Block", set="max(0, ac - 10)")
    author.rule("action", name="Taunt", takes="reaction", summary="A foe within 30 ft must aim its attack at you.")
    finish(author)

    player.start("thursday-nimble")
    player.window.open(EXAMPLES / "grudge.json")
    select(player.view.variant, "Thursday Nimble")
    assert [player.view.stat_buttons[stat].text() for stat in ("ap", "block")] == ["AP 4", "Block 8"]
    seat = Seat(player)
    seat.end_turn()
    seat.use("Taunt")
    assert seat.purse.caption == "Between turns. Your next turn has 3 AP."
