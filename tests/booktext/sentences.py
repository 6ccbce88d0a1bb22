"""Sentences of our own, and the rules that each means. Every way in must read them alike."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """`unread` has some words of each sentence that must be reported as staying text."""

    text: str
    rules: list = field(default_factory=list)
    unread: tuple = ()


def modify(stat, **how):
    return {"modify": {"stat": stat, **how}}


def uses(count, per):
    return {"resource": {"uses": count, "per": per}}


def action(takes, **more):
    return {"action": {"takes": takes, **more}}


DARKVISION = modify("darkvision", base=60)
RESISTS_FIRE = {"grant": "resist-fire"}
KI = {"spends": "2 ki points", "paid_from": "ki"}
INSPIRATION = {"spends": "1 Bardic Inspiration", "paid_from": "bardic-inspiration"}
ADVANTAGE = modify("roll_advantage", add=1)
ONCE_A_TURN = {"in": "attacks", "once_a_turn": True}
CLAWS = {"id": "strike", "summary": "", "attack": "melee", "range": "5 ft", "tags": ["weapon", "unarmed", "proficient"]}
CLAWS_WITH_THE_FEATURES_LINE = {name: value for name, value in CLAWS.items() if name != "summary"}

READ = [
    Row("You have darkvision out to 60 feet.", [DARKVISION]),
    Row("You can see in dim light within 60 feet of you as if it were bright light.", [DARKVISION]),
    Row("You gain blindsight with a range of 10 feet.", [modify("blindsight", base=10)]),
    Row("You have resistance to fire damage.", [RESISTS_FIRE]),
    Row("You gain resistance to acid and cold damage.", [{"grant": ["resist-acid", "resist-cold"]}]),
    Row("You have darkvision out to 60 feet and resistance to fire damage.", [DARKVISION, RESISTS_FIRE]),
    Row("You have a swimming speed of 30 feet.", [modify("swim_speed", base=30)]),
    Row("You gain a climbing speed equal to your walking speed.", [modify("climb_speed", base="speed")]),
    Row("Your speed increases by 10 feet.", [modify("speed", add=10)]),
    Row(
        "Your speed increases by 10 feet while you aren't wearing heavy armor.",
        [{"when": "not worn('heavy-armor')", **modify("speed", add=10)}],
    ),
    Row("You gain a +2 bonus to initiative.", [modify("initiative", add=2)]),
    Row("You gain a +1 bonus to AC while you are wearing armor.", [{"when": "worn('armor')", **modify("ac", add=1)}]),
    Row(
        "When you aren't wearing armor, your AC equals 13 + your Dexterity modifier.",
        [{"when": "not worn('armor')", **modify("ac", base="13 + dex")}],
    ),
    Row(
        "Your blood runs thick. At 1st level, your hit point maximum increases by 1, and it increases by 1 whenever "
        "you gain a level.",
        [modify("hp", add="level")],
    ),
    Row("You can attack twice, instead of once, whenever you take the Attack action.", [modify("attacks", base=2)]),
    Row(
        "Your thorns can make unarmed strikes. A hit with them deals 1d6 + your Strength modifier piercing damage.",
        [action("attack-action", damage="1d6", damage_type="piercing", **CLAWS)],
    ),
    Row(
        "Your thorns can make unarmed strikes. A hit with them deals 1d6 + your Strength modifier piercing damage. "
        "They also open any letter.",
        [action("attack-action", damage="1d6", damage_type="piercing", **CLAWS_WITH_THE_FEATURES_LINE)],
    ),
    Row("You can spend 2 ki points to cast the fog cloud spell.", [action("action", **KI)]),
    Row("As a bonus action, you can whistle for your hound.", [action("bonus-action")]),
    Row("As a bonus action, you can spend 2 ki points to leap onto a roof.", [action("bonus-action", **KI)]),
    Row("When you miss, you can spend 2 ki points to try again.", [action("free", **KI)]),
    Row(
        "As a reaction, you can duck. You can do so a number of times equal to your proficiency bonus, and you regain "
        "all expended uses when you finish a long rest.",
        [action("reaction"), uses("proficiency", "long-rest")],
    ),
    Row(
        "You can recall any face. Once you do so, you can't do so again until you finish a short or long rest.",
        [uses(1, "short-rest")],
    ),
    Row(
        "You have darkvision out to 60 feet. You have resistance to fire damage. As a bonus action, you can spend 2 ki "
        "points to vanish in smoke.",
        [DARKVISION, RESISTS_FIRE, action("bonus-action", **KI)],
    ),
    Row(
        "As a bonus action, you can spend 2 ki points to vanish in smoke. You have darkvision out to 60 feet.",
        [DARKVISION, action("bonus-action", **KI)],
    ),
    Row(
        "You have darkvision out to 60 feet. When you reach 10th level, you gain blindsight out to 10 feet.",
        [DARKVISION, {"level": 10, **modify("blindsight", base=10)}],
    ),
    Row(
        "You have advantage on saving throws against being put to the question.",
        [{"for": ["saving-throw"], "only": "against being put to the question", **ADVANTAGE}],
    ),
    Row(
        "You have advantage on Dexterity (Stealth) checks and initiative rolls.",
        [{"for": ["ability-check", "stealth"], **ADVANTAGE}, {"for": ["initiative"], **ADVANTAGE}],
    ),
    Row(
        "You gain a +2 bonus to checks made to haggle.",
        [{"for": ["ability-check"], "only": "to haggle", **modify("roll_bonus", add=2)}],
    ),
    Row("You gain a bonus to initiative rolls equal to your Wisdom modifier.", [modify("initiative", add="wis")]),
    Row(
        "You gain a +1 bonus to damage rolls you make with ranged weapons.",
        [{"for": ["weapon", "ranged"], **modify("damage", add=1)}],
    ),
    Row(
        "Your weapon attacks score a critical hit on a roll of 18-20.",
        [{"for": ["weapon"], **modify("crit_range", at_most=18)}],
    ),
    Row(
        "Whenever you hit a creature with a melee weapon, the target takes an extra 1d4 cold damage.",
        [{"for": ["weapon", "melee"], **modify("damage", dice="1d4")}],
    ),
    Row(
        "Once per turn when you hit a thief with a weapon, you deal an extra 1d6 cold damage. When you reach 11th "
        "level, the extra damage increases to 2d6.",
        [{"for": ["weapon"], "show": {**ONCE_A_TURN, "text": "+{step(class_level, 1, 1, 11, 2)}d6"}}],
    ),
    Row(
        "As a bonus action, you can grow fins for 1 minute. You gain a swimming speed of 30 feet.",
        [action("bonus-action"), {"during": "1 minute", **modify("swim_speed", base=30)}],
    ),
    Row(
        "As a bonus action, you can harden your bark for 10 minutes. While it lasts, you gain the following benefits:"
        " You have resistance to fire damage. You gain a bonus to AC equal to your Wisdom modifier (minimum of +1).",
        [
            action("bonus-action"),
            {"during": "10 minutes", **RESISTS_FIRE},
            {"during": "10 minutes", **modify("ac", add="max(1, wis)")},
        ],
    ),
    Row(
        "After you shout, you can use a bonus action to make one melee weapon attack.",
        [action("bonus-action", tags=["quick-action"], **{"with": ["weapon", "melee"]})],
    ),
    Row(
        "As a bonus action, you can gain temporary hit points equal to 1d6 + half your level.",
        [action("bonus-action"), {"regain": {"what": "temp-hp", "amount": "1d6+{level // 2}"}}],
    ),
    Row(
        "As an action, you can feed a friend. It regains hit points equal to 2d4 + your proficiency bonus.",
        [action("action", heal="2d4+{proficiency}")],
    ),
    Row(
        "As an action, you can sneeze. Each foe nearby must make a Dexterity saving throw (DC 8 + your proficiency "
        "bonus + your Constitution modifier) or take 2d6 acid damage.",
        [action("action", save="dex", damage="2d6", damage_type="acid", stats={"mod": "con"})],
    ),
    Row(
        "When you hit, you can expend 1 Bardic Inspiration and add the die to the damage roll.",
        [action("free", damage="1d{max(6, inspiration_die)}", tags=["after-hit"], **INSPIRATION)],
    ),
    Row(
        "You can whistle twice. You regain one expended use when you finish a short rest, and you regain all expended "
        "uses when you finish a long rest.",
        [uses(2, "long rest; one a short rest")],
    ),
]

# A character's file lists these as they stand, so they are read only from books.
READ_FROM_BOOKS = [
    Row("Increase your Wisdom score by 1, to a maximum of 20.", [modify("wis_score", add=1)]),
    Row("You gain proficiency in the Stealth skill.", [{"grant": {"entries": ["stealth"], "as": "proficiency"}}]),
    Row(
        "You know the guidance cantrip. Charisma is your spellcasting ability for it.",
        [{"grant": {"entries": ["guidance"], "ability": "cha"}}],
    ),
    Row(
        "You can cast the misty step spell once, and regain the ability to do so when you finish a long rest.",
        [{"grant": {"entries": ["misty-step"], "uses": 1, "per": "long-rest", "note": "without a slot"}}],
    ),
    Row(
        "You can cast the jump spell. Then you can't cast that spell with this trait until you finish a long rest.",
        [{"grant": {"entries": ["jump"], "uses": 1, "per": "long-rest", "note": "without a slot"}}],
    ),
]

UNREAD = [
    Row("When you fall, you land in a burst of 3d6 sparks.", unread=("3d6 sparks",)),
    Row("You gain a +2 bonus to checks whenever the moon is full.", unread=("the moon",)),
    Row("You have advantage on attack rolls against ghosts at night.", unread=("ghosts",)),
    Row("You can reroll any die that shows a 3.", unread=("reroll",)),
    Row(
        "As an action, you can gain temporary hit points equal to twice the number of coins you hold.",
        [action("action")],
        ("coins",),
    ),
    Row("You have resistance to the damage of falling rocks.", unread=("falling rocks",)),
    Row("While you are underground, you have tremorsense out to 30 feet.", unread=("tremorsense",)),
    Row(
        "If the lock holds, you can't use this on that lock again until you finish a long rest.", unread=("that lock",)
    ),
    Row("When you hit, you can spend a slot to deal an additional 1d6 cold damage per slot level.", unread=("1d6",)),
    Row("Under a full moon, roll 3d7 and keep the middle die.", unread=("3d7",)),
    Row(
        "Having cast either, you can't cast that spell with it again until you finish a long rest.", unread=("either",)
    ),
    Row("Your speed is doubled on ice.", unread=("on ice",)),
    Row("You can do this a number of times equal to your age, between each long rest.", unread=("your age",)),
    Row("You have immunity to poison damage.", [{"grant": "immune-poison"}]),
    Row("You are immune to disease and the poisoned condition.", [{"grant": ["immune-disease", "immune-poisoned"]}]),
    Row("You are immune to being frightened.", [{"grant": "immune-frightened"}]),
    Row("While you hold a lit lantern, you are immune to cold damage.", unread=("immune to cold",)),
    Row(
        "As a bonus action, you can grow fins for a while. You gain a swimming speed of 30 feet until you dry.",
        [action("bonus-action")],
        ("swimming speed",),
    ),
    Row(
        "While you rage, you gain the following benefits. You have resistance to fire damage. Your speed increases by "
        "10 feet.",
        unread=("resistance to fire", "speed increases"),
    ),
    Row(
        "You can hum once, and can't again until you finish a long rest. You can also howl, and can't again until you "
        "finish a short rest.",
        [uses(1, "long-rest")],
        ("howl",),
    ),
]
