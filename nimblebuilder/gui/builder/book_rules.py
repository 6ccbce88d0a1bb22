"""The page for entries from outside: the sentences that change no number yet, and whose rules each entry uses."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from nimblebuilder.authoring import inventing
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.matches import with_match
from nimblebuilder.editing import amending
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.forms.gallery import ask_effect
from nimblebuilder.gui.forms.lists import REMOVE, ListRow
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import label
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, scrolling_down
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import UNAPPLIED
from nimblebuilder.packs.loading.waking import Whose
from nimblebuilder.rules.authorship import mechanic_of
from nimblebuilder.rules.marks import Unapplied, is_from_outside, unapplied

ADD = "Add a rule…"
AS_IT_CAME = "Those it came with"
MOST_ROWS = 100
TABLE_SHARE = 4  # of the height, against one for each sentence up to as many
_WHOSE = {Whose.OURS: "The builder's", Whose.EDITED: "Yours, as edited", Whose.SWITCHED_OFF: AS_IT_CAME}


def amend(parent: QWidget, document: Document, sentence: Unapplied) -> None:
    """Opens the gallery. What is picked there is kept in the character, and applies while they have the entry."""
    character = document.character
    data = amending.blank_amendment(character, sentence.entry, sentence.text)
    context = Context(inventing.own_entries(character), data)
    if match := ask_effect(parent, context, about=f"{sentence.entry.name}: {sentence.text}"):
        build = amending.with_amendment(character.build, with_match(data, [], None, match))
        document.edit(f"Add a rule to {sentence.entry.name}", build)


class BookRulesPage(Page):
    """`rows` are the sentences that are left, and then the rules that the player has added."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.rows: list[ListRow] = []
        self.verdict = label(wrap=True)
        self._holder = column()
        self._area = scrolling_down(framed(column(self._holder, STRETCH)))
        self.model = TableModel(self, ["Entry", "Whose rules", "Use the builder's"])
        self.view = table_view("Whose rules each entry uses", self.model, [0, 19, 16])
        hint = label(
            "For many options from other books, the builder has rules and a gist of its own. "
            "Untick one to use only what the entry came with.",
            "quiet",
            wrap=True,
        )
        self._layout = column(self.verdict, self._area, label("Whose rules", "section"), hint, self.view)
        self._layout.setStretchFactor(self.view, TABLE_SHARE)
        self.setLayout(self._layout)

    def refresh(self, section: Section) -> None:
        character, left = self.character, unapplied(self.character)
        self.verdict.setText(
            f"These sentences are not in your numbers, so their entries are marked {UNAPPLIED}. "
            "Apply them at the table, or add a rule."
            if left
            else "Every sentence that should change your numbers does."
        )
        self.rows = [
            ListRow(each.entry.name, each.text, {ADD: partial(amend, self, self.document, each)})
            for each in left[:MOST_ROWS]
        ]
        self.rows += [self._added(entry) for entry in character.invented if entry.amends][:MOST_ROWS]
        empty(self._holder)
        for row in self.rows:
            self._holder.addWidget(row)
        self._area.setVisible(bool(self.rows))
        self._layout.setStretchFactor(self._area, min(len(self.rows), TABLE_SHARE))
        outside = (entry for entry in character.entries if is_from_outside(character, entry) and not entry.amends)
        shown = sorted(
            (entry for entry in outside if entry.display != "hidden"), key=lambda entry: entry.name.casefold()
        )
        self.model.show([*map(self._whose, shown)])

    def _added(self, amendment: Entry) -> ListRow:
        def remove() -> None:
            self.document.edit("Remove your rule", amending.without_amendment(self.character.build, amendment))

        words = "; ".join(inventing.effects_in_words(self.character, amendment))
        return ListRow(amendment.name, f"Your rule: {words}", {REMOVE: remove})

    def _whose(self, entry: Entry) -> TableRow:
        match = mechanic_of(self.character, entry)
        if match is None:
            return TableRow(entry.key, [TableCell(entry.name), TableCell(AS_IT_CAME, color="quiet"), TableCell()])
        tick = TableCell(checked=match.whose == Whose.OURS, change=partial(self._switch, entry))
        return TableRow(entry.key, [TableCell(entry.name), TableCell(_WHOSE[match.whose]), tick])

    def _switch(self, entry: Entry, on: bool) -> None:
        self.document.edit(f"Change the rules of {entry.name}", amending.with_mechanics(self.character, entry, on))
