import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from nimblebuilder.booktext.stat_blocks import creatures_in
from nimblebuilder.cli import main
from nimblebuilder.files import InputError
from tests.sheet.reading import pages, text_of

OLDER = """Marsh Stalker
Large monstrosity, unaligned
Armor Class 15 (natural armor)
Hit Points 52 (7d10 + 14)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 15 (+2) 3 (−4) 13 (+1) 6 (−2)
Saving Throws Con +4
Skills Stealth +5
Damage Resistances cold; bludgeoning, piercing,
and slashing from nonmagical attacks
Condition Immunities poisoned
Senses darkvision 60 ft., passive Perception 11
Languages —
Challenge 3 (700 XP)
Reed Walker. It leaves no trail in
shallow water.
Actions
Multiattack. The stalker makes three attacks: one with its
beak and two with its talons.
Beak. Melee Weapon Attack: +5 to hit, reach 10 ft., one
target. Hit: 8 (1d10 + 3) piercing damage plus 3 (1d6)
poison damage.
Talons. Melee Weapon Attack: +5 to hit, reach 5 ft., one target.
Hit: 6 (1d6 + 3) slashing damage.
Foul Breath (Recharge 5–6). Those in a 15-foot cone make a
DC 12 Constitution saving throw, taking 14 (4d6) poison damage, or half.
Reactions
Duck. It sinks out of sight.
"""
NEWER = """## Marsh Stalker

*Large Monstrosity, Unaligned*

**AC** 15 **Initiative** +3 (13)
**HP** 52 (7d10 + 14)
**Speed** 30 ft., Swim 40 ft.

| | | MOD | SAVE |
|---|---|---|---|
| Str | 17 | +3 | +3 |
| Dex | 12 | +1 | +1 |
| Con | 15 | +2 | +4 |
| Int | 3 | -4 | -4 |
| Wis | 13 | +1 | +1 |
| Cha | 6 | -2 | -2 |

**Skills** Stealth +5
**Resistances** Cold
**Immunities** Poisoned
**Senses** Darkvision 60 ft.; Passive Perception 11
**Languages** None
**CR** 3 (XP 700; PB +2)

### Traits

***Reed Walker.*** It leaves no trail in shallow water.

### Actions

***Multiattack.*** The stalker makes one Beak attack and two Talons attacks.

***Beak.*** *Melee Attack Roll:* +5, reach 10 ft. *Hit:* 8 (1d10 + 3) Piercing damage plus 3 (1d6) Poison damage.

***Talons.*** *Melee Attack Roll:* +5, reach 5 ft. *Hit:* 6 (1d6 + 3) Slashing damage.

***Foul Breath (Recharge 5–6).*** *Constitution Saving Throw:* DC 12, a 15-foot Cone. *Failure:* 14 (4d6) Poison damage.

### Reactions

***Duck.*** It sinks out of sight.
"""
FROM_A_WEB_PAGE = OLDER.replace(
    "STR DEX CON INT WIS CHA\n17 (+3) 12 (+1) 15 (+2) 3 (−4) 13 (+1) 6 (−2)",
    "STR\n17 (+3)\nDEX\n12 (+1)\nCON\n15 (+2)\nINT\n3 (-4)\nWIS\n13 (+1)\nCHA\n6\n(-2)",
)


@pytest.mark.parametrize("text", [OLDER, NEWER, FROM_A_WEB_PAGE, OLDER.replace("\n", "  \r\n")], ids=range(4))
def test_a_block_of_either_edition_is_read(text):
    [stalker] = creatures_in(text, "a.txt", "")
    block = stalker.block
    assert (stalker.name, block.sort, block.ac, block.hp) == ("Marsh Stalker", "Large monstrosity, challenge 3", 15, 52)
    assert (block.speeds, block.senses, block.languages) == ({"walk": 30, "swim": 40}, {"darkvision": 60}, "")
    assert ([*block.scores.values()], block.saves, block.skills) == ([17, 12, 15, 3, 13, 6], {"con": 4}, {"stealth": 5})
    assert (block.resists[0], block.immune) == ("cold", ("poisoned",))
    assert [(trait.name, trait.text) for trait in block.traits] == [
        ("Reed Walker", "It leaves no trail in shallow water.")
    ]
    many, beak, talons, breath, duck = block.actions
    assert (many.makes, beak.to_hit, beak.range, talons.damage) == ({"beak": 1, "talons": 2}, 5, "10 ft", "1d6+3")
    assert (beak.whole_damage, beak.also[0].damage_type) == ("1d10+3+1d6", "poison")
    assert (breath.name, breath.recharge, breath.save, breath.dc, breath.damage) == (
        "Foul Breath",
        "5–6",
        "con",
        12,
        "4d6",
    )
    assert str(duck.takes) == "reaction"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Dear diary", "There is no stat block"),
        (OLDER.replace("Hit Points", "Health"), "line 1: Marsh Stalker is left"),
    ],
    ids=range(2),
)
def test_what_is_no_stat_block_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        creatures_in(text, "a.txt", "")


def test_a_gm_gets_a_nimble_card_for_a_pasted_monster():
    Path("stalker.txt").write_text(OLDER, encoding="utf-8")
    assert main(["cards", "stalker.txt", "wolf", "-o", "cards.pdf"]) == 0
    [page] = pages(Path("cards.pdf").read_bytes())
    text = text_of(page).replace("\u00a0", " ")
    assert "Medium armor" in text and "1d6+3" in text and "Pack Tactics" in text and "to hit" not in text


def test_an_imported_creature_can_be_listed_and_kept(capsys):
    Path("stalker.md").write_text(NEWER, encoding="utf-8")
    assert main(["import-pack", "stalker.md", "-o", "marsh.json"]) == main(["check", "marsh.json"]) == 0
    assert main(["new", "--pack", "marsh.json", "--extra", "Marsh Stalker", "-o", "ash.json"]) == 0
    capsys.readouterr()
    main(["list", "creature", "--pack", "marsh.json", "--format", "json"])
    listed = next(row for row in json.loads(capsys.readouterr().out) if row["name"] == "Marsh Stalker")
    main(["show", "ash.json", "--format", "json"])
    [kept] = json.loads(capsys.readouterr().out)["creatures"]
    assert [(each["ac"], each["hp"], each["armor"]) for each in (listed, kept)] == [(15, 52, "medium")] * 2


def test_lists_of_spells_stay_apart_and_the_story_is_no_part_of_an_attack():
    casting = "Spellcasting. It knows:\nCantrips (at will): light\n1st level (2 slots): sleep\nActions\n"
    bite = "Bite. Melee Weapon Attack: +2 to hit, reach 5 ft., one target. Hit: 1 piercing damage.\n\nIt lives in fens."
    [stalker] = creatures_in(OLDER.partition("Reed Walker")[0] + casting + bite, "a.txt", "")
    [casting] = stalker.block.casting
    assert (casting.slots, [spell.slots for spell in casting.spells]) == ((2,), [False, True])
    assert (stalker.block.actions[0].text, stalker.description) == ("", "It lives in fens.")


def test_a_garbled_block_is_read_or_explained():
    rng, read = random.Random(1), 0
    for _ in range(150):
        words = rng.choice([OLDER, NEWER]).split(" ")
        for _ in range(6):
            words[rng.randrange(len(words))] = rng.choice(["", "\n", "{x}", "0d0", "999999", "<b>", "(", ")", "-"])
        with suppress(InputError):
            read += len(creatures_in(" ".join(words), "a.txt", ""))
    assert read > 75
