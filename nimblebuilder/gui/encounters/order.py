"""The table of everyone in a fight, in the order of their turns."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from nimblebuilder.gm.fight import Fight, Fighter
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.model.words import Stat
from nimblebuilder.play import health
from nimblebuilder.play.dice.odds import armor_of, armors

INITIATIVE = 1  # its column


def armor_in_words(fighter: Fighter) -> str:
    character = fighter.session.character
    if character.rolls_to_hit:
        return f"AC {character.stats.get(Stat.AC)}"
    if fighter.is_hero:
        others = (stat for stat in character.variant.headline if stat not in (Stat.HP, Stat.AC))
        stat = next((each for each in others if character.stats.find(each) is not None), Stat.AC)
        return f"{character.stats.label(stat)} {character.stats.get(stat)}"
    return armor.name if (armor := armor_of(character)) else ""


def _about_armor(fighter: Fighter) -> str:
    character = fighter.session.character
    armor = None if fighter.is_hero or character.rolls_to_hit else armor_of(character)
    return f"A hit of 7 on the dice, +3, deals {armors(character)[armor.id](7, 3)}" if armor else ""


def state_in_words(fighter: Fighter) -> str:
    session, state = fighter.session, fighter.session.state
    if fighter.is_hero and health.is_dead(session):
        return "Dead"
    dying = [f"Dying ({state.passes} ✓ {state.failures} ✗)"] if health.is_dying(session) else []
    return ", ".join([*dying, *fighter.conditions]) or ("" if session.hp else "Down")


class Order:
    """`set_initiative` is given a fighter's key and the number that was typed."""

    def __init__(self, parent: QWidget, set_initiative: Callable[[str, int], object]) -> None:
        self._set_initiative = set_initiative
        self.model = TableModel(parent, ["", "Init", "Name", "Hit points", "Armor", "Conditions"])
        self.view: QTableView = table_view("The order of turns", self.model, [5, 4, 0, 12, 8, 0])
        self.view.setEditTriggers(
            QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed
        )
        self._cells: dict[str, tuple[Fighter, list[TableCell]]] = {}

    def show(self, fight: Fight, marked: Collection[str]) -> None:
        self.model.show([self._row(each, each.key == fight.turn_of, each.key in marked) for each in fight.fighters])

    def _row(self, fighter: Fighter, has_the_turn: bool, is_marked: bool) -> TableRow:
        if self._cells.get(fighter.key, (None,))[0] is not fighter:
            self._cells[fighter.key] = fighter, self._facts(fighter)
        is_up = bool(fighter.session.hp)
        color = ("accent" if is_up else "bad") if fighter.is_hero else "" if is_up else "quiet"
        key = TableCell(f"{'▸ ' * has_the_turn}{fighter.key}", "Their turn" if has_the_turn else "", bold=True)
        name = TableCell(f"{'✓ ' * is_marked}{fighter.name}", color="warn" if is_marked else color, bold=has_the_turn)
        initiative, *others = self._cells[fighter.key][1]
        return TableRow(fighter.key, [key, initiative, name, *others])

    def _facts(self, fighter: Fighter) -> list[TableCell]:
        session = fighter.session
        temporary = f" +{session.state.temp_hp}" if session.state.temp_hp else ""
        color = "quiet" if not session.hp else "bad" if 2 * session.hp <= session.max_hp else ""
        change, state = partial(self._set_initiative, fighter.key), state_in_words(fighter)
        return [
            TableCell(
                str(fighter.initiative), "Double-click to change it", "quiet", change=change, value=fighter.initiative
            ),
            TableCell(f"{session.hp} / {session.max_hp}{temporary}", color=color, bold=bool(session.hp)),
            TableCell(armor_in_words(fighter), _about_armor(fighter), "quiet"),
            TableCell(state, state, "warn" if session.hp else "bad" if fighter.is_hero else "quiet"),
        ]
