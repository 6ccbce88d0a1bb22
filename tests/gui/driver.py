"""Work the window as a person does: by clicks and keys, on what is visible and enabled.

Each click also checks that the whole window could be worked by keyboard, and spoken by a screen reader.
"""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QMessageBox, QProgressDialog
from shiboken6 import isValid

from tests.gui.reach import obstacles

LEFT = Qt.MouseButton.LeftButton
Key = Qt.Key
PATIENCE = 30_000  # milliseconds


def activate(window):
    """With no window manager, nothing hands the focus back when a popup or dialog closes."""
    QApplication.processEvents()
    window.windowHandle().requestActivate()
    QApplication.processEvents()


def click(widget):
    QApplication.processEvents()
    assert widget.isVisible() and widget.isEnabled()
    assert obstacles(widget.window()) == []
    QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))


def press(parent, text):
    QApplication.processEvents()
    buttons = [button for button in parent.findChildren(QAbstractButton) if button.isVisible()]
    click(next(b for b in buttons if text in (b.text().replace("&", ""), b.accessibleName())))


def click_cell(view, index, x=None):
    assert index.isValid()
    QApplication.processEvents()
    assert obstacles(view.window()) == []
    view.scrollTo(index)
    area = view.visualRect(index)
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(area.left() + x if x else area.center().x(), area.center().y()))


def row_of(view, text, column=0):
    model = view.model()
    cells = [model.index(row, column) for row in range(model.rowCount())]
    return next(index for index in cells if index.data().startswith(text))


def cells(view):
    model = view.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def type_in(widget, text):
    assert widget.isVisible() and widget.isEnabled()
    activate(widget.window())
    widget.setFocus()
    QTest.keyClick(widget, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(widget, Key.Key_Delete)
    QTest.keyClicks(widget, str(text))


def enter(widget, text):
    type_in(widget, text)
    QTest.keyClick(widget, Key.Key_Tab)


def select(box, text):
    QApplication.processEvents()
    assert box.isVisible() and box.isEnabled()
    names = [box.itemText(row) for row in range(box.count())]
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(names.index(text), 0))
    QTest.keyClick(box.view(), Key.Key_Return)
    QApplication.processEvents()


def keys(window, sequence):
    activate(window)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(sequence))


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(Path(path).resolve())) for path in paths])
    how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(5, 5), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(5, 5), *how))


class Dialogs:
    """Answers modal dialogs in order. One that nothing expected is closed, and fails the test."""

    def __init__(self):
        self.waiting, self.said, self.faults, self._seen = [], [], [], []
        self.timer = QTimer(interval=5)
        self.timer.timeout.connect(self._look)
        self.timer.start()

    def _look(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in self._seen or isinstance(dialog, QProgressDialog):
            return
        self._seen.append(dialog)
        if isinstance(dialog, QMessageBox):
            self.said.append(dialog.text())
        QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        try:
            assert self.waiting, f"unexpected dialog: {dialog.windowTitle()} {self.said[-1:]}"
            assert obstacles(dialog) == []
            self.waiting.pop(0)(dialog)
        except Exception as error:
            self.faults.append(error)
            dialog.done(0)
        else:
            if isValid(dialog):
                QTimer.singleShot(PATIENCE, dialog, lambda: self._give_up(dialog))

    def _give_up(self, dialog):
        """A dialog that refuses its answer would otherwise hold the tests up for ever."""
        if dialog.isVisible():
            words = [label.text() for label in dialog.findChildren(QLabel) if label.isVisible()]
            self.faults.append(AssertionError(f"{dialog.windowTitle()} stayed open: {words}"))
            dialog.done(0)

    def then(self, handler):
        self.waiting.append(handler)

    def answer(self, text="OK"):
        self.then(lambda dialog: press(dialog, text))

    def file(self, name):
        def choose(dialog):
            line = dialog.findChild(QLineEdit, "fileNameEdit")
            line.setText(str(Path(name).absolute()))
            QTest.keyClick(line, Key.Key_Return)

        self.then(choose)


class Player:
    def __init__(self, window, dialogs):
        self.window, self.dialogs = window, dialogs

    @property
    def view(self):
        return self.window.view

    @property
    def character(self):
        return self.view.document.character

    @property
    def todo(self):
        return [row[0] for row in cells(self.view.todo)]

    def start(self, variant, name=""):
        click_tab(self.window.tabs, 0)
        click(self.window.start.new_buttons[variant])
        type_in(self.view.name, name)

    def go(self, title):
        view = self.view
        section = next(section for section in view.model.sections if section.title == title)
        index = view.model.index_of(section.key)
        if index.parent().isValid():
            click_cell(view.steps, index.parent())
        click_cell(view.steps, view.model.index_of(section.key))
        assert view.title.text() == title
        return view.page

    def find(self, title, name):
        page = self.go(title)
        type_in(page.search, name)
        click_cell(page.view, row_of(page.view, name))
        QApplication.processEvents()
        return page

    def choose(self, title, *names):
        for name in names:
            click(self.find(title, name).choose)

    def place(self, **scores):
        page = self.go("Abilities")
        for ability, score in scores.items():
            select(page.places[ability], score)

    def save(self, name):
        self.dialogs.file(name)
        keys(self.window, "Ctrl+S")

    def open(self, name):
        self.dialogs.file(name)
        keys(self.window, "Ctrl+O")

    def export(self, name):
        self.dialogs.file(name)
        click(self.view.pdf)


def click_tab(tabs, index):
    QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center() - QPoint(8, 0))


def wait_until(holds):
    for _ in range(PATIENCE // 10):
        if holds():
            return
        QTest.qWait(10)
    raise AssertionError("it never happened")


def wait_for_saving(document):
    wait_until(lambda: not document.is_about_to_save)
