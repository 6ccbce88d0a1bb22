"""Say which carried item a feature is for, as with a pact weapon or an infusion."""

from __future__ import annotations

from nimblebuilder.editing.choices import answer
from nimblebuilder.model.entry import Asks, Entry
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Choice


def item_choices(character: Character) -> list[Choice]:
    return [choice for choice in character.choices if choice.rule.carried]


def items_for(character: Character, choice: Choice) -> list[Entry]:
    return character.picks_for(Asks(label=choice.label, carried=choice.rule.carried))


def pointed_out(character: Character, choice: Choice) -> list[Entry]:
    """Those that were picked, or that stand in until some are."""
    return [held.entry for held in character.holdings if held.choice is choice]


def point_out(session: PlaySession, choice: Choice, item: Entry | None) -> PlaySession:
    """With None, the answer is taken back. Where several can be picked, the earliest makes room."""
    kept = [pick.key for pick in choice.picks if pick is not item]
    keys = [*kept, item.key][-choice.count :] if item else []
    build = answer(session.character, choice, keys)
    return session.edited(build).noted(f"{choice.label}: {item.name if item else 'not picked'}")
