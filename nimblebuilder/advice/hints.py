"""What the packs advise for a character as it stands: good picks, poor matches, and names."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterable

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Stat
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Carried


class Hints:
    """The packs' advice, gathered for one character from all that they hold."""

    def __init__(self, character: Character) -> None:
        self._character = character
        self._held = {held.entry for held in character.holdings}
        advisers = [(entry, entry.suggest) for entry in self._held if entry.suggest]
        self.good = {found for entry, advice in advisers for found in self._entries(entry, advice.picks)}
        self.first = {found for entry, advice in advisers for found in self._entries(entry, advice.first)}
        self.avoided = {found for entry, advice in advisers for found in self._entries(entry, advice.avoid)}

    def _entries(self, adviser: Entry, refs: Iterable[str]) -> list[Entry]:
        return [entry for ref in refs if (entry := self._character.entry(ref, adviser.pack))]

    def clashes(self, entry: Entry) -> bool:
        """Whether it does not go with something that the character has, on the word of either."""
        own = self._entries(entry, entry.suggest.avoid) if entry.suggest else []
        return entry in self.avoided or any(self._character.carried(other) or self._has(other) for other in own)

    def _has(self, entry: Entry) -> bool:
        return entry.kind != Kind.ITEM and entry in self._held


def a_name(character: Character, rng: random.Random, taken: Collection[str] = ()) -> str:
    """One of its ancestry's, or else of any. Empty if the packs suggest none that is free."""
    for entries in (character.held(Kind.ANCESTRY), character.catalog.of_kind(Kind.ANCESTRY)):
        names = [name for entry in entries if entry.suggest for name in entry.suggest.names if name not in taken]
        if names:
            return rng.choice(names)
    return ""


def waiting_for_attunement(character: Character) -> list[Carried]:
    """The items whose magic waits for that, while there is room for one more."""
    is_full = sum(item.attuned for item in character.items) >= character.stats.get(Stat.ATTUNEMENT_LIMIT)
    return [] if is_full else [item for item in character.items if item.entry.gear.attunement and not item.attuned]


def level_due(character: Character, experience: int) -> int:
    """The level that this much experience has earned, or 0 if the character has it already."""
    earned = min(character.max_level, sum(needed <= experience for needed in character.variant.play.experience))
    return earned if character.levels and earned > character.level else 0
