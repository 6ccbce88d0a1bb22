import pytest
from PySide6.QtWidgets import QApplication

from nimblebuilder.gui.encounters.window import EncounterWindow
from nimblebuilder.gui.shell.window import MainWindow
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.packs.loading.library import Library
from tests.gui.driver import Dialogs, Player


@pytest.fixture
def dialogs(qapp):
    made = Dialogs()
    yield made
    made.timer.stop()
    assert (made.faults, made.waiting) == ([], [])


@pytest.fixture
def launch(qtbot, dialogs):
    """Start the builder. Each call is another run over the same user folder."""
    windows = []

    def run():
        windows.append(window := MainWindow(Library.load()))
        window.show()
        window.recover()
        qtbot.waitExposed(window)
        return Player(window, dialogs)

    yield run
    for widget in QApplication.topLevelWidgets():
        widget.hide()
    for window in windows:
        for encounters in window.findChildren(EncounterWindow):
            encounters.controller.close()
        for document in window.all_documents():
            document.close()
        for editor in window.packs.editors:
            editor.document.autosave.close()
            editor.document.undo.blockSignals(True)
            editor.deleteLater()
        window.deleteLater()
    worker().finish()


@pytest.fixture
def player(launch):
    return launch()
