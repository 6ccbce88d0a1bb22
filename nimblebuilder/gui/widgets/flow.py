"""A row that wraps."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

GAP = 6


class Flow(QLayout):
    """A layout that sets widgets from left to right, and starts a new line when one is full."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def move_to_end(self, widget: QWidget) -> None:
        self._items.sort(key=lambda item: item.widget() is widget)
        self.invalidate()

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((area.bottom() + 1 for _, area in self._places(width)), default=0)

    def minimumSize(self) -> QSize:
        sizes = [item.minimumSize() for item in self._items if not item.isEmpty()]
        return QSize(min(160, max((s.width() for s in sizes), default=0)), max((s.height() for s in sizes), default=0))

    def sizeHint(self) -> QSize:
        """All on one line."""
        sizes = [item.sizeHint() for item in self._items if not item.isEmpty()]
        return QSize(sum(size.width() + GAP for size in sizes), max((size.height() for size in sizes), default=0))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        """Each is centered on its line."""
        lines: list[list[tuple[QLayoutItem, QRect]]] = [[]]
        for item in (item for item in self._items if not item.isEmpty()):
            own = min(width, item.sizeHint().width())
            size = QSize(own, item.heightForWidth(own) if item.hasHeightForWidth() else item.sizeHint().height())
            left = lines[-1][-1][1].right() + GAP if lines[-1] else 0
            if left + own > width and lines[-1]:
                lines.append([])
                left = 0
            lines[-1].append((item, QRect(QPoint(left, 0), size)))
        top = 0
        for line in lines:
            height = max((place.height() for _, place in line), default=0)
            for _, place in line:
                place.moveTop(top + (height - place.height()) // 2)
            top += height + GAP
        return [placed for line in lines for placed in line]
