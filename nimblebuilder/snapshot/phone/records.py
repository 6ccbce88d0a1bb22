"""What the page's script is given. Its names are these."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from nimblebuilder.model.words import Tag
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.dice.weights import Rerolls
from nimblebuilder.snapshot.phone.patches import Patch


class Throw(Struct):
    """Dice. The first `count` are the roll's own, and `more` counts the others by such as "d4" and "-d4"."""

    count: int = 0
    sides: int = 0
    flat: int = 0
    more: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def of(dice: Dice) -> Throw:
        count, sides = dice.groups[0] if dice.groups else (0, 0)
        return Throw(count, sides, dice.flat, Throw.added(Dice(dice.groups[1:], less=dice.less)).more)

    @staticmethod
    def added(dice: Dice) -> Throw:
        """With none of its own."""
        more: dict[str, int] = {}
        for sign, groups in (("", dice.groups), ("-", dice.less)):
            for count, sides in groups:
                more[f"{sign}d{sides}"] = more.get(f"{sign}d{sides}", 0) + count
        return Throw(flat=dice.flat, more=more)


class Stacks(Struct):
    """Advantage and disadvantage, before they cancel. With any advantage, so many `extra` dice are rolled."""

    advantage: int
    disadvantage: int
    extra: int


class Rider(Struct):
    """Dice that may be added to a hit at no cost."""

    name: str
    dice: Throw
    on_a_crit: Throw
    once_a_turn: bool


class Swing(Struct, kw_only=True):
    """One attack, beam or casting. `on_a_crit` is added to a Primary Die's roll, and takes the place of any other."""

    kind: Literal["primary", "own", "added", "healing"]
    dice: Throw | None
    on_a_crit: Throw
    deals_damage: bool
    damage_type: str
    to_hit: Throw | None
    crits_from: int  # 0 if it cannot crit
    at_least: int
    stacks: Stacks
    lent: int  # advantage from the feature that makes this attack
    rerolls: Rerolls
    added_rerolls: Rerolls
    is_attack: bool
    follows_a_hit: bool
    riders: dict[str, Rider]
    spends: dict[str, bool]  # the keys of the effects that end with this roll


class Gain(Struct, frozen=True):
    """Something that comes back. With no `dice`, all of it does. `pools` are filled from the first."""

    what: Literal["hp", "temp", "pools", "slots", "beyond", "levels", "effect", "inspiration"]
    dice: Throw | None = None
    pools: tuple[str, ...] = ()
    entry: str = ""
    most: int = 0  # slots


class Concentration(Struct):
    """What a use makes the character concentrate on."""

    entry: str
    name: str
    level: int
    seconds: str  # a number as text, as two of them do not add up


class Move(Struct, kw_only=True):
    """One use, as it is in one way and at one point of the turn."""

    cost: int
    feet: int
    gains_time: int
    gains_feet: int
    takes: str  # the words for its action, in a game with no budget
    is_timed: bool  # it fits in a turn
    is_reaction: bool
    starts_turn: bool  # between turns
    step: str  # which of the `steps` it is, for what later ones ask
    refused: str
    refused_in_a_turn: str
    level: int
    dc: int
    save: str
    target_advantage: int
    strikes: int
    rolls_once: bool
    swing: Swing | None
    makes: list[str]  # the deeds of a Multiattack
    check: str  # that is rolled in place of any dice
    other_dice: Throw | None
    heals_what_it_spends: bool
    blocks: Throw | None
    halves: bool
    starts: dict[str, str]  # each switch that it could put on, by its words
    for_others: bool
    ends: dict[str, bool]
    concentration: Concentration | None
    gains: list[Gain]
    fires: str  # the key of an item


class Way(Struct):
    """One way to pay. `costs` has each pool and how much, which is 0 where the player says. `turn` is of `trees`."""

    label: str
    costs: list[tuple[str, int]]
    uses_up: str
    is_ritual: bool
    patch: Patch
    turn: int
    gains: list[Gain] = field(default_factory=list)


class Case(Struct):
    """Such as "In both hands", or "Against poison"."""

    label: str
    patch: Patch


class Deed(Struct):
    """A use with all that can be chosen about it. Of its `grips` one can be taken, and of its `cases` any."""

    move: Move
    gist: str
    ways: list[Way]
    grips: list[Case]
    cases: list[Case]


class CheckRoll(Struct):
    """A check or a save. The flat part of `added` is its number."""

    added: Throw
    stacks: Stacks
    at_least: int
    rerolls_ones: bool
    fails: bool
    spends: dict[str, bool]
    cases: list[Case] = field(default_factory=list)


class Defense(Struct):
    """So much is taken off damage of a type, and then that `percent` of it is taken."""

    less: int
    percent: str


class RestFacts(Struct):
    """One rest. It `ends` the effects that have these tags."""

    id: str
    name: str
    seconds: int
    gains: list[Gain]
    ends_temp_hp: bool
    ends: list[Tag]
    spends_hit_dice: bool


class View(Struct, kw_only=True):
    """The character with some switches on. `pools` has their sizes, and `hit_dice` what each face heals."""

    hp: int
    budget: int
    feet: int | None
    vitals: dict[str, int | str]
    pools: dict[str, int]
    deeds: dict[str, Deed]
    checks: dict[str, CheckRoll]
    defenses: dict[str, Defense]
    hit_dice: dict[str, list[int]]
    rests: list[RestFacts]
    each_turn: list[Gain]


class Switch(Struct, kw_only=True):
    """An effect or a condition at one level, or in one form. `lapses` are its tags that say when it ends."""

    entry: str
    name: str
    effect_name: str
    summary: str
    level: int
    form: str
    form_name: str
    is_condition: bool
    seconds: int | None
    temp_hp: int
    has_own_hp: bool
    ends_concentration: bool
    excludes: list[str]
    lapses: list[Tag]
    patch: Patch


class Pair(Struct):
    """What two switches do together, beyond what each does alone."""

    switches: tuple[str, str]
    patch: Patch


class Branch(Struct, frozen=True):
    """What a move is for each answer to one question about the turn. The last holds for any higher answer too."""

    asks: int
    then: list[Branch | Patch]


class Step(Struct, frozen=True):
    """The questions whose answers a step `clears`, and those to which it then `adds` one."""

    clears: tuple[int, ...]
    adds: tuple[int, ...]
