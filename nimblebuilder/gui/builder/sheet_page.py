"""How the sheet prints: paper, style, the pages after it, and what to pin or hide."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.builds.build import SHORTENED_CARDS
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
_STYLES = [("Color", "color"), ("Ink-saving", "ink-saving")]


class SheetPage(Page):
    """The step for the sheet's settings."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.paper = combo("Paper", _PAPERS, lambda: self._set(paper=self.paper.currentData()))
        self.look = combo("Style", _STYLES, lambda: self._set(style=self.look.currentData()))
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
        self.model = TableModel(self, ["Entry", "Line on the sheet", "Pin", "Hide"])
        self.view = table_view("Entries on the sheet", self.model, [20, 0, 4, 5])
        hint = label(
            "A full page shortens its least useful entries, and marks them with †. "
            "Pinned entries keep their text; hidden ones are not printed. "
            "Double-click a line to rewrite it, and empty it to get the first one back.",
            "quiet",
            wrap=True,
        )
        self.search = search_box("Search the sheet's entries")
        self.search.textChanged.connect(self._list)
        page = row(self.paper, self.look, self.rules, self.search, grow=self.search)
        cards = row(label("Cards for", "strong"), *self.cards.values(), STRETCH)
        self.setLayout(column(page, cards, self.reference, self.backup, hint, self.view))

    def refresh(self, section: Section) -> None:
        own = self.character.build.sheet
        refill(self.paper, _PAPERS, own.paper)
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
                rows.append(TableRow(key, [TableCell(name), line, *self._ticks(key)]))
        for entry, summary in self._summaries().items():
            if wanted in fold(entry.name):
                rewrite = partial(self._rewrite, entry.key, summary) if summary else None
                line = TableCell(summary, color="" if entry.key in own.lines else "quiet", change=rewrite)
                rows.append(TableRow(entry, [TableCell(entry.name), line, *self._ticks(entry.key)]))
        self.model.show(rows)

    def _summaries(self) -> dict[Entry, str]:
        character = self.character
        summaries = {talent.entry: talent.summary for talent in character.talents}
        summaries |= {use.entry: use.summary for use in character.spells}
        origins = (*character.held(Kind.ANCESTRY), *character.held(Kind.BACKGROUND))
        for entry in (*(item.entry for item in character.items), *origins):
            held = character.sources(entry)
            summaries[entry] = character.summary(held[0]) if held else character.plain_summary(entry)
        return summaries | {each.held.entry: "" for each in creatures_of(character)}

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
        others = {other: text for other, text in self.character.build.sheet.lines.items() if other != key}
        if line != before:
            self._set(lines={**others, key: as_template(line.strip()[:MAX_LINE])} if line.strip() else others)

    def _pin(self, key: str, on: bool) -> None:
        own = self.character.build.sheet
        self._set(pinned=_marked(own.pinned, key, on), hidden=_marked(own.hidden, key, False))

    def _hide(self, key: str, on: bool) -> None:
        own = self.character.build.sheet
        self._set(pinned=_marked(own.pinned, key, False), hidden=_marked(own.hidden, key, on))


def _marked(keys: tuple[str, ...], key: str, on: bool) -> tuple[str, ...]:
    others = tuple(other for other in keys if other != key)
    return (*others, key) if on else others
