"""A summons' stat block is imported with numbers that follow its owner."""

from pathlib import Path

import pytest

from nimblebuilder.cli.report import as_json
from nimblebuilder.exchange.content_import import import_content
from nimblebuilder.exchange.sources import Source
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.play.session import PlaySession
from nimblebuilder.snapshot import Snapshot
from tests.helpers import LIBRARY, classic
from tests.play.test_play import played

BOOK = """
## Call Kettle

*2nd-level conjuration*

**Casting Time:** 1 action

**Range:** 30 feet

**Components:** V

**Duration:** 1 hour

A kettle comes. It uses the Kettle Spirit stat block.

## Kettle Spirit

*Small construct, unaligned*

**Armor Class** 11 + the level of the spell + 2 (Iron only)

**Hit Points** 10 (Copper only) or 20 (Iron only) + 5 for each spell level above 2nd

**Speed** 20 ft., fly 30 ft. (hover) (Copper only)

| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 14 (+2) | 10 (+0) | 12 (+1) | 4 (-3) | 10 (+0) | 6 (-2) |

**Saving Throws** Con +1 plus PB

### Actions

**Multiattack.** The kettle makes a number of attacks equal to half this spell's level (rounded down).

**Scald.** Melee Weapon Attack: your spell attack modifier to hit, reach 5 ft., one target.
Hit: 1d6 + 2 + the spell's level fire damage.
"""


@pytest.mark.parametrize(
    ("options", "step", "numbers"),
    [
        ("", "", ("Kettle Spirit (Iron)", 15, 20, 7, "1d6+4")),
        ("--pick 'Kettle Spirit (Copper)'", "cast:Call Kettle@4", ("Kettle Spirit (Copper)", 15, 20, 7, "1d6+6")),
    ],
)
def test_a_spell_brings_the_creature_whose_block_it_names(options, step, numbers):
    done = import_content([Source("book.md", BOOK.encode)], "2014", PackDraft.new("Ours", [], []))
    library = LIBRARY.with_packs([pack_from(done.draft.as_one(), Path("ours.json"))])
    wizard = classic(f"--class Wizard:7 --abilities int=18 --pick 'Call Kettle' {options}", library)
    [kettle] = as_json(Snapshot(played(PlaySession.of(wizard), step).character), [])["creatures"]
    [scald] = kettle["attacks"]
    assert (kettle["name"], kettle["ac"], kettle["hp"], scald["to_hit"], scald["damage"]) == numbers
