"""Work the window of encounters as a GM does."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.builds.store import read_builds
from nimblebuilder.gui.documents.party import PartyFile
from tests.gui.driver import Key, activate, click, click_cell, enter, press, row_of, type_in, wait_until
from tests.gui.seat import LoadedDice
from tests.helpers import named


def party_of(characters):
    file = PartyFile.new("Tuesdays", lambda _: None)
    file.add_new(characters)
    return file


def saved(file, name):
    return named([read_builds(path)[0] for path in file.paths], name)


class GM:
    def __init__(self, player):
        self.player, self.dialogs = player, player.dialogs
        player.window.menus.actions["Bestiary and encounters"].trigger()
        self.window = player.window.encounters
        self.plan, self.page = self.window.plan, self.window.fight
        self.dice = self.window.controller.rng = LoadedDice()

    @property
    def fight(self):
        return self.window.controller.fight

    @property
    def asked(self):
        return self.page.question.text()

    def hp(self, name):
        """As the table shows it."""
        return int(self.cell_of(name).siblingAtColumn(3).data().partition(" ")[0])

    def add(self, name, count=1):
        type_in(self.plan.bestiary.search, name)
        enter(self.plan.bestiary.count, count)
        click(self.plan.bestiary.add)

    def start(self, *faces):
        self.dice.faces = list(faces)
        click(self.plan.start)

    def cell_of(self, name):
        view = self.page.order.view
        cells = (view.model().index(row, 2) for row in range(view.model().rowCount()))
        return next(cell for cell in cells if cell.data().removeprefix("✓ ") == name)

    def pick(self, *names):
        for name in names:
            click_cell(self.page.order.view, self.cell_of(name))

    def use(self, name, *faces):
        self.dice.faces = list(faces)
        assert self.page.fighter.view.isEnabled()
        click_cell(self.page.fighter.view, row_of(self.page.fighter.view, name))

    def answer(self, start, *faces):
        self.dice.faces = list(faces)
        QApplication.processEvents()
        buttons = (each for each in self.page.answers.findChildren(type(self.page.next)) if each.isVisible())
        click(next(each for each in buttons if each.accessibleName().startswith(start)))

    def type(self, name, text):
        """Into whatever has the focus."""
        activate(self.window)
        QTest.keyClicks(self.window.focusWidget(), named(self.fight.fighters, name).key.lower() + text)
        QTest.keyClick(self.window.focusWidget(), Key.Key_Return)

    def on_to(self, name):
        for _ in self.fight.fighters:
            press(self.page, "Next turn")
            if self.page.round.text().endswith(name):
                return
        raise AssertionError(f"{name} has no turn")

    def wait_for_saving(self):
        controller = self.window.controller
        documents = self.player.window.all_documents()
        wait_until(lambda: not (controller.is_about_to_save or any(each.is_about_to_save for each in documents)))
