"""A variant is a whole game's frame: its steps, its dice, how abilities and hit points are set, and its sheet."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from msgspec import Struct, field

from nimblebuilder.files import Json
from nimblebuilder.model.effects import Amount, DiceText
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import PlayRules
from nimblebuilder.model.words import Local
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import Filter


class StepPage(StrEnum):
    """Which of the builder's pages a step shows."""

    RULES = "rules"
    CHOICES = "choices"
    CLASS = "class"
    ABILITIES = "abilities"
    SKILLS = "skills"
    EQUIPMENT = "equipment"
    DETAILS = "details"


class BuildStep(Struct, frozen=True, kw_only=True):
    """One step of making a character."""

    id: str
    name: str
    page: StepPage = StepPage.CHOICES


class AbilityRoll(Struct, frozen=True, kw_only=True):
    """How ability scores are rolled.

    With `in_order`, each ability takes its own throw. Otherwise the player places them.
    """

    dice: int
    sides: int
    keep: int | None = None
    in_order: bool = False

    @property
    def kept(self) -> int:
        return min(self.dice, self.keep or self.dice)


class AbilityMethod(Struct, frozen=True, kw_only=True):
    """Place `values`, spend a `budget` on `costs`, `roll`, or with none of these, type them in."""

    id: str
    name: str
    values: tuple[int, ...] | None = None
    budget: int = 0
    costs: dict[str, int] = field(default_factory=dict)
    spread: tuple[int, ...] = ()
    roll: AbilityRoll | None = None
    lowest: int = field(default=-999, name="min")
    highest: int = field(default=999, name="max")

    @property
    def typed(self) -> bool:
        return self.values is None and not self.costs and not self.roll

    @property
    def limits(self) -> tuple[int, int]:
        if self.costs:
            return min(map(int, self.costs)), max(map(int, self.costs))
        if self.roll:
            return self.roll.kept, self.roll.kept * self.roll.sides
        return self.lowest, self.highest

    def points_spent(self, scores: Mapping[str, int]) -> int:
        return sum(self.costs.get(str(score), 0) for score in scores.values())


class AbilityRules(Struct, frozen=True, kw_only=True):
    """The ways in which ability scores may be set."""

    stat: str = "$stat"
    unset: int = 0
    methods: tuple[AbilityMethod, ...] = (AbilityMethod(id="typed", name="Type them in"),)

    def method(self, method_id: str) -> AbilityMethod:
        return next((method for method in self.methods if method.id == method_id), self.methods[0])


class HitPointRules(Struct, frozen=True, kw_only=True):
    """Each is a formula."""

    die: str
    first: str
    fixed: str = ""
    later: str = Local.ROLL


class StartingRoll(Struct, frozen=True, kw_only=True):
    """Dice that are rolled once for a new character. The result is the stat's first value."""

    stat: str
    name: str
    dice: DiceText


class GameDice(Struct, frozen=True, kw_only=True):
    """With `under`, a check passes at or under the number. `to_hit` is None where the rules are left to show it."""

    check: str = "1d20"
    under: bool = False
    to_hit: bool | None = None


class CheckExtra(Struct, frozen=True, kw_only=True):
    """What may be added to a check where it fits, such as a background."""

    label: str
    add: int
    when: str = ""


class BandRule(Struct, frozen=True, kw_only=True):
    """One result of a check, and the total at which it starts."""

    label: str
    text: str = ""
    start: Amount | None = field(default=None, name="from")
    when: str = ""


class Checks(Struct, frozen=True, kw_only=True):
    """What is added to checks, and what their totals mean."""

    extras: tuple[CheckExtra, ...] = ()
    bands: tuple[BandRule, ...] = ()


class HeaderField(Struct, frozen=True, kw_only=True):
    """One part of the line under the name. `label` names its blank on an empty sheet."""

    label: str
    shows: Literal["ancestry", "background", "classes", "level"] | None = None
    text: str = ""


class PanelType(StrEnum):
    """What a panel of the sheet is filled with."""

    ABILITIES = "abilities"
    SKILLS = "skills"
    LIST = "list"
    ATTACKS = "attacks"
    ACTIONS = "actions"
    SPELLS = "spells"
    TALENTS = "talents"
    RESOURCES = "resources"
    PROFICIENCIES = "proficiencies"
    GEAR = "gear"
    CREATURES = "creatures"
    STORY = "story"
    BANDS = "bands"
    CHECKS = "checks"
    LINES = "lines"
    DRAWING = "drawing"


class Panel(Struct, frozen=True, kw_only=True):
    """One titled part of the sheet. A `spare` one is printed only if there is room."""

    type: PanelType
    id: str = ""
    title: str = ""
    only: Filter | None = field(default=None, name="for")
    place: Literal["side", "main", "either"] = "main"
    spare: bool = False


USUAL_PANELS = (
    Panel(type=PanelType.ABILITIES, place="side"),
    Panel(type=PanelType.SKILLS, place="side", title="Skills"),
    Panel(type=PanelType.LIST, place="side", title="Rules in brief", id="rules"),
    Panel(type=PanelType.ATTACKS, title="Attacks"),
    Panel(type=PanelType.ACTIONS, title="Actions"),
    Panel(type=PanelType.SPELLS, title="Spells"),
    Panel(type=PanelType.TALENTS, title="Talents"),
    Panel(type=PanelType.RESOURCES, title="Limited uses"),
    Panel(type=PanelType.GEAR, title="Gear"),
    Panel(type=PanelType.STORY, title="About"),
    Panel(type=PanelType.LINES, title="Notes", spare=True),
)


class SheetLayout(Struct, frozen=True, kw_only=True):
    """A variant's sheet: its type size, its color and its panels."""

    size: int | float = 10
    accent: str = "#333333"
    airy: bool = False
    panels: tuple[Panel, ...] = USUAL_PANELS


class Variant(Entry, frozen=True, kw_only=True, eq=False, dict=True):
    """One game, such as Nimble.

    `schema` is the name of one of our JSON Schemas for builds, or a schema of the variant's own.
    """

    based_on: str = ""
    default: bool = False
    schema: str | Json = "build"
    modules: tuple[str, ...] = ()
    multiclass: bool = False
    swap_duplicates: Filter | None = None
    steps: tuple[BuildStep, ...] = ()
    header: tuple[HeaderField, ...] | None = None
    dice: GameDice = GameDice()
    abilities: AbilityRules = AbilityRules()
    hit_points: HitPointRules | None = None
    rolls: tuple[StartingRoll, ...] = ()
    coins: dict[str, int] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    headline: tuple[str, ...] = ()
    checks: Checks = Checks()
    sheet: SheetLayout = SheetLayout()
    play: PlayRules = PlayRules()

    def step_of(self, page: StepPage) -> str:
        """The id of the step that uses this kind of page, if one does."""
        return next((step.id for step in self.steps if step.page == page), "")

    def ability_stat(self, ability: Entry) -> str:
        """The stat that the player's own number goes into: a score, or the modifier itself."""
        return self.abilities.stat.replace("$stat", stat_name(ability.id))
