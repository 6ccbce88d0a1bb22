"""Import content: take files or pasted text, show what was understood, and keep it in a pack."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
)

from nimblebuilder.entries.batch import ImportedEntry
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.content_import import ContentImport, OtherEditionError, import_content, save_imported
from nimblebuilder.exchange.other_edition import OtherEdition, Request
from nimblebuilder.exchange.sources import SUFFIXES
from nimblebuilder.files import InputError, bundled, read_bytes
from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.editor.understood import understood
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import Elided, button, combo, label, named, reader, refill, search_box
from nimblebuilder.gui.widgets.dialogs import choose_files, dropped, explaining, show_lists
from nimblebuilder.gui.widgets.layout import column, row, size_window
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.installed import free_path, set_enabled
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file

TYPING_MS = 350
PAINT_SECONDS = 0.05
_USUAL_NAME = "My books, {}"
_FIRST = (Kind.CLASS, Kind.SUBCLASS, Kind.ANCESTRY, Kind.BACKGROUND, "feat", Kind.SPELL, Kind.ITEM)
_FORMATS = {
    "Aurora.": "Its XML files, one or a whole library in a folder or a zip: classes, races, feats, spells and all.",
    "5etools.": "Its JSON files, homebrew too. Choose files that refer to each other together.",
    "Fight Club.": "Its compendiums in XML. Choose a book's files together.",
    "Book text.": "Spells, items, feats, monsters and, in Markdown, ancestries and classes. Paste or choose it.",
    "A spreadsheet.": "Spells or items, in an Excel workbook or a CSV file, or pasted. Start from a template.",
}


class _Stopped(Exception):
    """Raised inside an import when the user cancels it."""


class ImportDialog(QDialog):
    """The dialog of Packs, Import content. `kept` says what was kept, once it is accepted."""

    def __init__(self, packs: Packs, edition: str = "", paths: Sequence[Path] = ()) -> None:
        super().__init__(packs.window)
        self.setWindowTitle("Import content")
        self.setAcceptDrops(True)
        size_window(self, 1000, 660)
        self._packs, self._paths = packs, list(paths)
        self._imported: ContentImport | None = None
        self._added_to: PackDraft | None = None  # the pack as it was when the files were read
        self._other: OtherEdition | None = None
        self._reading = self._stopping = False
        self._painted, self.kept = 0.0, ""
        self._soon = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._soon.timeout.connect(self._read)

        self.files = button("Choose files…", self._choose_files)
        self.folder = button("Choose a folder…", self._choose_folder)
        self.templates = button("Spreadsheet template", lambda: None)
        self.templates.setMenu(menu := QMenu(self))
        for sort in ("spells", "items"):
            menu.addAction(f"For {sort}…", partial(self._save_template, sort))
        self.chosen = Elided("quiet")
        self.text = named(QPlainTextEdit(placeholderText="Or paste spells, magic items or feats here."), "Pasted text")
        self.text.setTabChangesFocus(True)
        self.text.setAcceptDrops(False)
        self.text.setMaximumHeight(110)
        self.text.textChanged.connect(self._typed)
        self.edition = combo("Edition", chosen=self._offer_packs)
        refill(self.edition, [(f"{name} rules", name) for name in packs.library.editions(words().game)], edition)
        self.into = combo("Into the pack", chosen=self._changed)
        self.both = QCheckBox()
        self.both.setChecked(True)
        self.both.clicked.connect(self._changed)
        self.book = named(QLineEdit(placeholderText="Its name, for pasted text and spreadsheets"), "Book")
        self.book.textEdited.connect(self._changed)

        self.search = search_box("Search what was read")
        self.search.textChanged.connect(self._list)
        self.model = TableModel(self, ["Entry", "Kind", "Result"])
        self.view = table_view("What was read", self.model, [0, 11, 13])
        self.view.selectionModel().currentRowChanged.connect(self._describe)
        self.details = reader("What was understood")
        self.status = label(wrap=True)
        self.bar = named(QProgressBar(textVisible=False), "Progress", maximumWidth=220)
        self.report = button("Report…", self._show_report)
        self.cancel = button("Cancel", self.reject)
        self.keep = button("Keep", self._keep, "primary")
        for made in (self.files, self.folder, self.templates, self.report, self.cancel, self.keep):
            made.setAutoDefault(False)

        halves = row()
        halves.addLayout(column(self.search, self.view), 1)
        halves.addWidget(self.details, 1)
        layout = column(
            row(self.files, self.folder, self.chosen, self.templates, grow=self.chosen),
            self.text,
            row(
                label("For"),
                self.edition,
                self.both,
                label("Into"),
                self.into,
                label("Book"),
                self.book,
                grow=self.book,
            ),
            halves,
            row(self.bar, self.status, self.report, self.cancel, self.keep, grow=self.status),
            grow=halves,
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self._offer_packs()
        self.text.setFocus()

    # What to read

    def _packs_for(self, edition: str) -> list[Pack]:
        """The packs that earlier imports made come first, so that importing again updates them."""
        library = self._packs.library
        used = [each.pack for each in library.installed if each.pack and library.packs.get(each.pack.id) is each.pack]
        return sorted(
            (pack for pack in used if library.editions_of(pack.id) == [edition]), key=lambda pack: not pack.books
        )

    @property
    def _other_edition(self) -> str:
        return next(
            (each for each in self._packs.library.editions(words().game) if each != self.edition.currentData()), ""
        )

    @property
    def _other_path(self) -> Path | None:
        """The chosen pack's namesake in the other edition, or else the usual one. None for a new pack."""
        if not self.into.currentData():
            return None
        other, packs = self._other_edition, self._packs_for(self._other_edition)
        names = (self.into.currentText().replace(self.edition.currentData(), other), _USUAL_NAME.format(other))
        return next((pack.path for name in names for pack in packs if pack.name == name), None)

    def _offer_packs(self) -> None:
        fitting = self._packs_for(self.edition.currentData())
        with_books = [(pack.name, str(pack.path)) for pack in fitting if pack.books]
        others = [(pack.name, str(pack.path)) for pack in fitting if not pack.books]
        refill(self.into, [*with_books, ("A new pack", ""), *others])
        self.both.setText(f"and {self._other_edition}")
        self.both.setAccessibleName(f"For the {self._other_edition} rules too")
        self._changed()

    def _choose_files(self) -> None:
        kinds = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".zip"))
        self._take(choose_files(self, "Import content", Path.home(), f"Content ({kinds});;All files (*)"))

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Import a folder", str(Path.home())):
            self._take([Path(folder)])

    def _take(self, paths: list[Path]) -> None:
        if paths:
            self.text.selectAll()
            self.text.textCursor().removeSelectedText()  # which can be undone
            self._paths = paths
            self._changed()

    def _typed(self) -> None:
        self._paths = []
        self._changed()

    def _save_template(self, sort: str) -> None:
        for path in choose_files(self, "Save a template", Path.home() / f"{sort}.csv", "Spreadsheets (*.csv)", "csv"):
            with explaining(self, "The template could not be saved."):
                save_file(path, read_bytes(bundled("resources") / "templates" / f"{sort}.csv"), FileKind.OTHER)
                self.status.setText(f"Saved {path}. Fill it in, save it, and choose it here.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped(event)) and not self._reading)

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(dropped(event))

    # Reading

    def _changed(self) -> None:
        self.chosen.setText(listed([path.name for path in self._paths]))
        self._show(None)
        self._soon.start()

    def _draft(self, path: Path | str | None, edition: str) -> PackDraft:
        if path:
            return PackDraft.read(Path(path))
        library = self._packs.library
        taken = {*library.packs, *(each.pack.id for each in library.installed if each.pack)}
        return PackDraft.new(_USUAL_NAME.format(edition), [], taken)

    def _pack(self) -> PackDraft:
        return self._draft(self.into.currentData(), self.edition.currentData())

    def _stop_the_other(self) -> None:
        if self._other:
            self._other.stop()
        self._other = None

    def _read(self) -> None:
        self._reading, self._stopping, self._painted = True, False, time.monotonic() + 4 * PAINT_SECONDS
        self._stop_the_other()
        try:
            request = Request(
                self._paths, self.text.toPlainText(), self.edition.currentData(), self._pack(), self.book.text()
            )
            if sources := request.sources():
                if self.both.isChecked() and (edition := self._other_edition):
                    self._other = OtherEdition(
                        replace(request, edition=edition, into=self._draft(self._other_path, edition))
                    )
                self._added_to = request.into
                self._show(import_content(sources, request.edition, request.into, self._progress, request.book))
        except InputError as error:
            self._stop_the_other()
            if isinstance(error, OtherEditionError) and self.both.isChecked():
                self.both.setChecked(False)
                self.edition.setCurrentIndex(self.edition.findData(self._other_edition))
                self._offer_packs()
                return
            self._show(None)
            self.details.setHtml(heading("This cannot be imported") + paragraph(str(error), "bad"))
        except _Stopped:
            self._paths = []
            self._stop_the_other()
            self.chosen.clear()
            self._show(None)
            self.status.setText("Stopped. Nothing has been changed.")
        finally:
            self._reading = False

    def _progress(self, doing: str, share: float) -> None:
        """A short read ends before anything is painted, and so does not disturb the typing."""
        if time.monotonic() > self._painted + PAINT_SECONDS:
            self._set_busy(True)
            self.status.setText(f"{doing[:80]}…")
            self.bar.setValue(round(100 * share))
            QApplication.processEvents()
            self._painted = time.monotonic()
        if self._stopping:
            raise _Stopped

    def _set_busy(self, is_busy: bool) -> None:
        self.bar.setVisible(is_busy)
        for widget in (self.files, self.folder, self.templates, self.edition, self.both, self.into):
            widget.setEnabled(not is_busy)
        for box in (self.text, self.book):
            box.setReadOnly(is_busy)

    def reject(self) -> None:
        self._soon.stop()
        if self._reading:
            self._stopping = True
        else:
            self._stop_the_other()
            super().reject()

    # What was read

    def _show(self, imported: ContentImport | None) -> None:
        self._imported = imported
        count = len(imported.entries) if imported else 0
        self._set_busy(False)
        self.status.setText(imported.headline if imported else "")
        self.report.setVisible(bool(imported and any(imported.sections.values())))
        self.keep.setEnabled(count > 0)
        self.keep.setText(f"Keep {count:,} entries" if count > 1 else "Keep")
        self._list()

    def _list(self) -> None:
        self.model.show(_rows(self._imported, self.search.text().casefold()) if self._imported else [])
        self.view.selectRow(0)
        self._describe()

    def _describe(self) -> None:
        index = self.view.currentIndex()
        if not self._imported:
            formats = "".join(paragraph(text, lead=name) for name, text in _FORMATS.items())
            private = paragraph("What you import stays on this computer, and is for your own use.", "quiet")
            self.details.setHtml(heading("What can be imported") + formats + private)
        elif not index.isValid():
            self.details.setHtml(paragraph("Nothing matches.", "quiet"))
        elif made := self.model.rows[index.row()].subject:
            self.details.setHtml(understood(made, self._imported.batch))
        else:
            self.details.setHtml(paragraph("The builder has this already, so its own entry is used.", "quiet"))

    def _show_report(self) -> None:
        assert self._imported
        show_lists(self, "What was not converted", self._imported.sections)

    def _keep(self) -> None:
        """If the pack has changed since the files were read, they are read again, so that the change is not lost."""
        with explaining(self, "The pack could not be saved. Nothing has been changed."):
            if self._has_a_pack_changed():
                self._read()
            if self._imported is None:
                return
            busy(self, "Keeping the entries…")
            said = [self._save(self._imported.draft, self.into.currentData())]
            if self._other:
                said.append(self._keep_the_other(self._other))
            self.kept = " ".join(said)
            self._packs.reload()
            self.accept()

    def _save(self, draft: PackDraft, known: Path | str | None) -> str:
        warning = save_imported(draft, path := Path(known or free_path(draft.id)))
        set_enabled(path, True)
        return f'Imported into "{draft.head["name"]}". {warning}'.strip()

    def _keep_the_other(self, other: OtherEdition) -> str:
        edition, result = self._other_edition, other.result()
        with explaining(self, f"The pack for {self.edition.currentData()} is saved, but not the one for {edition}."):
            return self._save(result.draft, self._other_path) if result.draft else f"For {edition}: {result.headline}"
        return ""

    def _has_a_pack_changed(self) -> bool:
        pairs = [(self._added_to, self._pack())] if self._added_to else []
        pairs += [(self._other.request.into, self._draft(self._other_path, self._other_edition))] if self._other else []
        return any(old.as_one() != new.as_one() for old, new in pairs)


def _rows(imported: ContentImport, wanted: str) -> list[TableRow]:
    """The entries whose names hold `wanted`: the larger sorts first, and last those that are built in already."""
    rows = []
    for made in sorted(imported.entries, key=_place):
        if wanted in made.entry.name.casefold():
            result = TableCell("Partly as text", color="warn") if made.unread else TableCell("Converted", color="good")
            sort = TableCell(_sort_of(made).capitalize(), color="quiet")
            rows.append(TableRow(made, [TableCell(made.entry.name), sort, result]))
    for name in imported.batch.duplicates:
        if wanted in name.casefold():
            cells = [TableCell(name, color="quiet"), TableCell(), TableCell("Built in", color="quiet")]
            rows.append(TableRow(None, cells))
    return rows


def _sort_of(made: ImportedEntry) -> str:
    return "feat" if Tag.FEAT in made.entry.tags else made.entry.kind


def _place(made: ImportedEntry) -> tuple[int, str]:
    sort = _sort_of(made)
    return _FIRST.index(sort) if sort in _FIRST else len(_FIRST), made.entry.name
