"""What a fighter does. It is paid for and rolled by `play`, and leaves blows that wait for their targets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.gm.blows import Blow, Part, blows_of, written
from nimblebuilder.gm.fight import Fight, Fighter
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag
from nimblebuilder.play import following, using
from nimblebuilder.play.dice.rolls import Roller, roll_text
from nimblebuilder.play.following import Addition
from nimblebuilder.play.session import LogEntry, PlaySession
from nimblebuilder.play.using import UseOptions
from nimblebuilder.rules.uses import Use

_USUALLY = UseOptions()


def uses_of(fighter: Fighter) -> list[Use]:
    """A foe's in its block's order, and then its spells. A hero's attacks, and then all else that they have."""
    uses = fighter.session.character.uses
    if fighter.is_hero:
        return sorted(uses, key=lambda use: (not (use.damage or use.heal), Tag.BASIC in use.tags))
    places = {action.name: place for place, action in enumerate(fighter.block.actions)}
    own = (use for use in uses if use.entry.kind not in CORE_KINDS and Tag.BASIC not in use.tags)
    return sorted(own, key=lambda use: (use.entry.kind != Kind.CREATURE, places.get(use.written_name, len(places))))


def act(fight: Fight, key: str, use: Use, roller: Roller, options: UseOptions = _USUALLY) -> Fight:
    """A foe's turn is the GM's to count, so only its uses and its conditions can refuse it."""
    fighter = fight[key]
    options = options if fighter.is_hero else replace(options, untimed=True)
    made = _made_by(fighter, use)
    session = using.use_it(fighter.session, use, roller, replace(options, rolls_dice=not made))
    notes = [session.log[-1]]
    for each in made:
        if not using.plan(
            session, using.same_use(session.character, each), replace(options, untimed=True)
        ).step.refused:
            session = using.use_it(session, each, roller, UseOptions(stacks=options.stacks, untimed=True))
            notes.append(session.log[-1])
    rolled = notes[1:] if made else notes
    blows = [blow for note in rolled if note.use for blow in blows_of(session.character, note.use, note.rolls, roller)]
    fight = fight.with_session(key, session).noted(*(_told(fighter, note) for note in notes))
    if Tag.AFTER_HIT in use.tags and blows:
        return _added(fight, blows[0])
    return replace(fight, blows=(*blows, *fight.blows))


def _made_by(fighter: Fighter, use: Use) -> list[Use]:
    """The attacks of a Multiattack, or the spell of a legendary action."""
    action, character = written(use), fighter.session.character
    if action is None:
        return []
    spells = [other for other in character.uses if action.casts in other.entry.ids and not other.action]
    return using.attacks_made(character, use) + spells[:1]


def _told(fighter: Fighter, note: LogEntry) -> str:
    return " ".join([f"{fighter.name}: {note.title}.", *(f"{roll_text(roll)}." for roll in note.rolls), *note.lines])


def _added(fight: Fight, more: Blow) -> Fight:
    """To the blow that is waiting. If that has landed, this is a blow of its own, which cannot miss."""
    if not fight.blows:
        return replace(fight, blows=(more,))
    return replace(fight, blows=(fight.blows[0].with_more(more.parts), *fight.blows[1:]))


def add_to_hit(fight: Fight, key: str, addition: Addition, roller: Roller) -> Fight:
    fighter = fight[key]
    hit, session = following.last_hit(fighter.session), following.add_to_hit(fighter.session, addition, roller)
    roll = session.log[-1].rolls[-1]
    part = Part(roll.on_dice, roll.bonus, hit.use.damage_type if hit and hit.use else "")
    fight = fight.with_session(key, session).noted(f"{fighter.name}: {roll_text(roll)}.")
    return _added(fight, Blow(name=addition.name, parts=(part,), is_crit=using.hit_critically(session)))


def take_step(fight: Fight, key: str, step: Callable[[PlaySession], PlaySession]) -> Fight:
    """Any step of play, such as a condition or a death save."""
    fighter = fight[key]
    session = step(fighter.session)
    return fight.with_session(key, session).noted(_told(fighter, session.log[-1]) if session.log else "")
