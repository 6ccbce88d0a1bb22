import pytest

from nimblebuilder import editing
from nimblebuilder.files import InputError
from nimblebuilder.play.dice.checks import bands, check_extras
from tests.helpers import CLASSES, LIBRARY, after, changed, choice, filled, hero, messages, named, names

VALUKAR = (
    "--ancestry Dragonborn --pick Red --background Hermit --class Paladin "
    "--abilities str=2,dex=0,arc=1,cha=-1 --pick Chainmail --pick Greataxe"
)
DRUID = (
    "--ancestry Dwarf --background Acolyte --class Druid --abilities str=-1,dex=1,arc=2,cha=0 --pick Hush --pick Fog"
)
CATALOG = LIBRARY.catalog("rules-light")


def light(options):
    return hero(f"--variant rules-light {options}")


def test_valukar():
    character = light(VALUKAR)
    axe = named(character.attacks, "Greataxe")
    assert [character.stats.get(stat) for stat in ("str", "hp", "ac")] == [3, 9, 13]
    assert (axe.to_hit, str(axe.damage), axe.summary) == (4, "3", "Two-handed")
    assert names(character.talents) == ["Fire-Resistant Scales", "Smite", "Sense the Unholy"]
    assert not character.problems


@pytest.mark.parametrize(
    ("item", "ac", "damage"), [("Staff", 11, "1"), ("Heavy Club", 11, "2"), ("Spiked Shield", 12, "1")]
)
def test_the_dwarf_druid(item, ac, damage):
    character = light(f"{DRUID} --pick '{item}'")
    assert [character.stats.get(stat) for stat in ("str", "hp", "ac", "casts", "arc")] == [0, 6, ac, 1, 2]
    assert str(named(character.attacks, item).damage) == damage
    assert check_extras(character) == [("Background", 1), ("Class", 1)]
    assert not character.problems


@pytest.mark.parametrize(
    ("classes", "bonuses"),
    [
        ("Warlock Wizard Sorcerer", [0, 0, 0]),
        ("Cleric Druid Monk", [1, 0, 0]),
        ("Ranger Rogue Bard", [0, 1, 0]),
        ("Fighter Paladin Barbarian", [1, 1, 1]),
    ],
)
def test_weapon_training_and_fighting_backgrounds(classes, bonuses):
    for klass in classes.split():
        for background, extra in (("Hermit", 0), ("Pirate", 1), ("Soldier", 1)):
            attacks = light(f"--class {klass} --background {background} --equip Mace --equip Bow --equip Sword").attacks
            assert [named(attacks, name).to_hit for name in ("Mace", "Bow", "Sword")] == [
                bonus + extra for bonus in bonuses
            ]


def test_armor_replaces_dexterity_and_a_shield_adds():
    assert light("--abilities dex=2 --equip Plate --equip Shield").stats.get("ac") == 18
    assert light("--abilities dex=-1 --equip Chainmail").stats.get("ac") == 13


def test_a_level_adds_a_roll_and_one_advance_with_its_note():
    first = light(f"{DRUID} --pick Staff")
    second = after(first, editing.set_level(first, 2))
    assert messages(second) == ["Roll or type in the hit points for level 2.", "Advance (level 2): choose one."]
    advance = choice(second, "Advance (level 2)")
    offered = [option.entry.name for option in second.offers.options(advance) if not option.why_not]
    assert {"Take Wing", "Second Skin", "Green Tongue", "Dawn"} <= set(offered)
    assert not {"Zeal", "Faithful Steed", "Fog"} & set(offered)
    build = editing.set_roll(editing.pick(second, advance, CATALOG.named("Second Skin", "talent")), 1, 4)
    done = after(second, changed(build, "notes", advance.key, "A fox taught me."))
    assert (done.stats.get("hp"), named(done.resources, "Shapeshift").uses) == (10, 2)
    assert named(done.talents, "Second Skin").note == "A fox taught me."


def test_limits():
    assert "Place +2, +1, 0 and -1, one each." in messages(light("--abilities str=2,dex=2,arc=0,cha=0"))
    assert "Rules-light characters have one class." in messages(light("--class Druid --class Bard"))
    with pytest.raises(InputError, match="from 1 to 20"):
        light("--class Druid:21")


def test_modules():
    story = light(f"{DRUID} --pick Staff --module no-advancement=on --pick Dawn --pick 'Green Tongue'")
    assert (story.stats.get("casts"), story.max_level, story.problems) == (2, 1, ())
    flat = light("--module flat-dc=on --pick 13")
    assert [(band.span, band.label) for band in bands(flat)] == [("12 or less", "Failure"), ("13+", "Success")]
    pirate = light("--class Wizard --background Pirate --equip Sword")
    plain = after(pirate, editing.set_module(pirate, CATALOG.named("no-backgrounds", "module"), True))
    assert (plain.background, plain.attacks[0].to_hit, check_extras(plain)) == ("", 0, [("Class", 1)])


def test_content_counts():
    def tagged(tag):
        return [entry for entry in CATALOG.entries if tag in entry.tags]

    assert sorted(names(CATALOG.of_kind("class"))) == CLASSES
    assert len(tagged("ancestry")) >= 9 and len(tagged("background")) >= 16
    assert len(tagged("deity")) >= 10 and len(tagged("item")) >= 30
    assert [len(tagged(f"{name}-spell")) for name in ("natural", "arcane", "divine", "shadow")] == [12] * 4
    improved = [entry.improves for entry in tagged("improvement")]
    assert all(improved.count(talent.id) == 2 for talent in tagged("talent") if not talent.improves)
    for klass in CATALOG.of_kind("class"):
        assert sum(talent.offered_if == f"has('{klass.id}')" for talent in tagged("class-talent")) >= 4
    assert all(item.gear.weapon.note for item in tagged("weapon") if item.gear.weapon.damage == 3)


@pytest.mark.parametrize("klass", CLASSES)
def test_every_class_fills(klass):
    for level in (1, 5, 20):
        assert filled(klass, level, variant="rules-light").problems == ()
