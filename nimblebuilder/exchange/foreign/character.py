"""A character as another tool describes it: what it has and what its numbers are, with none of our choices.

Every reader makes one of these, and `reconcile` turns it into a build.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto

from nimblebuilder.booktext.items import ArmorText, WeaponText
from nimblebuilder.booktext.spells import Rolls
from nimblebuilder.entries.rules import ModifyDraft, RuleDraft
from nimblebuilder.notation.text import fold

MAX_NAME = 200
HIGHEST_ROLL = -1  # whatever the die
LINKED_PORTRAIT = "The file only links to the portrait. Save the picture, and drop it on this character."


def one_line(text: str, most: int = MAX_NAME) -> str:
    return " ".join(text.split())[:most].strip()


_OPENING = 80


def number_in(text: str) -> int | None:
    """The whole number that it starts with, as in "+3" or "1,200 gp"."""
    found = re.match(r"[-+]?[0-9]{1,7}", text.replace(",", "").replace("−", "-").replace(" ", ""))
    return int(found[0]) if found else None


class Rank(IntEnum):
    """How well trained the character is in a skill, a save or a tool."""

    NONE = 0
    HALF = 1
    PROFICIENT = 2
    EXPERT = 3


class WeaponRole(StrEnum):
    """What a feature has made of a weapon. The vocabulary says how each reads in our packs."""

    PACT = "pact"
    HEX = "hex"
    KENSEI = "kensei"
    DEDICATED = "dedicated"
    MONK = "monk-weapon"


class Readiness(Enum):
    """Whether the file says that a spell is prepared."""

    ALWAYS = auto()
    PREPARED = auto()
    LISTED = auto()  # known, in a book, or on the class's list
    UNSAID = auto()  # the file does not tell prepared from listed


@dataclass(frozen=True)
class Left:
    """Some tools count what is `spent` of hit points, slots or uses, and others what `remains`."""

    spent: int = 0
    remains: int | None = None

    def spent_of(self, size: int) -> int:
        return max(0, min(size, self.spent if self.remains is None else size - self.remains))


@dataclass(kw_only=True)
class ForeignPlay:
    """How the character stands now. `slots` are by level, and `conditions` have their levels."""

    hp: Left = field(default_factory=Left)
    temp_hp: int = 0
    slots: dict[int, Left] = field(default_factory=dict)
    pact_slots: Left = field(default_factory=Left)
    passes: int = 0
    failures: int = 0
    inspiration: bool = False
    experience: int = 0
    conditions: dict[str, int] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Foreign:
    """Anything that the character has. The fields from `text` on are for inventing it, if no pack has it.

    A formula in them may name a class's level by the class's name, as `blood_hunter_level`.
    """

    name: str
    other_names: list[str] = field(default_factory=list)  # the tool's ids, or the name before the player changed it
    pack_id: str = ""  # the id that it has in a pack made from the same tool's books
    edition: str = ""
    giver: Foreign | None = None
    level: int = 0  # at which its giver gave it, if the file says
    increases: list[str] = field(default_factory=list)  # an ability for each point that it raised
    left: Left = field(default_factory=Left)  # of its uses or, for a class, its hit dice
    text: str = ""
    line: str = ""  # the tool's own short text, as a template
    page: str = ""  # where its text is, if the file does not hold it
    tags: list[str] = field(default_factory=list)
    rules: list[RuleDraft] = field(default_factory=list)
    own_rules: list[RuleDraft] = field(default_factory=list)  # the player's, which no pack's entry has
    unread: list[str] = field(default_factory=list)  # what the file has it do, that the reader has no rule for
    idle_stats: list[str] = field(default_factory=list)  # that it would raise, were it in use
    is_answer: bool = False  # to a question that its giver asks, and no feature of its own
    is_the_players: bool = False  # of their own making, whatever a pack has of that name
    is_quiet: bool = False  # it only changes numbers, and needs no line on the sheet

    def __post_init__(self) -> None:
        self.name = one_line(self.name) or "Unnamed"

    def repeats(self, other: Foreign) -> bool:
        """Whether its text opens as the other's does."""
        return len(self.text) > _OPENING and self.text[:_OPENING] == other.text[:_OPENING]

    @property
    def givers(self) -> Iterator[Foreign]:
        """The nearest first."""
        seen: list[Foreign] = [self]
        while (giver := seen[-1].giver) and giver not in seen:
            seen.append(giver)
            yield giver


@dataclass(eq=False, kw_only=True)
class ForeignClass(Foreign):
    """The levels that the character has in one class.

    `rolls` are the hit points of each level before Constitution, with None for the fixed amount.
    """

    levels: int
    rolls: list[int | None] = field(default_factory=list)
    hit_die: int = 0
    subclass: Foreign | None = None
    casting_ability: str = ""
    progression: str = ""  # one of the vocabulary's
    improvements: list[int] = field(default_factory=list)  # the levels that give an increase or a feat
    dc: int | None = None
    to_hit: int | None = None


@dataclass(eq=False, kw_only=True)
class ForeignSpell(Foreign):
    """Its giver is the class that casts it, or the feature that gave it. `uses` are casts without a slot."""

    spell_level: int = 0
    readiness: Readiness = Readiness.LISTED
    ability: str = ""
    uses: int | str = 0
    per: str = ""
    school: str = ""
    time: str = ""
    range: str = ""
    components: str = ""
    duration: str = ""
    concentration: bool = False
    ritual: bool = False
    rolls: Rolls = field(default_factory=Rolls)


