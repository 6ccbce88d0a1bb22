"""How the character stands: hit points, defenses, what is on, and everything that is counted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QToolTip

from nimblebuilder.gui.documents.page import explained
from nimblebuilder.gui.play import asking
from nimblebuilder.gui.play.board import roll_check
from nimblebuilder.gui.play.gauges import HitPoints, NumberTile
from nimblebuilder.gui.play.session import Session
from nimblebuilder.gui.play.tally import Count, Tallies
from nimblebuilder.gui.widgets.controls import button, label, literal, tip
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, row
from nimblebuilder.model.creature import WALK
from nimblebuilder.model.play import Track
from nimblebuilder.model.words import FIRES, Area, Stat
from nimblebuilder.play import counting, effects
from nimblebuilder.play.dice import checks
from nimblebuilder.play.session import PlayCache, PlaySession
from nimblebuilder.sheet.content.blocks import signed

MAX_FIGURES = 4
WIDTH = 312


class Vitals(QScrollArea):
    """The side of the Play view that shows how the character stands."""

    hp_wanted = Signal()
    effects_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(WIDTH)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._for: PlayCache | None = None
        self._stats: list[str] = []
        self.hp = HitPoints()
        self.hp.setToolTip("Click to take damage or heal.")
        self.hp.clicked.connect(self.hp_wanted)
        self.figures = [NumberTile() for _ in range(MAX_FIGURES)]
        for index, figure in enumerate(self.figures):
            figure.clicked.connect(partial(self._figure_clicked, index))
        self.chips: dict[str, QPushButton] = {}
        self.add_effect = button(
            "+ Effect or condition", self.effects_wanted.emit, "small", "Add an effect or condition"
        )
        self._chips = Flow(self.add_effect)
        self.dying, self.counts = Tallies(), Tallies()
        # These two stand in the head of the view, where a long list of counts cannot push them out of sight.
        self.coins = button("", partial(asking.coins, self, session), name="Coins")
        self.experience = button("", partial(asking.experience, self, session), name="Experience")
        self.scars = label(role="quiet", wrap=True)
        self.movement = label(role="quiet", wrap=True)
        figures = row(*self.figures)
        figures.setSpacing(4)
        self.setWidget(
            framed(column(self.hp, self.dying, figures, self.movement, self._chips, self.counts, self.scars, STRETCH))
        )

    def refresh(self) -> None:
        table = self._session.table
        character, state = table.character, table.state
        self.hp.show_values(table.hp, table.max_hp, state.temp_hp)
        self.hp.setVisible(character.stats.find(Stat.HP) is not None)
        tracks = {row.tracks: row.label for row in character.shown if row.tracks}
        if table.player is not self._for:
            self._for = table.player
            self._show_figures(table)
            block = character.shape.block if character.shape else None
            self.movement.setText(f"Moves {block.movement}" if block else "")
            self.movement.setVisible(bool(block and block.speeds.keys() - {WALK}))
            coins = [f"{amount:,} {coin}" for coin in character.variant.coins if (amount := character.stats.get(coin))]
            self.coins.setText(literal(" · ".join([*coins[:2], *(["…"] if coins[2:] else [])]) or "No coins"))
            self.coins.setToolTip(tip(", ".join(coins)))
            self.coins.setVisible(bool(character.variant.coins) and not table.owner)
        self._show_chips(table)
        self.dying.show_counts(self._dying(table))
        self.counts.show_counts([*self._pools(table), *self._ammunition(table), *self._marks(table, tracks)])
        self.experience.setText(f"{state.experience:,} XP")
        self.experience.setVisible(Track.EXPERIENCE in tracks and not table.owner)
        self.scars.setText("\n".join(f"Scar: {scar}" for scar in state.scars))
        self.scars.setVisible(bool(state.scars))

    def _show_figures(self, table: PlaySession) -> None:
        character, stats = table.character, table.character.stats
        rows = [row for row in character.shown if row.panel == Area.VITALS and row.style in ("number", "signed")]
        wanted = [row for row in rows if row.stat in character.variant.headline or row.stat.startswith(Stat.INITIATIVE)]
        wanted = wanted[:MAX_FIGURES]
        self._stats, on = [row.stat for row in wanted], character.switched_on
        for figure, shown in zip(self.figures, wanted, strict=False):
            value, parts = stats.get(shown.stat), stats.explain(shown.stat)
            changed = bool(on) and not table.owner and value != self._usual(shown.stat)
            figure.show_figure(
                stats.label(shown.stat), signed(value) if shown.style == "signed" else str(value), changed
            )
            figure.setToolTip(tip(f"{figure.accessibleName()} = {explained(parts)}"))
        for index, figure in enumerate(self.figures):
            figure.setVisible(index < len(wanted))

    def _usual(self, stat: str) -> int:
        return self._session.document.usual.stats.get(stat)

    def _figure_clicked(self, index: int) -> None:
        figure, rolled = self.figures[index], checks.initiative_checks(self._session.table.character)
        if check := next((check for check in rolled if check.stat == self._stats[index]), None):
            roll_check(self._session, check)
        else:
            QToolTip.showText(figure.mapToGlobal(figure.rect().bottomLeft()), figure.toolTip(), figure)

    def _show_chips(self, table: PlaySession) -> None:
        shown = {each.key: each for each in effects.ongoing_now(table)}
        for key in [key for key in self.chips if key not in shown]:
            gone = self.chips.pop(key)
            gone.hide()
            gone.deleteLater()
        for key, each in shown.items():
            if key not in self.chips:
                self.chips[key] = button("", partial(self._end, key), "effect", f"End {each.name}")
                self._chips.addWidget(self.chips[key])
                self._chips.move_to_end(self.add_effect)
            words = [each.name, "conc." if each.concentrated else "", each.time_left]
            self.chips[key].setText(literal(" · ".join(filter(None, words))) + "  ×")
            self.chips[key].setToolTip(tip(f"{each.summary}\nClick to end it.".strip()))

    def _end(self, key: str) -> None:
        self._session.do(self.chips[key].accessibleName(), partial(effects.end, key=key))

    def _count(
        self,
        key: str,
        name: str,
        value: int,
        size: int | None,
        step: Callable[..., PlaySession],
        note: str = "",
        color: str = "accent",
        can_overrule: bool = False,
    ) -> Count:
        def set_to(amount: int) -> None:
            bound = partial(step, amount=amount)
            self._session.do(name, bound, partial(bound, overrule=True) if can_overrule else None)

        return Count(key, name, value, size, set_to, note, color)

    def _dying(self, table: PlaySession) -> list[Count]:
        dying, state = table.character.dying, table.state
        if not dying or dying.passes < 2 or (table.hp and not state.failures):
            return []
        return [
            self._count(
                "passes",
                f"{dying.name}s passed",
                state.passes,
                dying.passes,
                counting.set_passes,
                color="good",
            ),
            self._count(
                "failures",
                f"{dying.name}s failed",
                state.failures,
                dying.failures,
                counting.set_failures,
                color="bad",
            ),
        ]

    def _pools(self, table: PlaySession) -> list[Count]:
        found = []
        for pool in table.pools():
            per = pool.resource and pool.resource.per
            name = (
                f"{pool.name} (level {pool.level})"
                if pool.is_slots and not pool.name.startswith("Level")
                else pool.name
            )
            note = f"Comes back: {str(per).replace('-', ' ')}" if per else ""
            found.append(
                self._count(
                    pool.key,
                    name,
                    table.left(pool),
                    pool.size,
                    partial(counting.set_left, pool=pool),
                    note,
                    can_overrule=True,
                )
            )
        return found

    def _ammunition(self, table: PlaySession) -> list[Count]:
        items = table.character.items
        fired = {tag.removeprefix(FIRES) for item in items for tag in item.entry.tags if tag.startswith(FIRES)}
        return [
            self._count(
                item.entry.key, item.entry.name, item.quantity, None, partial(counting.set_quantity, entry=item.entry)
            )
            for item in items
            if not fired.isdisjoint(item.entry.tags)
        ]

    def _marks(self, table: PlaySession, tracks: dict[str, str]) -> list[Count]:
        found, state = [], table.state
        for track, name in tracks.items():
            if track == Track.INSPIRATION:
                found.append(self._count(track, name, state.inspiration, 1, counting.set_inspiration, color="good"))
            elif track not in tuple(Track) and (effect := table.character.entry(track)) and effect.switch.levels:
                step = partial(counting.set_level, effect=effect)
                found.append(
                    self._count(track, name, state.level_of(effect.key), effect.switch.levels, step, color="bad")
                )
        return found
