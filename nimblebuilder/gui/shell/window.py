"""The main window: a start page, and a tab for each open character."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QUndoGroup, QUndoStack
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QTabBar, QTabWidget

from nimblebuilder import __version__
from nimblebuilder.files import InputError, home, real_path
from nimblebuilder.gui.documents.autosave import OF_CHARACTERS, Autosave, clear_locks, recover_all
from nimblebuilder.gui.documents.history import undo_actions
from nimblebuilder.gui.documents.pictures import PICTURES, set_portrait
from nimblebuilder.gui.documents.shelf import characters_folder
from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.shell import opening, recovery, saving
from nimblebuilder.gui.shell.menus import SEPARATOR, Command, MenuItem, Menus, recent_menu, theme_actions
from nimblebuilder.gui.shell.start import StartPage
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import literal, named, take_typing
from nimblebuilder.gui.widgets.dialogs import ask, choose_files, dropped, explaining
from nimblebuilder.gui.widgets.progress import busy, counting, progress_bar, show_now
from nimblebuilder.gui.widgets.settings import mend_settings, settings, stored_bytes
from nimblebuilder.packs.library import Library
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.litter import STALE_SECONDS

if TYPE_CHECKING:  # these are imported when first used, so that the window opens sooner
    from nimblebuilder.gui.builder.view import BuilderView
    from nimblebuilder.gui.documents.character import Document
    from nimblebuilder.gui.editor.manager import PackManager
    from nimblebuilder.gui.rulebook.window import Rulebook
    from nimblebuilder.gui.shell.new import NewCharacters
    from nimblebuilder.gui.shell.party import PartyWindow

FEW_TABS = 1


class MainWindow(QMainWindow):
    def __init__(self, library: Library) -> None:
        clear_locks(home())
        damage = mend_settings()
        theme.choose(str(settings().value("theme", "system")))  # first, as a window keeps the font that it began with
        super().__init__()
        self.setAcceptDrops(True)
        self._damage = damage
        self.packs = Packs(self, library)
        self.packs.changed.connect(self._use_packs)
        self._reporting = False
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.undo = QUndoGroup(self)
        self.undo.indexChanged.connect(lambda _: self.statusBar().clearMessage())
        self.start = StartPage(library, self.browse)
        self.start.new_wanted.connect(lambda *wish: self.new.add_blank(*wish))
        self.start.quick_wanted.connect(lambda *wish: self.new.add_at_once(*wish))
        self.start.guide_wanted.connect(lambda *wish: self.new.add_with_guide(*wish))
        self.start.party_wanted.connect(self.show_party)
        self.start.open_wanted.connect(self.open)
        self.start.books_wanted.connect(self.import_content)
        self.start.import_wanted.connect(self.browse_other_tools)
        self.tabs = named(QTabWidget(tabsClosable=True), "Open characters")
        self.tabs.addTab(self.start, "Start")
        for side in QTabBar.ButtonPosition:
            self.tabs.tabBar().setTabButton(0, side, None)
        self.tabs.tabCloseRequested.connect(self.close_tab)
        self.tabs.currentChanged.connect(self._show_titles)
        self.setCentralWidget(self.tabs)
        self.menus = Menus(self.menuBar(), self._commands())
        self.statusBar().setSizeGripEnabled(False)
        self.resize(1280, 720)
        if geometry := stored_bytes("geometry"):
            self.restoreGeometry(geometry)
        self._show_titles()
        self._tell_of_packs()
        theme.restyle_all()  # last, as Qt would style each widget anew whenever it is put into another

    def _commands(self) -> dict[str, list[MenuItem]]:
        keys, on_character = QKeySequence.StandardKey, partial(Command, needs_character=True)
        return {
            "&File": [
                Command("&New character", self.show_start, keys.New),
                Command("&Open…", self.browse, keys.Open),
                recent_menu(self, self.open),
                Command("&Import characters…", self.browse_other_tools, "Ctrl+I"),
                SEPARATOR,
                on_character("&Save", lambda: saving.save(self.view), keys.Save),
                on_character("Save &as…", lambda: saving.save(self.view, rename=True), "Ctrl+Shift+S"),
                Command("Earlier &versions…", self.show_versions),
                SEPARATOR,
                on_character("&Export PDF…", self.export, "Ctrl+E"),
                on_character("Export PDF as pla&yed…", partial(self.export, as_played=True)),
                on_character("Export all open characters…", partial(self.export, everyone=True)),
                on_character("Export a &blank sheet…", partial(self.export, blank=True)),
                Command("Cards for &monsters…", lambda: self.look_up().paste_blocks()),
                on_character("&Print…", self.print_sheet, keys.Print),
                SEPARATOR,
                on_character("&Close", lambda: self.close_tab(self.tabs.currentIndex()), "Ctrl+W"),
                Command("&Quit", self.close, "Ctrl+Q"),
            ],
            "&Edit": [
                *undo_actions(self.undo, self),
                SEPARATOR,
                Command("&Find", self.find_in_page, keys.Find),
                on_character("Copy as &text", partial(self.copy_text, markdown=False)),
                on_character("Copy as &Markdown", partial(self.copy_text, markdown=True)),
            ],
            "&Character": [
                on_character("&Next thing to do", lambda: self.builder.next_open(), "Ctrl+J"),
                on_character("&Level up", lambda: self.builder.level_up(), "Ctrl+L"),
                on_character("Choose the &rest for me", lambda: self.builder.fill(), "Ctrl+R"),
                SEPARATOR,
                on_character("&Play, or build again", lambda: self.view.toggle_play(), "Ctrl+G"),
                on_character("Take damage or &heal…", lambda: self.view.hit_points(), "Ctrl+Shift+H"),
                on_character("&Odds and rolls", lambda: self.builder.go("odds", focus=True), "Ctrl+D"),
            ],
            "Part&y": [
                Command("&Your parties…", self.show_party, "Ctrl+Shift+Y"),
                Command("&Make a party…", partial(self.show_party, make=True)),
            ],
            "&Packs": [
                Command("&Import content…", self.import_content, "Ctrl+Shift+I"),
                Command("&Books…", self.packs.switch_books),
                SEPARATOR,
                Command("&Manage packs…", self.manage_packs, "Ctrl+K"),
                Command("&New pack…", lambda: self.manager.new_pack()),
                on_character("Move an in&vented entry into a pack…", self.move_invention),
            ],
            "&View": [
                on_character("&Read the sheet", lambda: self.view.preview.open_reader(), "Ctrl+Shift+P"),
                SEPARATOR,
                *theme_actions(self, self.set_theme),
            ],
            "&Help": [
                Command("&Look up a rule…", self.look_up, "Ctrl+Shift+F"),
                SEPARATOR,
                Command("&Manual", self.show_manual, keys.HelpContents),
                Command("Making &homebrew", partial(self.show_manual, "homebrew")),
                SEPARATOR,
                Command("&About Nimble Builder", self.about),
            ],
        }

    @property
    def library(self) -> Library:
        return self.packs.library

    @cached_property
    def manager(self) -> PackManager:
        from nimblebuilder.gui.editor.manager import PackManager

        return PackManager(self, self.packs)

    @cached_property
    def new(self) -> NewCharacters:
        busy(self, "One moment…")
        from nimblebuilder.gui.shell.new import NewCharacters

        return NewCharacters(self)

    @property
    def views(self) -> list[BuilderView]:
        return [cast("BuilderView", self.tabs.widget(index)) for index in range(1, self.tabs.count())]

    @property
    def view(self) -> BuilderView:
        assert self.tabs.currentIndex() > 0
        return self.views[self.tabs.currentIndex() - 1]

    @property
    def builder(self) -> BuilderView:
        """The present character's view, taken out of play."""
        self.view.build_again()
        return self.view

    def say(self, text: str) -> None:
        self.statusBar().showMessage(text, 12_000)

    def _show_titles(self) -> None:
        for index, view in enumerate(self.views, 1):
            title = literal(view.document.title[:24]) + (" •" if view.document.modified else "")
            if title != self.tabs.tabText(index):  # setting it repaints the whole window
                self.tabs.setTabText(index, title)
        document = self.view.document if self.tabs.currentIndex() > 0 else None
        if document and self.view.history not in self.undo.stacks():
            self.undo.addStack(self.view.history)
        self.undo.setActiveStack(self.view.history if document else None)  # type: ignore[arg-type]
        self.menus.show_character(document is not None)
        self.setWindowTitle(f"{document.title[:60]} – Nimble Builder" if document else "Nimble Builder")

    # Opening

    def show_start(self) -> None:
        self.tabs.setCurrentIndex(0)
        next(iter(self.start.guide_buttons.values())).setFocus()

    def add(self, document: Document) -> BuilderView:
        from nimblebuilder.gui.builder.view import BuilderView

        view = BuilderView(document)
        document.setParent(view)
        self.undo.addStack(document.undo)
        document.changed.connect(self._show_titles)
        document.saved.connect(self._show_titles)
        view.mode_changed.connect(self._show_titles)
        document.said.connect(self.say)
        document.changed_on_disk.connect(partial(saving.warn_of_disk, view))
        document.books_wanted.connect(self.import_content)
        document.file_wanted.connect(self.open)
        view.save_wanted.connect(partial(saving.save, view))
        view.export_wanted.connect(self.export)
        self.tabs.setCurrentIndex(self.tabs.addTab(view, ""))
        view.page.setFocus()
        return view

    @cached_property
    def party(self) -> PartyWindow:
        from nimblebuilder.gui.shell.party import PartyWindow

        return PartyWindow(self)

    def show_party(self, make: bool = False) -> None:
        busy(self, "Opening the party…")
        self.party.refresh()
        self.party.show()
        self.party.raise_()
        if make:
            self.party.make()

    def browse(self) -> None:
        self.open(*choose_files(self, "Open a character", characters_folder(), opening.FILES))

    def browse_other_tools(self) -> None:
        self.open(*opening.choose_imports(self))

    def open(self, *paths: Path) -> None:
        opening.open_files(self, paths)

    def recover(self) -> None:
        """Bring back unsaved work, and say what was found damaged."""
        faults = [self._damage, *recover_all(OF_CHARACTERS, self._bring_back), *self.packs.recover()]
        recovery.clear_litter()
        QTimer.singleShot((STALE_SECONDS + 1) * 1000, self, recovery.clear_litter)  # what was left only just now
        if any(faults):
            ask(self, "\n\n".join(filter(None, faults)))

    def _bring_back(self, data: Any, file: Path) -> Autosave:
        from nimblebuilder.gui.documents.character import Document

        document = Document.recovered(data, file, self.library)
        try:
            view = self.add(document)
        except Exception:
            document.autosave.close()
            raise
        view.announce("recovered", "This unsaved work was recovered from the last time that the builder ran.")
        if document.differs_on_disk():
            document.changed_on_disk.emit()
        return document.autosave

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        from nimblebuilder.exchange.content.sources import is_content

        event.acceptProposedAction()
        content, others = [], []
        for path in dropped(event):
            if path.suffix.lower() in PICTURES and self.tabs.currentWidget() in self.views:
                with explaining(self, "That picture cannot be used."):
                    set_portrait(self.view.document, path)
            elif is_content(path):
                content.append(path)
            else:
                others.append(path)
        self.open(*others)
        if content:
            self.import_content(content)

    # Saving

    def show_versions(self) -> None:
        from nimblebuilder.gui.shell.versions import VersionsDialog

        dialog = VersionsDialog(self, self.library, self.view.document.path if self.tabs.currentIndex() else None)
        dialog.restored.connect(self._restored)
        dialog.exec()
        dialog.deleteLater()

    def _restored(self, path: Path) -> None:
        if kind_of_file(path) == FileKind.CHARACTER:
            for view in self.views:
                if view.document.path == real_path(path):
                    saving.load_from_disk(view)
            self.open(path)
        self.say(f"Restored {path}")

    def _may_close(self, view: BuilderView) -> bool:
        take_typing()
        view.document.save_play()
        if not view.document.modified:
            return True
        self.tabs.setCurrentWidget(view)
        answer = ask(self, f"Save the changes to {view.document.title[:60]}?", answers=("Save", "Discard", "Cancel"))
        return answer == "Discard" or (answer == "Save" and saving.save(view))

    def close_tab(self, index: int) -> None:
        if index > 0 and self._may_close(view := self.views[index - 1]):
            self.discard(view)

    def discard(self, view: BuilderView) -> None:
        view.document.close()
        for history in view.findChildren(QUndoStack):
            self.undo.removeStack(history)
            history.blockSignals(True)
        self.tabs.removeTab(self.tabs.indexOf(view))
        view.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (all(map(self._may_close, self.views)) and all(editor.close() for editor in [*self.packs.editors])):
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        self.start.model.keep()
        for view in self.views:
            self.discard(view)

    # Sheets

    def export(self, everyone: bool = False, blank: bool = False, as_played: bool = False) -> None:
        from nimblebuilder.gui.shell import output

        documents = [view.document for view in (self.views if everyone else [self.view])]
        output.export(self.view, documents, blank, as_played)

    def print_sheet(self) -> None:
        busy(self, "Laying out the sheet…")
        from nimblebuilder.gui.shell.printing import print_sheet

        with explaining(self, "The sheet could not be printed."):
            print_sheet(self, self.view.document.character)

    def copy_text(self, markdown: bool) -> None:
        from nimblebuilder.sheet.compose import compose
        from nimblebuilder.sheet.text import as_text

        QApplication.clipboard().setText(as_text(compose(self.view.document.character), markdown))
        self.say("The sheet is on the clipboard.")

    # The rest

    def find_in_page(self) -> None:
        if box := next(
            (box for box in self.findChildren(QLineEdit) if box.isVisible() and box.isClearButtonEnabled()), None
        ):
            box.setFocus()
            box.selectAll()

    def manage_packs(self) -> None:
        busy(self, "Listing the packs…")
        self.manager.show()
        self.manager.refresh()
        self.manager.raise_()

    def import_content(self, paths: Sequence[Path] = ()) -> None:
        busy(self, "One moment…")
        from nimblebuilder.gui.editor.import_dialog import ImportDialog

        edition = self.view.document.build.edition if self.tabs.currentIndex() else self.start.edition.currentData()
        dialog = ImportDialog(self.packs, edition, paths)
        if dialog.exec():
            self.say(dialog.kept)
        dialog.deleteLater()

    def move_invention(self) -> None:
        from nimblebuilder.gui.editor.adopt import move_invention

        move_invention(self, self.view.document, self.packs)

    def _tell_of_packs(self) -> None:
        if self.start.show_findings(self.library.findings, self.manage_packs):
            self.say("Some installed packs have problems. See Packs, Manage packs.")

    def _use_packs(self) -> None:
        self.start.use_library(self.library)
        self._tell_of_packs()
        for view in counting(self, "Bringing the open characters up to date…", self.views):
            with suppress(InputError):  # it goes on with the packs that it had
                view.document.use_library(self.library)

    def set_theme(self, choice: str = "") -> None:
        if choice:
            settings().setValue("theme", choice)
        with progress_bar(self, "Changing the theme…", 2) as bar:
            if len(self.views) > FEW_TABS:  # Qt restyles every tab in one call, so the bar has to come first
                bar.setValue(1)
                show_now(bar)
            theme.choose(str(settings().value("theme", "system")))
            theme.restyle_all()
        self.start.draw_emblems()
        for view in self.views:
            view.refresh_when_seen()

    def _follow_system(self) -> None:
        self.set_theme()

    def show_manual(self, page: str = "guide") -> None:
        from nimblebuilder.gui.widgets.manual import show_manual

        show_manual(self, page)

    def look_up(self) -> Rulebook:
        busy(self, "Opening the rules…")
        from nimblebuilder.gui.rulebook.window import show_rulebook
        from nimblebuilder.gui.shell.new import blank_for

        if self.tabs.currentIndex():
            return show_rulebook(self, self.view.document.character)
        variant = self.library.variant().id
        return show_rulebook(self, blank_for(self.library, variant, self.start.edition_for(variant)))

    def about(self) -> None:
        credits = dict.fromkeys(pack.credit for pack in self.library.packs.values() if pack.credit and not pack.edition)
        ours = "The code is under the MIT License. It uses Qt (LGPL) and Fira Sans (SIL Open Font License)."
        ask(self, f"Nimble Builder {__version__}", "\n\n".join([ours, *credits]), warning=False)

    def report_crash(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An error that nothing expected: keep the work first, then say so."""
        log = recovery.log_error(error)
        if self._reporting:
            return
        self._reporting = True
        try:
            for autosave in [
                *(v.document.autosave for v in self.views),
                *(e.document.autosave for e in self.packs.editors),
            ]:
                autosave.write()
            ask(
                self,
                "Something went wrong inside Nimble Builder.",
                f"Your characters are still open. {kind.__name__}: {error}\n\nThe details are in {log}",
            )
        finally:
            self._reporting = False
