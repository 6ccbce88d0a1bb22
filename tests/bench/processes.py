"""Whole processes, from start to exit, each beside a yardstick."""

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from nimblebuilder.builds.store import write_build
from tests.bench.measure import copies_of_content, medians, report, wizard
from tests.helpers import write

ONE_LINE = """
from reportlab import platypus
from reportlab.pdfgen.canvas import Canvas
canvas = Canvas("line.pdf")
canvas.drawString(72, 72, "One line")
canvas.save()
"""
UNTIL_PAINTED = """
import os
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow
def painted(*_):
    QTest.qWaitForWindowExposed(next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow)))
    QApplication.processEvents()
    os._exit(0)
QApplication.exec = painted
"""
EMPTY_WINDOW = UNTIL_PAINTED + "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"
OUR_WINDOW = UNTIL_PAINTED + "from nimblebuilder.__main__ import run; raise SystemExit(run())"
OPEN_AND_CLOSE = OUR_WINDOW.replace("os._exit(0)", "QApplication.closeAllWindows(); os._exit(0)")
LOAD = """
import time
from nimblebuilder.__main__ import collect_rarely
from nimblebuilder.packs.loading.library import Library
collect_rarely()
start = time.perf_counter()
library = Library.load()
for edition in library.editions("fifth-edition"):
    library.catalog("fifth-edition", edition).of_kind("spell")
print(time.perf_counter() - start)
"""
THEIR_WIZARD = """
dungeonsheets_version = "0.19.0"
name, race, background = "Ilse", "High Elf", "Acolyte"
classes, levels, subclasses = ["Wizard"], [20], ["School of Evocation"]
strength, dexterity, constitution, intelligence, wisdom, charisma = 8, 14, 14, 20, 12, 10
hp_max, weapons = 122, ["dagger"]
"""


def command(*words, **env):
    return lambda: subprocess.run(words, check=True, capture_output=True, text=True, env=os.environ | env).stdout


def _export():
    character = wizard()
    write_build(character.build, Path("wizard.json"))
    export = command(sys.executable, "-m", "nimblebuilder", "export", "wizard.json", "-o", "wizard.pdf")
    ours, line = medians(export, command(sys.executable, "-c", ONE_LINE), runs=31)
    report("export, against one line by reportlab", ours / line, "×", 2, detail=f"{ours:.0f} ms, {line:.0f} ms")
    if not (makesheets := shutil.which("makesheets")):
        print("     makesheets is not on the PATH, so there is no comparison with it")
        return
    prepared, others = ([use.name for use in uses] for uses in (character.spells, character.unprepared))
    Path("theirs.py").write_text(f"{THEIR_WIZARD}spells_prepared = {prepared}\nspells = {prepared + others}\n")
    ours, theirs = medians(export, command(makesheets, "theirs.py"), runs=5)
    report("makesheets, against export", theirs / ours, "×", at_least=6, detail=f"{theirs:.0f} ms, {ours:.0f} ms")


def _launch():
    """The first launch also describes the characters on the start page, and keeps that for the next ones."""
    ours, empty = (command(sys.executable, "-c", code) for code in (OUR_WINDOW, EMPTY_WINDOW))
    [first] = medians(ours, runs=5)
    command(sys.executable, "-c", OPEN_AND_CLOSE)()
    ours, empty = medians(ours, empty, runs=31)
    detail = f"{ours:.0f} ms, {empty:.0f} ms; {first:.0f} ms the first time"
    report("launch, against an empty window", ours / empty, "×", 2.6, detail=detail)


def _loading():
    loads = []
    for times in (0, 9):
        folder = Path(f"home-{times}/packs")
        folder.mkdir(parents=True)
        for pack in copies_of_content(times):
            write(folder / f"{pack['id']}.json", pack)
        loads.append(command(sys.executable, "-c", LOAD, NIMBLEBUILDER_HOME=str(folder.parent)))
    (_, first), *runs = [[float(load()) * 1000 for load in loads] for _ in range(16)]
    less, more = map(statistics.median, zip(*runs, strict=True))
    detail = f"{more:.0f} ms, {less:.0f} ms; {first:.0f} ms when the packs are new"
    report("loading 10× content, against 1×", more / less, "×", 10, detail=detail)


def run():
    _export()
    _launch()
    _loading()
