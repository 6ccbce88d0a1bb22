"""What stands in the way of someone who has no mouse, or who cannot see the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QTabBar,
    QTextEdit,
    QWidget,
)

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit)
MADE_OF_PARTS = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
QTS_OWN = ("QFileDialog", "QPrintDialog", "QColorDialog", "QInputDialog")


def obstacles(window):
    """Each control that has no name to speak, that Tab does not reach, or that Tab does not leave."""
    if window.metaObject().className() in QTS_OWN:
        return []
    found = []
    for each in window.findChildren(QWidget):
        is_control = isinstance(each, CONTROLS) and not isinstance(each, QHeaderView)
        if not (is_control and each.isVisible() and each.isEnabled() and each.window() is window):
            continue
        if isinstance(each.parentWidget(), MADE_OF_PARTS):
            continue
        name = each.accessibleName() or (each.text() if isinstance(each, QAbstractButton) else "")
        what = f'{type(each).__name__} "{name}" in {type(window).__name__}'
        if not any(map(str.isalnum, name)):
            found.append(f"{what} has no name")
        if not (each.focusPolicy() & Qt.FocusPolicy.TabFocus or isinstance(each, QRadioButton)):
            found.append(f"{what} is not reached by Tab")
        if _keeps_tab(each):
            found.append(f"{what} keeps Tab for itself")
    return found


def _keeps_tab(control):
    if isinstance(control, QPlainTextEdit | QTextEdit):
        return not (control.isReadOnly() or control.tabChangesFocus())
    return isinstance(control, QAbstractItemView) and control.tabKeyNavigation()
