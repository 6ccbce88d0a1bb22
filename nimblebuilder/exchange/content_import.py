"""Read a table's files into a pack. One bad file or entry does not stop the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nimblebuilder.booktext.companions import give_companions
from nimblebuilder.entries.batch import ImportBatch, ImportedEntry
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.repair import repaired
from nimblebuilder.exchange.registry import CONTENT_READERS, read_content
from nimblebuilder.exchange.sources import Source
from nimblebuilder.exchange.unread import settle_unread
from nimblebuilder.files import MAX_BYTES, MAX_VALUES, InputError, Json, count_values, dump_json
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.drafts.draft import EditedEntry, PackDraft, field_of
from nimblebuilder.packs.loading.pack import MAX_ENTRIES
from nimblebuilder.packs.loading.stamps import edits_to, stamped

Progress = Callable[[str, float], object]  # what is going on, and the share that is done. It may raise, to cancel.


@dataclass
class ContentImport:
    """The result of importing content.

    `draft` is the pack with the new entries in it. `edited` are entries that were left as their owner has them.
    """

    draft: PackDraft
    batch: ImportBatch
    entries: list[ImportedEntry] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)

    @property
    def converted(self) -> list[str]:
        return [made.entry.name for made in self.entries if not made.unread]

    @property
    def text_only(self) -> list[ImportedEntry]:
        return [made for made in self.entries if made.unread]

    def as_json(self) -> Json:
        return {
            "converted": self.converted,
            "text_only": [made.entry.name for made in self.text_only],
            "skipped": self.batch.duplicates,
            "reasons": [{"id": made.entry.id, "name": made.entry.name, "text": made.unread} for made in self.text_only],
            "edited": self.edited,
            "other_edition": self.batch.other_edition,
            "problems": self.batch.faults,
        }

    @property
    def headline(self) -> str:
        counts = [
            (len(self.converted), "converted"),
            (len(self.text_only), "partly as text"),
            (len(self.batch.duplicates), "built in already"),
            (len(self.batch.other_edition), "for the other edition"),
            (len(self.edited), "left as you edited them"),
            (
                len(self.batch.faults),
                "problem in the files" if len(self.batch.faults) == 1 else "problems in the files",
            ),
        ]
        return ", ".join(f"{count:,} {what}" for count, what in counts if count) + "."

    @property
    def sections(self) -> dict[str, list[str]]:
        return {
            "Not read": self.batch.faults,
            "Partly as text: apply these by hand": [
                f"{made.entry.name}: {'; '.join(made.unread)}" for made in self.text_only
            ],
            "Left as you edited them": self.edited,
            "No part of a character, so left out": sorted(set(self.batch.left_out)),
        }


def import_content(
    sources: Sequence[Source], edition: str, into: PackDraft, progress: Progress = lambda *_: None, book: str = ""
) -> ContentImport:
    """Read the sources into a copy of the pack.

    `book` is the name for text that names no book of its own; else it is the file's.
    """
    known = BuiltInIndex(edition, [entry.data for entry in into.entries])
    if wrong := [needed for needed in known.other_editions if needed in into.head.get("requires", ())]:
        raise InputError(
            f"The pack {field_of(into.head, 'name')} builds on {wrong[0]}, not on the {known.edition} rules."
        )
    batch = ImportBatch(known)
    batch.named_books.add(fold(book))
    readers = [make(batch) for make in CONTENT_READERS]
    for done, source in enumerate(sources):
        progress(f"Reading {Path(source.name).name}", 0.2 * done / len(sources))
        try:
            read_content(source, readers, book)
        except InputError as error:
            batch.faults.append(str(error))
    for reader in readers:
        reader.finish(lambda share: progress("Converting the rules", 0.2 + 0.55 * share))
    give_companions(batch)
    imported = ContentImport(into, batch)
    sound = []
    for done, made in enumerate(batch.made.values()):
        progress("Checking the entries", 0.75 + 0.25 * done / len(batch.made))
        if data := _as_sound_json(made, batch):
            sound.append(data)
            if not made.helper:
                imported.entries.append(made)
    if not (imported.entries or batch.duplicates):
        raise (OtherEditionError if batch.other_edition and not batch.faults else InputError)(_why_nothing(batch))
    imported.draft = _merged(into, sound, imported)
    progress("Looking for what stays as text", 1)
    settle_unread(imported.entries, sound, known)
    return imported


class OtherEditionError(InputError):
    """The files have something, but all of it is for the other edition."""


def _why_nothing(batch: ImportBatch) -> str:
    if batch.faults:
        return "\n".join(batch.faults[:10])
    if batch.other_edition:
        return f"All of this is for the other edition, and none for the {batch.known.edition} rules."
    tools = "Aurora, 5etools or Fight Club"
    return f"There is nothing here to import: no {tools} content, and no spell, item, feat or creature."


def _as_sound_json(made: ImportedEntry, batch: ImportBatch) -> Json | None:
    """A rule or a field that a pack cannot hold is dropped, and said to be. None if nothing can be kept."""
    sound = repaired(made.entry)
    if sound.data is None:
        batch.faults.append(f"{made.entry.name[:80] or 'An entry'} is left out: {sound.faults[-1]}")
        return None
    made.unread += [str(fault).rstrip(".") for fault in sound.faults]
    made.stored = sound.data
    return sound.data


def _merged(into: PackDraft, sound: Iterable[Json], imported: ContentImport) -> PackDraft:
    """Nothing that was in the pack goes, so that characters keep working."""
    entries = list(into.entries)
    places = {field_of(entry.data, "id"): place for place, entry in enumerate(entries)}
    for made in sound:
        data = stamped(made)
        if (place := places.get(data["id"])) is None:
            entries.append(EditedEntry(data))
        elif not edits_to((old := entries[place]).data).anything:
            entries[place] = EditedEntry(data, old.file)
        else:
            imported.edited.append(data["name"])
    head = dict(into.head)
    head["requires"] = list(dict.fromkeys([*head.get("requires", ()), imported.batch.known.pack_id]))
    books = {fold(field_of(book, "name")): book for book in head.get("books", ())}
    for name, book in imported.batch.books.items():
        facts = {
            "name": book.name[:300],
            "published": book.published,
            "playtest": book.playtest,
            "optional": book.optional,
        }
        books[name] = {**books.get(name, {}), **{fact: value for fact, value in facts.items() if value}}
    return replace(into, head={**head, "books": list(books.values())}, entries=tuple(entries))


def save_imported(draft: PackDraft, path: Path) -> str:
    """Save the pack, unless it is too large to be read back. Returns a warning if no earlier version could be kept."""
    written = dump_json(draft.as_one())
    if len(draft.entries) > MAX_ENTRIES or len(written) > MAX_BYTES or count_values(written) > MAX_VALUES:
        limits = f"{MAX_ENTRIES:,} entries, {MAX_BYTES // 2**20} MB or {MAX_VALUES:,} values"
        raise InputError(f"would pass the limit of {limits}. Import some of the books into another pack", path)
    return draft.save(path, [*draft.files(path)] if path.is_dir() else ())
