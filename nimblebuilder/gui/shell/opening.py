"""Open whatever the player hands over: characters, packs, and other tools' characters."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nimblebuilder.files import ForeignFileError, InputError, real_path
from nimblebuilder.gui.documents.shelf import is_example, note_recent
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.dialogs import notify
from nimblebuilder.gui.widgets.progress import busy, counting
from nimblebuilder.packs.loading.pack import is_pack
from nimblebuilder.storage.kinds import FileKind, kind_of_file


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
    if (imported := sum(bool(view.document.imported_from) for view in window.views[before:])) > 1:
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
    elif (kind := kind_of_file(path)) in (FileKind.PARTY, FileKind.ENCOUNTER):
        raise InputError(f"is {kind}, and not a character. The Party menu has your parties and encounters", path)
    elif is_pack(path):
        if name := window.packs.install(path):
            window.say(f"The pack {name} is installed.")
    else:
        try:
            found = open_with_boxes(path, window.library)
        except ForeignFileError:
            from nimblebuilder.gui.shell.importing import import_character

            return import_character(window, path)
        own = kind != FileKind.PDF and not is_example(path)
        for opened in found:
            window.add(Document(opened, path if own else None))
        if own:
            note_recent(path)
    return None
