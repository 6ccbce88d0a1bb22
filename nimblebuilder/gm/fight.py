"""A fight: who is in it, whose turn it is, and what is waiting to be settled. Each step makes a new `Fight`."""

from __future__ import annotations

import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, product

from msgspec import Struct

from nimblebuilder.gm.blows import Blow
from nimblebuilder.model.creature import StatBlock
from nimblebuilder.model.entry import Entry
from nimblebuilder.play import effects, health, using
from nimblebuilder.play.dice.checks import initiative_checks
from nimblebuilder.play.dice.rolls import Roller, make_check, roll_text
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import Turn

MAX_LOG = 200
FIRST, SECOND = 2, 1  # in place of initiative, where sides take turns


@dataclass(frozen=True)
class Fighter:
    """`key` is the letters that the GM types for them. A hero has a `member` of the party, and a foe a `creature`."""

    key: str
    name: str
    session: PlaySession
    initiative: int = 0
    member: str = ""
    creature: Entry | None = None

    @property
    def is_hero(self) -> bool:
        return self.creature is None

    @property
    def block(self) -> StatBlock:
        return (self.creature and self.creature.block) or StatBlock()

    @property
    def is_out(self) -> bool:
        """A hero who is dying still has turns."""
        return not self.session.hp and not (health.is_dying(self.session) or self.block.regenerates)

    @property
    def conditions(self) -> list[str]:
        running = effects.ongoing_now(self.session)
        return [f"{each.name} (concentrating)" if each.concentrated else each.name for each in running]


class Hit(Struct, frozen=True):
    """A blow on its way to one fighter. `saved` is None until any save is settled."""

    target: str
    blow: Blow
    saved: bool | None = None


@dataclass(frozen=True)
class Fight:
    """`round` is 0 before initiative. `blows` wait for their targets, and the first of the `hits` for an answer."""

    fighters: tuple[Fighter, ...] = ()
    round: int = 0
    turn_of: str = ""
    blows: tuple[Blow, ...] = ()
    hits: tuple[Hit, ...] = ()
    may_regenerate: bool = False
    players_roll: bool = False  # their own saves
    log: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> Fighter:
        return next(fighter for fighter in self.fighters if fighter.key == key)

    def __contains__(self, key: str) -> bool:
        return any(fighter.key == key for fighter in self.fighters)

    @property
    def foes(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if not fighter.is_hero]

    @property
    def heroes(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.is_hero]

    @property
    def is_won(self) -> bool:
        return bool(self.round and self.foes) and not any(foe.session.hp for foe in self.foes)

    def free_keys(self) -> Iterator[str]:
        keys = ("".join(letters) for length in count(1) for letters in product(string.ascii_uppercase, repeat=length))
        taken = {fighter.key for fighter in self.fighters}
        return (key for key in keys if key not in taken)

    def with_fighter(self, changed: Fighter) -> Fight:
        return replace(self, fighters=tuple(changed if each.key == changed.key else each for each in self.fighters))

    def with_session(self, key: str, session: PlaySession) -> Fight:
        return self.with_fighter(replace(self[key], session=session))

    def without(self, keys: Iterable[str]) -> Fight:
        """If it is the turn of one of them, it is then the next one's."""
        gone, order = set(keys), [fighter.key for fighter in self.fighters]
        at = order.index(self.turn_of) if self.turn_of in order else 0
        turn_of = next((key for key in order[at:] + order[:at] if key not in gone), "") if self.round else ""
        fighters = tuple(fighter for fighter in self.fighters if fighter.key not in gone)
        return replace(
            self, fighters=fighters, turn_of=turn_of, hits=tuple(h for h in self.hits if h.target not in gone)
        )

    def noted(self, *lines: str) -> Fight:
        return replace(self, log=(*self.log, *filter(None, lines))[-MAX_LOG:])

    def in_order(self) -> Fight:
        """A hero goes before a foe of the same initiative."""
        return replace(
            self, fighters=tuple(sorted(self.fighters, key=lambda each: (-each.initiative, not each.is_hero)))
        )


def initiative_of(fighter: Fighter, roller: Roller, foes_first: bool = False) -> int:
    character = fighter.session.character
    if checks := initiative_checks(character):
        return make_check(character, checks[0], 0, roller).total
    return FIRST if fighter.is_hero != foes_first else SECOND


def begin(fight: Fight, roller: Roller, foes_first: bool = False) -> Fight:
    """Foes of one kind share one roll."""
    rolls: dict[object, int] = {}
    for fighter in fight.fighters:
        if (kind := fighter.creature or fighter.key) not in rolls:
            rolls[kind] = initiative_of(fighter, roller, foes_first)
        not_yet = Turn(number=0, spent=fighter.session.cache.allowance.full, over=True)
        session = replace(fighter.session, turn=not_yet)
        fight = fight.with_fighter(replace(fighter, initiative=rolls[kind], session=session))
    fight = replace(fight.in_order(), round=1, log=("Round 1.",))
    return _start_turn(fight, next((each for each in fight.fighters if not each.is_out), fight.fighters[0]), roller)


def set_initiative(fight: Fight, key: str, initiative: int) -> Fight:
    """Until someone has acted, the turn is that of whoever is first."""
    fight = fight.with_fighter(replace(fight[key], initiative=initiative)).in_order()
    is_untouched = fight.round == 1 and len(fight.log) == 1
    return replace(fight, turn_of=fight.fighters[0].key) if is_untouched else fight


def next_turn(fight: Fight, roller: Roller) -> Fight:
    """Blows that were aimed at nobody are dropped, and those who are out are passed over."""
    now = fight[fight.turn_of]
    fight = fight.noted(*(f"{blow}. It was aimed at nobody." for blow in fight.blows))
    fight = replace(fight.with_session(now.key, using.end_turn(now.session, roller)), blows=())
    at = [each.key for each in fight.fighters].index(now.key) + 1
    later = [each for each in fight.fighters[at:] if not each.is_out]
    if not later:
        fight = replace(fight, round=fight.round + 1).noted(f"Round {fight.round + 1}.")
        later = [each for each in fight.fighters if not each.is_out] or [*fight.fighters]
    return _start_turn(fight.noted(f"{later[0].name}'s turn."), later[0], roller)


def _start_turn(fight: Fight, fighter: Fighter, roller: Roller) -> Fight:
    session, said = fighter.session, []
    if session.turn and session.turn.over:
        session = using.start_turn(session, roller)
        said = [*(f"{roll_text(roll)}." for roll in session.log[-1].rolls), *session.log[-1].lines]
    is_hurt = session.hp < session.max_hp
    fight = replace(fight, turn_of=fighter.key, may_regenerate=is_hurt and fighter.block.regenerates > 0)
    return fight.with_session(fighter.key, session).noted(" ".join(said))


def regenerate(fight: Fight, does: bool) -> Fight:
    fighter, fight = fight[fight.turn_of], replace(fight, may_regenerate=False)
    if not does:
        return fight
    session = health.heal(fighter.session, fighter.block.regenerates)
    return fight.with_session(fighter.key, session).noted(f"{fighter.name} regenerates, to {session.hp} HP.")
