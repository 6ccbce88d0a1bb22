"""Walk through the windows on a screen of 1920 by 1080 at 200%, and print each that needs more room than that has.

Qt learns of the screen once, so test_reaching.py runs this in a process of its own.
"""

import os
from pathlib import Path

from PySide6.QtWidgets import QApplication

from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.gui.widgets.layout import room_for
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.packs.loading.library import Library
from tests.gm.table import fighter, wizard
from tests.gui.driver import Dialogs, Player, click
from tests.gui.gm import GM, party_of
from tests.helpers import entry, pack_data, write


def measure(window, what):
    QApplication.processEvents()
    needed, room = window.minimumSizeHint().expandedTo(window.size()), room_for(window)
    fits = needed.boundedTo(room) == needed
    print("fits" if fits else f"{what} needs {needed.toTuple()} of {room.toTuple()}", flush=True)


def walk():
    window, dialogs = MainWindow(Library.load()), Dialogs()
    window.show()
    measure(window, "the start page")
    window.open(party_of([wizard(), fighter()]).paths[0])
    for section in window.view.model.sections:
        window.view.go(section.key)
        measure(window, section.title)
    window.view.toggle_play()
    measure(window, "Play")
    playing = window.view.playing
    asking = (window.import_content, window.packs.switch_books, window.show_versions, window.house_rules)
    of_play = (playing.ask_hit_points, playing.view.gear.click, playing.view.vitals.add_effect.click)
    making = (lambda: window.new.add_with_guide("nimble", "2014"), lambda: playing.view.invention_wanted.emit(None))
    for ask in (*asking, *of_play, *making):
        dialogs.then(lambda dialog: (measure(dialog, dialog.windowTitle()), dialog.reject()))
        ask()
    window.show_party()
    measure(window.party, "the party")
    gm = GM(Player(window, dialogs))
    gm.add("Goblin")
    measure(gm.window, "an encounter")
    click(gm.plan.start)
    measure(gm.window, "a fight")
    measure(window.look_up(), "the rules")
    measure(window.packs.edit(Path(write("ours.json", pack_data(entry("charm", "item"))))), "the pack editor")
    print(*dialogs.faults, *dialogs.waiting, end="", flush=True)


if __name__ == "__main__":
    app = QApplication(["small screen", "-platform", "offscreen:configfile=screen.json"])
    walk()
    worker().finish()
    os._exit(0)
