"""Aurora's weapons, armor and magic items, from a book of our own."""

from functools import cache

from tests.exchange.aurora import book, element, rules, stat
from tests.exchange.importing import data_of, imported, library_with
from tests.helpers import classic, named

SCORES = "--abilities str=14,dex=16,con=10,int=10,wis=10,cha=10"


def setters(**values):
    """A value is text, or text and its attributes."""
    lines = []
    for name, value in values.items():
        text, more = value if isinstance(value, tuple) else (value, "")
        lines.append(f'<set name="{name}" {more}>{text}</set>')
    return f"<setters>{''.join(lines)}</setters>"


def weapon(name, supports, **values):
    ids = ", ".join(f"ID_INTERNAL_WEAPON_{word}" for word in supports.split())
    return element(name, "Weapon", f"ID_TIDE_{name.upper()}", f"<supports>{ids}</supports>{setters(**values)}")


def magic(name, *own_rules, **values):
    inside = "<description><p>It smells of the sea.</p></description>" + setters(**values) + rules(*own_rules)
    return element(name, "Magic Item", f"ID_TIDE_{name.upper().replace(' ', '_')}", inside)


ARMORY = book(
    weapon(
        "Gaff",
        "CATEGORY_MARTIAL_MELEE PROPERTY_VERSATILE",
        damage=("1d8", 'type="piercing"'),
        versatile="1d10",
        cost=("1,200", 'currency="sp"'),
        weight=("4 lb.", 'lb="4.5"'),
    ),
    weapon(
        "Linethrower", "CATEGORY_SIMPLE_RANGED PROPERTY_TWOHANDED", damage=("1d6", 'type="piercing"'), range="40/120"
    ),
    element(
        "Shell Coat",
        "Armor",
        "ID_TIDE_COAT",
        setters(armor="Medium", stealth="Disadvantage") + rules(stat("ac:armored:armor", 15)),
    ),
    element("Hull Plate", "Armor", "ID_TIDE_HULL", setters(armor="Heavy", armorClass="19", strength="15")),
    element("Fog Coat", "Armor", "ID_TIDE_FOG", setters(armor="Light", armorClass="varies")),
    magic("Reef Blade", weapon="Longsword||Rapier", enhancement="2", rarity="Very Rare", attunement="true"),
)


@cache
def armory():
    return imported(ARMORY, name="armory.xml")


def fighter(*gear):
    return classic(f"--class Fighter {SCORES} {' '.join(f'--equip {item!r}' for item in gear)}", library_with(armory()))


def test_a_weapon_has_its_dice_grips_price_and_weight():
    gaff, data = named(fighter("Gaff").attacks, "Gaff"), data_of(armory(), "Gaff")
    assert (gaff.to_hit, str(gaff.damage), gaff.damage_type) == (2 + 2, "1d8+2", "piercing")
    assert str(gaff.two_handed.damage) == "1d10+2"
    assert (data["price"], data["weight"]) == ("1200 sp", 4.5)


def test_a_ranged_weapon_goes_by_dexterity():
    thrower = named(fighter("Linethrower").attacks, "Linethrower")
    assert (thrower.to_hit, str(thrower.damage), thrower.range) == (2 + 3, "1d6+3", "40/120 ft")


def test_armor_counts_by_its_weight():
    coat, plate = fighter("Shell Coat"), fighter("Hull Plate")
    assert (coat.stats.get("ac"), coat.stats.get("speed")) == (15 + 2, 30)
    assert (plate.stats.get("ac"), plate.stats.get("speed")) == (19, 20)  # STR 14 is too little for it


def test_a_magic_weapon_is_made_from_the_weapons_that_it_names():
    character = fighter()
    blade = character.entry(data_of(armory(), "Reef Blade")["id"])
    assert sorted(base.name for base in character.catalog.bases(blade)) == ["Longsword", "Rapier"]
    assert (blade.gear.rarity, blade.gear.attunement) == ("very rare", True)
    wielded = fighter("Reef Blade (Rapier)").attacks[0]
    assert (wielded.to_hit, str(wielded.damage)) == (2 + 3 + 2, "1d8+5")


def test_what_an_item_lacks_is_reported():
    unread = {made.entry.name: made.unread for made in armory().text_only}
    assert unread == {"Fog Coat": ["its armor class"]}
