"""Move an entry that was invented for one character into a pack, for everyone to use."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from nimblebuilder import editing
from nimblebuilder.authoring.parts import with_new_ids, with_parts
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.forms.dialogs import Choices, ask_name
from nimblebuilder.gui.widgets.dialogs import notify
from nimblebuilder.packs.drafts.draft import new_id


def move_invention(parent: QWidget, document: Document, packs: Packs) -> None:
    """Ask which invented entry should go into which pack, and move it there."""
    character, library = document.character, packs.library
    inventions = {entry.id: entry for entry in character.build.invented}
    if not inventions:
        notify(parent, f"{document.title} has no invented entries.", warning=False)
        return
    fitting = {e.pack.id: e for e in library.installed if e.enabled and e.pack and e.pack.id in character.catalog.packs}
    targets: list[tuple[str, object]] = [*((each.name, key) for key, each in fitting.items()), ("A new pack", "")]
    choices: Choices = {"Move": [(entry.name, key) for key, entry in inventions.items()], "Into": targets}
    if not (answer := ask_name(parent, "Move an invented entry into a pack", "", choices)):
        return
    _, invention, target = answer
    built_in = [pack for pack in character.catalog.packs.values() if pack.built_in]
    base = [p.id for p in built_in if p.edition] or [p.id for p in built_in if p.game]
    editor = packs.edit(fitting[target].path) if target else packs.new("Our table", base)
    if editor:
        draft = editor.document.draft
        ids: dict[str, str] = {}
        moving = with_parts(inventions[invention], character.build.invented)
        for entry in moving:
            ids[entry.id] = new_id(entry.id, {*draft.ids, *ids.values()})
        editor.add_entry(*with_new_ids([entry.source for entry in moving], ids))
        if editor.save():
            moved = document.build
            for old, new in ids.items():
                moved = editing.hand_over(moved, old, f"{draft.id}:{new}")
            document.edit(f"Move {inventions[invention].name} into a pack", moved)
