"""Open whatever the player hands over: characters, packs, and other tools' characters."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from nimblebuilder.files import ForeignFileError, InputError, real_path
from nimblebuilder.gui.documents.shelf import is_example, note_recent
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.dialogs import choose_files, notify
from nimblebuilder.gui.widgets.progress import busy, counting
from nimblebuilder.packs.loading.pack import is_pack
from nimblebuilder.storage.kinds import FileKind, kind_of_file

FILES = "Characters (*.json *.pdf *.dnd5e);;All files (*)"


def choose_imports(window: CharacterTabs) -> list[Path]:
    downloads = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation))
    title = "Import from D&D Beyond, Foundry VTT, Roll20 or Aurora"
    return choose_files(window, title, downloads if downloads.is_dir() else Path.home(), FILES)


def open_files(window: CharacterTabs, paths: Sequence[Path]) -> None:
    """Open, install or import each file, by what it holds. One that fails does not stop the rest."""
    faults, before = [], len(window.views)
    for path in counting(window, "Opening the files…", paths) if len(paths) > 1 else paths:
        busy(window, f"Opening {path.name}…")
        try:
            _open(window, path)
        except InputError as error:
            faults.append(str(error))
        except OSError as error:
            faults.append(f"{error.filename or path}: {error.strerror}")
    if (imported := sum(bool(view.document.imported) for view in window.views[before:])) > 1:
        window.say(f"{imported} characters are imported, each in its own tab.")
    if len(faults) > 1:
        notify(window, "These files cannot be opened. They have not been changed.", "\n\n".join(faults))
    elif faults:
        notify(window, "This file cannot be opened. It has not been changed.", faults[0])


def _open(window: CharacterTabs, path: Path) -> None:
    """An example or a PDF opens as a new character, so that saving cannot overwrite it."""
    from nimblebuilder.gui.documents.character import Document
    from nimblebuilder.play.opening import open_with_boxes

    if known := next((view for view in window.views if view.document.path == real_path(path)), None):
        window.tabs.setCurrentWidget(known)
    elif is_pack(path):
        if name := window.packs.install(path):
            window.say(f"The pack {name} is installed.")
    else:
        try:
            found = open_with_boxes(path, window.library)
        except ForeignFileError:
            return _import(window, path)
        own = kind_of_file(path) != FileKind.PDF and not is_example(path)
        for opened in found:
            window.add(Document(opened, path if own else None))
        if own:
            note_recent(path)
    return None


def _import(window: CharacterTabs, path: Path) -> None:
    from nimblebuilder.editing.opening import Opened
    from nimblebuilder.exchange.character_import import import_file
    from nimblebuilder.gui.documents.character import Document

    imported = import_file(path, window.library)
    for view in window.views:  # an earlier import of it that nothing was done to
        earlier = view.document
        if earlier.imported and earlier.imported[0] == path and not (earlier.path or earlier.undo.count()):
            window.discard(view)
    document = Document(Opened(imported.character))
    document.imported = path, imported.report
    document.mark_unsaved()
    window.add(document)
