"""Joins the Play view to the builder, whose pages it borrows for spells, loot and inventions."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from nimblebuilder.advice.questions import ShopQuestion, choice_questions
from nimblebuilder.gui.builder.chooser import Chooser
from nimblebuilder.gui.builder.inventory import InventoryPage
from nimblebuilder.gui.builder.numbers import OverrideDialog, stat_number
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.hp_dialog import HitPointsDialog
from nimblebuilder.gui.play.view import PlayView
from nimblebuilder.gui.widgets.controls import Elided, button, literal, named
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import row, size_window
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Mode, Stat
from nimblebuilder.play.question import EffectQuestion
from nimblebuilder.rules import Character

_PAGES: Mapping[str, Callable[[Document], Page]] = {"chooser": Chooser, "inventory": InventoryPage}


def _gear(character: Character) -> list[Section]:
    return [
        Section("inventory", "Carried", "inventory"),
        Section("shop", "Add loot", "chooser", ShopQuestion(character)),
    ]


def _prepared(character: Character) -> list[Section]:
    asked = (question for question in choice_questions(character) if question.choices[0].mode == Mode.PREPARED)
    return [Section(each.key, f"{each.title}: {len(each.picks)} of {each.count}", "chooser", each) for each in asked]


class PagesDialog(QDialog):
    """Shows some of the builder's pages over the Play view."""

    def __init__(
        self, parent: QWidget, document: Document, title: str, sections: Callable[[Character], list[Section]]
    ) -> None:
        super().__init__(parent)
        self._document, self._sections = document, sections
        self.pages = {section.key: _PAGES[section.page](document) for section in sections(document.character)}
        self.tabs, self.said = named(QTabWidget(), title), Elided("warning")
        for page in self.pages.values():
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, "")
        done = button("Done", self.accept, "primary")
        arrange(self, title, self.tabs, row(self.said, done, grow=self.said))
        size_window(self, 900, 620)
        self.tabs.currentChanged.connect(self._focus)
        document.changed.connect(self._refresh)
        document.said.connect(self.said.setText)
        self._refresh()
        self._focus()

    def _focus(self) -> None:
        page = self.tabs.currentWidget()
        (page.search if isinstance(page, Chooser) else page).setFocus()

    def _refresh(self) -> None:
        self.said.clear()
        for section in self._sections(self._document.character):
            if page := self.pages.get(section.key):
                self.tabs.setTabText(self.tabs.indexOf(page), literal(section.title))
                page.refresh(section)


class Playing(QObject):
    """Owns one character's Play view, and opens the dialogs that it asks for."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._parent, self._document = parent, document
        self.controller = PlayController.of(document)
        self.view = PlayView(self.controller)
        self.view.hp_wanted.connect(self.ask_hit_points)
        self.view.gear_wanted.connect(lambda: self._run(PagesDialog(parent, document, "Gear and loot", _gear)))
        self.view.spells_wanted.connect(lambda: self._run(PagesDialog(parent, document, "Prepare spells", _prepared)))
        self.view.invention_wanted.connect(self._invent)
        document.changed.connect(self.view.refresh)

    def _run(self, dialog: QDialog) -> bool:
        accepted = dialog.exec()
        dialog.deleteLater()
        return bool(accepted)

    def ask_hit_points(self) -> bool:
        """Whether a step of play was taken."""
        return self._run(HitPointsDialog(self._parent, self.controller, self._set_maximum))

    def _set_maximum(self) -> None:
        self._run(OverrideDialog(self._parent, self._document, stat_number(self._document.character, Stat.HP)))

    def _invent(self, entry: Entry | None) -> None:
        from nimblebuilder.gui.builder.invent import InventDialog

        self._run(InventDialog(self._parent, self._document, EffectQuestion(self._document.character), entry))
