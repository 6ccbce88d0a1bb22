"""Actors in the shape that Foundry's dnd5e system exports."""

from collections import Counter

from nimblebuilder.exchange.character_import import import_foreign
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.exchange.registry import from_json
from tests.helpers import LIBRARY

ABILITIES = ["str", "dex", "con", "int", "wis", "cha"]


def thing(sort, name, giver="", text="", effects=(), **system):
    flags = {"dnd5e": {"advancementOrigin": f"{giver}.step"}} if giver else {}
    system["description"] = {"value": text}
    return {"_id": name, "name": name, "type": sort, "flags": flags, "effects": list(effects), "system": system}


def klass(name, levels, *steps, rules="2014", **system):
    return thing("class", name, levels=levels, source={"rules": rules}, advancement=list(steps), **system)


def increase(level, **points):
    return {"type": "AbilityScoreImprovement", "level": level, "value": {"type": "asi", "assignments": points}}


def effect(key, value, mode=2, **more):
    return {"transfer": True, "changes": [{"key": f"system.{key}", "mode": mode, "value": str(value)}], **more}


def actor(*things, scores=(15, 14, 13, 12, 10, 8), name="Wren", **system):
    abilities = {ability: {"value": score} for ability, score in zip(ABILITIES, scores, strict=True)}
    return {
        "name": name,
        "type": "character",
        "_stats": {"systemId": "dnd5e"},
        "system": {"abilities": abilities, **system},
        "items": list(things),
    }


def imported(data, variant="classic", library=LIBRARY):
    return import_foreign(from_json(data, "actor.json"), library, variant)


def wren():
    """A 2014 hill dwarf cleric 4: 8 + 3 × 5 + 4 × (3 + 1) = 39 HP; AC 14 + 1 + 2 + 1 = 18."""
    return actor(
        klass("Cleric", 4, increase(4, wis=2), {"type": "HitPoints", "value": {"1": "max", "2": "avg"}}),
        thing("subclass", "Life Domain", classIdentifier="cleric"),
        thing("race", "Hill Dwarf"),
        thing("background", "Bée-keeper", text="<p>You kept <b>bees</b> &amp; {hives}.</p>"),
        thing("feat", "Channel Divinity: Preserve Life", "Life Domain", type={"value": "class"}),
        thing("feat", "Swarm Friend", "Bée-keeper", "<p>Bees never sting you.</p>", type={"value": "background"}),
        thing("spell", "Sacred Flame", level=0),
        thing("spell", "Bless", level=1, preparation={"mode": "always"}),
        thing("spell", "Guiding Bolt", level=1, preparation={"mode": "prepared", "prepared": True}),
        thing("spell", "Command", level=1, preparation={"mode": "prepared", "prepared": False}),
        thing("equipment", "Scale Mail", equipped=True),
        thing("equipment", "Shield", equipped=True, armor={"value": 2, "magicalBonus": 1}),
        thing("weapon", "Warhammer", equipped=True),
        thing("consumable", "Torch", quantity=7),
        scores=(13, 12, 16, 8, 18, 10),
        skills={"med": {"value": 1}, "rel": {"value": 1}, "nat": {"value": 1}},
        tools={"brewer": {"value": 1}},
        traits={"languages": {"value": ["common", "dwarvish", "deep"], "custom": "Bee Dance"}},
        currency={"gp": 31, "sp": 4},
        details={"alignment": "Neutral Good", "biography": {"value": "<p>Left home.</p><p>Came back.</p>"}},
    )


def tinkerer():
    """A class, subclass, feature and spell that our packs lack."""
    steps = [increase(4, int=2), {"type": "ItemGrant", "level": 5, "value": {"added": {"Extra Attack": ""}}}]
    bolt = {"type": "attack", "damage": {"parts": [{"number": 1, "denomination": 8, "types": ["force"]}]}}
    return actor(
        klass(
            "Tinkerer",
            5,
            *steps,
            hd={"denomination": "d8"},
            spellcasting={"progression": "artificer", "ability": "int"},
        ),
        thing("subclass", "Gunsmith", classIdentifier="tinkerer"),
        thing("feat", "Extra Attack", "Tinkerer", type={"value": "class"}),
        thing(
            "feat",
            "Quick Fix",
            "Gunsmith",
            "Mend it.",
            activation={"type": "bonus"},
            uses={"max": "@prof", "per": "lr"},
        ),
        thing("spell", "Rivet", text="Fling a rivet.", level=0, activities={"a": bolt}),
        thing("spell", "Melf's Acid Arrow", level=2, prepared=1),
        scores=(8, 14, 14, 18, 10, 10),
    )


def as_actor(character):
    """What Foundry would hold for one of our characters: totals and lists, with no trace of our choices."""
    things = []
    for entry, level in character.class_levels.items():
        raised = [
            c for c in character.choices if c.rule.options.terms == ("ability-increase",) and c.owner.klass is entry
        ]
        steps = [increase(c.owner.choice.level, **Counter(pick.id[-3:] for pick in c.picks)) for c in raised]
        things.append(klass(entry.name, level, *steps, rules=character.build.edition))
    things += [thing("race", character.ancestry), thing("background", character.background)]
    for held in character.holdings:
        entry, giver = held.entry, character.ancestry if held.origin.kind == "ancestry" else held.origin.name
        if entry.kind == "subclass":
            things.append(thing("subclass", entry.name, classIdentifier=held.klass.id))
        elif entry.kind == "talent" and entry.id != "ability-score-improvement" and held.origin.kind != "module":
            sort = "feat" if "feat" in entry.tags else "class"
            things.append(thing("feat", entry.name, giver, type={"value": sort}))
        elif entry.kind == "spell" and held.mode != "mention":
            granted = giver if held.how.ability or held.choice is None else ""
            ready = 2 if granted or held.mode == "always" else int(held.mode != "book")
            source = held.klass.id if held.klass else ""
            things.append(
                thing("spell", entry.name, granted, level=entry.spell.level, prepared=ready, sourceClass=source)
            )
    things += [
        thing("equipment", i.entry.name, quantity=i.quantity, equipped=bool(i.equipped)) for i in character.items
    ]
    skills = {
        k: {"value": sum(character.holds(character.entry(id), mode) for mode in ("proficiency", "expertise"))}
        for k, id in foundry_words().skills.items()
    }
    return actor(
        *things,
        scores=[character.stats.get(f"{ability}_score") for ability in ABILITIES],
        skills=skills,
        currency={"gp": character.stats.get("gp")},
    )
