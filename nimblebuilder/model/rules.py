"""The ten kinds of rule that an entry can carry."""

from typing import Literal

from msgspec import Struct, field

from nimblebuilder.model.effects import Amount, DiceText, Effect, Requirement
from nimblebuilder.model.play import Moment, Regained
from nimblebuilder.model.words import TRAINED_KINDS, Kind, Mode, Tag, UseStat
from nimblebuilder.notation.costs import CastAs
from nimblebuilder.notation.tags import NOTHING, Filter
from nimblebuilder.notation.timing import Recharge, Takes
from nimblebuilder.problems import Severity

ShowStyle = Literal["number", "signed", "write-in", "pips", "track", "hit-dice"]


class Rule(Struct, frozen=True, kw_only=True, eq=False):
    """It applies from `level`, while the formula `when` holds, to whatever `applies_to` matches.

    With `only`, such as "against poison", it acts on just those rolls of which the player says so.
    """

    level: int = 0
    when: str = ""
    applies_to: Filter | None = None
    only: str = ""


class Holding(Struct, frozen=True, kw_only=True, eq=False):
    """The terms on which an entry is granted or chosen."""

    mode: Mode | None = field(default=None, name="as")
    ability: str | None = None
    uses: Amount | None = None
    per: Recharge | None = None
    note: str | None = None
    cast_as: CastAs | None = None
    casting: str | None = None
    quantity: int = 1
    tags: tuple[str, ...] | None = None
    charges: int | None = None  # a spell is cast from the giver, for this many of its uses
    most_charges: int = 0  # each beyond `charges` raises its level
    at_level: int = 0
    takes: Takes | None = None  # in place of the spell's own casting time
    dc: int | None = None
    to_hit: int | None = None
    draws_on: str = ""  # for a creature's spell: the name of the uses that it shares with others

    def fixed(self, stat: str) -> int | None:
        """A number that the giver sets, whoever casts the spell."""
        if stat == UseStat.DC:
            return self.dc
        return self.to_hit if stat == UseStat.TO_HIT else None

    def mode_for(self, kind: Kind) -> Mode:
        return self.mode or (Mode.PROFICIENCY if kind in TRAINED_KINDS else Mode.HAVE)


PLAINLY = Holding()


class Grant(Rule, frozen=True, kw_only=True, eq=False):
    """A "grant" rule, which gives entries."""

    entries: tuple[str, ...]
    how: Holding = PLAINLY


class WiderList(Struct, frozen=True, kw_only=True):
    """More options that a choice offers from some level on."""

    level: int
    options: Filter = field(name="from")


class Choose(Rule, frozen=True, kw_only=True, eq=False):
    """A "choose" rule, which asks the player to pick.

    `count` is a number, a formula, or how many to add at each level. `otherwise` is held until there is an answer.
    """

    id: str
    label: str
    options: Filter = field(default=NOTHING, name="from")
    otherwise: str = ""
    how: Holding = PLAINLY
    count: int | str | dict[int, int] = 1
    max_level: Amount = 9
    held: Mode | None = None
    carried: Filter | None = None  # the items of their own that are offered too
    requires: tuple[Requirement, ...] = ()  # what each option must meet
    step: str | None = None
    optional: bool = False
    swap: bool = False
    widens: WiderList | None = None
    repeat: bool = False
    distinct: bool = False
    show: str | None = None
    ask: str | None = None

    @property
    def only_carried(self) -> bool:
        """It points out one of the character's own items, and gives none."""
        return self.options is NOTHING

    @property
    def for_spells(self) -> bool:
        return self.options.terms[:1] == (Kind.SPELL,)

    @property
    def for_any_feat(self) -> bool:
        return [term for term in self.options.terms if not term.startswith("!")] == [Tag.FEAT]

    @property
    def for_creatures(self) -> bool:
        return self.options.terms[:1] == (Kind.CREATURE,)


