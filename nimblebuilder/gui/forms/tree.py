"""A searchable tree of entries, grouped by kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QObject, Signal
from PySide6.QtWidgets import QTreeView, QWidget

from nimblebuilder.authoring.vocabulary import form_of, forms
from nimblebuilder.gui.models.groups import GroupedModel
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import named, search_box, tip
from nimblebuilder.gui.widgets.layout import column
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.drafts.draft import field_of

OPEN_BELOW = 300  # a longer list starts with its groups closed
_KIND_NAMES = {"option": "List entry", "progression": "Spell progression", "variant": "Rule variant"}


def sort_of(data: Any) -> str:
    """The id of its form, or its kind if that has no form of its own."""
    form = form_of(data) if isinstance(data, dict) else None
    return form.id if form and form.starts else field_of(data, "kind")


def kind_name(sort: str) -> str:
    return forms()[sort].name if sort in forms() else _KIND_NAMES.get(sort, sort.capitalize() or "Other")


def kinds() -> list[str]:
    """The forms, and then the kinds that have none."""
    own = {form.id: form.starts["kind"] for form in forms().values() if form.starts}
    return [*own, *(kind.value for kind in Kind if kind not in own.values())]


class Listing(NamedTuple):
    """One entry as the tree shows it. `number` is its place in the pack."""

    number: int
    kind: str
    name: str
    aside: str = ""


class EntryModel(GroupedModel):
    """The listings, under a heading for each kind."""

    def __init__(self, parent: QObject, faulty: Callable[[int], bool]) -> None:
        super().__init__(parent)
        self.groups: list[list[Listing]] = []
        self._faulty = faulty

    def show(self, rows: list[Listing]) -> None:
        groups: dict[str, list[Listing]] = {kind: [] for kind in kinds()}
        for row in sorted(rows, key=lambda row: row.name.casefold()):
            groups.setdefault(row.kind, []).append(row)
        self.beginResetModel()
        self.groups = [group for group in groups.values() if group]
        self.endResetModel()

    def row_at(self, index: Index) -> Listing | None:
        return self.groups[index.internalId() - 1][index.row()] if index.isValid() and index.internalId() else None

    def index_of(self, number: int | None) -> QModelIndex:
        for group, rows in enumerate(self.groups, 1):
            for at, row in enumerate(rows):
                if row.number == number:
                    return self.createIndex(at, 0, group)
        return QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        if not parent.isValid():
            return len(self.groups)
        return 0 if parent.internalId() else len(self.groups[parent.row()])

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.ForegroundRole, Role.ToolTipRole):
            return None
        if (row := self.row_at(index)) is None:
            group = self.groups[index.row()]
            text = f"{kind_name(group[0].kind)} ({len(group):,})"
            if role == Role.ForegroundRole:
                return theme.color("accent")
            return text if role == Role.DisplayRole else None
        if role == Role.ToolTipRole:
            return tip(row.aside)
        if role == Role.ForegroundRole:
            return theme.color("bad") if self._faulty(row.number) else None
        return f"{row.name} (!)" if self._faulty(row.number) else row.name


class EntryTree(QWidget):
    """The tree with its search box."""

    chosen = Signal()

    def __init__(self, name: str, faulty: Callable[[int], bool] = lambda _: False) -> None:
        super().__init__()
        self._rows: list[Listing] = []
        self._listing = False
        self.model = EntryModel(self, faulty)
        self.search = search_box(f"Search: {name}")
        self.search.textChanged.connect(lambda: self._list(self.current))
        self.view = named(QTreeView(headerHidden=True, uniformRowHeights=True, indentation=14), name)
        self.view.setModel(self.model)
        self.view.selectionModel().currentChanged.connect(self._moved)
        self.setLayout(column(self.search, self.view))

    @property
    def current(self) -> int | None:
        row = self.model.row_at(self.view.currentIndex())
        return row.number if row else None

    def _moved(self) -> None:
        if not self._listing:
            self.chosen.emit()

    def show_rows(self, rows: list[Listing], current: int | None = None) -> None:
        if rows != self._rows or current != self.current:
            self._rows = rows
            self._list(current)
        self.view.viewport().update()

    def _list(self, current: int | None) -> None:
        model, rows = self.model, self._rows
        opened = {g[0].kind: self.view.isExpanded(model.index(n, 0)) for n, g in enumerate(model.groups)}
        for word in self.search.text().casefold().split():
            rows = [row for row in rows if word in row.name.casefold() or word == row.kind]
        self._listing = True
        model.show(rows)
        for number, group in enumerate(model.groups):
            wanted = len(rows) < OPEN_BELOW or (opened.get(group[0].kind, False) and not self.search.text())
            self.view.setExpanded(model.index(number, 0), wanted)
        self.view.setCurrentIndex(model.index_of(current))
        self._listing = False
