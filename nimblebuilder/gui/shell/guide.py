"""The guided start: a class, an ancestry, a background and a name. All the rest is chosen for the player."""

from __future__ import annotations

import random
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QStackedWidget, QTabBar, QWidget

from nimblebuilder.advice.hints import a_name
from nimblebuilder.advice.making import Wishes, make_character, on_offer
from nimblebuilder.gui.shell.guide_tiles import Tiles
from nimblebuilder.gui.widgets.controls import button, combo, label, literal, named, on_key, search_box
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row, size_window
from nimblebuilder.gui.widgets.preview import Preview
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import cut_to
from nimblebuilder.rules import Character, resolve

_ASKING = {
    Kind.CLASS: "What are you good at?",
    Kind.ANCESTRY: "Who are your people?",
    Kind.BACKGROUND: "What did you do before?",
}
LATER = "Skills, spells and gear are chosen to fit. You can change any of it afterwards."


class GuideDialog(QDialog):
    """The guide's window, with a tab for each step.

    `character` is whole at every moment, so the player can finish at any step.
    """

    def __init__(self, parent: QWidget, blank: Character) -> None:
        super().__init__(parent)
        self._blank, self._rng = blank, random.Random()
        self._wished: dict[Kind, Entry] = {}
        offers = {kind: on_offer(blank, kind) for kind in _ASKING}
        self.tiles = {kind: Tiles(kind.capitalize(), found, blank) for kind, found in offers.items() if found}
        self.steps = named(QTabBar(expanding=False, drawBase=False), "Steps", role="large")
        self._pages = QStackedWidget()
        for kind, tiles in self.tiles.items():
            tiles.picked.connect(self._pick)
            self.steps.addTab(kind.capitalize())
            self._pages.addWidget(tiles)
        self.steps.addTab("Name")
        self._pages.addWidget(self._make_naming())
        self.steps.currentChanged.connect(self._show_step)
        self.question, self.search = label(role="heading"), search_box("Search by name or book")
        self.search.textChanged.connect(self._narrow)
        on_key(self.search, Qt.Key.Key_Down, self._leave_search)
        levels = [(f"Level {level}", level) for level in range(1, blank.max_level + 1)]
        self.level = combo("Level", levels, self._make)
        self.next = button("Keep this one", partial(self._move, 1))
        self.back = button("Back", partial(self._move, -1))
        self.finish = button("Finish", self.accept, "primary")
        self.preview = Preview(lambda: self.character)
        left = column(
            row(self.steps, STRETCH, self.level),
            row(self.question, STRETCH, self.search),
            self._pages,
            grow=self._pages,
        )
        halves = row()
        halves.addLayout(left, 2)
        halves.addWidget(self.preview, 1)
        buttons = row(label(LATER, "quiet"), STRETCH, button("Cancel", self.reject), self.back, self.next, self.finish)
        arrange(self, f"New {blank.variant.name} character", halves, buttons)
        self.level.setVisible(Kind.CLASS in self.tiles and len(levels) > 1)
        size_window(self, 1240, 690)
        self._make()
        self._show_step()

    def _make_naming(self) -> QWidget:
        self.name = named(QLineEdit(maxLength=1000), "Name", role="title")
        self.name.textEdited.connect(self._rename)
        self.name.returnPressed.connect(self.accept)
        self.about = label(role="quiet", wrap=True)
        return framed(
            column(row(self.name, button("Suggest another", self._suggest), grow=self.name), self.about, STRETCH)
        )

    def _chosen(self, kind: Kind) -> Entry | None:
        held = set(self.character.held(kind))
        return next((entry for entry in self.tiles[kind].entries if entry in held), None)

    def _make(self) -> None:
        busy(self, "Choosing the rest to fit…")
        typed = self.name.text() if self.name.isModified() else ""
        klass, ancestry, background = map(self._wished.get, _ASKING)
        wishes = Wishes(klass, ancestry, background, self.level.currentData() or 1, typed)
        self.character = make_character(self._blank, wishes, self._rng)
        if not typed:
            self.name.setText(self.character.name)
        for number, (kind, tiles) in enumerate(self.tiles.items()):
            tiles.mark(chosen := self._chosen(kind))
            self.steps.setTabText(
                number,
                literal(f"{kind.capitalize()}: {cut_to(chosen.printed_name, 22)}" if chosen else kind.capitalize()),
            )
        self.about.setText(" · ".join(text for _, text in self.character.header if text))
        self.preview.request()

    def _pick(self, entry: Entry) -> None:
        self._wished[Kind(entry.kind)] = entry
        self._make()
        self._move(1)

    def _move(self, steps: int) -> None:
        self.steps.setCurrentIndex(self.steps.currentIndex() + steps)

    def _show_step(self) -> None:
        """What a step that is passed showed stays, as the player has seen it."""
        at, kinds = self.steps.currentIndex(), [*self.tiles]
        self._wished |= {kind: chosen for kind in kinds[:at] if (chosen := self._chosen(kind))}
        is_last = at == len(kinds)
        self._pages.setCurrentIndex(at)
        self.question.setText("What are you called?" if is_last else _ASKING[kinds[at]])
        self.search.clear()
        self.search.setVisible(not is_last)
        self.next.setVisible(not is_last)
        self.back.setEnabled(at > 0)
        if is_last:
            self.name.setFocus()
            self.name.selectAll()
        else:
            tiles = self.tiles[kinds[at]]
            tiles.go_to(chosen := self._chosen(kinds[at]))
            tiles.setFocus()
            self.next.setText(literal(f"Keep {cut_to(chosen.printed_name, 22)}" if chosen else "Skip"))

    def _leave_search(self) -> None:
        if page := self._pages.currentWidget():
            page.setFocus()

    def _narrow(self, text: str) -> None:
        for tiles in self.tiles.values():
            tiles.narrow(text)

    def _rename(self, name: str) -> None:
        self.character = resolve(replace(self.character.build, name=name), self.character.library)
        self.preview.request()

    def _suggest(self) -> None:
        if name := a_name(self.character, self._rng, [self.name.text()]):
            self.name.setText(name)
            self.name.setModified(True)
            self._rename(name)
