"""Files that are dropped on the main window."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nimblebuilder.gui.documents.pictures import PICTURES, set_portrait
from nimblebuilder.gui.shell.actions import WindowActions
from nimblebuilder.gui.widgets.dialogs import explaining


def take_dropped(window: WindowActions, paths: Sequence[Path]) -> None:
    """A picture becomes the open character's portrait, books are imported, and anything else is opened."""
    from nimblebuilder.exchange.sources import is_content

    content, others = [], []
    for path in paths:
        if path.suffix.lower() in PICTURES and window.tabs.currentWidget() in window.views:
            with explaining(window, "That picture cannot be used."):
                set_portrait(window.view.document, path)
        elif is_content(path):
            content.append(path)
        else:
            others.append(path)
    window.open(*others)
    if content:
        window.import_content(content)
