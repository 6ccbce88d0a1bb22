"""Fields of a Foundry actor that change a number. The fighter has STR +2, DEX +2, CON +1, INT +1 and WIS +0."""

import pytest

from nimblebuilder.exchange.foreign.markup import plain_text
from tests.exchange.actors import ABILITIES, actor, imported, klass, thing
from tests.helpers import entry, named, names, with_pack


def fighter(*things, **system):
    return imported(actor(klass("Fighter", 1), *things, **system))


def armor(name, sort, base="", **system):
    return thing("equipment", name, equipped=True, type={"value": sort, "baseItem": base}, **system)


def test_magic_arrows_add_to_shots_and_not_to_armor_class():
    arrows = thing("consumable", "Arrows, +1", type={"value": "ammo"}, magicalBonus=1, quantity=20)
    hero = fighter(arrows, thing("weapon", "Longbow")).character
    assert (hero.stats.get("ac"), named(hero.attacks, "Longbow").to_hit) == (12, 4)


@pytest.mark.parametrize(
    ("gear", "ac"),
    [
        (armor("Breastplate", "medium", "breastplate", armor={"value": 14, "dex": 2}), 14 + 2),
        (armor("Breastplate", "medium", "breastplate", armor={"value": 16, "dex": 2}), 16 + 2),
        (armor("Eelskin Coat", "medium", "breastplate", armor={"value": 14, "dex": None}), 14 + 4),
        (armor("Tower Shield", "shield", "shield", armor={"value": 3}), 10 + 4 + 3),
    ],
)
def test_armor_keeps_its_own_numbers(gear, ac):
    assert fighter(gear, scores=(15, 18, 13, 12, 10, 8)).character.stats.get("ac") == ac


@pytest.mark.parametrize(
    ("name", "bulk", "speed", "clanks"),
    [
        ("Chain Mail", {"strength": 13, "properties": ["stealthDisadvantage"]}, 20, True),
        ("Mithral Chain Mail", {"strength": None, "properties": ["mgc"]}, 30, False),
    ],
)
def test_mithral_mail_neither_slows_nor_clanks(name, bulk, speed, clanks):
    mail = armor(name, "heavy", "chainmail", armor={"value": 16, "dex": 0}, **bulk)
    hero = fighter(mail, scores=(8, 14, 13, 12, 10, 8)).character
    tags = hero.items[0].entry.tags
    assert (hero.stats.get("ac"), hero.stats.get("speed")) == (16, speed)
    assert ("noisy" in tags and "silent" not in tags) == clanks


def test_resistances_and_immunities():
    traits = {"dr": {"value": ["fire", "slashing"], "bypasses": ["mgc"]}, "ci": {"value": ["poisoned"]}}
    result = fighter(traits=traits | {"dv": {"value": ["cold"]}})
    held = {each.entry.id for each in result.character.holdings}
    assert {"resist-fire", "immune-poisoned", "vulnerable-cold"} <= held and "resist-slashing" not in held
    assert "nonmagical slashing" in result.report.unread[0]


def test_a_save_that_is_switched_off_stays_off():
    data = actor(klass("Fighter", 1))
    for ability in ABILITIES:
        data["system"]["abilities"][ability]["proficient"] = int(ability in ("str", "wis"))
    stats = imported(data).character.stats
    assert [stats.get(f"save_{ability}") for ability in ("str", "con", "wis")] == [2 + 2, 1, 0 + 2]


@pytest.mark.parametrize(("dc", "expected"), [({"calculation": "int"}, 8 + 2 + 1), ({"formula": "17"}, 17)])
def test_a_features_dc_goes_by_what_it_names(dc, expected):
    save = {"type": "save", "activation": {"type": "action"}, "save": {"ability": ["wis"], "dc": dc}}
    hero = fighter(thing("feat", "Cold Stare", text="You stare.", activities={"a": save})).character
    assert named(hero.actions, "Cold Stare").find("dc") == expected


def test_a_file_of_2020_states_its_armor_class_and_speed():
    attributes = {"ac": {"value": 15}, "speed": {"value": "35 ft", "special": "swim 20 ft"}}
    stats = fighter(attributes=attributes).character.stats
    assert [stats.get(name) for name in ("ac", "speed", "swim_speed")] == [15, 35, 20]


def test_a_favored_enemy_that_is_named_answers_its_choice():
    result = imported(actor(klass("Ranger", 1), thing("feat", "Favored Enemy: Giants", type={"value": "class"})))
    picks = [
        pick.name.lower() for each in result.character.choices if "enem" in each.label.lower() for pick in each.picks
    ]
    assert len(picks) == 1 and "giant" in picks[0]
    assert not [name for name in names(result.character.invented) if "Giants" in name]


@pytest.mark.parametrize("ours", ["Dark Elf", "Drow"])
def test_an_ancestry_that_has_two_names(ours):
    library = with_pack(entry("night-elf", "ancestry", name=ours, parent="elf", tags=["subrace"]))
    hero = imported(actor(klass("Fighter", 1), thing("race", "Dark Elf (Drow)")), library=library).character
    assert hero.holds(hero.entry("ours:night-elf"))


def test_of_two_printings_the_one_with_the_files_text_is_taken():
    def printing(id, book, text, die):
        claws = {"action": {"takes": "attack", "attack": "melee", "damage": die}}
        trait = entry(f"{id}-claws", "talent", claws, name="Claws", description=text, book=book)
        return [entry(id, "ancestry", {"grant": f"{id}-claws"}, name="Catfolk", book=book), trait]

    old = "Your claws are natural weapons that let you climb, and a hit with them deals 1d4 slashing damage."
    new = "You can use your claws to make unarmed strikes. When you hit with them, the strike deals 1d6 instead."
    library = with_pack(*printing("cat-a", "Old Book", old, "1d4"), *printing("cat-b", "New Book", new, "1d6"))
    for text, die in ((old, "1d4"), (new, "1d6")):
        data = actor(klass("Fighter", 1), thing("race", "Catfolk"), thing("feat", "Claws", "Catfolk", text))
        assert str(named(imported(data, library=library).character.attacks, "Claws").damage).startswith(die)


def test_an_actor_that_a_macro_has_wrapped():
    assert imported({"systemId": "dnd5e", "actor": actor(klass("Fighter", 1))}).character.stats.get("hp") == 11


def test_an_empty_box_that_was_stored_as_the_word_null_is_empty():
    assert [plain_text(text) for text in ("null", "<p>null</p>")] == ["", "null"]
