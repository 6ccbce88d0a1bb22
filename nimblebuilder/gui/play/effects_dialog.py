"""Pick an effect or a condition to switch on, and see first what it would change."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.advice.compare import changes
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.form_dialog import ask_form
from nimblebuilder.gui.play.picking import ask_pick
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.rulebook.window import follow_links
from nimblebuilder.gui.widgets.controls import button, combo, down_leads_to, reader, refill, search_box
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, row, size_window
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.play import effects
from nimblebuilder.rulebook.book import article_of


class EffectsDialog(QDialog):
    """Asks which effect or condition to switch on. `invent` makes a new one, or edits the one that it is given."""

    def __init__(self, parent: QWidget, controller: PlayController, invent: Callable[[Entry | None], object]) -> None:
        super().__init__(parent)
        self._controller, self._invent = controller, invent
        character = controller.session.character
        own = set(effects.own_effects(character))
        self._sorts = {effect: _sort_of(effect, own) for effect in effects.on_offer(character)}
        self.search = search_box("Search the effects and conditions")
        self.model = TableModel(self, ["Name", "Sort"])
        self.view = table_view("Effects and conditions", self.model, [0, 10])
        self.about = reader("About it")
        self.view.horizontalHeader().hide()
        self.level = combo("Level", chosen=self._describe)
        self.switch = button("Switch on", self._switch, "primary")
        self.edit = button("Edit…", lambda: self._make(self.entry))
        own_one = button("Invent your own…", lambda: self._make(None))
        buttons = row(own_one, self.edit, STRETCH, self.level, button("Cancel", self.reject), self.switch)
        arrange(self, "Effects and conditions", self.search, row(self.view, self.about), buttons)
        size_window(self, 820, 560)
        self.switch.setDefault(True)
        self.search.textChanged.connect(self._list)
        down_leads_to(self.search, self.view)
        self.view.selectionModel().currentChanged.connect(self._offer_levels)
        self.view.doubleClicked.connect(self._switch)
        follow_links(self.about, lambda: controller.session.character)
        self.search.setFocus()
        self._list()

    @property
    def entry(self) -> Entry | None:
        index = self.view.currentIndex()
        return self.model.rows[index.row()].subject if index.isValid() else None

    def _list(self) -> None:
        wanted, order = fold(self.search.text()), ("Condition", "Yours", "Effect")
        found = [effect for effect in self._sorts if wanted in fold(effect.name)]
        found.sort(key=lambda e: (not fold(e.name).startswith(wanted), order.index(self._sorts[e]), e.name.casefold()))
        self.model.show([TableRow(e, [TableCell(e.name), TableCell(self._sorts[e], color="quiet")]) for e in found])
        self.view.selectRow(0)
        self._offer_levels()

    def _offer_levels(self) -> None:
        effect = self.entry
        levels = effects.level_range(self._controller.session.character, effect) if effect else range(0)
        words = "Level {}" if effect and effect.switch.levels else "Cast at level {}"
        refill(self.level, [(words.format(level), level) for level in levels])
        self.level.setVisible(len(levels) > 1)
        self._describe()

    def _describe(self) -> None:
        session, effect = self._controller.session, self.entry
        self.switch.setEnabled(effect is not None)
        self.edit.setVisible(bool(effect and effect.pack == OWN))
        if effect is None:
            self.about.setHtml(paragraph("Nothing matches. You can invent it.", "quiet"))
            return
        character = session.character
        after = session if effect.switch.form else effects.switch_on(session, effect, self.level.currentData())
        numbers = changes(character, after.character).numbers
        would = [heading("It would change"), *map(paragraph, numbers)] if numbers else []
        self.about.setHtml("".join([text.whole(character, article_of(character, effect)), *would]))

    def _switch(self) -> None:
        if (effect := self.entry) is None:
            return
        go_on, form = ask_form(self, self._controller.session.character, effect) if effect.switch.form else (True, None)
        if go_on and (pick := ask_pick(self, self._controller.session.character, effect)) is not None:
            step = partial(effects.switch_on, effect=effect, level=self.level.currentData(), form=form, pick=pick)
            self._controller.do(effect.name, step)
            self.accept()

    def _make(self, entry: Entry | None) -> None:
        self.reject()
        self._invent(entry)


def _sort_of(effect: Entry, own: set[Entry]) -> str:
    if effect.kind == Kind.CONDITION:
        return "Condition"
    return "Yours" if effect in own or effect.pack == OWN else "Effect"
