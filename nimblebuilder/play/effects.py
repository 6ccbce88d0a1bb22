"""Switching effects and conditions on and off, concentration, and the time that ends them."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Rest
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Family, Kind, Local, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.notation.timing import Period
from nimblebuilder.packs.loading.syntax import stats_read_by
from nimblebuilder.play import forms
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.rules import Character
from nimblebuilder.rules.effect_sources import has_source
from nimblebuilder.rules.uses import Use


def every_effect(character: Character) -> list[Entry]:
    """With those of the user's books that someone else could put on them."""
    return [*dict.fromkeys([*character.effects, *character.catalog.effects_from_others])]


def on_offer(character: Character, among: Iterable[Entry] | None = None) -> list[Entry]:
    effects = filter(character.catalog.is_on, every_effect(character) if among is None else among)
    return [effect for effect in effects if character.meets(effect.offered_if)]


def own_effects(character: Character) -> list[Entry]:
    """Those that the character can give themselves."""
    ids = {entry_id for entry in character.entries for entry_id in entry.ids}
    own = (e for e in character.effects if e.switch.falls_on != "foe" and not ids.isdisjoint(e.switch.started_by))
    return on_offer(character, own)


def started_by(character: Character, use: Use) -> list[Entry]:
    """What the use can put on the character. Of several, they choose one."""
    started = (effect for effect in character.effects if effect.switch.falls_on != "foe" and use.starts(effect))
    return [effect for effect in started if character.meets(effect.offered_if)]


def spell_of(character: Character, effect: Entry) -> Entry | None:
    starters = (character.entry(ref, effect.pack) for ref in effect.switch.started_by)
    return next((entry for entry in starters if entry and entry.kind == Kind.SPELL), None)


def seconds_of(effect: Entry, starter: Entry | None, level: int) -> int | None:
    longer = [lasts for lowest, lasts in sorted(effect.switch.lasts_at.items()) if level >= lowest]
    lasts = longer[-1] if longer else effect.switch.lasts or (starter and starter.spell.duration)
    return (lasts and lasts.seconds) or None


def level_range(character: Character, effect: Entry) -> range:
    """The levels that it can be on at, if they matter: its own, or the slots that its spell is cast with."""
    if effect.switch.levels:
        return range(1, effect.switch.levels + 1)
    spell = spell_of(character, effect)
    lowest = (spell and spell.spell.level) or 1
    grows = effect.switch.lasts_at or Local.EFFECT_LEVEL in stats_read_by(effect)
    return range(lowest, 10 if spell and grows else lowest + 1)


def switch_on(
    session: PlaySession, effect: Entry, level: int | None = None, form: Entry | None = None, pick: str = ""
) -> PlaySession:
    """Start an effect or a condition.

    From anyone, and at no cost. If it comes of the spell that the character concentrates on, it ends with that.
    """
    character, levels = session.character, effect.switch.levels
    if level is not None and level > (levels or 9):
        raise RefusedError(f"{effect.name} goes up to level {levels or 9}.")
    if level == 0:
        return switch_off(session, effect)
    if effect.switch.form and not (form := form or forms.only_form(character, effect)):
        raise RefusedError(f"{effect.name} needs a form to take.")
    held = session.state.concentration
    if held and effect.switch.falls_on != "foe" and session.concentration and session.concentration.starts(effect):
        ongoing = Ongoing(effect.key, level or held.level, held.seconds, concentrated=True)
    else:
        usual = min(levels, session.state.level_of(effect.key) + 1) if levels else level_range(character, effect)[0]
        ongoing = Ongoing(effect.key, level or usual, seconds_of(effect, spell_of(character, effect), level or usual))
    words = (
        "They are immune to it, so it does nothing."
        if is_immune(character, effect)
        else character.plain_summary(effect)
    )
    session = session.noted(f"{name_at(effect, ongoing.level)} is on", words)
    return begin(session, effect, replace(ongoing, pick=pick), form)


