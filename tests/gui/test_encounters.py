"""Encounters, planned and fought by clicks. Dice show the faces that are given, and then 2s."""

import random
from pathlib import Path

import pytest

from tests.gm.table import SCORES, fighter, wizard
from tests.gui.driver import cells, click, keys, press, select
from tests.gui.gm import GM, party_of, saved
from tests.gui.seat import Seat
from tests.helpers import hero
from tests.sheet.reading import page_texts

GOBLINS = [f"Goblin {number}" for number in range(1, 7)]


def four(variant):
    rogue = hero(f"--variant {variant} --name Wren --class Rogue:5 {SCORES} --equip Rapier")
    cleric = hero(f"--variant {variant} --name Odda --class Cleric:5 {SCORES} --equip Mace --extra 'Cure Wounds'")
    return party_of([fighter(variant), wizard(variant), rogue, cleric])


def against_an_ogre_and_six_goblins(player):
    gm = GM(player)
    gm.add("Ogre")
    gm.add("Goblin", 6)
    assert gm.plan.difficulty.text() == "750 XP: low difficulty" and "rounds" in gm.plan.rounds.text()
    gm.start(20, 19, 18, 17, 12, 3)  # the heroes, then the ogre, then the goblins
    assert [row[2] for row in cells(gm.page.order.view)] == ["Bran", "Ash", "Wren", "Odda", "Ogre", *GOBLINS]
    return gm


def end_it(gm, file):
    assert gm.asked == "The foes are all down." and gm.fight.round == 3
    gm.dialogs.answer("End it, and give 187 XP each")
    gm.answer("End the fight")
    assert gm.plan.isVisible() and saved(file, "Wren").play.experience == 6500 + 187  # level 5 starts at 6,500


def test_three_rounds_of_nimble(player):
    file = four("nimble")
    gm = against_an_ogre_and_six_goblins(player)
    gm.use("Longsword", 5, 8, 3)  # a hit, and a crit
    gm.pick("Goblin 1", "Ogre")
    assert (gm.hp("Goblin 1"), gm.hp("Ogre")) == (7 - 5, 59 - 14)
    gm.on_to("Ash")
    gm.use("Fireball", *[1] * 8)
    gm.pick(*GOBLINS[:5])
    gm.answer("Roll saves for 5", 2, 2, 2, 2, 19)
    assert [gm.hp(name) for name in GOBLINS] == [0, 0, 0, 0, 3, 7]
    gm.on_to("Ogre")
    gm.use("Greatclub", 6, 6)
    gm.pick("Bran")
    assert gm.asked == "Greatclub hits Bran for 16." and not gm.page.next.isEnabled()
    gm.answer("Block/Dodge (−8, 1 AP)")
    gm.on_to("Goblin 5")
    gm.use("Scimitar", 4)
    gm.pick("Ash")
    gm.answer("Take 6")
    assert (gm.hp("Bran"), gm.hp("Ash")) == (44 - 8, 32 - 6)

    gm.on_to("Bran")
    assert gm.fight.round == 2 and gm.page.fighter.status.text().startswith("2 AP")
    gm.type("Goblin 6", "9")  # medium armor takes the 6 of the die
    assert gm.hp("Goblin 6") == 1
    gm.on_to("Wren")
    gm.use("Rapier", 5)
    gm.dice.faces = [4, 4, 4]
    press(gm.page.fighter, "+ Sneak Attack 3d6")
    gm.pick("Ogre")
    assert gm.hp("Ogre") == 45 - 8 - 12
    gm.on_to("Odda")
    gm.use("Cure Wounds", 4)
    gm.pick("Bran")
    assert gm.hp("Bran") == 36 + 5

    gm.on_to("Ash")
    gm.use("Magic Missile", 4)
    gm.pick("Goblin 5", "Goblin 6", "Ogre")
    gm.type("Ogre", "20!")
    end_it(gm, file)
    assert saved(file, "Bran").play.damage == 3 and saved(file, "Ash").play.spent == {"slots/1": 1, "slots/3": 1}


def test_three_rounds_of_six_seconds(player):
    file = four("six-seconds")
    gm = against_an_ogre_and_six_goblins(player)
    gm.use("Longsword", 9, 4)
    gm.pick("Goblin 1")
    gm.use("Longsword", 8, 8)
    gm.pick("Goblin 2")
    gm.use("Longsword")
    assert [gm.hp(name) for name in GOBLINS[:2]] == [0, 7] and "It costs 3 s" in gm.asked
    gm.answer("OK")
    gm.on_to("Ash")
    gm.use("Haste")
    gm.on_to("Ogre")
    gm.use("Greatclub", 20, 1, 1, 1, 1)
    gm.pick("Ash")
    assert gm.hp("Ash") == 32 - 8 and "DC 10 save to keep Haste" in gm.asked
    gm.answer("Failed")

    gm.on_to("Ash")
    gm.use("Fireball")
    gm.pick("Ogre", *GOBLINS[1:])
    gm.answer("Roll saves for 6")
    gm.on_to("Ogre")
    gm.use("Greatclub", 15, 3, 3)
    gm.pick("Wren")
    gm.answer("Uncanny Dodge (half, 1 s)")
    assert (gm.hp("Ogre"), gm.hp("Wren")) == (59 - 16, 38 - 5)

    gm.on_to("Bran")
    gm.type("Ogre", "43")
    end_it(gm, file)


