"""The things in 5etools files, found by the names that they give each other. All keys are put in lower case."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.ids import id_from
from nimblebuilder.exchange.fivetools.copies import changed
from nimblebuilder.exchange.fivetools.older import unnested
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold

MAX_COPIES = 20
# The fields that tell one thing of a sort from another, in the order in which references give them.
KEYS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("race", "background", "class", "feat", "optionalfeature", "spell", "language"), ("name", "source")
    ),
    **dict.fromkeys(("item", "baseitem", "magicvariant", "spelllist", "monster"), ("name", "source")),
    "subrace": ("name", "racename", "racesource", "source"),
    "subclass": ("shortname", "classname", "classsource", "source"),
    "classfeature": ("name", "classname", "classsource", "level", "source"),
    "subclassfeature": ("name", "classname", "classsource", "subclassshortname", "subclasssource", "level", "source"),
}
_KINDS = {"spell": Kind.SPELL, "language": Kind.LANGUAGE} | dict.fromkeys(
    ("item", "baseitem", "magicvariant"), Kind.ITEM
)
_CORE_KINDS = {"race": Kind.ANCESTRY, "background": Kind.BACKGROUND, "class": Kind.CLASS, "subclass": Kind.SUBCLASS}
_CORE_KINDS |= {"optionalfeature": Kind.TALENT, "feat": Kind.TALENT}
MISSHAPEN = (TypeError, AttributeError, LookupError, ValueError, OverflowError)  # what JSON of the wrong shape raises


@contextmanager
def keeping_as_text(what: str, lost: list[str]) -> Iterator[None]:
    try:
        yield
    except MISSHAPEN:
        lost.append(f'its "{what}", which is not written as expected')


def _tidied(value: object) -> object:
    if isinstance(value, dict):
        return {name.strip().lower(): _tidied(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_tidied(part) for part in value]
    return " ".join(value.split()) if isinstance(value, str) else value


@dataclass(eq=False)
class Thing:
    """One object of a 5etools file, such as a spell or a class. `sort` is the list that it is in."""

    sort: str
    data: Json
    file: str
    edition: str = ""

    @property
    def name(self) -> str:
        return str(self.data.get("name") or "")

    @property
    def source(self) -> str:
        return str(self.data.get("source") or "").lower()

    @cached_property
    def key(self) -> tuple[str, ...]:
        return key_of(self.sort, self.data)

    @property
    def id(self) -> str:
        return id_from(" ".join([*dict.fromkeys(self.key[1:]), self.sort]))

    @property
    def is_newer(self) -> bool:
        edition = str(self.data.get("edition") or self.edition).lower()
        return edition == "one" or bool(re.search(fivetools_words().newer, self.source))


def key_of(sort: str, data: Json) -> tuple[str, ...]:
    usual = {"shortname": data.get("name", ""), "name": ""}
    return sort, *(str(data.get(field) or usual.get(field, "phb")).strip().lower() for field in KEYS[sort])


class FiveToolsIndex:
    """The things of all the files, which may name and copy each other."""

    def __init__(self, batch: ImportBatch) -> None:
        self._batch, self._known = batch, batch.known
        self.things: dict[tuple[str, ...], Thing] = {}
        self._named: defaultdict[tuple[str, str], list[Thing]] = defaultdict(list)
        self._sources: dict[str, Json] = {}
        self.spell_classes: defaultdict[str, list[str]] = defaultdict(list)

    def read(self, whole: object, file: str) -> bool:
        """Add the things of one file. False if it is not 5etools' JSON."""
        data = _tidied(whole)
        if not isinstance(data, dict):
            return False
        meta = data["_meta"] if isinstance(data.get("_meta"), dict) else {}
        if isinstance(meta.get("sources"), list):
            for source in meta["sources"]:
                if isinstance(source, dict):
                    self._sources[str(source.get("json")).lower()] = source
        lists = {sort: things for sort, things in data.items() if isinstance(things, list)}
        for sort, things in lists.items():
            if sort in fivetools_words().left_out:
                self._batch.left_out.append(fivetools_words().left_out[sort])
            for number, one in enumerate(things if sort in KEYS else (), 1):
                if not isinstance(one, dict) or not (isinstance(one.get("name"), str) or sort == "subrace"):
                    self._batch.faults.append(str(InputError("has no name", file, f"{sort} {number}")))
                    continue
                if isinstance(one.get("inherits"), dict):
                    one.setdefault("source", one["inherits"].get("source"))
                self._add(Thing(sort, one, file, str(meta.get("edition", ""))))
        return self._read_spell_classes(data) or bool(meta) or any(sort in KEYS for sort in lists)

    def _add(self, whole: Thing) -> None:
        try:
            for sort, data in unnested(whole.sort, whole.data):
                thing = Thing(sort, data, whole.file, whole.edition)
                self.things[thing.key] = thing
        except MISSHAPEN as error:
            self.leave_out(whole, error)

    def _read_spell_classes(self, data: Json) -> bool:
        """5etools keeps the classes of its own spells in a file apart, by book and by spell."""
        spells = [spell for book in data.values() if isinstance(book, dict) for spell in book.items()]
        found = [(name, about["class"]) for name, about in spells if isinstance(about, dict) and "class" in about]
        for name, classes in found:
            with keeping_as_text(name, []):
                self.spell_classes[fold(name)] += [klass["name"].lower() for klass in classes]
        return bool(found)

    def settle(self) -> None:
        """Resolves copies, and sets aside what is for the other edition."""
        for thing in list(self.things.values()):
            try:
                self._resolve(thing, 0)
            except MISSHAPEN as error:
                if not self.ours(thing):
                    self.leave_out(thing, error)
                    del self.things[thing.key]
        for thing in list(self.things.values()):
            if thing.is_newer and not self._known.is_newer:
                del self.things[thing.key]
                if not thing.sort.endswith("classfeature"):
                    self._batch.other_edition.append(thing.name)
            else:
                self._named[thing.sort, fold(thing.name)].append(thing)

    def _resolve(self, thing: Thing, depth: int) -> None:
        if not (copy := thing.data.get("_copy")):
            return
        base = self.things.get(key_of(thing.sort, copy))
        if not base and thing.sort == "item":
            base = self.things.get(key_of("baseitem", copy))
        if not base:
            raise ValueError(f'it is a copy of "{str(copy.get("name"))[:80]}", which is not in these files')
        if depth > MAX_COPIES:
            raise ValueError(f"it is a copy of itself, or of more than {MAX_COPIES} copies in a row")
        self._resolve(base, depth + 1)
        thing.data = changed(base.data, thing.data, copy.get("_mod", {}))

    def leave_out(self, thing: Thing, error: Exception) -> None:
        why = (
            str(error) if str(error).startswith(("it ", "its ")) else f"it is not written as a 5etools {thing.sort} is"
        )
        self._batch.faults.append(str(InputError(f"is left out, as {why}", thing.file, thing.name[:80])))

    def of_sort(self, sort: str) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.sort == sort]

    def ours(self, thing: Thing) -> Entry | None:
        if thing.sort in _KINDS:
            plus = re.fullmatch(r"\+(\d) (\w+)(?: \(\*\))?", thing.name)
            found = self._known.catalog.get(f"{plus[2].lower()}-{plus[1]}") if plus else None
            return found or self._known.find(thing.name, _KINDS[thing.sort])
        if thing.source not in fivetools_words().core:
            return None
        if thing.sort == "subrace":
            return self._known.find(f"{thing.name} {thing.data.get('racename')}", Kind.ANCESTRY)
        return self._known.find(thing.name, _CORE_KINDS[thing.sort]) if thing.sort in _CORE_KINDS else None

    def find(self, sort: str, reference: str) -> Thing | None:
        """The thing that a reference such as "Rage|Barbarian||1" names."""
        parts = [part.strip() for part in reference.partition("#")[0].split("|")]
        named = dict(zip(KEYS[sort], parts, strict=False))
        named["source"] = named.get("source") or named.get("subclasssource") or named.get("classsource", "")
        if exact := self.things.get(key_of(sort, named)):
            return exact
        is_core = (named["source"].lower() or "phb") in fivetools_words().core
        if is_core and sort in _CORE_KINDS and self._known.find(parts[0], _CORE_KINDS[sort]):
            return None  # it means ours, and not a namesake in these files
        alike = self._named.get((sort, fold(parts[0])), []) if len(KEYS[sort]) == 2 else []
        return alike[-1] if alike else None

    def id_of(self, sort: str, reference: str) -> str:
        """That of our entry, of an imported one, or of one imported earlier; or nothing."""
        name = reference.partition("#")[0].partition("|")[0]
        thing = self.find(sort, reference) or (self.find("baseitem", reference) if sort == "item" else None)
        if thing:
            return ours.id if (ours := self.ours(thing)) else thing.id
        kind = (_KINDS | _CORE_KINDS)[sort]
        ours = self._known.find(name.replace(";", ""), kind)
        return ours.id if ours else self._known.find_earlier(name, kind)

    def book(self, thing: Thing) -> Book:
        source = self._sources.get(thing.source, {})
        name = str(source.get("full") or fivetools_words().books.get(thing.source) or thing.data.get("source") or "")
        date = re.fullmatch(r"\d{4}-\d\d-\d\d", str(source.get("datereleased")))
        return Book(name=name, published=date[0] if date else "", playtest=bool(re.match(r"x?ua", thing.source)))

    def abbreviation(self, thing: Thing) -> str:
        return str(self._sources.get(thing.source, {}).get("abbreviation") or thing.data.get("source") or "imported")
