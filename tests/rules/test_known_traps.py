"""Each kind of fault that other builders have had. Scores are final: these characters have no ancestry."""

import pytest

from nimblebuilder import editing
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.rules import resolve
from tests.helpers import LIBRARY, after, choice, classic, entry, messages, named, names, slots, with_pack


@pytest.mark.parametrize(
    ("options", "stat", "value"),
    [
        ("--class Barbarian --abilities dex=14,con=16 --equip Shield", "ac", 17),
        ("--class Barbarian --abilities dex=14,con=16 --equip 'Half Plate'", "ac", 17),
        ("--class Barbarian --abilities dex=14,con=20 --equip Leather", "ac", 13),
        ("--class Monk --abilities dex=16,wis=16", "ac", 16),
        ("--class Monk --abilities dex=16,wis=16 --equip Shield", "ac", 15),
        ("--class Monk --class Sorcerer --pick 'Draconic Bloodline' --abilities dex=16,wis=14", "ac", 16),
        ("--class Fighter --abilities dex=8 --equip Plate", "ac", 18),
        ("--class Fighter --abilities dex=18 --equip Breastplate", "ac", 16),
        ("--class Fighter --abilities dex=8 --equip Breastplate", "ac", 13),
        ("--class Fighter --pick Defense --equip 'Plate +1' --equip '+2 Shield'", "ac", 24),
        ("--class Fighter --pick Defense --equip Shield", "ac", 12),
        ("--class Wizard --abilities dex=14 --equip 'Bracers of Defense' --equip 'Robe of the Archmagi'", "ac", 19),
        ("--class Fighter --abilities str=12 --equip 'Chain Mail'", "speed", 20),
        ("--class Fighter --abilities str=13 --equip 'Chain Mail'", "speed", 30),
        ("--class Fighter --abilities str=12 --equip 'Mithral Chain Mail'", "speed", 30),
        ("--class Fighter --ancestry 'Hill Dwarf' --abilities str=12 --equip 'Chain Mail'", "speed", 25),
        ("--class Monk:6", "speed", 45),
        ("--class Barbarian:5 --abilities str=15 --equip Plate", "speed", 30),
        ("--class Fighter --class Wizard --abilities con=14", "hp", 18),
        ("--class Wizard --class Fighter --abilities con=14", "hp", 16),
        ("--class Fighter:5 --abilities con=10 --equip 'Amulet of Health'", "hp", 34 + 5 * 4),
        ("--class Fighter:4 --abilities con=14 --pick Constitution --pick Constitution", "hp", 28 + 4 * 3),
        ("--class Sorcerer:3 --class Fighter:2 --pick 'Draconic Bloodline'", "hp", 14 + 12 + 3),
        ("--class Fighter:5 --ancestry 'Hill Dwarf' --abilities con=8", "hp", 34 + 5),
        ("--class Wizard:3 --abilities con=1", "hp", 1 + 1 + 1),
        ("--class Bard:2 --abilities dex=14", "initiative", 3),
        ("--class Bard:2 --class Fighter:7 --pick Champion --abilities dex=14", "initiative", 4),
        ("--class Bard:2 --abilities wis=12", "passive_perception", 12),
        ("--class Rogue:5 --abilities dex=16 --pick Stealth --pick Stealth", "skill_stealth", 9),
        ("--class Fighter:5 --class Ranger:5", "attacks", 2),
        ("--class Fighter:11", "attacks", 3),
        ("--class Fighter:20", "attacks", 4),
        ("--class Paladin:6 --abilities cha=16,dex=10 --equip 'Ring of Protection'", "save_dex", 4),
        ("--class Barbarian:20 --abilities str=20", "str_score", 24),
        ("--class Fighter:4 --abilities str=19 --pick Strength --pick Strength", "str_score", 20),
        ("--class Fighter --abilities str=20 --equip 'Manual of Gainful Exercise'", "str_score", 22),
        ("--class Fighter --abilities str=20 --equip 'Gauntlets of Ogre Power'", "str_score", 20),
        ("--class Fighter --equip 'Belt of Storm Giant Strength'", "str", 9),
        ("--class Fighter:17 --equip 'Ioun Stone of Mastery'", "proficiency", 7),
    ],
)
def test_numbers(options, stat, value):
    assert classic(options).stats.get(stat) == value


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ("Paladin:1", []),
        ("Paladin:5", [4, 2]),
        ("Paladin:5 Fighter:2", [4, 2]),
        ("Paladin:3 Sorcerer:1", [3]),
        ("Paladin:1 Wizard:1", [2]),
        ("Ranger:4 Wizard:3", [4, 3, 2]),
        ("Warlock:3 Bard:2", [3]),
        ("Ranger:20", [4, 3, 3, 3, 2]),
        ("Wizard:20", [4, 3, 3, 3, 3, 2, 2, 1, 1]),
    ],
)
def test_slots(classes, expected):
    assert slots(classic(" ".join(f"--class {name}" for name in classes.split()))) == expected


