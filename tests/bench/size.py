"""The window with many characters, packs and tabs. It runs in a process of its own."""

import time
from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

from nimblebuilder.editing.opening import Opened
from nimblebuilder.files import dump_json, make_folder
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.shelf import characters_folder
from nimblebuilder.gui.shell.launch import tune_collector
from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.gui.widgets import progress
from nimblebuilder.packs.loading.installed import packs_folder
from nimblebuilder.packs.loading.library import Library
from tests.bench.measure import huge_pack, report
from tests.helpers import CLASSES, filled, hero, write

PAINTED = []  # each moment at which a progress bar or a note was painted


def watched(kind):
    class Watched(kind):
        def paintEvent(self, event):
            PAINTED.append(time.perf_counter())
            super().paintEvent(event)

    return Watched


def held(what, work, is_done=lambda: True):
    """The longest time for which the window neither answered nor said what it was doing."""
    QApplication.processEvents()
    longest, first = 0, time.perf_counter()
    while work:
        PAINTED.clear()
        start = time.perf_counter()
        work()
        longest = max(longest, min([*PAINTED, time.perf_counter()]) - start)
        work = None if work is QApplication.processEvents and is_done() else QApplication.processEvents
    report(what, longest * 1000, " ms", 200, detail=f"all done in {time.perf_counter() - first:.1f} s")


def run():
    for number in range(1000):
        build = replace(filled(CLASSES[number % 12], 5).build, name=f"Hero {number}")
        (characters_folder() / f"Hero {number}.json").write_bytes(dump_json(build.as_json()))
    for number in range(50):
        write(make_folder(packs_folder()) / f"{number}.json", {**huge_pack(100), "id": f"pack-{number}"})
    window = MainWindow(Library.load())
    window.show()
    QTest.qWaitForWindowActive(window)
    tune_collector()
    start = window.start
    held(
        "held by a search of 1,000 characters",
        lambda: QTest.keyClicks(start.search, "w"),
        lambda: not start.model.unread,
    )
    held("held by Manage packs, with 50", window.manage_packs, lambda: not window.manager.busy)
    window.manager.hide()
    held("held by opening 30 files", lambda: window.open(*sorted(characters_folder().glob("*.json"))[:30]))
    for view in window.views:
        view.go("class")
    held("held by a change of theme, with 30 tabs", lambda: window.set_theme("dark"))
    held("held by reading 50 packs again, with 30 tabs", window.packs.reload)
    window.add(Document(Opened(hero("--class Wizard:20"))))
    held("held by choosing everything for level 20", window.view.fill)
    held("held by starting to play", window.view.toggle_play)
    held("held by opening the rules", window.look_up)
    held("held by opening the party", window.show_party)


if __name__ == "__main__":
    app = QApplication([])
    progress.QProgressDialog, progress.BusyNote = watched(QProgressDialog), watched(progress.BusyNote)
    run()
