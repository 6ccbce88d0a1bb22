"""Numbers that are set by hand: the player's overrides, and the adjustments that an import made."""

from __future__ import annotations

from nimblebuilder.builds.build import Build
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Tag
from nimblebuilder.rules import Character


def use_rules_number(character: Character, key: str) -> Build:
    """The build without its override of one number, and without an import's adjustment of it.

    `key` is a stat, or the key of any other override.
    """
    build = character.build.with_override(key, None)
    for choice in character.choices:
        adjustments = (entry for entry in choice.picks if Tag.ADJUSTMENT in entry.tags)
        gone = {e.key for e in adjustments if any(rule.stat == key for rule in character.catalog.rules_of(e, Modify))}
        if gone:
            build = build.with_answers(choice.key, (ref for ref in build.choices[choice.key] if ref not in gone))
    return build
