"""The user's characters as a list of cards, and a search that does not hold up the window."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QDeadlineTimer, QObject, QSortFilterProxyModel, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QListView

from nimblebuilder.files import bundled
from nimblebuilder.gui.documents.pictures import pixmap_of
from nimblebuilder.gui.documents.previews import CharacterPreview, keep_previews, kept_previews, preview_of
from nimblebuilder.gui.documents.shelf import changed_at, character_files, is_example
from nimblebuilder.gui.models.cards import CARD, Card, CardDelegate
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets.controls import down_leads_to, named, search_box, tip
from nimblebuilder.packs.loading.library import Library

TURN_MS = 50  # for how long files are read before the window has its turn
KEEP_MS = 1000


def shelf_paths() -> list[Path]:
    return [*character_files(), *sorted((bundled("resources") / "examples").glob("*.json"))]


def _card(path: Path, preview: CharacterPreview) -> Card:
    return Card(
        preview.name,
        preview.about,
        f"{preview.variant} example" if is_example(path) else preview.variant,
        tone="" if preview.variant else "bad",
        picture=pixmap_of(preview.portrait) if preview.portrait else None,
        emblem=preview.emblem,
        large=True,
    )


def _words(preview: CharacterPreview) -> str:
    return f"{preview.name}. {preview.about}. {preview.variant}"


class ShelfModel(QAbstractListModel):
    """Character files. Each is read when it is first shown. With a list of `ticked` ones, each has a box."""

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self.paths: list[Path] = []
        self.ticked: list[Path] | None = None
        self._keeping = QTimer(self, singleShot=True, interval=KEEP_MS)
        self._keeping.timeout.connect(self.keep)
        self._turn, self._next_turn = QDeadlineTimer(), QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(lambda: self.dataChanged.emit(self.index(0), self.index(len(self.paths) - 1)))
        self._library, self._previews = library, kept_previews(library)
        self._cards: dict[Path, Card] = {}

    def use_library(self, library: Library) -> None:
        if library is not self._library:
            self._library, self._previews = library, {}
            self.show(self.paths)

    def keep(self) -> None:
        """Store the previews for the next run."""
        self._keeping.stop()
        keep_previews(self._previews, self._library)

    def show(self, paths: list[Path]) -> None:
        self.beginResetModel()
        self.paths = paths
        self._previews = {
            path: known for path in paths if (known := self._previews.get(path)) and known.stamp == changed_at(path)
        }
        self._cards = {}
        self.endResetModel()

    @property
    def unread(self) -> list[Path]:
        return [path for path in self.paths if path not in self._previews]

    def preview(self, path: Path) -> CharacterPreview:
        if path not in self._previews:
            self._previews[path] = preview_of(path, self._library)
            self._keeping.start()
        return self._previews[path]

    def _may_read(self) -> bool:
        """What there is no time to read for one painting is read for the next."""
        if not self._next_turn.isActive():
            self._next_turn.start()
            self._turn = QDeadlineTimer(TURN_MS)
        return not self._turn.hasExpired()

    def words_so_far(self, row: int) -> str:
        """Until a file is read, its name is all that is known of it."""
        known = self._previews.get(path := self.paths[row])
        return _words(known) if known else path.stem

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.paths)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (CARD, Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        path = self.paths[index.row()]
        if role == CARD and path not in self._previews and not self._may_read():
            return Card(path.stem, "Reading…", emblem="sheet", large=True)
        preview = self.preview(path)
        if role != CARD:
            return tip(str(path)) if role == Role.ToolTipRole else _words(preview)
        if path not in self._cards:
            self._cards[path] = _card(path, preview)
        if self.ticked is None:
            mark = ""
        elif path in self.ticked:
            mark = "check-on"
        else:
            mark = "check"
        return replace(self._cards[path], mark=mark)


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
        turn = QDeadlineTimer(TURN_MS)
        self.beginFilterChange()
        while unread and not turn.hasExpired():
            self._model.preview(unread.pop(0))
        self.endFilterChange()
        if left := len(unread):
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
    down_leads_to(search, view)
    view.setItemDelegate(CardDelegate(view))
    return search, view
