"""The main window's tabs: the start page, and one for each open character."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QUndoGroup, QUndoStack
from PySide6.QtWidgets import QMainWindow, QTabBar, QTabWidget

from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.shell import saving
from nimblebuilder.gui.shell.start import StartPage
from nimblebuilder.gui.widgets.controls import literal, named, take_typing
from nimblebuilder.gui.widgets.dialogs import Closing, ask_to_save
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.packs.loading.library import Library

if TYPE_CHECKING:  # these are imported when first used, so that the window opens sooner
    from nimblebuilder.gui.builder.view import BuilderView
    from nimblebuilder.gui.documents.character import Document


class CharacterTabs(QMainWindow):
    """Holds the open characters, their undo histories and the installed packs. Whatever opens one adds it here."""

    view_added = Signal(object)
    tab_changed = Signal()
    closing = Signal()

    def __init__(self, library: Library, browse: Callable[[], None]) -> None:
        super().__init__()
        self.packs = Packs(self, library, lambda: [view.document for view in self.views])
        self.undo = QUndoGroup(self)
        self.undo.indexChanged.connect(lambda _: self.statusBar().clearMessage())
        self.start = StartPage(library, browse)
        self.tabs = named(QTabWidget(tabsClosable=True), "Open characters")
        self.tabs.addTab(self.start, "Start")
        for side in QTabBar.ButtonPosition:
            self.tabs.tabBar().setTabButton(0, side, None)
        self.tabs.tabCloseRequested.connect(self.close_tab)
        self.tabs.currentChanged.connect(self._show_titles)
        self.setCentralWidget(self.tabs)
        self.statusBar().setSizeGripEnabled(False)

    @property
    def library(self) -> Library:
        return self.packs.library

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

    def document_at(self, path: Path) -> Document | None:
        return next((view.document for view in self.views if view.document.path == path), None)

    def all_documents(self) -> list[Document]:
        """Those of the tabs, and those of heroes who are only in a fight."""
        from nimblebuilder.gui.documents.character import Document

        return [document for document in self.findChildren(Document) if not document.is_closed]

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
        self.tab_changed.emit()
        self.setWindowTitle(f"{document.title[:60]} – Nimble Builder" if document else "Nimble Builder")

    def show_start(self) -> None:
        self.tabs.setCurrentIndex(0)
        next(iter(self.start.guide_buttons.values())).setFocus()

    def add(self, document: Document) -> BuilderView:
        """Open a tab for the document, and show it."""
        from nimblebuilder.gui.builder.view import BuilderView

        view = BuilderView(document)
        document.setParent(view)
        self.undo.addStack(document.undo)
        document.changed.connect(self._show_titles)
        document.saved.connect(self._show_titles)
        view.mode_changed.connect(self._show_titles)
        document.said.connect(self.say)
        document.changed_on_disk.connect(partial(saving.warn_of_disk, view))
        view.save_wanted.connect(partial(saving.save, view))
        self.view_added.emit(view)
        self.tabs.setCurrentIndex(self.tabs.addTab(view, ""))
        view.page.setFocus()
        return view

    def _may_close(self, view: BuilderView) -> bool:
        take_typing()
        view.document.save_play()
        if not view.document.modified:
            return True
        self.tabs.setCurrentWidget(view)
        document, detail = view.document, ""
        if document.path and document.build.play != PlayState():
            detail = "What you did in Play is saved already. This is about what you changed in Build."
        answer = ask_to_save(self, document.title[:60], detail)
        return answer == Closing.DISCARD or (answer == Closing.SAVE and saving.save(view))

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
        self.closing.emit()
        settings().setValue("geometry", self.saveGeometry())
        self.start.model.keep()
        for view in self.views:
            self.discard(view)
