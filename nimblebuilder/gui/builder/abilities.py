"""Ability scores: place an array or rolls, buy points, or type them in. And a new character's other rolls."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QPushButton, QSpinBox

from nimblebuilder import editing
from nimblebuilder.advice.fill import ranked_abilities
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page, explained
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.widgets.controls import button, combo, label, refill, restyle, set_quietly, spin, tip
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row, scrolling
from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.play.dice.checks import ability_number
from nimblebuilder.sheet.content.blocks import signed


def _show_or_dash(box: QSpinBox, value: int | None, lowest: int, highest: int) -> None:
    """A number that is not set yet shows as a dash, one step below the lowest."""
    box.setSpecialValueText("–" if value is None else "")
    set_quietly(box, lowest - 1 if value is None else value, lowest, highest)


def _value_of(box: QSpinBox) -> int | None:
    return None if box.specialValueText() and box.value() == box.minimum() else box.value()


class AbilitiesPage(Page):
    """The step where the scores are set, by whichever method the player picks."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method = combo("How abilities are set", chosen=self._set_method)
        self.reroll = button("Roll again", self._set_method)
        self.status = label(role="strong")
        self.places: dict[str, QComboBox] = {}
        self.spins: dict[str, QSpinBox] = {}
        self._labels: dict[str, tuple[QLabel, QLabel, QLabel]] = {}
        grid = QGridLayout()
        grid.setSpacing(14)
        grid.setColumnStretch(0, 1)
        for index, ability in enumerate(self.character.abilities):
            self.places[ability.id] = combo(ability.name, chosen=partial(self._place, ability))
            self.spins[ability.id] = spin(ability.name, 1, 30, partial(self._typed, ability))
            name, bonus, total = label(role="strong"), label(role="quiet"), label(role="heading")
            self._labels[ability.id] = name, bonus, total
            total.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            words = column(name, label(ability.plain_summary, "quiet", wrap=True))
            words.setSpacing(0)
            grid.addLayout(words, index, 0)
            for widget in (self.places[ability.id], self.spins[ability.id]):
                widget.setMinimumWidth(64)
                grid.addWidget(widget, index, 1)
            grid.addWidget(bonus, index, 2)
            grid.addWidget(total, index, 3)
        self.rolled: dict[str, QSpinBox] = {}
        self.roll_buttons: dict[str, QPushButton] = {}
        self._rolls = column()
        self._rolls_card = framed(self._rolls, "card", 12)
        card = scrolling(column(framed(grid, "card", 12), self._rolls_card, STRETCH))
        self.setLayout(column(row(self.method, self.reroll, self.status, STRETCH), card, grow=card))

    def refresh(self, section: Section) -> None:
        character, rules = self.character, self.character.variant.abilities
        method, pool, scores = character.ability_method, character.ability_pool, character.build.scores
        refill(self.method, [(known.name, known.id) for known in rules.methods], method.id)
        self.method.setVisible(len(rules.methods) > 1)
        self.reroll.setVisible(bool(method.roll and character.abilities))
        self.reroll.setText("Roll again" if scores or pool else "Roll the abilities")
        restyle(self.reroll, "role", "" if scores or pool else "primary")
        show = signed if pool and min(pool) < 0 else str
        if method.costs:
            self.status.setText(f"{method.budget - method.points_spent(scores)} of {method.budget} points left")
        elif method.roll and method.roll.in_order:
            self.status.setText(
                f"{method.roll.dice}d{method.roll.sides} for each, in order. Or type in your own rolls."
            )
        else:
            self.status.setText(f"Place {', '.join(map(show, pool))}, one each." if pool else "")
        key = ranked_abilities(character)[:1] if character.class_levels else []
        lowest, highest = method.limits
        for ability in character.abilities:
            own, stat = scores.get(ability.id), character.variant.ability_stat(ability)
            values = sorted({*(pool or ()), *([] if own is None else [own])}, reverse=True)
            refill(self.places[ability.id], [("–", None), *((show(value), value) for value in values)], own)
            if method.costs:
                set_quietly(self.spins[ability.id], lowest if own is None else own, lowest, highest)
            else:
                _show_or_dash(self.spins[ability.id], own, lowest, highest)
            self.places[ability.id].setVisible(pool is not None)
            self.spins[ability.id].setVisible(pool is None)
            name, bonus, total = self._labels[ability.id]
            parts, final = character.stats.explain(stat), character.stats.get(stat)
            extra = final - (rules.unset if own is None else own)
            name.setText(f"{ability.name}  ·  best for your class" if ability.id in key else ability.name)
            bonus.setText(f"{signed(extra)} bonus" if extra else "")
            total.setText(self._total(ability))
            for widget in (bonus, total):
                widget.setToolTip(tip(explained(parts)))
        self._show_rolls()

    def _total(self, ability: Entry) -> str:
        character = self.character
        own, checked = character.variant.ability_stat(ability), ability_number(character, ability)
        value = character.stats.get(checked)
        number = str(value) if character.variant.dice.under or checked != stat_name(ability.id) else signed(value)
        return number if own == checked else f"{character.stats.get(own)}  ({number})"

    def _show_rolls(self) -> None:
        rolls = self.character.first_rolls
        if list(self.rolled) != [roll.stat for roll in rolls]:
            empty(self._rolls)
            self.rolled, self.roll_buttons = {}, {}
            for roll in rolls:
                box = self.rolled[roll.stat] = spin(roll.name, 0, 1, partial(self._type_roll, roll.stat))
                box.setMinimumWidth(64)
                self.roll_buttons[roll.stat] = button("Roll", partial(self._roll, roll.stat), name=f"Roll {roll.name}")
                self._rolls.addLayout(row(label(roll.name, "strong"), STRETCH, self.roll_buttons[roll.stat], box))
        for roll in rolls:
            _show_or_dash(self.rolled[roll.stat], roll.total, roll.dice.lowest, roll.dice.highest)
            self.roll_buttons[roll.stat].setText(f"Roll {roll.dice}")
            restyle(self.roll_buttons[roll.stat], "role", "primary" if roll.total is None else "")
        self._rolls_card.setVisible(bool(rolls))

    def _roll(self, stat: str) -> None:
        rolls = [roll for roll in self.character.first_rolls if roll.stat == stat]
        self.document.edit(f"Roll {rolls[0].name}", editing.roll_first(self.character.build, rolls, self.document.rng))

    def _type_roll(self, stat: str, _: int) -> None:
        self.document.edit("Type in a roll", self.character.build.with_rolled(stat, _value_of(self.rolled[stat])))

    def _typed(self, ability: Entry, _: int) -> None:
        self._set(ability, _value_of(self.spins[ability.id]))

    def _set_method(self) -> None:
        self.document.edit(
            self.method.currentText(), editing.set_method(self.character, self.method.currentData(), self.document.rng)
        )

    def _place(self, ability: Entry) -> None:
        self._set(ability, self.places[ability.id].currentData())

    def _set(self, ability: Entry, value: int | None) -> None:
        self.document.edit(f"Set {ability.name}", editing.place_score(self.character, ability.id, value))
