"""Exact odds for each attack and check, a chart that compares them, and dice to roll."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from textwrap import fill

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nimblebuilder.advice.compare import attack_text
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page, explained
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.play.dice_tray import DiceTray
from nimblebuilder.gui.play.stacks import HelpBox, stack_choices
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import Elided, button, combo, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.model.words import Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.notation.text import listed
from nimblebuilder.play.dice.checks import all_checks, band_odds, bands, chance_under, net_stacks
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.dice.rolls import make_check, roll_use
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import signed

MAX_BARS = 10
_SHADES = (255, 160, 85, 50, 35, 25)


def axis_ticks(tallest: float) -> list[int]:
    """Up to five round numbers, from 0 to at least the tallest bar."""
    step = next(step for power in count() for first in (1, 2, 5) if 4 * (step := first * 10**power) >= tallest)
    return [number * step for number in range(max(1, math.ceil(tallest / step)) + 1)]


class Chart(QWidget):
    """A group of bars for each attack, one bar for each target."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart of mean damage")
        self.setMinimumHeight(130)
        self.setMaximumHeight(170)
        self.series: Sequence[str] = ()
        self.groups: list[tuple[str, list[float]]] = []

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, line = QPainter(self), self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shades = [theme.color("accent") for _ in self.series]
        painter.setPen(theme.color("quiet"))
        painter.drawText(0, line - 4, caption := "Mean damage against")
        x = self.fontMetrics().horizontalAdvance(caption) + 12
        for name, shade, alpha in zip(self.series, shades, _SHADES, strict=False):
            shade.setAlpha(alpha)
            painter.fillRect(QRectF(x, line / 2 - 5, 10, 10), shade)
            painter.drawText(x + 14, line - 4, name)
            x += self.fontMetrics().horizontalAdvance(name) + 28
        top, floor = line * 3 // 2 + 4, self.height() - line - 2
        ticks = axis_ticks(max((value for _, values in self.groups for value in values), default=0))
        tallest, left = ticks[-1], self.fontMetrics().horizontalAdvance(str(ticks[-1])) + 8
        for tick in ticks:
            y = round(floor - (floor - top) * tick / tallest)
            painter.setPen(theme.color("quiet"))
            painter.drawText(QRectF(0, y - line / 2, left - 6, line), Qt.AlignmentFlag.AlignRight, str(tick))
            painter.fillRect(left, y, self.width(), 1, theme.color("line"))
        painter.translate(left, 0)
        pitch = min(130, (self.width() - left) / max(1, len(self.groups)))
        for index, (name, values) in enumerate(self.groups):
            width = pitch * 0.7 / max(1, len(values))
            for place, (value, shade) in enumerate(zip(values, shades, strict=True)):
                height = (floor - top) * value / tallest
                painter.fillRect(
                    QRectF(index * pitch + pitch * 0.15 + place * width, floor - height, width - 1, height), shade
                )
            painter.setPen(theme.color("text"))
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(pitch) - 4)
            painter.drawText(QRectF(index * pitch, floor + 2, pitch, line), Qt.AlignmentFlag.AlignCenter, short)


class _RollingPage(Page):
    """What both pages share: advantage, a button to roll, and the tray."""

    def __init__(self, document: Document, name: str, widths: list[int]) -> None:
        super().__init__(document)
        self.stacks = combo("Advantage", chosen=self._list)
        self.model = TableModel(self, [""] * len(widths))
        self.view = table_view(name, self.model, widths)
        self.view.activated.connect(self._roll_current)
        self.roll = button("Roll", self._roll_current, "primary")
        self.tray = DiceTray()
        self.setFocusProxy(self.view)

    @property
    def character(self) -> Character:
        return self.document.played

    def offer_stacks(self, most: int) -> None:
        rushed = " (or rushed)" if most > 1 and self.character.budget else ""
        choices = [(name + (rushed if stacks < 0 else ""), stacks) for name, stacks in stack_choices(most)]
        refill(self.stacks, choices, self.stacks.currentData())

    def _roll_current(self) -> None:
        if self.model.rows:
            self._roll(self.model.rows[max(0, self.view.currentIndex().row())])

    def _list(self) -> None:
        raise NotImplementedError

    def _roll(self, line: TableRow) -> None:
        raise NotImplementedError


