"""The three ways to a new character: blank, by the guide, and at once."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale

from nimblebuilder.builds.build import Build, SheetOptions
from nimblebuilder.editing.opening import Opened
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve

if TYPE_CHECKING:
    from nimblebuilder.gui.shell.window import MainWindow


def blank_for(library: Library, variant: str, edition: str) -> Character:
    """With the paper that is usual in the user's country."""
    countries = QLocale.Country
    has_letter = QLocale.system().territory() in (countries.UnitedStates, countries.Canada, countries.AnyTerritory)
    return resolve(Build(variant, edition, sheet=SheetOptions(paper="" if has_letter else "a4")), library)


def add_blank(window: MainWindow, variant: str, edition: str) -> None:
    window.add(Document(Opened(blank_for(window.library, variant, edition))))


def add_at_once(window: MainWindow, variant: str, edition: str, klass: str, level: int) -> None:
    from nimblebuilder.advice.making import Wishes, make_character

    blank = blank_for(window.library, variant, edition)
    _add_made(window, blank, make_character(blank, Wishes(blank.entry(klass), level=level), random.Random()))


def add_with_guide(window: MainWindow, variant: str, edition: str) -> None:
    from nimblebuilder.gui.shell.guide import GuideDialog

    dialog = GuideDialog(window, blank := blank_for(window.library, variant, edition))
    if dialog.exec():
        _add_made(window, blank, dialog.character)
    dialog.deleteLater()


def _add_made(window: MainWindow, blank: Character, made: Character) -> None:
    document = Document(Opened(blank))
    document.edit("Make a character", made.build)
    view = window.add(document)
    view.go(view.details_key or view.section.key, focus=True)
