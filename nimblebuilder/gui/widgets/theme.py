"""Colors, type and the icon. Light and dark follow the system unless the user picks one."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from nimblebuilder.files import bundled
from nimblebuilder.gui.widgets.layout import is_cramped
from nimblebuilder.sheet.layout.faces import FACES, font_file

# Each color in the light theme and in the dark.
_COLORS = {
    "window": ("#f3f2ee", "#22262a"),
    "base": ("#ffffff", "#191c1f"),
    "text": ("#1e2226", "#e8eaec"),
    "quiet": ("#60676e", "#a0a8b0"),
    "line": ("#d5d4ce", "#3c4248"),
    "accent": ("#1f5f80", "#6db7de"),
    "on_accent": ("#ffffff", "#0e1a21"),
    "focus": ("#f0a020", "#ffffff"),  # round a button that is filled with color
    "chosen": ("#dcebf3", "#253c4a"),
    "good": ("#2c7a4b", "#6cc58f"),
    "warn": ("#9a5b00", "#e8b054"),
    "bad": ("#b3352b", "#f08a80"),
    "notice": ("#fdf3d8", "#3d3420"),
    "desk": ("#d9d8d2", "#131517"),
    "paper": ("#ffffff", "#b9b7b0"),
}
LIGHT, DARK = ({name: pair[side] for name, pair in _COLORS.items()} for side in (0, 1))
colors: dict[str, str] = {}

# Windows and macOS have fonts of their own for the first of these, which the application's does not replace.
_STYLE = """
QAbstractItemView, QMenu, QMenuBar, QMessageBox QLabel, QMessageBox QPushButton, QStatusBar, QToolTip {{
    font-family: "{family}"; font-size: {points}pt; }}
QLabel[role="title"] {{ font-size: 19pt; font-weight: 600; }}
QLabel[role="heading"] {{ font-size: 14pt; font-weight: 600; }}
QLabel[role="strong"] {{ font-weight: 600; }}
QLabel[role="quiet"] {{ color: {quiet}; }}
QLabel[role="term"] {{ font-weight: 600; min-height: 28px; max-height: 28px; }}
QLabel[role="section"] {{
    font-size: 13pt; font-weight: 600; color: {accent}; padding-top: 10px;
    border-style: solid; border-color: {line}; border-width: 0 0 1px 0; border-radius: 0; }}
QLabel[role="caption"] {{ color: {quiet}; font-size: 11pt; font-weight: 600; }}
QLabel[role="busy"] {{ background: {chosen}; padding: 3px 14px; min-width: 260px; border-top-right-radius: 5px; }}
QLabel[role="warning"] {{ color: {warn}; }}
QLabel[role="error"] {{ color: {bad}; }}
QPushButton, QToolButton {{ background: {base}; border: 1px solid {line}; border-radius: 5px; padding: 5px 12px; }}
QPushButton:hover, QToolButton:hover {{ background: {chosen}; }}
QPushButton:focus, QToolButton:focus {{ border: 2px solid {accent}; padding: 4px 11px; }}
QPushButton:disabled, QToolButton:disabled {{ color: {quiet}; background: transparent; }}
QPushButton[role="primary"]:enabled {{
    background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600; }}
QPushButton[role="primary"]:focus {{ border-color: {focus}; }}
QPushButton[role="large"] {{ font-size: 14pt; font-weight: 600; padding: 10px 18px;
    background: {accent}; border-color: {accent}; color: {on_accent}; }}
QPushButton[role="large"]:focus {{ padding: 9px 17px; border-color: {focus}; }}
QPushButton[role="large"]:disabled {{ color: {quiet}; background: transparent; border-color: {line}; }}
QPushButton[role="danger"]:enabled {{ background: {bad}; border-color: {bad}; color: {on_accent}; font-weight: 600; }}
QPushButton[role="effect"] {{
    background: {chosen}; border-color: {accent}; border-radius: 13px; font-weight: 600; padding: 4px 10px; }}
QPushButton[role="effect"]:focus {{ padding: 3px 9px; }}
QLineEdit[role="number"] {{ font-size: 24pt; font-weight: 600; }}
QTabBar[role="large"] {{ font-size: 13pt; }}
QPlainTextEdit[role="log"] {{ font-size: 11pt; background: transparent; }}
QCheckBox[refused="true"] {{ color: {quiet}; }}
QPushButton[role="stat"] {{ font-size: 13pt; font-weight: 600; }}
QPushButton[role="small"], QPushButton[role="chip"] {{ padding: 3px 9px; }}
QPushButton[role="small"]:focus, QPushButton[role="chip"]:focus {{ padding: 2px 8px; }}
QPushButton[role="small"]::menu-indicator {{ width: 0; }}
QPushButton[role="chip"] {{ background: {chosen}; border-radius: 11px; }}
QFrame[role="page"] {{ background: {base}; }}
QFrame[role="item"] {{ background: {window}; border-radius: 5px; }}
QLineEdit[role="title"] {{ font-size: 17pt; font-weight: 600; }}
QListWidget::item {{ padding: 4px; }}
QPushButton[overridden="true"] {{ color: {warn}; border-color: {warn}; }}
QLineEdit, QPlainTextEdit, QTextBrowser, QAbstractItemView, QFrame[role="card"] {{
    background: {base}; border: 1px solid {line}; border-radius: 5px; }}
