"""JSON with <slots> in its strings: filling it in, and finding what it was filled with.

A string that is one slot takes that value, whatever its type. `<slot:stat>` has underscores for hyphens. A part in
[brackets] is left out if a slot in it is empty, and so is any other string, field or item with an empty slot.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from nimblebuilder.notation.formula import stat_name

_SLOT = re.compile(r"<(\w+)(:stat)?>")
_OPTIONAL = re.compile(r"\[([^\[\]]*<\w[^\[\]]*)\]")


def _as_number(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?\d{1,9}", text, re.ASCII) else text


def fill_text(template: str, values: Mapping[str, Any]) -> str | None:
    def is_filled(text: str) -> bool:
        return all(values.get(name) is not None for name, _ in _SLOT.findall(text))

    def value_of(found: re.Match[str]) -> str:
        return stat_name(str(values[found[1]])) if found[2] else str(values[found[1]])

    text = _OPTIONAL.sub(lambda found: found[1] if is_filled(found[1]) else "", template)
    return _SLOT.sub(value_of, text) if is_filled(text) else None


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    match template:
        case dict():
            return {key: made for key, part in template.items() if (made := fill(part, values)) is not None}
        case list():
            return [made for part in template if (made := fill(part, values)) is not None]
        case str() if (whole := _SLOT.fullmatch(template)) and not whole[2]:
            return values.get(whole[1])
        case str() if _SLOT.search(template):
            text = fill_text(template, values)
            return text and _as_number(text)
    return template


def _pattern(template: str, pattern_of: Callable[[str], str], named: set[str]) -> str:
    pattern = ""
    for number, part in enumerate(_OPTIONAL.split(template)):
        inner, at = "", 0
        for slot in _SLOT.finditer(part):
            is_first = slot[1] not in named and not slot[2]
            inner += re.escape(part[at : slot.start()])
            inner += f"(?P<{slot[1]}>{pattern_of(slot[1])})" if is_first else ".+?"
            named.update([slot[1]] if is_first else [])
            at = slot.end()
        inner += re.escape(part[at:])
        pattern += f"(?:{inner})?" if number % 2 else inner
    return pattern


def guess_values(template: Any, made: Any, pattern_of: Callable[[str], str], found: dict[str, Any]) -> None:
    """Puts in `found` what stands where each slot does. Only filling the template again shows whether they fit."""
    if isinstance(template, dict) and isinstance(made, dict):
        for key in (key for key in template if key in made):
            guess_values(template[key], made[key], pattern_of, found)
    elif isinstance(template, list) and isinstance(made, list):
        for part, item in zip(template, made, strict=False):
            guess_values(part, item, pattern_of, found)
    elif isinstance(template, str) and (whole := _SLOT.fullmatch(template)) and not whole[2]:
        found[whole[1]] = made
    elif isinstance(template, str) and _SLOT.search(template) and len(str(made)) < 500:
        match = re.fullmatch(_pattern(template, pattern_of, set()), str(made))
        if match:
            for name, text in match.groupdict().items():
                if text is not None:
                    found.setdefault(name, _as_number(text))
