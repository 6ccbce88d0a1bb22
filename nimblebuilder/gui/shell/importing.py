"""Another tool's character arrives: as a new tab or, if they are here already, as an update."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from nimblebuilder.editing.opening import Opened, open_file
from nimblebuilder.exchange.character_import import import_foreign, update_from
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.registry import read_foreign
from nimblebuilder.exchange.updating.recognising import Likeness, likeness
from nimblebuilder.gui.builder.report import REPORT_STEP
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.roster import everyone
from nimblebuilder.gui.documents.shelf import note_recent
from nimblebuilder.gui.shell import saving
from nimblebuilder.gui.shell.choosing import choose_imports
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.shell.update_dialog import Outcome, UpdateDialog
from nimblebuilder.gui.widgets.dialogs import confirm, explaining
from nimblebuilder.gui.widgets.progress import busy

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.view import BuilderView


def import_character(window: CharacterTabs, path: Path) -> None:
    foreign = read_foreign(path)
    view = _likeliest(window, foreign)
    if view is None:
        _add_new(window, foreign, path)
    elif view.document.imported_from == path and not (view.document.path or view.document.undo.count()):
        _add_new(window, foreign, path)  # in place of an import that nothing was done to
        window.discard(view)
    else:
        _offer_update(window, view, foreign, path)


def import_again(window: CharacterTabs, view: BuilderView) -> None:
    """Update one character, from a file that the player chooses."""
    title = view.document.title[:60]
    for path in choose_imports(window, f"Choose a fresh export of {title}")[:1]:
        with explaining(window, "This file cannot be opened. It has not been changed."):
            busy(window, f"Opening {path.name}…")
            foreign = read_foreign(path)
            question = f"{path.name} is of {foreign.name[:60] or 'someone else'}. Update {title} from it all the same?"
            if likeness(foreign, view.document.build) or confirm(window, question, "", "Go on", risky=True):
                _offer_update(window, view, foreign, path)


def _add_new(window: CharacterTabs, foreign: ForeignCharacter, path: Path) -> None:
    document = Document(Opened(import_foreign(foreign, window.library, file=path.name).character))
    document.imported_from = path
    document.mark_unsaved()
    window.add(document)


def _likeliest(window: CharacterTabs, foreign: ForeignCharacter) -> BuilderView | None:
    """The tab of the character that the file is of. One who is only on disk is opened."""
    tabs = {view.document: view for view in sorted(window.views, key=lambda v: v is not window.tabs.currentWidget())}
    best = max(everyone([*tabs]), key=lambda each: likeness(foreign, each.build), default=None)
    if best is None or likeness(foreign, best.build) < Likeness.NAME_AND_CLASS:
        return None
    if isinstance(best.place, Path):
        note_recent(best.place)
        return window.add(Document(open_file(best.place, window.library)[0], best.place))
    return tabs[best.place]


def _offer_update(window: CharacterTabs, view: BuilderView, foreign: ForeignCharacter, path: Path) -> None:
    """A character with no unsaved changes is saved at once, so that their party has them up to date too."""
    document = view.document
    window.tabs.setCurrentWidget(view)
    view.build_again()
    document.save_play()
    dialog = UpdateDialog(window, update_from(foreign, document.character, path.name), path.name)
    dialog.exec()
    dialog.deleteLater()
    if dialog.outcome == Outcome.NEW_CHARACTER:
        _add_new(window, read_foreign(path), path)
    elif dialog.outcome == Outcome.UPDATE:
        was_saved = not (document.modified or document.differs_on_disk())
        document.imported_from = path
        if document.edit(f"Update from {path.name}", dialog.merged.build) and was_saved and document.path:
            saving.save_to(view, document.path)
        if document.build.source.report:
            view.go(REPORT_STEP.sections[0].key)
        saved = " and saved" if document.path and not document.modified else ""
        window.say(f"{document.title[:60]} is up to date{saved}. Undo takes the update back.")
