"""One character in the shapes of D&D Beyond's JSON and PDF.

Tamsin is a 2014 hill dwarf fighter 5. Her scores are 15 12 14 13 10 8, with CON +2, WIS +1 and, at level 4, STR +2.
HP: 10 + 4 × 6 + 5 × (3 + 1) = 54. AC: chain mail 16, a shield 2 and Defense 1.
"""

import io

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

NUMBERS = {"hp": 54, "ac": 19, "initiative": 1, "speed": 25, "str_score": 17, "con_score": 16, "wis_score": 11}
NUMBERS |= {"save_str": 6, "save_dex": 1, "save_con": 6, "skill_athletics": 6, "skill_insight": 3, "skill_arcana": 1}
NUMBERS |= {"slots_1": 3, "gp": 12}


def definition(id, name, text="", book=1, **more):
    return {"id": id, "name": name, "description": text, "sources": [{"sourceId": book}], **more}


def modifier(component, sort, what, value=None, **more):
    name = what.replace("-", " ").title()
    return {
        "componentId": component,
        "type": sort,
        "subType": what,
        "friendlySubtypeName": name,
        "value": value,
        **more,
    }


def feature(id, name, level=1, text="", **more):
    return {"definition": definition(id, name, text, requiredLevel=level, **more)}


def klass(id, name, level, features, subclass=None, first=True, book=1, **more):
    """A subclass is its definition and its features."""
    own = definition(id, name, book=book, classFeatures=[each["definition"] for each in features], **more)
    path, theirs = subclass or (None, [])
    whole = {"definition": own, "subclassDefinition": path, "classFeatures": [*features, *theirs]}
    return {"id": id, "level": level, "isStartingClass": first, **whole}


def spell(name, level, text="", component=0, **more):
    timing = {"activation": {"activationTime": 1, "activationType": 1}, "range": {"origin": "Ranged", "rangeValue": 30}}
    return {"definition": definition(0, name, text, level=level, **timing), "componentId": component, **more}


def item(id, name, equipped=True, quantity=1, attuned=False, **more):
    made = definition(id, name, canEquip=True, **more)
    return {"id": id, "quantity": quantity, "equipped": equipped, "isAttuned": attuned, "definition": made}


def character(*classes, scores=(15, 12, 14, 13, 10, 8), **more):
    stats = [{"id": number, "value": score} for number, score in enumerate(scores, 1)]
    return {
        "name": "Tamsin",
        "stats": stats,
        "classes": list(classes),
        "modifiers": {},
        "preferences": {"hitPointType": 1},
    } | more


def tamsin():
    surge = "<p>Thunder rolls from you at a [condition]prone[/condition] foe.</p>"
    snippet = "A foe saves against DC {{savedc:int}}, or takes {{(classlevel/2)@roundup}} thunder damage."
    theirs = [feature(21, "Storm Surge", 3, surge, snippet=snippet), feature(22, "Eye of the Storm", 7)]
    path = definition(20, "Storm Knight", canCastSpells=True, spellCastingAbilityId=4)
    own = [feature(10, "Proficiencies"), feature(11, "Fighting Style"), feature(12, "Second Wind")]
    own += [feature(13, "Ability Score Improvement", 4), feature(14, "Extra Attack", 5)]
    traits = [feature(1, "Ability Score Increase"), feature(2, "Dwarven Toughness"), feature(3, "Languages")]
    uses = {"useProficiencyBonus": True, "proficiencyBonusOperator": 1, "resetType": 2}
    hammer = {"filterType": "Weapon", "type": "Warhammer", "damage": {"diceString": "1d8"}, "damageType": "Bludgeoning"}
    return character(
        klass(9, "Fighter", 5, own, (path, theirs), hitDice=10),
        race={**definition(0, ""), "fullName": "Hill Dwarf", "racialTraits": traits},
        background={
            "definition": definition(
                30, "Ferry Hand", featureName="Free Passage", featureDescription="Ferries wait for you."
            )
        },
        options={"class": [{"componentId": 11, "definition": definition(40, "Defense")}]},
        actions={
            "class": [
                {"componentId": 21, "name": "Storm Surge", "activation": {"activationType": 3}, "limitedUse": uses}
            ]
        },
        modifiers={
            "race": [
                modifier(1, "bonus", "constitution-score", 2),
                modifier(1, "bonus", "wisdom-score", 1),
                modifier(2, "bonus", "hit-points-per-level", 1),
                modifier(3, "language", "dwarvish"),
                modifier(1, "proficiency", "smiths-tools"),
            ],
            "class": [
                *(modifier(10, "proficiency", what) for what in ("athletics", "perception", "strength-saving-throws")),
                *[modifier(13, "bonus", "strength-score", 1)] * 2,
                modifier(22, "bonus", "armor-class", 5),
            ],
            "background": [modifier(30, "proficiency", what) for what in ("insight", "survival")],
        },
        classSpells=[
            {
                "characterClassId": 9,
                "spells": [spell("Shield", 1), spell("Static Snap", 0, "The target takes 1d6 lightning damage.")],
            }
        ],
        inventory=[
            item(50, "Chain Mail", armorTypeId=3, armorClass=16, baseArmorName="Chain Mail"),
            item(51, "Shield", armorTypeId=4, armorClass=2),
            item(52, "Leather", equipped=False, armorTypeId=1, armorClass=11),
            item(53, "Thunder Oar", magic=True, grantedModifiers=[modifier(53, "bonus", "magic", 1)], **hammer),
            item(54, "Ball Bearings (bag of 1,000)", quantity=1000, weight=2, bundleSize=1000),
        ],
        currencies={"gp": 12},
        traits={"ideals": "Everyone gets across."},
        notes={"backstory": "Born on a barge."},
    )


