"""Shows what a fresh export would change, and asks about whatever has been changed here too."""

from __future__ import annotations

from enum import Enum, auto
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QDialog, QFrame, QRadioButton, QScrollArea, QWidget

from nimblebuilder.exchange.updating.merge import Clash, Update
from nimblebuilder.exchange.updating.wording import what_changed
from nimblebuilder.gui.widgets.controls import button, label, literal, named, reader, tip
from nimblebuilder.gui.widgets.dialogs import arrange
from nimblebuilder.gui.widgets.layout import STRETCH, Child, column, framed, row, size_window
from nimblebuilder.gui.widgets.richtext import paragraph

_CLASHES_IN_VIEW = 3


class Outcome(Enum):
    """What the player wants done with the file."""

    NOTHING = auto()
    UPDATE = auto()
    NEW_CHARACTER = auto()


class UpdateDialog(QDialog):
    """`merged` is the character as they would be, with the answers given so far."""

    def __init__(self, parent: QWidget, update: Update, file: str) -> None:
        super().__init__(parent)
        self._update, self._taken, self._added = update, set[Clash](), set[Clash]()
        self.outcome, self.merged = Outcome.NOTHING, update.character
        self.changes = reader("What changes")
        name = update.character.name.strip()[:60] or "this character"
        intro = (
            f"{file[:80]} is an export of {name}. What has changed in it comes in. "
            "What you did here stays, such as loot, notes and wounds, and so do the rules that you play by."
        )
        parts: list[Child] = [label(intro, wrap=True), label("What changes", "heading"), self.changes]
        if update.seems_older:
            parts.insert(1, label("It has fewer levels than the last one, so it may be older.", "warning", wrap=True))
        if update.clashes:
            parts += [label("Changed both here and in the file", "heading"), self._questions()]
        accept = button("Update", partial(self._finish, Outcome.UPDATE), "primary")
        cancel = button("Cancel", self.reject)
        as_new = button("Import as a new character", partial(self._finish, Outcome.NEW_CHARACTER))
        arrange(self, f"Update {name}", *parts, row(as_new, STRETCH, cancel, accept))
        usual = cancel if update.seems_older else accept
        usual.setDefault(True)
        usual.setFocus()
        size_window(self, 640, 600 if update.clashes else 420)
        self._show_changes()

    def _questions(self) -> QScrollArea:
        questions = [self._question(clash) for clash in self._update.clashes]
        area = named(QScrollArea(widgetResizable=True), "Changed both here and in the file")
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(framed(column(*questions, STRETCH)))
        area.setFixedHeight(sum(each.sizeHint().height() + 8 for each in questions[:_CLASHES_IN_VIEW]))
        return area

    def _question(self, clash: Clash) -> QWidget:
        group = QButtonGroup(self)
        answers = {f"Keep mine: {clash.here}": set[Clash](), f"Take the file's: {clash.there}": self._taken}
        answers |= {f"Count both: {clash.both}": self._added} if clash.both else {}
        for words, answered in answers.items():
            choice = named(QRadioButton(literal(words)), f"{clash.about}. {words}", toolTip=tip(words))
            choice.setChecked(not group.buttons())
            choice.toggled.connect(partial(self._answer, clash, answered))
            group.addButton(choice)
        return framed(column(label(clash.about[:80], "strong"), *group.buttons()))

    def _answer(self, clash: Clash, answered: set[Clash], is_on: bool) -> None:
        if is_on:
            answered.add(clash)
        else:
            answered.discard(clash)
        self._show_changes()

    def _show_changes(self) -> None:
        taken = [clash for clash in self._update.clashes if clash in self._taken]
        self.merged = self._update.merged(taken, self._added)
        lines = what_changed(self._update.character, self.merged)
        nothing = "Nothing else." if self._update.clashes else "Nothing: the character is up to date with this file."
        self.changes.setHtml("".join(map(paragraph, lines)) or paragraph(nothing, "quiet"))

    def _finish(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.accept()
