"""One monster of our own, as each tool holds it."""

BITE = (
    "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 13 (2d8 + 4) piercing damage plus 3 (1d6) cold "
    "damage, and the target must succeed on a DC 13 Constitution saving throw or be poisoned for 1 minute."
)
MULTIATTACK = "The eel makes two attacks with its bite."
SPOUT = (
    "The eel spits brine in a 30-foot line. Each creature in it must make a DC 13 Dexterity saving throw, taking "
    "21 (6d6) acid damage on a failed save, or half as much damage on a successful one."
)
LASH = "The eel makes one bite attack."
CASTING = "The eel's spellcasting ability is Wisdom (spell save DC 12, +4 to hit with spell attacks)."
SPELLS = f"{CASTING}\nCantrips (at will): ray of frost\n1st level (2 slots): fog cloud"
WEAPONS = "bludgeoning, piercing, and slashing from nonmagical attacks"
SCORES = {"str": 18, "dex": 12, "con": 16, "int": 6, "wis": 14, "cha": 8}
NAMES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
TRAITS = {"Legendary Resistance (2/Day)": "It can choose to succeed.", "Spellcasting": SPELLS}
ACTIONS = {"Multiattack": MULTIATTACK, "Bite": BITE, "Spout (Recharge 5-6)": SPOUT}
LEGENDARY = {"Lash (Costs 2 Actions)": LASH}


def listed(features, name="name", text="desc"):
    return [{name: title, text: told} for title, told in features.items()]


def open5e():
    eel = {"name": "Mother Eel", "size": "Large", "type": "monstrosity", "armor_class": 15, "hit_points": 85}
    eel |= {"hit_dice": "10d10+30", "speed": {"walk": 10, "swim": 50}, "challenge_rating": "4", "constitution_save": 5}
    eel |= {"damage_resistances": f"cold; {WEAPONS}", "skills": {"stealth": 3}, "senses": "darkvision 60 ft."}
    eel |= {"special_abilities": listed(TRAITS), "actions": listed(ACTIONS), "legendary_actions": listed(LEGENDARY)}
    return {"count": 1, "results": [eel | dict(zip(NAMES, SCORES.values(), strict=True))]}


def improved_initiative():
    eel = {"Name": "Mother Eel", "Type": "Large monstrosity, unaligned", "AC": {"Value": 15}, "Challenge": "4"}
    eel |= {"HP": {"Value": 85, "Notes": "(10d10+30)"}, "Speed": ["10 ft.", "swim 50 ft."]}
    eel |= {"Abilities": {key.title(): score for key, score in SCORES.items()}, "Senses": ["darkvision 60 ft."]}
    eel |= {"Saves": [{"Name": "Con", "Modifier": 5}], "Skills": [{"Name": "Stealth", "Modifier": 3}]}
    eel |= {"DamageResistances": ["cold", "bludgeoning", "piercing", "and slashing from nonmagical attacks"]}
    lists = {"Traits": TRAITS, "Actions": ACTIONS, "LegendaryActions": LEGENDARY}
    return eel | {key: listed(features, "Name", "Content") for key, features in lists.items()}


def fivetools():
    def entries(features):
        return [{"name": name, "entries": [text]} for name, text in features.items() if name != "Spellcasting"]

    bite = BITE.replace("Melee Weapon Attack: +6", "{@atk mw} {@hit 6}").replace("Hit: ", "{@h}")
    actions = {"Multiattack": MULTIATTACK, "Bite": bite, "Spout {@recharge 5}": SPOUT.replace("DC 13", "{@dc 13}")}
    spells = {"0": {"spells": ["{@spell ray of frost}"]}, "1": {"slots": 2, "spells": ["{@spell fog cloud}"]}}
    weapons = {"resist": ["bludgeoning", "piercing", "slashing"], "note": "from nonmagical attacks"}
    eel = {"name": "Mother Eel", "source": "Sea", "size": ["L"], "type": "monstrosity", "ac": [{"ac": 15}], "cr": "4"}
    eel |= {"hp": {"average": 85, "formula": "10d10 + 30"}, "speed": {"walk": 10, "swim": 50}, "save": {"con": "+5"}}
    eel |= {"skill": {"stealth": "+3"}, "senses": ["darkvision 60 ft."], "resist": ["cold", weapons], **SCORES}
    eel |= {"trait": entries(TRAITS), "action": entries(actions), "legendary": entries(LEGENDARY)}
    return {
        "monster": [eel | {"spellcasting": [{"name": "Spellcasting", "headerEntries": [CASTING], "spells": spells}]}]
    }


