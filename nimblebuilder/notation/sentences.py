"""Split text into sentences, and keep whole ones."""

from __future__ import annotations

import re

LONGEST_SENTENCE = 420

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bvs\.)(?<!\be\.g\.)\s+(?=[A-Z“\"({])|(?<=\.[)”\"])\s+(?=[A-Z])")
_DICE = re.compile(r"\dd\d|\{damage\}|\{heal\}")


def sentences(text: str) -> list[str]:
    return [part.strip() for line in text.splitlines() for part in _SENTENCE_END.split(line) if part.strip()]


def is_heading(part: str) -> bool:
    """Such as "Punch and Grab.", which opens a paragraph."""
    words = part.split()
    return len(words) < 6 and part[-1] == "." and all(word[0].isupper() or len(word) < 4 for word in words)


def fitting(parts: list[str], room: int) -> list[str]:
    """The sentences that fit in so many characters.

    From the start, for as long as they fit. The first dice, and the save before them, are always among them.
    """
    parts = [part for part in parts if len(part) <= LONGEST_SENTENCE]
    needed = [n for n, part in enumerate(parts[:6]) if _DICE.search(part)][:1]
    if needed and needed[0] and re.search(r"\bsave\b|spell attack", parts[needed[0] - 1]):
        needed.append(needed[0] - 1)
    room -= sum(len(parts[n]) + 1 for n in needed)
    for n, part in enumerate(parts):
        if n not in needed:
            if len(part) > room and needed:
                break
            needed.append(n)
            room -= len(part) + 1
    is_cut = len(needed) < len(parts)
    while needed and (parts[max(needed)].endswith(":") or (is_cut and is_heading(parts[max(needed)]))):
        needed.remove(max(needed))
    return [parts[n] for n in sorted(needed)]
