"""What the menus and the start page's buttons do."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QLineEdit

from nimblebuilder import __version__
from nimblebuilder.files import real_path
from nimblebuilder.gui.documents.shelf import characters_folder
from nimblebuilder.gui.shell import opening, saving
from nimblebuilder.gui.shell.choosing import CHARACTER_FILES, choose_imports
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.dialogs import choose_files, explaining, notify
from nimblebuilder.gui.widgets.progress import busy, progress_bar, show_now
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.notation.units import Units, choose_units
from nimblebuilder.storage.kinds import FileKind, kind_of_file

if TYPE_CHECKING:  # these are imported when first used, so that the window opens sooner
    from nimblebuilder.gui.editor.manager import PackManager
    from nimblebuilder.gui.encounters.window import EncounterWindow
    from nimblebuilder.gui.rulebook.window import Rulebook
    from nimblebuilder.gui.shell.new import NewCharacters
    from nimblebuilder.gui.shell.party import PartyWindow

FEW_TABS = 1


class WindowActions(CharacterTabs):
    """The tabs, with a method for each command. The windows that those open are made when first wanted."""

    @cached_property
    def manager(self) -> PackManager:
        from nimblebuilder.gui.editor.manager import PackManager

        return PackManager(self, self.packs)

    @cached_property
    def new(self) -> NewCharacters:
        busy(self, "One moment…")
        from nimblebuilder.gui.shell.new import NewCharacters

        return NewCharacters(self)

    @cached_property
    def party(self) -> PartyWindow:
        from nimblebuilder.gui.shell.party import PartyWindow

        return PartyWindow(self, self.show_encounters)

    @cached_property
    def encounters(self) -> EncounterWindow:
        from nimblebuilder.gui.encounters.window import EncounterWindow

        window = EncounterWindow(self, self.document_at, lambda: self.library, self.all_documents)
        self.packs.changed.connect(lambda: window.read_again() if window.isVisible() else None)
        self.tab_changed.connect(lambda: window.controller.catch_up() if window.isVisible() else None)
        self.closing.connect(window.reject)
        return window

    def show_encounters(self, party: Path | None = None) -> None:
        busy(self, "Opening the bestiary…")
        shown = self.encounters.controller.party
        if not self.encounters.isVisible() or (party and party != (shown and shown.path)):
            self.encounters.show_for(party)
        self.encounters.show()
        self.encounters.raise_()
        self.encounters.activateWindow()

    def show_party(self, make: bool = False) -> None:
        busy(self, "Opening the party…")
        self.party.refresh()
        self.party.show()
        self.party.raise_()
        if make:
            self.party.make()

    def browse(self) -> None:
        self.open(*choose_files(self, "Open a character", characters_folder(), CHARACTER_FILES))

    def browse_other_tools(self) -> None:
        self.open(*choose_imports(self))

    def update_from_export(self) -> None:
        from nimblebuilder.gui.shell.importing import import_again

        import_again(self, self.view)

    def open(self, *paths: Path) -> None:
        opening.open_files(self, paths)

    def show_versions(self) -> None:
        from nimblebuilder.gui.shell.versions import VersionsDialog

        dialog = VersionsDialog(self, self.library, self.view.document.path if self.tabs.currentIndex() else None)
        dialog.restored.connect(self._restored)
        dialog.exec()
        dialog.deleteLater()

    def _restored(self, path: Path) -> None:
        if kind_of_file(path) == FileKind.CHARACTER:
            for view in self.views:
                if view.document.path == real_path(path):
                    saving.load_from_disk(view)
            self.open(path)
        self.say(f"Restored {path}")

    def export(self, everyone: bool = False, blank: bool = False, as_played: bool = False) -> None:
        from nimblebuilder.gui.shell import output

        documents = [view.document for view in (self.views if everyone else [self.view])]
        output.export(self.view, documents, blank, as_played)

    def export_for(self, phone: bool) -> None:
        from nimblebuilder.exchange.sending import Destination
        from nimblebuilder.gui.shell.sending import export_one

        export_one(self.view, Destination.PHONE if phone else Destination.FOUNDRY)

    def bring_in_from_phone(self) -> None:
        from nimblebuilder.gui.shell.sending import bring_in

        bring_in(self.view)

    def print_sheet(self) -> None:
        busy(self, "Laying out the sheet…")
        from nimblebuilder.gui.shell.printing import print_sheet

        with explaining(self, "The sheet could not be printed."):
            print_sheet(self, self.view.document.character)

    def copy_text(self, markdown: bool) -> None:
        from nimblebuilder.sheet.content.compose import compose
        from nimblebuilder.sheet.output.text import as_text
        from nimblebuilder.snapshot import Snapshot

        QApplication.clipboard().setText(as_text(compose(Snapshot(self.view.document.character)), markdown))
        self.say("The sheet is on the clipboard.")

    def find_in_page(self) -> None:
        if box := next(
            (box for box in self.findChildren(QLineEdit) if box.isVisible() and box.property("role") == "search"), None
        ):
            box.setFocus()
            box.selectAll()

    def manage_packs(self) -> None:
        busy(self, "Listing the packs…")
        self.manager.show()
        self.manager.refresh()
        self.manager.raise_()

    def house_rules(self) -> None:
        busy(self, "One moment…")
        from nimblebuilder.gui.shell.house_rules.window import show_house_rules

        show_house_rules(self, self)

    def import_content(self, paths: Sequence[Path] = ()) -> None:
        busy(self, "One moment…")
        from nimblebuilder.gui.editor.import_dialog import ImportDialog

        edition = self.view.document.build.edition if self.tabs.currentIndex() else self.start.edition.currentData()
        dialog, before = ImportDialog(self.packs, edition, paths), self.library
        if dialog.exec():
            self.packs.ask_about_new_books(before)
            self.say(dialog.kept)
        dialog.deleteLater()

    def move_invention(self) -> None:
        from nimblebuilder.gui.editor.adopt import move_invention

        move_invention(self, self.view.document, self.packs)

    def set_theme(self, choice: str = "") -> None:
        if choice:
            settings().setValue("theme", choice)
        with progress_bar(self, "Changing the theme…", 2) as bar:
            if len(self.views) > FEW_TABS:  # Qt restyles every tab in one call, so the bar has to come first
                bar.setValue(1)
                show_now(bar)
            theme.choose(str(settings().value("theme", "system")))
            theme.restyle_all()
        self.start.draw_emblems()
        for view in self.views:
            view.refresh_when_seen()

    def set_units(self, choice: str) -> None:
        settings().setValue("units", choice)
        choose_units(Units(choice))
        for view in self.views:
            view.document.resolve_again()

    def show_manual(self, page: str = "guide") -> None:
        from nimblebuilder.gui.widgets.manual import show_manual

        show_manual(self, page)

    def look_up(self) -> Rulebook:
        busy(self, "Opening the rules…")
        from nimblebuilder.gui.rulebook.window import show_rulebook
        from nimblebuilder.gui.shell.new import blank_for

        if self.tabs.currentIndex():
            return show_rulebook(self, self.view.document.character)
        variant = self.library.variant().id
        return show_rulebook(self, blank_for(self.library, variant, self.start.edition_for(variant)))

    def about(self) -> None:
        credits = dict.fromkeys(pack.credit for pack in self.library.packs.values() if pack.credit and not pack.edition)
        ours = "The code is under the MIT License. It uses Qt (LGPL) and Fira Sans (SIL Open Font License)."
        notify(self, f"Nimble Builder {__version__}", "\n\n".join([ours, *credits]), warning=False)
