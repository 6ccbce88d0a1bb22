"""How long something takes, how long it lasts, and when it comes back. Words that name no value stay as written."""

from __future__ import annotations

import re
from enum import StrEnum

from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.notation.text import fold


class Unit(StrEnum):
    """A unit of game time."""

    ROUND = "round"
    MINUTE = "minute"
    HOUR = "hour"
    DAY = "day"


_UNITS = {**{unit.value: unit for unit in Unit}, "min": Unit.MINUTE, "h": Unit.HOUR, "hr": Unit.HOUR}
_SHORT_UNITS = {Unit.MINUTE: "min", Unit.HOUR: "h"}
_SECONDS = {Unit.ROUND: 6, Unit.MINUTE: 60, Unit.HOUR: 3600, Unit.DAY: 86_400}


class Duration:
    """How long something lasts. `seconds` is None for words such as "until dispelled"."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.seconds: int | None = None
        if held := re.fullmatch(r"concentration[,;]? \(?(?:up to )?([^()]+)\)?", self.text, re.IGNORECASE):
            self.text = held[1]
        self.concentration = bool(held)
        span = re.fullmatch(r"(\d{1,6}|an?|one) ?([a-z]+?)s?\.?", self.text.lower(), re.ASCII)
        if fold(self.text) in ("instant", "instantaneous"):
            self.text, self.seconds = "instant", 0
        elif span and (unit := _UNITS.get(span[2])):
            count = int(span[1]) if span[1].isdecimal() else 1
            self.seconds = count * _SECONDS[unit]
            self.text = f"{count} {_SHORT_UNITS.get(unit, unit if count == 1 else f'{unit}s')}"

    def __str__(self) -> str:
        return self.text


class ActionType(StrEnum):
    """The part of a turn that something takes."""

    ATTACK = "attack-action"
    ACTION = "action"
    BONUS = "bonus-action"
    REACTION = "reaction"
    FREE = "free"
    MOVE = "move"


_ACTION_TYPES = {
    **{known.value: known for known in ActionType},
    "bonus": ActionType.BONUS,
    "magic-action": ActionType.ACTION,
    "free-action": ActionType.FREE,
    "no-action": ActionType.FREE,
}


class Takes:
    """Either a `type` of action, or None and perhaps a `time`. `trigger` is what a book adds after the comma."""

    def __init__(self, text: str) -> None:
        head, _, trigger = text.partition(",")
        head, rituals = re.subn(r" or ritual$", "", " ".join(head.lower().split()))
        self.ritual = bool(rituals)
        self.type = _ACTION_TYPES.get(re.sub(r"^(1|one|an?)-", "", fold(head)))
        self.trigger = trigger.strip() if self.type else ""
        as_written = head if rituals else text.strip()
        self.text: str = self.type.value if self.type else as_written
        self.time = None if self.type else Duration(self.text)
        self.tag = fold(self.text)

    def __str__(self) -> str:
        return self.text


class Period(StrEnum):
    """When limited uses come back."""

    TURN = "turn"
    SHORT_REST = "short-rest"
    LONG_REST = "long-rest"
    REST = "rest"
    DAY = "day"
    DAWN = "dawn"
    DUSK = "dusk"
    NEVER = "no recharge"


_PERIODS = {
    **{fold(period): period for period in Period},
    "short-or-long-rest": Period.SHORT_REST,
    "short-rest-or-long-rest": Period.SHORT_REST,
    "daily": Period.DAY,
    "never": Period.NEVER,
}


class Recharge:
    """Uses come back each `period`, or `after` a time: all of them, or as many as `regains` rolls.

    With "recharge 5–6" they come back when a d6 at the start of a turn shows `on_roll` or more, and after any rest.
    """

    def __init__(self, text: str) -> None:
        main, _, also = (part.strip() for part in text.lower().partition(";"))
        counted = re.fullmatch(r"(\d[\dd +-]*) (?:charges? )?((?:daily )?(?:at|each|per) .+)", main, re.ASCII)
        self.regains = _dice(counted[1]) if counted else None
        when = fold(counted[2] if counted and self.regains else main)
        self.period = _PERIODS.get(re.sub(r"^((daily|at|each|per|after|an?|1)-)+", "", when))
        self.after = time if not self.period and (time := Duration(main)).seconds else None
        rolled = re.fullmatch(r"recharge ([1-6])(?: ?[-–] ?6)?", main)
        self.on_roll = int(rolled[1]) if rolled else 0
        self.on_short_rest = 1 if re.fullmatch(r"(one|1)-(a|per|on-a)-short-rest", fold(also)) else 0
        self.text: str = self.period.value if self.period and not (counted or also) else text.strip()

    def __str__(self) -> str:
        return self.text


def _dice(text: str) -> Dice | None:
    try:
        return parse_dice(text)
    except DiceError:
        return None
