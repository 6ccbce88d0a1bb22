"""Export sheets from the window to a PDF."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressDialog

from nimblebuilder.builds.build import SHORTENED_CARDS, SheetOptions
from nimblebuilder.gui.widgets.dialogs import explaining
from nimblebuilder.gui.widgets.exporting import about_backup, choose_pdf, save_pdf
from nimblebuilder.model.words import SHORTENED
from nimblebuilder.rules import resolve

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.view import BuilderView
    from nimblebuilder.gui.documents.character import Document
    from nimblebuilder.sheet.output.pdf import Export


class _Cancelled(Exception):
    """Raised inside an export when the user cancels it."""


def export(view: BuilderView, documents: Sequence[Document], blank: bool = False, as_played: bool = False) -> None:
    """Ask where the PDF goes, and write it. `view` is where to tell of it."""
    first = documents[0].character
    if blank:
        name = f"Blank {first.variant.name} sheet"
    elif len(documents) == 1:
        name = first.name
    else:
        name = "Party"
    if path := choose_pdf(view.window(), "Export a PDF", name):
        _write(view, documents, path, blank, as_played)


def _write(
    view: BuilderView, documents: Sequence[Document], path: Path, blank: bool = False, as_played: bool = False
) -> None:
    """Make and save the PDF, and offer cards where a page had to leave something out."""
    with explaining(view.window(), "The PDF could not be written. Any earlier file is whole."):
        if (made := _render(view, documents, blank, as_played)) is None:
            return
        words = [f"Exported to {path}.", save_pdf(path, made.data)]
        if _is_backup(documents) and not blank:
            words.append(about_backup([document.character for document in documents]))
        words += dict.fromkeys(warning for losses in made.losses for warning in losses.font_warnings)
        actions: dict[str, Callable[[], object] | None] = {}
        if crowded := [document for document, losses in zip(documents, made.losses, strict=True) if losses.unshown]:

            def again(change: Callable[[SheetOptions], SheetOptions]) -> None:
                for document in crowded:
                    build = document.character.build
                    document.edit("Change the sheet", replace(build, sheet=change(build.sheet)))
                _write(view, documents, path, blank, as_played)

            words.append(f"The entries marked {SHORTENED} have more text than there is room for.")
            actions["Add cards for them"] = lambda: again(lambda own: replace(own, cards=(SHORTENED_CARDS, *own.cards)))
            actions["Add reference pages"] = lambda: again(lambda own: replace(own, reference=True))
        actions |= {"Open it": partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(path))), "OK": None}
        view.notices.announce("export", " ".join(filter(None, words)), actions, all_well=not any(words[1:]))


def _is_backup(documents: Sequence[Document]) -> bool:
    """Only if that is asked for each of them."""
    return all(document.exports_backup for document in documents)


def _render(view: BuilderView, documents: Sequence[Document], blank: bool, as_played: bool) -> Export | None:
    """None if the user thought better of it."""
    from nimblebuilder.sheet.layout.pages import Attach, Options
    from nimblebuilder.sheet.output.pdf import render

    bar = QProgressDialog("Writing the sheets…", "Cancel", 0, len(documents), view.window(), minimumDuration=300)
    bar.setWindowTitle("Export")
    bar.setWindowModality(Qt.WindowModality.WindowModal)

    def progress(done: int) -> None:
        if bar.wasCanceled():
            raise _Cancelled
        bar.setValue(done)

    try:
        characters = [
            resolve(each.build, each.library, played=True) if as_played else each.character for each in documents
        ]
        attach = Attach.ALL if _is_backup(documents) else Attach.WHAT_IS_PRINTED
        return render(characters, Options(blank=blank, attach=attach), progress)
    except _Cancelled:
        return None
    finally:
        bar.reset()
        bar.deleteLater()
