import json

import pytest

from nimblebuilder.booktext.stat_blocks import creatures_in
from nimblebuilder.files import InputError
from tests.exchange import monsters
from tests.exchange.importing import imported, library_with
from tests.gm.table import SCORES, Table
from tests.helpers import hero, named, names


def eel_of(tool):
    library = library_with(imported(tool(), name="eel.xml" if tool is monsters.fight_club else "eel.json"))
    return hero(f"--variant classic --name Bran --class Fighter:5 {SCORES}", library)


@pytest.mark.parametrize("tool", [*monsters.AS_JSON, monsters.fight_club])
def test_every_tool_gives_the_same_monster(tool):
    bran = eel_of(tool)
    block = bran.catalog.named("Mother Eel", "creature").block
    assert (block.sort, block.ac, block.hp, block.hit_dice) == ("Large monstrosity, challenge 4", 15, 85, "10d10+30")
    assert (block.scores, block.saves, block.skills) == (monsters.SCORES, {"con": 5}, {"stealth": 3})
    assert (block.movement, block.senses) == ("10 ft, swim 50 ft", {"darkvision": 60})
    assert (block.legendary_actions, block.legendary_resistance) == (3, 2)
    assert names(block.actions) == ["Multiattack", "Bite", "Spout", "Lash"]
    multiattack, bite, spout, lash = block.actions
    assert (multiattack.makes, lash.makes, lash.cost) == ({"bite": 2}, {"bite": 1}, 2)
    assert (bite.to_hit, str(bite.whole_damage), bite.also[1].dc, bite.also[1].inflicts) == (
        6,
        "2d8+4+1d6",
        13,
        ("poisoned",),
    )
    assert (spout.recharge, spout.save, spout.dc, str(spout.damage)) == ("5–6", "dex", 13, "6d6")
    assert spout.half and spout.area
    [casting] = block.casting
    assert (casting.dc, casting.slots, [spell.id for spell in casting.spells]) == (
        12,
        (2,),
        ["ray-of-frost", "fog-cloud"],
    )
    table = Table([bran], "Mother Eel")
    table.type("Mother Eel", "10 slashing")
    table.type("Mother Eel", "10 cold")
    assert table.lost("Mother Eel") == 10


def test_a_backup_of_improved_initiative():
    backup = {"ImprovedInitiative.Creatures.a1": json.dumps(monsters.improved_initiative())}
    assert [made.entry.name for made in imported(backup, name="backup.json").entries] == ["Mother Eel"]
    with pytest.raises(InputError, match="has no monsters"):
        imported(monsters.improved_initiative() | {"Player": "player"}, name="hero.json")


def block_with(section, text):
    head = "Drake\nLarge dragon, unaligned\nArmor Class 14\nHit Points 30\nChallenge 2"
    return creatures_in(f"{head}\n\n{section}\n\n{text}", "drake.txt", "2014")[0].block


def test_breath_weapons_share_their_recharge():
    dull = "Dull Breath. Each creature in a 15-foot cone must succeed on a DC 11 Wisdom saving throw or be stunned."
    text = f"Breaths (Recharge 6). It uses one of the following. Sour Breath. {monsters.SPOUT} {dull}"
    sour, dull = block_with("Actions", text).actions
    assert (sour.name, sour.recharge, str(sour.damage)) == ("Sour Breath", "6", "6d6")
    assert (dull.shares, dull.damage, dull.inflicts) == ("sour breath", None, ("stunned",))


@pytest.mark.parametrize(
    ("whom", "hit", "damage", "inflicts"),
    [
        (
            "one target",
            ", or 6 (1d10 + 1) slashing damage if used with two hands, plus 3 (1d6) fire damage",
            "1d8+1+1d6",
            (),
        ),
        (
            "one target",
            ", and it is grappled. Until this grapple ends, it is restrained",
            "1d8+1",
            ("grappled", "restrained"),
        ),
        ("one creature that is grappled or restrained", "", "1d8+1", ()),
    ],
)
def test_what_comes_with_a_hit(whom, hit, damage, inflicts):
    text = f"Hook. Weapon Attack: +3 to hit, reach 5 ft., {whom}. Hit: 5 (1d8 + 1) slashing damage{hit}."
    hook = named(block_with("Actions", text).actions, "Hook")
    assert (hook.attack, str(hook.whole_damage), hook.inflicts) == ("melee", damage, inflicts)


def test_one_innate_spell():
    [casting] = block_with(
        "Traits", "Innate Spellcasting (1/Day). It can innately cast sleep, requiring nothing."
    ).casting
    assert [(spell.id, spell.uses) for spell in casting.spells] == [("sleep", 1)]
