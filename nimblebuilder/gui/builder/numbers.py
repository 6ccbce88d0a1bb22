"""Every number with its parts, and a way to override it."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.editing.numbers import use_rules_number
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page, explained
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, search_box, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import Family, Local, Tag, UseStat, is_in_feet
from nimblebuilder.notation.units import Units, chosen_units
from nimblebuilder.rules import Character

_OF_A_USE = {
    UseStat.TO_HIT: "to hit",
    UseStat.DAMAGE: "damage bonus",
    UseStat.DC: "save DC",
    UseStat.HEAL: "healing bonus",
    UseStat.COST: "cost",
}
LIMIT = 1_000_000


@dataclass(frozen=True)
class Number:
    """One row of the table. `key` is where its override is stored."""

    key: str
    label: str
    value: int
    parts: str


def stat_number(character: Character, stat: str) -> Number:
    stats, unit = character.stats, " in feet" if is_in_feet(stat) and chosen_units() == Units.METRIC else ""
    return Number(stat, stats.label(stat) + unit, stats.get(stat), explained(stats.explain(stat)))


def all_numbers(character: Character) -> list[Number]:
    """Helper stats that stand at 0 are left out."""
    first = [*character.variant.headline, *(row.stat for row in character.shown)]
    overrides, known = character.build.overrides, character.numbers
    if not character.variant.step_of(StepPage.CLASS):
        known = {name: value for name, value in known.items() if name != Local.LEVEL}
    plain = [
        name
        for name, value in known.items()
        if value or name in overrides or Family.SKILL.member(name) or Family.SAVE.member(name)
    ]
    numbers = [stat_number(character, name) for name in dict.fromkeys([*first, *plain]) if name in known]
    for use in [*character.uses, *character.casting_uses]:
        has = {
            UseStat.TO_HIT: use.to_hit is not None,
            UseStat.DAMAGE: use.damage,
            UseStat.DC: Tag.SAVE in use.tags,
            UseStat.HEAL: use.heal,
            UseStat.COST: True,
        }
        for stat, words in _OF_A_USE.items():
            if has[stat] and (value := use.find(stat)) is not None:
                numbers.append(
                    Number(use.override_key(stat), f"{use.name}: {words}", value, explained(use.explain(stat)))
                )
    return numbers + [Number(r.override_key, f"{r.name}: uses", r.uses, "") for r in character.resources]


def override(document: Document, number: Number, value: int | None) -> None:
    value = value and max(-LIMIT, min(LIMIT, value))
    document.edit(
        f"{'Restore' if value is None else 'Override'} {number.label}",
        use_rules_number(document.character, number.key)
        if value is None
        else document.build.with_override(number.key, value),
    )


class OverrideDialog(QDialog):
    """Asks for the value that a number should have instead of its own."""

    def __init__(self, parent: QWidget, document: Document, number: Number) -> None:
        super().__init__(parent)
        self.setWindowTitle(number.label)
        self.setMinimumWidth(380)

        def finish(value: int | None) -> None:
            override(document, number, value)
            self.accept()

        self.value = spin(number.label, -LIMIT, LIMIT)
        self.value.setKeyboardTracking(True)
        self.value.setValue(number.value)
        self.set = button("Override", lambda: finish(self.value.value()), "primary")
        self.set.setDefault(True)
        self.restore = button("Use the rules' number", lambda: finish(None))
        self.restore.setEnabled(use_rules_number(document.character, number.key) != document.build)
        words = (label(f"{number.label} {number.value}", "heading"), label(number.parts, wrap=True))
        layout = column(
            *words,
            row(label("Set it by hand to"), self.value, STRETCH),
            row(self.restore, STRETCH, button("Close", self.reject), self.set),
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)


class NumbersPage(Page):
    """A table of every number, and how it is made up."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.search = search_box("Search the numbers")
        self.search.textChanged.connect(self._list)
        self.model = TableModel(self, ["Number", "Value", "Made of"])
        self.view = table_view("Numbers", self.model, [24, 7, 0])
        self.view.selectionModel().currentChanged.connect(self._explain)
        self.view.activated.connect(self._open)
        self.parts = label(role="quiet", wrap=True)
        self.open = button("Override…", self._open)
        self.setLayout(column(self.search, self.view, row(self.parts, self.open, grow=self.parts)))
        self.setFocusProxy(self.view)
        self._numbers: list[Number] = []

    @property
    def _number(self) -> Number | None:
        index = self.view.currentIndex()
        return self.model.rows[index.row()].subject if index.isValid() else None

    def refresh(self, section: Section) -> None:
        self._numbers = all_numbers(self.character)
        listed = {number.key for number in self._numbers}
        overrides = self.character.build.overrides
        self._numbers += [
            Number(key, key, value, "Nothing uses this override now.")
            for key, value in overrides.items()
            if key not in listed
        ]
        self._list()

    def _list(self) -> None:
        overrides, lines = self.character.build.overrides, []
        for number in self._numbers:
            if self.search.text().strip().casefold() in number.label.casefold():
                by_hand = number.key in overrides
                value = TableCell(
                    f"{number.value}*" if by_hand else str(number.value),
                    number.parts,
                    "warn" if by_hand else "",
                    bold=True,
                )
                lines.append(TableRow(number, [TableCell(number.label), value, TableCell(number.parts, color="quiet")]))
        self.model.show(lines)
        self._explain()

    def _explain(self) -> None:
        number = self._number
        self.parts.setText(
            f"{number.label} {number.value} = {number.parts}".strip("= ") if number else "Pick a number to override it."
        )
        self.open.setEnabled(number is not None)

    def _open(self) -> None:
        if number := self._number:
            dialog = OverrideDialog(self, self.document, number)
            dialog.exec()
            dialog.deleteLater()