class Modify(Rule, frozen=True, kw_only=True, eq=False):
    """A "modify" rule, which changes a stat."""

    stat: str
    base: Amount | None = None
    default: Amount | None = None
    add: Amount | None = None
    up_to: int | None = None  # `add` takes it no higher, and comes after the other additions
    past_limit: bool = False  # `add` may pass the stat's `at_most`, which still holds for all that is added later
    multiply: Amount | None = None
    at_most: Amount | None = None
    at_least: Amount | None = None
    set: Amount | None = None
    dice: DiceText | None = None
    less_dice: DiceText | None = None
    convert: str | None = None
    best_of: str = ""
    label: str = ""

    @property
    def amounts(self) -> tuple[Amount | None, ...]:
        return self.base, self.default, self.add, self.multiply, self.at_most, self.at_least, self.set


class Action(Rule, frozen=True, kw_only=True, eq=False):
    """An "action" rule, which gives something to do on a turn.

    `id` tells it from the entry's other actions. `of` names the entry that it belongs to, if not its own.
    """

    id: str = ""
    of: str = ""
    effect: Effect
    name: str = ""
    aliases: tuple[str, ...] = ()
    summary: str | None = None
    gist: str | None = None
    spends: str = ""
    paid_from: str = ""
    rolls: DiceText | None = None  # dice that are neither damage nor healing
    made_with: Filter | None = field(default=None, name="with")
    makes: dict[str, int] = field(default_factory=dict)  # a creature's other actions, by name
    draws_on: str = ""  # for a creature's: the name of its uses, of which it takes so many `draws`
    draws: int = 1


class ResourceRule(Rule, frozen=True, kw_only=True, eq=False):
    """A "resource" rule, which gives limited uses.

    `id` tells it from the entry's other resources. `shares` names an entry whose uses these are too.
    """

    id: str = ""
    shares: str = ""
    name: str = ""
    uses: Amount
    per: Recharge | None = None
    pool: bool = False


class Regain(Rule, frozen=True, kw_only=True, eq=False):
    """A "regain" rule, which gives uses back.

    `on` is a `Moment`, or the id of a rest. With no `amount`, all comes back. For slots, the amount is their levels in
    all, none above `up_to`, in `most` slots at most. With `prices`, the entry's own uses buy a slot of each level, and
    a slot buys its level in uses.
    """

    what: Regained
    on: str = Moment.USE
    of: str = ""
    amount: DiceText | None = None
    up_to: int = 9
    most: int = 99
    prices: tuple[int, ...] = ()


class CastingRule(Rule, frozen=True, kw_only=True, eq=False):
    """A "casting" rule, which makes the character a caster with that ability and those slots."""

    id: str = ""
    ability: str
    progression: str = ""
    book_rituals: bool = False


class Reword(Rule, frozen=True, kw_only=True, eq=False):
    """A "reword" rule. The `when` of one that changes what a use `takes` can ask about the turn so far."""

    takes: Takes | None = None
    name: str | None = None
    summary: str | None = None
    gist: str | None = None
    append: str = ""
    damage_type: str = ""
    range: str = ""
    phrases: dict[str, str] = field(default_factory=dict)
    hide: bool | None = None
    remove: bool | None = None
    tags: tuple[str, ...] = ()

    @property
    def changes_more_than_its_cost(self) -> bool:
        words = (self.name, self.summary, self.gist, self.append, self.phrases)
        return any((*words, self.damage_type, self.range, self.hide))


class Show(Rule, frozen=True, kw_only=True, eq=False):
    """A "show" rule, which puts words or a number on the sheet."""

    panel: str = field(name="in")
    label: str = ""
    text: str = ""
    stat: str = ""
    style: ShowStyle = "number"
    order: int = 0
    tracks: str = ""  # a `Track`, or the id of a condition that has levels
    only_while: str = field(default="", name="while")  # it always prints, but play offers it only while this holds
    adds: DiceText | None = None  # on an attack's row: what a click adds to a hit
    once_a_turn: bool = False
    instead: bool = False  # of the panel's other lines that have its label


class ProblemRule(Rule, frozen=True, kw_only=True, eq=False):
    """A "problem" rule, which reports its message while its condition holds."""

    message: str
    severity: Severity = Severity.ERROR
    step: str | None = None
