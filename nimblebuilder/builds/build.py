"""A build is a character's decisions. It is never changed in place, so undo is free."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from nimblebuilder.builds.import_report import Report
from nimblebuilder.builds.parts import NOT_SAVED, LevelTaken, SavedPart, with_key
from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.loading.parse import entry_from

FORMAT = 8
SHORTENED_CARDS = "shortened"
CARD_SETS = (SHORTENED_CARDS, "spell", "talent", "item", "creature")


class Withheld(StrEnum):
    """The parts of a character that a PDF carries only if it is a backup."""

    STORY = "story"
    HIDDEN = "hidden"
    TEXT = "text"
    FIELDS = "fields"


@dataclass(frozen=True)
class ItemLine(SavedPart):
    """The player's decisions about one item.

    `quantity` is added to what the rules grant. `equipped` is None where the player has not said. `since_level` is the
    level at which it was gained, for an item whose effect depends on that.
    """

    quantity: int = 0
    equipped: int | None = None
    attuned: bool = False
    two_hands: bool = False
    since_level: int | None = None


@dataclass(frozen=True)
class Abilities(SavedPart):
    """How the ability scores were set, and their values before any bonus."""

    method: str = ""
    values: Mapping[str, int] = field(default_factory=dict)
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True)
class Details(SavedPart):
    """What the player has written about the character."""

    player: str = ""
    looks: str = ""
    personality: str = ""
    notes: str = ""
    alignment: str = ""
    ideals: str = ""
    bonds: str = ""
    flaws: str = ""


class PageLayout(StrEnum):
    """The ways to print a sheet."""

    ONE_PAGE = "one-page"
    TWO_PAGES = "two-pages"
    LARGE_PRINT = "large-print"


@dataclass(frozen=True)
class SheetOptions(SavedPart):
    """How the player wants the sheet printed."""

    paper: str = ""
    style: str = ""
    layout: str = ""  # a `PageLayout`
    reference: bool = False
    cards: tuple[str, ...] = ()  # of CARD_SETS
    hide_rules: bool = False
    pinned: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    lines: Mapping[str, str] = field(default_factory=dict)  # the player's own summaries, by entry
    gists: Mapping[str, str] = field(default_factory=dict)  # and gists, by entry or by action


@dataclass(frozen=True)
class Source(SavedPart):
    """Where an imported character came from.

    `said` is what the file gave when it was last read, for an update to tell that file's changes from the player's.
    `file` is only its name. `report` is that of the import, as JSON, and is None once it has been dismissed.
    """

    tool: str = ""
    file: str = ""
    said: Json | None = None
    report: Json | None = None


@dataclass(frozen=True, eq=False)
class Build(SavedPart):
    """A character as it is saved: every decision, and no result.

    `packs` holds the carried copies of homebrew, as JSON. A build that is a `creature` is never saved. `own_copies`
    names the packs whose copy the owner has chosen to keep, each with a digest of the installed version that they
    passed over. `stayed_home` is what this build lacks, if it came out of a PDF.
    """

    variant: str
    edition: str = ""
    name: str = ""
    modules: Mapping[str, bool] = field(default_factory=dict)
    books_off: tuple[str, ...] = ()  # by name
    books_asked: tuple[str, ...] = ()  # those that were chosen among. If there are any, all others are off.
    mechanics: Mapping[str, bool] = field(default_factory=dict)  # by entry: whether the built-in ones are used for it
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
    own_copies: Mapping[str, str] = field(default_factory=dict)
    stayed_home: tuple[str, ...] = ()  # of `Withheld`
    portrait: str = ""
    id: str = ""  # of an imported character: the same for every export of them
    source: Source = field(default_factory=Source)
    set_aside: tuple[str, ...] = field(default=(), metadata=NOT_SAVED)  # why reading it renamed any fields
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
            source=Source.read(data.get("source", {})),
        )

    def as_json(self) -> Json:
        first = {"format": FORMAT, "name": self.name} if self.name else {"format": FORMAT}
        return {**first, **super().as_json()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Build) and self.as_json() == other.as_json()

    @property
    def references(self) -> list[str]:
        """Every entry that the build itself names."""
        named = [*self.items, *self.extras, *(row.klass for row in self.levels)]
        named += [ref for picks in self.choices.values() for ref in picks]
        named += [ref for ongoing in self.play.active for ref in (ongoing.entry, ongoing.form) if ref]
        return [part for ref in named for part in Key.of(ref).made_of]

    @property
    def import_report(self) -> Report | None:
        return Report.from_json(self.source.report) if self.source.report else None

    def without_report(self) -> Build:
        return replace(self, source=replace(self.source, report=None))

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
        """The build with an invented entry. It takes the place of an earlier one of its id."""
        return replace(self, invented=tuple(({old.id: old for old in self.invented} | {entry.id: entry}).values()))
