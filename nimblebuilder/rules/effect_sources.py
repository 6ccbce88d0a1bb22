"""Whether a character still has what an effect of theirs comes from: the feature, the item, or the right to a form."""

from __future__ import annotations

from nimblebuilder.builds.play_state import Ongoing
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.records import Choice


def lapsed(character: Character) -> list[Ongoing]:
    """The effects that are on, though their source has gone. One that came from outside has no source to lose."""
    found = []
    for ongoing in character.build.play.active:
        effect = character.entry(ongoing.entry)
        form = character.entry(ongoing.form) if ongoing.form else None
        if effect and not ongoing.from_outside and not has_source(character, effect, form):
            found.append(ongoing)
    return found


def has_source(character: Character, effect: Entry, form: Entry | None = None) -> bool:
    if form and why_not_form(character, effect, form):
        return False
    if effect.switch.falls_on != "you":
        return True
    started_by = effect.switch.started_by
    return not started_by or any(_keeps_it_going(character, starter_id, effect.pack) for starter_id in started_by)


def _keeps_it_going(character: Character, starter_id: str, pack: str) -> bool:
    """A spell or a potion need only start the effect. A feature, an item or an action must still be theirs."""
    starter = character.entry(starter_id, pack)
    if any(starter_id in held.entry.ids and held.entry.kind != Kind.ITEM for held in character.holdings):
        return True
    if any(starter_id in item.entry.ids and item.equipped and not item.dormant for item in character.items):
        return True
    if starter and (starter.kind == Kind.SPELL or Tag.CONSUMABLE in starter.tags):
        return True
    return any(use.action and use.action.id == starter_id for use in character.uses)


def _choices(character: Character, effect: Entry) -> list[Choice]:
    return [c for c in character.choices if c.rule.for_creatures and c.owner.entry.starts(effect)]


def known_forms(character: Character, effect: Entry) -> list[Entry]:
    """The creatures that the player has picked for this effect."""
    return [pick for choice in _choices(character, effect) for pick in choice.picks]


def why_not_form(character: Character, effect: Entry, creature: Entry) -> str:
    """Why the effect cannot turn the character into the creature, or nothing."""
    form = effect.switch.form
    choices = _choices(character, effect)
    known = known_forms(character, effect)
    if form is None or creature.block is None:
        return f"{effect.name} cannot turn you into that."
    if form.known and known and creature not in known:
        return "It is not one of your known forms."
    for choice in choices:
        if character.offers.offers(choice, creature) or creature in choice.picks:
            return character.offers.why_not(choice, creature)
    if form.creatures.matches(creature.tags) if form.creatures else not choices:
        return character.unmet_by(form.requires, creature)
    return f"{effect.name} cannot turn you into that."
