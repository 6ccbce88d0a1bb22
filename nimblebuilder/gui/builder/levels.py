"""Every level that the character has: its class, its hit points and what it brought."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from nimblebuilder import editing
from nimblebuilder.advice.questions import ClassQuestion
from nimblebuilder.builds.build import Build
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view, wrap_rows
from nimblebuilder.gui.widgets.controls import button, combo, label, literal, refill, set_quietly, spin
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant
from nimblebuilder.model.words import Kind
from nimblebuilder.rules.records import Level

_METHODS = [("Fixed hit points", "fixed"), ("Rolled hit points", "rolled"), ("Typed-in hit points", "typed")]


class LevelsPage(Page):
    """A table of the character's levels."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.level = spin(
            "Level",
            1,
            20,
            lambda level: document.edit(f"Go to level {level}", lambda: editing.set_level(self.character, level)),
        )
        self.method = combo("Hit points", _METHODS, self._set_method)
        self.roll = button(
            "Roll hit points",
            lambda: document.edit("Roll hit points", editing.roll_hit_points(self.character, document.rng)),
            "primary",
        )
        self.model = TableModel(self, ["Level", "Class", "Hit die", "Brings"])
        self.view = table_view("Levels", self.model, [5, 13, 11, 0])
        wrap_rows(self.view)
        self.hint = label("Double-click a hit die to type in what you rolled.", "quiet")
        self.reclass = button("Change its class…", self._offer_classes)
        self.remove = button("Remove this level", lambda: document.edit("Remove a level", self._without_level))
        top = row(label("Level", "strong"), self.level, self.method, self.roll, STRETCH)
        self.setLayout(column(top, self.view, row(self.hint, STRETCH, self.reclass, self.remove)))

    @property
    def _index(self) -> int:
        current = self.view.currentIndex()
        return current.row() if current.isValid() else len(self.character.build.levels) - 1

    def refresh(self, section: Section) -> None:
        character = self.character
        set_quietly(self.level, len(character.build.levels), 1, character.max_level)
        refill(self.method, _METHODS, character.build.hit_points)
        self.method.setVisible(bool(character.variant.hit_points and character.variant.hit_points.fixed))
        self.roll.setVisible(character.rolls_hit_points and any(level.roll is None for level in character.levels[1:]))
        self.hint.setVisible(character.rolls_hit_points and len(character.levels) > 1)
        self.reclass.setVisible(bool(character.variant.multiclass))
        self.model.show([self._line(level) for level in character.levels])
        if not self.view.currentIndex().isValid():
            self.view.selectRow(len(character.levels) - 1)

    def _line(self, level: Level) -> TableRow:
        character, klass = self.character, level.klass
        die = f"d{character.hit_die(level)}"
        points = TableCell(die if level.number > 1 else "–", color="quiet")
        if level.number > 1 and character.rolls_hit_points:
            text = f"{die}: not rolled" if level.roll is None else f"{die}: {level.roll}"
            points = TableCell(
                text,
                color="bad" if level.roll is None else "",
                change=partial(self._set_roll, level.number - 1),
                value=level.roll or 1,
            )
        brought = [
            entry.name
            for held in character.holdings
            if held.klass is klass and held.entry.kind in (Kind.CLASS, Kind.SUBCLASS)
            for rule in character.catalog.rules_of(held.entry, Grant)
            if max(1, rule.level) == level.class_level
            for ref in rule.entries
            if (entry := character.entry(ref, held.entry.pack))
            and entry.kind == Kind.TALENT
            and entry.display != "hidden"
        ]
        for choice in character.choices:
            if choice.owner.klass is klass:
                asked_at = level.class_level
            elif choice.owner.klass is None:
                asked_at = level.number
            else:
                asked_at = 0
            if choice.level == asked_at > 0 and choice.among is None:
                brought += [entry.name for entry in choice.picks] or [f"{choice.label}?"]
        name = f"{klass.name} {level.class_level}" if klass else "Unknown class"
        return TableRow(
            level, [TableCell(str(level.number)), TableCell(name, bold=True), points, TableCell(", ".join(brought))]
        )

    def _set_roll(self, index: int, roll: int) -> None:
        self.document.edit("Type in hit points", editing.set_roll(self.character.build, index, max(0, min(999, roll))))

    def _set_method(self) -> None:
        self.document.edit(
            "Change how hit points are set", replace(self.character.build, hit_points=self.method.currentData())
        )

    def _without_level(self) -> Build:
        return editing.remove_level(self.character, self._index)

    def _offer_classes(self) -> None:
        menu = QMenu(self)
        for option in ClassQuestion(self.character).options():
            menu.addAction(literal(option.entry.name), partial(self._reclass, option.entry))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.reclass.mapToGlobal(self.reclass.rect().bottomLeft()))

    def _reclass(self, klass: Entry) -> None:
        self.document.edit(f"Change a level to {klass.name}", editing.set_class(self.character, klass, [self._index]))
