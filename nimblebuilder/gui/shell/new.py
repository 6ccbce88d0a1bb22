"""The three ways to a new character: blank, by the guide, and at once."""

from __future__ import annotations

import random

from PySide6.QtCore import QLocale

from nimblebuilder.advice.making import Wishes, make_character
from nimblebuilder.builds.build import Build, SheetOptions
from nimblebuilder.editing.opening import Opened
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve


def blank_for(library: Library, variant: str, edition: str) -> Character:
    """A character with nothing chosen. With the paper that is usual in the user's country."""
    countries = QLocale.Country
    has_letter = QLocale.system().territory() in (countries.UnitedStates, countries.Canada, countries.AnyTerritory)
    sheet = SheetOptions(paper="" if has_letter else "a4")
    return resolve(Build(variant, edition, sheet=sheet), library)


class NewCharacters:
    """Makes a character in any of those ways, and opens a tab for it."""

    def __init__(self, window: CharacterTabs) -> None:
        self._window = window

    def add_blank(self, variant: str, edition: str) -> None:
        busy(self._window, "Opening a blank character…")
        self._window.add(Document(Opened(blank_for(self._window.library, variant, edition))))

    def add_at_once(self, variant: str, edition: str, klass: str, level: int) -> None:
        busy(self._window, "Making a character…")
        blank = blank_for(self._window.library, variant, edition)
        self._add_made(blank, make_character(blank, Wishes(blank.entry(klass), level=level), random.Random()))

    def add_with_guide(self, variant: str, edition: str) -> None:
        busy(self._window, "Opening the guide…")
        from nimblebuilder.gui.shell.guide import GuideDialog

        dialog = GuideDialog(self._window, blank := blank_for(self._window.library, variant, edition))
        if dialog.exec():
            busy(self._window, "Opening the character…")
            self._add_made(blank, dialog.character)
        dialog.deleteLater()

    def _add_made(self, blank: Character, made: Character) -> None:
        document = Document(Opened(blank))
        document.edit("Make a character", made.build)
        view = self._window.add(document)
        view.go(view.details_key or view.section.key, focus=True)