def is_immune(character: Character, effect: Entry) -> bool:
    immunity = character.entry(Family.IMMUNE.of(effect.id)) if effect.kind == Kind.CONDITION else None
    return bool(immunity and character.holds(immunity))


def pick_in_words(character: Character, effect: Entry, pick: str) -> str:
    asks = effect.switch.asks
    picked = character.entry(pick) if pick and asks and not asks.for_a_target else None
    return picked.name if picked else pick


def _with_a_pick(session: PlaySession, effect: Entry, ongoing: Ongoing) -> tuple[PlaySession, Ongoing]:
    """What nobody has named goes on the likeliest item or option. A target or a skill may stay unnamed."""
    asks, character = effect.switch.asks, session.character
    if asks is None:
        return session, replace(ongoing, pick="")
    first = None if ongoing.pick or asks.for_a_target else next(iter(character.picks_for(asks)), None)
    if first and first.kind in (Kind.ITEM, Kind.OPTION):
        ongoing = replace(ongoing, pick=first.key)
    words = pick_in_words(character, effect, ongoing.pick)
    return session.adding(f"{asks.label}: {words}." if words else ""), ongoing


def name_at(effect: Entry, level: int) -> str:
    return f"{effect.name} {level}" if effect.switch.levels else effect.name


def begin(session: PlaySession, effect: Entry, ongoing: Ongoing, form: Entry | None = None) -> PlaySession:
    own = session.in_own_form.character
    ongoing = replace(ongoing, from_outside=not has_source(own, effect, form if effect.switch.form else None))
    if form and effect.switch.form:
        return forms.in_form(session, effect, ongoing, form)
    if Tag.ONE_AT_A_TIME in effect.tags:
        session = ending(session, _without_its_alternatives(session, effect))
    session, ongoing = _with_a_pick(session, effect, ongoing)
    session = session.with_state(session.state.with_active(ongoing))
    if is_immune(session.character, effect):
        return session
    dying = session.character.dying
    if dying and effect.id == dying.falls:
        session = ending(session, unconscious(session, session.state))
    if Tag.ENDS_CONCENTRATION in effect.tags and not ongoing.concentrated:
        session = lose_concentration(session)
        if effect.kind == Kind.CONDITION:
            session = ending(session, _without_tagged(session, session.state, Tag.WHILE_ABLE))
    return session


def _without_its_alternatives(session: PlaySession, effect: Entry) -> PlayState:
    state, starters = session.state, set(effect.switch.started_by)
    for other in session.character.switched_on:
        if other.key != effect.key and not starters.isdisjoint(other.switch.started_by):
            state = state.without(other.key)
    return state


def after_rest(session: PlaySession, rest: Rest) -> PlaySession:
    """What runs out in that time ends, and so does what lasts until such a rest."""
    session = after_time(session, rest.seconds)
    for period, tag in ((Period.SHORT_REST, Tag.UNTIL_SHORT_REST), (Period.LONG_REST, Tag.UNTIL_LONG_REST)):
        if period in rest.recharges:
            session = ending(session, _without_tagged(session, session.state, tag))
    return session


def unconscious(session: PlaySession, state: PlayState) -> PlayState:
    """Without all that needs the character's wits."""
    return _without_tagged(session, state.without_concentration(), Tag.WHILE_CONSCIOUS)


def _without_tagged(session: PlaySession, state: PlayState, tag: Tag) -> PlayState:
    lost = {effect.key for effect in session.character.switched_on if tag in effect.tags}
    return replace(state, active=tuple(ongoing for ongoing in state.active if ongoing.entry not in lost))


def switch_off(session: PlaySession, effect: Entry) -> PlaySession:
    return session.noted(f"{effect.name} is off").with_state(without(session.state, effect.key))


def without(state: PlayState, key: str) -> PlayState:
    """To end one's own concentration spell on oneself is to stop concentrating."""
    concentrated = any(ongoing.concentrated for ongoing in state.active if ongoing.entry == key)
    return state.without_concentration() if concentrated else state.without(key)


