"""An entry's rules as sentences, with a form for the one that is selected."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSplitter, QWidget

from nimblebuilder import schemas
from nimblebuilder.files import Json
from nimblebuilder.gui.forms.fields import FieldsForm
from nimblebuilder.gui.forms.hints import FieldHints
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row
from nimblebuilder.packs.checking.sentences import sentence
from nimblebuilder.packs.drafts.draft import new_id, put
from nimblebuilder.packs.loading.parse import RULE_TYPES, rule_body, rule_type
from nimblebuilder.problems import Problem

NEW_RULES = {
    "grant": "Give a talent, spell, item or proficiency",
    "choose": "Ask the player to choose",
    "modify": "Change a number",
    "action": "Offer an action or reaction",
    "resource": "Track limited uses",
    "regain": "Give back hit points, slots or uses",
    "casting": "Cast spells",
    "reword": "Reword or retag other entries",
    "show": "Print something on the sheet",
    "problem": "Warn the player",
}


def rules_of(data: Any) -> list[Any]:
    return data["rules"] if isinstance(data, dict) and isinstance(data.get("rules"), list) else []


def _schema(kind: str) -> Json:
    """The fields of this type of rule, and then those that any rule may have."""
    every = schemas.load("entry#/$defs/rule")["properties"]
    shared = {name: part for name, part in every.items() if name not in RULE_TYPES}
    if kind not in ("modify", "reword", "problem"):
        shared["for"] = {**shared["for"], "x-advanced": True}
    return {"properties": {kind: {**every[kind], "x-inline": True}, **shared} if kind else {}}


class RulesTab(QWidget):
    """The technical way to edit an entry: rule by rule, with every field."""

    edited = Signal(object, str)

    def __init__(self, hints: Callable[[], FieldHints]) -> None:
        super().__init__()
        self._hints = hints
        self._data: Any = {}
        self._faults: list[Problem] = []
        self.model = TableModel(self, ["Rule"])
        self.view = table_view("Rules", self.model, [0])
        self.view.horizontalHeader().hide()
        self.view.selectionModel().currentRowChanged.connect(self._open)
        self.add = named(QPushButton("Add a rule"), "Add a rule")
        self.add.setProperty("role", "primary")
        self.menu = QMenu(self)
        for kind, text in NEW_RULES.items():
            self.menu.addAction(text, partial(self._add, kind))
        self.add.setMenu(self.menu)
        self.up = button("Move up", partial(self._move, -1))
        self.down = button("Move down", partial(self._move, 1))
        self.remove = button("Remove", lambda: self._arrange(self._without_current(), self.current))
        self.form = FieldsForm(hints)
        self.form.edited.connect(self._write)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(framed(column(row(self.add, STRETCH, self.up, self.down, self.remove), self.view), margin=8))
        halves.addWidget(self.form)
        halves.setSizes([220, 340])
        self.setLayout(column(halves))

    @property
    def current(self) -> int:
        return self.view.currentIndex().row()

    def load(self, data: Any, current: int | None = None) -> None:
        self._data = data
        wanted = max(0, self.current) if current is None else current
        self._list()
        before = self.current
        self.view.selectRow(min(wanted, len(rules_of(data)) - 1))
        if self.current == before:  # a change of row has opened it already
            self._open()

    def _list(self) -> None:
        entries, stats = self._hints().names("entry"), self._hints().names("stat")
        lines = []
        for index, rule in enumerate(rules_of(self._data)):
            bad = any(fault.place.startswith(f"rules[{index}]") for fault in self._faults)
            lines.append(
                TableRow(rule, [TableCell(sentence(rule, entries.label, stats.label), color="bad" if bad else "")])
            )
        self.model.show(lines)

    def _open(self) -> None:
        rules, at = rules_of(self._data), self.current
        rule = rules[at] if 0 <= at < len(rules) else None
        kind = rule_type(rule)
        self.form.load(_schema(kind), {**rule, kind: rule_body(rule)} if rule and kind else {})
        self.remove.setEnabled(at >= 0)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < len(rules) - 1)
        self.annotate(self._faults)

    def _write(self, rule: Json, place: str) -> None:
        kind = rule_type(rules_of(self._data)[self.current])
        self._data = put(self._data, ("rules", self.current), {**rule, kind: rule.get(kind, {})})
        self._list()
        self.edited.emit(self._data, place and f"rules[{self.current}].{place}")

    def _arrange(self, rules: list[Any], current: int) -> None:
        self._faults = []
        self.load(put(self._data, ("rules",), rules or None), current)
        self.edited.emit(self._data, "")

    def _without_current(self) -> list[Any]:
        return [rule for index, rule in enumerate(rules_of(self._data)) if index != self.current]

    def _add(self, kind: str) -> None:
        rules = rules_of(self._data)
        taken = [str(rule_body(rule).get("id")) for rule in rules if rule_type(rule) == kind]
        # A choice always needs an id. An entry's first action or resource goes by the entry's own.
        needs_id = kind == "choose" or (kind in ("action", "resource") and taken)
        body = {"id": new_id("choice" if kind == "choose" else f"other-{kind}", taken)} if needs_id else {}
        self._arrange([*rules, {kind: body}], len(rules))
        next(iter(self.form.fields.values())).setFocus()

    def _move(self, by: int) -> None:
        rules = self._without_current()
        rules.insert(self.current + by, rules_of(self._data)[self.current])
        self._arrange(rules, self.current + by)

    def annotate(self, faults: list[Problem]) -> None:
        self._faults, start = faults, f"rules[{self.current}]."
        self._list()
        ours = [replace(f, place=f.place.removeprefix(start)) for f in faults if f.place.startswith(start)]
        short = [f.place.startswith("grant") and not f.place.startswith("grant.") and not f.missing for f in ours]
        self.form.annotate([replace(f, place="grant.entries") if s else f for f, s in zip(ours, short, strict=True)])
