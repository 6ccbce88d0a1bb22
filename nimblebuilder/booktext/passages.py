"""What the readers of single sentences take and give."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nimblebuilder.booktext.topics import Topic
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.rules import RuleDraft


@dataclass(frozen=True)
class Benefit:
    """The rules that some `words` of a sentence mean."""

    topic: Topic
    words: str
    rules: list[RuleDraft]


@dataclass(frozen=True)
class Passage:
    """A sentence, with the whole `text` of its feature and the import that it is read for."""

    sentence: str
    text: str
    batch: ImportBatch

    @property
    def known(self) -> BuiltInIndex:
        return self.batch.known


@dataclass(frozen=True)
class BenefitReader:
    """The reader of one kind of benefit.

    `read` is tried on sentences that have the `clue`. Most readers are only for what `always` holds.
    """

    clue: str
    read: Callable[[Passage], Iterator[Benefit]]
    always: bool = True
