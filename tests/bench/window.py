"""The real window, worked by clicks and keys. It runs in a process of its own, so that its memory is its own."""

import os
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nimblebuilder.editing.opening import Opened
from nimblebuilder.exchange.character_import import import_file
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.shell.launch import tune_collector
from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.gui.widgets.layout import is_cramped
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.rules import resolve
from tests.bench.measure import copies_of_content, huge_pack, medians, report, wizard
from tests.gui.driver import row_of
from tests.helpers import LIBRARY, write

PAUSE_MS = 100  # between clicks, as nobody clicks sooner


def megabytes():
    """Resident memory, as Linux reports it."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024


def settle(view):
    """Returns the moment at which the new preview had been painted."""
    assert not is_cramped(), "The benchmark needs a screen that is wide enough for the preview."
    loop = QEventLoop()
    view.preview.drawn.connect(loop.quit)
    while view.preview.busy:
        loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    painted = time.perf_counter()
    QApplication.processEvents()
    return painted


def opened(window, library, title):
    view = window.add(Document(Opened(resolve(wizard().build, library))))
    view.go(next(section.key for section in view.model.sections if section.title == title))
    if title.endswith("spells"):
        view.page.view.setCurrentIndex(row_of(view.page.view, "Magic Missile"))
    settle(view)
    return view


def click(view):
    """Takes or removes the highlighted option, and repaints."""
    options, before = view.page.view, view.document.build
    index = options.currentIndex()
    options.scrollTo(index)
    place = options.visualRect(index).center()
    place.setX(12)
    start = time.perf_counter()
    QTest.mouseClick(options.viewport(), Qt.MouseButton.LeftButton, pos=place)
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    assert view.document.build != before
    return start


def clicks(window, *views, runs=30):
    """For each view, the median milliseconds from a click to its numbers, and to its preview."""
    times = [([], []) for _ in views]
    for _ in range(runs):
        for view, (numbers, preview) in zip(views, times, strict=True):
            window.tabs.setCurrentWidget(view)
            settle(view)
            QTest.qWait(PAUSE_MS)
            start = click(view)
            numbers.append(time.perf_counter() - start)
            preview.append(settle(view) - start)
    return [[statistics.median(taken) * 1000 for taken in pair] for pair in times]


def _editing(window):
    view = opened(window, LIBRARY, "Prepared wizard spells")
    [(numbers, preview)] = clicks(window, view)
    report("a click, to the new numbers on screen", numbers, " ms", 30)
    report("a click, to the new preview", preview, " ms", 100)
    if Path("/proc/self/status").exists():
        report("memory with the wizard open", before := megabytes(), " MB", 250)
        for count in range(1000):
            click(view)
            settle(view) if count % 10 == 9 else QApplication.processEvents()
        report("memory after 1,000 more edits, against before", megabytes() / before, "×", 1.1)
    crowded = LIBRARY.with_packs(pack_from(data, Path("copy.json")) for data in copies_of_content(9))
    (usual, _), (among_many, _) = clicks(window, view, opened(window, crowded, "Prepared wizard spells"))
    report("a click with 10× content, against 1×", among_many / usual, "×", 1.5, detail=f"{among_many:.0f} ms")


def _playing(window):
    """Each click is taken back, so that every one starts from the same turn."""
    view = window.add(Document(Opened(wizard())))
    view.toggle_play()
    play = view.playing.view

    def timed(name, tab):
        play.board.tabs.setCurrentIndex(tab)
        tile = next(tile for tile in play.board.grid.tiles.values() if tile.offer.name == name and tile.isVisible())
        play.board.area.ensureWidgetVisible(tile)
        QTest.qWait(150)  # in which the file is saved
        start = time.perf_counter()
        QTest.mouseClick(tile, Qt.MouseButton.LeftButton)
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QApplication.sendPostedEvents(None, kind)
        taken = time.perf_counter() - start
        assert play.results.title.text() == name
        play.controller.undo.undo()
        return taken * 1000

    for what, name, tab in (("a spell that rolls", "Magic Missile", 1), ("one that starts an effect", "Mage Armor", 1)):
        report(f"a click in Play: {what}", statistics.median(timed(name, tab) for _ in range(30)), " ms", 30)
    window.discard(view)


def _huge(window):
    path = Path(write("huge.json", huge_pack()))
    view = opened(window, LIBRARY.with_packs([pack_from(huge_pack(), path)]), "Add items")

    def key(name):
        return lambda: (QTest.keyClick(view.page.search, name), QApplication.processEvents())

    view.page.search.setFocus()
    typing = [*map(key, "tri"), *[key(Qt.Key.Key_Backspace)] * 3]
    report("the slowest keystroke in a list of 15,000", max(medians(*typing)), " ms", 50)
    start = time.perf_counter()
    editor = window.packs.edit(path)
    QApplication.processEvents()
    report("open a pack of 15,000 entries in the editor", time.perf_counter() - start, " s", 3)
    looks = [
        lambda index=index: (editor.look_at(index), QApplication.processEvents()) for index in range(0, 15_000, 1501)
    ]
    report("select an entry there, the slowest of ten", max(medians(*looks)), " ms", 200)


def _installed(window, form):
    views = [opened(window, library, "Prepared wizard spells") for library in (LIBRARY, Library.load())]
    (without, _), (among_many, _) = clicks(window, *views)
    detail = f"{among_many:.0f} ms, {without:.0f} ms"
    report(f"a click with it as {form}, against without", among_many / without, "×", 1.5, detail=detail)


def _real_characters(window):
    """On each, the first pick of their longest list of picks is removed and taken again."""
    library, times = Library.load(), []
    for file in sorted(path for path in Path(os.environ["BENCH_CHARACTERS"]).rglob("*") if path.is_file()):
        view = window.add(Document(Opened(import_file(file, library).character)))
        asking = (each for each in view.model.sections if each.question and each.question.count > 1)
        section = max(asking, key=lambda each: len(each.question.picks))
        view.go(section.key)
        view.page.view.setCurrentIndex(view.page.proxy.index_of(section.question.picks[0].key))
        [(_, preview)] = clicks(window, view, runs=10)
        times.append(preview)
        window.discard(view)
    detail = f"the slowest of {len(times)}: {max(times):.0f} ms"
    report("a click on a real character, to the new preview", statistics.median(times), " ms", 100, detail=detail)


if __name__ == "__main__":
    app = QApplication([])
    main = MainWindow(LIBRARY)
    main.show()
    QTest.qWaitForWindowActive(main)
    tune_collector()
    if sys.argv[1:] == ["real"]:
        _real_characters(main)
    elif sys.argv[1:]:
        _installed(main, sys.argv[1])
    else:
        _editing(main)
        _playing(main)
        _huge(main)
