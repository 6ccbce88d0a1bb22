"""Imports bring wounds, and what is spent."""

import json

from nimblebuilder.play.session import PlaySession
from tests.exchange import actors, beyond
from tests.exchange.other_tools import from_file, roll20


def standing(imported):
    table = PlaySession.of(imported.character)
    spent = {pool.name: pool.size - table.left(pool) for pool in table.pools() if table.left(pool) < pool.size}
    return table.max_hp - table.hp, spent, [effect.name for effect in table.character.switched_on]


def test_from_beyond():
    wind = {"componentId": 12, "name": "Second Wind", "limitedUse": {"maxUses": 1, "numberUsed": 1, "resetType": 1}}
    fighter = beyond.klass(9, "Fighter", 3, [beyond.feature(12, "Second Wind")], hitDice=10) | {"hitDiceUsed": 2}
    now = {"removedHitPoints": 9, "temporaryHitPoints": 4, "currentXp": 950, "conditions": [{"id": 12}]}
    imported = from_file(json.dumps(beyond.character(fighter, actions={"class": [wind]}, **now)))
    assert standing(imported) == (9, {"Second Wind": 1, "Hit dice d10": 2}, ["Prone"])
    assert (imported.character.build.play.temp_hp, imported.character.build.play.experience) == (4, 950)


def test_from_foundry():
    data = actors.wren()
    system = data["system"]
    system["attributes"] = {**system.get("attributes", {}), "hp": {"value": 30}, "exhaustion": 1}
    system["spells"] = {"spell1": {"value": 1}, "spell2": {"value": 3}}
    assert standing(actors.imported(data)) == (39 - 30, {"Level 1 slots": 4 - 1}, ["Exhaustion"])


def test_from_roll20_where_a_sum_was_left_in_the_box():
    assert standing(from_file(json.dumps(roll20(hp="23-6", hit_dice="1")))) == (
        6,
        {"Whistle": 1, "Hit dice d12": 1},
        [],
    )
