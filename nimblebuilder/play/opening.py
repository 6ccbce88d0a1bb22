"""Open a character with any play that was written on its sheet."""

from __future__ import annotations

from pathlib import Path

from nimblebuilder.builds.boxes import boxes_in
from nimblebuilder.editing.opening import Opened, open_file
from nimblebuilder.files import read_bytes
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.storage.kinds import is_pdf


def open_with_boxes(path: Path, library: Library) -> list[Opened]:
    found = open_file(path, library)
    if is_pdf(raw := read_bytes(path)):
        from nimblebuilder.play.pdf_fields import take_boxes

        take_boxes(found, boxes_in(raw))
    return found
