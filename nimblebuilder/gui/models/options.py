"""The options of a question, and the proxy that searches and filters them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

from PySide6.QtCore import QAbstractListModel, QAbstractProxyModel, QModelIndex, QObject

from nimblebuilder.advice.compare import cost_text
from nimblebuilder.advice.printings import by_name, shelf_of
from nimblebuilder.advice.questions import ExtrasQuestion, Question
from nimblebuilder.gui.models.cards import CARD, Card
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets.emblems import KINDS_WITH_EMBLEMS, emblem_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN, Kind, Tag
from nimblebuilder.notation.text import fold
from nimblebuilder.rulebook.articles import spell_level
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Option

_SORTS = (Tag.WEAPON, Tag.ARMOR, Tag.SHIELD, Tag.TOOL, Tag.PACK, Tag.TRANSPORT)
_FOR_EXTRAS = ("Any kind", "Any level", "Any list", "Any source")


def kind_name(entry: Entry) -> str:
    if entry.kind == Kind.TALENT:
        if entry.improves:
            return "Improvement"
        return "Feat" if Tag.FEAT in entry.tags else "Feature"
    return entry.kind.capitalize()


def source(character: Character, entry: Entry) -> str:
    return "Your own" if entry.pack == OWN else entry.book or character.library.packs[entry.pack].name


def facets(character: Character, question: Question | None = None) -> dict[str, Callable[[Entry], list[str]]]:
    """The ways to narrow a list, by the name of "any". Each gives the values that an entry has."""
    costs: dict[tuple[str, bool], str] = {}

    def cost(entry: Entry) -> list[str]:
        if entry.spell.takes is None:
            return []
        kind = str(entry.spell.takes), bool(entry.spell.level)
        if kind not in costs:
            costs[kind] = cost_text(character, character.as_use(entry))
        return [costs[kind]]

    def casting(entry: Entry) -> list[str]:
        if entry.spell.takes is None:
            return []
        held = "Concentration" if entry.spell.needs_concentration else "No concentration"
        return ["Ritual", held] if entry.spell.is_ritual else [held]

    def sort(entry: Entry) -> list[str]:
        found = [tag.capitalize() for tag in _SORTS if tag in entry.tags]
        if entry.kind != Kind.ITEM:
            return []
        return [*found, "Magic"] if Tag.MAGIC in entry.tags else found or ["Gear"]

    every: dict[str, Callable[[Entry], list[str]]] = {
        "Any kind": lambda entry: [(question and question.sort_of(entry)) or kind_name(entry)],
        "Any level": lambda entry: [spell_level(entry)],
        "Any school": lambda entry: [entry.spell.school.capitalize()],
        "Any list": lambda entry: [name.capitalize() for name in entry.spell.lists],
        "Any cost": cost,
        "Any casting": casting,
        "Any sort": sort,
        "Any rarity": lambda entry: [entry.gear.rarity.capitalize()],
        "Any challenge": lambda entry: [f"Challenge {entry.block.cr}"] if entry.block and entry.block.cr != "" else [],
        "Any movement": lambda entry: [way.capitalize() for way in entry.block.speeds] if entry.block else [],
        "Any source": lambda entry: [source(character, entry)],
    }
    if isinstance(question, ExtrasQuestion):  # it has something of every sort, and there is no room for them all
        return {name: facet if name in _FOR_EXTRAS else lambda _: [] for name, facet in every.items()}
    return every


class OptionModel(QAbstractListModel):
    """A card for each option of one question."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.question: Question | None = None
        self.options: list[Option] = []
        self.printings: dict[str, list[Option]] = {}  # of each option that has others, by its key
        self.names: list[str] = []
        self._has_emblems = False
        self._picked: Counter[str] = Counter()
        self._cards: dict[int, Card] = {}  # by row, as a card is asked for several times in each painting

    def show(self, question: Question) -> bool:
        """List the question's options. True if the list itself is new, and not only what is picked."""

        def place(option: Option) -> tuple[int, str, int, str, str]:
            entry = option.entry
            return question.rank(entry), entry.kind, entry.spell.level or 0, shelf_of(entry), entry.name.casefold()

        offered, picks = {option.entry: option for option in question.options()}, {*question.picks}
        rows = [[offered[entry] for entry in alike] for alike in by_name(offered)]
        rows.sort(key=lambda alike: place(alike[0]))
        options = [
            next((each for each in alike if each.entry in picks), alike[0]) if alike[1:] else alike[0] for alike in rows
        ]
        self.printings = {each.entry.key: alike for alike in rows if alike[1:] for each in alike}
        fresh = [o.entry.key for o in options] != [o.entry.key for o in self.options]
        fresh = fresh or any(o.entry is not p.entry for o, p in zip(options, self.options, strict=True))
        if fresh:
            self.beginResetModel()
            self.__dict__.pop("haystacks", None)
            self.names = [option.entry.name.casefold() for option in options]
            self._has_emblems = all(option.entry.kind in KINDS_WITH_EMBLEMS for option in options)
        self.question, self.options, self._cards = question, options, {}
        self._picked = Counter(Key.of(entry.key).main for entry in question.picks)
        if fresh:
            self.endResetModel()
        elif options:
            self.dataChanged.emit(self.index(0), self.index(len(options) - 1))
        return fresh

    @cached_property
    def haystacks(self) -> list[str]:
        """Names are searched without their accents and punctuation too."""
        return [
            f"{fold(o.entry.name)} {o.entry.name} {o.entry.summary} {self._books(o)} {self._holds(o.entry)}".casefold()
            for o in self.options
        ]

    def entries_of(self, option: Option) -> list[Entry]:
        """Each of its printings."""
        return [each.entry for each in self.printings.get(option.entry.key, [option])]

    def _books(self, option: Option) -> str:
        return " ".join(entry.book for entry in self.entries_of(option))

    def _holds(self, entry: Entry) -> str:
        """So that "Scroll of Fireball" finds the scroll that can hold it."""
        if not (self.question and (holder := entry.gear.holds_spell)):
            return ""
        return " ".join([holder.name, *(spell.name for spell in self.question.character.catalog.spells_for(entry))])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.options)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if (
            not index.isValid()
            or self.question is None
            or role not in (Role.DisplayRole, Role.AccessibleTextRole, CARD)
        ):
            return None
        if role == CARD and index.row() in self._cards:
            return self._cards[index.row()]
        option = self.options[index.row()]
        entry, times = option.entry, self._picked[option.entry.key]
        if role == Role.DisplayRole:
            return entry.name
        words = option.why_not or self.question.character.plain_summary(entry)
        if role == Role.AccessibleTextRole:
            return f"{entry.name}{', chosen' if times else ''}. {words}"
        aside = (
            spell_level(entry)
            or self.question.sort_of(entry)
            or str(entry.gear.price or "")
            or entry.gear.rarity
            or ("yours" if entry.pack == OWN else "")
        )
        alike = self.printings.get(entry.key, [option])
        aside = " · ".join(filter(None, [aside, f"{len(alike)} printings" if alike[1:] else ""]))
        mark = ("radio" if self.question.count == 1 else "check") + ("-on" if times else "")
        emblem = emblem_of(entry) if self._has_emblems else ""
        if not option.why_not:
            tone = ""
        elif times:
            tone = "bad"
        else:
            tone = "quiet"
        title = entry.printed_name + (f" ×{times}" if times > 1 else "")
        card = Card(title, words, aside, mark, tone, emblem=emblem, shelf=shelf_of(alike[0].entry))
        return self._cards.setdefault(index.row(), card)


