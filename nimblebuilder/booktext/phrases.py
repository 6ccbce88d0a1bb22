"""Patterns that are quick to rule out. A library has some 50,000 sentences, and most match nothing."""

from __future__ import annotations

import re


class Phrase:
    """A pattern for text in lower case. It is tried only on text that has one of the `clues`, which spaces divide."""

    def __init__(self, pattern: str, clues: str) -> None:
        self._pattern, self._clues = re.compile(pattern), clues.split()

    def is_in(self, lower: str) -> bool:
        for clue in self._clues:
            if clue in lower:
                return self._pattern.search(lower) is not None
        return False
