"""A whole fight and both rests, by clicks, in each variant. The dice are loaded; results come from the rules."""

from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from nimblebuilder.builds.store import read_builds, write_build
from tests.gui.driver import (
    LEFT,
    click,
    click_cell,
    click_tab,
    drop,
    enter,
    keys,
    press,
    row_of,
    select,
    type_in,
    wait_for_saving,
)
from tests.gui.seat import Seat
from tests.helpers import EXAMPLES, changed, hero, names

SCORES = "--abilities str=16,dex=14,con=14,int=16,wis=10,cha=16"
FILE = Path("hero.json")


def seated(player, options):
    return Seat(player, hero(f"--name Ada {options}"), FILE)


def test_a_nimble_barbarian(player):
    seat = seated(player, f"{SCORES} --class Barbarian:5 --equip Greataxe")
    assert (seat.hp, seat.figures) == ((50, 50, 0), {"AC": "14", "Block": "6", "Speed": "40", "Initiative": "+2"})
    seat.use("Rage")
    assert (seat.on, seat.counts["Rage"], seat.purse.figure) == (["Rage"], 2, "2 AP")
    seat.use("Greataxe", 7, 12, 4)
    assert [roll.against for roll in seat.rolls] == [
        (("Light", 12), ("Medium", 7), ("Heavy", 6)),
        (("Light", 21), ("Medium", 21), ("Heavy", 21)),
    ]
    assert seat.tile("Greataxe").face.warning == "Rushed: disadvantage"
    seat.use("Greataxe", 9, 1)
    assert [roll.outcome for roll in seat.rolls] == ["miss"]
    seat.use("Greataxe")
    assert seat.asked == "Greataxe is refused. It costs 1 AP, and you have 0 AP left."
    seat.answer("Do it anyway", 9, 8, 5)
    assert [roll.total for roll in seat.rolls] == [10]
    seat.end_turn()
    seat.hit_points(21, kind="Slashing", reacting=["Block/Dodge"])
    assert (seat.hp[0], seat.purse.figure) == (50 - (21 - 6) // 2, "2 AP")
    seat.hit_points(50, kind="Fire")
    assert (seat.hp[0], seat.on) == (0, ["Unconscious"])
    seat.answer("Roll it", 4)
    seat.answer("Roll it", 20)
    assert (seat.hp[0], seat.on) == (1, [])

    def spend_dice(dialog):
        seat.dice.faces = [10]
        press(dialog, "Spend a d12")
        enter(next(iter(dialog.faces.values())), 3)
        press(dialog, "Spend a d12")

    seat.rest("Short rest", spend_dice)
    assert (seat.hp[0], seat.counts["Hit dice d12"], seat.counts["Rage"]) == (1 + 12 + 5, 3, 2)
    assert seat.saved.play.damage == 32
    seat.rest("Long rest")
    assert (seat.hp[0], seat.counts["Hit dice d12"], seat.counts["Rage"], seat.purse.figure) == (50, 5, 3, "3 AP")


def test_a_six_seconds_paladin(player):
    seat = seated(player, f"--variant six-seconds {SCORES} --class Paladin:5 --equip Longsword --extra Bless")
    seat.use("Divine Smite")
    assert "Hit with a melee attack first" in seat.asked
    seat.answer("OK")
    seat.use("Bless")
    seat.use_with("Move", "15 ft")
    seat.use("Brace")
    assert (seat.purse.figure, seat.on) == ("2 s · 10 ft", ["Bless", "Brace"])
    seat.end_turn()
    seat.hit_points(22)
    assert seat.asked == "Concentration save, DC 11, to keep Bless."
    seat.answer("Roll it", 6, 3)  # with CON +2, and Bless itself
    assert seat.on == ["Bless", "Brace"]
    seat.use("Longsword", 20, 1, 5, 6)
    assert ([roll.total for roll in seat.rolls], seat.on) == ([20 + 1 + 6, 5 + 6 + 3], ["Bless"])
    seat.answer("+ Divine Smite", 1, 2, 3, 4)
    seat.choose("Level 1 slot")
    assert ([roll.total for roll in seat.rolls[1:]], seat.counts["Level 1 slots"]) == ([14, 10], 2)
    assert "24 damage in all" in seat.view.results.lines.text()
    seat.use("Longsword", 9, 2, 4)
    seat.use_with("Divine Smite", "Level 2 slot", 8, 8, 8)
    assert (seat.rolls[-1].total, seat.purse.figure) == (24, "0 s · 30 ft")
    seat.end_turn()
    seat.hit_points(8)
    seat.answer("I failed")
    assert (seat.hp[0], seat.on) == (44 - 30, [])
    seat.dialogs.then(lambda dialog: (dialog.setIntValue(15), press(dialog, "OK")))
    seat.use("Lay on Hands")
    seat.answer("Heal me 15")
    assert (seat.hp[0], seat.counts["Lay on Hands"]) == (29, 10)
    seat.rest("Short rest", lambda _: None)
    assert (seat.counts["Level 1 slots"], seat.counts["Level 2 slots"]) == (2, 1)
    seat.rest("Long rest")
    assert (seat.hp[0], seat.counts["Level 1 slots"], seat.counts["Lay on Hands"]) == (44, 4, 25)


def test_a_classic_warlock_and_wizard(player):
    spells = "--pick Fireball --pick 'Mage Armor' --pick Shield --pick 'Hellish Rebuke' --extra 'Eldritch Blast'"
    options = f"--variant classic {SCORES} --class Wizard:5 --class Warlock:3 {spells} --equip 'Bracers of Defense'"
    seat = seated(player, options)
    click(seat.view.turn_bar.counting)
    seat.use("Mage Armor")
    assert (seat.figures["AC"], seat.counts["Level 1 slots"]) == ("17", 3)
    assert "Mage Armor 13 + DEX 2 + Bracers of Defense 2" in seat.view.vitals.figures[0].toolTip()
    click(seat.view.turn_bar.counting)
    seat.use("Fireball", *[3] * 8)
    assert [roll.total for roll in seat.rolls] == [24]
    seat.use("Eldritch Blast")
    assert "already taken your action" in seat.asked
    seat.end_turn()
    seat.use_with("Hellish Rebuke", "Pact slot", 5, 5, 5)
    assert ([roll.total for roll in seat.rolls], seat.counts["Pact slots (level 2)"]) == ([15], 1)
    seat.use("Fireball")
    seat.end_turn()
    seat.hit_points(10, reacting=["Shield"])
    assert (seat.figures["AC"], seat.hp[0]) == ("22", 53 - 10)
    seat.use("Fireball")
    assert seat.asked == "Fireball is refused. You have no level 3 slots left."
    seat.use("Eldritch Blast", 11, 7, 1)
    assert ([roll.total for roll in seat.rolls], seat.figures["AC"]) == ([17, 7, 0], "17")

    def recover(dialog):
        seat.dialogs.then(
            lambda slots: (enter(slots.boxes[3], 0), enter(slots.boxes[1], 2), press(slots, "Regain them"))
        )
        press(dialog, "Use Arcane Recovery")

    seat.rest("Short rest", recover)
    slots = ("Level 1 slots", "Level 3 slots", "Pact slots (level 2)", "Arcane Recovery")
    assert ([seat.counts[name] for name in slots], seat.on) == ([4, 0, 2, 0], ["Mage Armor"])
    seat.rest("Long rest")
    assert ([seat.counts[name] for name in slots], seat.on) == ([4, 2, 2, 1], [])

    def put_away(dialog):
        page = dialog.tabs.currentWidget()
        click_cell(page.view, row_of(page.view, "Fireball"), x=12)
        press(dialog, "Done")

    seat.dialogs.then(put_away)
    press(seat.view, "Prepare spells")
    assert "Fireball" not in names(seat.table.character.spells)
    keys(player.window, "Ctrl+Z")
    assert "Fireball" in names(seat.table.character.spells)


def test_a_rules_light_caster(player):
    seat = seated(
        player,
        "--variant rules-light --class Druid --abilities str=-1,dex=1,arc=2,cha=0 --ancestry Dwarf "
        "--background Acolyte --fill --seed 1",
    )
    [spell] = names(seat.table.character.spells)
    select(seat.view.turn_bar.extra, "Class helps")
    seat.use(spell, 12)
    assert ([(roll.total, roll.result) for roll in seat.rolls], seat.counts["Casts"]) == ([(15, "Success")], 0)
    seat.end_turn()
    seat.use(spell)
    assert "no casts left" in seat.asked
    seat.use("Fists, or whatever is to hand", 14)
    assert seat.rolls[-1].total == 1
    seat.hit_points(9)
    seat.answer("Roll it", 8)
    seat.dialogs.then(lambda dialog: (dialog.setTextValue("A white <b>hand</b>"), press(dialog, "OK")))
    seat.answer("Write the scar…")
    seat.rest("Breather")
    assert (seat.hp[0], seat.counts["Casts"]) == (0, 0)
    seat.rest("Rest")
    assert (seat.hp[0], seat.counts["Casts"], seat.saved.play.scars) == (6, 1, ("A white <b>hand</b>",))
    seat.hit_points(6)
    seat.answer("Roll it", 7)
    assert seat.asked == "You have died."


def test_conditions_coins_experience_ammunition_and_loot(player):
    seat = seated(player, f"--variant classic {SCORES} --class Fighter --equip Longbow --equip Arrow --equip Arrow")
    seat.switch_on("Poisoned")
    seat.click_count("Exhaustion", 0)
    seat.click_count("Exhaustion", 1)
    seat.click_count("Inspiration", 0)
    seat.use("Longbow", 18, 6, 4)
    assert (seat.rolls[0].total, seat.counts["Arrow"], seat.figures["Speed"]) == (6 + 4, 1, "15")
    press(seat.view, "End Poisoned")
    for button, amount, verb in (("Coins", 3, "Gain"), ("Experience", 450, "Gain")):
        seat.dialogs.then(lambda dialog, n=amount, verb=verb: (type_in(dialog.amount, n), press(dialog, verb)))
        press(seat.view, button)

    def loot(dialog):
        click_tab(dialog.tabs, 1)
        type_in((page := dialog.tabs.currentWidget()).search, "Potion of Healing")
        click(page.choose)
        press(dialog, "Done")

    seat.dialogs.then(loot)
    press(seat.view, "Gear and loot")
    seat.hit_points(11)
    seat.end_turn()
    seat.use("Potion of Healing", 3, 4)
    assert (seat.hp[0], seat.view.vitals.coins.text()) == (1 + 9, "3 gp")
    saved = seat.saved
    assert (saved.play.experience, saved.play.inspiration, saved.play.active[0].level) == (450, 1, 2)


def test_play_and_the_builder_each_have_their_own_undo(player):
    seat = seated(player, f"{SCORES} --class Fighter")
    seat.hit_points(5)
    press(seat.view, "Back to the builder")
    click(player.view.level_button)
    assert player.view.stat_buttons["hp"].text() == "HP 15/20"
    seat.hit_points = lambda amount: (
        seat.dialogs.then(lambda dialog: (type_in(dialog.amount, amount), press(dialog, "Take damage"))),
        click(player.view.stat_buttons["hp"]),
    )
    seat.hit_points(4)
    assert player.view.is_playing and seat.hp == (11, 20, 0)
    keys(player.window, "Ctrl+Z")
    keys(player.window, "Ctrl+Z")
    assert seat.hp == (20, 20, 0)
    keys(player.window, "Ctrl+Y")
    keys(player.window, "Ctrl+G")
    keys(player.window, "Ctrl+Z")
    assert player.view.stat_buttons["hp"].text() == "HP 7/12"


def test_the_maximum_is_still_set_from_hit_points(player):
    player.start("nimble")
    player.choose("Class", "Fighter")
    player.dialogs.then(lambda dialog: press(dialog, "Set the maximum…"))
    player.dialogs.then(lambda dialog: (enter(dialog.value, 33), press(dialog, "Override")))
    click(player.view.stat_buttons["hp"])
    assert (player.view.stat_buttons["hp"].text(), player.view.is_playing) == ("HP 33*", False)


def test_a_character_with_no_file_gets_one_and_closing_loses_nothing(player):
    player.start("nimble", "Bo")
    player.choose("Class", "Fighter")
    seat = Seat(player)
    seat.hit_points(3)
    document = player.view.document
    keys(player.window, "Ctrl+W")
    assert (player.window.views, document.path.name, read_builds(document.path)[0].play.damage) == ([], "Bo.nimble", 3)


def test_play_does_not_overwrite_what_another_program_saved(player):
    seat = seated(player, f"{SCORES} --class Fighter")
    write_build(changed(seat.table.build, "name", "Changed"), FILE)
    seat.hit_points(3)
    wait_for_saving(player.view.document)
    assert (read_builds(FILE)[0].name, player.view.document.modified) == ("Changed", True)


def test_an_effect_is_invented_in_play(player):
    seat = seated(player, f"{SCORES} --class Wizard")

    def invent(dialog):
        type_in(dialog.page.name, "Stone Gift")
        press(dialog, "OK")

    seat.dialogs.then(lambda dialog: press(dialog, "Invent your own…"))
    seat.dialogs.then(invent)
    click(seat.view.vitals.add_effect)
    assert (seat.on, seat.saved.invented[0].kind) == (["Stone Gift"], "effect")


def test_relentless_endurance_is_offered_when_it_matters_and_keeps_the_rage(player):
    seat = seated(player, f"{SCORES} --class Barbarian --ancestry Half-Orc")
    seat.use("Rage")
    seat.hit_points(20, reacting=["Relentless Endurance"])
    assert (seat.hp[0], seat.on, seat.counts["Relentless Endurance"]) == (1, ["Rage"], 0)


def test_reckless_attack_between_turns_counts_for_the_attack_after_it(player):
    seat = seated(player, f"{SCORES} --class Barbarian:2 --equip Greataxe")
    seat.end_turn()
    seat.use("Reckless Attack")
    seat.use("Greataxe", 1, 9)
    assert ([roll.total for roll in seat.rolls], seat.on) == ([9 + 3], ["Reckless Attack"])


def test_an_opportunity_attack_rolls_a_weapon(player):
    seat = seated(player, f"{SCORES} --class Fighter:5 --equip Dagger --equip Greataxe")
    seat.switch_on("Poisoned")
    seat.end_turn()
    assert seat.tile("Opportunity Attack").face.warning == "Disadvantage ×2"
    seat.use("Opportunity Attack", 11, 9, 5)
    assert ([roll.total for roll in seat.rolls], seat.purse.figure) == ([5 + 3], "2 AP")


def test_shield_can_turn_a_hit_into_a_miss_and_the_reaction_is_back_as_the_turn_starts(player):
    seat = seated(player, f"--variant classic {SCORES} --class Wizard --pick Shield --pick Identify")
    seat.end_turn()
    seat.hit_points(5, "It misses now", reacting=["Shield"])
    assert (seat.hp[0], seat.figures["AC"], seat.purse.blocks[-1]) == (8, "17", ("Reaction", False))
    seat.end_turn()
    assert (seat.figures["AC"], seat.purse.blocks[-1]) == ("12", ("Reaction", True))
    seat.use("Identify")
    assert seat.asked == ""


@pytest.mark.parametrize("variant", ["nimble", "rules-light", "low-tide"])
def test_a_blank_character_of_any_game_can_be_played(player, variant):
    drop(player.window, EXAMPLES / "packs" / "low-tide.json")
    player.start(variant)
    seat = Seat(player)
    QTest.mouseClick(tabs := seat.view.board.tabs, LEFT, pos=tabs.tabRect(2).center())
    click(next(tile for tile in seat.view.board.grid.tiles.values() if tile.isVisible()))
    assert len(seat.rolls) == 1
    click([*seat.view.rests.values()][-1])
    assert (seat.asked, seat.view.results.lines.text()) == ("", "Nothing was due to come back.")


def test_an_action_is_made_with_another_weapon_from_its_menu(player):
    barbarian = hero("--class Barbarian:3 --abilities str=16 --pick Berserker --equip Greataxe")
    seat = Seat(player, barbarian, Path("grum.json"))
    seat.use("Rage")
    seat.use_with("Frenzy", "With Javelin", 5)
    assert [(die.sides, die.face) for die in seat.rolls[0].dice] == [(6, 5)]
