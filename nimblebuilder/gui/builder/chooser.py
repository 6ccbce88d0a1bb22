"""Pick from a list: search, filter, read, see what would change, and choose."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSizePolicy

from nimblebuilder.advice.hints import waiting_for_attunement
from nimblebuilder.advice.questions import ClassQuestion, OptionalFeaturesQuestion, Question, ShopQuestion
from nimblebuilder.builds.build import Build
from nimblebuilder.editing import purse
from nimblebuilder.editing.equipment import change_item
from nimblebuilder.editing.lacking import what_is_lacking
from nimblebuilder.files import InputError
from nimblebuilder.gui.builder.describe import describe
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.cards import MARK_WIDTH
from nimblebuilder.gui.models.options import OptionFilter, OptionModel, facets, source
from nimblebuilder.gui.models.shelves import Shelves
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import plain_view
from nimblebuilder.gui.rulebook.window import follow_links
from nimblebuilder.gui.widgets.controls import (
    button,
    combo,
    label,
    literal,
    passing_undo,
    reader,
    refill,
    restyle,
    search_box,
)
from nimblebuilder.gui.widgets.dialogs import notify
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row
from nimblebuilder.gui.widgets.richtext import paragraph
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN
from nimblebuilder.notation.text import fold
from nimblebuilder.rules import resolve
from nimblebuilder.rules.records import Option

MANY, TYPING_MS = 2000, 80  # in a list this long, the description waits for a pause in the typing
AFTER_AN_EDIT_MS = 40
FEW = 8  # a list this short needs no filters


class Chooser(Page):
    """The page for any `Question`: its options at one side, and the highlighted one in full."""

    question: Question

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._key = self._answer = ""
        self.model = OptionModel(self)
        self.proxy = OptionFilter(self.model)
        self.search = search_box("Search the options")
        self.search.textChanged.connect(self._search)
        self.search.installEventFilter(self)
        self.available = QCheckBox("Available only")
        self.available.toggled.connect(self._narrow)
        self._facets = facets(self.character)
        self.filters = {name: combo(name, chosen=self._narrow) for name in self._facets}
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self.view = plain_view("Options")
        self.view.setModel(self.proxy)
        self.shelves = Shelves(self.view)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.selectionModel().currentChanged.connect(self._show_current)
        self.view.installEventFilter(self)
        self.view.viewport().installEventFilter(self)
        self.details = reader("About this option")
        follow_links(self.details, lambda: self.character)
        self._describing = QTimer(self, singleShot=True)  # after the numbers have been painted
        self._describing.timeout.connect(self._describe)
        self._after_the_preview = QTimer(self, singleShot=True, interval=AFTER_AN_EDIT_MS)
        self._after_the_preview.timeout.connect(self._describe_when_idle)
        self.base = combo("Made from", chosen=self._show_current)
        self.printing = combo("Printing", chosen=self._show_current)
        self.printing.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.attune = button("Attune to it", self._attune, "primary")
        self.note = QLineEdit()
        passing_undo(self.note).textEdited.connect(self._write_note)
        self.choose = button("Choose", self._pick, "primary")
        self.remove = button("Remove", self._unpick)
        self.buy = button("Buy", self._buy)
        self.change = button("Edit…", lambda: self._invent(self.option.entry if self.option else None))
        self.delete = button("Delete…", self._delete)
        self.name_spell = button("Write it on the blank one that you have", self._name_spell)
        self.invent = button("Invent your own…", self._invent)
        self.for_me = button("Choose for me", self._choose_for_me)
        for widget in (self.view, self.details):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        left = column(self.view, row(self.invent, self.for_me, STRETCH), grow=self.view)
        right = column(
            self.details,
            self.printing,
            self.base,
            self.attune,
            self.name_spell,
            row(STRETCH, self.delete, self.change, self.remove, self.buy, self.choose),
            grow=self.details,
        )
        halves = row()
        halves.addLayout(left, 11)
        halves.addLayout(right, 10)
        self.lacking = label(wrap=True)
        invent_it = button("Invent the pick…", self._invent)
        self._lack = framed(row(self.lacking, invent_it, grow=self.lacking), "banner", 8)
        self.setLayout(column(self._lack, row(self.search, self.available), self._grid, halves, self.note, grow=halves))
        self.setFocusProxy(self.view)
        acting = (self.printing, self.base, self.choose, self.buy, self.remove, self.attune)
        for earlier, later in pairwise((self.view, *acting)):  # before the text, where Tab stops at every link
            self.setTabOrder(earlier, later)

    @property
    def option(self) -> Option | None:
        """The highlighted one, in the printing that is asked for."""
        listed = self.proxy.option(self.view.currentIndex())
        alike = self.model.printings.get(listed.entry.key, ()) if listed else ()
        return next((each for each in alike if each.entry.key == self.printing.currentData()), listed)

    @property
    def entry(self) -> Entry | None:
        """The current option, made from the chosen base if it needs one, or with the chosen spell in it."""
        if (option := self.option) is None:
            return None
        gear = option.entry.gear
        base = self.character.entry(self.base.currentData() or "") if gear.made_from or gear.holds_spell else None
        return self.character.catalog.make(option.entry, base) if base else option.entry

    def refresh(self, section: Section) -> None:
        assert section.question
        moved, current = section.key != self._key, self.option
        self.question, self._key = section.question, section.key
        answer = self.question.picks[0].key if self.question.count == 1 and self.question.picks else ""
        if self.model.show(self.question) or moved:
            self._offer_filters(keep=not moved)
            if moved:
                self.search.clear()
                self.available.setChecked(False)
            self._narrow()
            wanted = self.proxy.index_of(answer or (current.entry.key if current and not moved else ""))
            self.view.setCurrentIndex(wanted if wanted.isValid() else self.proxy.index(0, 0))
        elif self.available.isChecked():
            self._narrow()
        if answer != self._answer and (chosen := self.proxy.index_of(answer)).isValid():
            self.view.setCurrentIndex(chosen)
        self._answer = answer
        self.available.setVisible(any(option.why_not for option in self.model.options))
        self.for_me.setVisible(bool(self.question.count))
        is_open = all(c.among is None and c.rule.held is None for c in self.question.choices)
        self.invent.setVisible(is_open and not isinstance(self.question, OptionalFeaturesQuestion))
        self.lacking.setText(what_is_lacking(self.character, self.question.choices, self.document.carried))
        self._lack.setVisible(bool(self.lacking.text()))
        choice = next((choice for choice in self.question.choices if choice.rule.ask is not None), None)
        self.note.setVisible(bool(choice and choice.picks))
        if choice:
            self.note.setPlaceholderText(choice.rule.ask or "")
            self.note.setAccessibleName(choice.rule.ask or "")
            if self.note.text() != (text := self.character.build.notes.get(choice.key, "")):
                self.note.setText(text)
        self._show_current()
        if not moved:
            self._describing.stop()
            self._after_the_preview.start()

    def _offer_filters(self, keep: bool) -> None:
        self._facets = facets(self.character, self.question)
        entries, shown = [entry for option in self.model.options for entry in self.model.entries_of(option)], 0
        for name, box in self.filters.items():
            found = {tuple(self._facets[name](entry)) for entry in entries} if len(entries) > FEW else set()
            values = sorted({value for some in found for value in some if value})
            refill(box, [(name, ""), *((value, value) for value in values)], box.currentData() if keep else "")
            self._grid.removeWidget(box)
            box.setParent(self)
            box.setVisible(len(values) > 1)
            if len(values) > 1:
                box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
                self._grid.addWidget(box, 0, shown)
                shown += 1

    def _search(self) -> None:
        self.base.clear()
        self._narrow()

    def _narrow(self) -> None:
        def having(name: str, value: str) -> Callable[[Option], bool]:
            return lambda option: any(value in self._facets[name](entry) for entry in self.model.entries_of(option))

        current = self.option
        tests = [having(name, box.currentData()) for name, box in self.filters.items() if box.currentData()]
        if self.available.isChecked():
            tests.append(lambda option: not option.why_not)
        self.proxy.narrow(self.search.text(), tests)
        kept = self.proxy.index_of(current.entry.key if current and not self.search.text() else "")
        self.view.setCurrentIndex(kept if kept.isValid() else self.proxy.index(0, 0))
        self._show_current()

    def _show_current(self) -> None:
        """Show the highlighted option in full, and set the buttons for it."""
        option, question = self.option, self.question
        catalog = self.character.catalog
        alike = self.model.printings.get(option.entry.key, ()) if option else ()
        refill(
            self.printing,
            [(source(self.character, each.entry), each.entry.key) for each in alike],
            option and option.entry.key,
        )
        self.printing.setVisible(bool(alike))
        bases = [(base.name, base.key) for base in catalog.bases(option.entry)] if option else []
        wanted = self.base.currentData()
        if option and (spells := catalog.spells_for(option.entry)):
            bases = [("Name its spell…", ""), *((spell.name, spell.key) for spell in spells)]
            wanted = wanted or next((s.key for s in spells if fold(self.search.text()).endswith(fold(s.name))), "")
        refill(self.base, bases, wanted)
        self.base.setVisible(len(bases) > 1)
        entry = self.entry
        picked = entry in question.picks
        self.name_spell.setVisible(bool(option and option.entry in question.picks and entry is not option.entry))
        self.choose.setText(
            "Chosen"
            if picked and question.count == 1
            else literal(f"{question.verb} anyway" if option and option.why_not else question.verb)
        )
        self.choose.setEnabled(entry is not None and (not picked or question.repeats(entry)))
        is_unneeded = (question.optional and question.count) or len(question.picks) >= question.count > 1
        restyle(self.choose, "role", "" if (option and option.why_not) or is_unneeded else "primary")
        self.remove.setVisible(
            picked and not isinstance(question, ClassQuestion) and bool(question.choices or not question.count)
        )
        self.buy.setVisible(bool(entry and isinstance(question, ShopQuestion) and purse.price(self.character, entry)))
        self.attune.setVisible(any(item.entry is entry for item in waiting_for_attunement(self.character)))
        for of_an_invention in (self.change, self.delete):
            of_an_invention.setVisible(bool(entry and entry.pack == OWN))
        self._describing.start(TYPING_MS if len(self.model.options) > MANY and self.search.hasFocus() else 0)

    def _describe_when_idle(self) -> None:
        """An edit hardly changes the description, and does change the preview, so that goes first."""
        if worker().is_busy:
            self._after_the_preview.start()
        else:
            self._describing.start(0)

    def _describe(self) -> None:
        option, entry, after = self.option, self.entry, None
        if option is None or entry is None:
            nothing = "Nothing matches." if self.model.options else "Nothing is on offer here yet."
            self.details.setHtml(paragraph(f"{nothing} {self.question.if_not_found}", "quiet"))
            return
        if entry not in self.question.picks or self.question.repeats(entry):
            try:
                after = resolve(self.question.pick(entry), self.character.library)
            except InputError as error:
                option = Option(entry, option.why_not or str(error))
        self.details.setHtml(describe(self.character, Option(entry, option.why_not), after))

    def _act(self, verb: str, make: Callable[[Entry], Build | None]) -> None:
        if entry := self.entry:
            self.document.edit(f"{verb} {entry.name}", lambda: make(entry))

    def _pick(self) -> None:
        self._act(self.question.verb, self.question.pick)

    def take_highlighted(self) -> None:
        """Pick the highlighted option, if the question needs one answer, has none, and allows it."""
        if self.question.wants_one and (option := self.option) and not option.why_not:
            self._pick()

    def _choose_for_me(self) -> None:
        self.document.edit("Choose for me", lambda: self.question.choose_for_me(self.document.rng))
        if self.question.picks and (index := self.proxy.index_of(self.question.picks[-1].key)).isValid():
            self.view.setCurrentIndex(index)

    def _unpick(self) -> None:
        self._act("Remove", self.question.unpick)

    def _attune(self) -> None:
        self._act("Attune to", lambda entry: change_item(self.character, entry, attuned=True))

    def _buy(self) -> None:
        entry = self.entry
        if entry and self.document.edit(f"Buy {entry.name}", partial(purse.buy, self.character, entry)):
            left = ", ".join(purse.amounts(self.character)) or "no coins"
            self.document.said.emit(f"Bought {entry.name} for {entry.gear.price}. You have {left} left.")

    def _name_spell(self) -> None:
        if option := self.option:
            without = resolve(self.question.unpick(option.entry) or self.character.build, self.character.library)
            self._act("Name", self.question.on(without).pick)

    def _toggle(self) -> None:
        if self.choose.isEnabled():
            self._pick()
        elif self.question.count > 1 or self.question.optional:
            self._unpick()

    def _write_note(self, text: str) -> None:
        key = self.question.choices[0].key
        self.document.edit("Write a note", self.character.build.with_note(key, text), run=f"note {key}")

    def _invent(self, entry: Entry | None = None) -> None:
        from nimblebuilder.gui.builder.invent import InventDialog

        if entry is None and len(self.question.picks) >= self.question.count > 1:
            notify(self, f"You have picked all {self.question.count}. Remove one first.", warning=False)
            return
        dialog = InventDialog(self, self.document, self.question, entry)
        dialog.exec()
        if dialog.made:
            self.search.clear()
            self.view.setCurrentIndex(self.proxy.index_of(dialog.made.key))
        dialog.deleteLater()

    def _delete(self) -> None:
        from nimblebuilder.gui.builder.invent import delete_invention

        if option := self.option:
            delete_invention(self, self.document, option.entry)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click on the mark, a double click, Enter or Space picks. From the search box, Down enters the list."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or (
                event.key() == Qt.Key.Key_Space and watched is self.view
            ):
                self._toggle()
                return True
            if event.key() == Qt.Key.Key_Down and watched is self.search:
                self.view.setFocus()
                return True
        elif (
            isinstance(event, QMouseEvent)
            and event.button() == Qt.MouseButton.LeftButton
            and watched is self.view.viewport()
        ):
            index = self.view.indexAt(event.position().toPoint())
            on_mark = event.position().x() < MARK_WIDTH
            picks = event.type() == (QEvent.Type.MouseButtonPress if on_mark else QEvent.Type.MouseButtonDblClick)
            if picks and index.isValid() and not self._is_on_a_heading(index, event.position().y()):
                self.view.setFocus()
                self.view.setCurrentIndex(index)
                self._toggle()
                return True
        return False

    def _is_on_a_heading(self, index: QModelIndex, y: float) -> bool:
        return y < self.shelves.card_area(index, self.view.visualRect(index)).top()
