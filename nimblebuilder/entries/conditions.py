"""Build `when` formulas. What is known at import is a bool, and folds away."""

from __future__ import annotations

import re
from collections.abc import Iterable

Condition = bool | str

_HAS = re.compile(r"has\(([^()]*)\)")


def _outside_brackets(formula: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)", "", formula)) != formula:
        formula = shorter
    return formula


def has(*ids: str) -> Condition:
    """Any of them."""
    return f"has({', '.join(map(repr, dict.fromkeys(ids)))})" if ids else False


def all_of(parts: Iterable[Condition]) -> Condition:
    """A condition that all the parts hold. True if there are no parts."""
    wanted = [part for part in dict.fromkeys(parts) if part is not True]
    if not wanted:
        return True
    if any(part is False for part in wanted):
        return False
    if len(wanted) == 1:
        return wanted[0]
    return " and ".join(f"({part})" if " or " in _outside_brackets(part) else part for part in map(str, wanted))


def any_of(parts: Iterable[Condition]) -> Condition:
    """A condition that some part holds.

    False if there are no parts. All that ask whether an entry is held become one `has(…)`.
    """
    wanted = [part for part in dict.fromkeys(parts) if part is not False]
    if not wanted:
        return False
    if any(part is True for part in wanted):
        return True
    held = [found[1] for part in wanted if (found := _HAS.fullmatch(str(part)))]
    others = [part for part in map(str, wanted) if not _HAS.fullmatch(part)]
    return " or ".join([*([f"has({', '.join(held)})"] if held else []), *others])


def negated(part: Condition) -> Condition:
    if isinstance(part, bool):
        return not part
    if re.search(" (?:and|or) ", _outside_brackets(part)):
        return f"not ({part})"
    return part.removeprefix("not ") if part.startswith("not ") else f"not {part}"
