"""Every word of a pack that the program itself acts on. docs/words.md explains each, and a test keeps it complete."""

from __future__ import annotations

from enum import StrEnum

from nimblebuilder.notation.formula import stat_name

SHORTENED = "†"  # ends a summary that leaves something out
GIST_LENGTH = 80  # about the most characters in a gist
EXTRAS_STEP, EXTRAS_NAME = "+extras", "Extras"  # the step of what is added outside any choice
UNAPPLIED = "‡"  # marks an entry whose text changes some number that its rules do not
BEST = "best"  # as a choice's `otherwise`: the best of the carried items that it offers
EFFECT = "effect"  # in a key, the part of an entry that its rules with "during" make up
PICK = "$pick"  # in a rule's `only`: the target that its effect is on
OWN = "own"  # the pack id of entries invented for one character


class Kind(StrEnum):
    """What an entry is."""

    ANCESTRY = "ancestry"
    BACKGROUND = "background"
    CLASS = "class"
    SUBCLASS = "subclass"
    TALENT = "talent"
    SPELL = "spell"
    ITEM = "item"
    OPTION = "option"
    SKILL = "skill"
    ABILITY = "ability"
    LANGUAGE = "language"
    PROFICIENCY = "proficiency"
    PROGRESSION = "progression"
    MODULE = "module"
    RULING = "ruling"
    VARIANT = "variant"
    EFFECT = "effect"
    CONDITION = "condition"
    TERM = "term"
    CREATURE = "creature"


class Mode(StrEnum):
    """How a character holds an entry."""

    HAVE = "have"
    PROFICIENCY = "proficiency"
    EXPERTISE = "expertise"
    BOOK = "book"
    PREPARED = "prepared"
    ALWAYS = "always"
    MENTION = "mention"
    LEFT_BEHIND = "left-behind"  # while they are in another form


class Stat(StrEnum):
    """Numbers of the character."""

    HP = "hp"
    WEIGHT = "weight"
    SPEED = "speed"
    INITIATIVE = "initiative"
    PRIMARY_DIE = "primary_die"
    HIT_MARGIN = "hit_margin"
    HP_ROLL = "hp_roll"
    AC = "ac"
    IN_FORM = "in_form"
    MULTIATTACK = "multiattack"
    PROFICIENCY = "proficiency"
    CANTRIP_DICE = "cantrip_dice"
    DYING_DC = "dying_dc"
    DYING_PASSES = "dying_passes"
    DYING_FAILURES = "dying_failures"
    POINT_BUDGET = "point_budget"
    ATTUNEMENT_LIMIT = "attunement_limit"


class UseStat(StrEnum):
    """Numbers that each attack, spell and action has for itself."""

    MOD = "mod"
    TO_HIT = "to_hit"
    DC = "dc"
    DAMAGE = "damage"
    HEAL = "heal"
    DIE = "die"
    FLAT_DIE = "flat_die"
    STRIKES = "strikes"
    OWN_ATTACKS = "own_attacks"
    HEALS_MOST = "heals_most"
    SPELL_LEVEL = "spell_level"
    CRITS = "crits"
    CRIT_RANGE = "crit_range"
    CRIT_DICE = "crit_dice"
    CRIT_DAMAGE = "crit_damage"
    CRIT_MAXIMUM = "crit_maximum"
    REROLL_UP_TO = "reroll_up_to"
    DIE_AT_LEAST = "die_at_least"
    ROLLS_TWICE = "rolls_twice"
    REROLLS_ONES = "rerolls_ones"
    DISADVANTAGE = "disadvantage"
    TARGET_ADVANTAGE = "target_advantage"
    COST = "cost"
    FEET = "feet"
    GAINS = "gains"
    GAINS_FEET = "gains_feet"
    ROLL_ADVANTAGE = "roll_advantage"
    ROLL_BONUS = "roll_bonus"
    ROLL_AT_LEAST = "roll_at_least"
    ROLL_FAILS = "roll_fails"
    DAMAGE_BLOCKED = "damage_blocked"
    DAMAGE_HALVED = "damage_halved"
    HP_KEPT = "hp_kept"
    DAMAGE_TAKEN = "damage_taken"
    CONCENTRATION_DC = "concentration_dc"
    ADVANTAGE_DICE = "advantage_dice"
    ADDED_DIE_AT_LEAST = "added_die_at_least"
    WEAPON_DIE = "weapon_die"
    CREATURE_AC = "creature_ac"
    CREATURE_HP = "creature_hp"
    CREATURE_HIT_DICE = "creature_hit_dice"
    CREATURE_TEMP_HP = "creature_temp_hp"
    CREATURE_FLIGHT = "creature_flight"
    CREATURE_SWIMMING = "creature_swimming"
    CREATURE_TO_HIT = "creature_to_hit"
    CREATURE_DAMAGE = "creature_damage"
    CREATURE_DC = "creature_dc"
    CREATURE_TRAINING = "creature_training"