COLUMNS = [
    "=== FIGHTER FEATURES === \r\r* Hit Points • PHB 71 \r\r* Fighting Style • PHB 72 \r\r   | Defense • PHB \r\r"
    "* Martial Archetype • PHB 72 \r\r   | Storm Knight \r\r* Storm Surge •  \rThunder rolls from you at",
    "a prone foe. \r\r   | 3 / Long Rest • 1 Bonus Action \r\r"
    "=== HILL DWARF SPECIES TRAITS === \r\r* Darkvision • BR 20",
]


def tamsin_boxes():
    boxes = {"CharacterName": "Tamsin", "CLASS  LEVEL": "Fighter 5", "RACE": "Hill Dwarf", "BACKGROUND": "Ferry Hand"}
    for name, score in {"STR": 17, "DEX": 12, "CON": 16, "INT": 13, "WIS": 11, "CHA": 8}.items():
        boxes |= {name: str(score), f"{name}mod ": f"{(score - 10) // 2:+d}"}
    boxes |= {"ST Strength": "+6", "StrProf": "•", "ST Dexterity": "+1", "ST Constitution": "+6", "ConProf": "•"}
    for name, bonus in {"Athletics": "+6", "Perception": "+3", "Insight": "+3", "Survival": "+3"}.items():
        boxes |= {name: bonus, f"{name}Prof": "P"}
    boxes |= {"Stealth ": "+1", "Init": "+1", "AC": "19", "MaxHP": "54", "ProfBonus": "+3", "Speed": "25 ft. (Walking)"}
    boxes |= {"ProficienciesLang": "=== TOOLS === \rSmith's Tools \r\r=== LANGUAGES === \rCommon, Dwarvish"}
    boxes |= {
        "FeaturesTraits1": COLUMNS[0],
        "FeaturesTraits2": COLUMNS[1],
        "GP": "12",
        "Ideals": "Everyone gets across.",
    }
    for number, name in enumerate(["Leather", "Chain Mail", "Shield", "Thunder Oar"]):
        boxes |= {f"Eq Name{number}": name, f"Eq Qty{number}": "1"}
    boxes |= {
        "Wpn Name": "Thunder Oar",
        "Wpn1 AtkBonus": "+7",
        "Wpn1 Damage": "1d8+4 Bludgeoning",
        "Wpn Notes 1": "Martial",
    }
    boxes |= {
        "spellCastingClass0": "Fighter",
        "spellCastingAbility0": "INT",
        "spellSaveDC0": "12",
        "spellAtkBonus0": "+4",
    }
    boxes |= {"spellHeader0": "=== CANTRIPS ===", "spellName0": "Static Snap", "spellSource0": "Fighter"}
    boxes |= {"spellHeader1": "=== 1st LEVEL ===", "spellSlotHeader1": "3 Slots OOO"}
    return boxes | {"spellName1": "Shield", "spellSource1": "Fighter", "spellCastingTime1": "1R"}


def pdf(boxes, password=""):
    """Each box is an annotation under the one before, and the file has no form that lists them."""
    writer = PdfWriter()
    writer.add_blank_page(612, 792)
    for number, (name, text) in enumerate(boxes.items()):
        corners = ArrayObject(map(NumberObject, (10, 780 - number, 90, 790 - number)))
        fields = {
            "/Subtype": NameObject("/Widget"),
            "/T": TextStringObject(name),
            "/V": TextStringObject(text),
            "/Rect": corners,
        }
        writer.add_annotation(0, DictionaryObject({NameObject(key): value for key, value in fields.items()}))
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(out := io.BytesIO())
    return out.getvalue()
