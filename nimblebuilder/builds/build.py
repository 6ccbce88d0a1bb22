"""A build is a character's decisions. It is never changed in place, so undo is free.

Each part keeps the fields that we do not know in `unknown`, and they are written back.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.parse import entry_from

FORMAT = 4
SHORTENED_CARDS = "shortened"
CARD_SETS = (SHORTENED_CARDS, "spell", "talent", "item")

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class _Part:
    unknown: Json = field(default_factory=dict, kw_only=True)

    @classmethod
    def read(cls, data: Json, **parsed: Any) -> Self:
        names = {part.name for part in fields(cls)} - {"unknown"}
        plain = {
            name: tuple(value) if isinstance(value, list) else value for name, value in data.items() if name in names
        }
        return cls(**{**plain, **parsed}, unknown={name: value for name, value in data.items() if name not in names})

    def as_json(self) -> Json:
        """What is at its default is left out."""
        given = {part.name: value for part in fields(self) if (value := getattr(self, part.name)) != part.default}
        written = {name: _as_json(value) for name, value in given.items() if name != "unknown"}
        return {**{name: value for name, value in written.items() if value != {}}, **self.unknown}


def _as_json(value: object) -> Any:
    match value:
        case _Part() | LevelTaken():
            return value.as_json()
        case Entry():
            return value.source
        case tuple():
            return [_as_json(child) for child in value]
        case dict():
            return {key: _as_json(child) for key, child in value.items()}
    return value


@dataclass(frozen=True)
class LevelTaken:
    klass: str
    hp: int | None = None
    unknown: Json = field(default_factory=dict)

    @staticmethod
    def read(data: Json) -> LevelTaken:
        return LevelTaken(data["class"], data.get("hp"), {k: v for k, v in data.items() if k not in ("class", "hp")})

    def as_json(self) -> Json:
        return {"class": self.klass, **({} if self.hp is None else {"hp": self.hp}), **self.unknown}


@dataclass(frozen=True)
class ItemLine(_Part):
    """`quantity` is added to what the rules grant. `equipped` is None where the player has not said."""

    quantity: int = 0
    equipped: int | None = None
    attuned: bool = False
    two_hands: bool = False


@dataclass(frozen=True)
class Abilities(_Part):
    method: str = ""
    values: Mapping[str, int] = field(default_factory=dict)
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True)
class Details(_Part):
    player: str = ""
    looks: str = ""
    personality: str = ""
    notes: str = ""


@dataclass(frozen=True)
class SheetOptions(_Part):
    paper: str = ""
    style: str = ""
    reference: bool = False
    cards: tuple[str, ...] = ()  # of CARD_SETS
    hide_rules: bool = False
    pinned: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    lines: Mapping[str, str] = field(default_factory=dict)  # the player's own summaries, by entry


@dataclass(frozen=True, eq=False)
class Build(_Part):
    """`packs` holds the carried copies of homebrew, as JSON."""

    variant: str
    edition: str = ""
    name: str = ""
    modules: Mapping[str, bool] = field(default_factory=dict)
    abilities: Abilities = field(default_factory=Abilities)
    hit_points: str = ""
    rolled: Mapping[str, int] = field(default_factory=dict)
    levels: tuple[LevelTaken, ...] = ()
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    left_blank: Mapping[str, int] = field(default_factory=dict)  # picks that an imported file did not hold, by choice
    extras: tuple[str, ...] = ()  # entries added outside any choice
    notes: Mapping[str, str] = field(default_factory=dict)
    items: Mapping[str, ItemLine] = field(default_factory=dict)
    coins: Mapping[str, int] = field(default_factory=dict)
    overrides: Mapping[str, int] = field(default_factory=dict)
    invented: tuple[Entry, ...] = ()
    details: Details = field(default_factory=Details)
    sheet: SheetOptions = field(default_factory=SheetOptions)
    packs: tuple[Json, ...] = ()
    portrait: str = ""

    @staticmethod
    def from_json(data: Json) -> Build:
        """For data that has passed the schema."""
        return Build.read(
            {name: value for name, value in data.items() if name != "format"},
            abilities=Abilities.read(data.get("abilities", {})),
            levels=tuple(map(LevelTaken.read, data.get("levels", ()))),
            choices={key: tuple(refs) for key, refs in data.get("choices", {}).items()},
            items={ref: ItemLine.read(line) for ref, line in data.get("items", {}).items()},
            invented=tuple(entry_from(entry, OWN) for entry in data.get("invented", ())),
            details=Details.read(data.get("details", {})),
            sheet=SheetOptions.read(data.get("sheet", {})),
        )

    def as_json(self) -> Json:
        """In the lowest format that holds it, so that a friend's earlier release can open it."""
        needs_3 = self.left_blank or self.sheet.cards or self.sheet.hide_rules
        number = 4 if self.extras else 3 if needs_3 else 2
        first = {"format": number, "name": self.name} if self.name else {"format": number}
        return {**first, **super().as_json()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Build) and self.as_json() == other.as_json()

    @property
    def scores(self) -> Mapping[str, int]:
        return self.abilities.values

    def with_scores(self, scores: Mapping[str, int], method: str = "") -> Build:
        return replace(self, abilities=replace(self.abilities, values=scores, method=method or self.abilities.method))

    def with_levels(self, *classes: str) -> Build:
        """One more level for each."""
        return replace(self, levels=(*self.levels, *map(LevelTaken, classes)))

    def with_answers(self, choice: str, refs: Iterable[str]) -> Build:
        return replace(self, choices=_with(self.choices, choice, tuple(refs) or None))

    def with_note(self, choice: str, text: str) -> Build:
        return replace(self, notes=_with(self.notes, choice, text or None))

    def with_item(self, ref: str, line: ItemLine) -> Build:
        return replace(self, items=_with(self.items, ref, None if line == ItemLine() else line))

    def with_coins(self, coin: str, change: int) -> Build:
        return replace(self, coins=_with(self.coins, coin, change or None))

    def with_override(self, key: str, value: int | None) -> Build:
        return replace(self, overrides=_with(self.overrides, key, value))

    def with_rolled(self, stat: str, total: int | None) -> Build:
        return replace(self, rolled=_with(self.rolled, stat, total))

    def with_invention(self, entry: Entry) -> Build:
        """It takes the place of an earlier one of its id."""
        return replace(self, invented=tuple(({old.id: old for old in self.invented} | {entry.id: entry}).values()))


def _with(mapping: Mapping[str, _Value], key: str, value: _Value | None) -> dict[str, _Value]:
    """None takes the key out."""
    if value is None:
        return {name: kept for name, kept in mapping.items() if name != key}
    return {**mapping, key: value}
