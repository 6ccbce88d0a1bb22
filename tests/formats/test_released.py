"""Files of each released format. Every later release must open them whole, so never edit or remove one."""

import json
from pathlib import Path

from nimblebuilder.builds.store import write_build
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.packs.pack import read_pack
from nimblebuilder.packs.review import review
from tests.helpers import LIBRARY, classic, messages, named, slots

HERE = Path(__file__).parent


def test_a_format_1_pack():
    pack = read_pack(HERE / "pack-1.json")
    library = LIBRARY.with_packs([pack])
    assert (len(pack.entries), [f for f in review(pack, library) if f.severity == "error"]) == (5, [])
    warden = classic("--ancestry Bogfolk --class Warden:3 --pick Leech", library)
    assert [warden.stats.get(stat) for stat in ("hp", "ac", "speed")] == [10 + 6 + 6 + 3, 10 + 2, 25]
    assert named(warden.spells, "Leech").summary == "2d6 necrotic."


def test_a_format_1_character_with_its_pack_inside():
    [opened] = open_file(HERE / "character-1.json", LIBRARY)
    character = opened.character
    assert (character.name, character.classes(), messages(character)) == ("Żofia", "Fighter 2 / Warden 3", [])
    # AC: scale mail 14, DEX 1, its +1, Defense 1, the ring 1, two wards.
    wanted = {"hp": 10 + 3 + 10 + 5 + 6 + 5 * 3, "ac": 20, "speed": 35, "initiative": 2, "skill_nature": 3, "ap": 3}
    assert {stat: character.stats.get(stat) for stat in wanted} == wanted
    assert (slots(character), named(character.resources, "Mud Slide").uses) == ([3], 3)
    write_build(with_homebrew(character), Path("again.json"))
    assert json.loads(Path("again.json").read_bytes()) == json.loads((HERE / "character-1.json").read_bytes())