class OptionFilter(QAbstractProxyModel):
    """Filters in one pass in Python; asking row by row from C++ is too slow for a big library."""

    def __init__(self, model: OptionModel) -> None:
        super().__init__(model)
        self._model = model
        self._rows: list[int] = []
        self._words: list[str] = []
        self._tests: list[Callable[[Option], bool]] = []
        self.setSourceModel(model)
        model.modelAboutToBeReset.connect(self.beginResetModel)
        model.modelReset.connect(self._finish)
        model.dataChanged.connect(self._repaint)

    def narrow(self, text: str, tests: list[Callable[[Option], bool]]) -> None:
        self.beginResetModel()
        self._words, self._tests = text.casefold().split(), tests
        self._finish()

    def _finish(self) -> None:
        options = self._model.options
        rows = list(range(len(options)))
        for word in self._words:
            texts = self._model.haystacks
            rows = [row for row in rows if word in texts[row]]
        for test in self._tests:
            rows = [row for row in rows if test(options[row])]
        if self._words:  # a match in the name comes before one in the summary
            typed = " ".join(self._words)
            names = self._model.names
            named = [row for row in rows if typed in names[row]]
            exact, others = [row for row in named if names[row] == typed], [row for row in named if names[row] != typed]
            rows = exact + others + [row for row in rows if typed not in names[row]]
        self._rows = rows
        self.endResetModel()

    def _repaint(self) -> None:
        if self._rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._rows) - 1, 0))

    def option(self, index: Index) -> Option | None:
        return self._model.options[self._rows[index.row()]] if index.isValid() else None

    def index_of(self, key: str) -> QModelIndex:
        keys, options = {key, *(each.entry.key for each in self._model.printings.get(key, ()))}, self._model.options
        return next((self.index(n, 0) for n, row in enumerate(self._rows) if options[row].entry.key in keys), ROOT)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 1

    def hasChildren(self, parent: Index = ROOT) -> bool:
        return self.rowCount(parent) > 0

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        inside = not parent.isValid() and 0 <= row < len(self._rows) and column == 0
        return self.createIndex(row, column) if inside else QModelIndex()

    def parent(self, child: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        return QModelIndex()

    def headerData(self, *_: Any) -> None:
        return None

    def mapToSource(self, index: Index) -> QModelIndex:
        return self._model.index(self._rows[index.row()]) if index.isValid() else QModelIndex()

    def mapFromSource(self, index: Index) -> QModelIndex:
        return self.index(self._rows.index(index.row()), 0) if index.row() in self._rows else QModelIndex()
