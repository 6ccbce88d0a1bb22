"""The parts of a use's row that attacks, actions, spells and cards all word alike."""

from __future__ import annotations

import re

from nimblebuilder.model.words import CORE_KINDS, Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.text import listed
from nimblebuilder.sheet.content.blocks import Cell, cell, note, signed, strong
from nimblebuilder.sheet.content.rows import as_an_opening, line
from nimblebuilder.snapshot.uses import UseFacts


def key_of(use: UseFacts) -> str:
    """The key by which the player pins or hides it."""
    return use.key if use.entry.kind in CORE_KINDS else use.entry.key


def spends_of(use: UseFacts) -> Cell:
    return (note(f"({use.spends})"),) if use.spends else ()


def trigger_of(use: UseFacts, text: str = "") -> Cell:
    """Unless the `text` beside it has it already."""
    trigger = use.takes.trigger.removeprefix("which you take ")
    return (note(f"({trigger})"),) if trigger and trigger[:25].lower() not in text.lower() else ()


def roll_of(use: UseFacts) -> str:
    """The attack roll, the save, or both."""
    rolls = []
    if Tag.ATTACK_ROLL in use.tags:
        rolls.append("Attack" if use.to_hit is None else f"{signed(use.to_hit)} to hit")
    if save := save_of(use):
        rolls.append(save)
    return ", ".join(rolls)


def duration_of(use: UseFacts) -> str:
    duration = use.entry.spell.duration
    return str(duration) if duration and duration.seconds != 0 else ""


def range_and_duration(use: UseFacts) -> str:
    return " · ".join(filter(None, [use.range, duration_of(use)]))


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


def roll_cell(use: UseFacts) -> Cell:
    """The column of saves and bonuses to hit. It has room for one: a save that follows an attack ends the text."""
    if Tag.ATTACK_ROLL in use.tags:
        return cell("attack" if use.to_hit is None else strong(signed(use.to_hit) + use.mark(UseStat.TO_HIT)))
    return cell(strong(save_of(use)))


def save_of(use: UseFacts) -> str:
    return f"{use.save.label}\u00a0{use.save.dc}{use.mark(UseStat.DC)}" if use.save and use.save.dc else ""


def dice_cell(use: UseFacts, text: str) -> Cell:
    """The damage and healing that the text does not give, as a row's columns have them."""
    said = text.replace(" + ", "+")
    spans: Cell = ()
    if use.damage and not _names(said, use.damage):
        times = f"\u00a0×{use.strikes}" if use.strikes > 1 else ""
        spans += cell(strong(f"{use.damage}\u00a0{use.damage_type or 'damage'}{times}".replace("-", "−")))
    if use.heal and not _names(said, use.heal):
        spans += cell(strong(f"heal\u00a0{use.heal}".replace("-", "−")))
    return spans


def _names(text: str, dice: Dice) -> bool:
    return re.search(rf"(?<![\dd]){re.escape(str(dice))}(?![\d+d]| ft)", text) is not None


def effect_cell(use: UseFacts, text: str, key: str) -> Cell:
    """Its trigger, its dice, and then the text, which reads on from them."""
    lead = (*spends_of(use), *trigger_of(use, text), *dice_cell(use, text))
    later_save = cell(strong(save_of(use) if Tag.ATTACK_ROLL in use.tags else ""))
    return (*lead, *line(text if dice_cell(use, text) else as_an_opening(text), key), *later_save)
