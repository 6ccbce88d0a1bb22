"""Invent an entry for one choice. It is stored in the character."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from nimblebuilder import editing
from nimblebuilder.advice.questions import Question
from nimblebuilder.advice.sketch import Sketch, changeable, entry_data, inventable_kinds, usual_level
from nimblebuilder.files import InputError, Json
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.widgets.controls import combo, label, named, refill, spin
from nimblebuilder.gui.widgets.layout import column, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.rules import resolve

_TAKES = {"": "No action", "action": "An action", "bonus-action": "A bonus action", "reaction": "A reaction"}
_PER = {"long-rest": "a long rest", "short-rest": "a short rest", "day": "a day"}


class InventDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, question: Question, entry: Entry | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Invent your own")
        self.setMinimumWidth(500)
        self._document, self._question, self._entry = document, question, entry
        self.made: Entry | None = None
        character = document.character
        self._offered = [option.entry for option in question.options() if not option.entry.gear.made_from]
        kinds = [entry.kind] if entry else inventable_kinds(question)
        start = Sketch.of(entry) if entry else Sketch(kinds[0])
        self.kind = combo("Kind", [(kind.capitalize(), kind) for kind in kinds], self._suit_kind)
        self.name = named(QLineEdit(start.name, maxLength=300), "Name")
        self.summary = named(QPlainTextEdit(start.summary, tabChangesFocus=True), "What it does", maximumHeight=90)
        self.summary.setPlaceholderText("A line or two, enough to play from. This is printed on the sheet.")
        self.like = combo("Works like")
        self.level, self.damage = spin("Spell level", 0, 9), named(QLineEdit(start.damage), "Damage")
        self.level.setValue(start.level if entry else usual_level(question))
        self.damage.setPlaceholderText("Only if it is a weapon, such as 1d8 or 2")
        self.ability = combo("Ability")
        refill(self.ability, [(a.name, a.id) for a in character.abilities], start.ability)
        self.stat, self.amount = combo("Number to change"), spin("Amount", -99, 99)
        refill(
            self.stat,
            [("Nothing", ""), *((character.stats.label(s), s) for s in changeable(character))],
            start.stat,
        )
        self.amount.setValue(start.amount or 1)
        self.takes, self.uses, self.per = combo("Takes"), spin("Uses", 0, 99), combo("Uses come back after")
        refill(self.takes, [(text, value) for value, text in _TAKES.items()], start.takes)
        refill(self.per, [(text, value) for value, text in _PER.items()], start.per)
        self.uses.setSpecialValueText("No limit")
        self.uses.setValue(start.uses)
        self.fault = label(role="error", wrap=True)
        self._form = QFormLayout()
        self._limit = row(self.uses, label("for"), self.per, None)
        for text, field in (
            ("Kind", self.kind),
            ("Name", self.name),
            ("What it does", self.summary),
            ("Works like", self.like),
            ("Spell level", self.level),
            ("Damage", self.damage),
            ("Ability", self.ability),
            ("Takes", self.takes),
        ):
            self._form.addRow(text, field)
        self._form.addRow("Uses", self._limit)
        self._form.addRow("Adds", row(self.amount, label("to"), self.stat, None))
        self._form.setRowVisible(self.kind, len(kinds) > 1)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._finish)
        self.buttons.rejected.connect(self.reject)
        layout = column(self._form, self.fault, self.buttons)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self._suit_kind()
        self.name.setFocus()

    def _suit_kind(self) -> None:
        kind = self.kind.currentData()
        alike = sorted((entry for entry in self._offered if entry.kind == kind), key=lambda entry: entry.name)
        refill(self.like, [("Nothing else", ""), *((entry.name, entry.key) for entry in alike)])
        self._leveled = kind == "spell" and any(entry.spell.level is not None for entry in alike)
        acts = kind in ("talent", "item", "subclass", "ancestry", "background") or self._leveled
        self._form.setRowVisible(self.like, self._entry is None and kind not in ("skill", "language"))
        self._form.setRowVisible(self.level, self._leveled)
        self._form.setRowVisible(self.damage, kind == "item")
        self._form.setRowVisible(self.ability, kind == "skill")
        self._form.setRowVisible(self.takes, acts and bool(self._document.character.actions))
        self._form.setRowVisible(self._limit, acts and kind != "spell")

    def _finish(self) -> None:
        character = self._document.character
        sketch = Sketch(
            self.kind.currentData(),
            self.name.text().strip(),
            self.summary.toPlainText().strip(),
            self.level.value() if self._leveled else -1,
            self.damage.text().strip(),
            self.ability.currentData() or "",
            self.stat.currentData(),
            self.amount.value(),
            self.takes.currentData(),
            self.uses.value(),
            self.per.currentData(),
        )
        like = self._entry or character.entry(self.like.currentData() or "")
        try:
            data: Json = entry_data(self._question, sketch, like, rewrite=self._entry is not None)
            build, made = editing.invent(character, data)
            if self._entry is None:
                build = self._question.on(resolve(build, character.library)).pick(made)
        except InputError as error:
            self.fault.setText(str(error))
            return
        self.made = made
        self._document.edit(f"Invent {made.name}", build)
        self.accept()
