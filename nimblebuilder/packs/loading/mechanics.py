"""The built-in pack of mechanics: our own rules and words for options of other books, and how each is recognised."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct, field

from nimblebuilder.files import Json, bundled, digest
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.parse import rule_body

PACK_ID = "book-mechanics"
KINDS = (Kind.TALENT, Kind.SPELL, Kind.ITEM)
_STEM = 5  # letters, so that "Bladesinger" is "Bladesinging"
_NO_OWNER = {"the", "of", "path", "way", "circle", "college", "domain", "oath", "school", "patron", "warrior", "legacy"}
_SIGNS = str.maketrans({"’": "'", "−": "-", "–": "-", "\u00a0": " ", "\n": " "})


class Mechanic(Struct, frozen=True, kw_only=True, eq=False, dict=True, forbid_unknown_fields=True):
    """What we know of one named option. docs/mechanics.md explains each field."""

    id: str
    name: str
    kind: Kind = Kind.TALENT
    aliases: tuple[str, ...] = ()
    edition: str
    of: tuple[str, ...] = ()
    telltale: tuple[str, ...]
    gist: str
    summary: str | None = None
    wording: dict[str, str] = field(default_factory=dict)
    folded: bool | None = None
    tags: tuple[str, ...] = ()
    facts: Json = field(default_factory=dict)
    rules: list[Json] | None = None
    drops: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    relies_on: tuple[str, ...] = ()

    @property
    def pin(self) -> str:
        """What names it in an entry that has lost its text, without giving its name away."""
        return digest(self.id.encode())[:10]

    @cached_property
    def replaces(self) -> frozenset[str]:
        """The stats and grants that the entry loses: those in `drops`, and those that our rules see to."""
        rules = self.rules or ()
        stats = (rule["modify"]["stat"] for rule in rules if "modify" in rule)
        granted = (ref for rule in rules if "grant" in rule for ref in rule_body(rule)["entries"])
        return frozenset((*self.drops, *stats, *granted))

    def fits(self, text: str, owners: Collection[str]) -> bool:
        """Whether an entry of its name is this option. `owners` are the names of what gives the entry, if known."""
        if self.of and owners and _stems(*self.of).isdisjoint(_stems(*owners)):
            return False
        return all(has_words(text, words) for words in self.telltale)


class _File(Struct):
    """Its effects and creatures are `entries`, and are read as any pack's are."""

    mechanics: list[Mechanic] = []


def as_compared(text: str) -> str:
    return re.sub(r"([+-]) (?=\d)", r"\1", text.lower().translate(_SIGNS))


def has_words(text: str, words: str) -> bool:
    """Whether text that is `as_compared` has any of the wordings that bars divide."""
    return any(wording in text for wording in words.split("|"))


def _stems(*names: str) -> set[str]:
    return {word[:_STEM] for name in names for word in fold(name).split("-") if word not in _NO_OWNER}


@lru_cache(maxsize=20_000)
def _name_key(name: str) -> str:
    """The same for "Maneuvers: Trip Attack", "Trip Attack (Str.)" and "Level 3: Trip Attacks"."""
    plain = re.sub(r"(?: ?\([^()]*\))+$", "", name).rpartition(": ")[2]
    return fold(plain).replace("-", "").removesuffix("s")


class Mechanics:
    """Finds the mechanic for an entry."""

    def __init__(self, mechanics: list[Mechanic]) -> None:
        self.by_id = {mechanic.id: mechanic for mechanic in mechanics}
        self._by_name: defaultdict[tuple[Kind, str], list[Mechanic]] = defaultdict(list)
        for mechanic in mechanics:
            for name in {*map(_name_key, (mechanic.name, *mechanic.aliases))}:
                self._by_name[mechanic.kind, name].append(mechanic)

    @cached_property
    def stats(self) -> frozenset[str]:
        rules = (rule for mechanic in self.by_id.values() for rule in mechanic.rules or ())
        return frozenset(rule["modify"]["stat"] for rule in rules if "modify" in rule)

    def named_like(self, entry: Entry) -> list[Mechanic]:
        return self._by_name.get((entry.kind, _name_key(entry.name)), [])

    def pinned(self, pin: str) -> Mechanic | None:
        return next((mechanic for mechanic in self.by_id.values() if mechanic.pin == pin), None)

    def match(self, entry: Entry, edition: str, owners: Collection[str]) -> Mechanic | None:
        """An edition also takes the options of earlier ones. Its own come first, and then the closest in name."""
        named = [mechanic for mechanic in self.named_like(entry) if mechanic.edition <= edition]
        text = as_compared(f"{entry.description} {entry.summary}") if named else ""
        fitting = [mechanic for mechanic in named if mechanic.fits(text, owners)]
        return max(fitting, key=lambda m: (m.edition, fold(m.name) == fold(entry.name), len(m.telltale)), default=None)


def folder() -> Path:
    return bundled("content") / PACK_ID


@cache
def built_in_mechanics() -> Mechanics:
    """Read when an entry that is not built in is first wanted."""
    files = sorted(folder().rglob("*.json"))
    return Mechanics([each for file in files for each in msgspec.json.decode(file.read_bytes(), type=_File).mechanics])
