"""Budgets, the estimate, the file, the page and the command."""

import json
import random
from pathlib import Path

import pytest

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli import main
from nimblebuilder.files import InputError
from nimblebuilder.gm.bestiary import Bestiary, Wanted
from nimblebuilder.gm.budget import Difficulty, budget_for, difficulty_of, suggest
from nimblebuilder.gm.encounter import Encounter, fight_of, read_encounter, with_fight, write_encounter
from nimblebuilder.gm.estimate import Estimator
from tests.gm.table import Table, fighter, wizard
from tests.helpers import entry, hero, named, with_pack
from tests.sheet.reading import page_texts

BEFORE = Path(__file__).parents[1] / "formats" / "encounter-1.json"


@pytest.mark.parametrize(("edition", "count"), [("2014", 322), ("2024", 330)])
def test_every_monster_of_the_srd_is_there(edition, count):
    assert sum(each.block.cr != "" for each in Bestiary(fighter(edition=edition)).monsters) >= count


def test_filters():
    monsters = Bestiary(fighter()).monsters
    wanted = Wanted(challenges=(2, 5), type="giant", size="large", armor=(0, 13))
    assert [each.name for each in monsters if wanted.fits(each)] == ["Ettin", "Ogre"]


def test_budgets_add_up_and_the_lowest_that_holds_is_the_difficulty():
    budget = budget_for([fighter()] * 4)
    assert [*budget.values()] == [2000, 3000, 4400]
    assert [difficulty_of(xp, budget) for xp in (2000, 2001, 4400, 4401)] == ["low", "moderate", "high", "beyond"]


@pytest.mark.parametrize("wanted", [Difficulty.LOW, Difficulty.MODERATE, Difficulty.HIGH])
@pytest.mark.parametrize("level", [1, 5, 17])
def test_a_suggestion_is_as_hard_as_was_asked(wanted, level):
    party = [hero(f"--class Fighter:{level}")] * 4
    monsters = Bestiary(party[0]).monsters
    for seed in range(10):
        foes = suggest(monsters, party, wanted, random.Random(seed))
        assert 1 <= len(foes) <= 8 and difficulty_of(sum(foe.xp for foe in foes), budget_for(party)) == wanted


def rounds(character, foe):
    bestiary = Bestiary(character)
    return Estimator().rounds([character], [bestiary.body(named(bestiary.monsters, foe).entry)])


def test_the_estimate_under_classic_rules():
    """+6 hits AC 11 on a 5, and +6 hits AC 16 on a 10. A crit adds its dice."""
    found = rounds(fighter("classic"), "Ogre")
    assert found.to_win == pytest.approx(59 / (2 * (0.8 * 7.5 + 0.05 * 4.5)))
    assert found.to_lose == pytest.approx(44 / (0.55 * 13 + 0.05 * 9))


def test_the_estimate_under_nimble_counts_armor_and_rushing():
    """A dagger's means, at 0, 1 and 2 disadvantage, are in the rules' own table."""
    rogue = hero("--class Wizard --abilities str=8,dex=16,con=10,int=10,wis=10,cha=10 --equip Dagger")
    assert rounds(rogue, "Ogre").to_win == pytest.approx(59 / (5.333 + 3.333 + 2.302), rel=0.001)
    assert rounds(rogue, "Bugbear").to_win == pytest.approx(27 / (3.833 + 1.833 + 1.083), rel=0.001)


def test_a_foe_that_nobody_can_hurt_is_said_to_be_so():
    assert "cannot hurt" in str(rounds(fighter("classic"), "Werewolf"))


def in_mid_round():
    table = Table([fighter()], "Hell Hound", "Goblin", "Goblin")
    table.type("Goblin 2", "3!")
    table.act("Hell Hound", "Fire Breath")
    return table


def test_a_fight_is_the_same_after_saving():
    table = in_mid_round()
    write_encounter(with_fight(Encounter(), table.fight), path := Path("fight.json"))
    again = fight_of(read_encounter(path), table.heroes, table.bestiary, path)
    assert with_fight(Encounter(), again) == with_fight(Encounter(), table.fight) and again.blows


def test_the_first_format_opens():
    table = Table([fighter()])
    table.fight = fight_of(read_encounter(BEFORE), table.heroes, table.bestiary, BEFORE)
    assert table.lost("Goblin 2") == 3 and table.fight.blows[0].dc == 12
    assert [pool.left(table["Hell Hound"].session.state) for pool in table["Hell Hound"].session.pools("uses")] == [0]


def test_a_foe_outlives_its_pack():
    library = with_pack(entry("bog-king", "creature", block={"ac": 12, "hp": 30}))
    table = Table([hero("--name Bran --class Fighter", library)], "Bog King")
    table.type("Bog King", "4")
    again = fight_of(with_fight(Encounter(), table.fight), {}, Bestiary(fighter()), Path("fight.json"))
    assert (again.foes[0].name, again.foes[0].session.hp) == ("Bog King", 26)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": 2}, "format 2"),
        ({"round": "two"}, "round"),
        ({"fighters": [{"key": "A", "creature": "x", "play": {"damage": "lots"}}]}, r"fighters\[0\].play"),
        ({"fighters": [{"key": "A"}, {"key": "A"}]}, "two have the letter A"),
    ],
)
def test_a_damaged_file_names_the_place(change, said):
    Path("bad.json").write_text(json.dumps({**json.loads(BEFORE.read_bytes()), **change}), encoding="utf-8")
    with pytest.raises(InputError, match=said):
        read_encounter(Path("bad.json"))


@pytest.fixture
def files():
    for character in (fighter(), wizard()):
        write_build(character.build, Path(f"{character.name}.json"))
    return ["Bran.json", "Ash.json"]


def test_the_command(files, capsys):
    foes = ["--foe", "ogre", "--foe", "Goblin:6", "--foe", "Adult Red Dragon"]
    assert main(["encounter", *files, *foes[:4], "--format", "json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["xp"], said["difficulty"]) == (750, "low") and 1 < said["rounds"]["party"] < 10
    assert said["budget"] == {"low": 1000, "moderate": 1500, "high": 2200}
    assert main(["encounter", *files, *foes, "--foe", "Lich", "-o", "fight.pdf"]) == 0
    (page,) = page_texts(Path("fight.pdf").read_bytes())
    assert all(words in page for words in ("Goblin ×6", "Medium", "Fire Breath", "beyond")) and "to hit" not in page


@pytest.mark.parametrize(("foe", "said"), [("Ogree", "Ogre"), ("Ogre:0", "from 1 to 100")])
def test_a_mistyped_foe(files, capsys, foe, said):
    assert main(["encounter", *files, "--foe", foe]) == 2 and said in capsys.readouterr().err


def test_creatures_are_listed_with_their_xp(capsys):
    main(["list", "creature", "--format", "json"])
    assert next(row["xp"] for row in json.loads(capsys.readouterr().out) if row["name"] == "Ogre") == 450
