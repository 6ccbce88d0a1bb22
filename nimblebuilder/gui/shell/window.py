"""The main window, put together from its tabs, actions, menus and drops. It also recovers from crashes."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from nimblebuilder.files import InputError, home
from nimblebuilder.gui.documents.autosave import OF_CHARACTERS, Autosave, clear_locks, recover_all
from nimblebuilder.gui.shell import recovery
from nimblebuilder.gui.shell.actions import WindowActions
from nimblebuilder.gui.shell.commands import menu_commands
from nimblebuilder.gui.shell.drops import take_dropped
from nimblebuilder.gui.shell.menus import Menus
from nimblebuilder.gui.shell.open_tabs import OpenTabs
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.dialogs import dropped, notify
from nimblebuilder.gui.widgets.layout import size_window
from nimblebuilder.gui.widgets.progress import counting
from nimblebuilder.gui.widgets.settings import mend_settings, settings, stored_bytes
from nimblebuilder.notation.units import Units, choose_units
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.storage.litter import STALE_SECONDS
from nimblebuilder.storage.together import undo_unfinished

if TYPE_CHECKING:  # these are imported when first used, so that the window opens sooner
    from nimblebuilder.gui.builder.view import BuilderView


class MainWindow(WindowActions):
    """What `launch` shows."""

    def __init__(self, library: Library) -> None:
        clear_locks(home())
        damage = mend_settings()
        choose_units(Units(str(settings().value("units", Units.IMPERIAL.value))))
        theme.choose(str(settings().value("theme", "system")))  # first, as a window keeps the font that it began with
        super().__init__(library, lambda: self.browse())
        self._damage, self._reporting = damage, False
        self.open_tabs = OpenTabs(self)
        self.setAcceptDrops(True)
        self.packs.changed.connect(self._use_packs)
        self.view_added.connect(self._listen_to)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._listen_to_start_page()
        self.menus = Menus(self.menuBar(), menu_commands(self))
        self.tab_changed.connect(lambda: self.menus.show_character(self.tabs.currentIndex() > 0))
        size_window(self, 1280, 720)
        if geometry := stored_bytes("geometry"):
            self.restoreGeometry(geometry)
        self._show_titles()
        self._tell_of_packs()
        theme.restyle_all()  # last, as Qt would style each widget anew whenever it is put into another

    def _listen_to_start_page(self) -> None:
        self.start.new_wanted.connect(lambda *wanted: self.new.add_blank(*wanted))
        self.start.quick_wanted.connect(lambda *wanted: self.new.add_at_once(*wanted))
        self.start.guide_wanted.connect(lambda *wanted: self.new.add_with_guide(*wanted))
        self.start.party_wanted.connect(self.show_party)
        self.start.open_wanted.connect(self.open)
        self.start.books_wanted.connect(self.import_content)
        self.start.import_wanted.connect(self.browse_other_tools)

    def _listen_to(self, view: BuilderView) -> None:
        view.document.books_wanted.connect(self.import_content)
        view.document.house_rules_wanted.connect(self.house_rules)
        view.document.import_wanted.connect(self.update_from_export)
        view.export_wanted.connect(self.export)

    def recover(self) -> None:
        """Bring back unsaved work and the tabs that were open, and say what was found damaged."""
        undo_unfinished()
        faults = [self._damage, *recover_all(OF_CHARACTERS, self._bring_back), *self.packs.recover()]
        recovered = self.views
        self.open_tabs.reopen()
        if recovered:
            self.tabs.setCurrentWidget(recovered[-1])
        recovery.clear_litter()
        QTimer.singleShot((STALE_SECONDS + 1) * 1000, self, recovery.clear_litter)  # what was left only just now
        if any(faults):
            notify(self, "\n\n".join(filter(None, faults)))

    def _bring_back(self, data: Any, file: Path) -> Autosave:
        from nimblebuilder.gui.documents.character import Document

        document = Document.recovered(data, file, self.library)
        try:
            view = self.add(document)
        except Exception:
            document.autosave.close()
            raise
        view.notices.announce("recovered", "This unsaved work was recovered from the last time that the builder ran.")
        if document.differs_on_disk():
            document.changed_on_disk.emit()
        return document.autosave

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        take_dropped(self, dropped(event))

    def _tell_of_packs(self) -> None:
        if self.start.show_findings(self.library.findings, self.manage_packs):
            self.say("Some installed packs have problems. See Packs, Manage packs.")

    def _use_packs(self) -> None:
        self.start.use_library(self.library)
        self._tell_of_packs()
        for view in counting(self.packs.in_front, "Bringing the open characters up to date…", self.views):
            with suppress(InputError):  # it goes on with the packs that it had
                view.document.use_library(self.library)

    def _follow_system(self) -> None:
        self.set_theme()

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
            notify(
                self,
                "Something went wrong inside Nimble Builder.",
                f"Your characters are still open. {kind.__name__}: {error}\n\nThe details are in {log}",
            )
        finally:
            self._reporting = False
