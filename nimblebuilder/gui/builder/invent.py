"""Invent an entry for one choice, in the forms of the pack editor. It is stored in the character."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QDialog, QSplitter, QTabWidget, QWidget

from nimblebuilder.advice.questions import Question
from nimblebuilder.authoring import inventing
from nimblebuilder.authoring.deleting import deletion, deletion_in_words, without_invention
from nimblebuilder.authoring.parts import index_of
from nimblebuilder.authoring.wording import on_screen
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.history import Change, undo_actions
from nimblebuilder.gui.forms.hints import FieldHints
from nimblebuilder.gui.forms.page import EntryPage, role_for
from nimblebuilder.gui.forms.rules_tab import RulesTab
from nimblebuilder.gui.widgets.controls import button, combo, label, named, restyle
from nimblebuilder.gui.widgets.dialogs import confirm, explaining
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.gui.widgets.preview import Preview
from nimblebuilder.model.entry import Entry
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft, field_of, tidied
from nimblebuilder.rules import resolve

SETTLE_MS = 250
MAX_SHOWN_FAULTS = 3


class InventDialog(QDialog):
    """The form in which a player invents an answer to a question.

    With an `entry`, it edits that one. `made` is the result, once it is accepted.
    """

    def __init__(self, parent: QWidget, document: Document, question: Question, entry: Entry | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change your own" if entry else f"Invent your own: {question.label[:60]}")
        self._document, self._question, self._character = document, question, document.character
        self.made: Entry | None = None
        self._typing = False
        self._hints = FieldHints(inventing.own_entries(document.character))
        self._draft = self._own = self._hints.checked_draft.draft
        self._blanks = [] if entry else inventing.sorts_for(question, self.checked)
        self._main_id = entry.id if entry else inventing.UNNAMED
        self._index = self._main
        self.undo = QUndoStack(self)
        self.addActions(undo_actions(self.undo, self))
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.settle)
        self._lay_out()
        self._start()
        self.page.name.setFocus()

    def _lay_out(self) -> None:
        sorts = [(inventing.sort_name(blank), number) for number, blank in enumerate(self._blanks)]
        self.kind = combo("Kind", sorts, self._switch_kind)
        self.page, self.rules = EntryPage(lambda: self.checked), RulesTab(lambda: self._hints)
        self.tabs = named(QTabWidget(), "Parts of the entry")
        self.tabs.addTab(self.page, "Form")
        self.tabs.addTab(self.rules, "Rules")
        self.tabs.currentChanged.connect(self._load)
        for signal in (self.page.edited, self.rules.edited):
            signal.connect(self._write)
        self.page.in_use = {*self._document.build.extras, *self._document.build.items}
        self.page.drafted.connect(self._edit)
        self.page.opened.connect(lambda index: self._show((self._draft, index)))
        self.page.rules_wanted.connect(lambda: self.tabs.setCurrentWidget(self.rules))
        self.fault, self.preview = label(role="error", wrap=True), Preview(lambda: self._character)
        self.ok, cancel = button("OK", self._finish, "primary"), button("Cancel", self.reject)
        for each in (self.ok, cancel, self.preview.read):
            each.setAutoDefault(False)
        halves = QSplitter(childrenCollapsible=False, handleWidth=10)
        halves.addWidget(self.tabs)
        halves.addWidget(self.preview)
        halves.setSizes([700, 380])
        kinds = [row(label("Kind", "strong"), self.kind, STRETCH)] if len(sorts) > 1 else []
        layout = column(*kinds, halves, row(self.fault, cancel, self.ok, grow=self.fault), grow=halves)
        layout.setContentsMargins(14, 10, 14, 14)
        self.setLayout(layout)
        size_window(self, 1120, 690)

    @property
    def _main(self) -> int:
        """The place of the entry that is being invented. It moves when a part of it is deleted."""
        index = index_of(self._draft, self._main_id)
        return len(self._draft.entries) if index is None else index

    @property
    def checked(self) -> CheckedDraft:
        if self._hints.checked_draft.draft is not self._draft:
            self._hints = FieldHints(CheckedDraft(self._draft, self._document.character.library))
        return self._hints.checked_draft

    def _start(self) -> None:
        if self._blanks:
            blank = self._blanks[self.kind.currentData()]
            self.page.kept = {self._main: inventing.placement(self._question, blank["kind"])}
            self._draft = self._own.adding(blank)
        self._show((self._draft, self._main))

    def _switch_kind(self) -> None:
        """Its name and its text stay."""
        old, blank = self._draft.entries[self._main].data, self._blanks[self.kind.currentData()]
        words = {name: old[name] for name in ("name", "summary", "gist", "description") if name in old}
        self.page.kept = {self._main: inventing.placement(self._question, blank["kind"])}
        self._edit("Change the kind", self._own.adding({**blank, **words}), len(self._own.entries))

    def _edit(self, text: str, draft: PackDraft, index: int, run: str = "") -> None:
        self.undo.push(
            Change(lambda _, state: self._show(state), text, (self._draft, self._index), (draft, index), run)
        )

    def _write(self, data: Any, place: str) -> None:
        self._typing = True
        try:
            self._edit(
                "Edit", self._draft.with_entry(self._index, data), self._index, place and f"{self._index} {place}"
            )
        finally:
            self._typing = False

    def _show(self, state: tuple[PackDraft, int]) -> None:
        self._draft, self._index = state
        if not self._typing:
            self._load()
        self._settling.start()

    def _load(self) -> None:
        if self.tabs.currentWidget() is self.page:
            self.page.load(self._index)
        else:
            self.rules.load(tidied(self.checked.draft.entries[self._index].data))
            self._settling.start()

    def settle(self) -> None:
        """Say what is wrong with the entry on show, and print the character with it."""
        self._settling.stop()
        faults = [fault for fault in self.checked.faults(self._index) if "name" not in (fault.place, *fault.missing)]
        on_page = self.tabs.currentWidget() is self.page
        if not on_page:
            self.rules.annotate(faults)
        say = self.page.describe if on_page else on_screen
        self.fault.setText("\n".join(say(fault)[:300] for fault in faults[:MAX_SHOWN_FAULTS]))
        restyle(self.fault, "role", role_for(faults))
        with suppress(InputError):
            build, _ = inventing.with_inventions(self._question, self.checked, self._main)
            self._character = resolve(build, self._character.library)
            self._document.keep_under_way(None if self.undo.isClean() else self._character)
        self.preview.request()

    def _finish(self) -> None:
        try:
            build, self.made = inventing.with_inventions(self._question, self.checked, self._main)
        except InputError as error:
            self._settling.stop()
            self.fault.setText(str(error))
            restyle(self.fault, "role", "error")
            return
        self._document.edit(f"Invent {self.made.name}", build)
        self.accept()

    def reject(self) -> None:
        name = field_of(self._draft.entries[self._main].data, "name")[:60] or "this"
        question = f"Discard your changes to {name}?"
        if self.undo.isClean() or confirm(self, question, "", "Discard", "Keep working", risky=True):
            super().reject()

    def done(self, result: int) -> None:
        self._settling.stop()
        self._document.keep_under_way(None)
        self.undo.blockSignals(True)
        super().done(result)


def delete_invention(parent: QWidget, document: Document, entry: Entry) -> None:
    character = document.character
    own = inventing.own_entries(character)
    plan = deletion(own, index_of(own.draft, entry.written_id) or 0, character.build.extras)
    with explaining(parent, f"{entry.name[:60]} cannot be deleted yet."):
        build = without_invention(character.build, plan)
        lost = "The character gives it up. " if character.holds(entry) or character.carried(entry) else ""
        detail = f"{lost}{deletion_in_words(plan)} Undo brings it back."
        if confirm(parent, f"Delete {entry.name[:60]}?", " ".join(detail.split()), "Delete"):
            document.edit(f"Delete {entry.name}", build)
