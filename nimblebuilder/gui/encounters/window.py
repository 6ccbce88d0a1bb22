"""The window of encounters: one party's, each planned on one page and fought on another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from nimblebuilder.files import InputError
from nimblebuilder.gm import between
from nimblebuilder.gm.bestiary import xp_of
from nimblebuilder.gm.encounter import as_planned
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.company import change_company
from nimblebuilder.gui.documents.history import undo_actions
from nimblebuilder.gui.documents.party import OpenDocument, PartyFile, party_files
from nimblebuilder.gui.encounters.controller import EncounterController, encounters_of
from nimblebuilder.gui.encounters.fight_page import FightPage
from nimblebuilder.gui.encounters.plan_page import PlanPage
from nimblebuilder.gui.forms.dialogs import ask_name
from nimblebuilder.gui.widgets.controls import button, combo, refill
from nimblebuilder.gui.widgets.dialogs import arrange, ask, confirm, explaining, move_to_trash
from nimblebuilder.gui.widgets.exporting import choose_pdf, save_pdf, tell
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.gui.widgets.notices import Notices
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play import health


class _Ending(Enum):
    FOR_THE_FALLEN = auto()
    FOR_ALL = auto()
    WITHOUT = auto()
    NOT_YET = auto()


class EncounterWindow(QDialog):
    """It stays open beside the main window. `documents` gives every character that is open anywhere."""

    def __init__(
        self,
        parent: QWidget,
        opened: OpenDocument,
        library: Callable[[], Library],
        documents: Callable[[], Sequence[Document]],
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._opened, self._library, self._documents = opened, library, documents
        self._is_planning = False  # though the fight has begun
        self.controller = controller = EncounterController(self, opened, library)
        self.parties = combo("Party", chosen=lambda: self.show_for(self.parties.currentData()))
        self.encounters = combo("Encounter", chosen=lambda: self._open(self.encounters.currentData()))
        self.undo = button("Undo", controller.undo.undo)
        self.addActions(undo_actions(controller.undo, self))
        self.plan = PlanPage(controller, partial(self._turn_to, planning=False))
        self.fight = FightPage(controller, partial(self._turn_to, planning=True), self._end)
        self.pages, self._notices = QStackedWidget(), Notices(self)
        for page in (self.plan, self.fight):
            self.pages.addWidget(page)
        self._of_an_encounter = (
            button("Rename…", self._rename),
            button("Delete", self._delete),
            button("Export its page…", self._export),
        )
        new = button("New", partial(self._open, None), name="New encounter")
        rename, delete, export = self._of_an_encounter
        top = row(self.parties, self.encounters, new, rename, delete, STRETCH, self.undo, export)
        arrange(self, "Encounters", top, column(self.pages))
        size_window(self, 1280, 720)
        controller.changed.connect(self._refresh)
        controller.saved.connect(self._name_it)
        controller.said.connect(self._tell)
        controller.undo.canUndoChanged.connect(self.undo.setEnabled)
        self.undo.setEnabled(False)

    def show_for(self, party: Path | None) -> None:
        """That party's latest encounter."""
        self.controller.flush()
        parties: dict[Path, PartyFile] = {}
        for path in party_files():
            with suppress(InputError):
                parties[path] = PartyFile(path, self._opened)
        file = parties.get(party) if party else next(iter(parties.values()), None)
        refill(
            self.parties,
            [(each.party.name or "Unnamed party", path) for path, each in parties.items()],
            file and file.path,
        )
        self.parties.setVisible(bool(parties))
        self.controller.party = file
        self._open(next(iter(encounters_of(file.path.name if file else "")), None))

    def _open(self, path: Path | None) -> None:
        controller, self._is_planning = self.controller, False
        self._notices.clear()
        self.fight.fighter.forget()
        try:
            controller.open(controller.party, path)
        except InputError as error:
            self._tell(f"That encounter cannot be opened, and has not been changed. {error}")
        saved = encounters_of(controller.party.path.name if controller.party else "")
        choices = [*([] if controller.path else [("New encounter", None)]), *((name, at) for at, name in saved.items())]
        refill(self.encounters, choices, controller.path)
        self._focus()

    def read_again(self) -> None:
        """For when the packs or the party's members have changed."""
        if self.controller.party:
            with suppress(InputError):
                self.controller.party.read_again()
        self.controller.flush()
        self._open(self.controller.path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.controller.party:
            if self.controller.party.has_changed() and self.controller.party.path.exists():
                self.read_again()
            else:
                self.controller.catch_up()
        super().changeEvent(event)

    def _name_it(self) -> None:
        place, fight = self.encounters.currentIndex(), self.controller.fight
        self.encounters.setItemText(
            place, self.controller.name[:44] + (f" (round {fight.round})" if fight.round else "")
        )
        self.encounters.setItemData(place, self.controller.path)

    def _refresh(self) -> None:
        fight = self.controller.fight
        page = self.fight if fight.round and fight.turn_of and not self._is_planning else self.plan
        self.pages.setCurrentWidget(page)
        page.refresh()
        for each in self._of_an_encounter:
            each.setEnabled(bool(fight.foes))

    def _turn_to(self, planning: bool) -> None:
        self._is_planning = planning
        self._refresh()
        self._focus()

    def _focus(self) -> None:
        (self.fight if self.pages.currentWidget() is self.fight else self.plan.bestiary.search).setFocus()

    def _tell(self, text: str, pdf: Path | None = None, all_well: bool = False) -> None:
        tell(self._notices, text, pdf, all_well)

    def _rename(self) -> None:
        if answer := ask_name(self, "Name the encounter", self.controller.name, {}):
            self.controller.rename(answer[0])

    def _delete(self) -> None:
        self.controller.flush()
        path = self.controller.path
        if path and confirm(self, f"Delete {self.controller.name[:80]}?", "It goes to the trash.", "Delete"):
            move_to_trash(self, path)
            self.show_for(self.parties.currentData())

    def _export(self) -> None:
        from nimblebuilder.rulebook.encounter import encounter_sheet
        from nimblebuilder.sheet.output.pdf import render_encounter

        controller = self.controller
        if path := choose_pdf(self, "Export the encounter's page", controller.name):
            with explaining(self, "The PDF could not be written. Any earlier file is whole."):
                sheet = encounter_sheet(controller.name, controller.fight, controller.bestiary, controller.outlook)
                papers = (hero.session.build.sheet.paper for hero in controller.fight.heroes)
                made = render_encounter(sheet, next(filter(None, papers), "letter"))
                warnings = [*filter(None, [save_pdf(path, made.data), *made.warnings])]
                self._tell(" ".join([f"Exported to {path}.", *warnings]), path, not warnings)

    def _end(self) -> None:
        """Experience is for the foes that are down or, if the others fled or gave up, for all."""
        controller, fight = self.controller, self.controller.fight
        worth = [(xp_of(controller.bestiary.rules, foe.block), foe.session.hp) for foe in fight.foes]
        count = max(1, len(fight.heroes))
        shares = {
            _Ending.FOR_THE_FALLEN: sum(xp for xp, hp in worth if not hp) // count,
            _Ending.FOR_ALL: sum(xp for xp, _ in worth) // count * any(hp for _, hp in worth),
        }
        answers = {ending: f"End it, and give {each:,} XP each" for ending, each in shares.items() if each}
        answers |= {_Ending.WITHOUT: "End it", _Ending.NOT_YET: "Cancel"}
        words = [f"{hero.name} is still dying." for hero in fight.heroes if health.is_dying(hero.session)]
        words += [f"{shares[_Ending.FOR_ALL]:,} XP counts the foes that are still up."] * (_Ending.FOR_ALL in answers)
        detail = " ".join([*words, "The heroes stay as they are, and the foes are made whole for another time."])
        answer = ask(self, "End the fight?", detail, answers, warning=False)
        if answer == _Ending.NOT_YET:
            return
        with explaining(self, "Nobody has been given experience, and the fight goes on."):
            if (each := shares.get(answer)) and controller.party:
                give = partial(between.give_experience, each=each)
                after = change_company(controller.party, self._library(), self._documents(), give)
                self._tell(f"Everyone has gained {each:,} XP. {between.levels_due(after)}".strip(), all_well=True)
            controller.do("End the fight", partial(as_planned, bestiary=controller.bestiary))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape does not close it in the middle of a fight, and Enter presses no button that lacks the focus."""
        if event.key() not in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.controller.close()
        super().done(result)