@pytest.mark.parametrize(("level", "count", "strength"), [(1, 1, 1), (3, 2, 2), (9, 2, 5), (11, 3, 5), (17, 4, 5)])
def test_pact_slots_stand_apart(level, count, strength):
    stats = classic(f"--class Warlock:{level} --class Bard:2").stats
    assert (stats.get("pact_slots"), stats.get("pact_level"), stats.get("slots_1")) == (count, strength, 3)


def test_shared_slots_do_not_unlock_higher_spells():
    character = classic("--class Ranger:4 --class Wizard:3")
    for found in character.choices:
        assert not [o for o in character.offers.options(found) if (o.entry.spell.level or 0) > 2 and not o.why_not]
    assert any(
        "Fireball cannot be picked" in m for m in messages(classic("--class Ranger:4 --class Wizard:3 --pick Fireball"))
    )


def test_each_casting_class_has_its_own_ability_and_list():
    character = classic(
        "--class Cleric --class Wizard --abilities wis=16,int=12 --pick 'Sacred Flame' --pick 'Acid Splash'"
    )
    assert [named(character.spells, name).find("dc") for name in ("Sacred Flame", "Acid Splash")] == [13, 11]
    assert "Fire Bolt" not in [o.entry.name for o in character.offers.options(choice(character, "Cleric cantrips"))]


@pytest.mark.parametrize(
    ("items", "words"),
    [
        (["Plate", "Leather"], ["Plate Armor", "Leather Armor"]),
        (["Shield", "Shield"], ["Shield ×2"]),
        (["Shield", "Shield +1"], ["Shield and Shield +1"]),
        (
            ["Ring of Warmth", "Amulet of Health", "Cloak of Protection", "Winged Boots"],
            ["Ring of Warmth", "Winged Boots"],
        ),
    ],
)
def test_too_much_gear_is_named(items, words):
    character = classic("--class Fighter --fill --seed 1 " + " ".join(f"--equip '{item}'" for item in items))
    [message] = messages(character)
    assert all(word in message for word in words)


def test_only_the_first_class_gives_saves_and_full_proficiencies():
    fighter, wizard = classic("--class Fighter --class Wizard"), classic("--class Wizard --class Fighter")
    assert [fighter.stats.get(f"save_{a}") for a in ("str", "con", "int", "wis")] == [2, 2, 0, 0]
    assert [wizard.stats.get(f"save_{a}") for a in ("str", "con", "int", "wis")] == [0, 0, 2, 2]
    assert "Heavy armor" in names(fighter.held("proficiency"))
    assert "Heavy armor" not in names(wizard.held("proficiency"))
    assert "Martial weapons" in names(wizard.held("proficiency"))


def test_multiclassing_has_prerequisites_for_both_classes():
    found = messages(classic("--class Monk --class Wizard --abilities dex=14,wis=12,int=12"))
    assert {"Monk: Multiclassing needs DEX 13 and WIS 13.", "Wizard: Multiclassing needs INT 13."} <= set(found)