QLineEdit {{ padding: 4px 6px; lineedit-clear-button-icon: url("{icons}/close.svg"); }}
QLineEdit:focus, QPlainTextEdit:focus, QTextBrowser:focus, QAbstractItemView:focus {{ border-color: {accent}; }}
QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0; }}
QComboBox, QSpinBox {{ min-height: 26px; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {{
    width: 14px; height: 14px; border: 1px solid {quiet}; border-radius: 3px; background: {base}; }}
QRadioButton::indicator {{ border-radius: 8px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked, QAbstractItemView::indicator:checked {{
    border-color: {accent}; background: {accent}; image: url("{icons}/tick-{side}.svg"); }}
QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {text}; }}
QFileDialog QToolButton, QFileDialog QToolButton:focus {{ padding: 3px; background: {paper}; }}
QListView[role="tiles"] {{ background: transparent; border: none; }}
QTableView[role="party"] QHeaderView::section {{ color: {text}; font-size: 12pt; font-weight: 600; }}
QHeaderView {{ border: none; }}
QHeaderView::section {{
    background: {base}; color: {quiet}; border: none; border-bottom: 1px solid {line}; padding: 4px; }}
QTableView, QTreeView, QListView {{ selection-background-color: {chosen}; selection-color: {text}; outline: none; }}
QTreeView[role="steps"] {{ background: {window}; border-color: transparent; }}
QTreeView[role="steps"]:focus {{ border-color: {accent}; }}
QFrame[role="banner"] {{ background: {notice}; border: 1px solid {line}; border-radius: 5px; }}
QFrame[role="notice"] {{ background: {notice}; border: 2px solid {warn}; border-radius: 8px; }}
QFrame[role="notice"][all_well="true"] {{ background: {chosen}; border-color: {accent}; }}
QScrollArea {{ border: none; }}
QScrollArea[role="desk"], QScrollArea[role="desk"] > QWidget > QWidget {{ background: {desk}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; }}
QTabBar::tab {{ padding: 6px 14px; border: none; border-bottom: 2px solid transparent; color: {quiet}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:selected:focus {{ background: {chosen}; }}
QTabBar::close-button {{ image: url("{icons}/close.svg"); }}
QTabBar::close-button:hover {{ background: {line}; border-radius: 3px; }}
QScrollBar {{ background: transparent; margin: 2px; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; min-height: 28px; min-width: 8px; }}
QScrollBar::handle:hover {{ background: {quiet}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolTip {{ background: {base}; color: {text}; border: 1px solid {line}; padding: 4px; }}
"""
_CRAMPED = """
QPushButton, QToolButton { padding: 4px 7px; }
QPushButton:focus, QToolButton:focus { padding: 3px 6px; }
QPushButton[role="stat"], QTabBar[role="large"] { font-size: 11pt; }
QTabBar::tab { padding: 4px 9px; }
"""


@cache
def _prepare() -> None:
    families = [
        QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font_file(face)))) for face in FACES
    ]
    QApplication.setStyle("Fusion")
    QApplication.setFont(QFont(families[0][0], max(10 if is_cramped() else 11, QApplication.font().pointSize())))
    QApplication.setWindowIcon(icon())


def icon() -> QIcon:
    return QIcon(str(bundled("resources") / "icon.svg"))


def is_dark() -> bool:
    return colors == DARK


def color(name: str) -> QColor:
    return QColor(colors[name])


@cache
def font(points: int, bold: bool = False) -> QFont:
    """For what is painted by hand. Sizes are for the usual 11 points, and grow with the system's."""
    made = QFont(QApplication.font())
    made.setPointSizeF(points * made.pointSizeF() / 11)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def _app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def choose(choice: str) -> None:
    """Set the colors and the font. `choice` is system, light or dark. It is not whole until `restyle_all`."""
    app = _app()
    dark = choice == "dark" or (choice == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    if colors == (DARK if dark else LIGHT):
        return
    colors.update(DARK if dark else LIGHT)
    _prepare()
    palette, role = QPalette(color("base"), color("window")), QPalette.ColorRole
    roles = {
        "base": (role.Base, role.ToolTipBase),
        "window": (role.AlternateBase,),
        "text": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        "quiet": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Link, role.Accent),
        "on_accent": (role.HighlightedText,),
    }
    for name, targets in roles.items():
        for target in targets:
            palette.setColor(target, color(name))
    for target in roles["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, target, color("quiet"))
    app.setStyleSheet("")  # replacing one sheet by another takes Qt five times as long
    app.setPalette(palette)


def restyle_all() -> None:
    if not _app().styleSheet():
        icons = (bundled("resources") / "icons").as_posix()
        usual, side = QApplication.font(), "dark" if is_dark() else "light"
        style = _STYLE.format(**colors, icons=icons, side=side, family=usual.family(), points=usual.pointSize())
        _app().setStyleSheet(style + _CRAMPED if is_cramped() else style)
