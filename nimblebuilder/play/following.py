"""What may follow from the latest step: dice to add to a hit, or healing to keep for oneself."""

from __future__ import annotations

from dataclasses import dataclass, replace

from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play import effects, using
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import Purpose, Roller, roll_added
from nimblebuilder.play.session import LogEntry, PlaySession
from nimblebuilder.rules.uses import Use


@dataclass(frozen=True)
class Addition:
    """Dice that may be added to a hit, such as Sneak Attack. `source` is the key of their entry."""

    source: str
    name: str
    dice: Dice
    once_a_turn: bool = False


def healing_rolled(session: PlaySession) -> int:
    """The healing in the latest step. It may have been for someone else, so it is only offered."""
    note = session.log[-1] if session.log else None
    return sum(max(0, roll.total) for roll in note.rolls if roll.purpose == Purpose.HEALING) if note and note.use else 0


def last_hit(session: PlaySession) -> LogEntry | None:
    """The latest note, if it is of an attack that may have hit."""
    note = session.log[-1] if session.log else None
    attacked = note and note.use and Tag.ATTACK_ROLL in note.use.tags
    return note if note and attacked and any(roll.outcome != Outcome.MISS for roll in note.rolls) else None


def additions(session: PlaySession) -> list[Addition]:
    """What may still be added to the latest hit."""
    note, steps = last_hit(session), session.turn.history if session.turn else ()
    if not (note and note.use):
        return []
    added = {roll.source for roll in note.rolls}
    found = (each for each in free_additions(session, note.use) if each.source not in added)
    return [each for each in found if not (each.once_a_turn and any(_mark(each.source) in tags for tags in steps))]


def free_additions(session: PlaySession, attack: Use) -> list[Addition]:
    """Those on the attack's row that cost nothing. What has a use or an effect of its own goes by that."""
    character, found = session.character, []
    if not attack.additions:
        return []
    costly = {use.belongs_to.key for use in using.usable(character) if use.action or Tag.ATTACK_ROLL not in use.tags}
    switched = {starter for effect in effects.own_effects(character) for starter in effect.switch.started_by}
    for entry, shown in attack.additions:
        free = entry.key not in costly and switched.isdisjoint(entry.ids)
        concentrated_on = entry.kind == Kind.SPELL and session.concentration is entry
        if shown.dice and shown.ready and (free or concentrated_on):
            found.append(Addition(entry.key, shown.label, shown.dice, shown.once_a_turn))
    return found


def _mark(source: str) -> str:
    """The tag of a step to whose hit this entry's dice were added."""
    return f"added:{source}"


def add_to_hit(session: PlaySession, addition: Addition, roller: Roller) -> PlaySession:
    roll = roll_added(session.character, addition.name, addition.dice, roller, using.hit_critically(session))
    if turn := session.turn:
        session = replace(session, turn=turn.marked(_mark(addition.source)))
    return session.adding(rolls=(replace(roll, source=addition.source),))


def latest(session: PlaySession) -> LogEntry | None:
    """The latest entry of the log. What was added to a hit is shown with the hit."""
    if len(session.log) < 2:
        return session.log[-1] if session.log else None
    hit, last = session.log[-2:]
    if not (last.use and Tag.AFTER_HIT in last.use.tags and hit.use and Tag.ATTACK_ROLL in hit.use.tags):
        return last
    rolls = (*hit.rolls, *(replace(roll, label=last.title) for roll in last.rolls))
    lines = last.lines
    if sum(roll.purpose == Purpose.TO_HIT for roll in rolls) == 1:
        damage = sum(max(0, roll.total) for roll in rolls if roll.purpose != Purpose.TO_HIT)
        lines = (f"{damage} damage in all.", *lines)
    return LogEntry(f"{hit.title} + {last.title}", lines, rolls, last.use)