def lose_concentration(session: PlaySession) -> PlaySession:
    if session.state.concentration is None:
        return session
    name = session.concentration.name if session.concentration else "Your concentration"
    return session.with_state(session.state.without_concentration()).adding(f"{name} ends.")


@dataclass(frozen=True)
class Running:
    """An effect that is on, or a spell that is concentrated on, in words."""

    key: str
    name: str
    summary: str
    time_left: str
    concentrated: bool


def ongoing_now(session: PlaySession) -> list[Running]:
    character, state, found = session.character, session.state, []
    held = state.concentration
    alone = [replace(held, concentrated=True)] if held and not any(each.concentrated for each in state.active) else []
    for each in (*alone, *state.active):
        entry = character.entry(each.entry)
        name = name_at(entry, each.level) if entry else each.entry
        name += f": {shape.name}" if each.form and (shape := character.entry(each.form)) else ""
        name += f": {pick_in_words(character, entry, each.pick)}" if entry and each.pick else ""
        summary = character.text(entry.summary, entry) if entry and entry.kind != Kind.SPELL else ""
        found.append(Running(each.entry, name, summary, _time_left(each.seconds), each.concentrated))
    return found


def _time_left(seconds: int | None) -> str:
    if seconds is None:
        return ""
    if seconds <= 60:
        return f"{seconds // 6} rounds" if seconds >= 12 else "this round"
    return f"{round(seconds / 60)} min" if seconds < 3600 else f"{round(seconds / 3600)} h"


def end(session: PlaySession, key: str) -> PlaySession:
    """One of `ongoing_now`, even if its pack has gone."""
    if session.state.concentration and session.state.concentration.entry == key:
        return lose_concentration(session.noted("You stop concentrating"))
    effect = session.character.entry(key)
    return (
        switch_off(session, effect) if effect else session.with_state(session.state.without(key)).noted(f"{key} is off")
    )


def after_roll(session: PlaySession, tags: Set[str]) -> PlaySession:
    """The session after a roll with these tags.

    An effect that is good for one roll ends with the first that it changes.
    """
    state = session.state
    for effect in spent_by_a_roll(session.character, tags):
        state = without(state, effect.key)
    return session if state is session.state else ending(session, state)


def spent_by_a_roll(character: Character, tags: Set[str]) -> list[Entry]:
    def changes_it(effect: Entry) -> bool:
        return any(
            rule.applies_to and rule.applies_to.matches(tags) for rule in character.catalog.rules_of(effect, Modify)
        )

    return [effect for effect in character.switched_on if Tag.ONE_ROLL in effect.tags and changes_it(effect)]


def after_time(session: PlaySession, seconds: int) -> PlaySession:
    """What has run out ends."""

    def later(ongoing: Ongoing) -> Ongoing:
        return ongoing if ongoing.seconds is None else replace(ongoing, seconds=max(0, ongoing.seconds - seconds))

    state = session.state
    state = replace(
        state, active=tuple(map(later, state.active)), concentration=state.concentration and later(state.concentration)
    )
    if state.concentration and state.concentration.seconds == 0:
        state = state.without_concentration()
    return ending(session, replace(state, active=tuple(ongoing for ongoing in state.active if ongoing.seconds != 0)))


def ending(session: PlaySession, state: PlayState) -> PlaySession:
    """The session with this state, and a word in the log on the effects that have ended."""

    def names(of: PlayState) -> list[str]:
        entries = (session.character.entry(ongoing.entry) for ongoing in (*of.active, of.concentration) if ongoing)
        return list(dict.fromkeys(entry.name for entry in entries if entry))

    kept = names(state)
    ended = [name for name in names(session.state) if name not in kept]
    save_due = session.save_due if state.concentration else 0
    session = replace(session.with_state(state), save_due=save_due)
    return session.adding(f"{listed(ended)} {'end' if len(ended) > 1 else 'ends'}.") if ended else session
