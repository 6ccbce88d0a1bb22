"""A build is a character's decisions. It is never changed in place, so undo is free."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from nimblebuilder.builds.parts import NOT_SAVED, LevelTaken, SavedPart, with_key
from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, SWITCHED_KINDS, Kind
from nimblebuilder.packs.parse import entry_from

FORMAT = 8
SHORTENED_CARDS = "shortened"
CARD_SETS = (SHORTENED_CARDS, "spell", "talent", "item", "creature")


@dataclass(frozen=True)
class ItemLine(SavedPart):
    """`quantity` is added to what the rules grant. `equipped` is None where the player has not said.

    `since_level` is the level at which it was gained, for an item whose effect depends on that.
    """

    quantity: int = 0
    equipped: int | None = None
    attuned: bool = False
    two_hands: bool = False
    since_level: int | None = None


@dataclass(frozen=True)
class Abilities(SavedPart):
    method: str = ""
    values: Mapping[str, int] = field(default_factory=dict)
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True)
class Details(SavedPart):
    player: str = ""
    looks: str = ""
    personality: str = ""
    notes: str = ""
    alignment: str = ""
    ideals: str = ""
    bonds: str = ""
    flaws: str = ""


@dataclass(frozen=True)
class SheetOptions(SavedPart):
    paper: str = ""
    style: str = ""
    reference: bool = False
    cards: tuple[str, ...] = ()  # of CARD_SETS
    hide_rules: bool = False
    pinned: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    lines: Mapping[str, str] = field(default_factory=dict)  # the player's own summaries, by entry


@dataclass(frozen=True, eq=False)
class Build(SavedPart):
    """`packs` holds the carried copies of homebrew, as JSON. A build that is a `creature` is never saved."""

    variant: str
    edition: str = ""
    name: str = ""
    modules: Mapping[str, bool] = field(default_factory=dict)
    books_off: tuple[str, ...] = ()  # by name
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
    play: PlayState = field(default_factory=PlayState)
    packs: tuple[Json, ...] = ()
    portrait: str = ""
    creature: Entry | None = field(default=None, metadata=NOT_SAVED)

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
            play=PlayState.from_json(data.get("play", {})),
        )

    def as_json(self) -> Json:
        """In the lowest format that holds it, so that a friend's earlier release can open it."""
        number = self._lowest_format()
        first = {"format": number, "name": self.name} if self.name else {"format": number}
        return {**first, **super().as_json()}

    def _lowest_format(self) -> int:
        details, sheet, kinds = self.details, self.sheet, {entry.kind for entry in self.invented}
        needs = {
            8: self.books_off,
            7: details.alignment or details.ideals or details.bonds or details.flaws,
            6: self.play.has_creatures or Kind.CREATURE in sheet.cards or kinds & {Kind.CREATURE, Kind.TERM},
            5: self.play != PlayState() or kinds.intersection(SWITCHED_KINDS),
            4: self.extras,
            3: self.left_blank or sheet.cards or sheet.hide_rules,
        }
        return next((number for number, needed in needs.items() if needed), 2)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Build) and self.as_json() == other.as_json()

    def following(self, before: Build, after: Build) -> Build:
        """This build, changed as `before` was changed into `after`. So two undo histories can share a character."""
        changes: dict[str, Any] = {}
        for part in fields(self):
            own, old, new = (getattr(build, part.name) for build in (self, before, after))
            if old is new or old == new:
                continue
            if own == old:
                changes[part.name] = new
            elif isinstance(own, dict):
                changes[part.name] = _merged(own, old, new)
            elif part.name == "invented":
                by_id = ({entry.id: entry for entry in entries} for entries in (own, old, new))
                changes[part.name] = tuple(_merged(*by_id).values())
            else:
                changes[part.name] = new
        return replace(self, **changes)

    @property
    def scores(self) -> Mapping[str, int]:
        return self.abilities.values

    def with_scores(self, scores: Mapping[str, int], method: str = "") -> Build:
        return replace(self, abilities=replace(self.abilities, values=scores, method=method or self.abilities.method))

    def with_levels(self, *classes: str) -> Build:
        """One more level for each."""
        return replace(self, levels=(*self.levels, *map(LevelTaken, classes)))

    def with_answers(self, choice: str, refs: Iterable[str]) -> Build:
        return replace(self, choices=with_key(self.choices, choice, tuple(refs) or None))

    def with_note(self, choice: str, text: str) -> Build:
        return replace(self, notes=with_key(self.notes, choice, text or None))

    def with_item(self, ref: str, line: ItemLine) -> Build:
        return replace(self, items=with_key(self.items, ref, None if line == ItemLine() else line))

    def with_coins(self, coin: str, change: int) -> Build:
        return replace(self, coins=with_key(self.coins, coin, change or None))

    def with_override(self, key: str, value: int | None) -> Build:
        return replace(self, overrides=with_key(self.overrides, key, value))

    def with_rolled(self, stat: str, total: int | None) -> Build:
        return replace(self, rolled=with_key(self.rolled, stat, total))

    def with_invention(self, entry: Entry) -> Build:
        """It takes the place of an earlier one of its id."""
        return replace(self, invented=tuple(({old.id: old for old in self.invented} | {entry.id: entry}).values()))


def _merged(own: Mapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in own.items() if key in new or key not in old}
    return kept | {key: value for key, value in new.items() if old.get(key) != value}
