"""Tidy up after a run that was killed, and keep a log of unexpected errors."""

from __future__ import annotations

import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nimblebuilder import __version__
from nimblebuilder.files import home
from nimblebuilder.gui.documents.shelf import recent_files
from nimblebuilder.storage.earlier import forget_old
from nimblebuilder.storage.litter import clear_drafts


def clear_litter() -> None:
    """What a killed run left half written, in the user's folder and beside their recent files."""
    clear_drafts(home(), within=True)
    for folder in {path.parent for path in recent_files()}:
        clear_drafts(folder)
    forget_old()


def log_error(error: BaseException) -> Path:
    path = home() / "errors.log"
    with suppress(OSError), path.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Nimble Builder {__version__}\n")
        log.writelines(traceback.format_exception(error))
    return path
