"""Ask which creature's form to take."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.rulebook.window import follow_links
from nimblebuilder.gui.widgets.controls import button, label, reader, search_box
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row, size_window
from nimblebuilder.gui.widgets.richtext import paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.text import fold
from nimblebuilder.play import forms
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.effect_sources import known_forms


class FormDialog(QDialog):
    """Asks which creature to become. It is accepted with no `form` if the effect is for someone else."""

    def __init__(self, parent: QWidget, character: Character, effect: Entry, for_others: bool) -> None:
        super().__init__(parent)
        self._character = character
        self.form: Entry | None = None
        self._known = known_forms(character, effect)
        self._offered = forms.forms_on_offer(character, effect)
        self.search = search_box("Search the forms")
        self.model = TableModel(self, ["Name", "Challenge"])
        self.view, self.about = table_view("Forms", self.model, [0, 13]), reader("Its stat block")
        self.view.horizontalHeader().hide()
        self.take = button("Take this form", self._take, "primary")
        other = [button("On someone else", self.accept)] if for_others else []
        left = framed(column(self.search, self.view))
        left.setFixedWidth(330)
        kept = label(character.text(effect.summary, effect), "quiet", wrap=True)
        buttons = row(*other, STRETCH, button("Cancel", self.reject), self.take)
        arrange(self, effect.name, kept, row(left, self.about), buttons)
        size_window(self, 860, 560)
        self.take.setDefault(True)
        self.search.textChanged.connect(self._list)
        self.view.selectionModel().currentChanged.connect(self._describe)
        self.view.doubleClicked.connect(self._take)
        follow_links(self.about, lambda: character)
        self.search.setFocus()
        self._list()

    @property
    def _current(self) -> Entry | None:
        index = self.view.currentIndex()
        return self.model.rows[index.row()].subject if index.isValid() and self.model.rows else None

    def _list(self) -> None:
        def aside(entry: Entry) -> str:
            return "Yours" if entry in self._known else f"Challenge {entry.block and entry.block.cr}"

        found = (entry for entry in self._offered if fold(self.search.text()) in fold(entry.name))
        self.model.show([TableRow(e, [TableCell(e.name), TableCell(aside(e), color="quiet")]) for e in found])
        self.view.selectRow(0)
        self._describe()

    def _describe(self) -> None:
        character, entry = self._character, self._current
        self.take.setEnabled(entry is not None)
        shown = text.whole(character, article_of(character, entry)) if entry else paragraph("Nothing matches.", "quiet")
        self.about.setHtml(shown)

    def _take(self) -> None:
        self.form = self._current
        if self.form:
            self.accept()


def ask_form(
    parent: QWidget, character: Character, effect: Entry, for_others: bool = False
) -> tuple[bool, Entry | None]:
    """Whether to go on, and in which form."""
    dialog = FormDialog(parent, character, effect, for_others)
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted, dialog.form
