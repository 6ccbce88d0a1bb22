"""Hit points: the rolls that the file records or implies."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder import editing
from nimblebuilder.exchange.foreign.character import HIGHEST_ROLL
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.differences import plainly
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.words import Stat


def settle(work: Reconstruction) -> None:
    """Afterwards the file's own total is among its stated numbers, or among its floors."""
    foreign, character = work.foreign, plainly(work.build, work)
    dice = [character.hit_die(level) for level in character.levels]
    if not dice:
        return
    usual = [dice[0], *(die // 2 + 1 for die in dice[1:])]
    marks = [mark for klass in foreign.classes for mark in [*klass.rolls, *[None] * klass.levels][: klass.levels]]
    theirs = [
        die if mark == HIGHEST_ROLL else mark or fixed for mark, die, fixed in zip(marks, dice, usual, strict=False)
    ]
    rolls = [dice[0], *(max(1, min(die, roll)) for die, roll in zip(dice[1:], theirs[1:], strict=True))]
    modifier = character.stats.get(vocabulary().hit_point_ability)
    if foreign.rolled_total is not None:
        foreign.stated.setdefault(Stat.HP, foreign.rolled_total + modifier * len(dice) + foreign.hp_bonus)
    if Stat.HP not in foreign.stated:
        foreign.at_least[Stat.HP] = sum(max(1, min(999, roll) + modifier) for roll in theirs) + foreign.hp_bonus
    elif rolls == usual and (gap := foreign.stated[Stat.HP] - character.stats.get(Stat.HP)):
        rolls = _spread(gap, usual, dice) or usual
        if rolls != usual:
            total = foreign.stated[Stat.HP]
            work.report.notes.append(
                f"The file has {total} hit points but not each level's roll, so the rolls are spread evenly."
            )
    if rolls != usual:
        for index, roll in enumerate(rolls[1:], 1):
            work.build = editing.set_roll(work.build, index, roll)
        work.build = replace(work.build, hit_points="typed")


def _spread(gap: int, usual: list[int], dice: list[int]) -> list[int] | None:
    """Rolls that make up the gap, or None if no dice could have."""
    rolls = [*usual]
    step = 1 if gap > 0 else -1
    for _ in range(abs(gap)):
        movable = [n for n in range(1, len(rolls)) if 1 <= rolls[n] + step <= dice[n]]
        if not movable:
            return None
        rolls[min(movable, key=lambda n: abs(rolls[n] - usual[n]))] += step
    return rolls
