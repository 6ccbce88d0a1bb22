"""Keep entries that came with no id, so that a name and a book are all there is to know them by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.ids import id_from
from nimblebuilder.model.entry import Book
from nimblebuilder.notation.text import fold, numbered
from nimblebuilder.packs.drafts.draft import field_of

MAX_NAMESAKES = 100


def add_by_name(identity: str, entry: EntryDraft, unread: Sequence[str], book: Book, batch: ImportBatch) -> str:
    """Add an entry under the id that it had at an earlier import, or else one that nothing else of its name has.

    Returns that id, or nothing if the entry is left out.
    """
    namesakes = batch.namesakes.setdefault(id_from(identity), {})
    if same := next((each for each, other in namesakes.items() if other == (entry, book.name)), ""):
        return same
    if len(namesakes) >= MAX_NAMESAKES:
        batch.faults.append(f"{entry.name[:80]} is left out, as {MAX_NAMESAKES} others have its name")
        return ""
    earlier: dict[str, object] = {}
    for free_id in _ids_for(identity, book):
        if free_id not in batch.made:
            if (old := batch.known.earlier_entry(free_id)) is None:
                break
            earlier[free_id] = old
    of_this_book = [each for each, old in earlier.items() if fold(field_of(old, "book")) == fold(book.name)]
    is_named = fold(book.name) in batch.named_books
    alike = [each for each, old in earlier.items() if _is_new_version(entry, old, exactly=is_named)]
    entry_id = next(iter(of_this_book + alike), free_id)
    namesakes[entry_id] = entry, book.name
    batch.add(replace(entry, id=entry_id), unread, book)
    return entry_id


def _ids_for(identity: str, book: Book) -> Iterator[str]:
    yield id_from(identity)
    for number in count(1):
        yield id_from(numbered(f"{identity} {book.name}", number))


def _is_new_version(entry: EntryDraft, old: object, exactly: bool) -> bool:
    """For an entry that was imported under another book's name. Where that is only a file's name, it often changes."""
    if not isinstance(old, dict) or old.get("level") != entry.level:
        return False
    words, old_words = (set(text.lower().split()) for text in (entry.description, field_of(old, "description")))
    if exactly:
        return bool(words) and words == old_words
    return 2 * len(words & old_words) >= min(len(words), len(old_words))
