"""What every page of the builder has in common."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Part


class Page(QWidget):
    """Pages hold no rules: they show `character`, and hand edits to `document`."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document

    @property
    def character(self) -> Character:
        return self.document.character

    def refresh(self, section: Section) -> None:
        """Called when the page is opened, and after each change while it is showing."""
        raise NotImplementedError


def explained(parts: list[Part]) -> str:
    """A number's parts in words. As in "Chain Mail 16 + Shield 2"."""
    terms = [f"{'−' if part.value < 0 else '+'} {part.label} {abs(part.value)}" for part in parts]
    return " ".join(terms).removeprefix("+ ")
