"""Another version of an installed pack arrives: what it changes, and then taking it up for every character."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.editing.pack_updates import PackChanges, updated
from nimblebuilder.exchange.updating.wording import what_changed
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.roster import KnownCharacter
from nimblebuilder.gui.widgets.controls import button, label, reader
from nimblebuilder.gui.widgets.dialogs import arrange, notify
from nimblebuilder.gui.widgets.layout import STRETCH, row, size_window
from nimblebuilder.gui.widgets.progress import counting
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.notation.text import cut_to, listed
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import Pack

_MOST_TEXT = 1500


class PackUpdateDialog(QDialog):
    """Asks whether the new version is to replace the old one."""

    def __init__(
        self, parent: QWidget, old: Pack, new: Pack, library: Library, users: Sequence[KnownCharacter]
    ) -> None:
        super().__init__(parent)
        is_told = old.version and new.version and old.version != new.version
        versions = f" You have version {old.version}, and this is version {new.version}." if is_told else ""
        intro = f"{old.name[:80]} is installed already.{versions} The old copy goes to the trash."
        changes, after = PackChanges.between(old, new), library.with_packs([new])
        named = {"New:": changes.new, "Changed:": changes.changed, "Gone:": changes.gone}
        parts = [paragraph(cut_to(listed(names), _MOST_TEXT), lead=lead) for lead, names in named.items() if names]
        parts = [heading("In the pack"), *(parts or [paragraph("No entry differs.", "quiet")])]
        for user in counting(parent, "Looking through your characters…", users):
            parts += [heading(user.name), *_for_one(user, new.id, library, after)]
        self.changes = reader("What changes")
        self.changes.setHtml("".join(parts))
        accept = button("Replace it", self.accept, "primary")
        buttons = row(STRETCH, button("Cancel", self.reject), accept)
        arrange(self, f"Update {old.name[:60]}", label(intro, wrap=True), self.changes, buttons)
        accept.setDefault(True)
        size_window(self, 620, 520)


def _for_one(user: KnownCharacter, pack_id: str, before: Library, after: Library) -> list[str]:
    if pack_id in user.build.own_copies:
        return [paragraph("Keeps their own copy, as you chose. You are asked when you open them.", "quiet")]
    try:
        old = user.character(before)
        new = updated(old, pack_id, after)
    except InputError as error:
        return [paragraph(f"Cannot be opened: {error.detail}", "bad")]
    known = {problem.message for problem in old.problems}
    to_do = [paragraph(problem.message, "warn") for problem in new.problems if problem.message not in known]
    return [*map(paragraph, what_changed(old, new)), *to_do] or [paragraph("No number changes.", "quiet")]


def take_up(parent: QWidget, pack_id: str, library: Library, users: Sequence[KnownCharacter]) -> None:
    """One who has chosen their own copy keeps it."""
    faults = []
    for user in counting(parent, "Bringing your characters up to date…", users):
        try:
            if pack_id not in user.build.own_copies:
                user.follow(pack_id, library)
        except (InputError, OSError) as error:
            faults.append(f"{user.name}: {error}")
    if faults:
        notify(parent, "These characters are as they were. You are asked when you open them.", "\n".join(faults))
