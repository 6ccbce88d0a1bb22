"""What every format of books and homebrew has to provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.sources import Source
from nimblebuilder.files import decoded
from nimblebuilder.model.entry import Book


@dataclass
class ContentFile:
    """One file of an import. `book` is the book that its entries are from, unless they name their own."""

    source: Source
    raw: bytes
    book: Book

    def ends_with(self, *suffixes: str) -> bool:
        return self.source.name.lower().endswith(suffixes)

    @cached_property
    def text(self) -> str:
        return decoded(self.raw, self.source.name)


class ContentReader(ABC):
    """Reads one format's files into an import. One is made for each import."""

    def __init__(self, batch: ImportBatch) -> None:
        self.batch = batch

    @abstractmethod
    def recognizes(self, file: ContentFile) -> bool:
        """Whether the file is in this format, by what it holds or else by its name."""

    @abstractmethod
    def read(self, file: ContentFile) -> None:
        """Raises `InputError` for a file that cannot be used."""

    def finish(self, progress: Callable[[float], object]) -> None:  # noqa: B027
        """Called after the last file, for a format whose files name things in each other."""
