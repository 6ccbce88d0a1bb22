"""How the sheet prints: paper, style, and what to pin or hide."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox

from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import combo, label, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, row

_PAPERS = [("US Letter", "letter"), ("A4", "a4")]
_STYLES = [("Color", "color"), ("Ink-saving", "ink-saving")]


class SheetPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.paper = combo("Paper", _PAPERS, lambda: self._set("paper", self.paper.currentData()))
        self.look = combo("Style", _STYLES, lambda: self._set("style", self.look.currentData()))
        self.reference = QCheckBox("Add reference pages")
        self.reference.clicked.connect(lambda on: self._set("reference", on or None))
        self.model = TableModel(["Entry", "Kind", "Pin", "Hide"])
        self.view = table_view("Entries on the sheet", self.model, [0, 10, 5, 5])
        hint = label(
            "A full page shortens its least-used entries to names. "
            "Pinned entries keep their text; hidden ones are not printed.",
            "quiet",
            wrap=True,
        )
        self.setLayout(column(row(self.paper, self.look, self.reference, STRETCH), hint, self.view))

    def refresh(self, section: Section) -> None:
        character, own = self.character, self.character.build.get("sheet", default={})
        refill(self.paper, _PAPERS, own.get("paper"))
        refill(self.look, _STYLES, own.get("style"))
        self.reference.setChecked(own.get("reference", False))
        entries = [talent.entry for talent in character.talents] + [use.entry for use in character.spells]
        entries += [item.entry for item in character.items] + character.held("ancestry") + character.held("background")
        lines = []
        for entry in dict.fromkeys(entries):
            ticks = [
                TableCell(checked=entry.key in own.get(name, ()), change=partial(self._mark, name, entry.key))
                for name in ("pinned", "hidden")
            ]
            lines.append(
                TableRow(entry, [TableCell(entry.name), TableCell(entry.kind.capitalize(), color="quiet"), *ticks])
            )
        self.model.show(lines)

    def _set(self, name: str, value: object) -> None:
        self.document.edit("Change the sheet", self.character.build.put("sheet", name, value))

    def _mark(self, name: str, key: str, on: bool) -> None:
        build = self.character.build
        for each in ("pinned", "hidden"):
            kept = [other for other in build.get("sheet", each, default=[]) if other != key]
            build = build.put("sheet", each, [*kept, key] if on and each == name else kept)
        self.document.edit("Pin or hide an entry", build)
