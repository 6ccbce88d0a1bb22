"""The party window: characters side by side, their rules set once, and the GM's page."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QHeaderView, QMenu

from nimblebuilder import editing
from nimblebuilder.advice.hints import level_due
from nimblebuilder.advice.making import make_party
from nimblebuilder.builds.build import CARD_SETS, Build
from nimblebuilder.files import InputError
from nimblebuilder.gm.between import levels_due
from nimblebuilder.gui.documents.company import change_company
from nimblebuilder.gui.documents.party import PartyFile, PartyMember, party_files
from nimblebuilder.gui.documents.shelf import changed_at, unused_path
from nimblebuilder.gui.forms.books import books_in_words, choose_own_books, off_for
from nimblebuilder.gui.forms.dialogs import ask_name
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, plain_view
from nimblebuilder.gui.shell import between
from nimblebuilder.gui.shell.new import blank_for
from nimblebuilder.gui.shell.opening import open_files
from nimblebuilder.gui.shell.party_dialogs import MakePartyDialog, MembersDialog
from nimblebuilder.gui.shell.saving import save_to
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.controls import button, combo, label, refill
from nimblebuilder.gui.widgets.dialogs import arrange, confirm, explaining, move_to_trash
from nimblebuilder.gui.widgets.exporting import ABOUT_BACKUPS, about_backup, choose_pdf, save_pdf, tell
from nimblebuilder.gui.widgets.layout import column, is_cramped, row, size_window, two_ends
from nimblebuilder.gui.widgets.notices import Notices
from nimblebuilder.gui.widgets.progress import counting, progress_bar
from nimblebuilder.notation.text import listed
from nimblebuilder.play import effects, health
from nimblebuilder.play.session import PlaySession
from nimblebuilder.problems import Severity
from nimblebuilder.rules import Character, resolve
from nimblebuilder.sheet.content.party import MemberRow, member_row, number_labels
from nimblebuilder.snapshot import Snapshot

NOBODY = (
    "A party puts characters side by side, and prints one page for the GM.\n"
    "Add some of yours, or make a party of new ones."
)
HINT = "Double-click a character, or press Enter, to open it."
LEAST_WIDTH = 135


def _rows(members: list[PartyMember]) -> list[TableRow]:
    """A column for each character."""
    rows = [
        member_row(Snapshot(member.character)) if member.character else MemberRow("", member.fault, "", {}, {})
        for member in members
    ]
    lines: dict[str, list[TableCell]] = {
        "": [
            TableCell(each.about, color="bad" if member.fault else "quiet")
            for member, each in zip(members, rows, strict=True)
        ]
    }
    lines["To do"] = [
        TableCell(_to_do(member.character) if member.character else "", color="warn") for member in members
    ]
    sessions = [member.character and PlaySession.of(member.character) for member in members]
    lines["Hit points now"] = [_hit_points(each) if each else TableCell() for each in sessions]
    lines["Conditions"] = [TableCell(_conditions(each) if each else "", color="warn") for each in sessions]
    lines["Experience"] = [_experience(each) if each else TableCell() for each in sessions]
    for group, labels in number_labels(rows).items():
        for name in labels:
            values = (each.numbers.get(group, {}).get(name, "") for each in rows)
            lines[f"{group}: {name}" if group else name] = [TableCell(value, bold=True) for value in values]
    lines["Initiative"] = [TableCell(each.initiative, bold=True) for each in rows]
    for name in dict.fromkeys(name for each in rows for name in each.facts):
        lines[name] = [TableCell(each.facts.get(name, "")[:400]) for each in rows]
    lines["Rules"] = [TableCell(_rules(member.character) if member.character else "") for member in members]
    lines["Uses a book that is off"] = [
        TableCell(_books_off(member.character) if member.character else "", color="warn") for member in members
    ]
    shown = ((name, cells) for name, cells in lines.items() if any(cell.text for cell in cells))
    return [TableRow(name, [TableCell(name, color="quiet"), *cells]) for name, cells in shown]


def _hit_points(session: PlaySession) -> TableCell:
    temporary = f", and {session.state.temp_hp} temporary" if session.state.temp_hp else ""
    color = "bad" if 2 * session.hp <= session.max_hp else ""
    return TableCell(f"{session.hp} of {session.max_hp}{temporary}", color=color, bold=True)


def _experience(session: PlaySession) -> TableCell:
    total = session.state.experience
    if due := level_due(session.character, total):
        return TableCell(f"{total:,}: level {due} is due", color="warn", bold=True)
    return TableCell(f"{total:,}" if total else "")


def _conditions(session: PlaySession) -> str:
    names = [*["Dying"] * health.is_dying(session), *(each.name for each in effects.ongoing_now(session))]
    return "Dead" if health.is_dead(session) else ", ".join(names)


def _rules(character: Character) -> str:
    return ", ".join(filter(None, [character.variant.name, character.build.edition, books_in_words(character)]))


def _books_off(character: Character) -> str:
    entries = [*(held.entry for held in character.holdings), *(item.entry for item in character.items)]
    return ", ".join(sorted({entry.book for entry in entries if not character.catalog.is_on(entry)}))


def _to_do(character: Character) -> str:
    count = sum(problem.severity == Severity.ERROR for problem in character.problems)
    return f"{count} {'thing' if count == 1 else 'things'}" if count else ""


class PartyWindow(QDialog):
    """The window of the Party menu. It shows one party at a time."""

    def __init__(self, window: CharacterTabs, show_encounters: Callable[[Path | None], None]) -> None:
        super().__init__(window)
        self._window = window
        self.file: PartyFile | None = None
        self.members: list[PartyMember] = []
        self.parties = combo("Party", chosen=lambda: self.show_party(self.parties.currentData()))
        self.variant = combo("Rules for all", chosen=self._set_variant)
        self.model = TableModel(self, [""])
        self.view = plain_view("The party, side by side")
        self.view.setModel(self.model)
        self.view.setWordWrap(True)
        self.view.setProperty("role", "party")
        self.view.setAlternatingRowColors(True)
        self.view.setSelectionMode(self.view.SelectionMode.NoSelection)
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.view.verticalHeader().setMinimumSectionSize(1)
        self.view.horizontalHeader().setMinimumSectionSize(LEAST_WIDTH)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.horizontalHeader().sectionDoubleClicked.connect(self._open)
        self.view.activated.connect(lambda index: self._open(index.column()))
        self.nobody = label(NOBODY, "caption")
        self.hint = label(HINT, "quiet")
        self._notices = Notices(self)
        self.nobody.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._of_a_party = (
            self.parties,
            button("Rename…", self._rename),
            button("Disband", self._disband),
            button("New empty party…", self._new),
        )
        self.cards = QCheckBox("With cards")
        self.cards.setToolTip("After each sheet, a card for each spell, feature, magic item and creature.")
        self.backup = QCheckBox("As a backup")
        self.backup.setToolTip(ABOUT_BACKUPS)
        self.send = button("Send", lambda: None, name="Export a file for each player")
        self.send.setMenu(menu := QMenu(self.send))
        menu.addAction("A page for each one's phone…", partial(self._send, phone=True))
        menu.addAction("An actor for each, for Foundry…", partial(self._send, phone=False))
        self._of_members = (
            label("Rules for all"),
            self.variant,
            button("Books for all…", self._set_books),
            button("House rules…", self._set_house_rules),
            self.send,
            button("Export the GM's page", partial(self.export, with_sheets=False)),
            self.cards,
            self.backup,
            button("Export with all sheets", partial(self.export, with_sheets=True), "primary"),
        )
        self.everyone = button("Everyone", lambda: None, name="Give everyone experience, a level or a rest")
        self.everyone.setMenu(QMenu(self.everyone))
        self._between = (
            self.everyone,
            button("Loot and coins…", self._loot),
            button("Encounters…", lambda: show_encounters(self.file.path if self.file else None)),
        )
        QShortcut(QKeySequence("Ctrl+Shift+E"), self, self._between[-1].click)
        self.choose = button("Add or remove characters…", self._choose)
        top = two_ends(row(*self._of_a_party), row(*self._between, self.choose, button("Make a party…", self.make)))
        bottom = two_ends(row(*self._of_members[:4]), row(*self._of_members[4:]))
        middle = column()
        middle.addWidget(self.view, 1)
        middle.addWidget(self.nobody, 1)
        middle.addWidget(self.hint)
        arrange(self, "Party", top, middle, bottom)
        size_window(self, 1240, 700)
        window.packs.changed.connect(lambda: self.refresh() if self.isVisible() else None)
        self.show_party(next(iter(party_files()), None))

    def show_party(self, path: Path | None) -> None:
        self._notices.clear()
        self.file = None
        try:
            self.file = PartyFile(path, self._window.document_at) if path else None
        except InputError as error:
            self._tell(f"This party cannot be opened, and has not been changed. {error}")
        self.refresh()

    def _name_of(self, path: Path) -> str:
        try:
            return PartyFile(path, self._window.document_at).party.name or "Unnamed party"
        except InputError:
            return f"{path.name} (damaged)"

    def refresh(self) -> None:
        try:
            if self.file:
                self.file.read_again()
        except InputError as error:
            self.file = None
            self._tell(f"This party cannot be opened any more. {error}")
        file, library = self.file, self._window.library
        refill(self.parties, [(self._name_of(path), path) for path in party_files()], file.path if file else None)
        self.members = (
            [file.member(path, library) for path in counting(self, "Reading the party…", file.paths)] if file else []
        )
        names = [
            (member.character.name.strip() or "Unnamed" if member.character else member.path.stem)[:40]
            for member in self.members
        ]
        self.model.show(_rows(self.members), ["", *names])
        used = {character.variant.id: character.variant for character in self.characters}
        offered = {each.id: each.name for variant in used.values() for each in library.sisters(variant)}
        mixed = [("Mixed", "")] if len(used) > 1 else []
        refill(
            self.variant,
            [*mixed, *((name, key) for key, name in offered.items())],
            "" if mixed else next(iter(used), ""),
        )
        self.parties.setVisible(self.parties.count() > 0)
        for command in self._of_a_party[1:]:
            command.setVisible(file is not None)
        for widget in (*self._of_members, *self._between):
            widget.setVisible(bool(used))
        self.hint.setVisible(bool(used) and not is_cramped())
        if self.characters:
            between.fill_menu(self.everyone.menu(), self, self.characters[0], self._for_everyone)
        self.view.setVisible(bool(self.members))
        self.nobody.setVisible(not self.members)

    @property
    def characters(self) -> list[Character]:
        return [member.character for member in self.members if member.character]

    def changeEvent(self, event: QEvent) -> None:
        """Read the party again when the window comes to the front.

        A character may have been edited in its tab meanwhile, or the party in another window.
        """
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            documents = ((member, self._window.document_at(member.path)) for member in self.members)
            is_edited = any(document and document.character is not member.character for member, document in documents)
            is_edited |= any(member.changed != changed_at(member.path) for member in self.members)
            if is_edited or (self.file and self.file.has_changed()):
                self.refresh()
        super().changeEvent(event)

    def _tell(self, text: str, pdf: Path | None = None, all_well: bool = False) -> None:
        tell(self._notices, text, pdf, all_well)

    def _open(self, column_number: int) -> None:
        if column_number:
            open_files(self._window, [self.members[column_number - 1].path])
            self._window.say("To go back, choose Party, Your parties.")
            self.hide()

    def _new(self) -> None:
        if answer := ask_name(self, "New party", "Such as The Tuesday table", {}):
            with explaining(self, "The party could not be saved."):
                self.show_party(PartyFile.new(answer[0], self._window.document_at).path)
                self._choose()

    def _rename(self) -> None:
        if self.file and (answer := ask_name(self, "Rename the party", self.file.party.name, {})):
            with explaining(self, "The party could not be saved."):
                self.file.rename(answer[0])
            self.refresh()

    def _disband(self) -> None:
        detail = "Its characters stay with your others."
        if self.file and confirm(self, "Disband this party?", detail, "Disband"):
            move_to_trash(self, self.file.path)
            self.show_party(next(iter(party_files()), None))

    def _offer_to_save(self) -> None:
        """A party points to files, and a new or imported character has none yet."""
        unsaved = [view for view in self._window.views if view.document.path is None and view.document.modified]
        question = f"Save {listed([view.document.title for view in unsaved])} with your characters?"
        if unsaved and confirm(self, question, "Only saved characters can join a party.", "Save", "Not now"):
            for view in unsaved:
                save_to(view, unused_path(view.document.title))
            self._window.start.reload()

    def _choose(self) -> None:
        self._offer_to_save()
        self.refresh()
        before = self.file.paths if self.file else []
        dialog = MembersDialog(self, self._window.library, before)
        if dialog.exec() and (self.file or dialog.chosen):
            with explaining(self, "The party could not be saved."):
                self.file = self.file or PartyFile.new("The party", self._window.document_at)
                joining = [path for path in dialog.chosen if path not in before]
                leaving = [path for path in before if path not in dialog.chosen]
                self.file.change_members(joining, leaving)
                self.file.bring_in_line(self._window.library, leaving)
            self.refresh()
        dialog.deleteLater()

    def make(self) -> None:
        dialog = MakePartyDialog(self, self._window.library, self._window.start.edition.currentData())
        if dialog.exec():
            variant, edition = dialog.variant.currentData(), dialog.edition.currentData() or ""
            library = self._window.library
            blank = resolve(dialog.book_choice.onto(blank_for(library, variant, edition).build), library)
            count = dialog.count.currentData()
            made = make_party(blank, count, dialog.level.currentData(), random.Random())
            with explaining(self, "The party could not be saved."):
                file = PartyFile.new(dialog.name.text().strip(), self._window.document_at)
                file.add_new(counting(self, "Making the characters…", made, count))
                self.show_party(file.path)
            self._window.start.reload()
        dialog.deleteLater()

    def _set_variant(self) -> None:
        if self.variant.currentData():
            variant = self._window.library.variant(self.variant.currentData())
            done = f"Everyone now plays {variant.name}. All their choices are kept."
            self._edit_all(f"Switch to {variant.name}", lambda each: editing.set_variant(each, variant), done)

    def _set_books(self) -> None:
        """It starts with every book off that is off for anyone, so that a newcomer is one click from the table's."""
        before = {name for each in self.characters for name in off_for(each)}
        if choice := choose_own_books(self, "Books for this party", self._window.library, before):
            done = "Everyone is now offered the same books. They keep what they have already."
            self._edit_all("Switch books", lambda each: choice.onto(each.build), done)

    def _set_house_rules(self) -> None:
        from nimblebuilder.gui.shell.house_rules.window import show_house_rules

        show_house_rules(self._window, self, self.file.path if self.file else None)
        self.refresh()

    def _for_everyone(self, change: between.Change, done: str) -> None:
        try:
            if self.file:
                after = change_company(self.file, self._window.library, self._window.all_documents(), change)
                self._tell(f"{done} {levels_due(after)}".strip(), all_well=True)
        except (InputError, OSError) as error:
            self._tell(f"Nobody has changed. {error}")
        self.refresh()

    def _loot(self) -> None:
        with explaining(self, "Loot needs every member of the party, and one cannot be opened."):
            if self.file:
                dialog = between.LootDialog(self, self._window, self.file)
                dialog.exec()
                dialog.deleteLater()
        self.refresh()

    def _edit_all(self, text: str, change: Callable[[Character], Build], done: str) -> None:
        self.refresh()
        if self.file is None:
            return
        faults = []
        for path in counting(self, "Changing the party…", self.file.paths):
            try:
                self.file.edit(path, self._window.library, text, change)
            except InputError as error:
                faults.append(f"{path.stem} is not changed: {error.detail.rstrip('.')}.")
        self.refresh()
        words = [*faults, "The others are changed."] if len(faults) < len(self.members) else faults
        words = words if faults else [done]
        open_ones = (self._window.document_at(member.path) for member in self.members)
        if unsaved := [each.title for each in open_ones if each and each.modified]:
            words.append(f"Not saved yet, as they have other changes too: {listed(unsaved)}.")
        self._tell(" ".join(words), all_well=words == [done])

    def export(self, with_sheets: bool) -> None:
        from nimblebuilder.sheet.layout.pages import Attach, Options
        from nimblebuilder.sheet.output.pdf import render_party

        self.refresh()
        name = (self.file.party.name if self.file else "") or "The party"
        is_backup = with_sheets and self.backup.isChecked()
        cards = CARD_SETS if self.cards.isChecked() else None
        options = Options(cards=cards, attach=Attach.ALL if is_backup else Attach.WHAT_IS_PRINTED)
        if self.characters and (path := choose_pdf(self, "Export a PDF", name)):
            with explaining(self, "The PDF could not be written. Any earlier file is whole."):
                with progress_bar(self, "Writing the sheets…", len(self.characters)) as bar:
                    made = render_party(self.characters, name, options, with_sheets, bar.setValue)
                warnings = [
                    save_pdf(path, made.data),
                    self._left_out(),
                    about_backup(self.characters) if is_backup else "",
                ]
                self._tell(" ".join([f"Exported to {path}.", *filter(None, warnings)]), path, not any(warnings))

    def _send(self, phone: bool) -> None:
        from nimblebuilder.exchange.sending import Destination
        from nimblebuilder.gui.shell.sending import export_each

        self.refresh()
        if words := export_each(self, self.characters, Destination.PHONE if phone else Destination.FOUNDRY):
            self._tell(f"{words} {self._left_out()}", all_well=not self._left_out())

    def _left_out(self) -> str:
        missing = [member.path.stem for member in self.members if member.character is None]
        return f"It leaves out {listed(missing)}, who could not be opened." if missing else ""
