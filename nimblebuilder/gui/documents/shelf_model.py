"""The user's characters as a list of cards, and a search that does not hold up the window."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, QSortFilterProxyModel, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QListView

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import read_builds
from nimblebuilder.editing.opening import open_build
from nimblebuilder.files import InputError, bundled, read_json
from nimblebuilder.gui.documents.pictures import portrait_pixmap
from nimblebuilder.gui.documents.shelf import changed_at, character_files, is_example
from nimblebuilder.gui.models.cards import CARD, Card, CardDelegate
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets.controls import named, search_box, tip
from nimblebuilder.gui.widgets.emblems import emblem_of
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import resolve

AT_A_TIME = 10  # files that a search reads before the window has its turn


def shelf_paths() -> list[Path]:
    return [*character_files(), *sorted((bundled("resources") / "examples").glob("*.json"))]


@dataclass(frozen=True)
class _Known:
    stamp: float
    card: Card


def _card_of(path: Path, library: Library) -> Card:
    try:
        if is_example(path):  # the tests have checked these, which spares the launch from loading a validator
            character = resolve(Build.from_json(read_json(path)), library)
        else:
            character = open_build(read_builds(path)[0], library, path).character
    except InputError as error:
        return Card(path.name, error.detail, tone="bad", emblem="sheet", large=True)
    stored, smooth = character.build.portrait, Qt.TransformationMode.SmoothTransformation
    return Card(
        "Unnamed" if is_blank(character.name) else character.name,
        character.in_brief or "Just begun",
        f"{character.variant.name} example" if is_example(path) else character.variant.name,
        picture=portrait_pixmap(stored).scaledToHeight(100, smooth) if stored else None,
        emblem=next(map(emblem_of, character.class_levels), "ancestry"),
        large=True,
    )


def _words(card: Card) -> str:
    return f"{card.title}. {card.text}. {card.aside}"


class ShelfModel(QAbstractListModel):
    """Character files. Each is read when it is first shown. With a list of `ticked` ones, each has a box."""

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self.library = library
        self.paths: list[Path] = []
        self.ticked: list[Path] | None = None
        self._cards: dict[Path, _Known] = {}

    def show(self, paths: list[Path]) -> None:
        self.beginResetModel()
        self.paths = paths
        self._cards = {
            path: known for path in paths if (known := self._cards.get(path)) and known.stamp == changed_at(path)
        }
        self.endResetModel()

    @property
    def unread(self) -> list[Path]:
        return [path for path in self.paths if path not in self._cards]

    def card(self, path: Path) -> Card:
        if path not in self._cards:
            self._cards[path] = _Known(changed_at(path), _card_of(path, self.library))
        return self._cards[path].card

    def words_so_far(self, row: int) -> str:
        """Until a file is read, its name is all that is known of it."""
        known = self._cards.get(path := self.paths[row])
        return _words(known.card) if known else path.stem

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.paths)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (CARD, Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        card = self.card(path := self.paths[index.row()])
        if self.ticked is not None:
            card = replace(card, mark="check-on" if path in self.ticked else "check")
        return card if role == CARD else tip(str(path)) if role == Role.ToolTipRole else _words(card)


class ShelfFilter(QSortFilterProxyModel):
    """What it finds grows as the files are read."""

    progressed = Signal(str)  # empty when all is read

    def __init__(self, model: ShelfModel) -> None:
        super().__init__(model)
        self._model, self._typed = model, ""
        self._reading = QTimer(self, singleShot=True, interval=0)
        self._reading.timeout.connect(self._read_on)
        self.setSourceModel(model)
        model.modelReset.connect(lambda: self._read_on() if self._typed else None)

    def search(self, text: str) -> None:
        self._typed = text.strip().casefold()
        self._read_on()

    def _read_on(self) -> None:
        unread = self._model.unread if self._typed else []
        self.beginFilterChange()
        for path in unread[:AT_A_TIME]:
            self._model.card(path)
        self.endFilterChange()
        if left := len(unread[AT_A_TIME:]):
            self._reading.start()
        self.progressed.emit(f"Searching: {left:,} more to read…" if left else "")

    def filterAcceptsRow(self, row: int, parent: Index) -> bool:
        return not self._typed or self._typed in self._model.words_so_far(row).casefold()

    def path(self, index: Index) -> Path | None:
        source = self.mapToSource(index)
        return self._model.paths[source.row()] if source.isValid() else None


def shelf_widgets(proxy: ShelfFilter) -> tuple[QLineEdit, QListView]:
    """A search box, and the list that it narrows."""
    search = search_box("Search your characters")
    search.textChanged.connect(proxy.search)
    view = named(QListView(uniformItemSizes=True, spacing=2), "Your characters")
    view.setModel(proxy)
    view.setItemDelegate(CardDelegate(view))
    return search, view
