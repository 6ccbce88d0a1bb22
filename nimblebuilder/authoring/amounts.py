"""Amounts and dice as they are picked, and the formulas that stand for them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from nimblebuilder.model.words import Local
from nimblebuilder.notation.dice import with_braces

Steps = tuple[tuple[int, int], ...]  # from each level on, a value
_NUMBER = r"\d{1,6}"


@dataclass(frozen=True)
class PickedAmount:
    """A number; a `base`, such as "proficiency", `plus` a number; or `steps` by the level that `base` names."""

    base: str = ""
    plus: int = 0
    steps: Steps = ()

    def written(self, at_least: int = 0) -> int | str:
        if self.steps:
            return f"step({self.base}, {', '.join(f'{level}, {value}' for level, value in self.steps)})"
        if not self.base:
            return self.plus
        text = f"{self.base} {'+' if self.plus > 0 else '-'} {abs(self.plus)}" if self.plus else self.base
        return f"max({at_least}, {text})" if at_least > 0 else text


def read_amount(written: Any, bases: Collection[str], at_least: int = 0) -> PickedAmount | None:
    """An amount as the pickers would set it. None if it cannot be picked."""
    if type(written) is int:
        return PickedAmount(plus=written)
    if not isinstance(written, str):
        return None
    text = written.strip().lower()
    if floored := re.fullmatch(rf"max\({at_least}, (.*)\)", text):
        text = floored[1]
    if table := re.fullmatch(rf"step\(({Local.LEVEL}|{Local.CLASS_LEVEL})((?:, {_NUMBER}, {_NUMBER})+)\)", text):
        numbers = [int(number) for number in table[2].split(",")[1:]]
        return PickedAmount(table[1], steps=tuple(zip(numbers[::2], numbers[1::2], strict=True)))
    if re.fullmatch(rf"-?{_NUMBER}", text):
        return PickedAmount(plus=int(text))
    parts = re.fullmatch(rf"(?:({_NUMBER}) \+ )?(.+?)(?: ([-+]) ({_NUMBER}))?", text)
    if not parts or parts[2] not in bases:
        return None
    return PickedAmount(parts[2], int(parts[1] or 0) + (int(parts[3] + parts[4]) if parts[4] else 0))


def read_count(written: Any) -> PickedAmount | None:
    """A choice's count holds what each level adds, and is picked as totals."""
    if isinstance(written, dict) and all(str(level).isdecimal() and type(n) is int for level, n in written.items()):
        levels = sorted(written, key=int)
        totals = accumulate(written[level] for level in levels)
        return (
            PickedAmount(Local.CLASS_LEVEL, steps=tuple(zip(map(int, levels), totals, strict=True))) if levels else None
        )
    return PickedAmount(plus=written) if type(written) is int else None


def written_count(amount: PickedAmount) -> int | str | dict[str, int]:
    if not amount.steps:
        return amount.written(at_least=1)
    return {str(level): max(0, total - before) for (_, before), (level, total) in pairwise(((0, 0), *amount.steps))}


@dataclass(frozen=True)
class PickedDice:
    """So many dice, with a bonus. With no `sides`, it is the bonus alone."""

    count: PickedAmount = PickedAmount(plus=1)
    sides: int = 0
    bonus: PickedAmount = PickedAmount()

    def written(self) -> int | str:
        count, bonus = self.count.written(), self.bonus.written()
        if not self.sides:
            return bonus if isinstance(bonus, int) else f"{{{bonus}}}"
        dice = f"{count}d{self.sides}" if isinstance(count, int) else f"{{{count}}}d{self.sides}"
        if isinstance(bonus, str):
            return f"{dice}+{{{bonus}}}"
        return f"{dice}{bonus:+d}" if bonus else dice


def read_roll(written: Any, counts: Collection[str], bonuses: Collection[str]) -> PickedDice | None:
    part = rf"({_NUMBER}|\{{[^{{}}]+\}})"
    found = re.fullmatch(rf"(?:{part}?d({_NUMBER}))?(?: ?([-+]?) ?{part})?", with_braces(str(written)).lower())
    if not found or not found[0] or (found[3] == "-" and not found[4].isdecimal()):
        return None
    count = read_amount((found[1] or "1").strip("{}"), counts)
    bonus = read_amount(("-" if found[3] == "-" else "") + (found[4] or "0").strip("{}"), bonuses)
    return PickedDice(count, int(found[2] or 0), bonus) if count and bonus else None
