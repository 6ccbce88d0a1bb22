"""What a page that is handed round may show of play: nothing that the player hid."""

from __future__ import annotations

from nimblebuilder.model.entry import Entry
from nimblebuilder.play.pools import Pool
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


def is_hidden(character: Character, *entries: Entry | None) -> bool:
    return any(entry.key in character.build.sheet.hidden for entry in entries if entry)


def shown_uses(character: Character) -> list[Use]:
    uses = dict.fromkeys([*character.uses, *character.other_uses])
    uses_of_shown = (use for use in uses if not is_hidden(character, use.entry, use.belongs_to, use.held.giver))
    with_shown = (use for use in uses_of_shown if not (use.weapon and is_hidden(character, use.weapon.entry)))
    return [use for use in with_shown if use.key not in character.build.sheet.hidden]


def shown_pools(session: PlaySession) -> list[Pool]:
    """With the slots that they have none of, as some can be bought."""
    pools = session.cache.pools
    return [pool for pool in pools if not (pool.resource and is_hidden(session.character, pool.resource.entry))]


def is_kept_back(character: Character, effect: Entry) -> bool:
    """It is hidden, or all that they have that starts it is."""
    starters = [entry for entry in character.entries if not entry.ids.isdisjoint(effect.switch.started_by)]
    return is_hidden(character, effect) or (bool(starters) and all(is_hidden(character, each) for each in starters))
