"""Reactions to being hit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.model.words import CORE_KINDS, Tag, UseStat
from nimblebuilder.play import effects, health, using
from nimblebuilder.play.dice.rolls import Roller
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.using import UseOptions
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


def on_offer(character: Character) -> list[Use]:
    """First those that lessen damage, then those that guard, and then the character's others, in case one fits."""
    reactions = [use for use in character.uses if Tag.REACTION in use.tags]
    found = [use for use in reactions if health.softens(use) or use.entry.kind not in CORE_KINDS]
    return sorted(found, key=lambda use: (not health.softens(use), not effects.started_by(character, use)))


def last_stands(character: Character) -> list[Use]:
    """What keeps the character on their feet when damage would take all their hit points."""
    return [use for use in using.usable(character) if use.find(UseStat.HP_KEPT) and Tag.REACTION not in use.tags]


def react(session: PlaySession, reactions: Sequence[Use], roller: Roller, overrule: bool = False) -> PlaySession:
    for use in reactions:
        session = using.use_it(session, use, roller, UseOptions(overrule=overrule))
    return session


def _as_paid_for(session: PlaySession, use: Use, made: Use | None) -> Use:
    """With the character's numbers as they now are, and at the level of the slot that it took."""
    now = using.same_use(session.character, use)
    return now.raised_to(made.level) if made and made.level and made.level != now.level else now


def take_hit(
    session: PlaySession, wound: health.Wound, reactions: Sequence[Use], roller: Roller, overrule: bool = False
) -> PlaySession:
    """Every reaction is taken first, so that one which raises Armor Class raises Block too."""
    session = react(session, reactions, roller, overrule)
    notes = session.log[-len(reactions) :] if reactions else ()
    taken = [_as_paid_for(session, use, note.use) for use, note in zip(reactions, notes, strict=True)]
    session = health.take_damage(session, wound, roller, taken)
    for note in (note for note in notes if note.rolls):
        session = session.adding(str(note), rolls=tuple(replace(roll, label=note.title) for roll in note.rolls))
    return session
