"""Ask which spent slots a feature gives back."""

from __future__ import annotations

from collections import Counter

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.gui.widgets.controls import button, label, spin
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row
from nimblebuilder.play import regaining
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.records import Regaining


class SlotsDialog(QDialog):
    """A count for each level of slot, up to a total."""

    def __init__(self, parent: QWidget, session: PlaySession, rule: Regaining) -> None:
        super().__init__(parent)
        self._budget = regaining.slot_budget(rule)
        spent = Counter(regaining.spent_slots(session, rule))
        usual = Counter(regaining.highest_slots(session, rule))
        self.boxes = {level: spin(f"Level {level} slots", 0, count) for level, count in sorted(spent.items())}
        self.total, self.ok = label(), button("Regain them", self.accept, "primary")
        lines = []
        for level, box in self.boxes.items():
            box.setKeyboardTracking(True)
            box.setValue(usual[level])
            box.valueChanged.connect(self._add_up)
            lines.append(row(label(f"Level {level}"), box, label(f"of {spent[level]} spent", "quiet"), STRETCH))
        asking = label("Which slots do you take back?")
        arrange(
            self, rule.source.name, asking, *lines, self.total, row(STRETCH, button("Cancel", self.reject), self.ok)
        )
        self.ok.setDefault(True)
        self._add_up()

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(level for level, box in self.boxes.items() for _ in range(box.value()))

    def _add_up(self) -> None:
        most = "" if self._budget == regaining.ALL else f", of at most {self._budget}"
        self.total.setText(f"Their levels come to {sum(self.levels)}{most}.")
        self.ok.setEnabled(bool(self.levels))


def ask_slots(parent: QWidget, session: PlaySession, rule: Regaining) -> tuple[int, ...]:
    dialog = SlotsDialog(parent, session, rule)
    levels = dialog.levels if dialog.exec() else ()
    dialog.deleteLater()
    return levels
