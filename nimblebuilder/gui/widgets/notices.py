"""Notices that wait without blocking. They float over a corner of their window, so that nothing moves."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.layout import STRETCH, column, is_cramped, row
from nimblebuilder.notation.text import cut_to

BannerActions = Mapping[str, Callable[[], object] | None]  # by the words on each button

WIDTH, MARGIN = 345, 14
ABOVE_BUTTONS = 56  # from the foot of a window whose last row is of buttons


class Banner(QFrame):
    """One notice. Any of its buttons dismisses it."""

    dismissed = Signal()

    def __init__(self, parent: QWidget, text: str, actions: BannerActions, all_well: bool) -> None:
        super().__init__(parent)
        named(self, text, role="notice", all_well=all_well)
        self.message = label(cut_to(text, 700), wrap=True)
        buttons = [button(name, self.dismissed.emit) for name in actions]
        for made, action in zip(buttons, actions.values(), strict=True):
            made.setAutoDefault(False)
            if action:
                made.clicked.connect(lambda _=False, action=action: action())
        beside = is_cramped()  # low and wide, it covers least there
        layout = (
            row(self.message, *buttons, grow=self.message) if beside else column(self.message, row(STRETCH, *buttons))
        )
        layout.setContentsMargins(12, 8, 8, 8)
        self.setLayout(layout)
        self.can_be_ignored = None in actions.values()
        self.setFocusProxy(buttons[0])


class Notices(QObject):
    """The banners of one window or tab, by topic. The newest is shown, and the others wait.

    F6 goes to it, and Escape dismisses it unless it needs an answer.
    """

    def __init__(self, host: QWidget, above: int = ABOVE_BUTTONS) -> None:
        super().__init__(host)
        self._host, self._above = host, above
        self.banners: dict[str, Banner] = {}
        QShortcut(Qt.Key.Key_F6, host, self._focus)
        self._escape = QShortcut(Qt.Key.Key_Escape, host, lambda: self.withdraw([*self.banners][-1]))
        self._escape.setEnabled(False)

    def announce(self, topic: str, text: str, actions: BannerActions | None = None, all_well: bool = False) -> None:
        """A banner replaces any earlier one on the same topic."""
        from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

        self.withdraw(topic)
        banner = self.banners[topic] = Banner(self._host, text, actions or {"OK": None}, all_well)
        banner.dismissed.connect(partial(self.withdraw, topic))
        self.show_newest()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._host, text))

    def withdraw(self, topic: str) -> None:
        if banner := self.banners.pop(topic, None):
            banner.hide()
            banner.deleteLater()
            self.show_newest()

    def clear(self) -> None:
        for topic in [*self.banners]:
            self.withdraw(topic)

    def show_newest(self) -> None:
        """Over all else that the window has by now."""
        self._host.removeEventFilter(self)
        self._escape.setEnabled(any(banner.can_be_ignored for banner in [*self.banners.values()][-1:]))
        for number, banner in enumerate(reversed(self.banners.values())):
            banner.setVisible(number == 0)
            if number == 0:
                self._host.installEventFilter(self)
                self._place(banner)

    def _place(self, banner: Banner) -> None:
        room = self._host.width() - 2 * MARGIN
        width = room if is_cramped() else min(room, max(WIDTH, banner.minimumSizeHint().width()))
        height = banner.heightForWidth(width)
        top = max(0, self._host.height() - height - self._above)
        banner.setGeometry(self._host.width() - width - MARGIN, top, width, height)
        banner.raise_()

    def _focus(self) -> None:
        for banner in [*self.banners.values()][-1:]:
            banner.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            for banner in [*self.banners.values()][-1:]:
                self._place(banner)
        return False
