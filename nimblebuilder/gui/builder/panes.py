"""The builder's three panes, whose widths are kept between runs, and the button that widens the preview."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from nimblebuilder.gui.widgets.controls import button
from nimblebuilder.gui.widgets.layout import is_cramped
from nimblebuilder.gui.widgets.preview import Preview
from nimblebuilder.gui.widgets.settings import settings, stored_bytes

USUAL_WIDTHS = [235, 665, 360]
WIDE_PREVIEW = 870  # pixels: the whole page, large enough to read
NARROW_STEPS, NARROW_MIDDLE = 195, 520  # beside a wide preview
_SETTING = "builder/splitter"


class Panes(QSplitter):
    """The list of steps, the present step, and the preview."""

    widths_changed = Signal()

    def __init__(self, steps: QWidget, middle: QWidget, preview: Preview) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=10)
        for index, widget in enumerate((steps, middle, preview)):
            self.addWidget(widget)
            self.setStretchFactor(index, min(1, index))
        self.setSizes(USUAL_WIDTHS)
        if state := stored_bytes(_SETTING):
            self.restoreState(state)
        if is_cramped():
            preview.hide()
        self.splitterMoved.connect(self._keep)
        self._before: list[int] = []
        self.wider = button("Wider", self._widen)
        self.wider.setToolTip("Give the sheet all the room that this step can spare.")
        preview.buttons.insertWidget(1, self.wider)

    def _keep(self) -> None:
        settings().setValue(_SETTING, self.saveState())
        self.widths_changed.emit()

    def _widen(self) -> None:
        """Or go back to the widths that there were."""
        before, self._before = self._before, [] if self._before else self.sizes()
        total = sum(self.sizes())
        steps, middle = max(NARROW_STEPS, self._least(0)), max(NARROW_MIDDLE, self._least(1))
        preview = min(max(WIDE_PREVIEW, total // 2), total - steps - middle)
        self.setSizes(before or [steps, total - steps - preview, preview])
        self.wider.setText("Wider" if before else "Narrower")
        self.widths_changed.emit()

    def _least(self, index: int) -> int:
        widget = self.widget(index)
        return max(widget.minimumWidth(), widget.minimumSizeHint().width()) if widget else 0


def show_alone(stack: QStackedWidget, page: QWidget) -> None:
    """Show a page. The one that it hides then asks for no width, so that the preview can have that."""
    before = stack.currentWidget()
    if before and before is not page:
        before.setSizePolicy(QSizePolicy.Policy.Ignored, before.sizePolicy().verticalPolicy())
        page.setSizePolicy(QSizePolicy.Policy.Preferred, page.sizePolicy().verticalPolicy())
        stack.setCurrentWidget(page)
