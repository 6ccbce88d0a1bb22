"""Read a table's files into a pack. One bad file or entry does not stop the rest."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from nimblebuilder.exchange.content.formats import Readers
from nimblebuilder.exchange.content.harvest import Harvest, Made
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.sources import Source
from nimblebuilder.files import MAX_BYTES, MAX_VALUES, InputError, Json, count_values, digest, dump_json, parse_json
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.draft import Draft, DraftEntry, field_of
from nimblebuilder.packs.pack import IMPORTED, MAX_ENTRIES, checked_entry

Progress = Callable[[str, float], object]  # what is going on, and the share that is done. It may raise, to cancel.


@dataclass
class Imported:
    """`draft` is the pack with the new entries in it. `edited` are entries that were left as their owner has them."""

    draft: Draft
    harvest: Harvest
    entries: list[Made] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)

    @property
    def converted(self) -> list[str]:
        return [made.data["name"] for made in self.entries if not made.lost]

    @property
    def text_only(self) -> list[Made]:
        return [made for made in self.entries if made.lost]

    def as_json(self) -> Json:
        return {
            "converted": self.converted,
            "text_only": [made.data["name"] for made in self.text_only],
            "skipped": self.harvest.duplicates,
            "reasons": [
                {"id": made.data["id"], "name": made.data["name"], "text": made.lost} for made in self.text_only
            ],
            "edited": self.edited,
            "other_edition": self.harvest.other_edition,
            "problems": self.harvest.faults,
        }

    @property
    def headline(self) -> str:
        counts = [
            (len(self.converted), "converted"),
            (len(self.text_only), "partly as text"),
            (len(self.harvest.duplicates), "built in already"),
            (len(self.harvest.other_edition), "for the other edition"),
            (len(self.edited), "left as you edited them"),
            (len(self.harvest.faults), "not read"),
        ]
        return ", ".join(f"{count:,} {what}" for count, what in counts if count) + "."

    @property
    def sections(self) -> dict[str, list[str]]:
        return {
            "Not read": self.harvest.faults,
            "Partly as text: apply these by hand": [
                f"{made.data['name']}: {'; '.join(made.lost)}" for made in self.text_only
            ],
            "Left as you edited them": self.edited,
            "No part of a character, so left out": sorted(set(self.harvest.unread)),
        }


def import_content(
    sources: Sequence[Source], edition: str, into: Draft, progress: Progress = lambda *_: None, book: str = ""
) -> Imported:
    """`book` is the name for text that names no book of its own; else it is the file's."""
    known = Known(edition, [entry.data for entry in into.entries])
    if wrong := [needed for needed in known.other_editions if needed in into.head.get("requires", ())]:
        raise InputError(
            f"The pack {field_of(into.head, 'name')} builds on {wrong[0]}, not on the {known.edition} rules."
        )
    harvest = Harvest(known)
    readers = Readers(harvest, book)
    for done, source in enumerate(sources):
        progress(f"Reading {Path(source.name).name}", 0.2 * done / len(sources))
        try:
            readers.read(source)
        except InputError as error:
            harvest.faults.append(str(error))
    readers.finish(lambda share: progress("Converting the rules", 0.2 + 0.55 * share))
    imported = Imported(into, harvest)
    sound = []
    for done, made in enumerate(harvest.made.values()):
        progress("Checking the entries", 0.75 + 0.25 * done / len(harvest.made))
        if _make_sound(made, harvest):
            sound.append(made)
    imported.entries = [made for made in sound if not made.helper]
    if not (imported.entries or harvest.duplicates):
        raise InputError(_why_nothing(harvest))
    imported.draft = _merged(into, sound, imported)
    return imported


def _why_nothing(harvest: Harvest) -> str:
    if harvest.faults:
        return "\n".join(harvest.faults[:10])
    if harvest.other_edition:
        return f"All of this is for the other edition, and none for the {harvest.known.edition} rules."
    return "There is nothing here to import: no Aurora or 5etools content, and no spell, item, feat or creature."


def _make_sound(made: Made, harvest: Harvest) -> bool:
    """A rule or a field that a pack cannot hold is dropped, and said to be. False if nothing can be kept."""
    while True:
        made.data, faults = checked_entry(made.data)
        if not faults:
            return True
        place = re.match(r"(\w*)(?:\[(\d+)\])?", faults[0].place)
        assert place
        if place[1] in ("", "id", "kind", "name"):
            harvest.faults.append(f"{made.data.get('name', 'An entry')[:80]} is left out: {faults[0]}")
            return False
        made.lost.append(str(faults[0]).rstrip("."))
        if place[2]:
            del made.data[place[1]][int(place[2])]
        else:
            del made.data[place[1]]


def _stamp(data: Json) -> str:
    fields = {name: value for name, value in data.items() if name != IMPORTED}
    return digest(json.dumps(fields, sort_keys=True).encode())[:10]


def _as_read_back(data: Json) -> Json:
    """As the pack will give it once it is saved, which turns 4.0 into 4."""
    return cast(Json, parse_json(json.dumps(data).encode(), "an imported entry"))


def _is_untouched(data: Json) -> bool:
    """Whether it is still as it was imported. Some stored stamps were taken of 4.0 for a weight of 4."""
    weight = data.get("weight")
    stamps = [_stamp(data), _stamp({**data, "weight": float(weight)}) if isinstance(weight, int) else ""]
    return data.get(IMPORTED) in stamps


def _merged(into: Draft, sound: Iterable[Made], imported: Imported) -> Draft:
    """Nothing that was in the pack goes, so that characters keep working."""
    entries = list(into.entries)
    places = {field_of(entry.data, "id"): place for place, entry in enumerate(entries)}
    for made in sound:
        data = {**made.data, IMPORTED: _stamp(_as_read_back(made.data))}
        if (place := places.get(data["id"])) is None:
            entries.append(DraftEntry(data))
        elif _is_untouched((old := entries[place]).data):
            entries[place] = DraftEntry(data, old.file)
        else:
            imported.edited.append(data["name"])
    head = dict(into.head)
    head["requires"] = list(dict.fromkeys([*head.get("requires", ()), imported.harvest.known.pack_id]))
    books = {fold(field_of(book, "name")): book for book in head.get("books", ())}
    for name, book in imported.harvest.books.items():
        facts = {"name": book.name[:300], "published": book.published, "playtest": book.playtest}
        books[name] = {**books.get(name, {}), **{fact: value for fact, value in facts.items() if value}}
    return replace(into, head={**head, "books": list(books.values())}, entries=tuple(entries))


def save_imported(draft: Draft, path: Path) -> str:
    """Gives a warning, or nothing. A pack that could not be read back is not written."""
    written = dump_json(draft.as_one())
    if len(draft.entries) > MAX_ENTRIES or len(written) > MAX_BYTES or count_values(written) > MAX_VALUES:
        limits = f"{MAX_ENTRIES:,} entries, {MAX_BYTES // 2**20} MB or {MAX_VALUES:,} values"
        raise InputError(f"would pass the limit of {limits}. Import some of the books into another pack", path)
    return draft.save(path, [*draft.files(path)] if path.is_dir() else ())
