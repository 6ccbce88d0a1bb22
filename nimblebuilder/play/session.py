"""A character at the table. Each step of play makes a new `PlaySession` from an old one, so undo keeps the old ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import with_key
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.model.creature import Form
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Stat, Tag
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play.dice.rolls import Roll, roll_text
from nimblebuilder.play.pools import Pool, PoolKind, pools
from nimblebuilder.play.turn import Allowance, Turn
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.uses import Use

MAX_LOG = 300


class RefusedError(Exception):
    """The rules do not allow a step, and the message says why."""


@dataclass(frozen=True)
class LogEntry:
    """One step in the log. `use` is what was used, as it was at that moment."""

    title: str
    lines: tuple[str, ...] = ()
    rolls: tuple[Roll, ...] = ()
    use: Use | None = None
    reasons: tuple[str, ...] = ()  # why damage was not what was dealt

    def __str__(self) -> str:
        return " ".join([f"{self.title}.", *self.lines])

    @property
    def in_words(self) -> tuple[str, ...]:
        """Its rolls, and then its lines."""
        return *(f"{roll_text(roll)}." for roll in self.rolls), *self.lines


@dataclass(frozen=True, eq=False)
class PlayCache:
    """A character with their effects on, and what is worked out from them once for many steps."""

    character: Character

    @cached_property
    def pools(self) -> list[Pool]:
        return pools(self.character)

    @cached_property
    def allowance(self) -> Allowance:
        return Allowance.of(self.character)


@dataclass(frozen=True, eq=False)
class PlaySession:
    """A character in play, with the turn and the log.

    `build` has the present state; the character's own may be older in all that changes none of their numbers. `turn` is
    None while turns are not counted. `save_due` is the DC of a concentration save that is still to make.
    """

    build: Build
    cache: PlayCache
    turn: Turn | None = None
    log: tuple[LogEntry, ...] = ()
    save_due: int = 0
    scar_due: bool = False
    owner: PlaySession | None = None  # if this is a companion's session

    @staticmethod
    def of(character: Character, turn: Turn | None = None) -> PlaySession:
        fits = character.played or not (character.build.play.active or character.build.play.companions)
        played = character if fits else resolve(character.build, character.library, played=True)
        return PlaySession(played.build, PlayCache(played), turn)

    @property
    def character(self) -> Character:
        return self.cache.character

    @property
    def state(self) -> PlayState:
        return self.build.play

    @property
    def max_hp(self) -> int:
        return max(0, self.character.stats.get(Stat.HP))

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.state.lost)

    @property
    def form(self) -> Form | None:
        effect = self.character.entry(self.state.form.entry) if self.state.form else None
        return effect.switch.form if effect else None

    @cached_property
    def in_own_form(self) -> PlaySession:
        """The session as it would be if the character changed back now."""
        if self.state.form is None:
            return self
        return self.with_build(replace(self.build, play=self.state.without(self.state.form.entry)))

    @cached_property
    def saved(self) -> Build:
        """What goes in the character's file."""
        if self.owner is None or self.build.creature is None:
            return self.build
        own = self.owner.state
        companions = with_key(
            own.companions, self.build.creature.key, None if self.state == PlayState() else self.state
        )
        return (
            self.owner.build
            if companions == own.companions
            else replace(self.owner.build, play=replace(own, companions=companions))
        )

    @property
    def concentration(self) -> Entry | None:
        return self.character.entry(self.state.concentration.entry) if self.state.concentration else None

    def pools(self, *kinds: PoolKind) -> list[Pool]:
        """Those of these kinds, or of any, that the character has some of."""
        wanted = (pool for pool in self.cache.pools if not kinds or pool.kind in kinds)
        return [pool for pool in wanted if pool.size or pool.left(self.state)]

    def left(self, pool: Pool) -> int:
        return pool.left(self.state)

    def with_build(self, build: Build, library: Library | None = None) -> PlaySession:
        character = resolve(build, library or self.character.library, played=True)
        return replace(self, build=character.build, cache=PlayCache(character))

    def edited(self, build: Build) -> PlaySession:
        """The session with an edited build. Its play stays as it is here, as the edit may lack the latest."""
        return self.with_build(replace(build, play=self.state))

    def _without_what_lapses(self, state: PlayState) -> PlayState:
        """Some effects last only while the character has temporary hit points, concentrates or keeps their form.

        Others take temporary hit points with them.
        """
        lapses = {
            Tag.WHILE_TEMP_HP: self.state.temp_hp and not state.temp_hp,
            Tag.WHILE_CONCENTRATING: self.state.concentration and not state.concentration,
            Tag.WHILE_UNCHANGED: state.form and not self.state.form,
        }
        for effect in self.character.switched_on:
            if any(has_lapsed and tag in effect.tags for tag, has_lapsed in lapses.items()):
                state = state.without(effect.key)
            if Tag.ENDS_TEMP_HP in effect.tags and not state.level_of(effect.key):
                state = replace(state, temp_hp=0)
        return state

    def with_state(self, state: PlayState) -> PlaySession:
        """An effect that raises the maximum gives those hit points too. Otherwise present hit points stay.

        That holds for the character's own hit points while they have a form's, too.
        """
        state = self._without_what_lapses(state)
        shape_changes = _shape(state) != _shape(self.state)
        if shape_changes and self.form and self.form.temp_hp:
            state = replace(state, temp_hp=0)  # they go with the form that gave them
        build = replace(self.build, play=state)
        before, after = _levels(self.state.active), _levels(state.active)
        save_due = self.save_due if state.concentration == self.state.concentration else 0
        same_picks = [each.pick for each in state.active] == [each.pick for each in self.state.active]
        if before == after and same_picks and not shape_changes and state.summoned == self.state.summoned:
            return replace(self, build=build, save_due=save_due)
        session = replace(self.with_build(build), save_due=save_due)
        gained = any(level > before.get(entry, 0) for entry, level in after.items())
        state = session.state
        damage = _keeping_hit_points(state.damage, self.in_own_form.max_hp, session.in_own_form.max_hp, gained)
        state = replace(state, damage=damage)
        if state.form and state.form.damage is not None and not shape_changes:
            state = state.with_lost(_keeping_hit_points(state.form.damage, self.max_hp, session.max_hp, gained))
        return replace(session, build=replace(session.build, play=state))

    def noted(
        self, title: str, *lines: str, rolls: tuple[Roll, ...] = (), use: Use | None = None, reasons: Sequence[str] = ()
    ) -> PlaySession:
        note = LogEntry(title, tuple(filter(None, lines)), rolls, use, tuple(reasons))
        return replace(self, log=(*self.log[-MAX_LOG:], note))

    def adding(self, *lines: str, rolls: tuple[Roll, ...] = ()) -> PlaySession:
        """More for the latest note."""
        if not self.log:
            return self
        last = self.log[-1]
        longer = replace(last, lines=(*last.lines, *filter(None, lines)), rolls=(*last.rolls, *rolls))
        return replace(self, log=(*self.log[:-1], longer))


def _keeping_hit_points(damage: int, old_max: int, new_max: int, gained: bool) -> int:
    """The damage that leaves as many hit points under the new maximum. An effect that is `gained` may add to them."""
    if new_max == old_max or (gained and new_max > old_max):
        return damage
    return max(0, new_max - max(0, old_max - damage))


def _levels(active: tuple[Ongoing, ...]) -> dict[str, int]:
    return {ongoing.entry: max(1, ongoing.level) for ongoing in active}


def _shape(state: PlayState) -> str:
    return state.form.form if state.form else ""
