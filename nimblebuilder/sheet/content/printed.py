"""What has been printed so far, so that each thing is printed once."""

from __future__ import annotations

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag, UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Carried
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Cell, note, signed, strong
from nimblebuilder.sheet.content.costs import tracker


class Contents:
    """`trackers` holds the limited uses that no row has shown yet."""

    def __init__(self, character: Character, blank: bool = False) -> None:
        self.character, self.blank = character, blank
        self.trackers = {resource.key: resource for resource in character.resources}
        self.uses: set[Use] = set()
        self.entries: set[str] = set()

    def boxes(self, entry: Entry, *names: str) -> Cell:
        resource = self.character.resource_of(entry, *names)
        return (
            tracker(self.character, self.trackers.pop(resource.key))
            if resource and resource.key in self.trackers
            else ()
        )

    def take(self, use: Use) -> Cell:
        """Note that the use has its row, and give what ends the row: its boxes, and how an item is carried."""
        entry, state = use.belongs_to, ""
        self.uses.add(use)
        if use.held.how.charges is not None and not use.action:
            return self.boxes(use.held.giver, use.written_name)
        if entry.kind != Kind.SPELL and entry.name in (use.name, use.written_name) and entry.key not in self.entries:
            self.entries.add(entry.key)
            if item := self.character.carried(entry):
                count = f"{item.quantity}\u00a0carried" if item.quantity > 1 else ""
                state = ", ".join(filter(None, [count, state_of(item)]))
        return (*([note(f"({state})")] if state else []), *self.boxes(entry, use.name, use.written_name))

    def number(self, stat: str, sign: bool = False) -> str:
        """An asterisk marks a number that the player has overridden."""
        value = self.character.stats.get(stat)
        mark = "*" if stat in self.character.build.overrides else ""
        return "" if self.blank else f"{signed(value) if sign else value}{mark}"


def state_of(item: Carried) -> str:
    if item.attuned or item.dormant:
        return "attuned" if item.attuned else "not attuned"
    return "" if item.equipped or not (item.entry.gear.slot or item.entry.has_rules) else "stowed"


def key_of(use: Use) -> str:
    """The key by which the player pins or hides it."""
    return use.key if use.entry.kind in CORE_KINDS else use.entry.key


def spends_of(use: Use) -> Cell:
    return (note(f"({use.spends})"),) if use.spends else ()


def trigger_of(use: Use) -> Cell:
    return (note(f"({use.takes.trigger})"),) if use.takes.trigger else ()


def roll_of(character: Character, use: Use) -> str:
    """The attack roll, the save, or both."""
    rolls = []
    if Tag.ATTACK_ROLL in use.tags:
        rolls.append("Attack" if use.to_hit is None else f"{signed(use.to_hit)} to hit")
    if use.effect.save and (dc := use.find(UseStat.DC)):
        rolls.append(f"{character.stats.label(use.effect.save)}\u00a0{dc}{use.mark(UseStat.DC)}")
    return ", ".join(rolls)


def included_in(use: Use) -> str:
    return f"includes {listed(use.included)}" if use.included else ""


def dice_unsaid(use: Use, text: str) -> Cell:
    """The damage and healing that the text does not give."""
    said, words = text.replace(" + ", "+"), []
    if use.damage and str(use.damage) not in said:
        words.append(f"{use.damage} {use.damage_type or 'damage'}.")
    if use.heal and str(use.heal) not in said:
        words.append(f"Heals {use.heal}.")
    return (strong(" ".join(words)),) if words else ()
