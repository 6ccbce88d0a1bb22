"""How the sheet prints: paper, layout, the pages after it, and what to pin, hide or reword."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QCheckBox

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.builds.build import SHORTENED_CARDS, PageLayout
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import combo, label, refill, search_box
from nimblebuilder.gui.widgets.exporting import ABOUT_BACKUPS, BACKUP
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import creatures_of
from nimblebuilder.sheet.content.story import details_of

MAX_LINE = 1000
_PAPERS = [("US Letter", "letter"), ("A4", "a4")]
_CARDS = {
    SHORTENED_CARDS: "What page 1 shortens",
    "spell": "Spells",
    "talent": "Features",
    "item": "Magic items",
    "creature": "Creatures",
}
_LAYOUTS = [
    ("One page", PageLayout.ONE_PAGE.value),
    ("Two pages", PageLayout.TWO_PAGES.value),
    ("Large print", PageLayout.LARGE_PRINT.value),
]
_STYLES = [("Color", "color"), ("Ink-saving", "ink-saving")]


class Worded(NamedTuple):
    """An entry, or an action that has a line of its own."""

    key: str
    name: str
    gist: str = ""
    line: str = ""
    is_an_entry: bool = True


def _worded(character: Character) -> list[Worded]:
    """Features, spells, items, origins and creatures, and then their actions."""

    def of_entry(entry: Entry) -> Worded:
        if held := character.sources(entry):
            return Worded(entry.key, entry.name, character.gist(held[0]).text, character.summary(held[0]))
        return Worded(entry.key, entry.name, character.plain_gist(entry), character.plain_summary(entry))

    origins = (*character.held(Kind.ANCESTRY), *character.held(Kind.BACKGROUND))
    entries = [*(each.entry for each in character.talents), *(use.entry for use in character.spells)]
    found = {entry.key: of_entry(entry) for entry in (*entries, *(item.entry for item in character.items), *origins)}
    found |= {
        each.held.entry.key: Worded(each.held.entry.key, each.held.entry.name) for each in creatures_of(character)
    }
    for use in character.uses:
        is_an_entry = use.gist_key == use.entry.key
        if use.summary and not use.is_alternative and (use.action or use.entry.kind == Kind.SPELL):
            name = use.entry.name if is_an_entry else use.name
            found[use.gist_key] = Worded(use.gist_key, name, use.gist.text, use.summary, is_an_entry)
    return [*found.values()]


class SheetPage(Page):
    """The step for the sheet's settings."""

    row_picked = Signal(str)  # with its key

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.paper = combo("Paper", _PAPERS, lambda: self._set(paper=self.paper.currentData()))
        self.look = combo("Style", _STYLES, lambda: self._set(style=self.look.currentData()))
        self.pages = combo("Layout", _LAYOUTS, lambda: self._set(layout=self.pages.currentData()))
        self.pages.setToolTip("With two pages, the back has whole lines, gear and story.")
        self.reference = QCheckBox("Add reference pages, with every entry in full")
        self.reference.clicked.connect(lambda on: self._set(reference=on))
        self.backup = QCheckBox(BACKUP)
        self.backup.setToolTip(ABOUT_BACKUPS)
        self.backup.clicked.connect(self._set_backup)
        self.rules = QCheckBox("Print the rules in brief")
        self.rules.clicked.connect(lambda on: self._set(hide_rules=not on))
        self.cards = {cards: QCheckBox(words) for cards, words in _CARDS.items()}
        for box in self.cards.values():
            box.clicked.connect(lambda: self._set(cards=tuple(c for c in self.cards if self.cards[c].isChecked())))
        self.model = TableModel(self, ["Entry", "Gist", "Whole line", "Pin", "Hide"])
        self.view = table_view("Entries on the sheet", self.model, [17, 0, 0, 4, 5])
        self.view.selectionModel().currentRowChanged.connect(self._picked)
        hint = label(
            "Each row of the sheet has a gist, and its whole line where there is room. "
            "Double-click either to write your own, and empty it to get the first one back. "
            "A pinned entry always has its whole line; a hidden one is not printed.",
            "quiet",
            wrap=True,
        )
        self.search = search_box("Search the sheet's entries")
        self.search.textChanged.connect(self._list)
        page = row(self.pages, self.paper, self.look, self.rules, STRETCH)
        cards = row(label("Cards for", "strong"), *self.cards.values(), STRETCH)
        self.setLayout(column(page, cards, self.reference, self.backup, hint, self.search, self.view))

    def refresh(self, section: Section) -> None:
        own = self.character.build.sheet
        refill(self.paper, _PAPERS, own.paper)
        refill(self.pages, _LAYOUTS, own.layout)
        refill(self.look, _STYLES, own.style)
        self.reference.setChecked(own.reference)
        self.backup.setChecked(self.document.exports_backup)
        self.rules.setChecked(not own.hide_rules)
        for cards, box in self.cards.items():
            box.setChecked(cards in own.cards)
        self._list()

    def _list(self) -> None:
        """A row for each of the player's details and each entry, to pin, hide or reword."""
        own, wanted = self.character.build.sheet, fold(self.search.text())
        rows = []
        for key, name, words in details_of(self.character.build.details):
            if wanted in fold(name):
                line = TableCell(" ".join(words[:MAX_LINE].split()), color="quiet")
                rows.append(TableRow(key, [TableCell(name), TableCell(), line, *self._ticks(key)]))
        for each in _worded(self.character):
            if wanted in fold(each.name):
                rewrite = partial(self._rewrite, each.key, each.line) if each.line and each.is_an_entry else None
                line = TableCell(each.line, each.line, "" if each.key in own.lines else "quiet", change=rewrite)
                regist = partial(self._write_gist, each.key, each.gist) if each.line else None
                gist = TableCell(each.gist, each.gist, "" if each.key in own.gists else "quiet", change=regist)
                ticks = self._ticks(each.key) if each.is_an_entry else [TableCell(), TableCell()]
                rows.append(TableRow(each.key, [TableCell(each.name), gist, line, *ticks]))
        self.model.show(rows)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and self.view.hasFocus():
            self.row_picked.emit(self.model.rows[index.row()].subject)

    def _ticks(self, key: str) -> list[TableCell]:
        own = self.character.build.sheet
        return [
            TableCell(checked=key in own.pinned, change=partial(self._pin, key)),
            TableCell(checked=key in own.hidden, change=partial(self._hide, key)),
        ]

    def _set(self, **changes: Any) -> None:
        build = self.character.build
        self.document.edit("Change the sheet", replace(build, sheet=replace(build.sheet, **changes)))

    def _set_backup(self, on: bool) -> None:
        self.document.exports_backup = on

    def _rewrite(self, key: str, before: str, line: str) -> None:
        if line != before:
            self._set(lines=_with_words(self.character.build.sheet.lines, key, line))

    def _write_gist(self, key: str, before: str, gist: str) -> None:
        if gist != before:
            self._set(gists=_with_words(self.character.build.sheet.gists, key, gist))

    def _pin(self, key: str, on: bool) -> None:
        own = self.character.build.sheet
        self._set(pinned=_marked(own.pinned, key, on), hidden=_marked(own.hidden, key, False))

    def _hide(self, key: str, on: bool) -> None:
        own = self.character.build.sheet
        self._set(pinned=_marked(own.pinned, key, False), hidden=_marked(own.hidden, key, on))


def _with_words(own: Mapping[str, str], key: str, words: str) -> dict[str, str]:
    others = {other: text for other, text in own.items() if other != key}
    return {**others, key: as_template(words.strip()[:MAX_LINE])} if words.strip() else others


def _marked(keys: tuple[str, ...], key: str, on: bool) -> tuple[str, ...]:
    others = tuple(other for other in keys if other != key)
    return (*others, key) if on else others
