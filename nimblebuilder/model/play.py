"""What a game says about play: its rests, what happens at 0 hit points, and how spells are paid for."""

from enum import StrEnum

from msgspec import Struct, field

from nimblebuilder.notation.timing import Duration, Period


class Regained(StrEnum):
    """What a rest, or a "regain" rule, gives back."""

    HP = "hp"
    TEMP_HP = "temp-hp"
    HIT_DICE = "hit-dice"
    SLOTS = "slots"
    POOL_SLOTS = "pool-slots"
    USES = "uses"
    LEVELS = "levels"
    EFFECT = "effect"
    INSPIRATION = "inspiration"


class Moment(StrEnum):
    """When a "regain" rule acts, if not at a rest."""

    USE = "use"
    TURN = "turn"


class Track(StrEnum):
    """What the player keeps count of, besides limited uses. The sheet has a place to write each."""

    HP = "hp"
    TEMP_HP = "temp-hp"
    PASSES = "passes"
    FAILURES = "failures"
    INSPIRATION = "inspiration"
    EXPERIENCE = "experience"
    EFFECTS = "effects"
    CONCENTRATION = "concentration"
    SCARS = "scars"


class Rest(Struct, frozen=True, kw_only=True):
    """One kind of rest, and what it gives back.

    `recharges` are the periods of the uses that come back. `brings` is another rest that usually goes with it.
    """

    id: str
    name: str
    lasts: Duration | None = None
    recharges: tuple[Period, ...] = ()
    restores: tuple[Regained, ...] = ()
    hit_dice: bool = False  # they may be spent in it
    new_day: bool = False
    brings: str = ""

    @property
    def seconds(self) -> int:
        return (self.lasts and self.lasts.seconds) or 0


class RestChange(Struct, frozen=True, kw_only=True):
    """What a module or a ruling changes in the variant's rest of that id. None leaves that part as it is."""

    id: str
    lasts: Duration | None = None
    recharges: tuple[Period, ...] | None = None
    restores: tuple[Regained, ...] | None = None
    hit_dice: bool | None = None


WHOLE_REST = Rest(
    id="long",
    name="Rest",
    lasts=Duration("8 hours"),
    recharges=tuple(period for period in Period if period != Period.NEVER),
    restores=(Regained.HP, Regained.TEMP_HP, Regained.HIT_DICE, Regained.SLOTS, Regained.POOL_SLOTS),
    new_day=True,
)


class Dying(Struct, frozen=True, kw_only=True):
    """The roll at 0 hit points adds `stat`, and passes at `dc`.

    So many `passes` steady the character, and so many `failures` kill. `falls` is the condition that comes with it.
    """

    name: str
    stat: str
    dc: int
    passes: int = 1
    failures: int = 1
    falls: str = ""
    naturals: bool = False  # the highest face gives 1 hit point, and a 1 is two failures
    damage_fails: bool = False  # damage at 0 hit points is a failure; if not, it calls for the roll again
    massive_damage: bool = False  # damage past 0 that reaches the maximum kills
    scars: bool = False


class PlayRules(Struct, frozen=True, kw_only=True):
    """A variant's rules for the table.

    `hit_die` is what one heals, from `roll`. `casts` is the stat that counts spells which have no level.
    """

    rests: tuple[Rest, ...] = (WHOLE_REST,)
    dying: Dying | None = None
    hit_die: str = ""
    concentration_save: str = ""
    casts: str = ""
    casting_check: str = ""
    damage_types: tuple[str, ...] = ()
    challenges: dict[str, int] = field(default_factory=dict)  # the experience that each is worth
    experience: tuple[int, ...] = ()  # what each level needs, from the first
    budgets: tuple[tuple[int, int, int], ...] = ()  # for one character of each level: low, moderate and high
