"""The entries that one import has made so far, and what it has to report."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import structs

from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import RuleDraft
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold

MAX_TEXT = 20_000


@dataclass
class ImportedEntry:
    """One entry that an import has made.

    `unread` says what stays as text. A `helper` is an entry of our own making, which the report does not name.
    """

    entry: EntryDraft
    unread: list[str] = field(default_factory=list)
    helper: bool = False
    stored: Json = field(default_factory=dict)  # as the pack holds it, once it has been checked


class ImportBatch:
    """Readers add to it. With `skips_built_in`, what the built-in packs have is only counted among the `duplicates`."""

    def __init__(self, known: BuiltInIndex, skips_built_in: bool = True) -> None:
        self.known, self.skips_built_in = known, skips_built_in
        self.made: dict[str, ImportedEntry] = {}
        self.books: dict[str, Book] = {}
        self.named_books: set[str] = set()  # folded: those that the user has named, and that are no file's name
        # Entries that came with no id, by their names and then by the ids that they got. Each has its book.
        self.namesakes: dict[str, dict[str, tuple[EntryDraft, str]]] = {}
        self.duplicates: list[str] = []
        self.other_edition: list[str] = []
        self.left_out: list[str] = []  # sorts of thing that are no part of a character, such as monsters
        self.faults: list[str] = []

    def can_name(self, entry_id: str) -> bool:
        """True if it is made here, built in, or in the pack already."""
        return bool(entry_id in self.made or self.known.catalog.get(entry_id) or self.known.was_imported(entry_id))

    def add(self, entry: EntryDraft, unread: Iterable[str] = (), book: Book | None = None) -> None:
        """Keep an entry that has its id."""
        unread = list(dict.fromkeys(unread))
        if book and book.name:
            entry.book = self.books.setdefault(fold(book.name), book).name[:300]
            if book.starts_off:
                entry.tags = [*entry.tags, Tag.UNUSUAL]
        if len(entry.description) > MAX_TEXT:
            entry.description = entry.description[:MAX_TEXT].rpartition("\n")[0]
            unread.append(f"its text is cut at the limit of {MAX_TEXT:,} characters")
        self.made[entry.id] = ImportedEntry(entry, unread)

    def add_helper(self, entry: EntryDraft) -> str:
        """Keep an entry that another one needs, such as an option of its choice, and give its id."""
        entry.name = entry.name[:300]
        self.made.setdefault(entry.id, ImportedEntry(entry, helper=True))
        return entry.id

    def add_option(self, entry_id: str, name: str, rules: Iterable[RuleDraft], display: str = "") -> str:
        """A helper that only holds some rules."""
        return self.add_helper(EntryDraft(Kind.OPTION, name, id=entry_id, rules=list(rules), display=display))


def optional_gear_of(book: Book) -> Book:
    """Such as the firearms of a book whose other items every table uses."""
    return structs.replace(book, name=f"{book.name}: optional gear", optional=True)
