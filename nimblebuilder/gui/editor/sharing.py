"""Hand a pack to others: as a file to install, or as a booklet to read."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from nimblebuilder.gui.widgets.controls import button, combo, label
from nimblebuilder.gui.widgets.dialogs import arrange, choose_files, explaining
from nimblebuilder.gui.widgets.exporting import choose_pdf, save_pdf
from nimblebuilder.gui.widgets.layout import STRETCH, row
from nimblebuilder.gui.widgets.notices import Notices
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft, field_of
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.storage.names import file_name


def export_pack(parent: QWidget, draft: PackDraft) -> None:
    start = Path.home() / file_name(field_of(draft.head, "name") or draft.id, ".json", "pack")
    for path in choose_files(parent, "Export the pack as one file", start, "Packs (*.json)", "json"):
        with explaining(parent, "The pack could not be exported."):
            _tell_of(parent, path, draft.export(path))


def _tell_of(parent: QWidget, path: Path, warning: str) -> None:
    text = f"Exported to {path}. {warning}".strip()
    if isinstance(parent, QMainWindow):
        parent.statusBar().showMessage(text, 20_000)
    else:
        (parent.findChild(Notices) or Notices(parent)).announce("export", text, all_well=not warning)


class BookletDialog(QDialog):
    """Asks in whose terms, and on what paper."""

    def __init__(self, parent: QWidget, checked: CheckedDraft) -> None:
        super().__init__(parent)
        variants = checked.variants or [checked.library.variant()]
        variants.sort(key=lambda variant: variant.pack != checked.pack.id)
        self.variant = combo("In the terms of", [(variant.name, variant.id) for variant in variants])
        self.paper = combo("Paper", [("Letter", "letter"), ("A4", "a4")])
        accept = button("Export…", self.accept, "primary")
        about = label("A PDF with every entry in full, and each cost as your table pays it.", wrap=True)
        pickers = row(label("In the terms of"), self.variant, label("on"), self.paper, STRETCH)
        arrange(self, "Export a booklet", about, pickers, row(STRETCH, button("Cancel", self.reject), accept))
        accept.setDefault(True)


def export_booklet(parent: QWidget, draft: PackDraft, library: Library) -> None:
    from nimblebuilder.authoring.booklet import booklet_of
    from nimblebuilder.sheet.output.pdf import render_booklet

    checked = CheckedDraft(draft, library)
    dialog = BookletDialog(parent, checked)
    if dialog.exec() and (path := choose_pdf(parent, "Export a booklet", checked.pack.name)):
        with explaining(parent, "The booklet could not be written. Any earlier file is whole."):
            busy(parent, "Laying out the booklet…")
            booklet = booklet_of(checked, checked.library.variant(dialog.variant.currentData()))
            made = render_booklet(booklet, dialog.paper.currentData())
            _tell_of(parent, path, " ".join(filter(None, (save_pdf(path, made.data), *made.warnings))))
    dialog.deleteLater()
