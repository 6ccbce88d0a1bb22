"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from nimblebuilder.gui.start import recent_files
from nimblebuilder.gui.widgets import literal, settings, undo_actions

if TYPE_CHECKING:
    from nimblebuilder.gui.window import MainWindow

Key = QKeySequence.StandardKey


class Menus:
    """`actions` are by their plain names. Those in `need_character` are off on the start page."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.need_character: list[QAction] = []
        bar, add = window.menuBar(), self._add
        menu = bar.addMenu("&File")
        add(menu, "&New character", window.show_start, Key.New)
        add(menu, "&Open…", window.browse, Key.Open)
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        add(menu, "&Import from Foundry VTT…", window.browse_actors, "Ctrl+I")
        menu.addSeparator()
        add(menu, "&Save", lambda: window.save(window.view), Key.Save, True)
        add(menu, "Save &as…", lambda: window.save(window.view, rename=True), "Ctrl+Shift+S", True)
        menu.addSeparator()
        add(menu, "&Export PDF…", window.export, "Ctrl+E", True)
        add(menu, "Export all open characters…", partial(window.export, everyone=True), "", True)
        add(menu, "Export a &blank sheet…", partial(window.export, blank=True), "", True)
        add(menu, "&Print…", window.print_sheet, Key.Print, True)
        menu.addSeparator()
        add(menu, "&Close", lambda: window.close_tab(window.tabs.currentIndex()), "Ctrl+W", True)
        add(menu, "&Quit", window.close, "Ctrl+Q")
        menu = bar.addMenu("&Edit")
        self.actions["Undo"], self.actions["Redo"] = history = undo_actions(window.undo, window)
        menu.addActions(history)
        menu.addSeparator()
        add(menu, "&Find", window.find_in_page, Key.Find)
        add(menu, "Copy as &text", partial(window.copy_text, False), "", True)
        add(menu, "Copy as &Markdown", partial(window.copy_text, True), "", True)
        menu = bar.addMenu("&Character")
        add(menu, "&Next thing to do", lambda: window.view.next_open(), "Ctrl+J", True)
        add(menu, "&Level up", lambda: window.view.level_up(), "Ctrl+L", True)
        add(menu, "Choose the &rest for me", lambda: window.view.fill(), "Ctrl+R", True)
        menu.addSeparator()
        add(menu, "&Odds and rolls", lambda: window.view.go("odds", focus=True), "Ctrl+D", True)
        menu = bar.addMenu("&Packs")
        add(menu, "&Manage packs…", window.manage_packs, "Ctrl+K")
        add(menu, "&New pack…", lambda: window.manager.new_pack())
        add(menu, "Move an &invented entry into a pack…", window.move_invention, "", True)
        menu = bar.addMenu("&View")
        themes = QActionGroup(window)
        for choice, text in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
            action = add(menu, text, partial(window.set_theme, choice))
            action.setCheckable(True)
            action.setChecked(settings().value("theme", "system") == choice)
            themes.addAction(action)
        menu = bar.addMenu("&Help")
        add(menu, "&About Nimble Builder", window.about)

    def _add(
        self, menu: QMenu, text: str, slot: Callable[[], object], keys: Key | str = "", needs: bool = False
    ) -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: slot())
        if needs:
            self.need_character.append(action)
        return action

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files()[:10]:
            self.recent.addAction(literal(path.name), partial(self._window.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
