"""Building an encounter: the bestiary, the foes so far, and how hard they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from nimblebuilder.gm import budget
from nimblebuilder.gm.budget import Difficulty
from nimblebuilder.gm.encounter import with_foes
from nimblebuilder.gm.estimate import ASSUMPTIONS
from nimblebuilder.gm.fight import Fight, begin
from nimblebuilder.gui.encounters.bestiary_pane import BestiaryPane
from nimblebuilder.gui.encounters.controller import EncounterController
from nimblebuilder.gui.forms.lists import REMOVE, ListRow
from nimblebuilder.gui.widgets.controls import button, combo, label, restyle
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, is_cramped, row, scrolling_down
from nimblebuilder.model.entry import Entry
from nimblebuilder.play.dice.checks import initiative_checks

_WIDTH = 350
_NO_PARTY = "Make a party first, under Party, to weigh these foes against it and to fight them."
_NO_FOES = "No foes yet. Add some from the bestiary."


class PlanPage(QWidget):
    """It is also where foes are added to a fight that has begun."""

    def __init__(self, controller: EncounterController, to_the_fight: Callable[[], object]) -> None:
        super().__init__()
        self._controller, self._to_the_fight = controller, to_the_fight
        self.bestiary = BestiaryPane(lambda entry, count: self._add([entry] * count))
        self.rows: list[ListRow] = []
        self._rows, self.nobody = column(), label(_NO_FOES, "quiet", wrap=True)
        self.difficulty, self.budget = label(role="heading", wrap=True), label(role="quiet", wrap=True)
        self.rounds, self.assumptions = label(role="strong", wrap=True), label(ASSUMPTIONS, "quiet", wrap=True)
        self.trouble = label(role="warning", wrap=True)
        levels = [(each.capitalize(), each) for each in (Difficulty.MODERATE, Difficulty.LOW, Difficulty.HIGH)]
        self.wanted, self.suggest = combo("How hard", levels), button("Suggest one", self._suggest)
        self.suggest.setToolTip("In place of these foes, from the monsters that are listed")
        self.foes_first = QCheckBox("The foes attack first")
        self.start = button("Start the fight", self._start, "primary")
        QShortcut(QKeySequence("Ctrl+Return"), self, self.start.click)
        self.start.setToolTip("Ctrl+Enter")
        outlook = framed(column(self.difficulty, self.budget, self.rounds, self.assumptions), "card", 10)
        listing = scrolling_down(framed(column(self._rows, self.nobody, STRETCH)))
        top = row(label("Foes", "heading"), STRETCH, self.wanted, self.suggest)
        side = framed(column(top, listing, self.trouble, outlook, self.foes_first, self.start, grow=listing))
        side.setFixedWidth(_WIDTH * 5 // 6 if is_cramped() else _WIDTH)
        self.setLayout(row(self.bestiary, side, grow=self.bestiary))

    def refresh(self) -> None:
        controller = self._controller
        fight, outlook = controller.fight, controller.outlook
        self.bestiary.use(controller.bestiary)
        empty(self._rows)
        kinds = Counter(foe.creature for foe in fight.foes if foe.creature)
        self.rows = [self._row(entry, count) for entry, count in kinds.items()]
        for each in self.rows:
            self._rows.addWidget(each)
        refusal = controller.refusal.reason if controller.refusal else ""
        texts = {
            self.difficulty: outlook.difficulty_in_words if kinds else "",
            self.budget: outlook.budget_in_words or ("" if fight.heroes else _NO_PARTY),
            self.rounds: str(outlook.rounds or ""),
            self.trouble: " ".join(filter(None, [refusal, *controller.seats.faults.values()])),
        }
        for widget, text in texts.items():
            widget.setText(text)
            widget.setVisible(bool(text))
        restyle(self.rounds, "role", "error" if outlook.rounds and outlook.rounds.is_dire else "strong")
        self.nobody.setVisible(not kinds)
        self.assumptions.setVisible(bool(outlook.rounds))
        for control in (self.wanted, self.suggest):
            control.setVisible(bool(outlook.budget) and not fight.round)
        self.foes_first.setVisible(not (fight.round or initiative_checks(controller.bestiary.rules)))
        self.start.setText("Back to the fight" if fight.round else "Start the fight")
        self.start.setEnabled(bool(fight.round or (fight.heroes and kinds)))

    def _row(self, entry: Entry, count: int) -> ListRow:
        xp = self._controller.bestiary.monster(entry).xp * count
        actions = {"+": partial(self._add, [entry]), "−": partial(self._remove, entry, 1)}
        actions[REMOVE] = partial(self._remove, entry, count)
        return ListRow(f"{entry.name} ×{count}", f"{xp:,} XP" if xp else "", actions)

    def _with(self, entries: Sequence[Entry], fight: Fight) -> Fight:
        return with_foes(fight, entries, self._controller.bestiary, self._controller.roller)

    def _add(self, entries: Sequence[Entry]) -> None:
        self._controller.do(f"Add {entries[0].name}", partial(self._with, entries))

    def _remove(self, entry: Entry, count: int) -> None:
        keys = [foe.key for foe in self._controller.fight.foes if foe.creature is entry]
        self._controller.do(f"Remove {entry.name}", lambda fight: fight.without(keys[-count:]))

    def _suggest(self) -> None:
        controller = self._controller
        party = [hero.session.character for hero in controller.fight.heroes]
        foes = budget.suggest(self.bestiary.listed, party, Difficulty(self.wanted.currentData()), controller.rng)
        if not foes:
            controller.said.emit("None of the monsters that are listed makes such a fight. Widen the search.")
            return
        entries = [foe.entry for foe in foes]
        controller.do("Suggest", lambda fight: self._with(entries, fight.without(foe.key for foe in fight.foes)))

    def _start(self) -> None:
        controller = self._controller
        if not controller.fight.round:
            controller.do(
                "Start the fight", partial(begin, roller=controller.roller, foes_first=self.foes_first.isChecked())
            )
        self._to_the_fight()
