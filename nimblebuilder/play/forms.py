"""Taking a creature's form, and what that does to hit points. Each effect's `form` says what is kept."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.play_state import Ongoing
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kept, Kind, Local
from nimblebuilder.notation.timing import Duration
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.effect_sources import known_forms, why_not_form


def forms_on_offer(character: Character, effect: Entry) -> list[Entry]:
    """The known ones first, and then the others from the strongest."""
    invented = (entry for entry in character.build.invented if entry.kind == Kind.CREATURE)
    every = [*character.catalog.offered(Kind.CREATURE), *invented]
    every.sort(key=lambda entry: (-entry.block.challenge if entry.block else 0, entry.name))
    found = dict.fromkeys([*known_forms(character, effect), *every])
    return [
        entry for entry in found if entry.block and entry.block.is_fixed and not why_not_form(character, effect, entry)
    ]


def only_form(character: Character, effect: Entry) -> Entry | None:
    """Where there is nothing to ask."""
    known = known_forms(character, effect)
    return known[0] if len(known) == 1 and effect.switch.falls_on == "you" else None


def in_form(session: PlaySession, effect: Entry, ongoing: Ongoing, creature: Entry) -> PlaySession:
    """Turn the character into the creature. It takes the place of any other form. Adds to the latest note."""
    form, state = effect.switch.form, session.state
    assert form
    seconds = Duration(session.character.text(form.lasts)).seconds if form.lasts else ongoing.seconds
    ongoing = replace(ongoing, form=creature.key, damage=None if Kept.HP in form.keeps else 0, seconds=seconds)
    session = session.with_state(state.without(state.form.entry)) if state.form else session
    form_hp = session.character.work_out(creature.block.hp) if creature.block else 0
    temp_hp = max(session.state.temp_hp, session.character.work_out(form.temp_hp, **{Local.FORM_HP.value: form_hp}))
    gained = f" and {temp_hp} temporary" if temp_hp > session.state.temp_hp else ""
    session = session.with_state(replace(session.state.with_active(ongoing), temp_hp=temp_hp))
    whose = "your own " if ongoing.damage is None else "its "
    return session.adding(f"Your form is now: {creature.name}. You have {whose}{session.hp} HP{gained}.")


def is_spent(session: PlaySession) -> bool:
    """Whether damage has ended the form."""
    ongoing, form = session.state.form, session.form
    if ongoing is None or form is None:
        return False
    return (ongoing.damage is not None and not session.hp) or (form.ends_without_temp_hp and not session.state.temp_hp)