class OddsPage(_RollingPage):
    """The odds of each attack."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Attacks", [0, 13, 6, 6, 7, 7, 7])
        self.chart, self.about = Chart(), Elided("quiet")
        top = row(self.stacks, self.about, self.roll, grow=self.about)
        self.setLayout(column(top, self.view, self.chart, self.tray, grow=self.view))

    def refresh(self, section: Section) -> None:
        self.offer_stacks(3 if self.character.stats.get(Stat.PRIMARY_DIE) else 1)
        on = listed([effect.name for effect in self.character.switched_on])
        self.about.setText(f"Exact odds for one attack, with {on}." if on else "Exact odds for one attack.")
        self._list()

    def _list(self) -> None:
        character, lines = self.character, []
        names = [target.name for target in character.targets]
        if not names and not character.rolls_to_hit:
            names = ["Mean"]
        self.chart.series, self.chart.groups = names, []
        for use in dict.fromkeys([*character.attacks, *(use for use in character.uses if use.damage or use.heal)]):
            figures = [TableCell("–", color="quiet")] * (2 + len(names))
            if Tag.ATTACK_ROLL in use.tags:
                try:
                    odds = attack_odds(character, use, self.stacks.currentData())
                except DiceError as error:
                    figures[0] = TableCell("–", str(error))
                else:
                    means = [float(mean) for mean in odds.mean.values()]
                    against = "" if use.to_hit is None or not names else f"Against {names[len(names) // 2]}."
                    figures = [
                        TableCell(f"{float(odds.miss):.1%}", against),
                        TableCell(f"{float(odds.crit):.1%}"),
                        *(TableCell(f"{mean:.2f}") for mean in means),
                    ]
                    self.chart.groups.append((use.name, means))
            dice = attack_text(use) if use.damage or not use.heal else f"heals {use.heal}"
            lines.append(
                TableRow(
                    use,
                    [TableCell(use.name, bold=True), TableCell(dice, explained(use.explain(UseStat.DAMAGE))), *figures],
                )
            )
        del self.chart.groups[MAX_BARS:]
        self.model.show(lines, ["Attack", "Dice", "Miss", "Crit", *names])
        always_hits = not character.rolls_to_hit and not character.stats.get(Stat.PRIMARY_DIE)
        for index in (2, 3):
            self.view.setColumnHidden(index, always_hits)
        self.stacks.setVisible(not always_hits)
        self.chart.setVisible(bool(character.targets))
        self.chart.update()
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)

    def _roll(self, line: TableRow) -> None:
        self.tray.show_rolls(
            line.subject.name, roll_use(self.character, line.subject, self.stacks.currentData(), self.document.roller)
        )


class ChecksPage(_RollingPage):
    """The odds of each check and save."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Checks", [0, 7])
        self.extra = HelpBox("What helps", self._list)
        self.setLayout(column(row(self.stacks, self.extra, STRETCH, self.roll), self.view, self.tray, grow=self.view))

    def refresh(self, section: Section) -> None:
        self.offer_stacks(1)
        self.extra.offer(self.character)
        self._list()

    def _list(self) -> None:
        character, stacks, under = self.character, self.stacks.currentData(), self.character.variant.dice.under
        rows = []
        for check in all_checks(character):
            context, name, stat = check.roll_context(character), check.name, check.stat
            added, net = context.added_to(UseStat.ROLL_BONUS), net_stacks(context, stacks)
            number = character.stats.get(stat) + added.flat + self.extra.added
            rerolls_ones = bool(context.find(UseStat.REROLLS_ONES))
            chances = (
                [chance_under(character, number, net)]
                if under
                else band_odds(character, number, net, Dice(added.groups, less=added.less), rerolls_ones).values()
            )
            cells = [
                TableCell(name, bold=True),
                TableCell(str(number) if under else signed(number), explained(character.stats.explain(stat))),
                *(TableCell(f"{float(chance):.2%}".replace(".00", "")) for chance in chances),
            ]
            rows.append(TableRow(check, cells))
        heads = ["Up to", "Success"] if under else ["Bonus", *(fill(band.label, 10) for band in bands(character))]
        self.model.show(rows, ["Check", *heads])
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)

    def _roll(self, line: TableRow) -> None:
        roll = make_check(
            self.character, line.subject, self.stacks.currentData(), self.document.roller, self.extra.added
        )
        self.tray.show_rolls(line.subject.name, [replace(roll, label="Total")])