def fight_club():
    fields = {"name": "Mother Eel", "size": "L", "type": "monstrosity", "ac": "15 (natural armor)", "cr": 4, **SCORES}
    fields |= {"hp": "85 (10d10+30)", "speed": "10 ft., swim 50 ft.", "save": "Con +5", "skill": "Stealth +3"}
    fields |= {"resist": f"cold; {WEAPONS}", "senses": "darkvision 60 ft."}
    fields |= {"spells": "Ray of Frost,Fog Cloud", "slots": "2,0,0"}
    lists = {"trait": TRAITS | {"Spellcasting": f"{CASTING} It has these:"}, "action": ACTIONS, "legendary": LEGENDARY}
    parts = [f"<{tag}>{value}</{tag}>" for tag, value in fields.items()]
    for tag, features in lists.items():
        parts += [f"<{tag}><name>{name}</name><text>{text}</text></{tag}>" for name, text in features.items()]
    return f'<compendium version="5"><monster>{"".join(parts)}</monster></compendium>'


def foundry():
    """The bite's whole rule is in the part for the GM, and the spout's numbers are only in its fields."""

    def item(name, text, takes="action", **more):
        activity = {"type": "utility", "activation": {"type": takes, "value": 2}} | more.pop("activity", {})
        own = {"description": {"value": text}, "activities": {"a": activity}} | more
        return {"name": name, "type": "feat", "system": own}

    spout = {"type": "save", "save": {"ability": ["dex"], "dc": {"calculation": "con"}}}
    spout |= {"damage": {"onSave": "half", "parts": [{"number": 6, "denomination": 6, "types": ["acid"]}]}}
    spout |= {"target": {"template": {"type": "line"}}}
    items = [
        item("Multiattack", MULTIATTACK),
        item("Bite", f'<section class="secret"><p>{BITE}</p></section><p>The eel bites.</p>'),
        item("Spout", "Brine.", activity=spout, uses={"max": 1, "recovery": [{"period": "recharge", "formula": "5"}]}),
        item("Lash", LASH, "legendary"),
        item("Dash", ""),
        {"name": "Ray of Frost", "type": "spell", "system": {"level": 0}},
        {"name": "Fog Cloud", "type": "spell", "system": {"level": 1, "method": "spell"}},
    ]
    attributes = {
        "ac": {"calc": "natural", "flat": 15},
        "hp": {"max": 85, "formula": "10d10+30"},
        "spellcasting": "wis",
    }
    attributes |= {"movement": {"walk": 10, "swim": 50}, "senses": {"darkvision": 60}}
    own = {"abilities": {key: {"value": score, "proficient": int(key == "con")} for key, score in SCORES.items()}}
    own |= {"attributes": attributes, "details": {"cr": 4, "type": {"value": "monstrosity"}}}
    own |= {
        "traits": {"size": "lg", "dr": {"value": ["cold", "bludgeoning", "piercing", "slashing"], "bypasses": ["mgc"]}}
    }
    own |= {"skills": {"ste": {"value": 1, "ability": "dex"}}, "spells": {"spell1": {"value": 2}}}
    own |= {"resources": {"legres": {"max": 2}, "legact": {"max": 3}}}
    return {"name": "Mother Eel", "type": "npc", "system": own, "items": items}


AS_JSON = [open5e, improved_initiative, fivetools, foundry]
