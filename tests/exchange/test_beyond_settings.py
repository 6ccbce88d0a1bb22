"""What a player can set by hand in D&D Beyond. Tamsin has STR +3, DEX +1, INT +1, WIS +0, CHA -1 and proficiency +3."""

import pytest

from tests.exchange.actors import imported
from tests.exchange.beyond import (
    character,
    definition,
    feature,
    item,
    klass,
    modifier,
    pdf,
    spell,
    tamsin,
    tamsin_boxes,
)
from tests.exchange.other_tools import from_file
from tests.helpers import entry, named, names, with_pack

OAR, ATHLETICS, ARCANA = 53, 2, 6


def setting(kind, value, owner="", **more):
    return {"typeId": kind, "value": value, "valueId": str(owner), **more}


def customized(*settings, **more):
    return imported(tamsin() | {"characterValues": list(settings)} | more)


def weapon(id, name, dice, **more):
    facts = {"filterType": "Weapon", "type": name, "damage": {"diceString": dice}, "damageType": "Piercing"}
    return item(id, name, **facts | more)


@pytest.mark.parametrize(
    ("change", "stat", "expected"),
    [
        (setting(26, 1, ATHLETICS), "skill_athletics", 3),
        (setting(26, 2, ATHLETICS), "skill_athletics", 4),
        (setting(26, 2, ARCANA), "skill_arcana", 2),
        (setting(26, 4, ARCANA), "skill_arcana", 7),
        (setting(27, 4, ATHLETICS), "skill_athletics", 4),
        (setting(41, 1, 1), "save_str", 3),
        (setting(41, 3, 2), "save_dex", 4),
        (setting(5, 21), "passive_perception", 21),
        (setting(3, 2), "ac", 21),
    ],
)
def test_ranks_abilities_and_overrides(change, stat, expected):
    assert customized(change).character.stats.get(stat) == expected


def test_added_training_and_languages():
    result = customized(setting(34, 3, 126), setting(35, 3, 11), setting(34, 3, 9999))
    hero = result.character
    assert hero.proficient_with(hero.entry("thieves-tools")) and hero.holds(hero.entry("draconic"))
    assert result.report.unread == ["A proficiency that was added by hand: tool number 9999."]


@pytest.mark.parametrize(
    ("change", "to_hit", "damage"),
    [
        (setting(13, 11, OAR), 11, "1d8+4"),
        (setting(12, 2, OAR), 9, "1d8+4"),
        (setting(11, 9, OAR), 7, "1d8+9"),
        (setting(54, True, OAR), 5, "1d8+2"),
    ],
)
def test_a_weapons_own_numbers(change, to_hit, damage):
    oar = named(customized(change).character.attacks, "Thunder Oar")
    assert (oar.to_hit, str(oar.damage)) == (to_hit, damage)


def test_pact_and_hex_weapons():
    warlock = character(
        klass(1, "Warlock", 3, []),
        scores=(8, 12, 14, 10, 10, 18),
        inventory=[weapon(7, "Longsword", "1d8", categoryId=2), weapon(8, "Pike", "1d10", categoryId=2)],
        characterValues=[setting(28, True, 7), setting(29, True, 7)],
    )
    attacks = imported(warlock).character.attacks
    assert [named(attacks, name).to_hit for name in ("Longsword", "Pike")] == [4 + 2, -1]


def test_a_kensei_weapon_is_a_monk_weapon():
    monk = character(
        klass(1, "Monk", 3, [feature(5, "Chosen Blade")]),
        scores=(8, 16, 14, 10, 14, 10),
        inventory=[weapon(7, "Longsword", "1d8", categoryId=2)],
        modifiers={"class": [modifier(5, "kensei", "longsword")]},
    )
    sword = named(imported(monk).character.attacks, "Longsword")
    assert (sword.to_hit, str(sword.damage)) == (3 + 2, "1d8+3")


@pytest.mark.parametrize(("is_trained", "to_hit"), [(True, 3 + 2), (False, 3)])
def test_firearms(is_trained, to_hit):
    training = modifier(5, "proficiency", "firearms", restriction="Optional rule at DM discretion")
    wizard = character(
        klass(1, "Wizard", 1, [feature(5, "Proficiencies")]),
        scores=(8, 16, 14, 14, 10, 10),
        inventory=[weapon(7, "Harbor Pistol", "1d10", categoryId=3, attackType=2, range=60, longRange=240)],
        modifiers={"class": [training] * is_trained},
    )
    assert named(imported(wizard).character.attacks, "Harbor Pistol").to_hit == to_hit


def test_a_custom_attack_keeps_all_its_numbers():
    facts = {"name": "Boathook", "actionType": 1, "statId": 2, "isProficient": True, "rangeId": 1, "range": 10}
    facts |= {"diceCount": 2, "diceType": 4, "damageTypeId": 2, "toHitBonus": 1, "damageBonus": 2}
    hook = named(customized(customActions=[facts]).character.attacks, "Boathook")
    assert (hook.to_hit, str(hook.damage), hook.damage_type) == (1 + 3 + 1, "2d4+3", "piercing")