def test_a_short_classic_fight_is_undone_and_survives_a_crash(player, launch):
    file = party_of([fighter("classic")])
    gm = GM(player)
    gm.add("Wolf", 2)
    gm.start(1, 20)
    gm.use("Bite", 15, 4, 4)
    gm.pick("Bran")
    assert gm.hp("Bran") == 34 and cells(gm.page.order.view)[2][5] == "Prone"
    keys(gm.window, "Ctrl+Z")
    gm.wait_for_saving()
    assert gm.hp("Bran") == 44 and saved(file, "Bran").play.active == ()
    gm.pick("Bran")
    gm.on_to("Bran")
    gm.use("Longsword", 15, 15, 3, 15, 15, 5)  # from the ground, with disadvantage
    gm.pick("Wolf 2")
    gm.wait_for_saving()
    again = GM(launch())
    assert cells(again.page.order.view) == cells(gm.page.order.view) and "8 slashing" in again.asked
    again.pick("Wolf 2")
    again.use("Longsword")
    assert again.hp("Wolf 2") == 0 and "not now" in again.asked


def test_a_short_rules_light_fight(player):
    party_of([hero("--variant rules-light --name Odda --class Fighter --fill --seed 1")])
    gm = GM(player)
    gm.add("Toll Goose")
    click(gm.plan.foes_first)
    assert not gm.plan.suggest.isVisible()
    gm.start()
    before = gm.hp("Odda")
    gm.use(gm.fight.foes[0].block.actions[0].name, 20)
    gm.pick("Odda")
    assert gm.hp("Odda") == before - gm.fight.foes[0].block.actions[0].damage
    gm.on_to("Odda")
    gm.type("Toll Goose", "9")
    assert gm.asked == "The foes are all down."


def test_the_fight_and_play_stay_in_step(player):
    file = party_of([fighter()])
    gm = GM(player)
    gm.add("Ogre")
    gm.start(20, 1)
    gm.use("Longsword", 1, 1)
    player.window.open(file.paths[0])
    seat = Seat(player)
    assert seat.purse.figure == "2 AP"
    seat.hit_points(5)
    assert gm.hp("Bran") == 39
    gm.pick("Ogre")
    gm.use("Greatclub", 2, 2)
    gm.pick("Bran")
    gm.answer("Take 8")
    seat.hit_points(1)
    click(gm.window.undo)
    assert seat.hp[0] == gm.hp("Bran") == 38
    player.window.close_tab(1)
    gm.answer("Take 8")
    gm.wait_for_saving()
    assert saved(file, "Bran").play.damage == 14


def test_filtering_suggesting_and_printing(player):
    four("nimble")
    gm = GM(player)
    gm.window.controller.rng = random.Random(1)
    select(gm.plan.bestiary.type, "Undead")
    select(gm.plan.bestiary.armor, "Light armor")
    select(gm.plan.wanted, "High")
    click(gm.plan.suggest)
    assert gm.plan.difficulty.text().endswith("high difficulty")
    assert {(foe.block.type, foe.block.ac <= 13) for foe in gm.fight.foes} == {("undead", True)}
    gm.dialogs.file("fight.pdf")
    press(gm.window, "Export its page…")
    (page,) = page_texts(Path("fight.pdf").read_bytes())
    assert gm.fight.foes[0].creature.name in page


def test_the_bestiary_needs_no_party(player):
    gm = GM(player)
    gm.add("ogre")
    assert "Greatclub" in gm.plan.bestiary.block.toPlainText() and not gm.plan.start.isEnabled()


@pytest.mark.parametrize("text", ["{", '{"format": 1, "fighters": [{"key": "A", "creature": "gone:thing"}]}'])
def test_a_damaged_encounter_is_left_alone(player, home, text):
    (home / "encounters").mkdir(parents=True)
    (path := home / "encounters" / "encounter-1.json").write_text(text, encoding="utf-8")
    gm = GM(player)
    gm.add("Ogre")
    gm.wait_for_saving()
    assert path.read_text(encoding="utf-8") == text and (home / "encounters" / "encounter-2.json").exists()
