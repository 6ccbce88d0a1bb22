"""An invented book, in Aurora's XML."""


def element(name, kind, id, inside="", source="Tide Book"):
    return f'<element name="{name}" type="{kind}" source="{source}" id="{id}">{inside}</element>'


def book(*elements):
    return '<?xml version="1.0" encoding="utf-8"?>\n<elements>\n' + "\n".join(elements) + "\n</elements>"


def rules(*lines):
    return f"<rules>{''.join(lines)}</rules>"


def stat(name, value, more=""):
    return f'<stat name="{name}" value="{value}" {more}/>'


def grant(kind, id, more=""):
    return f'<grant type="{kind}" id="{id}" {more}/>'


def sheet(text, more=""):
    return f"<description><p>Sailors know it.</p></description><sheet {more}><description>{text}</description></sheet>"


def spell(name, id, level, classes, text, source="Tide Book"):
    facts = {"level": level, "school": "Evocation", "time": "1 action", "duration": "Instantaneous", "range": "60 feet"}
    setters = "".join(f'<set name="{fact}">{value}</set>' for fact, value in facts.items())
    inside = f"<supports>{classes}</supports><description><p>{text}</p></description><setters>{setters}</setters>"
    return element(name, "Spell", id, inside, source)


def trick(name, text, action="", needs=""):
    inside = f"<supports>Corsair Trick</supports><requirements>{needs}</requirements>" + sheet(
        text, f'action="{action}"'
    )
    return element(name, "Archetype Feature", f"ID_TRICK_{name.upper()}", inside)


CRABFOLK = [
    element(
        "Crabfolk",
        "Race",
        "ID_RACE_CRABFOLK",
        rules(stat("strength", 2), stat("innate speed", 25, 'bonus="base"'), grant("Racial Trait", "ID_TRAIT_SHELL")),
    ),
    element(
        "Shell",
        "Racial Trait",
        "ID_TRAIT_SHELL",
        sheet("Your shell is hard.") + rules(stat("ac:calculation", 17, 'bonus="calculation"')),
    ),
]
CORSAIR = [
    element(
        "The Corsair",
        "Archetype",
        "ID_CORSAIR",
        "<supports>Martial Archetype</supports>" + rules(grant("Archetype Feature", "ID_SWAGGER", 'level="3"')),
    ),
    element(
        "Swagger",
        "Archetype Feature",
        "ID_SWAGGER",
        sheet(
            "Add {{swagger:bonus}} to a roll. DC {{swagger:dc}}.",
            'action="Bonus Action" usage="{{swagger:count}}/Short Rest"',
        )
        + rules(
            stat("swagger:count", 2),
            stat("swagger:count", 1, 'level="7"'),
            stat("swagger:bonus", 2, 'bonus="base"'),
            stat("swagger:bonus", 4, 'bonus="base" level="7"'),
            stat("swagger:dc", 8),
            stat("swagger:dc", "proficiency"),
            stat("swagger:dc", "strength:modifier"),
            '<select type="Archetype Feature" name="Trick" supports="Corsair Trick" level="3"/>',
            '<select type="Archetype Feature" name="Trick" supports="Corsair Trick" level="7"/>',
        ),
    ),
    trick("Parry", "Turn a blade aside.", "Reaction"),
    trick("Feint", "Look the other way."),
    trick("Keelhaul", "Drag a foe along.", needs="[level:fighter:7]"),
]
TIDECALLER = [
    element(
        "Tidecaller",
        "Class",
        "ID_TIDECALLER",
        '<setters><set name="hd">d8</set></setters>'
        + rules(
            grant("Proficiency", "ID_PROFICIENCY_SAVINGTHROW_WISDOM", 'requirements="!ID_MULTI_TIDECALLER"'),
            grant("Class Feature", "ID_TIDE_CASTING", 'level="1"'),
        )
        + '<multiclass id="ID_MULTI_TIDECALLER"><prerequisite>Wisdom 13</prerequisite>'
        "<requirements>[wis:13]</requirements><rules/></multiclass>",
    ),
    element(
        "Spellcasting",
        "Class Feature",
        "ID_TIDE_CASTING",
        '<spellcasting name="Tidecaller" ability="Wisdom" prepare="true"><list known="true">Tidecaller</list>'
        "<extend>ID_PHB_SPELL_SHIELD</extend></spellcasting>"
        + rules(
            grant("Grants", "ID_INTERNAL_GRANT_MULTICLASS_SPELLCASTING_SLOTS_FULL"),
            stat("tidecaller:spellcasting:slots:1", 2, 'level="1"'),
            stat("tidecaller:spellcasting:slots:1", 1, 'level="2"'),
            stat("tidecaller:spellcasting:slots:2", 1, 'level="3"'),
            stat("tidecaller:spellcasting:prepare", "wisdom:modifier"),
            stat("tidecaller:spellcasting:prepare", "level:tidecaller:half"),
        ),
    ),
    spell(
        "Brine Lash",
        "ID_SPELL_BRINE_LASH",
        1,
        "Tidecaller, Wizard",
        "One creature must make a Dexterity saving throw, taking 3d6 cold damage on a failed save.",
    ),
    spell("Fog Cloud", "ID_PHB_SPELL_FOG_CLOUD", 1, "Tidecaller", "Mist.", "Player’s Handbook"),
    spell("Shield", "ID_PHB_SPELL_SHIELD", 1, "Wizard", "A ward.", "Player’s Handbook"),
]
HARDY = element(
    "Sea Hardy",
    "Feat",
    "ID_FEAT_HARDY",
    "<prerequisite>Strength 13</prerequisite><requirements>[str:13]</requirements>"
    + sheet("You have {{level}} more hit points.")
    + rules(stat("hp", "level")),
)
TIDE_BOOK = book(*CRABFOLK, *CORSAIR, *TIDECALLER, HARDY)
