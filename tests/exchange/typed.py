"""Characters typed into the official sheets and Fight Club, and the compendium of a book that does not exist."""


def sheet_2014(**changes):
    """A hill dwarf cleric 4. HP: 8 + 3 × 5 + 4 × (3 + 1) = 39. AC: scale mail 14, DEX 1 and a shield 2."""
    boxes = {"CharacterName": "Orla", "ClassLevel": "Life Cleric 4", "Race ": "Hill Dwarf", "Background": "acolyte"}
    for name, score in {"STR": 13, "DEX": 12, "CON": 16, "INT": 8, "WIS": 18, "CHA": 10}.items():
        boxes |= {name: str(score), f"{name}mod": f"{(score - 10) // 2:+d}"}
    boxes |= {"HPMax": "39", "HPCurrent": "30", "AC": "17", "Initiative": "+1", "Speed": "25ft", "ProfBonus": "+2"}
    boxes |= {"ST Wisdom": "+6", "Check Box 21": "/Yes", "ST Charisma": "2", "Check Box 22": "/Yes", "Passive": "14"}
    boxes |= {"Insight": "+6", "Check Box 29": "/Yes", "Medicine": "+6", "Check Box 32": "/Yes", "Arcana": "-1"}
    boxes |= {"Religion": "+1", "Check Box 37": "/Yes"}
    boxes |= {"Wpn Name": "Warhammer", "Wpn1 AtkBonus": "+3", "Wpn1 Damage": "1d8+1 bludg.", "GP": "31"}
    boxes |= {"Equipment": "scale mail, sheild\n7 torches\nGrandmother's bell", "Ideals": "The bell must ring."}
    boxes |= {
        "ProficienciesLang": "Languages: Common, Dwarvish, Giant",
        "Features and Traits": "Darkvision\nDisciple of Life",
    }
    boxes |= {"Spellcasting Class 2": "Cleric", "SpellSaveDC  2": "14", "SlotsTotal 19": "4", "SlotsTotal 20": "3"}
    return boxes | {"Spells 1014": "Sacred flame", "Spells 1015": "guiding bolt", "Check Box 251": "/Yes"} | changes


def sheet_2024(**changes):
    """A human fighter 3. HP: 10 + 2 × 6 + 3 × 2 = 28. AC: chain mail 16 and a shield 2."""
    boxes = {"Text1": "Bram", "Text7": "Fighter", "Text9": "Champion", "Text11": "3", "Text8": "Human"}
    boxes |= {"Text64": "17", "Text66": "12", "Text67": "14", "Text63": "10", "Text65": "13", "Text68": "8"}
    boxes |= {"Text6": "Soldier", "Text13": "18", "Check Box3": "/Yes", "Text16": "28", "Text99": "Chain Mail"}
    boxes |= {"Text92": "+5", "Check Box38": "/Yes", "Text30": "Longsword", "Text31": "+5", "Text32": "1d8+3 Slashing"}
    return boxes | {"Text269": "14"} | changes


def fight_club():
    """A half-orc barbarian 3: STR 15 + 2, CON 14 + 1. HP: 12 + 2 × 7 + 3 × 2 = 32. AC: 10 + DEX 1 + CON 2."""
    return """<?xml version='1.0' encoding='UTF-8'?>
<pc version="5"><character><name>Harl</name><abilities>15,13,14,8,12,10,</abilities>
  <hpMax>32</hpMax><hpCurrent>20</hpCurrent><xp>950</xp>
  <race><name>Half-Orc</name>
    <mod><category>1</category><value>2</value></mod>
    <mod><category>1</category><type>2</type><value>1</value></mod></race>
  <background><name>Drayman</name><flaws>Sings to horses.</flaws><proficiency>101</proficiency></background>
  <class><name>Barbarian</name><level>3</level><hd>4</hd><proficiency>0</proficiency><proficiency>103</proficiency>
    <feat><name>Rage</name><text>You get angry.</text></feat>
    <feat><name>Primal Path: Path of the Ox</name><text>You pull hard.</text></feat>
    <feat><name>Path of the Ox: Yoke</name><text>As a bonus action, you drag a foe.</text>
      <mod><type>13</type><value>5</value></mod></feat>
    <tracker><label>Rage</label><formula>3</formula><value>1</value><resetType>2</resetType></tracker></class>
  <item><name>Greataxe</name><type>5</type><damage1H>1d12</damage1H><damageType>3</damageType></item>
  <item><name>Gold (gp)</name><type>15</type><quantity>9</quantity></item>
  <note><name>Debts</name><text>Two carts.</text></note>
</character></pc>"""


