"""A table model over plain rows, and a view to suit it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import named, tip
from nimblebuilder.notation.units import in_units

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole


class TableCell(Struct, frozen=True):
    """With `checked` it has a check box. With `change` it can be ticked, or edited starting from `value`."""

    text: str = ""
    tip: str = ""
    color: str = ""
    bold: bool = False
    checked: bool | None = None
    change: Callable[[Any], object] | None = None
    value: int | str | None = None


class TableRow(Struct, frozen=True):
    """The cells of one row, and the `subject` that it stands for."""

    subject: Any
    cells: Sequence[TableCell]


class TableModel(QAbstractTableModel):
    """Shows a list of `TableRow`s."""

    def __init__(self, parent: QObject, heads: Sequence[str]) -> None:
        super().__init__(parent)
        self._heads = list(heads)
        self.rows: list[TableRow] = []

    def show(self, rows: list[TableRow], heads: Sequence[str] | None = None) -> None:
        """Keeps the selection and scroll position when the shape is unchanged."""
        if len(rows) != len(self.rows) or (heads is not None and list(heads) != self._heads):
            self.beginResetModel()
            self.rows, self._heads = rows, list(self._heads if heads is None else heads)
            self.endResetModel()
        elif rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(self._heads) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._heads)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        named = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal and section < len(self._heads)
        return self._heads[section] if named else None

    def _cell(self, index: Index) -> TableCell:
        return self.rows[index.row()].cells[index.column()] if index.isValid() else TableCell()

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in _ANSWERED:
            return None
        cell = self._cell(index)
        match role:
            case Role.DisplayRole:
                return in_units(cell.text)
            case Role.AccessibleTextRole:
                return in_units(f"{self._heads[index.column()]} {cell.text} {cell.tip}".strip())
            case Role.EditRole:
                return cell.text if cell.value is None else cell.value
            case Role.ToolTipRole:
                return tip(cell.tip or (cell.text if len(cell.text) > 30 else ""))
            case Role.ForegroundRole if cell.color:
                return theme.color(cell.color)
            case Role.FontRole if cell.bold:
                font = QFont()
                font.setWeight(QFont.Weight.DemiBold)
                return font
            case Role.CheckStateRole if cell.checked is not None:
                return Qt.CheckState.Checked if cell.checked else Qt.CheckState.Unchecked
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        cell, flags = self._cell(index), super().flags(index)
        if cell.change:
            flags |= Qt.ItemFlag.ItemIsEditable if cell.checked is None else Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        cell = self._cell(index)
        if not cell.change:
            return False
        cell.change(Qt.CheckState(value) == Qt.CheckState.Checked if role == Role.CheckStateRole else value)
        return True


_ANSWERED = frozenset(
    map(
        int,
        (
            Role.DisplayRole,
            Role.AccessibleTextRole,
            Role.EditRole,
            Role.ToolTipRole,
            Role.ForegroundRole,
            Role.FontRole,
            Role.CheckStateRole,
        ),
    )
)


def plain_view(name: str) -> QTableView:
    view = named(QTableView(showGrid=False, wordWrap=False), name, tabKeyNavigation=False)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return view


def table_view(name: str, model: TableModel, widths: Sequence[int]) -> QTableView:
    """Widths are in letters; 0 stretches."""
    view = plain_view(name)
    view.setModel(model)
    triggers = QAbstractItemView.EditTrigger
    view.setEditTriggers(
        triggers.DoubleClicked | triggers.SelectedClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
    )
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 9)
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    for index, width in enumerate(widths):
        if width:
            view.horizontalHeader().setSectionResizeMode(index, QHeaderView.ResizeMode.Fixed)
            view.setColumnWidth(index, width * view.fontMetrics().horizontalAdvance("n") + 8)
    return view


def wrap_rows(view: QTableView) -> None:
    """Each row is as tall as its text needs."""
    view.setWordWrap(True)
    view.verticalHeader().setMinimumSectionSize(view.verticalHeader().defaultSectionSize())
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
