"""Characters in the shapes that Roll20 and Aurora write."""

import base64
import io
from pathlib import Path

from PIL import Image

from nimblebuilder.exchange.character_import import import_file
from tests.helpers import LIBRARY


def from_file(data, name="hero.file", library=LIBRARY, variant="classic"):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return import_file(Path(name), library, variant)


def roll20(**changes):
    """A 2014 half-orc barbarian 2: 12 + 7 + 2 × 2 = 23 HP, and AC 10 + 1 + 2 without armor."""
    values = {"class": "Barbarian", "base_level": "2", "pb": 2, "race": "Half-Orc", "background": "Drayman", "gp": "9"}
    values |= {
        "strength": "17",
        "dexterity": 13,
        "constitution": "15",
        "intelligence": "8",
        "wisdom": 12,
        "charisma": 10,
    }
    values |= {"ac": "13", "initiative_bonus": "1", "speed": "30 ft", "strength_save_bonus": "5", "hp": "20-3"}
    values |= {"athletics_prof": "(@{pb}*@{athletics_type})", "athletics_bonus": "5", "nature_prof": "0"}
    values |= {"survival_prof": "(@{pb})", "flaws": "Sings to horses.", "other_resource_name": "Whistle"}
    rows = {
        "traits_-a": {"name": "Rage", "source": "Class"},
        "traits_-b": {"name": "Whistle", "source": "Feat", "description": "As a bonus action, you call your team."},
        "proficiencies_-c": {"name": "Orc"},
        "inventory_-d": {"itemname": "Greataxe", "itemweight": "7"},
        "inventory_-e": {"itemname": "Scale Mail", "equipped": "0"},
        "inventory_-f": {
            "itemname": "Cart Whip",
            "itemmodifiers": "Item Type: Melee Weapon, Damage: 1d4, Damage Type: Slashing",
        },
        "attack_-g": {"atkname": "Greataxe", "atkbonus": "+5", "dmgbase": "1d12"},
    }
    values |= {f"repeating_{row}_{name}": value for row, fields in rows.items() for name, value in fields.items()}
    most = {"hp": "23", "other_resource": 2}
    attributes = [
        {"name": n, "current": v, "max": most.get(n, "")} for n, v in (values | {"other_resource": 1} | changes).items()
    ]
    return {"schema_version": 2, "name": "Harl", "attribs": attributes}


def picture():
    Image.new("RGB", (40, 50), "teal").save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def aurora(domain="ID_WOTC_PHB_ARCHETYPE_CLERIC_LIFE_DOMAIN", dc=14):
    """A hill dwarf cleric 4. WIS is 15 + 1 + 2; HP are 8 + 2 + 7 + 3 + 4 × (3 + 1) = 36; AC is 14 + 1 + 3."""
    return f"""\ufeff<?xml version="1.0" encoding="utf-8"?>
<character version="1.0.3">
  <display-properties><name>Orla</name><race>Hill Dwarf</race><background>Acolyte</background>
    <portrait><base64><![CDATA[{base64.b64encode(picture()).decode()}]]></base64></portrait></display-properties>
  <build>
    <input><name>Orla</name><backstory>Raised by bell-ringers.</backstory><currency><gold>7</gold></currency>
      <attacks><attack name="Clapper" attack="+3 vs AC" damage="1d6+1 bludgeoning" /></attacks></input>
    <abilities><strength>13</strength><dexterity>12</dexterity><constitution>14</constitution>
      <intelligence>8</intelligence><wisdom>15</wisdom><charisma>10</charisma></abilities>
    <elements>
      <element type="Level" name="1" id="ID_LEVEL_1" rndhp="8,2,7,3,1,1">
        <element type="Race" name="Race" registered="ID_RACE_DWARF">
          <element type="Sub Race" name="Subrace" registered="ID_SUB_RACE_HILL_DWARF" /></element>
        <element type="Class" name="Class" registered="ID_WOTC_PHB_CLASS_CLERIC">
          <element type="Proficiency" name="Skill" registered="ID_PROFICIENCY_SKILL_MEDICINE" />
          <element type="Class Feature" name="Spellcasting" id="ID_WOTC_PHB_CLASS_FEATURE_CLERIC_SPELLCASTING">
            <element type="Spell" name="Cantrip" registered="ID_PHB_SPELL_SACRED_FLAME" /></element>
          <element type="Archetype" name="Domain" registered="{domain}" />
          <element type="Class Feature" name="Option" registered="ID_INTERNAL_CLASS_FEATURE_ASI_4_CLERIC">
            <element type="Ability Score Improvement" name="First" registered="ID_INTERNAL_ASI_WISDOM" />
            <element type="Ability Score Improvement" name="Second" registered="ID_INTERNAL_ASI_WISDOM" /></element>
        </element>
        <element type="Background" name="Background" registered="ID_BACKGROUND_ACOLYTE">
          <element type="Proficiency" name="Insight" id="ID_PROFICIENCY_SKILL_INSIGHT" />
          <element type="Proficiency" name="Religion" id="ID_PROFICIENCY_SKILL_RELIGION" />
          <element type="List" name="Bond" registered="2">The bell must ring.</element></element>
      </element>
      <element type="Level" name="2" id="ID_LEVEL_2" /><element type="Level" name="3" id="ID_LEVEL_3" />
      <element type="Level" name="4" id="ID_LEVEL_4" />
    </elements>
    <equipment>
      <item name="Scale Mail" id="ID_ARMOR_SCALE_MAIL"><equipped>true</equipped></item>
      <item name="Shield" id="ID_GEAR_SHIELD"><equipped>true</equipped>
        <items><adorner name="Shield, +1" id="ID_MAGIC_ITEM_SHIELD_1" /></items></item>
      <item name="Mace" id="ID_PHB_WEAPON_MACE"><details><name>Clapper</name></details></item>
      <item name="Torch" id="ID_ITEM_TORCH" amount="6" />
    </equipment>
    <magic><spellcasting name="Cleric" ability="Wisdom" attack="6" dc="{dc}"><slots s1="4" s2="3" s3="0" />
      <cantrips><spell name="Sacred Flame" level="0" id="ID_PHB_SPELL_SACRED_FLAME" /></cantrips>
      <spells><spell name="Command" level="1" id="ID_PHB_SPELL_COMMAND" prepared="true" />
        <spell name="Bane" level="1" id="ID_PHB_SPELL_BANE" /></spells></spellcasting></magic>
  </build>
</character>"""
