"""Each entry of a character's that has sentences which are in no number, and so gets a mark."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import ACTIVE_MODES, Kind
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.records import Held


class Unapplied(Struct, frozen=True):
    """One sentence that should change the character's own numbers, and does not."""

    entry: Entry
    text: str


def unapplied(character: Character) -> tuple[Unapplied, ...]:
    return character.remembering(_find)


def may_have_marks(character: Character) -> bool:
    return any(entry.unapplied or is_from_outside(character, entry) for entry in character.entries)


def is_from_outside(character: Character, entry: Entry) -> bool:
    """Whether it is a feature, a spell or an item that is not built in."""
    pack = character.catalog.packs.get(entry.pack)
    return entry.kind in (Kind.TALENT, Kind.SPELL, Kind.ITEM) and not (pack and pack.built_in)


def unapplied_of(character: Character, entry: Entry) -> list[str]:
    return [each.text for each in unapplied(character) if each.entry is entry]


def _find(character: Character) -> tuple[Unapplied, ...]:
    """What is stowed, hidden by a rule or only in a spellbook is left out, and so is what the player has amended."""
    if not may_have_marks(character):
        return ()
    spells = (use.held for use in character.spells)
    items = (item.held for item in character.items if item.equipped and not item.dormant)
    in_use = {held.entry: held for held in (*(talent.held for talent in character.talents), *spells, *items)}
    amended = {(entry.amends, entry.description) for entry in character.invented if entry.amends and entry.has_rules}
    parts = _parts_by_giver(character)
    return tuple(
        Unapplied(entry, text)
        for entry, held in in_use.items()
        for text in _sentences(character, held, parts[entry])
        if not entry.amends and (Key.of(entry.key).main, text) not in amended
    )


def _parts_by_giver(character: Character) -> defaultdict[Entry, list[Entry]]:
    parts: defaultdict[Entry, list[Entry]] = defaultdict(list)
    for held in character.holdings:
        if held.mode in ACTIVE_MODES and held.entry.kind in (Kind.TALENT, Kind.OPTION, Kind.SPELL):
            for above in [*held.lineage][1:3] if not held.entry.amends else ():
                parts[above.entry].append(held.entry)
    return parts


def _sentences(character: Character, held: Held, parts: list[Entry]) -> tuple[str, ...]:
    entry = held.entry
    if entry.unapplied or not is_from_outside(character, entry):
        return entry.unapplied
    from nimblebuilder.rules.unapplied import Kin, unapplied_in  # built-in entries never need it

    givers = tuple(above.entry for above in [*held.lineage][1:3] if above.entry.kind in (Kind.ANCESTRY, Kind.TALENT))
    effects = () if entry.woken and not entry.woken.relies_on else tuple(filter(entry.starts, character.effects))
    return unapplied_in(entry, Kin(tuple(parts), givers, effects), character.catalog)
