"""Dice notation: `2d6+3`, `1d4+2d6-1`, or a plain number."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

MAX_DICE = 100
MAX_SIDES = 100
MAX_FLAT = 10_000

_TERM = r"(\d{0,9})d(\d{1,9})|(\d{1,9})"


class DiceError(ValueError):
    """The text is not dice. The message says how to write them."""


@dataclass(frozen=True)
class Dice:
    """Some dice and a number to add.

    `groups` are (count, sides). The first group holds the Primary Die. The `less` groups are taken away.
    """

    groups: tuple[tuple[int, int], ...] = ()
    flat: int = 0
    less: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        dice = "+".join(f"{count}d{sides}" for count, sides in self.groups)
        less = "".join(f"-{count}d{sides}" for count, sides in self.less)
        if not dice:
            return f"{max(0, self.flat)}{less}"
        return f"{dice}{self.flat:+d}{less}" if self.flat else dice + less

    @property
    def as_added(self) -> str:
        """As it stands after another number: "+1d4", or nothing."""
        terms = [f"+{count}d{sides}" for count, sides in self.groups] + [f"{self.flat:+d}" if self.flat else ""]
        return "".join(terms + [f"-{count}d{sides}" for count, sides in self.less])

    def all_added(self) -> Dice:
        """Dice with the same odds and no `less`: taking a d4 away is as adding a d4 and taking 5."""
        return Dice(self.groups + self.less, self.flat - sum(count * (sides + 1) for count, sides in self.less))

    @property
    def lowest(self) -> int:
        return sum(count for count, _ in self.groups) + self.flat - sum(count * sides for count, sides in self.less)

    @property
    def highest(self) -> int:
        return sum(count * sides for count, sides in self.groups) + self.flat - sum(count for count, _ in self.less)

    def times(self, count: int) -> Dice:
        return Dice(tuple((number * count, sides) for number, sides in self.groups if count), self.flat * count)

    def with_more(self, other: Dice) -> Dice:
        """More of the dice that it has already. If the other has any that it lacks, it stays as it is."""
        more = {sides: count for count, sides in other.groups}
        groups = tuple((count + more.pop(sides, 0), sides) for count, sides in self.groups)
        return self if more else Dice(groups, self.flat + other.flat, self.less)

    def beyond(self, fewer: Dice) -> Dice:
        """What this has that the other, which is a part of it, lacks."""
        more = Counter(self.groups) - Counter(fewer.groups)
        return Dice(tuple(more.elements()), self.flat - fewer.flat)

    def __add__(self, other: Dice) -> Dice:
        return Dice(self.groups + other.groups, self.flat + other.flat, self.less + other.less)


@lru_cache(maxsize=4096)
def parse_dice(text: str) -> Dice:
    """Read dice such as "2d6+3". Raises `DiceError` for anything else, or past the limits."""
    plain = re.sub(r"\s*([-+d])\s*", r"\1", text.strip().lower().replace("−", "-")) if len(text) <= 200 else ""
    if not re.fullmatch(rf"[-+]?(?:{_TERM})(?:[-+](?:{_TERM}))*", plain, re.ASCII):
        raise DiceError(f'"{text[:40]}" is not dice. Write them like 1d8+3 or 1d4+2d6+3')
    groups, flat = [], 0
    for sign, count, sides, number in re.findall(rf"([-+]?)(?:{_TERM})", plain):
        if number:
            flat += int(sign + number)
        elif sign == "-":
            raise DiceError(f'"{text}" subtracts dice; only plain numbers can be subtracted')
        else:
            groups.append((int(count or 1), int(sides)))
    if any(count < 1 for count, _ in groups):
        raise DiceError(f'"{text}" rolls no dice; roll at least one')
    if any(not 2 <= sides <= MAX_SIDES for _, sides in groups):
        raise DiceError(f'"{text}": a die needs from 2 to {MAX_SIDES} sides')
    if sum(count for count, _ in groups) > MAX_DICE:
        raise DiceError(f'"{text}" rolls more than the limit of {MAX_DICE} dice')
    if abs(flat) > MAX_FLAT:
        raise DiceError(f'"{text}" adds more than the limit of {MAX_FLAT:,}')
    return Dice(tuple(groups), flat)


@lru_cache(maxsize=4096)
def with_braces(text: str) -> str:
    """The template that "2d8 + WIS" stands for: "2d8+{WIS}"."""
    if "{" in text or not re.search(r"(?i)(?<![a-z])d\d", text):
        return text

    def braced(found: re.Match[str]) -> str:
        return f"+{{{'' if found[1] == '+' else '-'}{found[2].strip()}}}"

    return re.sub(r"(?i) ?([-+−]) ?(?!d\d)([a-z][\w ]*)", braced, text)


_AMOUNT = r"(?:\d+|\{[^{}]*\})"
_ADDED = re.compile(rf"\+({_AMOUNT}?d{_AMOUNT}(?:\+{_AMOUNT})?|{_AMOUNT})(?!\w)")


def added_dice(template: str) -> str | None:
    """The dice that a line on an attack adds, if it is written as "+2d6" or "+{bonus} fire"."""
    return found[1] if (found := _ADDED.match(template)) else None
