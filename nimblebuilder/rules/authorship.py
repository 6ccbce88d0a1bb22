"""Whose rules each of a character's entries from outside uses."""

from __future__ import annotations

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.packs.loading import own_entries
from nimblebuilder.packs.loading.waking import Match, Whose
from nimblebuilder.rules.character import Character

_WORDS = {
    Whose.OURS: "It uses the builder's rules for this option.",
    Whose.EDITED: "It uses your own rules, as you have changed them.",
    Whose.SWITCHED_OFF: "It uses the rules that it came with. The builder's are switched off.",
}


def main_entry(character: Character, entry: Entry) -> Entry:
    """Of a magic item that is made from a plain one, the magic."""
    return (character.entry(Key.of(entry.key).main) if entry.base else None) or entry


def mechanic_of(character: Character, entry: Entry) -> Match | None:
    return own_entries.mechanic_for(main_entry(character, entry), character.build.invented, character.catalog)


def whose_rules(character: Character, entry: Entry) -> str:
    """A sentence, or nothing where the built-in mechanics have no say."""
    return _WORDS[match.whose] if (match := mechanic_of(character, entry)) else ""
