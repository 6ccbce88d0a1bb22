"""Ask which characters' files to open."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QWidget

from nimblebuilder.gui.widgets.dialogs import choose_files

CHARACTER_FILES = "Characters (*.nimble *.json *.pdf *.dnd5e *.xml);;All files (*)"


def choose_imports(parent: QWidget, title: str = "Import from another tool, or from a filled-in sheet") -> list[Path]:
    downloads = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation))
    return choose_files(parent, title, downloads if downloads.is_dir() else Path.home(), CHARACTER_FILES)
