"""Playing a familiar, a steed or any other creature that stands beside the character. Each has a state of its own."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.parts import with_key
from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.play.session import PlayCache, PlaySession
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.uses import Use


def companions(character: Character) -> list[Creature]:
    return list({each.key: each for each in creatures_of(character) if not each.forms}.values())


def as_themselves(session: PlaySession) -> PlaySession:
    """Back at the character's own turn, as it was left."""
    return replace(session.owner, build=session.saved, log=session.log) if session.owner else session


def as_companion(session: PlaySession, key: str) -> PlaySession:
    """The character's own session, if they have no such companion any more."""
    own = as_themselves(session)
    if (creature := next((each for each in companions(own.character) if each.key == key), None)) is None:
        return own
    build = replace(creature.body.build, play=own.state.companions.get(key, PlayState()))
    body = resolve(build, own.character.library, played=True)
    return PlaySession(body.build, PlayCache(body), own.turn and Turn(), own.log, owner=own)


def switch_to(session: PlaySession, creature: Creature | None) -> PlaySession:
    if creature is None:
        session = as_themselves(session)
        return session.noted(f"You play {session.character.name or 'your character'} again")
    return as_companion(session, creature.key).noted(f"You play the {creature.name}", creature.note.capitalize())


def after_summoning(session: PlaySession, spell: Use) -> PlaySession:
    """The session once a summoning spell is cast. Its creatures come fresh, and as strong as this level makes them."""
    if Tag.SUMMONS not in spell.tags and (spell.entry.kind != Kind.SPELL or spell.action):
        return session
    called = [each for each in companions(session.character) if each.held.giver is spell.entry]
    if not called:
        return session
    state, keys = session.state, {each.key for each in called}
    varies = any(each.held.entry.block and not each.held.entry.block.is_fixed for each in called)
    summoned = with_key(state.summoned, spell.entry.key, spell.level if varies else None)
    rest = {key: own for key, own in state.companions.items() if key not in keys}
    rest |= {each.key: PlayState(temp_hp=each.temp_hp) for each in called if each.temp_hp}
    return session.with_state(replace(state, companions=rest, summoned=summoned))


def is_down(session: PlaySession, creature: Creature) -> bool:
    state = session.saved.play.companions.get(creature.key)
    return bool(state and state.damage >= creature.body.stats.get(Stat.HP))