class Local(StrEnum):
    """Names that a formula is given where they make sense."""

    LEVEL = "level"
    CLASSES = "classes"
    CLASS_LEVEL = "class_level"
    FIRST_CLASS = "first_class"
    SPELL_CAP = "spell_cap"
    BONUS = "bonus"
    DICE = "dice"
    HIT_DIE = "hit_die"
    ROLL = "roll"
    EFFECT_LEVEL = "effect_level"
    EFFECT_MOD = "effect_mod"
    CR = "cr"
    FORM_HP = "form_hp"


class Tag(StrEnum):
    """The tags that the program itself gives or looks for. Packs may use any others."""

    SELF = "self"
    ALWAYS_ON = "always-on"
    ADJUSTMENT = "adjustment"
    BANNED = "banned"
    HOUSE_RULES = "house-rules"
    ATTACK_ROLL = "attack-roll"
    AUTO_HIT = "auto-hit"
    SAVE = "save"
    DAMAGE = "damage"
    HEAL = "heal"
    REACTION = "reaction"
    BONUS_ACTION = "bonus-action"
    CANTRIP = "cantrip"
    LEVELED = "leveled"
    CONCENTRATION = "concentration"
    RITUAL = "ritual"
    ATTUNEMENT = "attunement"
    WEAPON = "weapon"
    ARMOR = "armor"
    SHIELD = "shield"
    TOOL = "tool"
    PACK = "pack"
    TRANSPORT = "transport"
    MAGIC = "magic"
    TWO_HANDED = "two-handed"
    BOTH_HANDS = "both-hands"
    ONE_HANDED = "one-handed"
    PROFICIENT = "proficient"
    NEEDS_TRAINING = "needs-training"
    UNTRAINED = "untrained"
    BASIC = "basic"
    UNUSUAL = "unusual"
    NAMESAKE = "namesake"
    OPTIONAL_FEATURE = "optional-feature"
    FEAT = "feat"
    TABLE_OPTION = "table-option"
    ABILITY_CHECK = "ability-check"
    SAVING_THROW = "saving-throw"
    INITIATIVE = "initiative"
    CONCENTRATION_SAVE = "concentration-save"
    DEATH_SAVE = "death-save"
    SLOT_SPENT = "slot-spent"
    ROLLED_TWICE = "rolled-twice"
    AFTER_HIT = "after-hit"
    AFTER_MELEE_HIT = "after-melee-hit"
    MELEE_STRIKE = "melee-strike"
    MAKES_ATTACK = "makes-attack"
    WHILE_CONSCIOUS = "while-conscious"
    WHILE_ABLE = "while-able"
    WHILE_TEMP_HP = "while-temp-hp"
    WHILE_CONCENTRATING = "while-concentrating"
    WHILE_UNCHANGED = "while-unchanged"
    UNTIL_SHORT_REST = "until-short-rest"
    UNTIL_LONG_REST = "until-long-rest"
    ONE_AT_A_TIME = "one-at-a-time"
    LEVEL_IS_ROLL = "level-is-roll"
    DICE_COME_LATER = "dice-come-later"
    ABSORBS_DAMAGE = "absorbs-damage"
    ANY_TIME = "any-time"
    USUALLY_SO = "usually-so"
    SOFTENS = "softens"
    REPLACES_TEMP_HP = "replaces-temp-hp"
    PLAY_ONLY = "play-only"
    ENDS_TEMP_HP = "ends-temp-hp"
    NO_ATTACK = "no-attack"
    NEEDS_NO_AMMUNITION = "needs-no-ammunition"
    YOUR_CREATURE = "your-creature"
    ENDS_ITS_EFFECT = "ends-its-effect"
    ADDS_TO_ROLL = "adds-to-roll"
    CONSUMABLE = "consumable"
    ONE_ROLL = "one-roll"
    ENDS_CONCENTRATION = "ends-concentration"
    OFF_HAND = "off-hand"
    FROM_ITEM = "from-item"
    UNLINKED = "unlinked"
    FLIES = "flies"
    SWIMS = "swims"
    UNRATED = "unrated"
    NATURAL = "natural"
    LEGENDARY = "legendary"
    MAGIC_RESISTANCE = "magic-resistance"
    MAGIC_WEAPONS = "magic-weapons"
    EVASION = "evasion"
    MANY_ATTACKS = "many-attacks"
    SLOTS_CAST_TOO = "slots-cast-too"
    WEAPONS_ABILITY = "weapons-ability"
    SUMMONS = "summons"


