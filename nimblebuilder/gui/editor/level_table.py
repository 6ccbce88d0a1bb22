"""A class's level table: what each level brings, its spell slots, and columns of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from nimblebuilder.gui.forms.dialogs import ask_name
from nimblebuilder.gui.forms.hints import FieldHints
from nimblebuilder.gui.forms.rules_tab import rules_of
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, combo, label, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.drafts.draft import new_id, put
from nimblebuilder.packs.loading.parse import rule_body, rule_type

LEVELS = range(1, 21)
_FIXED = ("Level", "Brings", "Slots")


class LevelTable(QWidget):
    """The tab in which a class is edited level by level."""

    edited = Signal(object, str)
    feature_wanted = Signal(int)

    def __init__(self, hints: Callable[[], FieldHints]) -> None:
        super().__init__()
        self._hints = hints
        self._data: Any = {}
        self.ability = combo("Casts with", chosen=self._set_casting)
        self.progression = combo("Spell slots", chosen=self._set_casting)
        self.model = TableModel(self, _FIXED)
        self.view = table_view("Level table", self.model, [])
        self.view.setSelectionBehavior(self.view.SelectionBehavior.SelectItems)
        self.view.selectionModel().currentChanged.connect(self._enable)
        self.feature = button("New feature at this level…", lambda: self.feature_wanted.emit(self._level), "primary")
        self.add = button("Add a column…", self._add_column)
        self.remove = button("Remove the column", lambda: self._write(("table", self._column), None))
        self.hint = label(role="quiet", wrap=True)
        layout = column(
            row(label("Spells"), self.progression, self.ability, STRETCH),
            self.view,
            self.hint,
            row(self.feature, STRETCH, self.add, self.remove),
        )
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    @property
    def _level(self) -> int:
        return max(1, self.view.currentIndex().row() + 1)

    @property
    def _columns(self) -> dict[str, dict[str, Any]]:
        table = self._data.get("table")
        return (
            {name: cells for name, cells in table.items() if isinstance(cells, dict)} if isinstance(table, dict) else {}
        )

    @property
    def _column(self) -> str:
        at = self.view.currentIndex().column() - len(_FIXED)
        return list(self._columns)[at] if 0 <= at < len(self._columns) else ""

    @property
    def _casting_at(self) -> int:
        """The index of the class's casting rule, or where a new one would go."""
        rules = rules_of(self._data)
        return next((index for index, rule in enumerate(rules) if rule_type(rule) == "casting"), len(rules))

    def load(self, data: Any) -> None:
        self._data = data
        catalog = self._hints().checked_draft.catalog
        pack = self._hints().checked_draft.pack.id
        casting = next((rule_body(rule) for rule in rules_of(data) if rule_type(rule) == "casting"), {})
        progression = catalog.get(str(casting.get("progression")), pack)
        tables = [(entry.name, entry.id) for entry in catalog.of_kind(Kind.PROGRESSION)]
        refill(self.progression, [("No spell slots", ""), *tables], progression.id if progression else "")
        refill(self.ability, [(f"with {a.name}", a.id) for a in catalog.of_kind(Kind.ABILITY)], casting.get("ability"))
        self.ability.setVisible(bool(casting))
        lines, latest = [], dict.fromkeys(self._columns, 0)
        for level in LEVELS:
            slots = " / ".join(map(str, progression.progression.slots_at(level))) if progression else ""
            cells = [TableCell(str(level)), TableCell(self._brings(level)), TableCell(slots)]
            for name, values in self._columns.items():
                before, now = latest[name], values.get(str(level), latest[name])
                change = partial(self._set_cell, name, level, before)
                cells.append(
                    TableCell(
                        str(now), color="quiet" if now == before else "", bold=now != before, change=change, value=now
                    )
                )
                latest[name] = now
            lines.append(TableRow(level, cells))
        self.model.show(lines, [*_FIXED, *(name.replace("_", " ").capitalize() for name in self._columns)])
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.view.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.view.setColumnHidden(2, progression is None)
        self._enable()

    def _brings(self, level: int) -> str:
        names, checked_draft = [], self._hints().checked_draft
        for rule in rules_of(self._data):
            kind = rule_type(rule)
            body = rule_body(rule) if kind else {}
            counts = body.get("count")
            due = str(level) in counts if isinstance(counts, dict) else bool(kind) and rule.get("level", 1) == level
            if due and kind == "choose":
                names.append(str(body.get("label", "A choice")))
            elif due and kind == "grant" and "when" not in rule and isinstance(body.get("entries"), list):
                given = (checked_draft.catalog.get(str(ref), checked_draft.pack.id) for ref in body["entries"])
                names += [entry.name for entry in given if entry and entry.kind in (Kind.TALENT, Kind.SPELL)]
        return ", ".join(names)

    def _enable(self) -> None:
        self.remove.setEnabled(bool(self._column))
        known = f"Formulas know this column as {stat_name(self._column)}. " if self._column else ""
        self.hint.setText(f"{known}A number holds until a later level changes it." if self._columns else "")

    def _write(self, path: tuple[str | int, ...], value: Any) -> None:
        self.load(put(self._data, path, value))
        self.edited.emit(self._data, "")

    def _set_cell(self, name: str, level: int, before: int, value: int) -> None:
        cells = {**self._columns[name], str(level): value}
        kept = {key: cells[key] for key in sorted(cells, key=lambda key: key.zfill(2))}
        if value == before and len(kept) > 1:
            del kept[str(level)]
        self._write(("table", name), kept)

    def _add_column(self) -> None:
        if answer := ask_name(self, "Add a column", "Such as Grit points"):
            self._write(("table", stat_name(new_id(answer[0], [*self._columns], "column"))), {"1": 0})

    def _set_casting(self) -> None:
        rules, at = rules_of(self._data), self._casting_at
        rule = rules[at] if at < len(rules) else {"casting": {}}
        body = {**rule_body(rule), "ability": self.ability.currentData(), "progression": self.progression.currentData()}
        self._write(("rules", at), {**rule, "casting": body} if body["progression"] else None)
