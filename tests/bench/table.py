"""A fight of eight heroes and thirty foes in the real window, worked by clicks."""

import statistics
import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.gui.shell.launch import tune_collector
from nimblebuilder.gui.shell.window import MainWindow
from tests.bench.measure import report
from tests.gui.driver import Player, row_of
from tests.gui.gm import GM, party_of
from tests.helpers import CLASSES, LIBRARY, hero

FOES = {"Adult Red Dragon": 1, "Mage": 2, "Ogre": 7, "Goblin": 20}


def timed(widget, place):
    """Milliseconds from the click until it is painted."""
    QTest.qWait(150)  # in which the files are saved
    start = time.perf_counter()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)
    for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
        QApplication.sendPostedEvents(None, kind)
    return (time.perf_counter() - start) * 1000


def on_cell(view, index):
    view.scrollTo(index)
    return timed(view.viewport(), view.visualRect(index).center())


def run(gm):
    """Each attack is taken back, so that every one starts alike."""
    for name, count in FOES.items():
        gm.add(name, count)
    gm.start()
    page, rolls, landings = gm.page, [], []
    turns = [timed(page.next, page.next.rect().center()) for _ in range(8)]
    gm.on_to("Ogre 1")
    for _ in range(20):
        gm.dice.faces = [5, 5]
        rolls.append(on_cell(page.fighter.view, row_of(page.fighter.view, "Greatclub")))
        landings.append(on_cell(page.order.view, gm.cell_of("Barbarian")))
        assert gm.asked.startswith("Greatclub hits Barbarian")
        for _ in range(2):
            gm.window.controller.undo.undo()
    for what, taken in (("the next turn", turns), ("a foe's attack", rolls), ("its target", landings)):
        report(
            f"a click in a fight of 38: {what}",
            statistics.median(taken),
            " ms",
            50,
            detail=f"{max(taken):.0f} ms at most",
        )


if __name__ == "__main__":
    app = QApplication([])
    main = MainWindow(LIBRARY)
    main.show()
    tune_collector()
    party_of([hero(f"--name {name} --class {name}:10 --fill --seed 1") for name in CLASSES[:8]])
    run(GM(Player(main, None)))
