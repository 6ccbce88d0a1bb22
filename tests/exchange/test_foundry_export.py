import base64
import json
from dataclasses import replace
from pathlib import Path

import pytest

from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.cli import main
from nimblebuilder.exchange.foundry.export.actor import actor_file
from nimblebuilder.files import InputError
from nimblebuilder.play.carrying import mark_of, read_code
from tests.exchange.actors import imported
from tests.gm.table import SCORES, fighter, wizard
from tests.helpers import CLASSES, EDITIONS, FIFTH, after, entry, filled, hero, names, with_pack


def actor_of(character):
    return json.loads(actor_file(character))


def item(actor, name):
    return next(each for each in actor["items"] if each["name"] == name)["system"]


def activity(actor, name):
    return next(iter(item(actor, name)["activities"].values()))


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("klass", CLASSES)
def test_it_comes_in_again_with_no_adjustment(klass, edition):
    place = CLASSES.index(klass)
    character = filled(klass, [5, 11, 17][place % 3], edition, FIFTH[place // 4])
    result = imported(actor_of(character), character.variant.id)
    report, again = result.report.as_json(), result.character
    assert (report["adjusted"], report["kept_as_text"], report["unread"]) == ([], [], [])
    numbers = [
        stat for stat in character.numbers if stat in ("hp", "ac", "speed") or stat.startswith(("save", "skill"))
    ]
    assert [again.stats.get(stat) for stat in numbers] == [character.stats.get(stat) for stat in numbers]

    def weapons(of):
        return {
            (use.name, use.to_hit, str(use.damage)) for use in of.attacks if not use.action and use.entry.gear.weapon
        }

    assert weapons(again) == weapons(character) and {*names(again.spells)} == {*names(character.spells)}


def test_a_fighter():
    actor = actor_of(fighter("six-seconds", more="--pick Dueling"))
    attributes = actor["system"]["attributes"]
    assert (attributes["hp"]["max"], attributes["ac"]["flat"], item(actor, "Fighter")["levels"]) == (44, 16, 5)
    sword, attack = item(actor, "Longsword"), activity(actor, "Longsword")["attack"]
    assert sword["damage"]["base"] == {"number": 1, "denomination": 8, "bonus": "2", "types": ["slashing"]}
    assert (attack["ability"], attack["bonus"], item(actor, "Chain Mail")["armor"]["value"]) == ("str", "", 16)
    assert sword["description"]["value"].startswith("<p><strong>Six Seconds: 3 s</strong></p>")
    assert item(actor, "Second Wind")["uses"] == {
        "max": "1",
        "spent": 0,
        "recovery": [{"period": "sr", "type": "recoverAll"}],
    }
    assert activity(actor, "Second Wind")["consumption"]["targets"][0]["type"] == "itemUses"


def test_a_wizard_under_nimble():
    actor = actor_of(wizard())
    fireball, bolt = activity(actor, "Fireball"), activity(actor, "Fire Bolt")
    assert fireball["save"] == {"ability": ["dex"], "dc": {"calculation": "", "formula": "14"}}
    assert fireball["damage"]["parts"][0]["scaling"]["formula"] == "1d6" and fireball["damage"]["onSave"] == "half"
    assert (bolt["type"], bolt["damage"]["parts"][0]["custom"]["formula"]) == ("damage", "1d10x + 1d10")
    assert "Nimble: 2 AP" in item(actor, "Fireball")["description"]["value"]
    assert actor["system"]["spells"]["spell3"] == {"value": 2, "override": 2}


def test_a_feature_spends_another_ones_uses():
    actor = actor_of(hero(f"--variant classic --class Monk:3 {SCORES}"))
    ki = next(each["_id"] for each in actor["items"] if each["name"] == "Ki")
    spent = (
        each["consumption"]["targets"]
        for one in actor["items"]
        for each in one["system"].get("activities", {}).values()
    )
    assert [{"type": "itemUses", "target": ki, "value": "1"}] in spent


def test_secrets_stay_home_and_text_stays_text():
    rules = [{"action": {"takes": "action"}}, {"resource": {"uses": 2, "per": "long-rest"}}]
    pact = entry("secret-pact", "talent", name="SECRET pact", summary="SECRET words", rules=rules)
    odd = entry("odd", "talent", description="<img src=x> [[/r 9d9]] @UUID[Actor.x]")
    spy = hero("--class Fighter --extra secret-pact --extra odd", with_pack(pact, odd))
    sheet = replace(spy.build.sheet, hidden=(spy.entry("secret-pact").key, "bonds"))
    details = replace(spy.build.details, notes="SECRET", bonds="SECRET", looks="Tall")
    text = json.dumps(actor_of(after(spy, replace(spy.build, sheet=sheet, details=details))), ensure_ascii=False)
    assert "Tall" in text and "9d9" in text
    assert [word for word in ("secret", "<img", "[[/r", "@uuid[") if word in text.lower()] == []


def test_half_cover_is_not_half_damage():
    cleric = hero(f"--variant classic --edition 2024 --class Cleric:1 --pick 'Sacred Flame' {SCORES}")
    assert activity(actor_of(cleric), "Sacred Flame")["damage"]["onSave"] == "none"


def test_rules_light_has_no_actor():
    with pytest.raises(InputError, match="is for fifth edition"):
        actor_file(hero("--variant rules-light"))


def test_the_commands(capsys):
    for character in (fighter(), wizard()):
        write_build(character.build, Path(f"{character.name}.json"))
    assert main(["export", "Bran.json", "--to", "foundry", "-o", "actor.json"]) == 0
    assert main(["export", "Bran.json", "--to", "foundry", "-o", "Ash.json"]) == 2
    assert [main(["export", "Bran.json", "-o", "page.HTML"]) for _ in range(2)] == [0, 0]
    assert main(["export", "Bran.json", "Ash.json", "-o", "both.html"]) == 2
    assert "Name a folder" in capsys.readouterr().err and read_builds(Path("Ash.json"))[0].name == "Ash"
    assert main(["export", "Bran.json", "Bran.json", "--to", "phone", "-o", "pages"]) == 0
    assert sorted(path.name for path in Path("pages").iterdir()) == ["Bran 2.html", "Bran.html"]
    Path("code.txt").write_text(code_for(fighter(), damage=5), encoding="utf-16")
    assert [main(["play", name, "phone:code.txt"]) for name in ("Bran.json", "Ash.json")] == [0, 2]
    assert read_builds(Path("Bran.json"))[0].play.damage == 5


def code_for(character, **state):
    text = json.dumps({"who": mark_of(character.build), **state})
    return f"NB1.{base64.urlsafe_b64encode(text.encode()).decode().rstrip('=')}."


@pytest.mark.parametrize(
    ("text", "said"),
    [("hello", "no code"), ("NB1.eyJ3aG8iOiJ", "cut short"), ("NB1.e30.", "has been changed"), ("NB2.e30.", "newer")],
)
def test_a_bad_code_says_why(text, said):
    with pytest.raises(InputError, match=said):
        read_code(text)


def test_a_free_cast_spends_its_own_use_and_healing_is_rolled():
    actor = actor_of(hero(f"--variant classic --ancestry Tiefling --class Fighter:5 {SCORES}"))
    rebuke = activity(actor, "Hellish Rebuke")
    assert (item(actor, "Hellish Rebuke")["method"], item(actor, "Hellish Rebuke")["ability"]) == ("innate", "cha")
    assert rebuke["consumption"] == {"targets": [{"type": "itemUses", "target": "", "value": "1"}], "spellSlot": False}
    assert rebuke["damage"]["parts"] == [{"number": 3, "denomination": 10, "bonus": "", "types": ["fire"]}]
    assert activity(actor, "Second Wind")["healing"] == {
        "number": 1,
        "denomination": 10,
        "bonus": "5",
        "types": ["healing"],
    }
