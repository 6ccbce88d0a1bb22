"""What the readers have made so far."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from nimblebuilder.exchange.content.known import Known
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold

MAX_TEXT = 20_000
MAX_ID = 60


@dataclass
class Made:
    """`lost` says what stays as text. A `helper` is an entry of our own making, which the report does not name."""

    data: Json
    lost: list[str] = field(default_factory=list)
    helper: bool = False


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def id_from(identity: str) -> str:
    """The same at every import. It starts with a letter, as a class's id becomes the name of a stat."""
    folded = fold(identity)
    plain = folded.encode("ascii", "ignore").decode().strip("-")
    if plain == folded and len(plain) <= MAX_ID and plain[:1].isalpha():
        return plain
    return (
        f"{'' if plain[:1].isalpha() else 'x-'}{plain[: MAX_ID - 9]}".rstrip("-") + f"-{short_hash(folded or identity)}"
    )


class Harvest:
    def __init__(self, known: Known, skips_built_in: bool = True) -> None:
        self.known, self.skips_built_in = known, skips_built_in
        self.made: dict[str, Made] = {}
        self.books: dict[str, Book] = {}
        self.named_books: set[str] = set()  # folded: those that the user has named, and that are no file's name
        self.namesakes: dict[str, list[tuple[Json, str]]] = {}  # entries with no id of their own, and their books
        self.duplicates: list[str] = []
        self.other_edition: list[str] = []
        self.unread: list[str] = []  # sorts of thing that are no part of a character, such as monsters
        self.faults: list[str] = []

    def can_name(self, entry_id: str) -> bool:
        """True if it is made here, built in, or in the pack already."""
        return bool(entry_id in self.made or self.known.catalog.get(entry_id) or self.known.was_imported(entry_id))

    def add(self, data: Json, lost: Iterable[str] = (), book: Book | None = None) -> None:
        """Empty fields are left out."""
        lost = list(dict.fromkeys(lost))
        if book and book.name:
            data["book"] = self.books.setdefault(fold(book.name), book).name[:300]
            if book.playtest:
                data["tags"] = [*data.get("tags", ()), "unusual"]
        if len(data.get("description", "")) > MAX_TEXT:
            data["description"] = data["description"][:MAX_TEXT].rpartition("\n")[0]
            lost.append(f"its text is cut at the limit of {MAX_TEXT:,} characters")
        data["tags"] = list(dict.fromkeys(data.get("tags", ())))
        self.made[data["id"]] = Made(_without_blanks(data), lost)

    def helper(self, entry_id: str, name: str, *rules: Json, kind: Kind = Kind.OPTION, **fields: object) -> str:
        data = {"id": entry_id, "kind": kind.value, "name": name[:300], **fields, "rules": list(rules)}
        self.made.setdefault(entry_id, Made(_without_blanks(data), helper=True))
        return entry_id


def _without_blanks(data: Json) -> Json:
    return {name: value for name, value in data.items() if value is not False and value not in (None, "", [], {})}