def test_cantrips_follow_character_level():
    assert (
        str(named(classic("--class Wizard --class Fighter:4 --pick 'Fire Bolt'").spells, "Fire Bolt").damage) == "2d10"
    )


def test_a_skill_from_two_sources_counts_once_and_opens_another():
    character = classic("--ancestry 'High Elf' --background Lamplighter --class Fighter")
    assert character.stats.get("skill_perception") == 2
    spare = choice(character, "A skill in place of a second Perception")
    character = after(character, editing.pick(character, spare, character.catalog.named("Arcana", "skill")))
    assert character.stats.get("skill_arcana") == 2


def test_removing_a_level_takes_what_it_gave_and_nothing_else():
    character = classic("--ancestry Human --class Fighter:3 --pick Champion --pick Archery")
    lower = after(character, editing.remove_level(character, 2))
    assert "Improved Critical" not in names(lower.talents)
    assert "Archery" in names(lower.talents)
    assert not any("champion" in ref for refs in lower.build.choices.values() for ref in refs)


def test_changing_class_keeps_unrelated_choices():
    character = classic("--ancestry 'Hill Dwarf' --background Acolyte --class Fighter --pick Archery --pick Elvish")
    wizard = after(character, editing.set_class(character, character.catalog.named("Wizard", "class"), [0]))
    assert (wizard.ancestry, wizard.background) == ("Hill Dwarf", "Acolyte")
    assert "Elvish" in names(wizard.held("language"))
    assert not any("fighter" in key for key in wizard.build.choices)


def test_a_replaced_or_renamed_entry_is_still_found():
    build = classic("--class Fighter --pick Defense --equip Plate").build
    stand_in = entry(
        "iron-wall", "talent", {"modify": {"stat": "ac", "add": 3}}, replaces="defense", tags=["fighting-style"]
    )
    character = resolve(build, with_pack(stand_in))
    assert (character.stats.get("ac"), "Iron Wall" in names(character.talents)) == (21, True)
    build = classic("--equip Charm", with_pack(entry("charm", "item"))).build
    assert (
        resolve(build, with_pack(entry("amulet-of-luck", "item", former_ids=["charm"]))).items[0].entry.name
        == "Amulet Of Luck"
    )


def test_a_disabled_pack_loses_nothing(tmp_path):
    knack = {"choose": {"id": "knack", "label": "Knack", "from": ["skill"]}}
    library = with_pack(
        entry("owlfolk", "ancestry", knack), entry("tinker", "class", hit_die=8), entry("charm", "item")
    )
    whole = classic("--ancestry Owlfolk --class Fighter --class Tinker --equip Charm --fill --seed 1", library)
    without = resolve(whole.build, LIBRARY)
    assert sum('its pack "ours" is not in use' in message for message in messages(without)) == 3
    edited = editing.add_item(without, without.catalog.named("Torch", "item"))
    write_build(
        editing.change_item(after(without, edited), without.catalog.named("Torch", "item"), quantity=0),
        tmp_path / "c.json",
    )
    assert read_builds(tmp_path / "c.json") == [whole.build]