class Kept(StrEnum):
    """What a character can keep in another form, besides their abilities."""

    HP = "hp"
    TRAINING = "training"
    FEATURES = "features"
    ANCESTRY = "ancestry"
    SPELLS = "spells"


class Area(StrEnum):
    """The parts of the sheet that the program knows, of those that a "show" rule can print in."""

    VITALS = "vitals"
    STATUS = "status"
    ATTACKS = "attacks"
    RULES = "rules"
    SENSES = "senses"
    PASSIVES = "passives"
    DCS = "dcs"
    GM = "gm"


class Family(StrEnum):
    """Words that are made from an id, which stands in place of the braces."""

    SCORE = "{}_score"
    SAVE = "save_{}"
    CHECK = "check_{}"
    SKILL = "skill_{}"
    PASSIVE = "passive_{}"
    CLASS_LEVEL = "{}_level"
    SLOTS = "slots_{}"
    POOL_SLOTS = "{}_slots"
    SPEED = "{}_speed"
    RESISTS = "resist-{}"
    IMMUNE = "immune-{}"
    VULNERABLE = "vulnerable-{}"

    def of(self, name: str | int) -> str:
        return self.format(stat_name(str(name)))

    def member(self, stat: str) -> str:
        """The id that the stat is made from, or nothing if it is not of this family."""
        start, _, end = self.partition("{}")
        return stat.removeprefix(start).removesuffix(end) if stat.startswith(start) and stat.endswith(end) else ""


WEARS_NO = "wears-no-"  # and then a slot, which is left empty unless the player fills it
COUNTS_AS = "counts-as-"  # and then the id of an entry for which the tagged one passes
OLDER_THAN = "older-than-"  # and then the id of the later printing
OLDER_PRINTINGS = "Older printings"  # switched off as a book is
FIRES = "fires-"  # and then the id of the item that each attack uses up
USE_TAG = "use:"  # and then the id or name of an attack, spell or action
WITH = "@"  # in the key of an action, before that of a weapon other than its usual one
USE_STATS = frozenset[str](UseStat)
LOCALS = frozenset[str]((*Local, Stat.WEIGHT))
CORE_KINDS = (Kind.VARIANT, Kind.MODULE, Kind.RULING)
SWITCHED_KINDS = (Kind.EFFECT, Kind.CONDITION)  # their rules hold while they are on
TRAINED_KINDS = (Kind.SKILL, Kind.ABILITY, Kind.PROFICIENCY)  # to hold one of these is to be proficient in it
EXTRA_KINDS = (
    Kind.TALENT,
    Kind.SPELL,
    Kind.LANGUAGE,
    *TRAINED_KINDS,
    Kind.ITEM,
    Kind.OPTION,
    Kind.RULING,
    Kind.CREATURE,
)
ACTIVE_MODES = (Mode.HAVE, Mode.PREPARED, Mode.ALWAYS)  # held so, an entry's rules apply and a spell can be cast


def is_in_feet(stat: str) -> bool:
    return stat == Stat.SPEED or stat.endswith(f"_{Stat.SPEED}")
