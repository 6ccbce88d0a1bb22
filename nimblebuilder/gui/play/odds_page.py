"""Exact odds for each attack and check, a chart that compares them, and dice to roll."""

from __future__ import annotations

from collections.abc import Sequence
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
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, combo, label, refill
from nimblebuilder.gui.widgets.layout import STRETCH, column, row
from nimblebuilder.notation.dice import DiceError
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.play.odds import attack_odds, band_odds, bands, check_extras, targets
from nimblebuilder.play.rolls import roll_check, roll_use
from nimblebuilder.sheet.blocks import signed

MAX_BARS = 10
_SHADES = (255, 160, 85, 50, 35, 25)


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
        top, floor = line + 6, self.height() - line - 2
        tallest = max((value for _, values in self.groups for value in values), default=0) or 1
        pitch = min(130, self.width() / max(1, len(self.groups)))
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
        painter.setPen(theme.color("line"))
        painter.drawLine(0, floor, self.width(), floor)


class _RollingPage(Page):
    def __init__(self, document: Document, name: str, widths: list[int]) -> None:
        super().__init__(document)
        self.stacks = combo("Advantage", chosen=self._list)
        self.model = TableModel([""] * len(widths))
        self.view = table_view(name, self.model, widths)
        self.view.activated.connect(self._roll_current)
        self.roll = button("Roll", self._roll_current, "primary")
        self.tray = DiceTray()
        self.setFocusProxy(self.view)

    def offer_stacks(self, most: int) -> None:
        def name(stacks: int) -> str:
            times = f" ×{abs(stacks)}" if abs(stacks) > 1 else ""
            rushed = " (or rushed)" if most > 1 and self.character.budget else ""
            return (
                "No advantage" if not stacks else f"Advantage{times}" if stacks > 0 else f"Disadvantage{times}{rushed}"
            )

        refill(
            self.stacks,
            [(name(n), n) for n in sorted(range(-most, most + 1), key=lambda n: (n < 0, abs(n)))],
            self.stacks.currentData(),
        )

    def roller(self, sides: int) -> int:
        return self.document.rng.randint(1, sides)

    def _roll_current(self) -> None:
        if self.model.rows:
            self._roll(self.model.rows[max(0, self.view.currentIndex().row())])

    def _list(self) -> None:
        raise NotImplementedError

    def _roll(self, line: TableRow) -> None:
        raise NotImplementedError


class OddsPage(_RollingPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Attacks", [0, 13, 6, 6, 7, 7, 7])
        self.chart = Chart()
        top = row(self.stacks, label("Exact odds for one swing, beam or ray.", "quiet"), STRETCH, self.roll)
        self.setLayout(column(top, self.view, self.chart, self.tray, grow=self.view))

    def refresh(self, section: Section) -> None:
        self.offer_stacks(3 if self.character.stats.get("primary_die") else 1)
        self._list()

    def _list(self) -> None:
        character, lines = self.character, []
        names = [target["name"] for target in targets(character)]
        self.chart.series, self.chart.groups = names, []
        for use in dict.fromkeys([*character.attacks, *(use for use in character.uses if use.damage or use.heal)]):
            figures = [TableCell("–", color="quiet")] * (2 + len(names))
            if "attack-roll" in use.tags:
                try:
                    odds = attack_odds(character, use, self.stacks.currentData())
                except DiceError as error:
                    figures[0] = TableCell("–", str(error))
                else:
                    means = [float(mean) for mean in odds.mean.values()]
                    against = "" if use.rolls_primary_die or not names else f"Against {names[len(names) // 2]}."
                    figures = [
                        TableCell(f"{float(odds.miss):.1%}", against),
                        TableCell(f"{float(odds.crit):.1%}"),
                        *(TableCell(f"{mean:.2f}") for mean in means),
                    ]
                    self.chart.groups.append((use.name, means))
            dice = attack_text(use) if use.damage or not use.heal else f"heals {use.heal}"
            lines.append(
                TableRow(
                    use, [TableCell(use.name, bold=True), TableCell(dice, explained(use.explain("damage"))), *figures]
                )
            )
        del self.chart.groups[MAX_BARS:]
        self.model.show(lines, ["Attack", "Dice", "Miss", "Crit", *names])
        self.chart.update()
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)

    def _roll(self, line: TableRow) -> None:
        self.tray.show_rolls(line.subject.name, roll_use(line.subject, self.stacks.currentData(), self.roller))


class ChecksPage(_RollingPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Checks", [0, 7])
        self.extra = combo("What helps", chosen=self._list)
        self.setLayout(column(row(self.stacks, self.extra, STRETCH, self.roll), self.view, self.tray, grow=self.view))

    def refresh(self, section: Section) -> None:
        self.offer_stacks(1)
        extras = check_extras(self.character)
        ways = [("Nothing helps", "0"), *((f"{name} helps", f"{add} {name}") for name, add in extras)]
        ways += [
            (" and ".join(name for name, _ in extras).capitalize() + " help", str(sum(add for _, add in extras)))
        ] * (len(extras) > 1)
        refill(self.extra, ways, self.extra.currentData())
        self.extra.setVisible(bool(extras))
        self._list()

    def _list(self) -> None:
        character, stats = self.character, self.character.stats
        abilities = {stat_name(ability.id): ability.name for ability in character.state.abilities}
        checks = {
            f"check_{stat}" if f"check_{stat}" in character.numbers else stat: f"{name} check"
            for stat, name in abilities.items()
        }
        checks |= {
            name: stats.label(name) for name in character.numbers if name.startswith(("initiative", "save_", "skill_"))
        }
        lines = []
        for stat, name in checks.items():
            bonus = stats.get(stat) + int(self.extra.currentData().split()[0])
            chances = [
                TableCell(f"{float(chance):.2%}".replace(".00", ""))
                for chance in band_odds(character, bonus, self.stacks.currentData()).values()
            ]
            lines.append(
                TableRow(
                    (name, bonus),
                    [TableCell(name, bold=True), TableCell(signed(bonus), explained(stats.explain(stat))), *chances],
                )
            )
        self.model.show(lines, ["Check", "Bonus", *(fill(band.label, 10) for band in bands(character))])
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)

    def _roll(self, line: TableRow) -> None:
        name, bonus = line.subject
        self.tray.show_rolls(name, [roll_check(self.character, "Total", bonus, self.stacks.currentData(), self.roller)])
