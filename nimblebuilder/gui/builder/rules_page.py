"""The variant, the edition and the modules; and the same character under each variant, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QRadioButton

from nimblebuilder import editing
from nimblebuilder.advice.compare import side_by_side
from nimblebuilder.builds.build import Build
from nimblebuilder.gui.builder.carried import answers_for
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.forms.books import books_in_words, choose_own_books, off_for
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view, wrap_rows
from nimblebuilder.gui.widgets.controls import button, combo, label, literal, reader, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, row, scrolling
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import cut_to
from nimblebuilder.rules import resolve


def switch_variant(document: Document, variant: Entry) -> None:
    document.edit(f"Switch to {variant.name}", lambda: editing.set_variant(document.character, variant))


class RulesPage(Page):
    """The step where the variant, the edition and the modules are picked."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.switches: dict[Entry, QRadioButton | QCheckBox] = {}
        self._list = column()
        self.edition = combo("Edition", chosen=lambda: document.edit("Change edition", self._in_edition))
        self._edition_label = label("Edition", "strong")
        self.rulings = reader("House rulings")
        halves = row()
        halves.addWidget(scrolling(self._list), 3)
        halves.addWidget(self.rulings, 2)
        self.books, self._books_off = button("Books…", self._choose_books), label(role="quiet")
        house_rules = button("House rules…", document.house_rules_wanted.emit)
        top = row(self._edition_label, self.edition, STRETCH, self._books_off, self.books, house_rules)
        self._copies = column()
        self.setLayout(column(top, self._copies, halves, grow=halves))

    def _choose_books(self) -> None:
        character = self.character
        if choice := choose_own_books(self, "Books for this character", character.library, off_for(character)):
            self.document.edit("Switch books", choice.onto(character.build))

    def _in_edition(self) -> Build:
        return editing.set_edition(self.character, self.edition.currentData())

    def refresh(self, section: Section) -> None:
        character = self.character
        editions = character.library.editions(character.library.game_of(character.variant))
        refill(self.edition, [(f"{edition} rules", edition) for edition in editions], character.build.edition)
        for widget in (self.edition, self._edition_label):
            widget.setVisible(len(editions) > 1)
        self.books.setVisible(bool(character.library.books() or character.build.books_off))
        self._books_off.setText(books_in_words(character))
        self._list_copies()
        variants = character.library.sisters(character.variant)
        modules = [module for module in character.catalog.of_kind(Kind.MODULE) if Tag.ALWAYS_ON not in module.tags]
        usual = character.variant.modules
        modules.sort(key=lambda module: usual.index(module.id) if module.id in usual else len(usual))
        modules.sort(key=lambda module: Tag.TABLE_OPTION in module.tags)
        if list(self.switches) != [*variants, *modules]:
            empty(self._list)
            self.switches = {}
            options = [module for module in modules if Tag.TABLE_OPTION in module.tags]
            groups: dict[str, Sequence[Entry]] = {
                "Variant": variants,
                "Modules": [m for m in modules if m not in options],
                "Table options": options,
            }
            for title, entries in (group for group in groups.items() if group[1]):
                self._list.addWidget(label(title, "strong"))
                for entry in entries:
                    switch = self.switches[entry] = (QRadioButton if entry.kind == Kind.VARIANT else QCheckBox)(
                        literal(entry.name)
                    )
                    switch.clicked.connect(lambda _=False, entry=entry: self._switch(entry))
                    summary = label(entry.plain_summary, "quiet", wrap=True)
                    summary.setIndent(22)
                    pair = column(switch, summary)
                    pair.setSpacing(0)
                    self._list.addLayout(pair)
            self._list.addStretch(1)
        for entry, switch in self.switches.items():
            switch.setChecked(entry.id == character.variant.id or entry in character.modules)
        rulings = [paragraph(entry.plain_summary, lead=f"{entry.name}.") for entry in character.held(Kind.RULING)]
        intro = (
            "Where the rules are silent, these are our own calls. Your house rules are listed with them."
            if rulings
            else "These rules need none."
        )
        self.rulings.setHtml(heading("House rulings") + paragraph(intro, "quiet") + "".join(rulings))

    def _list_copies(self) -> None:
        """Those that the owner can do something about."""
        empty(self._copies)
        for pack in self.document.carried:
            if answers := answers_for(self.document, pack):
                words = label(cut_to(pack.sentence, 300), wrap=True)
                self._copies.addLayout(row(words, *(button(*answer) for answer in answers.items()), grow=words))

    def _switch(self, entry: Entry) -> None:
        on = self.switches[entry].isChecked()
        if entry.kind == Kind.VARIANT:
            switch_variant(self.document, entry)
        else:
            self.document.edit(
                f"Switch {entry.name} {'on' if on else 'off'}", editing.set_module(self.character, entry, on)
            )


class ComparePage(Page):
    """A table with a column for each variant."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.model = TableModel(self, [])
        self.view = table_view("What differs between the variants", self.model, [])
        self.view.setShowGrid(True)
        wrap_rows(self.view)
        self._buttons = row()
        self.setLayout(
            column(
                label("Only what differs is listed. Switching keeps every choice.", "quiet"), self.view, self._buttons
            )
        )

    def refresh(self, section: Section) -> None:
        character, variants = self.character, self.character.library.sisters(self.character.variant)
        rows = side_by_side(
            [resolve(editing.set_variant(character, variant), character.library) for variant in variants]
        )
        lines = [
            TableRow(name, [TableCell(name, bold=True), *(TableCell(text or "–") for text in texts)])
            for name, texts in rows
        ]
        self.model.show(lines, ["", *(f"{v.name} (now)" if v.id == character.variant.id else v.name for v in variants)])
        empty(self._buttons)
        self._buttons.addStretch(1)
        for variant in variants:
            if variant.id != character.variant.id:
                self._buttons.addWidget(
                    button(f"Switch to {variant.name}", partial(switch_variant, self.document, variant))
                )
