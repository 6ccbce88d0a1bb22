"""The builder for one character: headline numbers, steps, the current page, the to-do list and the preview."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QUndoStack
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QStackedWidget, QTreeView, QWidget

from nimblebuilder import editing
from nimblebuilder.advice.compare import changes
from nimblebuilder.advice.fill import fill
from nimblebuilder.advice.hints import level_due, waiting_for_attunement
from nimblebuilder.gui.builder.abilities import AbilitiesPage
from nimblebuilder.gui.builder.book_rules import BookRulesPage
from nimblebuilder.gui.builder.carried import show_notices
from nimblebuilder.gui.builder.chooser import Chooser
from nimblebuilder.gui.builder.details import DetailsPage
from nimblebuilder.gui.builder.inventory import InventoryPage
from nimblebuilder.gui.builder.levels import LevelsPage
from nimblebuilder.gui.builder.numbers import NumbersPage, OverrideDialog, stat_number
from nimblebuilder.gui.builder.panes import Panes, show_alone
from nimblebuilder.gui.builder.report import REPORT_STEP, ReportPage
from nimblebuilder.gui.builder.rules_page import ComparePage, RulesPage, switch_variant
from nimblebuilder.gui.builder.sheet_page import SheetPage
from nimblebuilder.gui.builder.sheet_parts import parts_changed_by, parts_with
from nimblebuilder.gui.builder.skills import SkillsPage
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.cards import CardDelegate
from nimblebuilder.gui.models.steps import Section, StepModel, steps_of
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.play.odds_page import ChecksPage, OddsPage
from nimblebuilder.gui.widgets.controls import (
    Elided,
    button,
    combo,
    label,
    literal,
    named,
    passing_undo,
    refill,
    restyle,
    tip,
)
from nimblebuilder.gui.widgets.layout import column, framed, is_cramped, row
from nimblebuilder.gui.widgets.notices import MARGIN, Notices
from nimblebuilder.gui.widgets.preview import Preview
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import Kind, Stat
from nimblebuilder.notation.text import is_blank
from nimblebuilder.play.session import PlaySession
from nimblebuilder.problems import Severity
from nimblebuilder.sheet.content.printed import plain_figure

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.playing import Playing
    from nimblebuilder.gui.play.view import PlayView

PAGES: dict[str, Callable[[Document], Page]] = {
    "chooser": Chooser,
    "report": ReportPage,
    "rules": RulesPage,
    "compare": ComparePage,
    "levels": LevelsPage,
    "abilities": AbilitiesPage,
    "skills": SkillsPage,
    "inventory": InventoryPage,
    "details": DetailsPage,
    "book-rules": BookRulesPage,
    "sheet": SheetPage,
    "numbers": NumbersPage,
    "odds": OddsPage,
    "checks": ChecksPage,
}
_TONES = {Severity.ERROR: "text", Severity.WARNING: "warn", Severity.NOTE: "quiet"}


class BuilderView(QWidget):
    """The contents of one character's tab. It shows either the builder or Play."""

    export_wanted = Signal()
    save_wanted = Signal()
    mode_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._key = ""
        self._is_stale = False
        self.is_playing = False
        self._syncing = False
        self._pages: dict[str, Page] = {}
        self.notices = Notices(self, above=0 if is_cramped() else MARGIN)
        self.preview = Preview(lambda: document.character)
        document.changed.connect(self.preview.request)
        self.splitter = Panes(self._make_steps(), self._make_middle(), self.preview)
        self.splitter.widths_changed.connect(self.steps.doItemsLayout)
        self._header = self._make_header()
        self._layout = layout = column(self._header, self.splitter, grow=self.splitter)
        layout.setContentsMargins(10, 8, 10, 0)
        self.setLayout(layout)
        self._leveled_to: list[str] = []
        self._level_asks = False
        document.changed.connect(self.refresh)
        document.changed.connect(self._level_settled)
        document.undo.indexChanged.connect(self._export_outdated)
        document.notices_changed.connect(self._show_notices)
        self.refresh()
        self._show_notices()
        document.section_wanted.connect(partial(self.go, focus=True))
        if not (self.section.errors or document.build.source.report):
            self.next_open()
            if self.section is self.model.sections[0] and self.details_key:  # there is nothing to do
                self.go(self.details_key)

    def _make_header(self) -> QWidget:
        document = self.document
        self.name = named(QLineEdit(placeholderText="Name your character", maxLength=1000), "Character name")
        self.name.setStyleSheet("font-size: 14pt; font-weight: 600; padding: 2px 6px")
        self.name.setFixedWidth(160 if is_cramped() else 205)
        passing_undo(self.name)
        self.name.textEdited.connect(
            lambda text: document.edit("Type the name", replace(document.build, name=text), run="name")
        )
        self.subtitle = Elided("quiet")
        self.variant = combo(
            "Rule variant",
            chosen=lambda: switch_variant(document, document.character.library.variant(self.variant.currentData())),
        )
        self._stats = row()
        self.stat_buttons: dict[str, QPushButton] = {}
        self.level_button = button("Level up", self.level_up)
        self.pdf = button("Export PDF", self.export_wanted.emit)
        self.play_button = button("Play", self.toggle_play)
        self.play_button.setToolTip("Run this character at the table: hit points, slots, effects, rolls and rests.")
        self.save = button("Save", self.save_wanted.emit)
        for signal in (document.changed, document.saved):
            signal.connect(self._show_saved)
        self._show_saved()
        buttons = self.variant, self.level_button, self.save, self.pdf, self.play_button
        return framed(row(self.name, self.subtitle, self._stats, *buttons, grow=self.subtitle))

    def _show_notices(self) -> None:
        show_notices(self)

    def _show_saved(self) -> None:
        self.save.setEnabled(self.document.modified or self.document.path is None)

    @cached_property
    def playing(self) -> Playing:
        from nimblebuilder.gui.builder.playing import Playing

        playing = Playing(self, self.document)
        playing.view.hide()
        playing.view.builder_wanted.connect(self.toggle_play)
        self._layout.addWidget(playing.view, 1)
        return playing

    @property
    def history(self) -> QUndoStack:
        """What Undo acts on."""
        return self.playing.controller.undo if self.is_playing else self.document.undo

    def toggle_play(self) -> None:
        busy(self, "Opening the builder…" if self.is_playing else "Setting the table…")
        for topic in ("level", "export"):
            self.notices.withdraw(topic)
        play, self.is_playing = self.playing, not self.is_playing
        self.document.record = play.controller.record if self.is_playing else None
        building = self._header, self.splitter
        for widget in building if self.is_playing else (play.view,):
            widget.hide()
        for widget in (play.view,) if self.is_playing else building:
            widget.show()
        self.document.changed.emit()
        self.mode_changed.emit()
        self.notices.show_newest()
        (play.view if self.is_playing else self.page).setFocus()

    def in_play(self) -> PlayView:
        if not self.is_playing:
            self.toggle_play()
        return self.playing.view

    def hit_points(self) -> None:
        """What damage calls for is shown in play."""
        if self.playing.ask_hit_points():
            self.in_play()

    def build_again(self) -> None:
        if self.is_playing:
            self.toggle_play()

    def _make_steps(self) -> QWidget:
        self.model = StepModel(self)
        self.steps = named(
            QTreeView(headerHidden=True, rootIsDecorated=False, indentation=0), "Steps", minimumWidth=170
        )
        self.steps.setProperty("role", "steps")
        self.steps.setItemsExpandable(False)
        self.steps.setModel(self.model)
        self.steps.setItemDelegate(CardDelegate(self.steps, fit=True))
        self.steps.clicked.connect(lambda index: self.go(self.model.section_at(index).key))
        self.steps.selectionModel().currentChanged.connect(self._arrowed)
        self.finish = button("Choose the rest for me", self.fill)
        read = [button("See the sheet", self.preview.open_reader)] if is_cramped() else []
        return framed(column(self.steps, *read, self.finish))

    def _make_middle(self) -> QWidget:
        self.title, self.progress = label(role="heading", wrap=True), label(role="quiet")
        self.fill_step = button(
            "Finish this step for me", lambda: self.fill(self.model.step_at(self.steps.currentIndex()).id)
        )
        self.next = button("Next", self._take_and_go_on)
        self._stack = QStackedWidget()
        self.todo_model = TableModel(self, ["To do"])
        self.todo = table_view("To do", self.todo_model, [0])
        self.todo.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (self.todo.clicked, self.todo.activated):
            signal.connect(lambda index: self.go(self.todo_model.rows[index.row()].subject or self._key, focus=True))
        top = row(self.title, self.progress, self.fill_step, self.next, grow=self.title)
        return framed(column(top, self._stack, self.todo, grow=self._stack))

    @property
    def section(self) -> Section:
        return next(section for section in self.model.sections if section.key == self._key)

    @property
    def details_key(self) -> str:
        """Empty if the variant has no such step."""
        return next((section.key for section in self.model.sections if section.page == "details"), "")

    @property
    def page(self) -> Page:
        return self._pages[self.section.page]

    def refresh_when_seen(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.steps.doItemsLayout()  # now that its width is known
        if self._is_stale:
            self._is_stale = False
            self.refresh()

    def refresh(self) -> None:
        if self.is_playing:
            return
        character, old = self.document.character, [section.key for section in self.model.sections]
        self._syncing = True
        self.model.show([*([REPORT_STEP] if character.build.source.report else []), *steps_of(character)])
        self._syncing = False
        self._show_header()
        lines = [
            TableRow(section.key, [TableCell(str(p), str(p), _TONES[p.severity])])
            for section in self.model.sections
            for p in section.problems
        ]
        errors = sum(section.errors for section in self.model.sections)
        for item in waiting_for_attunement(character):
            words = f"{item.entry.name} does nothing magical until you attune to it."
            lines.append(TableRow("inventory", [TableCell(words, color="warn")]))
        if due := level_due(character, character.build.play.experience):
            words = f"You have the experience for level {due}. Press Level up."
            lines.append(TableRow("levels", [TableCell(words, color="warn")]))
        if is_blank(character.name):
            lines.append(TableRow(self.details_key, [TableCell("Give your character a name.", color="warn")]))
        self.todo_model.show(
            lines or [TableRow("", [TableCell("Nothing left to do. This character is ready to print.", color="good")])],
            [f"To do: {errors}" if errors else "To do"],
        )
        self.todo.horizontalHeader().setVisible(bool(lines))
        to_do_rows = 3 if is_cramped() else 4
        self.todo.setFixedHeight(self.todo.verticalHeader().defaultSectionSize() * (to_do_rows if lines else 1) + 4)
        self.finish.setEnabled(errors > 0 or any(section.has_blanks for section in self.model.sections))
        restyle(self.pdf, "role", "" if errors else "primary")
        keys = [section.key for section in self.model.sections]
        before = old[: old.index(self._key) + 1] if self._key in old else []
        self.go(next((key for key in reversed(before) if key in keys), keys[0]))

    def _show_header(self) -> None:
        character = self.document.character
        if self.name.text() != character.name:
            self.name.setText(character.name)
            if not self.name.hasFocus():
                self.name.home(False)  # so that a long name shows its start
        self.subtitle.setText(character.in_brief)
        variants = character.library.sisters(character.variant)
        refill(self.variant, [(variant.name, variant.id) for variant in variants], character.variant.id)
        self.variant.setEnabled(len(variants) > 1)
        self.level_button.setVisible(
            bool(character.variant.step_of(StepPage.CLASS) and character.catalog.of_kind(Kind.CLASS))
        )
        self.level_button.setEnabled(bool(character.levels) and len(character.build.levels) < character.max_level)
        shown = [stat for stat in character.variant.headline if character.stats.find(stat) is not None][:6]
        for stat in shown:
            if stat not in self.stat_buttons:
                self.stat_buttons[stat] = button("", partial(self._stat_clicked, stat), "stat")
                self.stat_buttons[stat].installEventFilter(self)
                self._stats.insertWidget(shown.index(stat), self.stat_buttons[stat])
            number, widget = stat_number(character, stat), self.stat_buttons[stat]
            by_hand = stat in character.build.overrides
            damage = character.build.play.damage if stat == Stat.HP else 0
            present = f"{PlaySession.of(self.document.played).hp}/" if damage else ""
            widget.setText(
                literal(
                    f"{character.stats.label(stat)} {present}{plain_figure(stat, number.value)}{'*' if by_hand else ''}"
                )
            )
            widget.setAccessibleName(f"{number.label} {number.value} = {number.parts}")
            does = "take damage or heal" if stat == Stat.HP else "override it"
            widget.setToolTip(tip(f"{widget.accessibleName()}\nClick to {does}."))
            restyle(widget, "overridden", by_hand)
        for stat, widget in self.stat_buttons.items():
            widget.setVisible(stat in shown)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A number shows its parts on focus, as it does on hover."""
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QPushButton):
            self.document.said.emit(watched.accessibleName())
        return False

    def _stat_clicked(self, stat: str) -> None:
        if stat == Stat.HP:
            self.hit_points()
            return
        dialog = OverrideDialog(self, self.document, stat_number(self.document.character, stat))
        dialog.exec()
        dialog.deleteLater()

    def _arrowed(self, index: QModelIndex, previous: QModelIndex) -> None:
        """Arrow keys pass through a step's own row, in either direction."""
        if self._syncing or not index.isValid() or QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            return
        keys = [section.key for section in self.model.sections]
        upward = previous.parent() == index or (
            not index.parent().isValid() and index.row() < self.model.steps.index(self.model.step_at(previous))
        )
        if self.model.rowCount(index):
            key = keys[max(0, keys.index(self._key) - 1)] if upward else self.model.step_at(index).sections[0].key
        else:
            key = self.model.section_at(index).key
        QTimer.singleShot(0, self, lambda: self.go(key))

    def go(self, key: str, focus: bool = False) -> None:
        """Show the section with this key. Its page is made the first time."""
        is_another, self._key = key != self._key, key
        section, index = self.section, self.model.index_of(key)
        if is_another and section.can_be_slow:
            busy(self, f"{section.title}…")
        step = self.model.step_at(index)
        self._syncing = True
        for number, other in enumerate(self.model.steps):
            self.steps.setExpanded(self.model.index(number, 0), other is step)
        self.steps.setCurrentIndex(index)
        self._syncing = False
        if section.page not in self._pages:
            self._pages[section.page] = PAGES[section.page](self.document)
            self._stack.addWidget(page := self.page)
            if isinstance(page, SheetPage):
                page.row_picked.connect(lambda key: self.preview.look_at(parts_with(self.document.character, key)))
        show_alone(self._stack, self.page)
        self.page.refresh(section)
        if is_another:
            self.preview.look_at(parts_changed_by(section))
        question = section.question
        self.title.setText(section.title[:120])
        self.progress.setText(question.progress if question else "")
        self.fill_step.setVisible(
            any(other.errors and (other is not section or not question) for other in step.sections) and step.building
        )
        waiting = any(other.errors or other.has_blanks for other in self.model.sections if other is not section)
        takes = bool(question and question.wants_one)
        self.next.setText("Choose, and next" if takes else "Next")
        self.next.setVisible(waiting or takes)
        restyle(self.next, "role", "" if section.errors else "primary")
        if focus:
            self.page.setFocus()

    def _take_and_go_on(self) -> None:
        if isinstance(page := self.page, Chooser):
            page.take_highlighted()
        self.next_open()

    def next_open(self) -> None:
        """Go on to the next thing to do."""
        sections = self.model.sections
        at = sections.index(self.section) + 1
        later = sections[at:] + sections[:at]
        if waiting := [s for s in later if s.errors] or [s for s in later if s.has_blanks]:
            self.go(waiting[0].key, focus=True)

    def fill(self, step: str | None = None) -> None:
        busy(self, "Choosing…")
        document = self.document
        if not document.edit("Choose for me", lambda: fill(document.character, document.rng, step)):
            document.said.emit("What is left needs your own decision. See the to-do list.")

    def level_up(self) -> None:
        """Add a level in the last class, say what it brought, and go to the first thing that it asks."""
        before = self.document.character
        if not self.level_button.isEnabled():
            return
        had = {problem for section in self.model.sections for problem in section.problems}
        self.document.edit("Level up", editing.set_level(before, len(before.build.levels) + 1))
        after = self.document.character
        gains = ". ".join(changes(before, after).sentences())
        other: dict[str, Callable[[], object] | None] = (
            {"Take another class instead": self._multiclass} if after.variant.multiclass else {}
        )
        self.notices.announce("level", f"{after.classes()}. {gains}.".replace(". .", "."), {**other, "OK": None})
        self._leveled_to = [level.klass for level in after.build.levels]
        asking = [section.key for section in self.model.sections if section.errors and set(section.problems) - had]
        self._level_asks = bool(asking)
        self.go(asking[0] if asking else "levels", focus=True)

    def _export_outdated(self) -> None:
        self.notices.withdraw("export")

    def _level_settled(self) -> None:
        """The banner speaks of the last level and its choices, so it goes when that is another or they are made."""
        is_answered = self._level_asks and not any(section.errors for section in self.model.sections)
        if is_answered or [level.klass for level in self.document.build.levels] != self._leveled_to:
            self.notices.withdraw("level")

    def _multiclass(self) -> None:
        character = self.document.character
        self.document.edit("Take back the level", editing.remove_level(character, len(character.build.levels) - 1))
        self.go("multiclass", focus=True)
