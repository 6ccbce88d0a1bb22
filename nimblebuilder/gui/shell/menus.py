"""Turn a list of commands into a menu bar."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from nimblebuilder.gui.documents.shelf import recent_files
from nimblebuilder.gui.widgets.controls import literal, take_typing
from nimblebuilder.gui.widgets.menus_first import MenusFirst
from nimblebuilder.gui.widgets.settings import settings

SEPARATOR = None


class Command(Struct, frozen=True):
    """One item of a menu. One that `needs_character` is off while the start page is on show."""

    text: str
    run: Callable[[], object]
    keys: QKeySequence.StandardKey | str = ""
    needs_character: bool = False


MenuItem = Command | QAction | QMenu | None


class Menus:
    """The main window's menu bar. `actions` are by their plain names."""

    def __init__(self, bar: QMenuBar, menus: Mapping[str, Sequence[MenuItem]]) -> None:
        MenusFirst(bar)
        self.actions: dict[str, QAction] = {}
        self._need_character: list[QAction] = []
        for title, items in menus.items():
            menu = bar.addMenu(title)
            for item in items:
                self._add(menu, item)

    def _add(self, menu: QMenu, item: MenuItem) -> None:
        if item is SEPARATOR:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        elif isinstance(item, QAction):
            menu.addAction(item)
            self.actions[_plain(item.text())] = item
        elif isinstance(item, Command):
            action = self.actions[_plain(item.text)] = menu.addAction(item.text)
            action.setShortcut(QKeySequence(item.keys))
            action.triggered.connect(take_typing)
            action.triggered.connect(lambda: item.run())
            if item.needs_character:
                self._need_character.append(action)

    def show_character(self, is_open: bool) -> None:
        for action in self._need_character:
            action.setEnabled(is_open)


def _plain(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def recent_menu(parent: QWidget, open_file: Callable[[Path], object]) -> QMenu:
    menu = QMenu("Open &recent", parent)

    def list_files() -> None:
        menu.clear()
        for path in recent_files()[:10]:
            menu.addAction(literal(path.name), partial(open_file, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(list_files)
    return menu


def one_of(parent: QWidget, setting: str, choices: Mapping[str, str], chosen: Callable[[str], object]) -> list[QAction]:
    """An item for each value that a setting can have. The first is the usual one."""
    group = QActionGroup(parent)
    for choice, text in choices.items():
        action = group.addAction(text)
        action.setCheckable(True)
        action.setChecked(settings().value(setting, next(iter(choices))) == choice)
        action.triggered.connect(lambda _=False, choice=choice: chosen(choice))
    return group.actions()
