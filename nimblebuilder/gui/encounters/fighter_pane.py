"""One fighter: what they can do, what is on them, and a foe's block."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from nimblebuilder.gm import acting
from nimblebuilder.gm.fight import Fighter
from nimblebuilder.gui.encounters.bestiary_pane import show_block
from nimblebuilder.gui.encounters.controller import EncounterController
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.answers import Answers, Choices
from nimblebuilder.gui.widgets.controls import Elided, combo, label, on_key, reader, refill
from nimblebuilder.gui.widgets.layout import column, framed, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.play import effects, following, paying, using
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.using import UseOptions
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.snapshot.uses import cost_of, figures

_STACKS = (("Plain roll", 0), ("Advantage", 1), ("Disadvantage", -1), ("2 advantage", 2), ("2 disadvantage", -2))


class FighterPane(QWidget):
    """Shows whoever has the turn, or whoever the GM has clicked."""

    def __init__(self, controller: EncounterController) -> None:
        super().__init__()
        self._controller, self._key = controller, ""
        self._creature: Entry | None = None
        self._lines: dict[Character, list[tuple[Use, str, str]]] = {}
        self.name, self.status = Elided("heading"), label(role="quiet", wrap=True)
        self.status.setMinimumHeight(2 * self.status.fontMetrics().height())  # so that the table stays put
        self.stacks = combo("Advantage on the next roll", _STACKS)
        self.condition = combo("Add a condition", chosen=self._add_condition)
        self.extras = Answers()
        self.model = TableModel(self, ["Click to roll", "Cost", ""])
        self.view = table_view("What they can do", self.model, [22, 12, 0])
        self.view.clicked.connect(self._use)
        on_key(self.view, Qt.Key.Key_Return, lambda: self._use(self.view.currentIndex()))
        self.block = reader("Its block")
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        for half in (framed(column(self.view, self.extras, grow=self.view)), self.block):
            halves.addWidget(half)
        halves.setSizes([230, 270])
        top = row(self.name, self.stacks, self.condition, grow=self.name)
        self.setLayout(column(top, self.status, halves, grow=halves))

    def show_fighter(self, fighter: Fighter) -> None:
        session, is_another = fighter.session, fighter.key != self._key
        self._key = fighter.key
        self.name.setText(fighter.name)
        self.status.setText(_status(fighter))
        self.model.show([self._row(fighter, *line) for line in self._lines_of(fighter)])
        if is_another:
            self.view.scrollToTop()
        self.view.clearSelection()
        conditions = effects.on_offer(session.character, session.character.catalog.of_kind(Kind.CONDITION))
        refill(self.condition, [("Add a condition…", ""), *sorted((each.name, each.key) for each in conditions)])
        self.condition.setVisible(bool(conditions))
        self.extras.offer(self._extras(fighter))
        self.block.setVisible(not fighter.is_hero)
        if fighter.creature and fighter.creature is not self._creature:
            self._creature = fighter.creature
            show_block(self.block, self._controller.bestiary, fighter.creature)

    def forget(self) -> None:
        self._creature, self._lines = None, {}

    def _lines_of(self, fighter: Fighter) -> list[tuple[Use, str, str]]:
        """Each use, its usual cost and its dice. They are kept for as long as the character is the same."""
        character = fighter.session.character
        if character not in self._lines:
            known = {each.session.character for each in self._controller.fight.fighters}
            self._lines = {each: lines for each, lines in self._lines.items() if each in known}
            uses = acting.uses_of(fighter)
            self._lines[character] = [(use, _cost(character, use), _does(fighter.session, use)) for use in uses]
        return self._lines[character]

    @staticmethod
    def _row(fighter: Fighter, use: Use, cost: str, does: str) -> TableRow:
        """Whether a hero can afford it is said if it is clicked, as that is slow to find for all."""
        is_spent = not fighter.is_hero and bool(paying.usual_way(fighter.session, use)[1])
        cells = [TableCell(use.name, color="quiet" if is_spent else "", bold=not is_spent)]
        return TableRow(use, [*cells, TableCell("spent" if is_spent else cost, color="quiet"), TableCell(does, does)])

    def _extras(self, fighter: Fighter) -> Choices:
        """What can be added to their hit, and what is on them."""
        controller, session, found = self._controller, fighter.session, Choices()
        for addition in following.additions(session) if fighter.is_hero else ():
            step = partial(acting.add_to_hit, key=fighter.key, addition=addition, roller=controller.roller)
            found[f"+ {addition.name} {addition.dice}"] = partial(controller.do, addition.name, step)
        for use in using.usable(session.character) if fighter.is_hero and following.last_hit(session) else ():
            if Tag.AFTER_HIT in use.tags and not using.plan(session, use).step.refused:
                found[f"+ {use.name}"] = partial(self._act, use)
        for running in effects.ongoing_now(session):
            found[f"End {running.name}"] = partial(
                self._play, f"End {running.name}", partial(effects.end, key=running.key)
            )
        return found

    def _play(self, name: str, step: Callable[[PlaySession], PlaySession]) -> None:
        self._controller.do(name, partial(acting.take_step, key=self._key, step=step))

    def _add_condition(self) -> None:
        character = self._controller.fight[self._key].session.character
        if condition := character.entry(self.condition.currentData()):
            self._play(condition.name, partial(effects.switch_on, effect=condition))

    def _use(self, index: QModelIndex) -> None:
        if index.isValid():
            self._act(self.model.rows[index.row()].subject)

    def _act(self, use: Use) -> None:
        options = UseOptions(stacks=self.stacks.currentData())
        step = partial(acting.act, key=self._key, use=use, roller=self._controller.roller)
        if self._controller.do(
            use.name, partial(step, options=options), partial(step, options=replace(options, overrule=True))
        ):
            self.stacks.setCurrentIndex(0)


def _cost(character: Character, use: Use) -> str:
    if Tag.LEGENDARY in use.tags and use.action:
        return f"{use.action.draws} legendary"
    badge = cost_badge(cost_of(character, use))
    return ", ".join(filter(None, [badge.text if badge else "", f"level {use.level}" if use.level else ""]))


def _does(session: PlaySession, use: Use) -> str:
    return figures(session.character, use) or use.summary[:200]


def _status(fighter: Fighter) -> str:
    """What is left of a hero's turn and slots, or of a foe's uses."""
    session = fighter.session
    turn = session.turn.status(session.cache.allowance) if session.turn and fighter.is_hero else ""
    slots = session.pools(PoolKind.SLOTS, PoolKind.POOL_SLOTS)
    parts = [turn.replace("Your next", "The next")]
    slots_left = ", ".join(f"{session.left(pool)} of level {pool.level}" for pool in slots)
    parts += [f"Slots left: {slots_left}."] if slots else []
    uses = [] if fighter.is_hero else session.pools(PoolKind.USES)
    return " ".join(filter(None, [*parts, *(f"{pool.name} {session.left(pool)} of {pool.size}." for pool in uses)]))
