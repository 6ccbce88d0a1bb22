"""How the character stands: hit points, defenses, what is on, and everything that is counted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QToolTip

from nimblebuilder.advice.hints import level_due
from nimblebuilder.editing import purse
from nimblebuilder.gui.documents.page import explained
from nimblebuilder.gui.play import asking
from nimblebuilder.gui.play.board import roll_check
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.gauges import HitPoints, NumberTile
from nimblebuilder.gui.play.tally import Count, Tallies
from nimblebuilder.gui.widgets.controls import button, label, literal, tip
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, is_cramped, row
from nimblebuilder.model.creature import WALK
from nimblebuilder.model.play import Track
from nimblebuilder.model.words import FIRES, Area, Stat
from nimblebuilder.play import counting, effects
from nimblebuilder.play.dice import checks
from nimblebuilder.play.session import PlayCache, PlaySession
from nimblebuilder.sheet.content.blocks import signed
from nimblebuilder.sheet.content.printed import plain_figure

MAX_FIGURES = 4
WIDTH, CRAMPED_WIDTH = 312, 270


class Vitals(QScrollArea):
    """The side of the Play view that shows how the character stands."""

    hp_wanted = Signal()
    effects_wanted = Signal()

    def __init__(self, controller: PlayController) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(CRAMPED_WIDTH if is_cramped() else WIDTH)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._controller = controller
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
        self.coins = button("", partial(asking.coins, self, controller), name="Coins")
        self.experience = button("", partial(asking.experience, self, controller), name="Experience")
        self.scars = label(role="quiet", wrap=True)
        self.movement = label(role="quiet", wrap=True)
        figures = row(*self.figures)
        figures.setSpacing(4)
        self.setWidget(
            framed(column(self.hp, self.dying, figures, self.movement, self._chips, self.counts, self.scars, STRETCH))
        )

    def refresh(self) -> None:
        session = self._controller.session
        character, state = session.character, session.state
        self.hp.show_values(session.hp, session.max_hp, state.temp_hp)
        self.hp.setVisible(character.stats.find(Stat.HP) is not None)
        tracks = {row.tracks: row.label for row in character.shown if row.tracks}
        if session.cache is not self._for:
            self._for = session.cache
            self._show_figures(session)
            block = character.shape.block if character.shape else None
            self.movement.setText(f"Moves {block.movement}" if block else "")
            self.movement.setVisible(bool(block and block.speeds.keys() - {WALK}))
            coins = purse.amounts(character)
            self.coins.setText(literal(" · ".join([*coins[:2], *(["…"] if coins[2:] else [])]) or "No coins"))
            self.coins.setToolTip(tip(", ".join(coins)))
            self.coins.setVisible(bool(character.variant.coins) and not session.owner)
        self._show_chips(session)
        self.dying.show_counts(self._dying(session))
        self.counts.show_counts([*self._pools(session), *self._ammunition(session), *self._marks(session, tracks)])
        due = level_due(character, state.experience)
        self.experience.setText(f"{state.experience:,} XP" + f" · level {due} is due" * bool(due))
        self.experience.setAccessibleDescription(self.experience.text())
        self.experience.setVisible(Track.EXPERIENCE in tracks and not session.owner)
        self.scars.setText("\n".join(f"Scar: {scar}" for scar in state.scars))
        self.scars.setVisible(bool(state.scars))

    def _show_figures(self, session: PlaySession) -> None:
        character, stats = session.character, session.character.stats
        rows = [row for row in character.shown if row.panel == Area.VITALS and row.style in ("number", "signed")]
        wanted = [row for row in rows if row.stat in character.variant.headline or row.stat.startswith(Stat.INITIATIVE)]
        wanted = wanted[:MAX_FIGURES]
        self._stats, on = [row.stat for row in wanted], character.switched_on
        for figure, shown in zip(self.figures, wanted, strict=False):
            value, parts = stats.get(shown.stat), stats.explain(shown.stat)
            changed = bool(on) and not session.owner and value != self._usual(shown.stat)
            figure.show_figure(
                stats.label(shown.stat),
                signed(value) if shown.style == "signed" else plain_figure(shown.stat, value),
                changed,
            )
            figure.setToolTip(tip(f"{figure.accessibleName()} = {explained(parts)}"))
        for index, figure in enumerate(self.figures):
            figure.setVisible(index < len(wanted))

    def _usual(self, stat: str) -> int:
        return self._controller.document.usual.stats.get(stat)

    def _figure_clicked(self, index: int) -> None:
        figure, rolled = self.figures[index], checks.initiative_checks(self._controller.session.character)
        if check := next((check for check in rolled if check.stat == self._stats[index]), None):
            roll_check(self._controller, check)
        else:
            QToolTip.showText(figure.mapToGlobal(figure.rect().bottomLeft()), figure.toolTip(), figure)

    def _show_chips(self, session: PlaySession) -> None:
        shown = {each.key: each for each in effects.ongoing_now(session)}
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
        self._controller.do(self.chips[key].accessibleName(), partial(effects.end, key=key))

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
            self._controller.do(name, bound, partial(bound, overrule=True) if can_overrule else None)

        return Count(key, name, value, size, set_to, note, color)

    def _dying(self, session: PlaySession) -> list[Count]:
        dying, state = session.character.dying, session.state
        if not dying or dying.passes < 2 or (session.hp and not state.failures):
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

    def _pools(self, session: PlaySession) -> list[Count]:
        found = []
        for pool in session.pools():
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
                    session.left(pool),
                    pool.size,
                    partial(counting.set_left, pool=pool),
                    note,
                    can_overrule=True,
                )
            )
        return found

    def _ammunition(self, session: PlaySession) -> list[Count]:
        items = session.character.items
        fired = {tag.removeprefix(FIRES) for item in items for tag in item.entry.tags if tag.startswith(FIRES)}
        return [
            self._count(
                item.entry.key, item.entry.name, item.quantity, None, partial(counting.set_quantity, entry=item.entry)
            )
            for item in items
            if not fired.isdisjoint(item.entry.tags)
        ]

    def _marks(self, session: PlaySession, tracks: dict[str, str]) -> list[Count]:
        found, state = [], session.state
        for track, name in tracks.items():
            if track == Track.INSPIRATION:
                found.append(self._count(track, name, state.inspiration, 1, counting.set_inspiration, color="good"))
            elif track not in tuple(Track) and (effect := session.character.entry(track)) and effect.switch.levels:
                step = partial(counting.set_level, effect=effect)
                found.append(
                    self._count(track, name, state.level_of(effect.key), effect.switch.levels, step, color="bad")
                )
        return found