def game_master():
    return """<characters><pc><label>Harl</label><name>Half-Orc Barbarian 3</name><ac>13</ac><hp>20/32</hp>
  <str>17</str><dex>13</dex><con>15</con><int>8</int><wis>12</wis><cha>10</cha>
  <skill>Athletics +5</skill></pc></characters>"""


def _level(level, name, text, optional=True):
    flag = ' optional="YES"' if optional else ""
    return f'<autolevel level="{level}"><feature{flag}><name>{name}</name><text>{text}</text></feature></autolevel>'


_PILOT_CASTS = (
    "Wisdom is your spellcasting ability. You prepare a number of pilot spells equal to your Wisdom modifier + half "
    "your pilot level."
)
_TIDE_SPELLS = "The sea calls.\nCleric Level | Spells\n1st | fog cloud, salt lance\n3rd | blur"
COMPENDIUM = f"""<?xml version="1.0" encoding="UTF-8"?>
<compendium version="5">
  <spell><name>Salt Lance</name><level>1</level><school>EV</school><time>1 action</time><range>60 feet</range>
    <components>V, S</components><duration>Instantaneous</duration><classes>Druid, Pilot, Cleric (Tide)</classes>
    <text>The target must make a Constitution saving throw, taking 3d8 cold damage on a failed save.</text>
    <text>Source: The Tide Book p. 12</text></spell>
  <spell><name>Shield</name><classes>Pilot</classes></spell>
  <item><name>Tidal Longsword</name><type>M</type><magic>YES</magic><detail>rare (requires attunement)</detail>
    <dmg1>1d8</dmg1><dmg2>1d10</dmg2><dmgType>S</dmgType><property>V,M</property><value>12.5</value>
    <text>It drips.</text>
    <modifier category="bonus">melee attacks +2</modifier><modifier category="bonus">melee damage +2</modifier></item>
  <item><name>Longsword +1</name><type>M</type><dmg1>1d8</dmg1><dmgType>S</dmgType></item>
  <item><name>Shell Coat</name><type>MA</type><ac>15</ac><stealth>YES</stealth></item>
  <feat><name>Deck Legs</name><prerequisite>Dexterity 13 or higher</prerequisite><text>You never slip.</text>
    <modifier category="ability score">Constitution +1</modifier><modifier category="bonus">luck +1</modifier></feat>
  <feat><name>Invocation: Drowned Eyes</name><prerequisite>5th level</prerequisite><text>You see in silt.</text></feat>
  <race><name>Elf (Sea)</name><size>M</size><speed>35</speed><ability>Dex 2, Con 1</ability>
    <proficiency>Perception</proficiency>
    <trait><name>Age</name><text>Long.</text></trait>
    <trait><name>Keen Eyes</name><text>You have proficiency in the Perception skill.</text></trait>
    <trait><name>Cold Blood</name><text>You have resistance to cold damage.</text></trait>
    <trait><name>Languages</name><text>You can speak, read, and write Common and Elvish.</text></trait></race>
  <race><name>Elf (High)</name><speed>30</speed></race>
  <background><name>Ferry Hand</name><proficiency>Athletics, Insight</proficiency>
    <trait><name>Description</name><text>• Tools: One type of gaming set, vehicles (water)</text></trait>
    <trait><name>Feature: Free Passage</name><text>Ferries wait for you.</text></trait></background>
  <class><name>Cleric</name>
    {_level(1, "Divine Domain: Tide Domain", _TIDE_SPELLS)}
    {_level(2, "Tide Domain: Undertow", "As a bonus action, you pull a foe.")}
    {_level(2, "Second Bell", "You ring twice.")}</class>
  <class><name>Pilot</name><hd>8</hd><proficiency>Wisdom, Dexterity, Nature, Survival, History</proficiency>
    <numSkills>2</numSkills><armor>light</armor><weapons>simple</weapons><spellAbility>Wisdom</spellAbility>
    <autolevel level="1"><slots>2,2</slots>
      <counter><name>Soundings</name><value>1</value><reset>S</reset></counter></autolevel>
    <autolevel level="3"><slots>2,4,2</slots>
      <counter><name>Soundings</name><value>2</value><reset>S</reset></counter></autolevel>
    <autolevel level="4" scoreImprovement="YES" />
    {_level(1, "Spellcasting", _PILOT_CASTS, False)}{_level(1, "Soundings", "You learn the depth.", False)}
    {_level(2, "Harbor Master: Lamps", "You light the way.")}
    {_level(4, "Harbor Master: Tricks", "You learn two invocations of your choice.")}</class>
  <class><name>Mystic</name>{_level(1, "Order: Order of Salt", "Dry.")}</class>
  <monster><name>Gull</name></monster>
</compendium>"""