@pytest.mark.parametrize(
    ("options", "attack", "to_hit", "damage"),
    [
        ("--class Fighter --abilities str=16 --equip Longsword --pick Dueling", "Longsword", 5, "1d8+5"),
        ("--class Fighter --abilities str=16 --equip Greatsword --pick Dueling", "Greatsword", 5, "2d6+3"),
        ("--class Fighter --abilities dex=16 --equip Longbow --pick Archery", "Longbow", 7, "1d8+3"),
        ("--class Fighter --abilities str=16 --equip Javelin --pick Archery", "Javelin", 5, "1d6+3"),
        ("--class Wizard --abilities str=16 --equip Longsword", "Longsword", 3, "1d8+3"),
        ("--class Rogue --abilities str=8,dex=16 --equip 'Rapier +2'", "Rapier +2", 7, "1d8+5"),
        ("--class Rogue --abilities dex=16 --equip Dagger --equip Dagger", "Two-Weapon Fighting", 5, "1d4"),
        (
            "--class Fighter --abilities dex=16 --equip Dagger --equip Dagger --pick Two-Weapon-Fighting",
            "Two-Weapon Fighting",
            5,
            "1d4+3",
        ),
        ("--class Fighter --abilities dex=16 --equip Dagger --equip Dagger --pick Dueling", "Dagger", 5, "1d4+3"),
        ("--class Fighter --abilities str=16", "Unarmed Strike", 5, "4"),
        ("--class Monk:5 --abilities dex=16", "Unarmed Strike", 6, "1d6+3"),
        ("--class Monk:11 --abilities dex=16 --equip Dagger", "Dagger", 7, "1d8+3"),
        (
            "--class Paladin:11 --abilities str=16 --equip 'Frost Brand (Greatsword)'",
            "Frost Brand (Greatsword)",
            7,
            "2d6+1d8+1d6+3",
        ),
        (
            "--class Warlock:5 --abilities cha=16 --pick 'Eldritch Blast' --pick 'Agonizing Blast'",
            "Eldritch Blast",
            6,
            "1d10+3",
        ),
        ("--class Druid --abilities wis=16 --pick Shillelagh --equip Club", "Shillelagh strike", 5, "1d8+3"),
        (
            "--class Warlock:3 --abilities cha=16 --pick Tome --pick Shillelagh --equip Club",
            "Shillelagh strike",
            5,
            "1d8+3",
        ),
        ("--class Druid:3 --abilities wis=16 --pick 'Flame Blade'", "Flame Blade strike", 5, "3d6"),
        ("--ancestry 'High Elf' --class Fighter --abilities int=15 --pick 'Fire Bolt'", "Fire Bolt", 5, "1d10"),
    ],
)
def test_attacks(options, attack, to_hit, damage):
    use = named(classic(options).attacks, attack)
    assert (use.to_hit, str(use.damage)) == (to_hit, damage)


def test_a_versatile_weapon_has_both_grips():
    character = classic("--class Fighter --abilities str=16 --equip Longsword --pick Dueling")
    assert str(character.attacks[0].two_handed.damage) == "1d10+3"
    gripped = after(character, editing.change_item(character, character.items[0].entry, two_hands=True))
    assert str(gripped.attacks[0].damage) == "1d10+3"


def test_magic_waits_for_attunement():
    character = classic("--class Fighter --equip 'Demon Armor'")
    unattuned = after(character, editing.change_item(character, character.items[0].entry, attuned=False))
    assert (character.stats.get("ac"), unattuned.stats.get("ac")) == (19, 18)
    assert "Holy Avenger (Longsword): Only a paladin can attune to it." in messages(
        classic("--class Fighter --equip 'Holy Avenger'")
    )


def test_channel_divinity_from_two_classes_does_not_add():
    assert named(classic("--class Cleric:6 --class Paladin:4").resources, "Channel Divinity").uses == 2


def test_disciple_of_life_is_in_the_healing():
    cleric = classic("--class Cleric --abilities wis=16 --pick Life")
    assert named(cleric.spells, "Cure Wounds").summary.startswith("Heal 1d8+6 HP.")


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize(("extras", "resisted"), [("", []), ("--extra fireproof", ["fire"])])
def test_the_resistance_cantrip_is_not_a_resistance(edition, extras, resisted):
    library = with_pack(
        entry("fireproof", "talent", {"grant": {"entries": ["resist-fire"]}}), requires=[f"srd-{edition}"]
    )
    cleric = classic(f"--edition {edition} --class Cleric --pick Resistance {extras}", library)
    assert "Resistance" in names(cleric.spells)
    assert [row.text for row in cleric.shown if row.label == "Resists"] == resisted
