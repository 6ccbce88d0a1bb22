"""The parts of a use's row that attacks, actions, spells and cards all word alike."""

from __future__ import annotations

from nimblebuilder.model.words import CORE_KINDS, Tag, UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.sheet.content.blocks import Cell, note, signed, strong
from nimblebuilder.snapshot.uses import UseFacts


def key_of(use: UseFacts) -> str:
    """The key by which the player pins or hides it."""
    return use.key if use.entry.kind in CORE_KINDS else use.entry.key


def spends_of(use: UseFacts) -> Cell:
    return (note(f"({use.spends})"),) if use.spends else ()


def trigger_of(use: UseFacts) -> Cell:
    return (note(f"({use.takes.trigger})"),) if use.takes.trigger else ()


def roll_of(use: UseFacts) -> str:
    """The attack roll, the save, or both."""
    rolls = []
    if Tag.ATTACK_ROLL in use.tags:
        rolls.append("Attack" if use.to_hit is None else f"{signed(use.to_hit)} to hit")
    if use.save and use.save.dc:
        rolls.append(f"{use.save.label}\u00a0{use.save.dc}{use.mark(UseStat.DC)}")
    return ", ".join(rolls)


def range_and_duration(use: UseFacts) -> str:
    """Its range, and how long a spell lasts."""
    duration = use.entry.spell.duration
    return " · ".join(filter(None, [use.range, str(duration) if duration and duration.seconds != 0 else ""]))


def included_in(use: UseFacts) -> str:
    return f"includes {listed(use.includes)}" if use.includes else ""


def dice_unsaid(use: UseFacts, text: str) -> Cell:
    """The damage and healing that the text does not give."""
    said, words = text.replace(" + ", "+"), []
    if use.damage and str(use.damage) not in said:
        words.append(f"{use.damage} {use.damage_type or 'damage'}.")
    if use.heal and str(use.heal) not in said:
        words.append(f"Heals {use.heal}.")
    return (strong(" ".join(words)),) if words else ()
