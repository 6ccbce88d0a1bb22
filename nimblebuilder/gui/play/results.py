"""What just happened, what it calls for next, and the log of all before it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nimblebuilder.gui.play import acting, asking
from nimblebuilder.gui.play.controller import PlayController, Step
from nimblebuilder.gui.play.roll_row import RollRow
from nimblebuilder.gui.widgets.answers import Answers, Choices
from nimblebuilder.gui.widgets.controls import label, named, restyle
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, is_cramped, scrolling_down
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.units import in_units
from nimblebuilder.play import following, health, using
from nimblebuilder.play.dice.rolls import Purpose
from nimblebuilder.play.session import LogEntry, PlaySession

WIDTH, CRAMPED_WIDTH = 330, 280
MAX_ROWS, MAX_LOGGED = 12, 60


_READY = LogEntry(
    "Ready to play", ("Click an attack, a spell or a feature to use it. Click your hit points to take damage or heal.",)
)


class Results(QWidget):
    """The side of the Play view that shows each step's rolls, and asks what follows from them."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self.setFixedWidth(CRAMPED_WIDTH if is_cramped() else WIDTH)
        self._controller = controller
        self._logged: tuple[LogEntry, ...] | None = None
        self.question, self.answers = label(role="strong", wrap=True), Answers()
        self.prompt = framed(column(self.question, self.answers), "banner", 10)
        self.title = label(role="heading", wrap=True)
        self.lines = label(wrap=True)
        self.summary = label(role="quiet", wrap=True)
        self.rows: list[RollRow] = []
        self._rows, self.next = column(), Answers()
        card = framed(column(self.title, self._rows, self.next, self.lines, self.summary, STRETCH), "page", 10)
        area = scrolling_down(card)
        self.log = named(QPlainTextEdit(readOnly=True, placeholderText="The log"), "The log", role="log")
        layout = column()
        layout.addWidget(framed(column(area), "card", 3), 4)
        layout.addWidget(self.prompt)  # below the rolls, so that they stay where they are
        layout.addWidget(self.log, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        session = self._controller.session
        question, answers = self._due(session)
        self.question.setText(question)
        restyle(self.question, "role", "error" if self._controller.refusal else "strong")
        self.answers.offer(answers)
        self.prompt.setVisible(bool(question))
        if session.log is not self._logged:
            self._logged = session.log
            self._show_note(following.latest(session) or _READY)
            self.log.setPlainText("\n".join(map(_logged, reversed(session.log[-MAX_LOGGED:]))))
        self.next.offer(self._following(session))

    def _show_note(self, note: LogEntry) -> None:
        self.title.setText(note.title)
        self.lines.setText("\n".join(note.lines))
        self.lines.setVisible(bool(note.lines))
        self.summary.setText(note.use.summary[:600] if note.use else "")
        rolls = note.rolls[:MAX_ROWS]
        while len(self.rows) < len(rolls):
            self.rows.append(RollRow())
            self._rows.addWidget(self.rows[-1])
        for index, each in enumerate(self.rows):
            if index < len(rolls):
                each.show_roll(rolls[index], ruled=index > 0 and rolls[index].purpose == Purpose.TO_HIT)
            each.setVisible(index < len(rolls))

    def _due(self, session: PlaySession) -> tuple[str, Choices]:
        """What the player should settle next, such as a concentration save, and a button for each answer."""
        controller, dying = self._controller, session.character.dying
        if refusal := controller.refusal:
            anyway: Choices = {"Do it anyway": controller.overrule} if refusal.anyway else {}
            return f"{refusal.name} is refused. {refusal.reason}", {**anyway, "OK": controller.dismiss}
        if session.save_due:
            name, settle = "Concentration save", health.settle_concentration
            spell = session.concentration.name if session.concentration else "your spell"
            return f"{name}, DC {session.save_due}, to keep {spell}.", {
                "Roll it": partial(
                    controller.do,
                    name,
                    lambda now: health.roll_to_concentrate(now, controller.stacks, controller.roller),
                ),
                "I passed": partial(controller.do, name, partial(settle, passed=True)),
                "I failed": partial(controller.do, name, partial(settle, passed=False)),
            }
        if dying and health.is_dying(session):
            steps: dict[str, Step] = {
                "Roll it": lambda now: health.roll_to_live(now, controller.stacks, controller.roller),
                "I passed": partial(health.settle_dying, passed=True),
                "I failed": partial(health.settle_dying, passed=False),
            }
            when = "On each of your turns" if dying.passes > 1 else "Now"
            return f"You are at 0 hit points. {when}: {dying.name}, at {dying.dc} or more.", {
                text: partial(
                    controller.do, dying.name, partial(using.while_dying, step=step, roller=controller.roller)
                )
                for text, step in steps.items()
            }
        if session.scar_due and not session.hp:
            return health.standing(session), {"Write the scar…": partial(asking.scar, self, controller)}
        if healing := following.healing_rolled(session):
            heal = partial(controller.do, "Heal", partial(health.heal, amount=healing))
            return "Is the healing for you?", {f"Heal me {healing}": heal}
        return (
            health.standing(session)
            if dying and session.max_hp and (health.is_dead(session) or not dying.scars)
            else ""
        ), {}

    def _following(self, session: PlaySession) -> Choices:
        controller, found = self._controller, Choices()
        for addition in following.additions(session):
            step = partial(following.add_to_hit, addition=addition, roller=controller.roller)
            found[f"+ {addition.name} {addition.dice}"] = partial(controller.do, addition.name, step)
        if following.last_hit(session):
            for use in using.usable(session.character):
                if Tag.AFTER_HIT in use.tags and not using.plan(session, use).step.refused:
                    found[f"+ {use.name}"] = partial(acting.take_or_choose, self, controller, use)
        return found


def _logged(note: LogEntry) -> str:
    return in_units(" ".join([f"• {note.title}.", *note.in_words]))
