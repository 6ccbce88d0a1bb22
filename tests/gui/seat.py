"""Work the Play view as a person does."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.builds.store import read_builds, write_build
from tests.gui.driver import LEFT, Key, click, press, row_of, select, type_in, wait_for_saving


class LoadedDice:
    """Shows the faces that it is given, and then 2s."""

    def __init__(self):
        self.faces = []

    def randint(self, _low, sides):
        face = self.faces.pop(0) if self.faces else 2
        assert face <= sides
        return face


class Seat:
    def __init__(self, player, character=None, path=None):
        if character:
            write_build(character.build, path)
            player.window.open(path)
        self.player, self.dialogs, self.path = player, player.dialogs, path
        click(player.view.play_button)
        self.view = player.view.playing.view
        self.dice = player.view.document.rng = LoadedDice()

    @property
    def table(self):
        return self.view.controller.session

    @property
    def purse(self):
        return self.view.turn_bar.purse

    @property
    def hp(self):
        return self.view.vitals.hp.values

    @property
    def figures(self):
        return {figure.shown[0]: figure.shown[1] for figure in self.view.vitals.figures if figure.isVisible()}

    @property
    def counts(self):
        return {row.count.name: row.count.value for row in self.view.vitals.counts.rows.values()}

    @property
    def on(self):
        return [chip.accessibleName().removeprefix("End ") for chip in self.view.vitals.chips.values()]

    @property
    def asked(self):
        return self.view.results.question.text()

    @property
    def rolls(self):
        return [row.roll for row in self.view.results.rows if not row.isHidden()]

    @property
    def saved(self):
        wait_for_saving(self.player.view.document)
        return read_builds(self.path or self.player.view.document.path)[0]

    def tile(self, name):
        type_in(self.view.board.search, name)
        QApplication.processEvents()
        tiles = self.view.board.grid.tiles.values()
        return next(tile for tile in tiles if tile.offer.name.removesuffix("‡") == name and tile.isVisible())

    def use(self, name, *faces):
        self.dice.faces = list(faces)
        click(self.tile(name))

    def use_with(self, name, choice, *faces):
        self.dice.faces = list(faces)
        tile = self.tile(name)
        QTest.mouseClick(tile, LEFT, pos=tile.more_area.center())
        self.choose(choice)

    def choose(self, choice):
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(choice))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def answer(self, text, *faces):
        self.dice.faces = list(faces)
        press(self.view.results, text)

    def end_turn(self):
        click(self.view.turn_bar.end)

    def hit_points(self, amount, button="Take damage", kind="", reacting=()):
        def fill(dialog):
            type_in(dialog.amount, amount)
            if kind:
                select(dialog.type, kind)
            for name in reacting:
                press(dialog, name)
            press(dialog, button)

        self.dialogs.then(fill)
        click(self.view.vitals.hp)

    def switch_on(self, name):
        def pick(dialog):
            type_in(dialog.search, name)
            assert row_of(dialog.view, name).row() == 0
            QTest.keyClick(dialog.search, Key.Key_Return)

        self.dialogs.then(pick)
        click(self.view.vitals.add_effect)

    def rest(self, name, during=None):
        if during:
            self.dialogs.then(lambda dialog: (during(dialog), press(dialog, "Finish the rest")))
        press(self.view, name)

    def click_count(self, name, place):
        rows = (*self.view.vitals.counts.rows.values(), *self.view.vitals.dying.rows.values())
        row = next(row for row in rows if row.count.name == name)
        QTest.mouseClick(row, LEFT, pos=row.areas[place].center())