@dataclass(eq=False, kw_only=True)
class ForeignItem(Foreign):
    """Something that the character carries.

    `weight` is that of one, in pounds. `equipped` is None where the file does not say.
    """

    quantity: int = 1
    weight: float = 0
    equipped: bool | None = None
    attuned: bool = False
    needs_attunement: bool = False
    magic: bool = False
    rarity: str = ""
    bonus: int = 0
    base: str = ""  # the plain weapon or armor that it is a kind of
    weapon: WeaponText | None = None
    armor: ArmorText | None = None
    has_own_numbers: bool = False  # the tool plays by its dice and its AC, even if they are not its base's
    says_bulk: bool = False  # whether its armor needs Strength or is noisy
    ability: str = ""  # that its attacks use, if the file says
    trained: bool | None = None
    typed_bonuses: list[ModifyDraft] = field(default_factory=list)  # each may stand for a feature that we count
    teaches: list[str] = field(default_factory=list)  # training and languages that it gives while in use, by name
    roles: list[WeaponRole] = field(default_factory=list)
    unpacked: bool = False  # its contents are listed one by one


@dataclass(frozen=True)
class ForeignAttack:
    """A row of the tool's attack table. `bonus` is what is added to the damage dice."""

    name: str
    to_hit: int | None = None
    bonus: int | None = None
    ability: str = ""
    weapon: WeaponText | None = None  # what the row tells of it, in case no item does


def attack_from(name: str, to_hit: str, damage: str) -> ForeignAttack:
    """An attack as a sheet states it. From text such as "+5" and "1d8+3 slashing"."""
    dice = re.match(r"[0-9]+d[0-9]+([-+][0-9]{1,3})?(?![-+0-9]|d[0-9])", damage.replace(" ", ""))
    return ForeignAttack(one_line(name), number_in(to_hit), int(dice[1] or 0) if dice else None)


def weapon_from(damage: str, notes: str) -> WeaponText | None:
    """A weapon as a sheet describes it. From text such as "1d8+3 slashing" and "Martial, Thrown, Range (20/60)"."""
    found = re.match(r"\s*(\d{1,2})d(\d{1,2})\S* ([a-zA-Z]+)", damage)
    reach = re.search(r"\((\d+/\d+)\)", notes)
    properties = [fold(word) for word in notes.split(",")]
    ranged = "ammunition" in properties
    if not found:
        return None
    count, die = int(found[1]), int(found[2])
    two_handed = f"{count}d{die + 2}" if "versatile" in properties else ""  # it is always the next die
    martial = "martial" in properties
    return WeaponText(
        f"{count}d{die}", found[3].lower(), martial, ranged, reach[1] if reach else "", properties, two_handed
    )


@dataclass
class Jottings:
    """Lines that someone typed into a sheet's large boxes. Only the packs can tell what each of them names."""

    features: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    gear: list[str] = field(default_factory=list)
    training: list[str] = field(default_factory=list)  # languages too
    attuned: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class ForeignCharacter:
    """What every tool's reader makes, and `reconcile` turns into a build.

    `stated` numbers are final, by our stats' names. `at_least` are those of which the file shows only a part.
    """

    tool: str
    name: str
    scores: dict[str, int]
    source_id: str = ""  # what the tool knows them by, if it gives that in every export
    scores_are_base: bool = False  # before any increase; else final, but without gear
    scores_count_gear: bool = False
    every_increase_is_listed: bool = False
    moved_increases: list[str] = field(default_factory=list)  # the pack ids of ancestries whose own do not count
    keeps_old_rows: bool = False  # its attacks are not worked out again when the character changes
    is_an_update: bool = False  # of a character who is here already, and whose wounds may be newer
    is_typed: bool = False  # by hand, so that its names may be misspelt or cut short
    edition: str = ""
    classes: list[ForeignClass] = field(default_factory=list)  # the first class first
    ancestry: Foreign | None = None
    background: Foreign | None = None
    features: list[Foreign] = field(default_factory=list)
    spells: list[ForeignSpell] = field(default_factory=list)
    items: list[ForeignItem] = field(default_factory=list)
    attacks: list[ForeignAttack] = field(default_factory=list)
    training: dict[str, Rank] = field(default_factory=dict)  # skills, saves, tools, weapons and armor, by name
    lowered: dict[str, Rank] = field(default_factory=dict)  # to none or half, whatever the rules give
    skill_abilities: dict[str, str] = field(default_factory=dict)  # by skill, where the file says
    defenses: list[str] = field(default_factory=list)  # the ids of our entries, such as "resist-fire"
    typed_bonuses: list[ModifyDraft] = field(default_factory=list)  # each may stand for a feature that we count
    languages: list[str] = field(default_factory=list)
    masteries: list[str] = field(default_factory=list)
    given_up: list[str] = field(default_factory=list)  # features swapped for optional ones
    coins: dict[str, int] = field(default_factory=dict)
    stated: dict[str, int] = field(default_factory=dict)
    at_least: dict[str, int] = field(default_factory=dict)
    rolled_total: int | None = None  # of all hit dice, where the file has only that
    hp_bonus: int = 0  # all that is added beside Constitution, where the file has no maximum
    jottings: Jottings = field(default_factory=Jottings)
    now: ForeignPlay = field(default_factory=ForeignPlay)
    player: str = ""
    looks: dict[str, str] = field(default_factory=dict)  # these three are by label
    personality: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    portrait: bytes = b""
    remarks: list[str] = field(default_factory=list)  # for the report
    unread: list[str] = field(default_factory=list)  # what the file sets, and the reader has not taken

    @property
    def level(self) -> int:
        return sum(klass.levels for klass in self.classes)

    def train(self, name: str, rank: Rank = Rank.PROFICIENT) -> None:
        if name := one_line(name):
            self.training[name] = max(rank, self.training.get(name, Rank.NONE))
