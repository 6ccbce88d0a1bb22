"""Keep an open character and its file in step, asking before either takes the place of the other."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from nimblebuilder.gui.documents.shelf import SUFFIX, note_recent, unused_path
from nimblebuilder.gui.widgets.dialogs import OVERWRITING, ask, choose_files, explaining

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.view import BuilderView


def save(view: BuilderView, rename: bool = False) -> bool:
    document, path = view.document, view.document.path
    if path and not rename and document.differs_on_disk() and os.path.exists(path):
        question = f"{path.name} may have changed on disk since you began these edits."
        as_new = ask(view, question, OVERWRITING, {True: "Save as a new file", False: "Overwrite it", None: "Cancel"})
        if as_new is None:
            return False
        rename = as_new
    if path is None or rename:
        kinds = f"Characters (*{SUFFIX} *.json)"
        chosen = choose_files(view, "Save the character", unused_path(document.title), kinds, SUFFIX[1:])
        path = chosen[0] if chosen else None
    return path is not None and save_to(view, path)


def save_to(view: BuilderView, path: Path) -> bool:
    with explaining(view, "The character could not be saved. It is still here, and the old file is whole."):
        warning = view.document.save(path)
        note_recent(path)
        for topic in ("disk", "recovered"):
            view.notices.withdraw(topic)
        view.document.said.emit(f"Saved to {path}. {warning}" if warning else f"Saved to {path}")
        return True
    return False


def load_from_disk(view: BuilderView) -> None:
    """Undo brings back what was in the window."""
    with explaining(view, "The file on disk cannot be opened. What is in the window is unchanged."):
        view.document.reload()
        for topic in ("disk", "recovered"):
            view.notices.withdraw(topic)


def warn_of_disk(view: BuilderView) -> None:
    path = view.document.path
    assert path
    if os.path.exists(path):
        answers: dict[str, Callable[[], object] | None] = {
            "Load that version": lambda: load_from_disk(view),
            "Keep mine": view.document.keep_mine,
            "Keep both…": lambda: save(view, rename=True),
        }
        view.notices.announce("disk", f"{path.name} has been changed by another program.", answers)
    else:
        view.document.mark_unsaved()
        view.notices.announce("disk", f"{path.name} is no longer on disk. Save to write it again.")
