"""What may follow from the latest step: dice to add to a hit, or healing to keep for oneself."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.play import effects, using
from nimblebuilder.play.rolls import HEALING, TO_HIT, Roller, roll_added
from nimblebuilder.play.table import Note, Table


def healing_rolled(table: Table) -> int:
    """It may have been for someone else, so it is only offered."""
    note = table.log[-1] if table.log else None
    return sum(max(0, roll.total) for roll in note.rolls if roll.label == HEALING) if note and note.use else 0


def last_hit(table: Table) -> Note | None:
    """The latest note, if it is of an attack that may have hit."""
    note = table.log[-1] if table.log else None
    attacked = note and note.use and Tag.ATTACK_ROLL in note.use.tags
    return note if note and attacked and any(roll.outcome != "miss" for roll in note.rolls) else None


def additions(table: Table) -> list[tuple[str, Dice]]:
    """Those on the attack's row that cost nothing. What has a use or an effect of its own goes by that."""
    note, character = last_hit(table), table.character
    if not (note and note.use and note.use.additions):
        return []
    costly = {use.belongs_to.key for use in using.usable(character) if use.action or Tag.ATTACK_ROLL not in use.tags}
    switched = {starter for effect in effects.own_effects(character) for starter in effect.switch.started_by}
    found = []
    for entry, shown in note.use.additions:
        dice = re.match(r"\+(\d*d\d+(?:\+\d+)?|\d+)(?!\w)", shown.text)
        free = entry.key not in costly and entry.id not in switched
        concentrated_on = entry.kind == Kind.SPELL and table.concentration is entry
        if dice and shown.ready and (free or concentrated_on) and all(roll.label != shown.label for roll in note.rolls):
            with suppress(DiceError):
                found.append((shown.label, parse_dice(dice[1])))
    return found


def add_to_hit(table: Table, name: str, dice: Dice, roller: Roller) -> Table:
    return table.adding(rolls=(roll_added(table.character, name, dice, roller, using.hit_critically(table)),))


def latest(table: Table) -> Note | None:
    """The latest note. What was added to a hit is shown with the hit."""
    *earlier, last = table.log[-2:] or (None,)
    hit = earlier[0] if earlier else None
    if not (
        last and last.use and Tag.AFTER_HIT in last.use.tags and hit and hit.use and Tag.ATTACK_ROLL in hit.use.tags
    ):
        return last
    rolls = (*hit.rolls, *(replace(roll, label=last.title) for roll in last.rolls))
    damage = sum(max(0, roll.total) for roll in rolls if roll.label != TO_HIT)
    is_one_sum = sum(roll.label == TO_HIT for roll in rolls) == 1
    return Note(
        f"{hit.title} + {last.title}",
        (*([f"{damage} damage in all."] if is_one_sum else []), *last.lines),
        rolls,
        last.use,
    )
