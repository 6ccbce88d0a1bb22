"""Ability scores: place an array or rolls, buy points, or type them in."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QSpinBox

from nimblebuilder import editing
from nimblebuilder.advice.fill import ranked_abilities
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page, explained
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.widgets.controls import button, combo, label, refill, set_quietly, spin, tip
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row, scrolling
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.facts import ability_stat
from nimblebuilder.rules.legality import ability_method, ability_pool, points_spent
from nimblebuilder.sheet.blocks import signed


class AbilitiesPage(Page):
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
        for index, ability in enumerate(self.character.state.abilities):
            self.places[ability.id] = combo(ability.name, chosen=partial(self._place, ability))
            self.spins[ability.id] = spin(ability.name, 1, 30, partial(self._set, ability))
            name, bonus, total = self._labels[ability.id] = (
                label(role="strong"),
                label(role="quiet"),
                label(role="heading"),
            )
            total.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            words = column(name, label(ability.plain_summary, "quiet", wrap=True))
            words.setSpacing(0)
            grid.addLayout(words, index, 0)
            for widget in (self.places[ability.id], self.spins[ability.id]):
                widget.setMinimumWidth(64)
                grid.addWidget(widget, index, 1)
            grid.addWidget(bonus, index, 2)
            grid.addWidget(total, index, 3)
        card = scrolling(column(framed(grid, "card", 12), STRETCH))
        self.setLayout(column(row(self.method, self.reroll, self.status, STRETCH), card, grow=card))

    def refresh(self, section: Section) -> None:
        character, state = self.character, self.character.state
        method, pool, scores = ability_method(state), ability_pool(state), character.build.scores
        methods = character.variant.get("abilities", {}).get("methods", [])
        refill(self.method, [(known["name"], known["id"]) for known in methods], method["id"])
        self.method.setVisible(len(methods) > 1)
        self.reroll.setVisible("roll" in method)
        show = signed if pool and min(pool) < 0 else str
        if "costs" in method:
            self.status.setText(f"{method['budget'] - points_spent(method, scores)} of {method['budget']} points left")
        else:
            self.status.setText(f"Place {', '.join(map(show, pool))}, one each." if pool else "")
        key = ranked_abilities(character)[:1] if state.class_levels else []
        allowed = [*map(int, method.get("costs", ()))] or [method.get("min", -99), method.get("max", 99)]
        for ability in state.abilities:
            own, stat = scores.get(ability.id), ability_stat(character.variant, ability)
            values = sorted({*(pool or ()), *([] if own is None else [own])}, reverse=True)
            refill(self.places[ability.id], [("–", None), *((show(value), value) for value in values)], own)
            set_quietly(self.spins[ability.id], min(allowed) if own is None else own, min(allowed), max(allowed))
            self.places[ability.id].setVisible(pool is not None)
            self.spins[ability.id].setVisible(pool is None)
            name, bonus, total = self._labels[ability.id]
            parts, final = character.stats.explain(stat), character.stats.get(stat)
            extra = final - (character.variant.get("abilities").get("unset", 0) if own is None else own)
            modifier = signed(character.stats.get(stat_name(ability.id)))
            name.setText(ability.name + "  ·  best for your class" * (ability.id in key))
            bonus.setText(f"{signed(extra)} bonus" if extra else "")
            total.setText(modifier if stat == stat_name(ability.id) else f"{final}  ({modifier})")
            for widget in (bonus, total):
                widget.setToolTip(tip(explained(parts)))

    def _set_method(self) -> None:
        self.document.edit(
            self.method.currentText(), editing.set_method(self.character, self.method.currentData(), self.document.rng)
        )

    def _place(self, ability: Entry) -> None:
        self._set(ability, self.places[ability.id].currentData())

    def _set(self, ability: Entry, value: int | None) -> None:
        self.document.edit(f"Set {ability.name}", editing.place_score(self.character, ability.id, value))
