"""Start the application."""

from __future__ import annotations

import gc
import os
import signal
import sys
from pathlib import Path

from nimblebuilder.files import InputError
from nimblebuilder.gui.shell import system
from nimblebuilder.packs.loading.library import Library


def launch(files: list[Path], packs: list[Path]) -> int:
    """Open the main window on these files, and run until it closes. Returns the exit status."""
    if problem := system.obstacle(window=True):
        raise InputError(problem)
    library = Library.load(packs)
    from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def starting(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # a display is named, but it does not answer
            print(f"nimblebuilder: {system.NO_DISPLAY}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(starting)
    app = QApplication([*sys.argv[:1], *map(str, files)])  # or macOS would hand these over a second time
    qInstallMessageHandler(None)
    app.setApplicationName("Nimble Builder")
    app.setDesktopFileName("nimblebuilder")
    from nimblebuilder.gui.shell.window import MainWindow

    window = MainWindow(library)
    sys.excepthook = window.report_crash
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    if sys.platform == "darwin":
        from nimblebuilder.gui.shell.drops import OpenedFromFinder

        app.installEventFilter(OpenedFromFinder(window))
    window.recover()
    window.open(*files)
    tune_collector()
    status = app.exec()
    from nimblebuilder.gui.widgets.worker import worker

    worker().finish()
    return status


def tune_collector() -> None:
    """The library lasts as long as the window, so no collection need look at it again. Each edit leaves cycles."""
    gc.freeze()
    gc.set_threshold(20_000, 2, 2)
