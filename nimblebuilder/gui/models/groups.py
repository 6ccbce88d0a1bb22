"""A tree of two levels."""

from __future__ import annotations

from PySide6.QtCore import QAbstractItemModel, QModelIndex

from nimblebuilder.gui.models.table import ROOT, Index


class GroupedModel(QAbstractItemModel):
    """A child's internal id is its group's row, plus one. A group's is 0."""

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        if column or not 0 <= row < self.rowCount(parent):
            return QModelIndex()
        return self.createIndex(row, 0, parent.row() + 1 if parent.isValid() else 0)

    def parent(self, child: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        group = child.internalId() if child.isValid() else 0
        return self.createIndex(group - 1, 0, 0) if group else QModelIndex()
