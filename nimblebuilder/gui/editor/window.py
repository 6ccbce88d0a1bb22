"""The editor for one pack: its entries, the forms for the selected one, and a test character."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QMainWindow, QSplitter, QTabWidget, QWidget

from nimblebuilder import schemas
from nimblebuilder.authoring import parts
from nimblebuilder.authoring.deleting import deletion, deletion_in_words
from nimblebuilder.authoring.vocabulary import forms
from nimblebuilder.authoring.wording import on_screen
from nimblebuilder.entries.copying import with_copy
from nimblebuilder.entries.rules import GrantDraft
from nimblebuilder.files import InputError, Json
from nimblebuilder.gui.documents.history import undo_actions
from nimblebuilder.gui.documents.pack import HEAD, PackDocument
from nimblebuilder.gui.documents.roster import KnownCharacter
from nimblebuilder.gui.editor.json_tab import JsonTab
from nimblebuilder.gui.editor.level_table import LevelTable
from nimblebuilder.gui.editor.sharing import export_booklet, export_pack
from nimblebuilder.gui.editor.try_pane import TryPane
from nimblebuilder.gui.forms.dialogs import SEPARATOR, StartFromDialog, ask_name
from nimblebuilder.gui.forms.fields import FieldsForm
from nimblebuilder.gui.forms.hints import FieldHints
from nimblebuilder.gui.forms.page import EntryPage, role_for
from nimblebuilder.gui.forms.rules_tab import RulesTab, rules_of
from nimblebuilder.gui.forms.tree import EntryTree, Listing, kind_name, kinds, sort_of
from nimblebuilder.gui.widgets.controls import Elided, button, label, named, restyle, take_typing
from nimblebuilder.gui.widgets.dialogs import (
    OVERWRITING,
    Closing,
    ask_to_save,
    confirm,
    explaining,
)
from nimblebuilder.gui.widgets.layout import column, framed, row, size_window
from nimblebuilder.gui.widgets.manual import show_manual
from nimblebuilder.gui.widgets.menus_first import MenusFirst
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft, checked
from nimblebuilder.packs.drafts.draft import PackDraft, field_of, put, tidied
from nimblebuilder.packs.loading.library import Library

SETTLE_MS = 250
MAX_SHOWN_FAULTS = 4


def _without(schema: Json, *names: str) -> Json:
    """The id is shown, but it is for life: saved characters refer to it."""
    properties = {name: part for name, part in schema["properties"].items() if name not in (*names, "id")}
    return {**schema, "properties": {**properties, "id": {"type": "string", "readOnly": True, "x-advanced": True}}}


class PackEditor(QMainWindow):
    """A window of its own for each pack that is being edited."""

    saved = Signal()
    closed = Signal()

    def __init__(
        self, document: PackDocument, library: Callable[[], Library], users: Callable[[str], list[KnownCharacter]]
    ) -> None:
        super().__init__()
        self.document, self._library, self._users = document, library, users
        self._typing = False
        self._listed: PackDraft | None = None  # the draft that `_rows` are of
        self._rows: list[Listing] = []
        document.setParent(self)
        self._hints = FieldHints(CheckedDraft(document.draft, library()))
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.settle)
        self.trying = TryPane(self.hints)
        self.trying.asked.connect(self.settle)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        for pane in (self._make_list(), self._make_forms(), self.trying):
            splitter.addWidget(pane)
        splitter.setSizes([220, 680, 360])
        self.setCentralWidget(framed(column(splitter), margin=10))
        self._make_menus()
        size_window(self, 1280, 720)
        document.changed.connect(self._changed)
        document.undo.cleanChanged.connect(self._show_title)
        document.autosave.failed.connect(self.statusBar().showMessage)
        self._changed()

    def _make_list(self) -> QWidget:
        self.about = button("About this pack", lambda: self.look_at(HEAD))
        self.tree = EntryTree("Entries", self._faulty)
        self.tree.chosen.connect(lambda: self.look_at(self.tree.current))
        self.only_faulty = QCheckBox("Only those with problems")
        self.only_faulty.toggled.connect(self._list)
        self.new = button("New…", self._new, "primary")
        self.start_from = button("Start from…", self._start_from)
        return framed(column(self.about, self.tree, self.only_faulty, row(self.new, self.start_from), grow=self.tree))

    def _make_forms(self) -> QWidget:
        self.title, self.faults = Elided("heading"), label(role="error", wrap=True)
        self.delete = button("Delete", self._delete)
        self.save_button = button("Save", self.save, "primary")
        self.form = FieldsForm(self.hints)
        self.rules = RulesTab(self.hints)
        self.levels = LevelTable(self.hints)
        self.json, self.page = JsonTab(), EntryPage(lambda: self.checked_draft)
        self.page.drafted.connect(self.document.edit)
        self.page.opened.connect(self.look_at)
        self.json.untaken.connect(self.document.hold_text)
        self.levels.feature_wanted.connect(self._new_feature)
        self.tabs = named(QTabWidget(), "Parts of the entry")
        pages = {
            "Form": self.page,
            "Level table": self.levels,
            "Fields": self.form,
            "Rules": self.rules,
            "JSON": self.json,
        }
        for name, page in pages.items():
            self.tabs.addTab(page, name)
        for signal in (self.page.edited, self.form.edited, self.rules.edited, self.levels.edited, self.json.edited):
            signal.connect(self._write)
        self.tabs.currentChanged.connect(self.load)
        self.page.rules_wanted.connect(lambda: self.tabs.setCurrentWidget(self.rules))
        welcome = "This pack is empty. Press New… to make an ancestry, a subclass, a spell, an item or anything else."
        self.welcome = framed(row(label(welcome, wrap=True)), "banner", 8)
        top = row(self.title, self.delete, self.save_button, grow=self.title)
        return framed(column(top, self.welcome, self.tabs, self.faults, grow=self.tabs))

    def _make_menus(self) -> None:
        MenusFirst(self.menuBar())
        menu = self.menuBar().addMenu("&File")
        menu.addAction("&New entry…", QKeySequence(QKeySequence.StandardKey.New), self._new)
        menu.addAction("&Save", QKeySequence(QKeySequence.StandardKey.Save), self.save)
        menu.addAction("&Export as one file…", QKeySequence("Ctrl+E"), self._export)
        menu.addAction("Export as a &booklet…", lambda: export_booklet(self, self.document.draft, self._library()))
        menu.addAction("&Close", QKeySequence("Ctrl+W"), self.close)
        menu = self.menuBar().addMenu("&Edit")
        menu.addActions(undo_actions(self.document.undo, self))
        menu.addAction("&Find", QKeySequence(QKeySequence.StandardKey.Find), self.tree.search.setFocus)
        menu = self.menuBar().addMenu("&Help")
        keys = QKeySequence(QKeySequence.StandardKey.HelpContents)
        menu.addAction("&Manual: homebrew", keys, lambda: show_manual(self, "homebrew"))

    def hints(self) -> FieldHints:
        """What the fields suggest, as of the last pause in typing."""
        return self._hints

    @property
    def checked_draft(self) -> CheckedDraft:
        if self._hints.checked_draft.draft is not self.document.draft:
            self._hints = FieldHints(CheckedDraft(self.document.draft, self._library()))
        return self._hints.checked_draft

    @property
    def data(self) -> Any:
        draft, index = self.document.draft, self.document.index
        return draft.head if index == HEAD else tidied(draft.entries[index].data)

    @property
    def name(self) -> str:
        return field_of(self.document.draft.head, "name")[:60] or "Unnamed pack"

    # Showing

    def look_at(self, index: int | None) -> None:
        if index is not None and index != self.document.index:
            self.document.index = index
            self._show_title()
            self._list()
            self.load()
            self._settling.start()

    def _changed(self) -> None:
        """A form that is being typed in is left alone, and the checks wait for a pause."""
        self._show_title()
        if self._typing:
            self._settling.start()
            return
        self._list()
        self.load()
        self.settle()

    def _show_title(self) -> None:
        file = f" ({self.document.path.name})" if self.document.path else ""
        self.setWindowTitle(f"{self.name}{file}{' •' if self.document.modified else ''} – Pack editor")
        self.save_button.setEnabled(self.document.modified)
        self.title.setText(field_of(self.data, "name") or "Unnamed")

    def _faulty(self, index: int) -> bool:
        return bool(self._hints.checked_draft.faults(index))

    def _list(self) -> None:
        draft = self.checked_draft.draft
        if draft is not self._listed:
            entries = (checked(entry)[0] for entry in draft.entries)
            self._rows = [
                Listing(n, sort_of(data), field_of(data, "name") or "Unnamed") for n, data in enumerate(entries)
            ]
            self._listed = draft
        rows = [row for row in self._rows if self._faulty(row.number)] if self.only_faulty.isChecked() else self._rows
        self.tree.show_rows(rows, self.document.index)

    def load(self) -> None:
        data, is_entry = self.data, self.document.index != HEAD
        self._show_tabs()
        self.delete.setVisible(is_entry)
        page = self.tabs.currentWidget()
        if page is self.page:
            self.page.load(self.document.index)
        elif page is self.form and is_entry:
            self.form.load(_without(schemas.load("entry"), "rules", "table"), data, field_of(data, "kind"))
        elif page is self.form:
            self.form.load(_without(schemas.load("pack#/$defs/head"), "format", "entries"), data)
        elif page is self.json:
            self.json.load(data, self.document.untaken.get(self.document.place))
        elif isinstance(page, RulesTab | LevelTable):
            page.load(data)
        self._annotate()

    def _show_tabs(self) -> None:
        """Whoever comes from the pack's own fields, or from an entry that has no form, lands on the form."""
        page = self.tabs.currentWidget()
        has_form = self.document.index != HEAD and isinstance(self.data, dict)
        if has_form and not self.tabs.isTabVisible(self.tabs.indexOf(self.page)):
            page = self.page
        with QSignalBlocker(self.tabs):
            self.tabs.setTabVisible(self.tabs.indexOf(self.page), has_form)
            self.tabs.setTabVisible(self.tabs.indexOf(self.rules), self.document.index != HEAD)
            self.tabs.setTabVisible(self.tabs.indexOf(self.levels), field_of(self.data, "kind") == "class")
            usual = self.page if has_form else self.form
            self.tabs.setCurrentWidget(page if self.tabs.isTabVisible(self.tabs.indexOf(page)) else usual)

    def settle(self) -> None:
        """Check the pack as it now stands, and try the entry out."""
        self._settling.stop()
        self._list()
        self.trying.try_out(self.document.index)
        self._annotate()

    def _annotate(self) -> None:
        index = self.document.index
        faults = self.checked_draft.head_faults if index == HEAD else self.checked_draft.faults(index)
        page = self.tabs.currentWidget()
        if isinstance(page, FieldsForm | RulesTab):
            page.annotate(faults)
        unusable = index != HEAD and index not in self.checked_draft.entries
        lines = ["Characters cannot use this until it is mended. It still saves."] if unusable else []
        say = self.page.describe if page is self.page else on_screen
        lines += [say(fault)[:400] for fault in faults[:MAX_SHOWN_FAULTS]]
        self.faults.setText("\n".join(lines))
        self.faults.setVisible(bool(lines))
        restyle(self.faults, "role", role_for(faults))
        self.welcome.setVisible(not self.document.draft.entries)

    # Editing

    def _write(self, data: Any, place: str) -> None:
        document = self.document
        draft, index = document.draft, document.index
        after = replace(draft, head=data) if index == HEAD else draft.with_entry(index, data, document.saved_ids)
        self._typing = True
        try:
            document.edit(f"Edit {field_of(data, 'name')}", after, run=place and f"{index} {place}")
        finally:
            self._typing = False
        self._show_tabs()

    def add_entry(self, data: Json, *its_parts: Json) -> None:
        draft = self.document.draft
        self.tree.search.clear()
        self.document.edit(f"Add {data['name']}", draft.adding(data, *its_parts), len(draft.entries))

    def _blank(self, sort: str, name: str) -> Json:
        if sort in forms():
            return parts.blank(forms()[sort], name, self.checked_draft)
        return {"id": parts.free_id(name, self.checked_draft), "kind": sort, "name": name}

    def _new(self) -> None:
        offered = parts.forms_for(self.checked_draft)
        sorts: list[tuple[str, object]] = [
            (kind_name(sort), sort) for sort in kinds() if sort not in forms() or forms()[sort] in offered
        ]
        if offered:
            sorts.insert(len(offered), SEPARATOR)  # what follows is for house rules and whole games
        if answer := ask_name(self, "New entry", "What it is called", {"Kind": sorts}):
            self.add_entry(self._blank(answer[1], answer[0]))
            self.tabs.setCurrentWidget(self.page)
            self.page.focus_first()

    def _new_feature(self, level: int) -> None:
        if answer := ask_name(self, f"New feature at level {level}", "What it is called"):
            feature, document = self._blank("feature", answer[0]), self.document
            rule = GrantDraft([feature["id"]], level=level).as_json()
            draft = document.draft.with_entry(document.index, put(self.data, ("rules", len(rules_of(self.data))), rule))
            document.edit(f"Add {answer[0]}", draft.adding(feature), len(draft.entries))

    def _start_from(self) -> None:
        checked_draft = self.checked_draft
        dialog = StartFromDialog(self, checked_draft.catalog.entries, checked_draft.library)
        dialog.exec()
        entry, draft = dialog.entry, None
        if entry and dialog.how == "replace" and entry.pack != checked_draft.pack.id:
            draft = checked_draft.with_replacement(entry)
        elif entry and dialog.how and (answer := ask_name(self, f"Copy {entry.name[:40]}", "What the copy is called")):
            draft = with_copy(checked_draft, entry, answer[0])
        dialog.deleteLater()
        if entry and draft:
            self.tree.search.clear()
            self.document.edit(f"Start from {entry.name}", draft, len(draft.entries) - 1)

    def _delete(self) -> None:
        document, name = self.document, self.title.text()
        plan = deletion(self.checked_draft, document.index)
        keys = {entry.key for entry in plan.gone}
        having = [each.name for each in self._users(document.draft.id) if each.has_any(keys)]
        players = f"{listed(having[:20])} will be asked whether to give it up." if having else ""
        detail = " ".join(filter(None, [deletion_in_words(plan), players]))
        if not detail or confirm(self, f"Delete {name}?", f"{detail} Undo brings it back.", "Delete"):
            document.hold_text(None)
            document.edit(f"Delete {name}", plan.draft, min(document.index, len(plan.draft.entries) - 1))

    # Saving

    def save(self) -> bool:
        take_typing()
        if not self._may_leave_json("Save without it"):
            return False
        if names := self.document.would_overwrite():
            question = f"{listed(names)} may have changed on disk since you began these edits."
            if not confirm(self, question, OVERWRITING, "Overwrite it"):
                return False
        with explaining(self, "The pack could not be saved. It is still here, and the old file is whole."):
            warning = self.document.save()
            self.statusBar().showMessage(f"Saved to {self.document.path}. {warning}".strip(". "), 12_000)
            self.saved.emit()
            return True
        return False

    def _export(self) -> None:
        take_typing()
        if self._may_leave_json("Export without it"):
            export_pack(self, self.document.draft)

    def _may_leave_json(self, answer: str) -> bool:
        """Text in the JSON tab that does not parse is in no entry yet. Going back shows it."""
        document = self.document
        if not document.untaken:
            return True
        place = next(iter(document.untaken))
        entries = enumerate(document.draft.entries)
        index = next((n for n, entry in entries if place == (field_of(entry.data, "id") or f"#{n}")), HEAD)
        name = self.name if index == HEAD else field_of(document.draft.entries[index].data, "name")
        question = f"What you typed in the JSON tab of {name} has a fault, so it is not part of the pack yet."
        if confirm(self, question, "", answer, "Go back to it", risky=True):
            return True
        self.look_at(index)
        self.tabs.setCurrentWidget(self.json)
        return False

    def library_changed(self) -> None:
        if self.document.differs_on_disk() and not self.document.modified:
            with suppress(InputError):  # an outside editor may be halfway through; saving will ask
                self.document.reload()
        self._hints = FieldHints(CheckedDraft(self.document.draft, self._library()))
        self._settling.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        take_typing()
        if not self._may_leave_json("Discard it"):
            event.ignore()
            return
        self.document.untaken.clear()
        if self.document.modified:
            answer = ask_to_save(self, self.name)
            if answer == Closing.CANCEL or (answer == Closing.SAVE and not self.save()):
                event.ignore()
                return
        self._settling.stop()
        self.document.autosave.close()
        self.document.undo.blockSignals(True)
        self.closed.emit()
