"""What just happened, what it calls for next, and the log of all before it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from nimblebuilder.gui.play import acting, asking
from nimblebuilder.gui.play.roll_row import RollRow
from nimblebuilder.gui.play.session import Session, Step
from nimblebuilder.gui.widgets.controls import button, label, literal, named, restyle
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, framed, scrolling_down
from nimblebuilder.model.words import Tag
from nimblebuilder.play import following, health, using
from nimblebuilder.play.dice.rolls import Purpose, roll_text
from nimblebuilder.play.session import LogEntry, PlaySession

Choices = dict[str, Callable[[], object]]
WIDTH, MAX_ROWS, MAX_LOGGED = 330, 12, 60


_READY = LogEntry(
    "Ready to play", ("Click an attack, a spell or a feature to use it. Click your hit points to take damage or heal.",)
)


class _Buttons(QWidget):
    """They are made once and used again, as making one takes longer than a roll."""

    def __init__(self) -> None:
        super().__init__()
        self._flow = Flow()
        self._buttons = list[QPushButton]()
        self._actions = list[Callable[[], object]]()
        self.setLayout(self._flow)

    def offer(self, choices: Choices) -> None:
        self._actions = list(choices.values())
        while len(self._buttons) < len(choices):
            self._buttons.append(button("", partial(self._chosen, len(self._buttons))))
            self._flow.addWidget(self._buttons[-1])
        for each, text in zip(self._buttons, choices, strict=False):
            each.setText(literal(text))
            each.setAccessibleName(text)
        for index, each in enumerate(self._buttons):
            each.setVisible(index < len(choices))
        self.setVisible(bool(choices))

    def _chosen(self, index: int) -> None:
        self._actions[index]()


class Results(QWidget):
    """The side of the Play view that shows each step's rolls, and asks what follows from them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFixedWidth(WIDTH)
        self._session = session
        self._logged: tuple[LogEntry, ...] | None = None
        self.question, self.answers = label(role="strong", wrap=True), _Buttons()
        self.prompt = framed(column(self.question, self.answers), "banner", 10)
        self.title = label(role="heading", wrap=True)
        self.lines = label(wrap=True)
        self.summary = label(role="quiet", wrap=True)
        self.rows: list[RollRow] = []
        self._rows, self.next = column(), _Buttons()
        card = framed(column(self.title, self._rows, self.next, self.lines, self.summary, STRETCH), "page", 10)
        area = scrolling_down(card)
        self.log = named(QPlainTextEdit(readOnly=True, placeholderText="The log"), "The log", role="log")
        layout = column(self.prompt)
        layout.addWidget(framed(column(area), "card", 3), 4)
        layout.addWidget(self.log, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        table = self._session.table
        question, answers = self._due(table)
        self.question.setText(question)
        restyle(self.question, "role", "error" if self._session.refusal else "strong")
        self.answers.offer(answers)
        self.prompt.setVisible(bool(question))
        if table.log is not self._logged:
            self._logged = table.log
            self._show_note(following.latest(table) or _READY)
            self.log.setPlainText("\n".join(map(_logged, reversed(table.log[-MAX_LOGGED:]))))
        self.next.offer(self._following(table))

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

    def _due(self, table: PlaySession) -> tuple[str, Choices]:
        session, dying = self._session, table.character.dying
        if refusal := session.refusal:
            anyway: Choices = {"Do it anyway": session.overrule} if refusal.anyway else {}
            return f"{refusal.name} is refused. {refusal.reason}", {**anyway, "OK": session.dismiss}
        if table.save_due:
            name, settle = "Concentration save", health.settle_concentration
            spell = table.concentration.name if table.concentration else "your spell"
            return f"{name}, DC {table.save_due}, to keep {spell}.", {
                "Roll it": partial(
                    session.do, name, lambda now: health.roll_to_concentrate(now, session.stacks, session.roller)
                ),
                "I passed": partial(session.do, name, partial(settle, passed=True)),
                "I failed": partial(session.do, name, partial(settle, passed=False)),
            }
        if dying and health.is_dying(table):
            steps: dict[str, Step] = {
                "Roll it": lambda now: health.roll_to_live(now, session.stacks, session.roller),
                "I passed": partial(health.settle_dying, passed=True),
                "I failed": partial(health.settle_dying, passed=False),
            }
            when = "On each of your turns" if dying.passes > 1 else "Now"
            return f"You are at 0 hit points. {when}: {dying.name}, at {dying.dc} or more.", {
                text: partial(session.do, dying.name, partial(using.while_dying, step=step, roller=session.roller))
                for text, step in steps.items()
            }
        if table.scar_due and not table.hp:
            return health.standing(table), {"Write the scar…": partial(asking.scar, self, session)}
        if healing := following.healing_rolled(table):
            heal = partial(session.do, "Heal", partial(health.heal, amount=healing))
            return "Is the healing for you?", {f"Heal me {healing}": heal}
        return (
            health.standing(table) if dying and table.max_hp and (health.is_dead(table) or not dying.scars) else ""
        ), {}

    def _following(self, table: PlaySession) -> Choices:
        session, found = self._session, Choices()
        for addition in following.additions(table):
            step = partial(following.add_to_hit, addition=addition, roller=session.roller)
            found[f"+ {addition.name} {addition.dice}"] = partial(session.do, addition.name, step)
        if following.last_hit(table):
            for use in using.usable(table.character):
                if Tag.AFTER_HIT in use.tags and not using.plan(table, use).step.refused:
                    found[f"+ {use.name}"] = partial(acting.take_or_choose, self, session, use)
        return found


def _logged(note: LogEntry) -> str:
    return " ".join([f"• {note.title}.", *(f"{roll_text(roll)}." for roll in note.rolls), *note.lines])