def test_a_setting_that_is_not_read_is_named():
    assert customized(setting(99, 1)).report.unread == ["A setting under Customize, whose type D&D Beyond numbers 99."]


@pytest.mark.parametrize("wrapped", [{"ddb": {"character": tamsin()}}, {"character": tamsin()}, {"data": tamsin()}])
def test_wrappers(wrapped):
    assert imported(wrapped).character.stats.get("hp") == 54


@pytest.mark.parametrize(
    ("sort", "what", "value", "stat", "expected"),
    [
        ("bonus", "proficiency-bonus", 1, "proficiency", 4),
        ("set", "speed-flying", 40, "fly_speed", 40),
        ("bonus", "saving-throws", 1, "save_dex", 2),
    ],
)
def test_item_bonuses(sort, what, value, stat, expected):
    data = tamsin()
    data["inventory"].append(item(60, "Odd Stone", magic=True, grantedModifiers=[modifier(60, sort, what, value)]))
    assert imported(data).character.stats.get(stat) == expected


def test_devils_sight_is_among_the_senses():
    warlock = character(
        klass(1, "Warlock", 2, [feature(5, "Eldritch Invocations", 2)]),
        options={"class": [{"componentId": 5, "definition": definition(6, "Devil’s Sight")}]},
    )
    sight = named(imported(warlock).character.talents, "Devil's Sight")
    assert sight.entry.source["rules"][0]["show"]["in"] == "senses"


# A match never makes a character worse


def with_feat(name, *modifiers):
    data = tamsin()
    data["feats"] = [{"definition": definition(70, name, "You are light on your feet.")}]
    data["modifiers"]["feat"] = list(modifiers)
    return data


def test_an_entry_with_no_rules_keeps_the_files():
    library = with_pack(entry("deck-legs", "talent", name="Deck Legs", tags=["feat"]))
    result = imported(with_feat("Deck Legs", modifier(70, "bonus", "initiative", 2)), library=library)
    assert result.character.holds(result.character.entry("ours:deck-legs"))
    assert result.character.stats.get("initiative") == 1 + 2


def test_an_entry_with_the_rule_does_not_count_it_twice():
    rule = {"modify": {"stat": "initiative", "add": 2}}
    library = with_pack(entry("deck-legs", "talent", rule, name="Deck Legs", tags=["feat"]))
    result = imported(with_feat("Deck Legs", modifier(70, "bonus", "initiative", 2)), library=library)
    assert result.character.stats.get("initiative") == 1 + 2


def test_a_bonus_that_the_file_hangs_on_another_built_in_feature_counts_once():
    """A monk 6 has 15 ft more speed."""
    features = [feature(5, "Unarmored Movement", 2), feature(6, "Empowered Strikes", 6)]
    bonuses = [modifier(5, "bonus", "unarmored-movement", 10), modifier(6, "bonus", "unarmored-movement", 5)]
    monk = character(klass(1, "Monk", 6, features, book=145), modifiers={"class": bonuses})
    hero = imported(monk).character
    assert (hero.build.edition, hero.stats.get("speed")) == ("2024", 30 + 15)


@pytest.mark.parametrize("part", ["Activate Rage", "Rage Improvement", "Rage: Damage"])
def test_a_features_parts_do_not_print_beside_it(part):
    barbarian = character(klass(1, "Barbarian", 1, [feature(5, "Rage"), feature(6, part, text="You are angry.")]))
    assert [name for name in names(imported(barbarian).character.talents) if "Rage" in name] == ["Rage"]


def test_a_spell_from_two_sources_has_one_row():
    """A tiefling sorcerer casts both with CHA. A cleric's Thaumaturgy has no number that an ability changes."""
    race = {**definition(0, ""), "fullName": "Tiefling", "racialTraits": [feature(2, "Infernal Legacy")]}
    for name, spell_name, level in (("Sorcerer", "Darkness", 2), ("Cleric", "Thaumaturgy", 0)):
        data = character(
            klass(1, name, 5, []),
            race=race,
            spells={"race": [spell(spell_name, level, component=2)]},
            classSpells=[{"characterClassId": 1, "spells": [spell(spell_name, level)]}],
        )
        assert names(imported(data).character.spells).count(spell_name) == 1


def test_a_bonus_in_the_name_of_a_weapon_that_no_pack_has():
    boxes = tamsin_boxes() | {"Eq Name4": "Stormy Halberd, +2", "Eq Qty4": "1"}
    halberd = named(from_file(pdf(boxes)).character.attacks, "Stormy Halberd, +2")
    assert (halberd.to_hit, str(halberd.damage)) == (3 + 3 + 2, "1d10+5")


def test_an_invented_class_takes_the_packs_fighting_style():
    hunter = character(
        klass(1, "Tide Hunter", 2, [feature(5, "Fighting Style", 2)], hitDice=10),
        options={"class": [{"componentId": 5, "definition": definition(6, "Archery", "You shoot well. " * 20)}]},
        modifiers={"class": [modifier(6, "bonus", "ranged-weapon-attacks", 2)]},
    )
    hero = imported(hunter).character
    assert hero.holds(hero.entry("archery"))
