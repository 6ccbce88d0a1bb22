"""Other tools' JSON, read without trust."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

_NUMBER = re.compile(r"[-+]?\d{1,12}(\.\d+)?", re.ASCII)


class Node:
    """A part of the file. Whatever is missing, or of the wrong type, reads as empty. Keys are in lower case."""

    def __init__(self, value: Any = None) -> None:
        self.value = value

    @cached_property
    def fields(self) -> dict[str, Node]:
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return {key.strip().lower(): Node(child) for key, child in pairs}

    def __getitem__(self, path: str) -> Node:
        step, _, rest = path.partition(".")
        child = self.fields.get(step, _NOTHING)
        return child[rest] if rest else child

    def __iter__(self) -> Iterator[Node]:
        """A list and an object keyed by id are the same thing here."""
        return map(Node, self.value) if isinstance(self.value, list) else iter(self.fields.values())

    def __bool__(self) -> bool:
        return bool(self.value) and self.word not in ("false", "0")

    @property
    def text(self) -> str:
        return str(self.value).strip() if type(self.value) in (str, int, float) else ""

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def amount(self) -> float | None:
        """Its value as a number, or None if it is null or no number."""
        return float(self.text) if _NUMBER.fullmatch(self.text) else None

    @property
    def number(self) -> int:
        """Its value as a whole number. What is null or missing is 0; `whole` tells those apart."""
        return int(self.amount or 0)

    @property
    def whole(self) -> int | None:
        """None where there is no number, which 0 is not."""
        return None if self.amount is None else self.number

    @property
    def words(self) -> list[str]:
        """A set, written as a list or as an object of switches."""
        return [key for key, on in self.fields.items() if on] or [child.word for child in self if child.word]

    def one_of(self, words: Sequence[str]) -> str:
        """The word that it numbers, counting from 1."""
        return words[self.number - 1] if 1 <= self.number <= len(words) else ""


_NOTHING = Node()
