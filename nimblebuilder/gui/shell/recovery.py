"""Bring back the work of a run that was killed, and keep a log of unexpected errors."""

from __future__ import annotations

import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nimblebuilder import __version__
from nimblebuilder.builds.store import build_from
from nimblebuilder.editing.opening import open_build
from nimblebuilder.files import InputError, home, read_json
from nimblebuilder.gui.documents.autosave import orphans
from nimblebuilder.gui.documents.character import AUTOSAVES, Document
from nimblebuilder.packs.library import Library


def recover(library: Library) -> tuple[list[Document], list[str]]:
    """Documents for the autosaves that no running builder holds, and messages about any that cannot be read."""
    documents, faults = [], []
    for draft in orphans(AUTOSAVES):
        try:
            data = read_json(draft)
            data = data if isinstance(data, dict) else {}
            opened = open_build(build_from(data.get("character"), draft), library, draft)
            document = Document(opened, Path(str(data["path"])) if data.get("path") else None)
            document.undo.resetClean()
            if document.autosave.write():
                draft.unlink()
            documents.append(document)
        except InputError as error:
            faults.append(f"An autosave could not be opened, and is left in place. {error}")
    return documents, faults


def log_error(error: BaseException) -> Path:
    path = home() / "errors.log"
    with suppress(OSError), path.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Nimble Builder {__version__}\n")
        log.writelines(traceback.format_exception(error))
    return path
