"""Names and lists, as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

_GAPS = re.compile(r"[\W_]+")


def fold(name: str) -> str:
    """A name or id with letter case, accents, spacing and punctuation ironed out."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return _GAPS.sub("-", name.casefold().replace("'", "").replace("’", "")).strip("-")


def squashed(name: str) -> str:
    return fold(name).replace("-", "")


def listed(names: Sequence[object], word: str = "and") -> str:
    *rest, last = map(str, names or [""])
    return f"{', '.join(rest)} {word} {last}" if rest else last


def numbered(name: str, number: int, gap: str = " ") -> str:
    """The first of a name has no number."""
    return f"{name}{gap}{number}" if number > 1 else name


def is_blank(text: str) -> bool:
    """True if nothing of it would show: it holds only spaces, marks, and zero-width or filler characters."""
    return all(unicodedata.category(c)[0] in "CZM" or c in "\u115f\u1160\u2800\u3164\uffa0" for c in text)


def cut_to(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def says_half_damage(text: str) -> bool:
    """Half of a speed, or half cover, is another half."""
    return bool(re.search(r"(?i)\bhalf\b(?! (?:your|its|their|cover|speed))", text))
